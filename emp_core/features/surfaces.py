"""EMP surfaces: one summary of every slice's barcode (Segovia-Dominguez et al. 2023)."""

import math
from dataclasses import dataclass
from itertools import product

import numpy as np

from emp_core import limits
from emp_core.errors import InputError, as_numbers, check_choice, check_whole
from emp_core.features.filling import Heatmap, PlacedFeatures, distinct_labels
from emp_core.features.summaries import SUMMARIES, Sampling
from emp_core.topology.complexes import Complex
from emp_core.topology.slices import row_barcodes


@dataclass(frozen=True, eq=False)
class Surfaces(PlacedFeatures):
    """A graph's features are (degrees, slices, values), with one slice axis per function but the last."""

    summary: str = "betti"
    levels: int = 1
    pixels: int = 10
    sigma: float = 1.0

    def __post_init__(self) -> None:
        super().__post_init__()
        check_choice("summary", self.summary, SUMMARIES)
        check_whole("levels", self.levels, 1, limits.RANKS)
        check_whole("pixels", self.pixels, 1, limits.RESOLUTION)
        if as_numbers("sigma", self.sigma, ()) <= 0:
            raise InputError(f"sigma is a width in pixels and must be above 0, not {self.sigma!r}.")

    @property
    def sampling(self) -> Sampling:
        return Sampling(self.grid.oriented[-1], self.levels, self.pixels, self.sigma)

    @property
    def positions(self) -> np.ndarray:
        """Where each value of a row lies, in the last function's own units."""
        return SUMMARIES[self.summary].positions(self.sampling) * self.grid.signs[-1] + 0.0

    @property
    def shape(self) -> tuple[int, ...]:
        return (len(self.degrees), *self.grid.shape[:-1], len(self.positions))

    def names(self) -> list[str]:
        *slicing, swept = (name.removesuffix(":desc") for name in self.grid.functions)
        rows = [
            [f"{name}{'<=' if sign > 0 else '>='}{label}" for label in distinct_labels(axis)]
            for name, sign, axis in zip(slicing, self.grid.signs, self.grid.axes, strict=False)
        ]
        values = [f"{swept}={label}" for label in distinct_labels(self.positions)]
        if details := SUMMARIES[self.summary].details:
            values = [
                f"{value} {detail}".rstrip()
                for value, detail in zip(values, details(self.sampling), strict=True)
            ]
        return [
            " ".join(parts)
            for parts in product([f"H{k} {self.summary}" for k in self.degrees], *rows, values)
        ]

    def places(self) -> tuple[np.ndarray, np.ndarray]:
        i = np.arange(self.grid.shape[0])
        j = np.searchsorted(self.grid.oriented[1], self.positions * self.grid.signs[1], side="right") - 1
        return np.repeat(i, len(j)), np.tile(j, len(i))

    def heatmap(self, values: np.ndarray) -> Heatmap:
        (rows, columns), summary = self.grid.shape, SUMMARIES[self.summary]
        surface = values[0].reshape(rows, self.levels if summary.has_levels else 1, -1)[:, -1]
        along = summary.positions(self.sampling)[: surface.shape[1]]
        return Heatmap(surface, np.arange(rows), np.interp(along, self.grid.oriented[1], range(columns)))

    def seconds(self, n_cells: np.ndarray) -> np.ndarray:
        return 1e-8 * math.prod(self.grid.shape[:-1]) * n_cells + 3e-9 * math.prod(self.shape)

    def write(self, batch: Complex, offsets: np.ndarray, out: np.ndarray) -> None:
        rows, columns = (1, *self.grid.shape)[-2:]
        barcodes = row_barcodes(batch, offsets, (rows, columns), tuple(self.degrees))
        vectors = SUMMARIES[self.summary].compute(barcodes, self.sampling)
        out = out.reshape(len(out), len(self.degrees), rows, -1)
        vectors.take(barcodes.of_row, axis=0, out=out, mode="clip")
