"""The files that the commands write."""

import os
from collections.abc import Iterable
from pathlib import Path

from emp_core.errors import InputError
from emp_core.files import replacing


def check_outputs(outputs: Iterable[str | None], inputs: Iterable[str]) -> None:
    """Refuse before the work, not after it, what could not be written or would replace the data."""
    sources = [Path(name).expanduser() for name in inputs]
    earlier: list[Path] = []
    for name in filter(None, outputs):
        if os.path.isdir(name) or name.endswith(("/", os.sep)):
            raise InputError(f"{name} is a folder. Give the name of a file.")
        if os.path.exists(name) and not os.path.isfile(name):  # a device or a pipe holds nothing to lose
            continue
        path = Path(os.path.realpath(name))
        _check_writable(name, path)
        _check_not_read(name, path, sources)
        if any(_is_same_output(path, other) for other in earlier):
            raise InputError(f"{name} is also another output. Choose another name.")
        earlier.append(path)


def _check_writable(name: str, path: Path) -> None:
    if not path.parent.is_dir():
        raise InputError(f"{name} cannot be written: there is no folder {path.parent}.")
    # The new file is written beside the old one, so the folder must allow that too.
    if not all(os.access(each, os.W_OK) for each in (path.parent, path) if each.exists()):
        raise InputError(f"{name} cannot be written: permission denied.")


def _check_not_read(name: str, path: Path, sources: list[Path]) -> None:
    """Files are compared by identity, since links and capitals give one file many names."""
    if not path.exists():
        return
    for source in sources:
        if _is_same_file(path, source):
            raise InputError(f"{name} is also an input. Choose another name.")
        if source.is_dir() and any(_is_same_file(path, file) for file in source.rglob("*")):
            raise InputError(f"{name} is also an input, in the folder {source}. Write it somewhere else.")


def _is_same_file(path: Path, other: Path) -> bool:
    try:
        return path.samefile(other)
    except OSError:  # one of them is not there
        return False


def _is_same_output(path: Path, other: Path) -> bool:
    """Names that differ only in capitals become one file on macOS and Windows."""
    same_name = path.name.casefold() == other.name.casefold() and _is_same_file(path.parent, other.parent)
    return same_name or _is_same_file(path, other)


def write_text(name: str, text: str) -> None:
    with replacing(name) as file:
        file.write(text.encode())
