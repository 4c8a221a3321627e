"""GRIL and generalized ranks of a presented module. Both add up over its blocks."""

from functools import partial

import numpy as np
from numba import int64

from emp_core import limits, parallel
from emp_core.errors import InputError
from emp_core.jit import kernel
from emp_core.topology.classes import FULL
from emp_core.topology.gril.blocks import (
    add_block,
    block_rank,
    free_landscapes,
    is_largest,
    scratch_for,
)
from emp_core.topology.gril.diagonals import Diagonals, diagonal_landscapes
from emp_core.topology.gril.long_worms import long_worm_landscapes
from emp_core.topology.gril.worms import is_stepped
from emp_core.topology.modules import Module, block_of

_MOST_FOR_DIAGONALS = 2_000  # generators; past it, the sweep's short cuts and its threads gain more
_CELLS_A_CENTER = 10  # a sweep's work on this many generators is about that of other kernels on one cell
_SIZE_A_PART, _MOST_PARTS = 10_000, 25  # centers differ much in cost, so threads take them in small parts


@kernel
def short_worm_landscapes(
    module: Module,
    centers: np.ndarray,
    ell: int,
    stepped: bool,
    most_bytes: int,
    stop: np.ndarray,
    out: np.ndarray,
) -> bool:
    """For ell <= 2, into an `out` of zeros. Returns whether the memory was enough."""
    for index in range(len(module.generators)):
        first, last = module.generator_starts[index], module.generator_starts[index + 1]
        if module.relation_starts[index] < module.relation_starts[index + 1]:
            if not add_block(module, index, centers, ell, stepped, most_bytes, stop, out):
                return False
        elif first < last:
            free_landscapes(module.generators[first], centers, ell, out)
        if stop[0]:
            break
    return True


@kernel
def _rank(
    module: Module,
    px: float,
    py: float,
    width: float,
    ell: int,
    stepped: bool,
    most_bytes: int,
    stop: np.ndarray,
) -> int:
    """Returns FULL if the memory was not enough."""
    total = 0
    for index in range(len(module.generators)):
        block, rank, attempt = block_of(module, index), FULL, int64(0)
        while rank == FULL and len(block.generators):
            scratch = scratch_for(block, module.degree, attempt, most_bytes, stop)
            rank = block_rank(block, module.degree, px, py, width, ell, stepped, scratch)
            if rank == FULL and is_largest(scratch, most_bytes):
                return FULL
            attempt += 1
        total += max(rank, 0)
    return total


def _check_memory(was_enough: bool) -> None:
    if not was_enough:
        raise InputError(
            "Triangles tie so many cycles together that GRIL would need more than "
            f"{limits.GRIL_BYTES >> 20} MB. Leave the triangles out (cliques=False), or lower the resolution."
        )


def landscapes(
    module: Module, centers: np.ndarray, ranks: int, ell: int, worm: str, diagonals: Diagonals | None = None
) -> np.ndarray:
    """(centers, ranks): the largest widths at which the generalized rank is at least 1, 2 and so on.

    `diagonals` is `shared_diagonals(centers, ell)`, where the caller has it.
    """
    out, stepped = np.zeros((len(centers), ranks)), is_stepped(ell, worm)
    if diagonals is not None and len(module.generators) <= _MOST_FOR_DIAGONALS:
        size = len(diagonals.starts) * len(module.generators) / _CELLS_A_CENTER
        parallel.stoppable(diagonal_landscapes, module, centers, diagonals, out, size=size)
        return out

    def fill(some: slice, stop: np.ndarray) -> None:
        if ell <= 2:
            _check_memory(
                short_worm_landscapes(
                    module, centers[some], int(ell), stepped, limits.GRIL_BYTES, stop, out[some]
                )
            )
        else:
            _check_memory(
                long_worm_landscapes(module, centers[some], int(ell), limits.GRIL_BYTES, stop, out[some])
            )

    size = len(centers) * (len(module.generators) + len(module.relations)) / _CELLS_A_CENTER
    step = max(len(centers) // min(int(size) // _SIZE_A_PART + 1, _MOST_PARTS), 1)
    parallel.kernels(
        [partial(fill, slice(first, first + step)) for first in range(0, len(centers), step)], size
    )
    return out


def generalized_rank(module: Module, center: np.ndarray, width: float, ell: int, worm: str) -> int:
    worm_at = center[0], center[1], float(width), int(ell), is_stepped(ell, worm)
    rank = parallel.stoppable(_rank, module, *worm_at, limits.GRIL_BYTES, size=len(module.members))
    _check_memory(rank != FULL)
    return rank
