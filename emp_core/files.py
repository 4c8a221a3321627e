"""Writing a file so that a failure, or a stop, leaves the old one as it was."""

import os
import secrets
import shutil
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

_ENDING_SIGNALS = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]


@contextmanager
def replacing(name: str | Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `name`, with its permissions, only once it is complete.

    An `OSError` on the way names `name`, and not the draft.
    """
    try:
        if Path(name).exists() and not Path(name).is_file():  # a device or a pipe
            with open(name, "wb") as file:
                yield file
            return
        path = Path(name).resolve()
        with _draft_beside(path) as draft:
            with draft.open("xb") as file:
                if path.exists():
                    shutil.copymode(path, draft)
                yield file
                file.flush()
                os.fsync(file.fileno())  # or a power cut could leave the new name on an empty file
            draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(name)) from error


@contextmanager
def _draft_beside(path: Path) -> Iterator[Path]:
    """A free name in the same folder. What is left under it is removed, even if a signal ends the program."""
    draft = path.with_name(f".{secrets.token_hex(8)}.part")

    def remove_and_end(number: int, frame: object) -> None:
        draft.unlink(missing_ok=True)
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    caught = []
    if threading.current_thread() is threading.main_thread():  # no other thread may set a handler
        caught = [each for each in _ENDING_SIGNALS if signal.getsignal(each) == signal.SIG_DFL]
    for number in caught:
        signal.signal(number, remove_and_end)
    try:
        yield draft
    finally:
        draft.unlink(missing_ok=True)
        for number in caught:
            signal.signal(number, signal.SIG_DFL)
