"""The signed barcode: rectangles of both signs that add up to the ranks (Botnan, Oppermann and Oudot 2022).

The ranks from the column x = b to the column x = d are those of one barcode in y. It is read from the pivots
of the relations up to d, with the generators up to b numbered first. A rectangle from b to d is a second
difference of these barcodes. An echelon form logs the changes in d, so one form for each b is enough.
"""

from typing import NamedTuple

import numpy as np
from numba import int64

from emp_core import limits, parallel
from emp_core.errors import InputError
from emp_core.jit import inlined, inner_loop, kernel
from emp_core.topology.echelons import (
    HEIGHT,
    MEMBERS,
    NONE,
    PREVIOUS,
    Echelon,
    after,
    arranged,
    echelon_form,
    lexical_order,
    pivot_of,
    take_grades,
)
from emp_core.topology.modules import Module, block_of
from emp_core.topology.presentation import Presentation

MOST_RECTANGLES = 5_000_000
MOST_STEPS = 10**9  # relations, in all echelon forms together
WEIGHT = 4  # in a row of rectangles, after the birth's x and y and the death's
_ADVICE = "Put the graph on a grid, or lower the grid's resolution."
_CELLS_A_RELATION = 40  # the work on one relation is about that of other kernels on this many cells


class SignedBarcode(NamedTuple):
    """The rank from p to q is the sum of the weights of the rectangles with birth <= p and q < death."""

    births: np.ndarray
    deaths: np.ndarray
    weights: np.ndarray


@inlined
def _append(rows: np.ndarray, count: int, box: tuple[float, float, float, float], weight: float) -> int:
    if box[0] >= box[2] or box[1] >= box[3]:
        return count
    for field in range(WEIGHT):
        rows[count, field] = box[field] + 0.0  # -0.0 would hash apart from 0.0
    rows[count, WEIGHT] = weight
    return count + 1


@kernel
def _merged(rows: np.ndarray, count: int, room: int) -> tuple[np.ndarray, int]:
    """Equal rectangles as one and without those that cancel, in a table with room for more."""
    bits, size = rows.view(np.int64), 2
    while size < 2 * count:
        size *= 2
    slots, kept = np.zeros(size, np.int32), 0  # a row's number plus 1
    for row in range(count):
        slot = 0
        for field in range(WEIGHT):
            slot = (slot ^ bits[row, field] ^ (bits[row, field] >> 32)) * 0x2545F4914F6CDD1D
        slot = (slot >> 32) & (size - 1)
        while slots[slot]:
            other, equal = slots[slot] - 1, 0
            for field in range(WEIGHT):
                equal += bits[other, field] == bits[row, field]
            if equal == WEIGHT:
                rows[other, WEIGHT] += rows[row, WEIGHT]
                rows[row, WEIGHT] = 0
                break
            slot = (slot + 1) & (size - 1)
        if not slots[slot]:
            slots[slot] = row + 1
    for row in range(count):
        kept += rows[row, WEIGHT] != 0
    merged, kept = np.empty((kept + room, WEIGHT + 1)), int64(0)
    for row in range(count):
        if rows[row, WEIGHT] != 0:
            for field in range(WEIGHT + 1):
                merged[kept, field] = rows[row, field]
            kept += 1
    return merged, kept


@inlined
def _height(relations: np.ndarray, pool: np.ndarray, entry: int) -> float:
    return np.inf if entry == NONE else relations[pool[entry + HEIGHT], 1]


@inlined
def _change(block: Presentation, pool: np.ndarray, entry: int, end: int) -> tuple[int, float, float]:
    """An entry's pivot, and the heights at which that died before the entry and dies with it."""
    if entry == end:
        return NONE, np.inf, np.inf
    before = _height(block.relations, pool, int64(pool[entry + PREVIOUS]))
    return int64(pivot_of(pool, entry)), before, _height(block.relations, pool, entry)


@inner_loop
def _born_at(block: Presentation, x: float, new: Echelon, old: Echelon, rows: np.ndarray, count: int) -> int:
    """Append the rectangles that start at x. `new` is cut there, and `old` at the generators before."""
    generators, relations = block.generators, block.relations
    for relation in range(len(relations)):
        end = relations[relation, 0]
        i, j = new.starts[relation], old.starts[relation]
        while end > x and (i < new.starts[relation + 1] or j < old.starts[relation + 1]):
            added = _change(block, new.pool, i, new.starts[relation + 1])
            removed = _change(block, old.pool, j, old.starts[relation + 1])
            if added[0] >= removed[0]:  # a relation's entries come with falling pivots
                i = after(new.pool, i)
            if removed[0] >= added[0]:
                j = after(old.pool, j)
            top = max(added[0], removed[0])
            if added == removed or top >= len(generators):
                continue
            for (pivot, before, now), sign in ((added, 1.0), (removed, -1.0)):
                if pivot == top:
                    count = _append(rows, count, (x, generators[top, 1], end, before), sign)
                    count = _append(rows, count, (x, generators[top, 1], end, now), -sign)
    for generator in range(len(generators)):
        start, y = generators[generator, 0], generators[generator, 1]
        now = _height(relations, new.pool, int64(new.latest[generator]))
        before = _height(relations, old.pool, int64(old.latest[generator])) if start < x else y
        if start <= x and now != before:
            count = _append(rows, count, (x, y, np.inf, now), 1.0)
            count = _append(rows, count, (x, y, np.inf, before), -1.0)
    return count


