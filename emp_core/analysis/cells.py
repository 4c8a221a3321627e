"""What the cells of a View hold, and which of them to show first."""

import numpy as np

from emp_core.analysis.memory import remembered
from emp_core.analysis.view import Cell, View
from emp_core.topology.cycles import cycle_basis

MOST_CYCLES = 100
_SEARCHED_CYCLES = 30_000  # past this, the search for short ones holds up the drawing for seconds


@remembered
def cycles_at(view: View, cell: Cell) -> list[np.ndarray]:
    """Short independent cycles of a cell's complex, as rows of the module's edges."""
    searched = 0 < view.betti(1)[cell] <= _SEARCHED_CYCLES
    return cycle_basis(view.module, *view.point(cell), MOST_CYCLES) if searched else []


@remembered
def bigraded_counts(view: View, degree: int) -> np.ndarray:
    """(3, m, n): the numbers of generators, relations and second syzygies at each cell."""
    counts = np.zeros((3, *view.shape), int)
    for count, grades in zip(counts, view.module.bigraded_betti(degree), strict=True):
        np.add.at(count, tuple(np.rint(grades * view.shape).astype(int).T), 1)
    return counts


def tiles(view: View, most: int = 6) -> tuple[list[int], list[int]]:
    """The thresholds that get a drawing on each axis: all, or `most` of them, evenly up to the last."""
    xs, ys = (
        list(range(size)) if size <= most + 1 else [(k + 1) * size // most - 1 for k in range(most)]
        for size in view.shape
    )
    return xs, ys


def richest_tile(view: View) -> Cell:
    """A good cell to start from: the latest of the drawn ones with the most cycles."""
    xs, ys = tiles(view)
    return max(((x, y) for x in xs for y in ys), key=lambda cell: (view.betti(1)[cell], sum(cell)))


def earlier_cell(view: View, cell: Cell) -> Cell:
    """A good cell to compare one with: the first below it that has half as many cycles."""
    betti = view.betti(1)[: cell[0] + 1, : cell[1] + 1]
    candidates = np.argwhere(2 * betti >= betti[cell])
    i, j = candidates[((candidates / view.shape) ** 2).sum(axis=1).argmin()].tolist()
    return i, j
