"""Both modules' bars along the middle line of a bundle, and where they can lie along its other lines.

The pairing of generators with relations holds on every line on which each of them still comes after those
that its reduction drew on. So each is *lifted* to the join of their grades. The lifted grades give the same
pairing on all lines, and by stability the true ends lie below the lifted ones by no more than the largest
lift in their block: their *sag*.
"""

from typing import NamedTuple

import numpy as np

from emp_core.jit import inlined, inner_loop
from emp_core.topology.matching.lines import X, Y, height, lead, middle, set_mark, slopes_of

# Further fields of a lifted mark: its height on the middle line, and its sag.
HEIGHT, SAG = 4, 5
FIELDS = 6


class Both(NamedTuple):
    """Two presentations as one. Its *items* are A's generators, B's generators, and then the relations."""

    grades: np.ndarray  # (2, items, 2): for flat lines, and with the axes swapped for steep ones
    sorted_by: np.ndarray  # (2, items): generators and then relations, in the order of x and of y
    groups: np.ndarray  # one for each block's generators, and one for its relations
    starts: np.ndarray
    members: np.ndarray
    n_first: int
    n_generators: int


class Bars(NamedTuple):
    """One bar for each generator, which may have no length, and the room to find them."""

    marks: np.ndarray  # (items + 1, FIELDS), lifted. The last is the death of endless bars.
    ends: np.ndarray  # (generators, 2): the items of birth and death. A's bars and then B's, by birth.
    order: np.ndarray  # the items along the line
    place: np.ndarray  # of each item in that order
    killers: np.ndarray  # for each place of a generator: its relation, and its column's range in the pool
    lifts: np.ndarray  # for each item
    most_lifted: np.ndarray  # the item of each group
    plain: np.ndarray  # one mark that is not lifted


def new_bars(both: Both) -> Bars:
    n_items, n = len(both.groups), both.n_generators
    marks = np.zeros((n_items + 1, FIELDS))
    marks[-1, HEIGHT] = np.inf
    order, place = np.empty((2, n_items), np.int64)
    ends, killers = np.empty((n, 2), np.int64), np.empty((n, 3), np.int64)
    most_lifted = np.empty(both.groups.max(initial=0) + 1, np.int64)
    return Bars(marks, ends, order, place, killers, np.empty(n_items), most_lifted, np.empty(FIELDS))


@inner_loop
def _merge(by_x: np.ndarray, by_y: np.ndarray, marks: np.ndarray, order: np.ndarray) -> None:
    """Items that the line meets on their upright side come in the order of x, and the others in that of y."""
    i = j = 0
    for position in range(len(order)):
        while i < len(by_x) and marks[by_x[i], HEIGHT] == marks[by_x[i], Y]:
            i += 1
        while j < len(by_y) and marks[by_y[j], HEIGHT] != marks[by_y[j], Y]:
            j += 1
        if j == len(by_y) or (i < len(by_x) and marks[by_x[i], HEIGHT] < marks[by_y[j], HEIGHT]):
            order[position], i = by_x[i], i + 1
        else:
            order[position], j = by_y[j], j + 1


@inlined
def _lift(marks: np.ndarray, item: int, over: int) -> None:
    marks[item, X], marks[item, Y] = max(marks[item, X], marks[over, X]), max(marks[item, Y], marks[over, Y])


@inlined
def _add(pool: np.ndarray, start: int, end: int, other: int, other_end: int) -> int:
    """Add another column to the last one of the pool. Both descend, from the same pivot."""
    i, j, size = start + 1, other + 1, end
    while i < end or j < other_end:
        left, right = pool[i] if i < end else -1, pool[j] if j < other_end else -1
        pool[size] = max(left, right)
        size += left != right
        i += left >= right
        j += right >= left
    for slot in range(size - end):
        pool[start + slot] = pool[end + slot]
    return start + size - end


@inner_loop
def _reduce(both: Both, bars: Bars, pool: np.ndarray) -> bool:
    """Pair and lift the relations. Returns whether the columns had room."""
    n, killers, start = both.n_generators, bars.killers, 0
    for position in range(n):
        killers[position, 0] = len(bars.order)
    for position in range(n, len(bars.order)):
        if start + 2 * n + 1 > len(pool):
            return False
        relation, end = bars.order[position], start
        for member in range(both.starts[relation - n], both.starts[relation - n + 1]):
            place, slot = bars.place[both.members[member]], end
            while slot > start and pool[slot - 1] < place:
                pool[slot], slot = pool[slot - 1], slot - 1
            pool[slot], end = place, end + 1
        while end > start and killers[pool[start], 0] < len(bars.order):
            pivot = pool[start]
            _lift(bars.marks, relation, killers[pivot, 0])
            end = _add(pool, start, end, killers[pivot, 1], killers[pivot, 2])
        if end > start:
            killers[pool[start], 0], killers[pool[start], 1], killers[pool[start], 2] = relation, start, end
            start = end
    return True


@inner_loop
def find_bars(both: Both, steep: int, bundle: np.ndarray, bars: Bars, pool: np.ndarray) -> bool:
    """Fill in `bars`. Returns whether the pool had room."""
    grades, marks, order, n = both.grades[steep], bars.marks, bars.order, both.n_generators
    slope, offset = middle(bundle)
    for item in range(len(grades)):
        x, y = grades[item, 0], grades[item, 1]
        marks[item, X], marks[item, Y], marks[item, HEIGHT] = x, y, height(x, y, slope, offset)
    by_x, by_y = both.sorted_by[steep], both.sorted_by[1 - steep]
    _merge(by_x[:n], by_y[:n], marks, order[:n])
    _merge(by_x[n:], by_y[n:], marks, order[n:])
    for position in range(n):
        bars.place[order[position]] = position
    if not _reduce(both, bars, pool):
        return False

    first, second = 0, both.n_first
    for position in range(n):
        generator, killer = order[position], bars.killers[position, 0]
        if killer < len(order):
            for slot in range(bars.killers[position, 1] + 1, bars.killers[position, 2]):
                _lift(marks, generator, order[pool[slot]])
        if generator < both.n_first:
            bar, first = first, first + 1
        else:
            bar, second = second, second + 1
        bars.ends[bar, 0], bars.ends[bar, 1] = generator, killer
    return True


@inner_loop
def spread_bars(both: Both, steep: int, bundle: np.ndarray, bars: Bars) -> None:
    """Complete the marks of `find_bars` for the whole bundle."""
    grades, marks, lifts, slopes = both.grades[steep], bars.marks, bars.lifts, slopes_of(bundle)
    for item in range(len(grades)):
        set_mark(marks[item], marks[item, X], marks[item, Y], bundle)
        lifts[item], bars.most_lifted[both.groups[item]] = 0.0, item
        if marks[item, X] > grades[item, 0] or marks[item, Y] > grades[item, 1]:
            set_mark(bars.plain, grades[item, 0], grades[item, 1], bundle)
            lifts[item] = lead(marks[item], bars.plain, slopes)
    for item in range(len(grades)):
        if lifts[item] > lifts[bars.most_lifted[both.groups[item]]]:
            bars.most_lifted[both.groups[item]] = item
    for item in range(len(grades)):
        marks[item, SAG] = lifts[bars.most_lifted[both.groups[item]]]
