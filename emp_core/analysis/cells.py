"""What the cells of a View hold, and which of them to show first."""

import numpy as np

from emp_core import text
from emp_core.analysis.lasting import main_structure, opening_cell
from emp_core.analysis.memory import remembered
from emp_core.analysis.view import Cell, View
from emp_core.topology.cavities import cavity_basis
from emp_core.topology.cycles import cycle_basis

MOST_CYCLES = 100
MOST_CAVITIES = 12
_SEARCHED_CYCLES = 30_000  # past this, the search for short ones holds up the drawing for seconds


@remembered
def cycles_at(view: View, cell: Cell) -> list[np.ndarray]:
    """Short independent cycles of a cell's complex, as rows of the module's edges."""
    searched = 0 < view.betti(1)[cell] <= _SEARCHED_CYCLES
    return cycle_basis(view.module, *view.point(cell), MOST_CYCLES) if searched else []


@remembered
def cavities_at(view: View, cell: Cell) -> list[np.ndarray]:
    """Independent cavities of a cell's complex, each as the vertex positions of its triangles."""
    return cavity_basis(view.module, *view.point(cell), MOST_CAVITIES) if view.betti(2)[cell] else []


@remembered
def bigraded_counts(view: View, degree: int) -> np.ndarray:
    """(3, m, n): the numbers of generators, relations and second syzygies at each cell."""
    counts = np.zeros((3, *view.shape), int)
    for count, grades in zip(counts, view.module.bigraded_betti(degree), strict=True):
        np.add.at(count, tuple(np.rint(grades * view.shape).astype(int).T), 1)
    return counts


def meaning(view: View, cell: Cell, cavities: bool = False) -> str:
    """What a cell keeps of the graph and what that leaves, for someone who knows no topology."""
    pixels = "voxels" if len(view.graph.coordinate_names) == 3 else "pixels"
    nodes = {"points": "points", "image": pixels}.get(view.graph.kind, "nodes")
    kept = {"node": f"the {nodes}", "edge": "the edges", "pair": "the links", "cell": "the parts"}
    limits: dict[str, list[str]] = {}
    for axis, function in enumerate(view.functions):
        bound = view.bound(axis, cell[axis]).replace(f" ({function.domain}) ", " ")
        limits.setdefault(kept[function.domain], []).append(bound)
    keeps = " and ".join(f"{what} with {' and '.join(bounds)}" for what, bounds in limits.items())
    pieces, holes = (view.betti(degree)[cell] for degree in (0, 1))
    gaps = text.count(holes, "hole") + (
        f" and {text.count(view.betti(2)[cell], 'cavity')}" if cavities else ""
    )
    left = f"{text.count(pieces, 'connected piece')} with {gaps}" if pieces else "nothing"
    return f"keeps {keeps}. That leaves {left}."


def _spread(size: int, most: int, wanted: int) -> list[int]:
    if size <= most + 1:
        return list(range(size))
    chosen = [(k + 1) * size // most - 1 for k in range(most)]
    if wanted not in chosen and most > 1:
        chosen[int(np.abs(np.subtract(chosen[:-1], wanted)).argmin())] = wanted
    return chosen


def tiles(view: View, most: int = 6) -> tuple[list[int], list[int]]:
    """The thresholds that get a drawing on each axis: all, or `most` with the opening cell's and the last."""
    xs, ys = (_spread(size, most, index) for size, index in zip(view.shape, opening_cell(view), strict=True))
    return xs, ys


def opening_cells(view: View, cavities: bool = False) -> tuple[Cell, Cell]:
    """Two cells to compare: the most lasting classes are there at the first, and still at the second."""
    found = main_structure(view, cavities)
    if found is None:
        return (0, 0), opening_cell(view)
    earlier = found.cells[(found.cells <= found.cell).all(axis=1)]
    later = found.cells[(found.cells >= found.cell).all(axis=1)]
    return tuple(earlier[0].tolist()), tuple(later[-1].tolist())
