"""GRIL for ell = 1 on a lattice. The worm is a square, whose rank is that from one corner to the other, so
all centers on one diagonal read their values off that diagonal's barcode.
"""

from typing import NamedTuple

import numpy as np
from numba import bool_, int64

from emp_core.jit import inner_loop, kernel
from emp_core.topology.classes import FULL, Classes, new_classes, relate, restart
from emp_core.topology.gril.blocks import free_landscapes, keep_largest
from emp_core.topology.modules import Module, block_of
from emp_core.topology.presentation import Presentation

_SAME_DIAGONAL = 1e-14  # of the largest coordinate
_CENTERS_A_DIAGONAL = 10  # from which sharing pays


class Diagonals(NamedTuple):
    """The centers on diagonal d are members[starts[d] : starts[d + 1]]."""

    starts: np.ndarray
    members: np.ndarray


def shared_diagonals(centers: np.ndarray, ell: int) -> Diagonals | None:
    """The centers by diagonal, if that is the quicker way to their values."""
    if ell != 1 or len(centers) == 0:
        return None
    offsets = centers[:, 0] - centers[:, 1]
    order = np.argsort(offsets)
    is_new = np.diff(offsets[order], prepend=-np.inf) > _SAME_DIAGONAL * np.abs(centers).max()
    starts = np.append(np.flatnonzero(is_new), len(order))
    return Diagonals(starts, order) if _CENTERS_A_DIAGONAL * (len(starts) - 1) <= len(order) else None


@kernel
def _along(grades: np.ndarray, offset: float) -> np.ndarray:
    """The order in which grades are reached along the diagonal x - y = offset."""
    times = np.empty(len(grades))
    for cell in range(len(grades)):
        times[cell] = max(grades[cell, 0] - offset, grades[cell, 1])
    return np.argsort(times)


@inner_loop
def _pair(
    block: Presentation, generators: np.ndarray, relations: np.ndarray, classes: Classes, table: np.ndarray
) -> bool:
    """Write into table[0] the relation that kills each generator, or -1. False if the pool ran out."""
    killers, numbers, terms = table[0], table[1], table[2]
    restart(classes, len(generators), bool_(True))
    for number in range(len(generators)):
        numbers[generators[number]], killers[number] = number, -1
    for relation in relations:
        members = block.members[block.starts[relation] : block.starts[relation + 1]]
        for slot in range(len(members)):
            terms[slot] = numbers[members[slot]]
        dead = relate(classes, terms[: len(members)])
        if dead == FULL:
            return False
        if dead >= 0:
            killers[generators[dead]] = relation
    return True


@inner_loop
def _add_tents(
    block: Presentation, killers: np.ndarray, centers: np.ndarray, members: np.ndarray, out: np.ndarray
) -> None:
    for generator in range(len(killers)):
        x, y, killer = block.generators[generator, 0], block.generators[generator, 1], killers[generator]
        end_x, end_y = (
            (block.relations[killer, 0], block.relations[killer, 1]) if killer >= 0 else (np.inf, 0.0)
        )
        for center in members:
            px, py = centers[center, 0], centers[center, 1]
            keep_largest(out[center], min(px - x, py - y, max(end_x - px, end_y - py)))


@kernel
def diagonal_landscapes(
    module: Module, centers: np.ndarray, diagonals: Diagonals, out: np.ndarray, stop: np.ndarray
) -> None:
    """Into an `out` of zeros."""
    for index in range(len(module.generators)):
        first, last = module.generator_starts[index], module.generator_starts[index + 1]
        if module.relation_starts[index] == module.relation_starts[index + 1]:
            if first < last:
                free_landscapes(module.generators[first], centers, int64(1), out)
            continue
        block, n = block_of(module, index), int64(last - first)
        classes, table = new_classes(n, len(block.members)), np.empty((3, n), np.int32)
        for diagonal in range(len(diagonals.starts) - 1):
            if stop[0]:
                return
            members = diagonals.members[diagonals.starts[diagonal] : diagonals.starts[diagonal + 1]]
            offset = centers[members[0], 0] - centers[members[0], 1]
            generators, relations = _along(block.generators, offset), _along(block.relations, offset)
            while not _pair(block, generators, relations, classes, table):
                classes = new_classes(n, 4 * len(classes.pool))
            _add_tents(block, table[0], centers, members, out)
