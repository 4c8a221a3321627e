"""Progress and stopping for long work.

Library code calls `report` between chunks of work. A caller listens with `watch`, and stops the work
by raising from its listener. The listener lives in a context variable, so it reaches through
scikit-learn's `fit` and `transform`, and each thread has its own.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from io import BytesIO
from itertools import chain, islice
from time import monotonic
from typing import TypeVar

Listener = Callable[[float, str], None]
Item = TypeVar("Item")

_STEPS_PER_BLOCK = 20_000_000
_ITEMS_PER_PULSE = 200
_PULSE_SECONDS = 0.05


class Stopped(Exception):
    """Raised by a listener to end the work."""


class _Watch:
    """A listener, with what it last heard and when."""

    def __init__(self, listener: Listener) -> None:
        self.listener, self.heard, self.time = listener, (0.0, ""), monotonic()

    def __call__(self, fraction: float, text: str) -> None:
        self.heard, self.time = (fraction, text), monotonic()
        self.listener(fraction, text)


_watch: ContextVar[_Watch | None] = ContextVar("watch", default=None)
_pause: ContextVar[Callable[[], None]] = ContextVar("pause", default=lambda: None)


def current() -> Listener:
    return _watch.get() or (lambda fraction, text: None)


def report(fraction: float, text: str = "") -> None:
    """Tell the listener that `fraction` of the current stage is done."""
    _pause.get()()
    current()(fraction, text)


def pulse() -> None:
    """Repeat the last report, if it is not fresh, so that work with no measure of its own can be stopped."""
    if (watching := _watch.get()) and monotonic() - watching.time >= _PULSE_SECONDS:
        report(*watching.heard)


def pulsed(items: Iterable[Item]) -> Iterator[Item]:
    """The items of a long loop, with a `pulse` now and then. They are fetched a little ahead."""

    def batches(waiting: Iterator[Item]) -> Iterator[list[Item]]:
        while batch := list(islice(waiting, _ITEMS_PER_PULSE)):
            yield batch
            pulse()

    return chain.from_iterable(batches(iter(items)))


def pieces(count: int, size: int) -> Iterator[slice]:
    """Slices of `count` items, for work that goes many at a time, with a `pulse` before each."""
    for first in range(0, count, size):
        pulse()
        yield slice(first, first + size)


class PulsedBytes(BytesIO):
    """A file for another library's parser, which can be stopped whenever it reads on."""

    def read(self, size: int | None = -1, /) -> bytes:
        pulse()
        return super().read(size)

    def read1(self, size: int | None = -1, /) -> bytes:
        return self.read(size)


@contextmanager
def watch(listener: Listener) -> Iterator[None]:
    """Send all progress inside the block to `listener(fraction, text)`."""
    token = _watch.set(_Watch(listener))
    try:
        yield
    finally:
        _watch.reset(token)


@contextmanager
def pausing(pause: Callable[[], None]) -> Iterator[None]:
    """Call `pause` at every report inside the block, on whichever thread: work waits while it does."""
    token = _pause.set(pause)
    try:
        yield
    finally:
        _pause.reset(token)


def stage(start: float, end: float, text: str = "") -> AbstractContextManager[None]:
    """Map progress inside the block onto `start` .. `end` of the work around it.

    `text`, if given, replaces what the inner work says.
    """
    outer = current()
    report(start, text)
    return watch(lambda fraction, inner: outer(start + (end - start) * fraction, text or inner))


def blocks(count: int, steps_each: float) -> Iterator[tuple[int, int]]:
    """Ranges of `count` items for a kernel, which cannot report, with a report before each."""
    size = max(1, int(_STEPS_PER_BLOCK / max(steps_each, 1)))
    for start in range(0, count, size):
        report(start / count)
        yield start, min(start + size, count)
