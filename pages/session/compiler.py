"""Whether numba is compiling, which is why a first start is slow."""

import time

from numba.core import event


class _Compiler(event.Listener):
    """Tells real compiling from loading compiled code, which sends no such event."""

    def __init__(self) -> None:
        self.depth, self.last = 0, float("-inf")

    def on_start(self, event: event.Event) -> None:
        self.depth += 1

    def on_end(self, event: event.Event) -> None:
        self.depth, self.last = self.depth - 1, time.monotonic()

    @property
    def busy(self) -> bool:
        return self.depth > 0 or time.monotonic() < self.last + 1


watcher = _Compiler()
event.register("numba:compile", watcher)
