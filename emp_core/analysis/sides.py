"""Two graphs, two classes or two pairs of functions on one grid: what a comparison is drawn from."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from emp_core.analysis import spelling
from emp_core.analysis.memory import Remembering, remembered
from emp_core.analysis.slices import Bar, Line, slice_of
from emp_core.analysis.view import View
from emp_core.data.dataset import Dataset
from emp_core.errors import InputError, check_whole
from emp_core.features import distances, groups
from emp_core.features.families import family
from emp_core.features.grid import Grid
from emp_core.functions.registry import parse
from emp_core.topology.matching.pairs import Matched, matched_bars


@dataclass(frozen=True, eq=False)
class Side:
    """One graph of the data, or else the mean over the class with this label, or else over all graphs."""

    data: Dataset
    grid: Grid
    graph: int | None = None
    label: Any = None

    @property
    def key(self) -> Hashable:
        return self.data.fingerprint, self.grid.digest, self.graph, self.label

    @property
    def members(self) -> Dataset:
        if self.graph is not None:
            check_whole("graph", self.graph, 0, len(self.data) - 1)
            return Dataset([self.data[self.graph]])
        if self.label is None:
            return self.data
        if self.data.labels is None or self.label not in self.data.labels.tolist():
            raise InputError(f"No graph has the label {self.label!r}.")
        return self.data[self.data.labels == self.label]


class Values(NamedTuple):
    """Both sides' summaries as (2, across, up), and where they lie, counted in the grid's thresholds."""

    surfaces: np.ndarray
    across: np.ndarray
    up: np.ndarray


class Comparison(Remembering):
    """Two sides, A and B. Where their axes differ, both are stretched onto 0 to 1."""

    def __init__(self, a: Side, b: Side, cliques: bool = True) -> None:
        if len(a.grid.functions) != 2 or len(b.grid.functions) != 2:
            raise InputError("Each side of a comparison needs a grid of two functions.")
        self.sides, self.cliques = (a, b), cliques
        self.members = [a.members, b.members]
        super().__init__(("comparison", a.key, b.key, cliques))
        first, second = groups.on_shared_scales(a.grid, b.grid), groups.on_shared_scales(b.grid, a.grid)
        self.same_axes = groups.same_axes(first, second)
        shared = [groups.stretched(first, second), groups.stretched(second, first)]
        self.grids, self.axes = [grid for grid, _ in shared], [axes for _, axes in shared]
        self.shape = self.grids[0].shape

    def slice_name(self, row: int) -> str:
        """A slice as the condition, or the two conditions, that make it."""
        functions = [parse(grid.functions[0]) for grid in self.grids]
        a, b = (
            f"{function.condition} {spelling.exactly(function, axes[0])[row]}"
            for function, axes in zip(functions, self.axes, strict=True)
        )
        return a if self.same_axes[0] else f"A: {a}; B: {b}"

    @remembered
    def values(self, summary: str, degree: int, level: int) -> Values:
        """`level` picks a level of the landscape, or GRIL's rank k."""
        most, sides = max(map(len, self.members)), []
        for members, grid in zip(self.members, self.grids, strict=True):
            features = family(summary).pictured(grid, degree, self.cliques, level, most)
            sides.append(features.heatmap(groups.mean_features(members, features)))
        return Values(np.array([side.values for side in sides]), sides[0].across, sides[0].up)

    @remembered
    def diagrams(self, degree: int) -> list[list[distances.Diagram]]:
        """For each side, the mean diagram of each slice."""
        return [
            distances.mean_diagrams(members, grid, degree, self.cliques)
            for members, grid in zip(self.members, self.grids, strict=True)
        ]

    @remembered
    def _distances(self, degree: int, order: int) -> np.ndarray:
        first, second = self.diagrams(degree)
        return distances.slice_distances(first, second, order)

    def distances(self, degree: int = 1, order: int = 1) -> np.ndarray:
        """The Wasserstein distance at each slice. Their sum is the EMP paper's distance."""
        return self._distances(degree, order)

    @property
    def has_means(self) -> bool:
        return max(map(len, self.members)) > 1

    @remembered
    def matched(self, degree: int) -> Matched:
        """The matching distance on the unit square, at whose edge all bars end, with its line and bars."""
        if self.has_means:
            raise InputError("The matching distance is between two graphs, and not between means.")
        a, b = (
            grid.unit_bifiltration(members[0], self.cliques)
            for members, grid in zip(self.members, self.grids, strict=True)
        )
        return matched_bars(a, b, degree, until=(1, 1))

    def matching_line(self, degree: int) -> Line:
        """The line of `matched`, as a slice with round numbers."""
        _, (x, y), (across, up) = self.matched(degree).line
        offset = (across * (y - 0.5) - up * (x - 0.5)) / np.hypot(across, up)
        return Line(round(float(np.degrees(np.arctan2(up, across))), 2), round(float(offset), 4))

    def bar_on_own_grid(self, degree: int, side: int, row: int) -> Bar | None:
        """The bar in a row of `matched`, as that graph's own slice names it. A stretched axis may hide it."""
        view = View(self.members[side][0], self.sides[side].grid, self.cliques)
        creators = slice_of(view, self.matching_line(degree)).barcodes[degree].creators
        same = np.flatnonzero((creators == self.matched(degree).creators[row, side]).all(axis=1))
        return (degree, int(same[0])) if len(same) else None
