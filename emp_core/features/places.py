"""Flattened features, gathered at the cells of the grid where they lie."""

import numpy as np

from emp_core.errors import InputError
from emp_core.features.filling import Features, PlacedFeatures


class Places:
    """Surfaces are (degrees, len(cells[0]), len(cells[1])), over the thresholds that features lie at."""

    def __init__(self, features: Features, family: str) -> None:
        if not isinstance(features, PlacedFeatures) or len(features.grid.functions) != 2:
            raise InputError("Only features of two functions can be drawn on a grid.")
        self.grid, self.degrees, self.family = features.grid, tuple(features.degrees), family
        self.layer_names = ["Euler"] if family == "euler" else [f"H{degree}" for degree in self.degrees]
        (rows, i), (columns, j) = (np.unique(each, return_inverse=True) for each in features.places())
        self.cells = rows, columns  # those thresholds' numbers on each of the grid's axes
        self.shape = len(self.degrees), len(rows), len(columns)
        layers = np.arange(len(self.degrees))[:, None]
        self.of_feature = np.ravel_multi_index((layers, i, j), self.shape).ravel()

    @property
    def axes(self) -> list[np.ndarray]:
        return [axis[cells] for axis, cells in zip(self.grid.axes, self.cells, strict=True)]

    def summed(self, vector: np.ndarray) -> np.ndarray:
        return np.bincount(self.of_feature, vector, np.prod(self.shape)).reshape(self.shape)

    def mean(self, vector: np.ndarray) -> np.ndarray:
        return self.summed(vector) / np.maximum(self.summed(np.ones(len(vector))), 1)

    def cell_at(self, x: float, y: float) -> tuple[int, int]:
        """The grid's cell at a point of a surface that fills the unit square."""
        i, j = (
            int(cells[min(int(at * len(cells)), len(cells) - 1)])
            for cells, at in zip(self.cells, (x, y), strict=True)
        )
        return i, j
