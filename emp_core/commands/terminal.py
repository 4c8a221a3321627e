"""What the commands print: results on standard output, all else on standard error."""

import json
import math
import sys
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TextIO

from emp_core import progress


def _printable(text: object) -> str:
    """Names from a file may hold escape sequences, which a terminal would obey."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in str(text))


def _write(stream: TextIO, text: object) -> None:
    encoding = stream.encoding or "utf-8"
    print(_printable(text).encode(encoding, "backslashreplace").decode(encoding), file=stream)


def say(*lines: object) -> None:
    for line in lines:
        _write(sys.stdout, line)


def warn(*lines: object) -> None:
    for line in lines:
        _write(sys.stderr, line)


def say_table(rows: Iterable[Sequence[object]]) -> None:
    cells = [[_printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    say(*("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells))


def _finite(value: Any) -> Any:
    """JSON has no NaN."""
    if isinstance(value, dict):
        return {key: _finite(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(each) for each in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def say_json(result: dict[str, Any]) -> None:
    print(json.dumps(_finite(result), indent=2, default=str))


@contextmanager
def progress_bar(quiet: bool) -> Iterator[None]:
    """Show the library's progress on a terminal, and stop its threads when the block is left early."""
    ended, bar = threading.Event(), None
    if not quiet and sys.stderr.isatty():
        from tqdm import tqdm

        tqdm.set_lock(threading.RLock())  # its own is a semaphore, which a sudden exit would leave behind
        layout = "{percentage:3.0f}% |{bar:24}| {elapsed} {desc}"
        bar = tqdm(total=1.0, bar_format=layout, leave=False, delay=0.3, miniters=0, dynamic_ncols=True)

    def listen(fraction: float, text: str) -> None:
        if ended.is_set():
            raise progress.Stopped
        if bar is not None:
            bar.set_description_str(_printable(text), refresh=False)
            bar.update(min(fraction, 1.0) - bar.n)

    try:
        with progress.watch(listen):
            yield
    finally:
        ended.set()
        if bar is not None:
            bar.close()
