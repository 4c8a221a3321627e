"""Minimal presentations of H0 and H1: a few generators and relations that have the complex's module.

A relation is a column: the sorted positions of the generators that it adds up to zero.
"""

from typing import NamedTuple

import numpy as np
from numba import bool_, int64

from emp_core.jit import inner_loop, kernel
from emp_core.topology.cliques import sort_by_level
from emp_core.topology.columns import add_into, flatten, rename_into, sum_into
from emp_core.topology.complexes import Complex
from emp_core.topology.forest import closed_cycles
from emp_core.topology.redundancy import dependence


class Presentation(NamedTuple):
    """The levels of generators and relations. Relation r is members[starts[r] : starts[r + 1]]."""

    generators: np.ndarray
    relations: np.ndarray
    starts: np.ndarray
    members: np.ndarray


@kernel
def _take_rows(table: np.ndarray, rows: np.ndarray) -> np.ndarray:
    taken = np.empty((len(rows), 2), np.int32)
    for i in range(len(rows)):
        taken[i, 0], taken[i, 1] = table[rows[i], 0], table[rows[i], 1]
    return taken


class _Canceling(NamedTuple):
    """Relations in their order, each rewritten without the generators that are canceled by then."""

    order: np.ndarray
    starts: np.ndarray  # of each one's column in the pool
    generators: np.ndarray
    name: np.ndarray  # each generator's place in `generators`
    definitions: np.ndarray  # for each place: the relation in which it comes last and cancels, or -1
    scratch: np.ndarray


@inner_loop
def _cancel_from(
    first: int, module: Presentation, work: _Canceling, pool: np.ndarray, stop: np.ndarray
) -> int:
    """Returns the relation for which the pool has no room, or else their number."""
    order, starts, generators, name, definitions, scratch = work
    column, spare = scratch[0], scratch[1]
    for position in range(first, len(order)):
        relation, end = order[position], starts[position]
        members = module.members[module.starts[relation] : module.starts[relation + 1]]
        size, clean = 0 if stop[0] else len(members), 0
        rename_into(members[:size], name, column)
        while clean < size:
            known = definitions[column[size - 1 - clean]]
            if known >= 0:
                size = add_into(column[:size], pool[starts[known] : starts[known + 1]], spare)
                column, spare = spare, column
            else:
                clean += 1
        if end + size > len(pool):
            return position
        for slot in range(size):
            pool[end + slot] = column[slot]
        starts[position + 1], last = end + size, column[max(size - 1, 0)]
        x, y = module.relations[relation, 0], module.relations[relation, 1]
        if size and generators[last, 0] == x and generators[last, 1] == y:
            definitions[last] = position
    return len(order)


@kernel
def _rewritten(module: Presentation, work: _Canceling, stop: np.ndarray) -> np.ndarray:
    """The pool of columns."""
    pool, done = np.empty(2 * len(module.members), np.int32), int64(0)
    while True:
        done = _cancel_from(done, module, work, pool, stop)
        if done == len(work.order):
            return pool
        full, pool = pool, np.empty(2 * len(pool), np.int32)
        for slot in range(work.starts[done]):
            pool[slot] = full[slot]


@kernel
def cancel(module: Presentation, stop: np.ndarray) -> tuple[Presentation, np.ndarray]:
    """Cancel each relation that has a generator of its own grade against it, and drop those that vanish.

    Also returns which generators are kept. They come in order of height, and the relations in order of row.
    """
    order = sort_by_level(module.generators, int64(1))
    name, definitions = np.empty(len(module.generators), np.int32), np.full(len(order), -1, np.int32)
    for position in range(len(order)):
        name[order[position]] = position
    relations = sort_by_level(module.relations, int64(0))
    ends, scratch = np.zeros(len(relations) + 1, np.int64), np.empty((2, len(order) + 1), np.int32)
    work = _Canceling(relations, ends, _take_rows(module.generators, order), name, definitions, scratch)
    pool = _rewritten(module, work, stop)

    count = n_relations = 0
    for position in range(len(order)):
        name[position], order[count] = count, order[position]
        count += definitions[position] < 0
    starts = np.zeros(len(relations) + 1, np.int64)
    for position in range(len(relations)):
        first, size = ends[position], ends[position + 1] - ends[position]
        if size and definitions[pool[first + size - 1]] != position:
            for slot in range(size):
                pool[starts[n_relations] + slot] = name[pool[first + slot]]
            relations[n_relations], starts[n_relations + 1] = relations[position], starts[n_relations] + size
            n_relations += 1
    grades = (
        _take_rows(module.generators, order[:count]),
        _take_rows(module.relations, relations[:n_relations]),
    )
    starts = starts[: n_relations + 1].copy()
    return Presentation(grades[0], grades[1], starts, pool[: starts[-1]].copy()), order[:count]


