"""GRIL landscapes on a lattice of centers in the unit square (Xin et al. 2023)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from numba import bool_

from emp_core import limits, parallel
from emp_core.errors import InputError, check_whole
from emp_core.features.filling import Heatmap, PlacedFeatures, distinct_labels
from emp_core.jit import kernel
from emp_core.topology.cliques import fill_cliques
from emp_core.topology.complexes import Complex, entering, one_of, part
from emp_core.topology.gril.diagonals import Diagonals, diagonal_landscapes, shared_diagonals
from emp_core.topology.gril.landscapes import landscapes, short_worm_landscapes
from emp_core.topology.gril.worms import check_worm, is_stepped
from emp_core.topology.modules import module_of, split
from emp_core.topology.presentation import present
from emp_core.topology.tetrahedra import listed_for


def lattice_steps(centers: int) -> np.ndarray:
    return np.arange(1, centers + 1) / centers


def lattice(centers: int) -> np.ndarray:
    """(centers ** 2, 2): the points (1/c .. c/c) squared, with the second coordinate running fastest."""
    steps = lattice_steps(centers)
    return np.column_stack([np.repeat(steps, centers), np.tile(steps, centers)])


def lattice_cells(centers: int, shape: Sequence[int]) -> list[np.ndarray]:
    """For each axis of a grid, the number of the threshold at which each step of the lattice lies."""
    return [np.minimum(np.arange(1, centers + 1) * size // centers, size - 1) for size in shape]


@kernel
def _write_small(
    batch: Complex,
    offsets: np.ndarray,
    axes: tuple[np.ndarray, np.ndarray],
    degrees: np.ndarray,
    centers: np.ndarray,
    diagonals: Diagonals | None,
    ell: int,
    stepped: bool,
    most: tuple[int, int],
    out: np.ndarray,
    stop: np.ndarray,
) -> int:
    """The loop of `Landscapes.write` without the GIL. Returns how many graphs it did within the limits."""
    most_triangles, most_bytes = most
    for graph in range(len(out)):
        cells = part(batch, offsets, graph)
        for index, degree in enumerate(degrees):
            filled = (
                fill_cliques(cells, cells.faces[1][:0], bool_(True), most_triangles, stop)
                if degree
                else cells
            )
            if len(filled.faces[2]) > most_triangles:
                return graph
            minimal, syzygies = present(filled, degree, stop)
            module = split(minimal, syzygies, axes[0], axes[1], degree)
            out[graph, index] = 0.0
            if diagonals is not None:
                diagonal_landscapes(module, centers, diagonals, out[graph, index], stop)
            elif not short_worm_landscapes(
                module, centers, ell, stepped, most_bytes, stop, out[graph, index]
            ):
                return graph
    return len(out)


@dataclass(frozen=True, eq=False)
class Landscapes(PlacedFeatures):
    """A graph's features are (degrees, centers, centers, ranks)."""

    ranks: int = 5
    ell: int = 2
    worm: str = "band"
    centers: int = 10

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.grid.functions) != 2:
            raise InputError(f"GRIL needs exactly two functions, not {len(self.grid.functions)}.")
        check_worm(self.ell, self.worm)
        check_whole("ranks", self.ranks, 1, limits.RANKS)
        check_whole("centers", self.centers, 1, limits.CENTERS)

    @property
    def shape(self) -> tuple[int, ...]:
        return len(self.degrees), self.centers, self.centers, self.ranks

    def names(self) -> list[str]:
        steps = distinct_labels(lattice_steps(self.centers))
        places = [[f"{name}@{step}" for step in steps] for name in self.grid.functions]
        ranks = [f"k={k + 1}" for k in range(self.ranks)]
        return [" ".join(parts) for parts in product([f"H{k} gril" for k in self.degrees], *places, ranks)]

    def places(self) -> tuple[np.ndarray, np.ndarray]:
        i, j = lattice_cells(self.centers, self.grid.shape)
        j = np.repeat(j, self.ranks)
        return np.repeat(i, len(j)), np.tile(j, len(i))

    def heatmap(self, values: np.ndarray) -> Heatmap:
        return Heatmap(values[0, :, :, -1], *lattice_cells(self.centers, self.grid.shape))

    def seconds(self, n_cells: np.ndarray) -> np.ndarray:
        return 2e-5 + n_cells * (1e-6 + 1e-9 * math.prod(self.shape))

    def write(self, batch: Complex, offsets: np.ndarray, out: np.ndarray) -> None:
        centers, axes, done = lattice(self.centers), self.grid.unit_axes, 0
        out = out.reshape(len(out), len(self.degrees), len(centers), self.ranks)
        # A call for each small graph keeps threads waiting for the GIL, but large ones must report progress.
        is_small = len(out) > 1 and self.seconds(np.diff(offsets, axis=0).sum(axis=1)).sum() < 1
        diagonals = shared_diagonals(centers, self.ell)
        is_plain = batch.owners is None and max(self.degrees) < 2
        if self.ell <= 2 and is_small and is_plain:
            worm = int(self.ell), is_stepped(self.ell, self.worm)
            degrees, most = np.array(self.degrees, np.int64), (limits.TRIANGLES, limits.GRIL_BYTES)
            given = batch, offsets, (axes[0], axes[1]), degrees, centers, diagonals, *worm, most, out
            done = parallel.stoppable(_write_small, *given, size=batch.size)
        for graph in range(done, len(out)):
            cells = one_of(batch, offsets, graph)
            if cells.cliques and cells.owners is None and max(self.degrees):
                cells = entering(listed_for(cells, max(self.degrees)))  # it serves the lower degrees too
            for index, degree in enumerate(self.degrees):
                module = module_of(cells, axes, degree)
                out[graph, index] = landscapes(module, centers, self.ranks, self.ell, self.worm, diagonals)
