"""The files that the commands write."""

import os
from collections.abc import Iterable
from pathlib import Path

from emp_core.errors import InputError
from emp_core.files import replacing


def check_outputs(outputs: Iterable[str | None], inputs: Iterable[str]) -> None:
    """Refuse before the work, not after it, what could not be written or would replace the data."""
    taken = {Path(name).resolve() for name in inputs}
    for name in filter(None, outputs):
        path = Path(name).resolve()
        if path in taken:
            raise InputError(f"{name} is also an input or another output. Choose another name.")
        if path.is_dir():
            raise InputError(f"{name} is a folder. Give the name of a file.")
        if not path.parent.is_dir():
            raise InputError(f"{name} cannot be written: there is no folder {path.parent}.")
        if not os.access(name if Path(name).exists() else path.parent, os.W_OK):
            raise InputError(f"{name} cannot be written: permission denied.")
        taken.add(path)


def write_text(name: str, text: str) -> None:
    with replacing(name) as file:
        file.write(text.encode())
