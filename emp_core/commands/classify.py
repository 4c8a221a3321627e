"""`emp classify`: `emp evaluate` for classes."""

from argparse import Namespace

from emp_core.commands import evaluate
from emp_core.commands.evaluate import say_scores as say_scores


def run(options: Namespace) -> None:
    evaluate.run(options, as_classes=True)
