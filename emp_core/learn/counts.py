"""The numbers of nodes and edges at each cell of a grid: a bifiltration without its topology."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from emp_core.features.filling import Features
from emp_core.features.grid import Grid, Thresholds
from emp_core.features.transformer import GridTransformer
from emp_core.functions.registry import Named
from emp_core.topology.complexes import NEVER, Complex, one_row

_MOST_STEPS = 50  # along an axis. A finer grid is read at every second threshold, or every third.


@dataclass(frozen=True, eq=False)
class CellCounts(Features):
    cumulative: bool = True

    @property
    def _plane(self) -> tuple[np.ndarray, np.ndarray]:
        """The rows and columns that are counted at, and the thresholds in each. One function has one row."""
        thresholds = np.array((1, *self.grid.shape)[-2:])
        strides = np.ceil(thresholds / _MOST_STEPS).astype(int)
        return np.ceil(thresholds / strides).astype(int), strides

    @property
    def shape(self) -> tuple[int, ...]:
        return (2, *self.grid.shape[:-2], *self._plane[0].tolist())

    def names(self) -> list[str]:
        cells = list(product(*map(range, self.shape[1:])))
        return [f"{kind} at {cell}" for kind in ("nodes", "edges") for cell in cells]

    def seconds(self, n_cells: np.ndarray) -> np.ndarray:
        return 3e-8 * n_cells + 5e-9 * math.prod(self.shape)

    def write(self, batch: Complex, offsets: np.ndarray, out: np.ndarray) -> None:
        sides, strides = self._plane
        if batch.owners is not None:
            return self._write_by_rows(batch, offsets, out)
        shape = (len(out), *sides.tolist())
        for dimension in (0, 1):
            levels = batch.grades[dimension]
            graphs = np.repeat(np.arange(len(out)), np.diff(offsets[:, dimension]))
            enters = levels[:, 0] != NEVER
            places = np.ravel_multi_index((graphs[enters], *(levels[enters] // strides).T), shape)
            counts = np.bincount(places, minlength=math.prod(shape)).reshape(shape)
            out[:, dimension] = counts.cumsum(axis=1).cumsum(axis=2) if self.cumulative else counts

    def _write_by_rows(self, batch: Complex, offsets: np.ndarray, out: np.ndarray) -> None:
        """A cell with several grades is still one cell, so each row is counted by itself."""
        (n_rows, n_columns), strides = self._plane
        for row in range(n_rows):
            cells = one_row(batch, offsets, (row + 1) * strides[0] - 1)
            for dimension in (0, 1):
                columns = np.minimum(cells.grades[dimension][:, 1] // strides[1], n_columns)
                places = (
                    np.arange(len(out)).repeat(np.diff(offsets[:, dimension])) * (n_columns + 1) + columns
                )
                counts = np.bincount(places, minlength=len(out) * (n_columns + 1))
                out[:, dimension, row] = counts.reshape(len(out), -1)[:, :-1]
        out[...] = out.cumsum(axis=3) if self.cumulative else np.diff(out, axis=2, prepend=0)


class Counts(GridTransformer):
    """How many nodes and edges have entered by each cell of the grid that EMP would fit.

    Without `cumulative`, how many enter at that cell.
    """

    degrees, cliques = (0,), False

    def __init__(
        self,
        functions: Sequence[Named],
        resolution: int | Sequence[int] = 50,
        thresholds: Thresholds = "auto",
        scale: str = "dataset",
        cumulative: bool = True,
        flatten: bool = True,
        n_jobs: int | None = None,
    ) -> None:
        self.functions = functions
        self.resolution = resolution
        self.thresholds = thresholds
        self.scale = scale
        self.cumulative = cumulative
        self.flatten = flatten
        self.n_jobs = n_jobs

    @property
    def family(self) -> str:
        return "counts"  # a baseline, and so not among the families on offer

    def _features(self, grid: Grid) -> CellCounts:
        return CellCounts(grid, self.degrees, self.cliques, self.cumulative)
