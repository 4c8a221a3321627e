"""Fitted things as plain data: settings that JSON can hold, and named arrays of numbers.

What is read back may come from a stranger, so every reader checks what it takes.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from emp_core.errors import InputError

Settings = dict[str, Any]
Arrays = dict[str, np.ndarray]


def require(condition: object, fault: str) -> None:
    if not condition:
        raise InputError(fault)


def under(prefix: str | int, arrays: Mapping[str, np.ndarray]) -> Arrays:
    """The arrays with a prefix to their names, so that several parts can share one file."""
    return {f"{prefix}/{name}": values for name, values in arrays.items()}


def within(arrays: Mapping[str, np.ndarray], prefix: str | int) -> Arrays:
    """The inverse of `under`."""
    start = f"{prefix}/"
    return {name.removeprefix(start): values for name, values in arrays.items() if name.startswith(start)}


def array(
    arrays: Mapping[str, np.ndarray], name: str, kind: str, shape: tuple[int | None, ...], finite: bool = True
) -> np.ndarray:
    """The array of floats (kind "f") or integers ("i") of this shape, where `None` is any length."""
    require(name in arrays, f"The array {name!r} is missing.")
    values = arrays[name]
    fits = values.ndim == len(shape) and all(n in (None, m) for n, m in zip(shape, values.shape, strict=True))
    require(fits and values.dtype.kind == kind, f"The array {name!r} has the wrong type or shape.")
    require((np.isfinite(values) if finite else ~np.isnan(values)).all(), f"{name!r} holds a non-number.")
    return values


def positions(arrays: Mapping[str, np.ndarray], name: str, count: int) -> np.ndarray:
    """A list of positions among `count` things."""
    values = array(arrays, name, "i", (None,))
    require(((values >= 0) & (values < count)).all(), f"The array {name!r} points past its end.")
    return values
