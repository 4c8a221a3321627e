"""Progress and stopping for long work.

Library code calls `report` between chunks of work. A caller listens with `watch`, and stops the work
by raising from its listener. The listener lives in a context variable, so it reaches through
scikit-learn's `fit` and `transform`, and each thread has its own.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

Listener = Callable[[float, str], None]

_listener: ContextVar[Listener] = ContextVar("listener", default=lambda fraction, text: None)
_STEPS_PER_BLOCK = 20_000_000


class Stopped(Exception):
    """Raised by a listener to end the work."""


def current() -> Listener:
    return _listener.get()


def report(fraction: float, text: str = "") -> None:
    """Tell the listener that `fraction` of the current stage is done."""
    current()(fraction, text)


@contextmanager
def watch(listener: Listener) -> Iterator[None]:
    """Send all progress inside the block to `listener(fraction, text)`."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def stage(start: float, end: float, text: str = "") -> AbstractContextManager[None]:
    """Map progress inside the block onto `start` .. `end` of the work around it.

    `text`, if given, replaces what the inner work says.
    """
    outer = current()
    outer(start, text)
    return watch(lambda fraction, inner: outer(start + (end - start) * fraction, text or inner))


def blocks(count: int, steps_each: float) -> Iterator[tuple[int, int]]:
    """Ranges of `count` items for a kernel, which cannot report, with a report before each."""
    size = max(1, int(_STEPS_PER_BLOCK / max(steps_each, 1)))
    for start in range(0, count, size):
        report(start / count)
        yield start, min(start + size, count)
