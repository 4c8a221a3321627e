"""Results that are computed once for an object, and kept in the one cache."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial, wraps
from typing import Any, TypeVar, cast

from emp_core import cache

Work = TypeVar("Work", bound=Callable[..., Any])

_passing: ContextVar[dict[Hashable, Any] | None] = ContextVar("passing", default=None)


class Remembering:
    """`key` stands for the object in the cache. With a digest as the key, equal objects share results."""

    def __init__(self, key: Hashable = None) -> None:
        self.key = object() if key is None else key


def remembered(work: Work) -> Work:
    """For a function of a `Remembering` object and of hashable, positional arguments."""

    @wraps(work)
    def recall(owner: Remembering, *args: Hashable) -> Any:
        key, passing = (work, owner.key, args), _passing.get()
        if passing is None:
            return cache.results.remember(key, partial(work, owner, *args))
        if key not in passing:
            known = cache.results.get(key)
            passing[key] = work(owner, *args) if known is cache.MISSING else known
        return passing[key]

    return cast(Work, recall)


@contextmanager
def in_passing() -> Iterator[None]:
    """New results last only as long as the block. A drag's hundreds would push others out of the cache."""
    token = _passing.set({})
    try:
        yield
    finally:
        _passing.reset(token)
