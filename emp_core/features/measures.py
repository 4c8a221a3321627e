"""Signed measures, smoothed by a Gaussian (Loiseaux, Scoccola, Carrière, Botnan and Oudot 2023).

An axis's m thresholds, and its p pixels, lie at the middles of m and of p equal steps from 0 to 1.
"""

import math
from dataclasses import dataclass
from itertools import product

import numpy as np

from emp_core import progress
from emp_core.errors import InputError
from emp_core.features.filling import Heatmap, PlacedFeatures, distinct_labels
from emp_core.features.surfaces import Surfaces
from emp_core.topology.complexes import Complex, one_of
from emp_core.topology.modules import module_of
from emp_core.topology.signed import signed_barcode


def _middles(count: int) -> np.ndarray:
    return (np.arange(count) + 0.5) / count


@dataclass(frozen=True, eq=False)
class _Measure(PlacedFeatures):
    pixels: int = 10
    sigma: float = 0.5

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.grid.functions) != 2:
            raise InputError(f"A signed measure needs exactly two functions, not {len(self.grid.functions)}.")
        Surfaces(
            self.grid, pixels=self.pixels, sigma=self.sigma
        )  # it has the same two settings, and checks them

    def _bumps(self, axis: int) -> np.ndarray:
        """(thresholds + 1, pixels): a Gaussian of height 1 round each threshold, and round the axis's end."""
        gaps = np.append(_middles(self.grid.shape[axis]), 1)[:, None] - _middles(self.pixels)
        return np.exp(-0.5 * (gaps * self.pixels / self.sigma) ** 2)

    @property
    def _cells(self) -> list[np.ndarray]:
        """For each axis, the number of the threshold under each pixel."""
        return [(_middles(self.pixels) * size).astype(int) for size in self.grid.shape]

    def _names(self, family: str, steps: list[str]) -> list[str]:
        places = ([f"{name}@{step}" for step in steps] for name in self.grid.functions)
        return [" ".join(parts) for parts in product([f"H{k} {family}" for k in self.degrees], *places)]

    def _places(self, pixels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        i, j = (cells[pixels] for cells in self._cells)
        return np.repeat(i, len(j)), np.tile(j, len(i))


class BettiMeasure(_Measure):
    """A graph's features are (degrees, pixels, pixels).

    The measure has a whole weight at each cell, and those at or before a cell add up to its Betti number.
    """

    @property
    def _betti(self) -> Surfaces:
        return Surfaces(self.grid, self.degrees, self.cliques)

    @property
    def shape(self) -> tuple[int, ...]:
        return len(self.degrees), self.pixels, self.pixels

    def names(self) -> list[str]:
        return self._names("betti_measure", distinct_labels(_middles(self.pixels)))

    def places(self) -> tuple[np.ndarray, np.ndarray]:
        return self._places(np.arange(self.pixels))

    def heatmap(self, values: np.ndarray) -> Heatmap:
        return Heatmap(values[0], *self._cells)

    def seconds(self, n_cells: np.ndarray) -> np.ndarray:
        return self._betti.seconds(n_cells)

    def write(self, batch: Complex, offsets: np.ndarray, out: np.ndarray) -> None:
        betti = np.empty((len(out), *self._betti.shape))
        self._betti.write(batch, offsets, betti)
        weights = np.diff(np.diff(betti, axis=2, prepend=0), axis=3, prepend=0)
        out[:] = self._bumps(0)[:-1].T @ weights @ self._bumps(1)[:-1]


class RankMeasure(_Measure):
    """A graph's features are (degrees, spans, spans), where a span is a pixel and one that is no earlier.

    The measure has each rectangle of the signed barcode as a point of four coordinates, with its weight.
    """

    @property
    def _spans(self) -> tuple[np.ndarray, ...]:
        return np.triu_indices(self.pixels)

    @property
    def shape(self) -> tuple[int, ...]:
        spans = math.comb(self.pixels + 1, 2)
        return len(self.degrees), spans, spans

    def names(self) -> list[str]:
        steps = distinct_labels(_middles(self.pixels))
        return self._names(
            "rank_measure", [f"{steps[i]}..{steps[j]}" for i, j in zip(*self._spans, strict=True)]
        )

    def places(self) -> tuple[np.ndarray, np.ndarray]:
        return self._places(self._spans[0])

    def heatmap(self, values: np.ndarray) -> Heatmap:
        """Summed over the deaths, at each birth."""
        born_at = np.eye(self.pixels)[self._spans[0]]
        return Heatmap(born_at.T @ values[0] @ born_at, *self._cells)

    def seconds(self, n_cells: np.ndarray) -> np.ndarray:
        return 2e-4 + n_cells * (1e-6 + 2e-10 * math.prod(self.shape))

    def write(self, batch: Complex, offsets: np.ndarray, out: np.ndarray) -> None:
        levels = [np.arange(size, dtype=float) for size in self.grid.shape]
        (x_born, x_dead), (y_born, y_dead) = (
            [self._bumps(axis)[:, end] for end in self._spans] for axis in (0, 1)
        )
        out[:] = 0.0
        for graph, (index, degree) in product(range(len(out)), enumerate(self.degrees)):
            births, deaths, weights = signed_barcode(
                module_of(one_of(batch, offsets, graph), levels, degree), np.ones(2)
            )
            births, deaths = births.astype(int), np.minimum(deaths, self.grid.shape).astype(int)
            for start, stop in progress.blocks(len(weights), 20 * len(out[0, 0]) + out[0, 0].size):
                (x, y), (last_x, last_y) = births[start:stop].T, deaths[start:stop].T
                across, up = x_born[x] * x_dead[last_x], y_born[y] * y_dead[last_y]
                out[graph, index] += (across.T * weights[start:stop]) @ up
