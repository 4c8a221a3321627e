"""The relations of a presentation in echelon form, at every grade at once.

Relations are taken in order of x, and of two columns with one pivot the lower keeps it (Lesnick and Wright
2022). Every column that ever held a pivot is kept, so the echelon form of any earlier grade can be read off.
"""

from typing import NamedTuple

import numpy as np
from numba import int64

from emp_core.errors import InputError
from emp_core.jit import inlined, inner_loop, kernel
from emp_core.topology.columns import add_into
from emp_core.topology.presentation import Presentation

# An entry's fields in the pool. Its members follow them, and the last is its pivot.
ROW, HEIGHT, PREVIOUS, SIZE, MEMBERS = range(5)
NONE = -1
_MOST_ROOM = 2**27  # 512 MB


class Echelon(NamedTuple):
    """An entry has the x of relation ROW and the y of relation HEIGHT. It took its pivot from PREVIOUS."""

    pool: np.ndarray
    latest: np.ndarray  # the entry that holds each pivot in the end
    starts: np.ndarray  # of the entries that each relation brought
    vanished: np.ndarray  # for each relation: the one at whose height it depends on those before it
    scratch: np.ndarray


@kernel
def lexical_order(grades: np.ndarray, first: int) -> np.ndarray:
    """By the axis `first`, and then by the other. A merge sort, which compiles faster than numba's."""
    count, second = len(grades), 1 - first
    order, merged, width = np.empty(count, np.int32), np.empty(count, np.int32), 1
    for position in range(count):
        order[position] = position
    while width < count:
        for start in range(0, count, 2 * width):
            middle, end = min(start + width, count), min(start + 2 * width, count)
            left, right = start, middle
            for slot in range(start, end):
                from_left = left < middle
                if from_left and right < end:
                    a, b = order[left], order[right]
                    from_left = (grades[a, first], grades[a, second]) <= (grades[b, first], grades[b, second])
                if from_left:
                    merged[slot], left = order[left], left + 1
                else:
                    merged[slot], right = order[right], right + 1
        order, merged, width = merged, order, 2 * width
    return order


@kernel
def take_grades(grades: np.ndarray, order: np.ndarray, first: int) -> np.ndarray:
    """These grades, with the axis `first` as x."""
    taken = np.empty((len(order), 2))
    for position in range(len(order)):
        taken[position, 0] = grades[order[position], first]
        taken[position, 1] = grades[order[position], 1 - first]
    return taken


@kernel
def arranged(module: Presentation, first: int) -> tuple[Presentation, np.ndarray]:
    """With the axis `first` as x, generators in order of y and relations in order of x; and the old
    position of each generator.
    """
    generators, relations = (
        lexical_order(module.generators, 1 - first),
        lexical_order(module.relations, first),
    )
    name = np.empty(len(generators), np.int32)
    for position in range(len(generators)):
        name[generators[position]] = position
    starts, members, size = np.zeros(len(relations) + 1, np.int64), np.empty(len(module.members), np.int32), 0
    for position, relation in enumerate(relations):
        for member in module.members[module.starts[relation] : module.starts[relation + 1]]:
            slot, size = size, size + 1
            while slot > starts[position] and members[slot - 1] > name[member]:
                members[slot], slot = members[slot - 1], slot - 1
            members[slot] = name[member]
        starts[position + 1] = size
    grades = (
        take_grades(module.generators, generators, first),
        take_grades(module.relations, relations, first),
    )
    return Presentation(grades[0], grades[1], starts, members), generators


@inlined
def after(pool: np.ndarray, entry: int) -> int:
    return entry + MEMBERS + pool[entry + SIZE]


@inlined
def pivot_of(pool: np.ndarray, entry: int) -> int:
    return pool[after(pool, entry) - 1]


