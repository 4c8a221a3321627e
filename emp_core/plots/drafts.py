"""Drafts: figures as plain dicts without hover labels, which take a fraction of the time, for a drag."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, cast

_is_drafting = ContextVar("is_drafting", default=False)


def draft(call: Callable[[], object]) -> dict[str, Any]:
    """The `data` and `layout` of the figure that a plot function makes with `theme.figure`."""
    token = _is_drafting.set(True)
    try:
        return cast(dict[str, Any], call())
    finally:
        _is_drafting.reset(token)


def is_drafting() -> bool:
    return _is_drafting.get()


def labels(make: Callable[[], list[str]]) -> list[str]:
    """Hover labels, or none in a draft."""
    return [] if is_drafting() else make()
