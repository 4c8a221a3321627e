"""Presentations of any degree whose generators are cycles that can be drawn.

They serve H2, complexes with several grades a cell, and showing a class. presentation.py has quicker ways
to H0 and H1, which forget the cycles.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numba import int64

from emp_core import limits, progress
from emp_core.data.simplices import positions_among
from emp_core.jit import kernel
from emp_core.topology.cliques import sort_by_level
from emp_core.topology.columns import add_columns, flatten, rename_into
from emp_core.topology.complexes import NEVER, Complex, one_row, rows_in_use, single_offsets
from emp_core.topology.horizons import has_horizons, horizons, last_change
from emp_core.topology.neighbors import until_cone
from emp_core.topology.persistence import find_root
from emp_core.topology.presentation import Presentation, boundaries, cancel
from emp_core.topology.tetrahedra import listed

_CARRIED = 1  # the row that tells the last row's cycles from this row's boundaries


class Chains(NamedTuple):
    """Chain k is the simplices[starts[k] : starts[k + 1]], each a row of vertex positions."""

    starts: np.ndarray
    simplices: np.ndarray

    def pick(self, chosen: np.ndarray) -> list[np.ndarray]:
        return [self.simplices[self.starts[k] : self.starts[k + 1]] for k in chosen]


_Row = tuple[int, Presentation, Chains]


@kernel
def reduced_columns(
    faces: np.ndarray, face_order: np.ndarray, rows: np.ndarray, order: np.ndarray, stop: np.ndarray
) -> tuple[list[np.ndarray], np.ndarray]:
    """Reduce each cell's boundary by those of the cells before it, taking the cells in `order` of their rows.

    A column lists the cells that were added up, and then their boundary: each face's place in `face_order`,
    plus the number of cells. Also returns the row from which each cell closes a cycle, or NEVER.
    """
    n, place = len(rows), np.empty(len(face_order) and face_order.max() + 1, np.int32)
    for position, face in enumerate(face_order):
        place[face] = n + position
    columns, closes = [np.empty(0, np.int32)] * n, np.full(n, NEVER, np.int32)
    with_pivot = np.full(n + len(face_order), -1, np.int32)
    for new in order:
        cell, column = new, np.full(1 + faces.shape[1], new, np.int32)
        rename_into(faces[new], place, column[1:])
        while column[-1] >= n and with_pivot[column[-1]] >= 0:
            other = with_pivot[column[-1]]
            total = add_columns(column, columns[other])
            if other > cell:  # the earlier cell takes the pivot, and the other goes on
                columns[cell], with_pivot[column[-1]], cell = column, cell, other
            column = total
        columns[cell] = column
        if column[-1] >= n:
            with_pivot[column[-1]] = cell
        else:
            closes[cell] = rows[new]
        if stop[0]:
            break
    return columns, closes


@kernel
def _closing_part(column: np.ndarray, name: np.ndarray) -> np.ndarray:
    part, size = np.empty(len(column), np.int32), 0
    for cell in column:
        part[size] = name[cell]
        size += name[cell] >= 0
    return part[:size].copy()


@kernel
def _among_cycles(
    chains: Presentation, faces: np.ndarray, face_levels: np.ndarray, stop: np.ndarray
) -> tuple[Presentation, np.ndarray, np.ndarray]:
    """From relations among cells, which come in order of height, to the same among a basis of their cycles.

    The basis serves at every grade (Lesnick and Wright 2022). Also returns its cycles, flattened.
    """
    levels, face_order = chains.generators, sort_by_level(face_levels, int64(1))
    order = sort_by_level(levels, int64(0))
    columns, closes = reduced_columns(faces, face_order, levels[:, 0].copy(), order, stop)
    closing = np.flatnonzero(closes != NEVER)
    name, generators = np.full(len(levels), -1, np.int32), np.empty((len(closing), 2), np.int32)
    for number, cell in enumerate(closing):
        name[cell], generators[number, 0], generators[number, 1] = number, closes[cell], levels[cell, 1]

    # The cells that close cycles tell any cycle from the others, so the rest can be left out.
    short = [_closing_part(columns[cell], name) for cell in closing]
    relations, terms = [name[:0]] * len(chains.relations), np.empty(len(closing), np.int32)
    for relation in range(len(relations)):
        column = _closing_part(chains.members[chains.starts[relation] : chains.starts[relation + 1]], name)
        first = len(terms)
        while len(column) and not stop[0]:
            first -= 1
            terms[first], column = column[-1], add_columns(column, short[column[-1]])
        relations[relation] = terms[first:].copy()
    starts, members = flatten(relations)
    cycle_starts, cycles = flatten([columns[cell] for cell in closing])
    return Presentation(generators, chains.relations, starts, members), cycle_starts, cycles


def _presented(
    cells: Complex, degree: int, chains: Presentation, stop: np.ndarray
) -> tuple[Presentation, Chains]:
    chains, kept = cancel(chains, stop)
    faces = cells.faces[degree][kept] if degree else np.empty((len(kept), 0), np.int32)
    below = cells.grades[degree - 1] if degree else cells.grades[0][:0]
    presentation, starts, members = _among_cycles(chains, faces, below, stop)
    return presentation, Chains(starts, cells.vertices(degree, kept[members]))


def _boundaries(cells: Complex, degree: int) -> Presentation:
    return boundaries(cells.grades[degree], cells.grades[degree + 1], cells.faces[degree + 1])


@kernel
def _forest(n_vertices: int, edges: np.ndarray, levels: np.ndarray) -> np.ndarray:
    """The edges of one row that join two components."""
    parent, order, count = np.arange(n_vertices).astype(np.int32), sort_by_level(levels, int64(1)), 0
    for edge in order:
        u, v = find_root(parent, edges[edge, 0]), find_root(parent, edges[edge, 1])
        parent[u], order[count] = v, edge
        count += u != v
    return order[:count]


def _row_after(row: Complex, degree: int, earlier: Chains, stop: np.ndarray) -> tuple[Presentation, Chains]:
    """A row's presentation, with each earlier cycle that is not zero as one more relation.

    Those have the level (_CARRIED, the cycle's number).
    """
    if degree == 0:
        joining = _forest(row.n_cells(0), row.edges, row.grades[1])
        row = Complex((row.grades[0], row.grades[1][joining]), (row.faces[0], row.edges[joining]), False)
    cells = listed(row, degree, stop, earlier.simplices)
    if stop[0]:
        raise progress.Stopped
    present = np.flatnonzero(cells.grades[degree][:, 0] != NEVER)
    carried = present[positions_among(cells.vertices(degree, present), earlier.simplices)].astype(np.int32)
    numbers, own = np.arange(len(earlier.starts) - 1, dtype=np.int32), _boundaries(cells, degree)
    chains = Presentation(
        own.generators,
        np.concatenate([own.relations, np.column_stack([np.full_like(numbers, _CARRIED), numbers])]),
        np.concatenate([own.starts, own.starts[-1] + earlier.starts[1:]]),
        np.concatenate([own.members, carried]),
    )
    found = _presented(cells, degree, chains, stop)
    if stop[0]:  # its relations may be cut short
        raise progress.Stopped
    return found


def _no_chains(degree: int) -> Chains:
    return Chains(np.zeros(1, np.int64), np.empty((0, degree + 1), np.int64))


def _whole_rows(leveled: Complex, degree: int, stop: np.ndarray) -> Iterator[_Row]:
    offsets, cycles = single_offsets(leveled), _no_chains(degree)
    for row in rows_in_use(leveled):
        found, cycles = _row_after(one_row(leveled, offsets, row), degree, cycles, stop)
        yield row, found, cycles


def _short_rows(leveled: Complex, degree: int, stop: np.ndarray) -> Iterator[_Row]:
    """Each as far as its horizon."""
    known, cycles, settled = horizons(leveled, degree, stop), _no_chains(degree), -1
    for row in rows_in_use(leveled):
        earlier, until = cycles, max(known.last_births[row], settled)  # so that the earlier cycles are in
        while until >= 0:
            found, cycles = _row_after(known.row(row, until), degree, earlier, stop)
            settled = last_change(found, degree, stop)
            if settled != NEVER or until == NEVER:
                yield row, found, cycles
                break
            until = known.after(until)


def _row_by_row(leveled: Complex, degree: int, stop: np.ndarray) -> tuple[Presentation, Chains]:
    """Each row's own presentation, and relations that say what becomes of its generators in the next row."""
    nothing = np.empty((0, 2), np.int32)
    generators, relations, entries, chains = [nothing], [nothing], [nothing], [_no_chains(degree)]
    n_generators = n_relations = 0
    rows = _short_rows if has_horizons(leveled, degree) else _whole_rows
    for row, found, cycles in rows(leveled, degree, stop):
        earlier, is_carried = generators[-1], found.relations[:, 0] == _CARRIED
        # Relation k of this row is about earlier generator k, and the row's own relations follow.
        numbers = np.where(is_carried, found.relations[:, 1], len(earlier) + np.arange(len(is_carried)))
        heights = np.concatenate([earlier[:, 1], found.relations[~is_carried, 1]])
        each = np.arange(len(earlier))
        entries.append(np.column_stack([each + n_relations, each + n_generators - len(earlier)]))
        entries.append(
            np.column_stack(
                [numbers.repeat(np.diff(found.starts)) + n_relations, found.members + n_generators]
            )
        )
        relations.append(np.column_stack([np.full_like(heights, row), heights]))
        generators.append(found.generators + np.array([row, 0], np.int32))
        chains.append(cycles)
        n_generators, n_relations = n_generators + len(found.generators), n_relations + len(heights)

    relation, member = np.concatenate(entries).T
    starts = np.append(0, np.bincount(relation, minlength=n_relations).cumsum())
    members = member[np.argsort(relation, kind="stable")].astype(np.int32)
    lengths = np.concatenate([np.diff(each.starts) for each in chains])
    return (
        Presentation(np.concatenate(generators), np.concatenate(relations), starts, members),
        Chains(np.append(0, lengths.cumsum()), np.concatenate([each.simplices for each in chains])),
    )


def traced(leveled: Complex, degree: int, stop: np.ndarray) -> tuple[Presentation, Chains]:
    """A presentation that is small but not yet minimal, and each generator's cycle."""
    if leveled.owners is None:
        cells = listed(leveled, degree, stop)
        return _presented(cells, degree, _boundaries(cells, degree), stop)
    leveled = until_cone(leveled)
    turned = leveled.transposed()
    counts = [len(rows_in_use(each)) for each in (leveled, turned)]
    limits.check_rows(min(counts), single_offsets(leveled)[-1].sum())
    own, other = (
        count / 2 if has_horizons(each, degree) else count
        for count, each in zip(counts, (leveled, turned), strict=True)
    )
    if own <= other:
        return _row_by_row(leveled, degree, stop)
    found, chains = _row_by_row(turned, degree, stop)
    return found._replace(
        generators=found.generators[:, ::-1].copy(), relations=found.relations[:, ::-1].copy()
    ), chains
