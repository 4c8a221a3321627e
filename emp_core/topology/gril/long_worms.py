"""GRIL for ell > 2, whose regions do not grow steadily with the width, by bisection over the widths."""

import numpy as np
from numba import bool_, int64

from emp_core.jit import kernel
from emp_core.topology.classes import FULL
from emp_core.topology.gril.blocks import (
    add_block,
    block_rank,
    free_landscapes,
    is_largest,
    keep_largest,
    scratch_for,
)
from emp_core.topology.gril.sweep import (
    Scratch,
)
from emp_core.topology.modules import Module, block_of
from emp_core.topology.presentation import Presentation

_SAME_WIDTH = 1e-12


@kernel
def _critical_widths(
    lines: tuple[np.ndarray, np.ndarray, np.ndarray], px: float, py: float, ell: int, bounds: np.ndarray
) -> np.ndarray:
    """The widths at which a grade crosses a side of a band's four regions, ascending, as far as `bounds`
    leave them open. `lines` has the block's distinct values of x, y and x + y.
    """
    low, high = bounds[bounds > 0].min() * 2 / ell, bounds[0]
    found = [width for bound in bounds for width in (bound * 2 / ell, bound)]
    for values, center in ((lines[0], px), (lines[1], py)):
        for value in values:
            for width in (abs(value - center) / ell, (value - center) / (ell - 2)):
                if low < width < high:
                    found.append(width)
    for value in lines[2]:
        if low < abs(value - px - py) / 2 < high:
            found.append(abs(value - px - py) / 2)
    widths, count = np.sort(np.array(found)), 1
    for width in widths:  # between widths that differ by rounding alone, regions may disagree
        if width - widths[count - 1] > _SAME_WIDTH * high:
            widths[count] = width
            count += 1
    return widths[:count]


@kernel
def _bisect(
    block: Presentation,
    degree: int,
    px: float,
    py: float,
    ell: int,
    widths: np.ndarray,
    bounds: np.ndarray,
    scratch: Scratch,
    largest: np.ndarray,
) -> bool:
    """Merge a block's values at one center into `largest`, given the `bounds` that are those for ell = 2.

    A band with ell > 2 holds the ell = 2 band of its width, and lies in the one ell / 2 times as wide. The
    rank at each width that is tried narrows the search for every value. False if the scratch space ran out.
    """
    slack = 2 * _SAME_WIDTH * bounds[0]
    lows, highs = np.searchsorted(widths, bounds * 2 / ell - slack), np.searchsorted(widths, bounds - slack)
    for k in range(len(bounds)):
        while lows[k] < highs[k] and widths[highs[k]] > largest[-1] and not scratch.stop[0]:
            middle = (lows[k] + highs[k]) // 2
            probe = (widths[middle] + widths[middle + 1]) / 2
            rank = block_rank(block, degree, px, py, probe, ell, bool_(False), scratch)
            if rank == FULL:
                return False
            for other in range(k, len(bounds)):
                if other < rank:
                    lows[other] = max(lows[other], middle + 1)
                else:
                    highs[other] = min(highs[other], middle)
    for high in highs:
        keep_largest(largest, widths[high])
    return True


@kernel
def long_worm_landscapes(
    module: Module, centers: np.ndarray, ell: int, most_bytes: int, stop: np.ndarray, out: np.ndarray
) -> bool:
    """Into an `out` of zeros. Returns whether the memory was enough."""
    for index in range(len(module.generators)):
        block, attempt = block_of(module, index), int64(0)
        if len(block.relations) == 0 or stop[0]:
            for grade in block.generators:
                free_landscapes(grade, centers, ell, out)
            continue
        bounds, scratch = np.zeros(out.shape), scratch_for(block, module.degree, attempt, most_bytes, stop)
        if not add_block(module, index, centers, int64(2), bool_(False), most_bytes, stop, bounds):
            return False
        grades = np.concatenate((block.generators, block.relations))
        lines = (
            _distinct(grades[:, 0].copy()),
            _distinct(grades[:, 1].copy()),
            _distinct(grades[:, 0] + grades[:, 1]),
        )
        for center in range(len(centers)):
            px, py, own = centers[center, 0], centers[center, 1], bounds[center]
            if own[0] <= out[center, -1] or stop[0]:
                continue
            widths = _critical_widths(lines, px, py, ell, own)
            while not _bisect(block, module.degree, px, py, ell, widths, own, scratch, out[center]):
                if is_largest(scratch, most_bytes):
                    return False
                attempt += 1
                scratch = scratch_for(block, module.degree, attempt, most_bytes, stop)
    return True


@kernel
def _distinct(values: np.ndarray) -> np.ndarray:
    values, count = np.sort(values), 1
    for value in values:
        if value != values[count - 1]:
            values[count] = value
            count += 1
    return values[:count]
