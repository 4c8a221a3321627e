"""The one cache of results: function values, layouts, what a View remembers, and what pages have drawn.

A key must follow from the content that the result was computed from, or hold a secret of its owner. Then
nobody can find a result that they could not have computed. Results must not be changed, but they may grow.
"""

from __future__ import annotations

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, TypeVar

from emp_core import progress
from emp_core.sizes import Ledger, Size, measure

Result = TypeVar("Result")

BYTES = 600 * 2**20
MISSING: Any = object()
_SPARE = 0.25  # of the budget, which is left to other results however much the holders hold
_KEY_BYTES = 150  # of a key's place in the index


@dataclass(eq=False)
class Holder:
    """An open page. What it has used since it was last renewed is never evicted."""

    held: set[_Entry] = field(default_factory=set)
    used: set[_Entry] = field(default_factory=set)
    is_open: bool = True


@dataclass(eq=False)
class _Entry:
    """One result, or those of many graphs that were computed together, and so come and go together."""

    keys: Sequence[Hashable]
    values: Sequence[Any]
    size: Size
    can_grow: bool
    n_holders: int = 0
    last_user: Holder | None = None


_user: ContextVar[tuple[Holder | None, bool]] = ContextVar("user", default=(None, False))


@contextmanager
def used_by(holder: Holder, hold: bool = True) -> Iterator[None]:
    """Results that the block uses go when the holder is forgotten. With `hold`, they stay until then."""
    token = _user.set((holder, hold))
    try:
        yield
    finally:
        _user.reset(token)


def _measured(keys: Sequence[Hashable], values: Sequence[Any]) -> Size:
    size = measure(keys, values)
    return Size(size.own + _KEY_BYTES * len(keys), size.parts)


class Cache:
    """Past its budget, the results that were used longest ago go first."""

    def __init__(self, budget: int = BYTES) -> None:
        self.budget = budget
        self._lock = threading.Lock()
        self._places: dict[Hashable, tuple[_Entry, int]] = {}
        self._entries: OrderedDict[_Entry, None] = OrderedDict()  # the oldest first
        self._unmeasured: set[_Entry] = set()  # used since they were measured, so they may have grown
        self._all, self._held = Ledger(), Ledger()
        self._running: dict[Hashable, threading.Event] = {}

    def __contains__(self, key: Hashable) -> bool:
        return key in self._places

    @property
    def nbytes(self) -> int:
        with self._lock:
            self._tidy()
            return self._all.nbytes

    @property
    def held_bytes(self) -> int:
        return self._held.nbytes

    def get(self, key: Hashable) -> Any:
        """The result, or `MISSING`."""
        return self.get_many([key])[0]

    def get_many(self, keys: Sequence[Hashable]) -> list[Any]:
        with self._lock:
            places = list(map(self._places.get, keys))
            for entry in {place[0] for place in places if place}:
                self._use(entry)
            return [place[0].values[place[1]] if place else MISSING for place in places]

    def put(self, key: Hashable, value: Result) -> Result:
        self._add([key], [value], can_grow=True)
        return value

    def put_many(self, keys: Sequence[Hashable], values: Sequence[Any]) -> None:
        """For results that never grow."""
        self._add(keys, values, can_grow=False)

    def remember(self, key: Hashable, work: Callable[[], Result]) -> Result:
        """The result under a key, from `work` if there is none. Threads that want the same one wait."""
        mine = threading.Event()
        while (running := self._running.setdefault(key, mine)) is not mine:
            while not running.wait(0.1):
                progress.report(0.0)
        try:
            known = self.get(key)
            return self.put(key, work()) if known is MISSING else known
        finally:
            del self._running[key]
            mine.set()

    def renew(self, holder: Holder) -> None:
        """Let go of what the holder has not used since the last time."""
        with self._lock:
            self._unmeasured |= {entry for entry in holder.held if entry.can_grow}
            for entry in holder.held - holder.used:
                self._release(entry)
            holder.held, holder.used = holder.used, set()
            self._tidy()

    def close(self, holder: Holder) -> None:
        """Let go of all that the holder has used."""
        with self._lock:
            holder.is_open, holder.used = False, set()
        self.renew(holder)

    def forget(self, holder: Holder) -> None:
        """Drop what a closed holder was the last to use."""
        self._drop_unheld(lambda entry: entry.last_user is holder)

    def clear(self) -> None:
        """Drop all that is not held."""
        self._drop_unheld(lambda entry: True)

    def _drop_unheld(self, is_wanted_out: Callable[[_Entry], bool]) -> None:
        with self._lock:
            for entry in [each for each in self._entries if not each.n_holders and is_wanted_out(each)]:
                self._drop(entry)

    def _add(self, keys: Sequence[Hashable], values: Sequence[Any], can_grow: bool) -> None:
        entry = _Entry(keys, values, _measured(keys, values), can_grow)
        with self._lock:
            before = self._all.nbytes
            self._all.add(entry.size)
            self._entries[entry] = None
            self._use(entry)
            if self._all.nbytes - before > self.budget and not entry.n_holders:
                self._drop(entry)  # it would push out all others, and then itself
                return
            self._places.update((key, (entry, position)) for position, key in enumerate(keys))
            self._tidy(fresh=entry)

    def _use(self, entry: _Entry) -> None:
        self._entries.move_to_end(entry)
        if entry.can_grow:
            self._unmeasured.add(entry)
        holder, hold = _user.get()
        entry.last_user = holder or entry.last_user
        if holder and hold and holder.is_open:
            holder.used.add(entry)
            if entry not in holder.held:
                holder.held.add(entry)
                entry.n_holders += 1
                self._held.add(entry.size)

    def _release(self, entry: _Entry) -> None:
        entry.n_holders -= 1
        self._held.remove(entry.size)

    def _drop(self, entry: _Entry) -> None:
        del self._entries[entry]
        self._unmeasured.discard(entry)
        self._all.remove(entry.size)
        for key in entry.keys:
            if self._places.get(key, (None,))[0] is entry:  # two threads may have computed the same result
                del self._places[key]

    def _measure_again(self, entry: _Entry) -> None:
        old, entry.size = entry.size, _measured(entry.keys, entry.values)
        for ledger in [self._all, *[self._held] * entry.n_holders]:
            ledger.add(entry.size)
            ledger.remove(old)

    def _tidy(self, fresh: _Entry | None = None) -> None:
        for entry in self._unmeasured - {fresh}:
            self._measure_again(entry)
        self._unmeasured &= {fresh}
        most = max(self.budget, self._held.nbytes + _SPARE * self.budget)
        while self._all.nbytes > most:
            self._drop(next(entry for entry in self._entries if not entry.n_holders))


results = Cache()
