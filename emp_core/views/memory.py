"""Results that stay with the object that they were computed from."""

import threading
from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, TypeVar, cast

from cachetools import LRUCache, cachedmethod

Work = TypeVar("Work", bound=Callable[..., Any])

_KEPT_RESULTS = 24


class Remembering:
    """Keeps the latest results of `remembered` functions. Threads that want the same one wait for it."""

    def __init__(self) -> None:
        self.key = object()  # stands for this object in other caches, without keeping it alive
        self._results: LRUCache[Hashable, Any] = LRUCache(_KEPT_RESULTS)
        self._computing = threading.Condition()

    @cachedmethod(lambda self: self._results, condition=lambda self: self._computing)
    def recall(self, work: Callable[..., Any], *args: Hashable) -> Any:
        return work(self, *args)


def remembered(work: Work) -> Work:
    """For a function of a `Remembering` object and of hashable, positional arguments."""
    return cast(Work, wraps(work)(lambda owner, *args: owner.recall(work, *args)))
