"""GRIL for ell = 1 on a lattice. The worm is a square, whose rank is that from one corner to the other, so
all centers on one diagonal read their values off that diagonal's barcode.
"""

from typing import NamedTuple

import numpy as np
from numba import bool_, int64

from emp_core.jit import inlined, inner_loop, kernel
from emp_core.topology.classes import FULL, Classes, new_classes, relate, restart
from emp_core.topology.gril.blocks import free_landscapes, keep_largest
from emp_core.topology.modules import Module, block_of
from emp_core.topology.presentation import Presentation

_SAME_DIAGONAL = 1e-14  # of the largest coordinate
_CENTERS_A_DIAGONAL = 10  # from which sharing pays


class Diagonals(NamedTuple):
    """The centers on diagonal d are members[starts[d] : starts[d + 1]], from the lowest up."""

    starts: np.ndarray
    members: np.ndarray


def shared_diagonals(centers: np.ndarray, ell: int) -> Diagonals | None:
    """The centers by diagonal, if that is the quicker way to their values."""
    if ell != 1 or len(centers) == 0:
        return None
    offsets = centers[:, 0] - centers[:, 1]
    order = np.argsort(offsets)
    is_new = np.diff(offsets[order], prepend=-np.inf) > _SAME_DIAGONAL * np.abs(centers).max()
    order = order[np.lexsort((centers[order, 0], np.cumsum(is_new)))]
    starts = np.append(np.flatnonzero(is_new), len(order))
    return Diagonals(starts, order) if _CENTERS_A_DIAGONAL * (len(starts) - 1) <= len(order) else None


@inner_loop
def _sort_along(grades: np.ndarray, offset: float, order: np.ndarray) -> None:
    """As the diagonal x - y = offset reaches the grades. The last diagonal's order is nearly right."""
    for place in range(1, len(order)):
        cell, slot = order[place], place
        time = max(grades[cell, 0] - offset, grades[cell, 1])
        while slot and max(grades[order[slot - 1], 0] - offset, grades[order[slot - 1], 1]) > time:
            order[slot] = order[slot - 1]
            slot -= 1
        order[slot] = cell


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


@inlined
def _add_tent(
    birth: np.ndarray, end_x: float, end_y: float, centers: np.ndarray, members: np.ndarray, out: np.ndarray
) -> None:
    """One bar's values at the centers of its diagonal, from the first that comes after its birth."""
    low, high = 0, len(members)
    while low < high:
        middle = (low + high) // 2
        if centers[members[middle], 0] > birth[0] and centers[members[middle], 1] > birth[1]:
            high = middle
        else:
            low = middle + 1
    for center in members[low:]:
        px, py = centers[center, 0], centers[center, 1]
        if px >= end_x and py >= end_y:
            break
        keep_largest(out[center], min(px - birth[0], py - birth[1], max(end_x - px, end_y - py)))


@inner_loop
def _add_block(
    block: Presentation,
    centers: np.ndarray,
    diagonals: Diagonals,
    first: int,
    orders: tuple[np.ndarray, np.ndarray],
    classes: Classes,
    table: np.ndarray,
    out: np.ndarray,
) -> int:
    """From the diagonal `first` on. Returns the one at which the pool ran out, or their number."""
    for diagonal in range(first, len(diagonals.starts) - 1):
        members = diagonals.members[diagonals.starts[diagonal] : diagonals.starts[diagonal + 1]]
        offset = centers[members[0], 0] - centers[members[0], 1]
        _sort_along(block.generators, offset, orders[0])
        _sort_along(block.relations, offset, orders[1])
        if not _pair(block, orders[0], orders[1], classes, table):
            return diagonal
        for generator in orders[0]:
            killer = table[0, generator]
            end_x, end_y = (
                (block.relations[killer, 0], block.relations[killer, 1]) if killer >= 0 else (np.inf, 0.0)
            )
            _add_tent(block.generators[generator], end_x, end_y, centers, members, out)
    return len(diagonals.starts) - 1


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
        orders, table = (np.arange(n), np.arange(len(block.relations))), np.empty((3, n), np.int32)
        done, room = int64(0), len(block.members)
        while done < len(diagonals.starts) - 1 and not stop[0]:
            done = _add_block(block, centers, diagonals, done, orders, new_classes(n, room), table, out)
            room *= 4
