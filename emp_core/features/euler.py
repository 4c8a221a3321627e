"""The Euler characteristic surface, as the alternating sum of the Betti grids."""

from dataclasses import dataclass

import numpy as np

from emp_core.features.filling import Heatmap, PlacedFeatures
from emp_core.features.surfaces import Surfaces
from emp_core.topology.complexes import Complex


@dataclass(frozen=True, eq=False)
class Characteristics(PlacedFeatures):
    """A graph's features are one Betti grid's shape. Its one degree is the last that is added.

    Counting cells would need every clique of a dense graph, and stopping at the triangles would count each
    tetrahedron as a cavity. The Betti numbers have neither fault.
    """

    @property
    def _betti(self) -> Surfaces:
        return Surfaces(self.grid, range(self.degrees[0] + 1), self.cliques)

    @property
    def shape(self) -> tuple[int, ...]:
        return (1, *self.grid.shape)

    def names(self) -> list[str]:
        return [name.replace("H0 betti", "euler", 1) for name in Surfaces(self.grid, (0,)).names()]

    def places(self) -> tuple[np.ndarray, np.ndarray]:
        return self._betti.places()

    def heatmap(self, values: np.ndarray) -> Heatmap:
        return self._betti.heatmap(values)

    def seconds(self, n_cells: np.ndarray) -> np.ndarray:
        return self._betti.seconds(n_cells)

    def write(self, batch: Complex, offsets: np.ndarray, out: np.ndarray) -> None:
        betti = np.empty((len(out), *self._betti.layer_shape))
        self._betti.write(batch, offsets, betti)
        out[:, 0] = betti[:, ::2].sum(axis=1) - betti[:, 1::2].sum(axis=1)
