"""Writing a file so that a failure, or a stop, leaves the old one as it was."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


@contextmanager
def replacing(name: str | Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `name`, with its permissions, only once it is complete."""
    if Path(name).exists() and not Path(name).is_file():  # a device or a pipe
        with open(name, "wb") as file:
            yield file
        return
    path = Path(name).resolve()
    draft = path.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with draft.open("xb") as file:
            if path.exists():
                shutil.copymode(path, draft)
            yield file
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
