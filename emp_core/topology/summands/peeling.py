"""Summands with one generator, which are most of them, split off without any search.

Let g + v be a generator plus earlier ones of no later grade. If it is zero at the grade of every relation
that holds g, then it spans a direct summand, and v takes g's place in those relations. On a line this is the
elder rule. A summand that is missed here is found later.
"""

import numpy as np
from numba import int64

from emp_core.jit import kernel
from emp_core.topology.columns import add_columns
from emp_core.topology.echelons import (
    MEMBERS,
    NONE,
    Echelon,
    after,
    arranged,
    echelon_form,
    entry_at,
    reduce_at,
)
from emp_core.topology.modules import Module
from emp_core.topology.presentation import Presentation
from emp_core.topology.summands.bases import Rebased, rebased


@kernel
def _without_blocks(module: Module) -> Presentation:
    members = module.members.copy()
    for block in range(len(module.generator_starts) - 1):
        first, last = module.relation_starts[block], module.relation_starts[block + 1]
        for slot in range(module.starts[first], module.starts[last]):
            members[slot] += module.generator_starts[block]
    return Presentation(module.generators, module.relations, module.starts, members)


@kernel
def _earliest(grades: np.ndarray, first: int, following: np.ndarray, found: np.ndarray) -> int:
    """Write a linked list's relations that have none below them, one for each grade, and count them."""
    count, relation = 0, first
    while relation != NONE:
        x, y, kept, is_above = grades[relation, 0], grades[relation, 1], 0, False
        for other in found[:count]:
            is_above |= grades[other, 0] <= x and grades[other, 1] <= y
        if not is_above:
            for other in found[:count]:
                if grades[other, 0] < x or grades[other, 1] < y:
                    found[kept], kept = other, kept + 1
            found[kept], count = relation, kept + 1
        relation = following[relation]
    return count


@kernel
def _dying_sum(
    module: Presentation, echelon: Echelon, generator: int, relations: np.ndarray, scratch: np.ndarray
) -> np.ndarray:
    """Some g + v that is zero at these relations, or nothing. It tries what g equals at each of them."""
    pool, x, tried, rest = echelon.pool, module.generators[generator, 0], scratch[0], scratch[1]
    tried[-1] = generator
    if len(relations) == 0:
        return tried[-1:].copy()
    for cut in (x, -np.inf):
        for relation in relations:
            at = module.relations[relation]
            entry = entry_at(module.relations, echelon, generator, at[0], at[1])
            if entry == NONE:
                return tried[:0]
            earlier = pool[entry + MEMBERS : after(pool, entry) - 1]
            total, fits = tried[reduce_at(module, echelon, earlier, at, cut, tried[:-1]) :], True
            for member in total:
                fits &= module.generators[member, 0] <= x
            for other in relations:
                if fits and other != relation:
                    fits = reduce_at(module, echelon, total, module.relations[other], -np.inf, rest) == len(
                        rest
                    )
            if fits:
                return total.copy()
    return tried[:0]


@kernel
def peel(blocks: Module, stop: np.ndarray) -> Rebased:
    """The generators take their turns from the highest to the lowest."""
    module, old = arranged(_without_blocks(blocks), int64(0))
    echelon = echelon_form(module, np.inf, int64(0), stop)
    n, count = len(module.generators), len(module.relations)
    columns = [module.members[module.starts[r] : module.starts[r + 1]] for r in range(count)]
    sums, at = [old[g : g + 1] for g in range(n)], list(range(count))
    # Each relation waits in a linked list at the last of its generators that has not had its turn.
    waiting, following = np.full(n, NONE, np.int32), np.empty(count, np.int32)
    for relation in range(count):
        top = columns[relation][-1]
        following[relation], waiting[top] = waiting[top], relation
    earliest, scratch = np.empty(count, np.int32), np.empty((2, n + 1), np.int32)
    for generator in range(n - 1, -1, -1):
        if stop[0]:
            break
        relation = int64(waiting[generator])
        deaths = earliest[: _earliest(module.relations, relation, following, earliest)]
        total = _dying_sum(module, echelon, generator, deaths, scratch)
        while relation != NONE:
            columns[relation], then, top = add_columns(columns[relation], total), following[relation], NONE
            for member in columns[relation]:
                top = member if member < generator else top
            if top != NONE:
                following[relation], waiting[top] = waiting[top], relation
            relation = then
        if len(total):
            for death in deaths:
                columns.append(total[-1:])
                at.append(int64(death))
            sums[generator] = total.copy()
            for slot in range(len(total)):
                sums[generator][slot] = old[total[slot]]
    return rebased(module, columns, at, sums, stop)