@kernel
def _distinct(grades: np.ndarray, axis: int) -> np.ndarray:
    values, count = np.empty(len(grades)), 0
    for position in lexical_order(grades, axis):
        if count == 0 or values[count - 1] != grades[position, axis]:
            values[count], count = grades[position, axis], count + 1
    return values[:count]


@kernel
def _block_rectangles(block: Presentation, most: int, stop: np.ndarray) -> np.ndarray:
    """The axis on which the generators have fewer values serves as x, and so takes fewer echelon forms."""
    xs, ys = _distinct(block.generators, int64(0)), _distinct(block.generators, int64(1))
    first, cuts = (int64(0), xs) if len(xs) <= len(ys) else (int64(1), ys)
    block = arranged(block, first)[0]
    rows, count = np.empty((0, WEIGHT + 1)), int64(0)
    old = echelon_form(block, -np.inf, int64(0), stop)
    for x in cuts:
        new = echelon_form(block, x, len(old.pool), stop)
        needed = 2 * ((new.starts[-1] + old.starts[-1]) // (MEMBERS + 1) + len(block.generators))
        if count + needed > len(rows):
            rows, count = _merged(rows, count, count + 2 * needed)
            if count > most:
                break
        if stop[0]:
            break
        count, old = _born_at(block, x, new, old, rows, count), new
    if count > most:
        rows, count = _merged(rows, count, int64(0))
    for row in range(count if first else 0):
        rows[row, 0], rows[row, 1] = rows[row, 1], rows[row, 0]
        rows[row, 2], rows[row, 3] = rows[row, 3], rows[row, 2]
    return rows[:count]


@kernel
def rectangles(module: Module, most: int, stop: np.ndarray) -> np.ndarray:
    """(count, 5): the birth, death and weight of each. More than `most` rows mean that it gave up."""
    rows, count = np.empty((4 * len(module.generators), WEIGHT + 1)), int64(0)
    free = np.full((1, WEIGHT + 1), np.inf)
    for index in range(len(module.generator_starts) - 1):
        first = module.generator_starts[index]
        if module.relation_starts[index] < module.relation_starts[index + 1]:
            found = _block_rectangles(block_of(module, index), most, stop)
            if len(found) > most:
                return found
        elif first < module.generator_starts[index + 1]:
            free[0, 0], free[0, 1], free[0, WEIGHT] = (
                module.generators[first, 0],
                module.generators[first, 1],
                1,
            )
            found = free
        else:
            continue
        if count + len(found) > len(rows):
            rows, count = _merged(rows, count, count + len(found))
        if count > most or stop[0]:
            break
        for row in found:
            count = _append(rows, count, (row[0], row[1], row[2], row[3]), row[WEIGHT])
    return _merged(rows, count, int64(0))[0]


@kernel
def in_order(rows: np.ndarray, signs: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The births, deaths and weights of rectangles, by birth and then by death, times the axes' signs."""
    by_death = lexical_order(rows[:, 2:WEIGHT].copy(), int64(0))
    by_birth = lexical_order(take_grades(rows, by_death, int64(0)), int64(0))
    births, deaths, weights = (
        np.empty((len(rows), 2)),
        np.empty((len(rows), 2)),
        np.empty(len(rows), np.int64),
    )
    for position in range(len(rows)):
        row = rows[by_death[by_birth[position]]]
        for axis in range(2):
            births[position, axis], deaths[position, axis] = (
                row[axis] * signs[axis],
                row[2 + axis] * signs[axis],
            )
        weights[position] = row[WEIGHT]
    return births, deaths, weights


def check_rectangles(count: int) -> None:
    if count > MOST_RECTANGLES:
        raise InputError(f"The signed barcode has more than {MOST_RECTANGLES:,} rectangles. {_ADVICE}")


def _check_steps(module: Module) -> None:
    if len(module.generators) * len(module.relations) > MOST_STEPS:
        cuts = np.diff(module.generator_starts).clip(
            max=min(len(np.unique(each)) for each in module.generators.T)
        )
        steps = cuts @ np.diff(module.relation_starts).astype(float)
        limits.check_limit("steps for a signed barcode", steps, MOST_STEPS, _ADVICE)


def signed_barcode(module: Module, signs: np.ndarray) -> SignedBarcode:
    """In order of birth, in the units of axes that have these signs."""
    _check_steps(module)
    size = _CELLS_A_RELATION * len(module.relations)
    rows = parallel.stoppable(rectangles, module, MOST_RECTANGLES, size=size)
    check_rectangles(len(rows))
    return SignedBarcode(*in_order(rows, signs))
