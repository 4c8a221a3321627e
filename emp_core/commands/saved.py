"""Reading a command's files as those behind a saved model or grid were read."""

from argparse import Namespace
from collections.abc import Mapping
from typing import Any

from emp_core.commands.inputs import in_flags
from emp_core.commands.reading_flags import reading_options
from emp_core.commands.terminal import progress_bar, warn
from emp_core.data.dataset import Dataset
from emp_core.errors import InputError
from emp_core.learn.rereading import read_alike


def read(options: Namespace, saved: Mapping[str, Any]) -> Dataset:
    try:
        with progress_bar(options.quiet):
            data = read_alike(options.files, saved, reading_options(options))
    except InputError as error:
        raise in_flags(error) from None
    if not options.quiet:
        warn(*(f"note: {note}" for note in data.notes))
    return data
