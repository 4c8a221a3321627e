"""`emp classify`: `emp evaluate` for classes."""

from argparse import Namespace

from emp_core.commands import evaluate


def run(options: Namespace) -> None:
    evaluate.run(options, as_classes=True)
