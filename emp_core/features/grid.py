"""Thresholds fitted on a collection, so that a cell of the grid means the same in every graph."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from emp_core import limits, progress
from emp_core.data.building import as_graph
from emp_core.data.dataset import Dataset, as_dataset
from emp_core.errors import InputError, as_numbers, check_choice, check_whole
from emp_core.features.scales import last_scale
from emp_core.functions import ties
from emp_core.functions.registry import Function, Named, check_combination, parse
from emp_core.topology.barcode import Barcode
from emp_core.topology.bifiltration import Bifiltration
from emp_core.topology.complexes import NEVER, Complex, from_levels, to_levels
from emp_core.topology.grading import graded, oriented_values

RULES = ("auto", "quantile", "uniform")
SCALES = ("dataset", "graph")
_SCALING_ERROR = 1e-15  # of mapping the user's own values to [0, 1]

Thresholds = str | Sequence[Any]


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


def _explicit_thresholds(function: Function, thresholds: Any) -> np.ndarray:
    name = f"The thresholds of {function.name}"
    oriented = as_numbers(name, thresholds, (None,)) * function.sign
    check_whole(f"The number of thresholds of {function.name}", len(oriented), 1, limits.RESOLUTION)
    if (np.diff(oriented) <= 0).any():
        raise InputError(f"{name} must {'fall' if function.descending else 'rise'} at every step.")
    return oriented


def _per_function(name: str, setting: Any, count: int) -> list[Any]:
    if isinstance(setting, str) or not np.iterable(setting):
        return [setting] * count
    each = list(setting)
    if len(each) != count:
        raise InputError(f"{name} must be one setting for all functions, or one for each of the {count}.")
    return each


@dataclass(frozen=True, eq=False)
class Grid:
    """One axis of thresholds per function. A cell enters at the first threshold at or above its value."""

    functions: tuple[str, ...]
    scale: str
    oriented: tuple[np.ndarray, ...]  # the thresholds, negated for a descending function
    reaches: tuple[np.ndarray, ...]  # the largest oriented value that enters at each threshold

    @classmethod
    def fit(
        cls,
        graphs: Iterable[Any],
        functions: Sequence[Named],
        resolution: int | Sequence[int] = 50,
        thresholds: Thresholds = "auto",
        scale: str = "dataset",
        n_jobs: int | None = None,
    ) -> Grid:
        """Fit thresholds to the graphs. `resolution` and `thresholds` may also be given per function."""
        data = as_dataset(graphs)
        parsed = check_combination(functions, data)
        check_choice("scale", scale, SCALES)
        counts = _per_function("resolution", resolution, len(parsed))
        rules = _per_function("thresholds", thresholds, len(parsed))
        for count, rule in zip(counts, rules, strict=True):
            check_whole("resolution", count, 1, limits.RESOLUTION)
            if not np.iterable(rule) or isinstance(rule, str):
                check_choice("thresholds, unless it is one array per function,", rule, RULES)
        if len(data) == 0:
            raise InputError("There are no graphs to fit thresholds on.")

        axes, reaches = [], []
        for index, (function, count, rule) in enumerate(zip(parsed, counts, rules, strict=True)):
            with progress.stage(index / len(parsed), (index + 1) / len(parsed)):
                values = oriented_values(data, function, scale, n_jobs)
            if scale == "dataset":
                values = function.unreached_at_end(data, values, values)
            if function.domain == "pair":
                by_quantiles = isinstance(rule, str) and rule == "quantile"
                values = np.append(values if by_quantiles else _extremes(values), 0.0)
            tolerance = _SCALING_ERROR if function.stored and scale == "graph" else function.tolerance(values)
            is_scale = isinstance(rule, str) and rule == "auto" and _is_scale(function, data)
            if is_scale:
                others = [each for each in parsed if each is not function]
                values = np.array([0.0, last_scale(data, others, function, scale, values.max())])
            if isinstance(rule, str):
                axis = _fit_thresholds(values, _rule_for(function, rule, scale, data), count, tolerance)
            else:
                axis = _explicit_thresholds(function, rule)
            reach = axis + tolerance
            # Larger values, in graphs that were not seen, enter at the end. But a scale means what it says.
            if isinstance(rule, str) and not is_scale:
                reach[-1] = np.inf
            axes.append(axis)
            reaches.append(reach)
        return cls(tuple(function.name for function in parsed), scale, tuple(axes), tuple(reaches))

    def to_dict(self) -> dict[str, Any]:
        """As data that JSON can hold, where `None` is a reach without end."""
        return {
            "functions": list(self.functions),
            "scale": self.scale,
            "oriented": [axis.tolist() for axis in self.oriented],
            "reaches": [
                [None if each == np.inf else each for each in reach.tolist()] for reach in self.reaches
            ],
        }

    @classmethod
    def from_dict(cls, saved: Any) -> Grid:
        """The data may come from anyone: what is not a grid raises `InputError`."""
        lists = ("functions", "oriented", "reaches")
        if not isinstance(saved, Mapping) or not all(isinstance(saved.get(key), list) for key in lists):
            raise InputError("A saved grid needs lists of functions, thresholds and reaches.")
        functions = check_combination(saved["functions"])
        check_choice("scale", saved.get("scale"), SCALES)
        if not len(functions) == len(saved["oriented"]) == len(saved["reaches"]):
            raise InputError("A saved grid needs thresholds and reaches for each of its functions.")
        axes, reaches = [], []
        for function, axis, reach in zip(functions, saved["oriented"], saved["reaches"], strict=True):
            oriented = as_numbers(f"The thresholds of {function.name}", axis, (None,))
            axes.append(_explicit_thresholds(function, oriented * function.sign))
            if isinstance(reach, list):
                reach = [np.inf if each is None else each for each in reach]
            reaches.append(as_numbers(f"The reaches of {function.name}", reach, oriented.shape, finite=False))
            if (reaches[-1][1:] < reaches[-1][:-1]).any():
                raise InputError(f"The reaches of {function.name} must not fall.")
        return cls(
            tuple(function.name for function in functions), saved["scale"], tuple(axes), tuple(reaches)
        )

    @cached_property
    def digest(self) -> bytes:
        """The same for equal grids, for the keys of caches."""
        functions = [(function.name, function.digest) for function in map(parse, self.functions)]
        digest = hashlib.sha256(repr((functions, self.scale, self.shape)).encode())
        digest.update(np.concatenate([*self.oriented, *self.reaches]).tobytes())
        return digest.digest()

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(len(axis) for axis in self.oriented)

    @property
    def signs(self) -> tuple[int, ...]:
        return tuple(parse(name).sign for name in self.functions)

    @property
    def axes(self) -> tuple[np.ndarray, ...]:
        """The thresholds in each function's own units, in the order of the sweep."""
        return tuple(axis * sign + 0.0 for axis, sign in zip(self.oriented, self.signs, strict=True))

    @property
    def unit_axes(self) -> list[np.ndarray]:
        """Where GRIL puts the last two axes' m thresholds: at 0, 1/m .. (m - 1)/m."""
        return [np.arange(count) / count for count in self.shape[-2:]]

    def reordered(self, order: Sequence[int]) -> Grid:
        """The grid of these of its functions: `(1, 0)` swaps a pair."""
        functions = tuple(self.functions[i] for i in order)
        oriented, reaches = (tuple(part[i] for i in order) for part in (self.oriented, self.reaches))
        return Grid(functions, self.scale, oriented, reaches)

    def leveled(self, data: Dataset, cliques: bool = True, layer: int = 0) -> tuple[Complex, np.ndarray]:
        """The graphs as a batch of complexes with levels on two axes, and the batch's offsets.

        One function gets a single row. The first of three is held at its threshold number `layer`.
        """
        return next(self.layers(data, cliques, [layer]))

    def layers(
        self, data: Dataset, cliques: bool, layers: Iterable[int]
    ) -> Iterator[tuple[Complex, np.ndarray]]:
        """`leveled` at each of several layers."""
        functions = check_combination(self.functions)
        order = next((function.order for function in functions if function.order), None)
        if len(functions) == 3 and order:  # each layer has other points, and so another complex
            held, times = (oriented_values(data, each, self.scale) for each in (functions[0], order))
            for layer in layers:
                present = np.where(held <= self.reaches[0][layer], times, np.inf)
                cells, offsets = graded(data, functions[1:], cliques, self.scale, present)
                yield to_levels(cells, list(self.reaches[1:])), offsets
        else:
            cells, offsets = graded(
                data, functions, cliques, self.scale, axes=self.oriented, reaches=self.reaches
            )
            cells = to_levels(cells, list(self.reaches))
            for layer in layers:
                yield _plane(cells, layer), offsets

    def _placed(self, graph: Any, cliques: bool, layer: int, axes: list[np.ndarray]) -> Complex:
        if len(self.functions) < 2:
            raise InputError("A bifiltration needs two functions.")
        cells = self.leveled(Dataset([as_graph(graph)]), cliques, layer)[0]
        return cells.regraded(*(from_levels(levels, axes) for levels in cells.grades))

    def bifiltration(self, graph: Any, cliques: bool = True, layer: int = 0) -> Bifiltration:
        """A graph's bifiltration with every grade moved to its threshold.

        With three functions, the first one is held at its threshold number `layer`.
        """
        return Bifiltration(self._placed(graph, cliques, layer, list(self.oriented[-2:])), self.signs[-2:])

    def unit_bifiltration(self, graph: Any, cliques: bool = True, layer: int = 0) -> Bifiltration:
        """The same on `unit_axes`, where its Betti grid fills the unit square."""
        return Bifiltration(self._placed(graph, cliques, layer, self.unit_axes))

    def barcode(self, graph: Any, row: int, degree: int, cliques: bool = True, layer: int = 0) -> Barcode:
        """The bars of one row of an EMP surface. They are negated if the last function descends."""
        return self.bifiltration(graph, cliques, layer).barcode((self.axes[-2][row], 0.0), (0.0, 1.0), degree)


def _is_scale(function: Function, data: Dataset) -> bool:
    """Whether it is a distance between points: by their coordinates, or as a complete graph's lengths."""
    if function.domain != "pair":
        return False
    nodes, edges = data.sizes.T
    return function.needs == "points" or bool(function.length and (2 * edges == nodes * (nodes - 1)).all())


def _rule_for(function: Function, rule: str, scale: str, data: Dataset) -> str:
    """What `auto` means. The pages, the command and the library have no default but this."""
    if rule != "auto":
        return rule
    if function.domain == "pair":
        return "whole steps" if function.base == "power" and scale == "dataset" else "uniform"
    if function.stored and all(graph.kind == "image" for graph in data):
        return "even shades"  # quantiles would all lie in the noise of a plain background
    return "quantile"


def _plane(cells: Complex, layer: int) -> Complex:
    def flat(levels: np.ndarray) -> np.ndarray:
        if levels.shape[1] == 1:
            return np.column_stack([np.where(levels == NEVER, levels, 0), levels])
        return np.where(levels[:, :1] <= layer, levels[:, 1:], np.int32(NEVER))

    return cells if cells.grades[0].shape[1] == 2 else cells.regraded(*map(flat, cells.grades))
