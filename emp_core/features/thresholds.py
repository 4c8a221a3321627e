"""The thresholds of one axis, fitted to a function's values."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from emp_core import limits
from emp_core.data.dataset import Dataset
from emp_core.errors import InputError, as_numbers, check_whole
from emp_core.features.scales import last_scale
from emp_core.functions import ties
from emp_core.functions.registry import Function
from emp_core.topology.grading import graded

_SCALING_ERROR = 1e-15  # of mapping the user's own values to [0, 1]


def _fit_thresholds(values: np.ndarray, rule: str, count: int, tolerance: float) -> np.ndarray:
    if len(values) == 0:
        return np.zeros(1)
    low, high = values.min(), values.max()
    if count == 1 or high - low <= tolerance:
        return np.array([high])
    if rule == "uniform":
        return np.unique(np.linspace(low, high, count))
    if rule == "whole steps":
        return np.append(np.arange(low, high, np.ceil((high - low) / (count - 1))), high)
    if rule == "growing steps":  # from 0 downward: one neighbor more matters most where there are few
        steps = np.arange(min(count, 1 - int(low)))
        return -np.rint(steps + (-low - steps[-1]) * (steps / steps[-1]) ** 3)[::-1]
    ascending = np.sort(values)
    distinct = ties.distinct(ascending, tolerance)
    if len(distinct) <= count:
        return distinct
    if rule == "even shades":
        return np.linspace(low, high, count)
    # Whole-number arithmetic puts a quantile exactly on a value whenever it should be.
    below, remainder = np.divmod(np.arange(count) * (len(values) - 1), count - 1)
    above = ascending.take(below + 1, mode="clip")
    return ties.distinct(ascending[below] + (above - ascending[below]) * (remainder / (count - 1)), tolerance)


def _extremes(values: np.ndarray) -> list[float]:
    return [values.min(), values.max()] if len(values) else []


def explicit_thresholds(function: Function, thresholds: Any) -> np.ndarray:
    name = f"The thresholds of {function.name}"
    oriented = as_numbers(name, thresholds, (None,)) * function.sign
    check_whole(f"The number of thresholds of {function.name}", len(oriented), 1, limits.RESOLUTION)
    if (np.diff(oriented) <= 0).any():
        raise InputError(f"{name} must {'fall' if function.descending else 'rise'} at every step.")
    return oriented


def measures_scale(function: Function, data: Dataset) -> bool:
    """Whether it is a distance between points: by their coordinates, or as a complete graph's lengths."""
    if function.domain != "pair":
        return False
    nodes, edges = data.sizes.T
    return function.needs == "points" or bool(function.length and (2 * edges == nodes * (nodes - 1)).all())


def _rule_for(function: Function, rule: str, scale: str, data: Dataset) -> str:
    """What `auto` means. The pages, the command and the library have no default but this."""
    if rule != "auto":
        return rule
    if function.counts_neighbors:
        return "growing steps" if scale == "dataset" else "uniform"
    if function.domain == "pair":
        return "whole steps" if function.base == "power" and scale == "dataset" else "uniform"
    if function.stored and all(graph.kind == "image" for graph in data):
        return "even shades"  # quantiles would all lie in the noise of a plain background
    return "quantile"


def neighbor_counts(
    data: Dataset, neighbors: Function, other: Function, scale: str, reach: np.ndarray
) -> np.ndarray:
    """The oriented counts that nodes pass through within the other function's `reach`, and 0."""
    grades = graded(data, [neighbors, other], False, scale, reaches=[reach, reach])[0].grades[0]
    return np.append(grades[grades[:, 1] <= reach[-1], 0], 0.0)


def fit_axis(
    data: Dataset,
    functions: Sequence[Function],
    index: int,
    values: np.ndarray,
    rule: Any,
    count: int,
    scale: str,
) -> tuple[np.ndarray, np.ndarray]:
    """A function's oriented thresholds, and the largest oriented value that enters at each."""
    function, is_fitted = functions[index], isinstance(rule, str)
    if scale == "dataset":
        values = function.unreached_at_end(data, values, values)
    if function.domain == "pair":
        values = np.append(values if is_fitted and rule == "quantile" else _extremes(values), 0.0)
    is_exact = function.stored or function.counts_neighbors
    tolerance = _SCALING_ERROR if is_exact and scale == "graph" else function.tolerance(values)
    if not is_fitted:
        axis = explicit_thresholds(function, rule)
        return axis, axis + tolerance
    is_scale = rule == "auto" and measures_scale(function, data)
    if is_scale:
        others = [each for each in functions if each is not function]
        values = np.array([0.0, last_scale(data, others, function, scale, values.max())])
    axis = _fit_thresholds(values, _rule_for(function, rule, scale, data), count, tolerance)
    # Larger values, in graphs that were not seen, enter at the end. But a scale means what it says.
    return axis, np.append(axis[:-1] + tolerance, axis[-1] + tolerance if is_scale else np.inf)
