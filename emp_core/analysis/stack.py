"""The heatmaps of all the graphs of a collection, one behind the other."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from emp_core import cache, limits, progress
from emp_core.data.dataset import Dataset
from emp_core.errors import InputError
from emp_core.features.families import family
from emp_core.features.filling import Heatmap, fill
from emp_core.features.grid import Grid
from emp_core.features.groups import in_parts


@dataclass(frozen=True, eq=False)
class Stack:
    """`level` picks a level of the landscape, or GRIL's rank k."""

    data: Dataset
    grid: Grid
    summary: str = "betti"
    degrees: tuple[int, ...] = (0, 1)
    level: int = 1
    cliques: bool = True

    @property
    def key(self) -> Hashable:
        return self.data.fingerprint, self.grid.digest, self.summary, self.degrees, self.level, self.cliques

    @property
    def rows(self) -> np.ndarray:
        """The graphs in it: all, or a fixed random sample of a very large collection."""
        if len(self.data) <= limits.STACKED_GRAPHS:
            return np.arange(len(self.data))
        return np.sort(np.random.default_rng(0).choice(len(self.data), limits.STACKED_GRAPHS, replace=False))

    @property
    def members(self) -> Dataset:
        return self.data if len(self.data) <= limits.STACKED_GRAPHS else self.data[self.rows]

    @property
    def heatmaps(self) -> Heatmap:
        """Its values are (rows, degrees, across, up)."""
        return cache.results.remember(("stack", self.key), self._heatmaps)

    def _heatmaps(self) -> Heatmap:
        if len(self.grid.functions) != 2:
            raise InputError("Heatmaps need a grid of two functions.")
        members, pictured = self.members, family(self.summary).pictured
        layers: list[np.ndarray] = []
        kinds = [pictured(self.grid, each, self.cliques, self.level, len(members)) for each in self.degrees]
        for part in in_parts(members, "Computing features"):
            with progress.stage(len(layers) / len(members), (len(layers) + len(part)) / len(members)):
                maps = [[kind.heatmap(values) for values in fill(part, kind, -1)] for kind in kinds]
            layers += [np.array([each.values for each in own], np.float32) for own in zip(*maps, strict=True)]
        return maps[0][0]._replace(values=np.array(layers))

    def layer(self, degree: int) -> int:
        if degree not in self.degrees:
            raise InputError(f"degree must be one of {self.degrees}, not {degree!r}.")
        return self.degrees.index(degree)

    def grid_cell(self, cell: tuple[int, int]) -> tuple[int, int]:
        """The cell of the grid at which a cell of the heatmaps lies."""
        return int(self.heatmaps.across[cell[0]]), int(self.heatmaps.up[cell[1]])
