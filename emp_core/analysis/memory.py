"""Results that stay with the object that they were computed from."""

import threading
from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, TypeVar, cast

from cachetools import LRUCache, cached, keys

Work = TypeVar("Work", bound=Callable[..., Any])

# Of each function, from 24 small results down to two large ones.
_BYTES, _MOST, _LEAST = 240 * 2**20, 24, 2


def _size(result: Any) -> int:
    return min(max(getattr(result, "nbytes", 0), _BYTES // _MOST), _BYTES // _LEAST)


class Remembering:
    """Keeps the latest results of `remembered` functions. Threads that want the same one wait for it."""

    def __init__(self) -> None:
        self.key = object()  # stands for this object in other caches, without keeping it alive
        self._cached: dict[Callable[..., Any], Callable[..., Any]] = {}

    def recall(self, work: Callable[..., Any], *args: Hashable) -> Any:
        if work not in self._cached:
            keep = cached(LRUCache(_BYTES, _size), keys.methodkey, condition=threading.Condition())
            self._cached.setdefault(work, keep(work))
        return self._cached[work](self, *args)


def remembered(work: Work) -> Work:
    """For a function of a `Remembering` object and of hashable, positional arguments."""
    return cast(Work, wraps(work)(lambda owner, *args: owner.recall(work, *args)))
