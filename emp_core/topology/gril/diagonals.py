"""GRIL for ell = 1 on a lattice. The worm is a square, whose rank is that from one corner to the other, so
all centers on one diagonal read their values off that diagonal's barcode.
"""

from typing import NamedTuple

import numpy as np
from numba import bool_, int64

from emp_core.jit import inlined, inner_loop, kernel
from emp_core.topology.classes import FULL, Classes, new_classes, relate, restart
from emp_core.topology.gril.blocks import free_landscapes, keep_largest
from emp_core.topology.gril.sweep import insertion_sort
from emp_core.topology.modules import Module, block_of
from emp_core.topology.persistence import find_root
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


class _Line(NamedTuple):
    """A block along one diagonal. Its cells are the generators, and then the relations."""

    heights: np.ndarray  # at which the diagonal reaches each cell
    generators: np.ndarray  # in that order; the last diagonal's is nearly right
    relations: np.ndarray
    killers: np.ndarray  # the relation that kills each generator, or -1
    numbers: np.ndarray  # scratch
    terms: np.ndarray


@inlined
def _reach(grades: np.ndarray, offset: float, heights: np.ndarray) -> None:
    """Along the diagonal x - y = offset."""
    for cell in range(len(grades)):
        heights[cell] = max(grades[cell, 0] - offset, grades[cell, 1])


@inlined
def _pair_components(block: Presentation, line: _Line) -> None:
    """For H0, where a relation joins two generators."""
    parent = line.numbers
    for generator in range(len(parent)):
        parent[generator], line.killers[generator] = generator, -1
    for relation in line.relations:
        a, b = (
            find_root(parent, block.members[2 * relation]),
            find_root(parent, block.members[2 * relation + 1]),
        )
        if a != b:
            older, younger = (a, b) if line.heights[a] <= line.heights[b] else (b, a)
            parent[younger], line.killers[younger] = older, relation


@inner_loop
def _pair(block: Presentation, line: _Line, classes: Classes) -> bool:
    """False if the pool ran out."""
    _, generators, relations, killers, numbers, terms = line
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
    birth: tuple[float, float],
    death: tuple[float, float],
    first: int,
    centers: np.ndarray,
    members: np.ndarray,
    out: np.ndarray,
) -> None:
    """One bar's values at the centers of its diagonal, from the `first` that comes after its birth."""
    for slot in range(first, len(members)):
        center = members[slot]
        px, py = centers[center, 0], centers[center, 1]
        left = max(death[0] - px, death[1] - py)
        if left <= 0:
            break
        keep_largest(out[center], min(px - birth[0], py - birth[1], left))


@inner_loop
def _add_block(
    block: Presentation,
    degree: int,
    centers: np.ndarray,
    diagonals: Diagonals,
    first: int,
    line: _Line,
    classes: Classes,
    out: np.ndarray,
) -> int:
    """From the diagonal `first` on. Returns the one at which the pool ran out, or their number."""
    generators, relations = block.generators, block.relations
    births, deaths = line.heights[: len(generators)], line.heights[len(generators) :]
    for diagonal in range(first, len(diagonals.starts) - 1):
        members = diagonals.members[diagonals.starts[diagonal] : diagonals.starts[diagonal + 1]]
        offset = centers[members[0], 0] - centers[members[0], 1]
        _reach(generators, offset, births)
        _reach(relations, offset, deaths)
        insertion_sort(births, line.generators, 1, 2**62)
        insertion_sort(deaths, line.relations, 1, 2**62)
        if degree == 0:
            _pair_components(block, line)
        elif not _pair(block, line, classes):
            return diagonal
        passed = 0
        for generator in line.generators:
            killer = line.killers[generator]
            if killer >= 0 and deaths[killer] <= births[generator]:
                continue
            while passed < len(members) and centers[members[passed], 1] <= births[generator]:
                passed += 1
            death = (relations[killer, 0], relations[killer, 1]) if killer >= 0 else (np.inf, 0.0)
            _add_tent(
                (generators[generator, 0], generators[generator, 1]), death, passed, centers, members, out
            )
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
        count, table = len(block.relations), np.empty((3, n), np.int32)
        line = _Line(np.empty(n + count), np.arange(n), np.arange(count), table[0], table[1], table[2])
        done, room = int64(0), len(block.members)
        while done < len(diagonals.starts) - 1 and not stop[0]:
            done = _add_block(block, module.degree, centers, diagonals, done, line, new_classes(n, room), out)
            room *= 4
