"""A small complex's module or signed barcode in one call. In steps, most time goes to Python."""

import numpy as np
from numba import bool_, int64

from emp_core.jit import kernel
from emp_core.topology.cliques import fill_cliques
from emp_core.topology.complexes import NEVER, Complex
from emp_core.topology.modules import Module, split
from emp_core.topology.presentation import present
from emp_core.topology.signed import SignedBarcode, in_order, rectangles

_MOST_CELLS = 1_000  # so few that no limit can be passed, and nobody waits for Stop
_NO_LIMIT = 2**30
_GO_ON = np.zeros(1, np.int8)


@kernel
def _ranks(tables: tuple[np.ndarray, ...]) -> tuple[np.ndarray, np.ndarray]:
    """`to_ranks`: the levels of all cells, and the two axes as rows."""
    count = len(tables[0]) + len(tables[1]) + len(tables[2])
    levels, axes = np.empty((count, 2), np.int32), np.empty((2, count))
    for axis in range(2):
        values, size, cell = axes[axis], 0, 0
        for table in tables:
            for value in table[:, axis]:
                place = np.searchsorted(values[:size], value)
                if value < np.inf and (place == size or values[place] != value):
                    for later in range(size, place, -1):
                        values[later] = values[later - 1]
                    values[place], size = value, size + 1
        for table in tables:
            for row in range(len(table)):
                enters = max(table[row, 0], table[row, 1]) < np.inf
                levels[cell, axis] = np.searchsorted(values[:size], table[row, axis]) if enters else NEVER
                cell += 1
    return levels, axes


@kernel
def _module(cells: Complex, degree: int, stop: np.ndarray) -> Module:
    levels, axes = _ranks(cells.grades)
    edges, triangles = len(cells.grades[0]), len(cells.grades[0]) + len(cells.grades[1])
    leveled = Complex(
        (levels[:edges], levels[edges:triangles], levels[triangles:]), cells.faces, cells.cliques, None
    )
    if degree:
        leveled = fill_cliques(leveled, cells.faces[1][:0], bool_(True), int64(_NO_LIMIT), stop)
    minimal, syzygies = present(leveled, degree, stop)
    return split(minimal, syzygies, axes[0], axes[1], degree)


@kernel
def _signed(cells: Complex, degree: int, signs: np.ndarray, stop: np.ndarray) -> tuple[np.ndarray, ...]:
    return in_order(rectangles(_module(cells, degree, stop), int64(_NO_LIMIT), stop), signs)


def _is_small(cells: Complex, degree: int) -> bool:
    return degree < 2 and cells.owners is None and len(cells.grades) == 3 and cells.size <= _MOST_CELLS


def small_module(cells: Complex, degree: int) -> Module | None:
    """None for a complex that is large, or has tetrahedra or several grades a cell, and for H2."""
    return _module(cells, int(degree), _GO_ON) if _is_small(cells, degree) else None


def small_signed_barcode(cells: Complex, degree: int, signs: np.ndarray) -> SignedBarcode | None:
    return SignedBarcode(*_signed(cells, int(degree), signs, _GO_ON)) if _is_small(cells, degree) else None
