"""Which triangles a class of H2 is made of, each as a row of three vertex positions."""

import numpy as np

from emp_core import parallel
from emp_core.data.simplices import triangle_corners
from emp_core.topology.barcode import Barcode, barcode_of
from emp_core.topology.bifiltration import Bifiltration
from emp_core.topology.persistence import CELL, CREATOR, FACES, KILLER, Sweep
from emp_core.topology.traced import reduced_columns

_SPARSE = 10  # edges a vertex


def _reduced(table: np.ndarray, n_faces: int) -> list[np.ndarray]:
    """`reduced_columns` of the first cells of a sweep's table."""
    faces, order = table[:, FACES:].copy(), np.arange(max(len(table), n_faces), dtype=np.int32)
    given = faces, order[:n_faces], np.zeros(len(table), np.int32), order[: len(table)]
    return parallel.stoppable(reduced_columns, *given, size=len(table))[0]


def _corners(sweep: Sweep, triangles: np.ndarray) -> np.ndarray:
    corners = triangle_corners(sweep.edges[:, FACES:], sweep.triangles[triangles, FACES:])
    return np.sort(sweep.vertices[corners, CELL], axis=1)


def walls(barcode: Barcode, chosen: np.ndarray) -> list[np.ndarray]:
    """For each of these bars, a closed surface that is complete at its birth, and filled from its death."""
    sweep, (creators, killers) = barcode.sweep, barcode.bars[chosen][:, [CREATOR, KILLER]].T
    fillings = _reduced(sweep.tetrahedra[: killers.max(initial=-1) + 1], len(sweep.triangles))
    closings = _reduced(sweep.triangles[: creators[killers < 0].max(initial=-1) + 1], len(sweep.edges))
    found = []
    for creator, killer in zip(creators, killers, strict=True):
        if killer < 0:
            found.append(closings[creator])
        else:
            found.append(fillings[killer][fillings[killer] >= len(fillings)] - len(fillings))
    return [_corners(sweep, triangles) for triangles in found]


def cavity_basis(bifiltration: Bifiltration, x: float, y: float, most: int | None = None) -> list[np.ndarray]:
    """One closed surface for each independent cavity at (x, y), smallest first, or `most` of them."""
    cells, present = bifiltration.cells_for(2), bifiltration.contains(x, y, 2)
    # The boundary of what fills a cavity later is its own wall, but a dense complex has too much to come.
    later = 1.0 if len(cells.edges) <= _SPARSE * cells.n_cells(0) else np.inf
    barcode = barcode_of(cells, [np.where(each, 0.0, later) for each in present], 2)
    return sorted(walls(barcode, np.flatnonzero(barcode.births == 0)[:most]), key=len)
