"""Fitted things as plain data: settings that JSON can hold, and named arrays of numbers.

What is read back may come from a stranger, so every reader checks what it takes.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from emp_core import limits
from emp_core.errors import InputError, check_choice
from emp_core.features.grid import SCALES, Grid
from emp_core.functions.registry import check_combination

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


def grid_to_plain(grid: Grid) -> tuple[Settings, Arrays]:
    arrays = under("thresholds", {str(axis): each for axis, each in enumerate(grid.oriented)})
    arrays |= under("reaches", {str(axis): each for axis, each in enumerate(grid.reaches)})
    return {"functions": list(grid.functions), "scale": grid.scale}, arrays


def grid_from_plain(settings: Settings, arrays: Mapping[str, np.ndarray]) -> Grid:
    functions = tuple(function.name for function in check_combination(settings["functions"]))
    check_choice("scale", settings["scale"], SCALES)
    oriented, reaches = [], []
    for axis in range(len(functions)):
        thresholds = array(arrays, f"thresholds/{axis}", "f", (None,)).astype(float)
        reach = array(arrays, f"reaches/{axis}", "f", thresholds.shape, finite=False).astype(float)
        require(1 <= len(thresholds) <= limits.RESOLUTION, "An axis has no threshold, or too many.")
        require((np.diff(thresholds) > 0).all() and (reach[1:] >= reach[:-1]).all(), "An axis is unsorted.")
        oriented.append(thresholds)
        reaches.append(reach)
    return Grid(functions, settings["scale"], tuple(oriented), tuple(reaches))
