"""Where a block is not zero, from the grades of its generators, relations and second syzygies."""

import numpy as np
from numba import int64

from emp_core.jit import kernel
from emp_core.topology.echelons import lexical_order
from emp_core.topology.modules import Module

AREA, MOMENT_X, MOMENT_Y, THICKNESS = range(4)
_MARGIN = 0.02  # as a share of an axis
_MOST_STEPS = 10**8  # for a block that is too large to have been split


@kernel
def signed_grades(module: Module, index: int) -> np.ndarray:
    """(count, 3): x, y and a sign. The signs at or below a point add up to the block's dimension there."""
    first, last = module.generator_starts[index], module.generator_starts[index + 1]
    start, end = module.relation_starts[index], module.relation_starts[index + 1]
    found, count = np.empty((last - first + 2 * (end - start), 3)), 0
    for grades, sign in (
        (module.generators[first:last], 1),
        (module.relations[start:end], -1),
        (module.syzygies[start:end], 1),
    ):
        for row in range(len(grades)):
            if grades[row, 1] < np.inf:
                found[count, 0], found[count, 1], found[count, 2] = grades[row, 0], grades[row, 1], sign
                count += 1
    return found[:count]


@kernel
def measures(module: Module, blocks: np.ndarray, corner: np.ndarray, is_exact: bool) -> np.ndarray:
    """(blocks, 4): the area below `corner` where each is not zero, its moments, and the largest dimension."""
    found = np.zeros((len(blocks), 4))
    for block in range(len(blocks)):
        grades = signed_grades(module, int64(blocks[block]))
        across, upward, count = lexical_order(grades, int64(0)), lexical_order(grades, int64(1)), len(grades)
        stride = 1 if is_exact else 1 + count**2 // _MOST_STEPS
        for column in range(0, count, stride):
            left = grades[across[column], 0]
            right = grades[across[column + stride], 0] if column + stride < count else corner[0]
            dimension, bottom = 0.0, 0.0
            for row in range(count + 1 if right > left else 0):
                top = grades[upward[row], 1] if row < count else corner[1]
                if dimension and top > bottom:
                    area = (right - left) * (top - bottom)
                    found[block, AREA] += area
                    found[block, MOMENT_X] += area * (left + right)
                    found[block, MOMENT_Y] += area * (bottom + top)
                    found[block, THICKNESS] = max(found[block, THICKNESS], dimension)
                if row < count and grades[upward[row], 0] <= left:
                    dimension += grades[upward[row], 2]
                bottom = top
    return found


@kernel
def far_corner(grades: tuple[np.ndarray, ...]) -> np.ndarray:
    """A little past the last of the finite grades, so that what is born there has an area."""
    corner = np.empty(2)
    for axis in range(2):
        low, high = np.inf, -np.inf
        for table in grades:
            for row in range(len(table)):
                if max(table[row, 0], table[row, 1]) < np.inf:
                    low, high = min(low, table[row, axis]), max(high, table[row, axis])
        corner[axis] = np.nextafter(high + (_MARGIN * (high - low) if high > low else 1.0), np.inf)
    return corner
