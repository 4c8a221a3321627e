"""One round of the search for a way to split a block."""

import numpy as np
from numba import int64

from emp_core.jit import kernel
from emp_core.topology.modules import Module, block_of
from emp_core.topology.summands.bases import Rebased, composed
from emp_core.topology.summands.endomorphisms import endomorphisms, solutions
from emp_core.topology.summands.fitting import fitting_basis, halves
from emp_core.topology.summands.peeling import peel


@kernel
def _random_words(count: int, seed: int) -> np.ndarray:
    """A hash of each position. NumPy's generators take longer to set up than a small block to split."""
    words = np.empty(count, np.int64)
    for position in range(count):
        word = (seed << 32) + position + 1
        for _ in range(3):
            word *= 0x2545F4914F6CDD1D
            word ^= (word >> 32) & 0xFFFFFFFF
        words[position] = word
    return words


@kernel
def search(module: Module, index: int, seed: int, tries: int, stop: np.ndarray) -> tuple[int, Rebased | None]:
    """The dimension of a block's tops, and its parts if one of `tries` random maps splits it."""
    block, parts = block_of(module, index), None
    n, maps = len(block.generators), endomorphisms(block, stop)
    if len(maps.free) > 1:
        values = solutions(maps, _random_words(len(maps.free), seed))
        for bit in range(tries):
            basis, sides = fitting_basis(n, maps.sources, maps.images, values, int64(bit), stop)
            if 0 < sides.sum() < n and not stop[0]:
                first = halves(block, basis, sides, stop)
                if not stop[0]:
                    parts = composed(first, peel(first.module, stop))
                break
    return len(maps.free), parts