@inner_loop
def _fill(module: Presentation, cut: float, echelon: Echelon, stop: np.ndarray) -> bool:
    """Returns whether the pool was large enough."""
    pool, latest, starts, vanished, scratch = echelon
    count, relations = len(module.generators), module.relations
    column, spare, end = scratch[0], scratch[1], 0
    latest[:] = NONE
    for relation in range(len(relations)):
        size, height = 0, relation
        for late in range(2):
            for member in module.members[module.starts[relation] : module.starts[relation + 1]]:
                if (module.generators[member, 0] > cut) == late:
                    column[size], size = member + late * count, size + 1
        while size and not stop[0]:
            held = int64(latest[column[size - 1]])
            if held == NONE or relations[pool[held + HEIGHT], 1] > relations[height, 1]:
                if end + MEMBERS + size > len(pool):
                    return False
                pool[end + ROW], pool[end + HEIGHT] = relation, height
                pool[end + PREVIOUS], pool[end + SIZE] = held, size
                for slot in range(size):
                    pool[end + MEMBERS + slot] = column[slot]
                latest[column[size - 1]], end = end, end + MEMBERS + size
                height = NONE if held == NONE else pool[held + HEIGHT]
            if held == NONE:
                break
            size = add_into(column[:size], pool[held + MEMBERS : after(pool, held)], spare)
            column, spare = spare, column
        starts[relation + 1], vanished[relation] = end, height
    return True


@kernel
def echelon_form(module: Presentation, cut: float, room: int, stop: np.ndarray) -> Echelon:
    """Of an arranged presentation. Generators to the right of `cut` are numbered after all the others.

    `room` is a guess at the size of the pool.
    """
    count, n_relations = len(module.generators), len(module.relations)
    room = max(room, 2 * (MEMBERS * n_relations + len(module.members)))
    while True:
        echelon = Echelon(
            np.empty(room, np.int32),
            np.empty(2 * count, np.int32),
            np.zeros(n_relations + 1, np.int64),
            np.empty(n_relations, np.int32),
            np.empty((2, count + 1), np.int32),
        )
        if _fill(module, cut, echelon, stop):
            return echelon
        if room >= _MOST_ROOM:
            raise InputError("The module's relations are too entangled. Lower the grid's resolution.")
        room = min(4 * room, _MOST_ROOM)


@inlined
def entry_at(relations: np.ndarray, echelon: Echelon, pivot: int, x: float, y: float) -> int:
    """The entry that writes a generator as a sum of earlier ones at (x, y), or NONE."""
    pool, entry = echelon.pool, int64(echelon.latest[pivot])
    while entry != NONE and relations[pool[entry + ROW], 0] > x:
        entry = pool[entry + PREVIOUS]
    return entry if entry != NONE and relations[pool[entry + HEIGHT], 1] <= y else NONE


@kernel
def standard_generators(module: Presentation, echelon: Echelon, x: float, y: float) -> np.ndarray:
    """Those that are in at (x, y), and no sum of earlier ones there. They are a basis."""
    found, count = np.empty(len(module.generators), np.int32), 0
    for generator in range(len(found)):
        if module.generators[generator, 1] > y:
            break
        if (
            module.generators[generator, 0] <= x
            and entry_at(module.relations, echelon, generator, x, y) == NONE
        ):
            found[count], count = generator, count + 1
    return found[:count]


@inner_loop
def reduce_at(
    module: Presentation, echelon: Echelon, column: np.ndarray, at: np.ndarray, cut: float, out: np.ndarray
) -> int:
    """Write a column's class at a grade into the end of `out`, and return where it starts.

    Every generator to the right of `cut` is replaced by earlier ones, if a relation at that grade allows.
    """
    pool, left, spare, start = echelon.pool, echelon.scratch[0], echelon.scratch[1], len(out)
    size = add_into(column, column[:0], left)
    while size:
        top, entry = int64(left[size - 1]), NONE
        if module.generators[top, 0] > cut:
            entry = entry_at(module.relations, echelon, top, at[0], at[1])
        if entry == NONE:
            start, size = start - 1, size - 1
            out[start] = top
        else:
            size = add_into(left[:size], pool[entry + MEMBERS : after(pool, entry)], spare)
            left, spare = spare, left
    return start
