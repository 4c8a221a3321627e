"""Results that are computed once for an object, and kept in the one cache."""

from collections.abc import Callable, Hashable
from functools import partial, wraps
from typing import Any, TypeVar, cast

from emp_core import cache

Work = TypeVar("Work", bound=Callable[..., Any])


class Remembering:
    """`key` stands for the object in the cache. With a digest as the key, equal objects share results."""

    def __init__(self, key: Hashable = None) -> None:
        self.key = object() if key is None else key


def remembered(work: Work) -> Work:
    """For a function of a `Remembering` object and of hashable, positional arguments."""

    @wraps(work)
    def recall(owner: Remembering, *args: Hashable) -> Any:
        return cache.results.remember((work, owner.key, args), partial(work, owner, *args))

    return cast(Work, recall)
