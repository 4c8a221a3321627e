"""Minimal presentations of H0 and H1: a few generators and relations that have the complex's module.

A relation is a column: the sorted positions of the generators that it adds up to zero.
"""

from typing import NamedTuple

import numpy as np
from numba import int64

from emp_core.jit import kernel
from emp_core.topology.cliques import sort_by_level
from emp_core.topology.columns import add_columns, flatten
from emp_core.topology.complexes import NEVER, Complex
from emp_core.topology.forest import closed_cycles


class Presentation(NamedTuple):
    """The levels of generators and relations. Relation r is members[starts[r] : starts[r + 1]]."""

    generators: np.ndarray
    relations: np.ndarray
    starts: np.ndarray
    members: np.ndarray


@kernel
def _renamed(members: np.ndarray, name: np.ndarray) -> np.ndarray:
    """A column under new names for its generators. Columns are short, or nearly sorted."""
    column = np.empty(len(members), np.int32)
    for i in range(len(members)):
        slot = i
        while slot > 0 and column[slot - 1] > name[members[i]]:
            column[slot] = column[slot - 1]
            slot -= 1
        column[slot] = name[members[i]]
    return column


@kernel
def _take_rows(table: np.ndarray, rows: np.ndarray) -> np.ndarray:
    taken = np.empty((len(rows), 2), np.int32)
    for i in range(len(rows)):
        taken[i, 0], taken[i, 1] = table[rows[i], 0], table[rows[i], 1]
    return taken


@kernel
def _substitute(column: np.ndarray, definitions: list[np.ndarray]) -> np.ndarray:
    """Replace each canceled generator by its definition, a column in which it comes last."""
    clean = 0
    while clean < len(column):
        definition = definitions[column[len(column) - 1 - clean]]
        if len(definition):
            column = add_columns(column, definition)
        else:
            clean += 1
    return column


@kernel
def _insert(column: np.ndarray, y: int, reduced: list[np.ndarray], reduced_y: np.ndarray) -> int:
    """Add a column to an echelon form in which lower columns go first.

    Returns the height from which the columns are dependent: its own `y` if it is redundant, a greater
    one at a relation among relations, or NEVER.
    """
    while len(column):
        pivot = column[-1]
        if reduced_y[pivot] > y:
            column, reduced[pivot] = reduced[pivot], column
            y, reduced_y[pivot] = reduced_y[pivot], y
        if y != NEVER:
            column = add_columns(column, reduced[pivot])
    return y


@kernel
def minimize(module: Presentation) -> tuple[Presentation, np.ndarray, np.ndarray]:
    """A minimal presentation, which generators it kept, and the levels of its second syzygies.

    Relations are taken row by row (Lesnick and Wright 2022). One that has a generator of its own grade
    cancels against it, and one that follows from earlier ones is dropped.
    """
    order = sort_by_level(module.generators, int64(1))
    generators, name = _take_rows(module.generators, order), np.empty(len(module.generators), np.int32)
    for position in range(len(order)):
        name[order[position]] = position
    nothing = np.empty(0, np.int32)
    definitions, reduced = [nothing] * len(order), [nothing] * len(order)
    reduced_y = np.full(len(order), NEVER, np.int64)
    columns, kept = [nothing] * 0, np.empty(len(module.relations), np.int32)
    syzygies, n_syzygies = np.empty((len(module.relations), 2), np.int32), 0
    for relation in sort_by_level(module.relations, int64(0)):
        x, y = module.relations[relation, 0], int64(module.relations[relation, 1])
        column = _renamed(module.members[module.starts[relation] : module.starts[relation + 1]], name)
        column = _substitute(column, definitions)
        if len(column) and generators[column[-1], 0] == x and generators[column[-1], 1] == y:
            definitions[column[-1]] = column
            continue
        dependent_from = _insert(column, y, reduced, reduced_y)
        if dependent_from > y:
            kept[len(columns)] = relation
            columns.append(column)
        if y < dependent_from < NEVER:
            syzygies[n_syzygies, 0], syzygies[n_syzygies, 1] = x, dependent_from
            n_syzygies += 1

    count = 0
    for position in range(len(order)):
        name[position], order[count] = count, order[position]
        count += len(definitions[position]) == 0
    starts, members = flatten(columns)
    for slot in range(len(members)):
        members[slot] = name[members[slot]]
    relations = _take_rows(module.relations, kept[: len(columns)])
    minimal = Presentation(_take_rows(module.generators, order[:count]), relations, starts, members)
    return minimal, order[:count], syzygies[:n_syzygies]


@kernel
def _in_cycle_basis(n_vertices: int, edges: np.ndarray, chains: Presentation) -> Presentation:
    """From relations among edges to the same relations among the cycles of a basis."""
    cycles, coordinates = closed_cycles(n_vertices, edges, chains.generators, len(chains.relations) > 0)
    columns = [np.empty(0, np.int32)] * len(chains.relations)
    for relation in range(len(columns)):
        for slot in range(chains.starts[relation], chains.starts[relation + 1]):
            columns[relation] = add_columns(columns[relation], coordinates[chains.members[slot]])
    starts, members = flatten(columns)
    return Presentation(cycles, chains.relations, starts, members)


@kernel
def _boundaries(faces: np.ndarray, cells: np.ndarray, members: np.ndarray) -> Presentation:
    starts = np.empty(len(members) + 1, np.int64)
    for cell in range(len(starts)):
        starts[cell] = cell * members.shape[1]
    return Presentation(faces, cells, starts, members.reshape(-1))


@kernel
def present(cells: Complex, degree: int) -> tuple[Presentation, np.ndarray]:
    """The minimal presentation of a leveled complex with listed triangles, and its second syzygies."""
    if degree == 0:
        module = _boundaries(cells.grades[0], cells.grades[1], cells.faces[1])
    else:
        # Most edges cancel against a triangle, which leaves a small graph to find cycles in.
        chains, kept, _ = minimize(_boundaries(cells.grades[1], cells.grades[2], cells.faces[2]))
        module = _in_cycle_basis(len(cells.grades[0]), _take_rows(cells.faces[1], kept), chains)
    minimal, _, syzygies = minimize(module)
    return minimal, syzygies