@kernel
def _independent(module: Presentation, dependent_from: np.ndarray) -> tuple[Presentation, np.ndarray]:
    """The relations that do not depend on others from their own level on, and for each the level of the
    second syzygy that it brings, whose height is NEVER if there is none.
    """
    relations, syzygies = np.empty_like(module.relations), np.empty_like(module.relations)
    starts, members = np.zeros_like(module.starts), np.empty_like(module.members)
    count = 0
    for relation in range(len(relations)):
        x, y = dependent_from[relation, 0], dependent_from[relation, 1]
        if x == module.relations[relation, 0] and y == module.relations[relation, 1]:
            continue
        relations[count, 0], relations[count, 1] = (
            module.relations[relation, 0],
            module.relations[relation, 1],
        )
        starts[count + 1] = starts[count]
        for slot in range(module.starts[relation], module.starts[relation + 1]):
            members[starts[count + 1]] = module.members[slot]
            starts[count + 1] += 1
        syzygies[count, 0], syzygies[count, 1] = x, y
        count += 1
    minimal = Presentation(
        module.generators, relations[:count], starts[: count + 1], members[: starts[count]]
    )
    return minimal, syzygies[:count]


@kernel
def minimize(module: Presentation, stop: np.ndarray) -> tuple[Presentation, np.ndarray]:
    """A minimal presentation, and the levels of its second syzygies."""
    module = cancel(module, stop)[0]
    heights = dependence(
        len(module.generators), module.relations[:, 1].copy(), module.starts, module.members, stop
    )
    levels = module.relations.copy()
    for relation in range(len(levels)):
        levels[relation, 1] = heights[relation]
    return _independent(module, levels)


@kernel
def minimize_graph(module: Presentation, stop: np.ndarray) -> tuple[Presentation, np.ndarray]:
    """The same where each relation joins two generators, so that a dependence is a cycle."""
    module = cancel(module, stop)[0]
    order = sort_by_level(module.relations, int64(1))
    relations, edges = _take_rows(module.relations, order), _take_rows(module.members.reshape(-1, 2), order)
    cycles = closed_cycles(len(module.generators), edges, relations, bool_(False), stop)[0]
    return _independent(boundaries(module.generators, relations, edges), cycles)


@kernel
def _in_cycle_basis(
    n_vertices: int, edges: np.ndarray, chains: Presentation, stop: np.ndarray
) -> Presentation:
    """From relations among edges to the same relations among the cycles of a basis."""
    cycles, coordinates = closed_cycles(n_vertices, edges, chains.generators, len(chains.relations) > 0, stop)
    columns = [np.empty(0, np.int32)] * len(chains.relations)
    known, scratch = flatten(coordinates), np.empty((2, len(edges) + 1), np.int32)
    for relation in range(len(columns)):
        members = chains.members[chains.starts[relation] : chains.starts[relation + 1]]
        columns[relation] = scratch[0, : sum_into(known[0], known[1], members, scratch)].copy()
        if stop[0]:
            break
    starts, members = flatten(columns)
    return Presentation(cycles, chains.relations, starts, members)


@kernel
def boundaries(faces: np.ndarray, cells: np.ndarray, members: np.ndarray) -> Presentation:
    starts = np.empty(len(members) + 1, np.int64)
    for cell in range(len(starts)):
        starts[cell] = cell * members.shape[1]
    return Presentation(faces, cells, starts, members.reshape(-1))


@kernel
def present(cells: Complex, degree: int, stop: np.ndarray) -> tuple[Presentation, np.ndarray]:
    """The minimal presentation of a leveled complex with listed triangles, and its second syzygies."""
    if degree == 0:
        return minimize_graph(boundaries(cells.grades[0], cells.grades[1], cells.faces[1]), stop)
    # Most edges cancel against a triangle, which leaves a small graph to find cycles in.
    chains, kept = cancel(boundaries(cells.grades[1], cells.grades[2], cells.faces[2]), stop)
    return minimize(
        _in_cycle_basis(len(cells.grades[0]), _take_rows(cells.faces[1], kept), chains, stop), stop
    )
