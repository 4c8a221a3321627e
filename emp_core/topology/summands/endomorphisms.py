"""All maps from a block to itself, as the solutions of linear equations over Z/2.

A map sends each generator to a class at its grade, and must send every relation to zero. Its *top* is the
part between generators of equal grade. A map without a top is nilpotent, so the tops decide whether a block
splits.
"""

from typing import NamedTuple

import numpy as np
from numba import int64

from emp_core.errors import InputError
from emp_core.jit import kernel
from emp_core.topology.echelons import (
    MEMBERS,
    NONE,
    Echelon,
    after,
    echelon_form,
    reduce_at,
    standard_generators,
)
from emp_core.topology.presentation import Presentation

_MOST_TERMS = 10_000_000  # in the equations; about 700 MB while they are solved
_TOO_LARGE = "A block of the module is too large to split."


class Endomorphisms(NamedTuple):
    """Unknown u says whether generator images[u] is in the image of generator sources[u].

    The tops' unknowns come first. `free` has those of them that the equations leave open.
    """

    sources: np.ndarray
    images: np.ndarray
    n_top: int
    free: np.ndarray
    equations: Echelon


@kernel
def _unknowns(block: Presentation, echelon: Echelon, stop: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The images, and where each generator's start: g's top at starts[g], and the rest at starts[n + g]."""
    grades, n = block.generators, len(block.generators)
    images, starts = [int64(0)] * 0, np.zeros(2 * n + 1, np.int64)
    for position in range(2 * n):
        x, y = grades[position % n]
        for other in standard_generators(block, echelon, x, -np.inf if stop[0] else y):
            is_top = grades[other, 0] == x and grades[other, 1] == y
            if is_top == (position < n):
                images.append(int64(other))
        starts[position + 1] = len(images)
        if len(images) > _MOST_TERMS:
            raise InputError(_TOO_LARGE)
    return np.array(images, np.int32), starts


@kernel
def _equations(
    block: Presentation, echelon: Echelon, images: np.ndarray, starts: np.ndarray, stop: np.ndarray
) -> Presentation:
    """One for each relation and each class of a basis at its grade. They are relations among the unknowns."""
    n = len(block.generators)
    terms, ends = [int64(0)] * 0, [int64(0)]
    latest, normal = np.full(n, NONE, np.int32), np.empty(n, np.int32)
    for relation in range(len(block.relations)):
        at, members = (
            block.relations[relation],
            block.members[block.starts[relation] : block.starts[relation + 1]],
        )
        links, classes = [(int64(0), int64(0))] * 0, [int64(0)] * 0  # for each class, a list of its unknowns
        for offset in (n, 0):
            for generator in members[::-1]:
                for unknown in range(starts[offset + generator + 1] - 1, starts[offset + generator] - 1, -1):
                    image = images[unknown : unknown + 1]
                    for each in normal[reduce_at(block, echelon, image, at, -np.inf, normal) :]:
                        if latest[each] == NONE:
                            classes.append(int64(each))
                        links.append((unknown, int64(latest[each])))
                        latest[each] = len(links) - 1
                if len(terms) + len(links) > _MOST_TERMS:
                    raise InputError(_TOO_LARGE)
        for each in classes:
            while latest[each] != NONE:
                unknown, latest[each] = links[latest[each]]
                terms.append(unknown)
            ends.append(len(terms))
        if stop[0]:
            break
    ungraded = np.zeros((len(images), 2)), np.zeros((len(ends) - 1, 2))
    return Presentation(ungraded[0], ungraded[1], np.array(ends), np.array(terms, np.int32))


@kernel
def endomorphisms(block: Presentation, stop: np.ndarray) -> Endomorphisms:
    """Of an arranged, minimal block. Raises an InputError where that would take too much memory."""
    echelon, n = echelon_form(block, np.inf, int64(0), stop), len(block.generators)
    images, starts = _unknowns(block, echelon, stop)
    equations = echelon_form(_equations(block, echelon, images, starts, stop), np.inf, int64(0), stop)
    sources = np.empty(len(images), np.int32)
    for position in range(2 * n):
        sources[starts[position] : starts[position + 1]] = position % n
    free = [unknown for unknown in range(starts[n]) if equations.latest[unknown] == NONE]
    return Endomorphisms(sources, images, starts[n], np.array(free, np.int32), equations)


@kernel
def solutions(maps: Endomorphisms, choices: np.ndarray) -> np.ndarray:
    """64 maps, one in each bit of the unknowns' values, whose free unknowns have the bits of `choices`."""
    values, pool = np.zeros(len(maps.images), np.int64), maps.equations.pool
    for position in range(len(choices)):
        values[maps.free[position]] = choices[position]
    for unknown in range(len(values)):
        entry = int64(maps.equations.latest[unknown])
        if entry != NONE:
            for other in pool[entry + MEMBERS : after(pool, entry) - 1]:
                values[unknown] ^= values[other]
    return values
