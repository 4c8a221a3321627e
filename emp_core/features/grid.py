"""Thresholds fitted on a collection, so that a cell of the grid means the same in every graph."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from emp_core import limits, progress
from emp_core.data.building import as_graph
from emp_core.data.dataset import Dataset, as_dataset
from emp_core.errors import InputError, as_numbers, check_choice, check_whole
from emp_core.features.thresholds import explicit_thresholds, fit_axis, neighbor_counts
from emp_core.functions.registry import Named, check_combination, parse
from emp_core.topology.barcode import Barcode
from emp_core.topology.bifiltration import Bifiltration
from emp_core.topology.complexes import NEVER, Complex, from_levels, to_levels
from emp_core.topology.grading import graded, oriented_values

RULES = ("auto", "quantile", "uniform")
SCALES = ("dataset", "graph")

Thresholds = str | Sequence[Any]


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

        fitted: dict[int, tuple[np.ndarray, np.ndarray]] = {}
        # How many neighbors there are depends on where the other axis ends.
        for done, index in enumerate(sorted(range(len(parsed)), key=lambda i: parsed[i].counts_neighbors)):
            with progress.stage(done / len(parsed), (done + 1) / len(parsed)):
                if parsed[index].counts_neighbors:
                    values = neighbor_counts(
                        data, parsed[index], parsed[1 - index], scale, fitted[1 - index][1]
                    )
                else:
                    values = oriented_values(data, parsed[index], scale, n_jobs)
            fitted[index] = fit_axis(data, parsed, index, values, rules[index], counts[index], scale)
        axes, reaches = zip(*(fitted[index] for index in range(len(parsed))), strict=True)
        return cls(tuple(function.name for function in parsed), scale, axes, reaches)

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
            axes.append(explicit_thresholds(function, oriented * function.sign))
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

    @cached_property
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

    def leveled(
        self, data: Dataset, cliques: bool = True, layer: int = 0, degree: int = 1
    ) -> tuple[Complex, np.ndarray]:
        """The graphs as a batch of complexes with levels on two axes, and the batch's offsets.

        One function gets a single row. The first of three is held at its threshold number `layer`.
        The complexes serve up to this `degree`.
        """
        return next(self.layers(data, cliques, [layer], degree))

    def layers(
        self, data: Dataset, cliques: bool, layers: Iterable[int], degree: int = 1
    ) -> Iterator[tuple[Complex, np.ndarray]]:
        """`leveled` at each of several layers."""
        functions, grade = (
            check_combination(self.functions),
            partial(graded, data, cliques=cliques, scale=self.scale, degree=degree),
        )
        order = next((function.order for function in functions if function.order), None)
        if len(functions) == 3 and order:  # each layer has other points, and so another complex
            held, times = (self._values(data, each) for each in (0, functions.index(order)))
            for layer in layers:
                cells, offsets = grade(
                    functions[1:], times=np.where(held <= self.reaches[0][layer], times, np.inf)
                )
                yield to_levels(cells, list(self.reaches[1:])), offsets
        else:
            cells, offsets = grade(functions, axes=self.oriented, reaches=self.reaches)
            cells = to_levels(cells, list(self.reaches))
            for layer in layers:
                yield _plane(cells, layer), offsets

    def _values(self, data: Dataset, axis: int) -> np.ndarray:
        function = parse(self.functions[axis])
        values = oriented_values(data, function, self.scale)
        return (
            function.unreached_at_end(data, values, self.oriented[axis])
            if self.scale == "dataset"
            else values
        )

    def _placed(
        self, data: Dataset, cliques: bool, layer: int, axes: list[np.ndarray], degree: int
    ) -> Complex:
        cells = self.leveled(data, cliques, layer, degree)[0]
        return cells.regraded(*(from_levels(levels, axes) for levels in cells.grades))

    def _on_axes(
        self, graph: Any, cliques: bool, layer: int, axes: list[np.ndarray], signs: Sequence[int]
    ) -> Bifiltration:
        if len(self.functions) < 2:
            raise InputError("A bifiltration needs two functions.")
        placed = partial(self._placed, Dataset([as_graph(graph)]), cliques, layer, axes)
        is_imported = parse(self.functions[-1]).domain == "cell"
        return Bifiltration(placed(1), signs, solid=placed(2) if is_imported else partial(placed, 2))

    def bifiltration(self, graph: Any, cliques: bool = True, layer: int = 0) -> Bifiltration:
        """A graph's bifiltration with every grade moved to its threshold.

        With three functions, the first one is held at its threshold number `layer`.
        """
        return self._on_axes(graph, cliques, layer, list(self.oriented[-2:]), self.signs[-2:])

    def unit_bifiltration(self, graph: Any, cliques: bool = True, layer: int = 0) -> Bifiltration:
        """The same on `unit_axes`, where its Betti grid fills the unit square."""
        return self._on_axes(graph, cliques, layer, self.unit_axes, (1, 1))

    def barcode(self, graph: Any, row: int, degree: int, cliques: bool = True, layer: int = 0) -> Barcode:
        """The bars of one row of an EMP surface. They are negated if the last function descends."""
        return self.bifiltration(graph, cliques, layer).barcode((self.axes[-2][row], 0.0), (0.0, 1.0), degree)


def _plane(cells: Complex, layer: int) -> Complex:
    def flat(levels: np.ndarray) -> np.ndarray:
        if levels.shape[1] == 1:
            return np.column_stack([np.where(levels == NEVER, levels, 0), levels])
        return np.where(levels[:, :1] <= layer, levels[:, 1:], np.int32(NEVER))

    return cells if cells.grades[0].shape[1] == 2 else cells.regraded(*map(flat, cells.grades))
