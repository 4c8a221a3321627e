"""Under `neighbors`, each row only as far as its homology changes. The long edges after that are most work.

A component is born only of a node that enters alone. A hole is born only of an edge whose ends share no
neighbor, or of a node whose neighbors fall into several components. One pass finds the last such column of
every row. After it, a row ends once its components have merged, or its holes are filled.
"""

from typing import NamedTuple

import numpy as np
from numba import int64

from emp_core.functions.bits import flip, words_for
from emp_core.jit import inlined, kernel
from emp_core.topology.cliques import sort_by_level, suits_lunes
from emp_core.topology.complexes import NEVER, Complex, one_row, single_offsets
from emp_core.topology.lunes import components
from emp_core.topology.presentation import Presentation
from emp_core.topology.redundancy import dependence

_GROWTH = 1.3  # of the number of edges, from one try to the next


@inlined
def _share(first: np.ndarray, second: np.ndarray, among: np.ndarray) -> bool:
    word = 0
    while word < len(among) and not first[word] & second[word] & among[word]:
        word += 1
    return word < len(among)


@kernel
def _last_births(cells: Complex, degree: int, n: int, n_rows: int, stop: np.ndarray) -> np.ndarray:
    """For each row, the last column in which a class can be born, or -1. Edges come by column."""
    assert cells.owners is not None
    steps, edges, columns = cells.grades[0], cells.faces[1], cells.grades[1][:, 1]
    joined, inside = np.zeros((n, words_for(n)), np.int64), np.zeros((n_rows + 2, words_for(n)), np.int64)
    unseen, waiting, firsts = inside[n_rows], inside[n_rows + 1], np.empty(n + 1, np.int64)
    first_row, last, edge = np.full(n, n_rows), np.full(n_rows, -1), 0
    order = sort_by_level(steps, int64(1))
    for position in range(len(order) + 1):
        column = steps[order[position], 1] if position < len(order) else NEVER
        while edge < len(edges) and columns[edge] <= column:
            u, v = edges[edge, 0], edges[edge, 1]
            for row in range(max(first_row[u], first_row[v]), n_rows):
                if degree == 0 or _share(joined[u], joined[v], inside[row]):
                    break
                last[row] = columns[edge]
            flip(joined[u], v)
            flip(joined[v], u)
            edge += 1
        if column == NEVER or stop[0]:
            break
        node, row = cells.owners[0][order[position]], steps[order[position], 0]
        while first_row[node] > row:
            first_row[node] -= 1
            for word in range(len(unseen)):
                unseen[word] = joined[node, word] & inside[first_row[node], word]
            count = components(joined, unseen, waiting, firsts)
            if count > 1 if degree else count == 0:
                last[first_row[node]] = column
            flip(inside[first_row[node]], node)
    return last


def _with_edges(cells: Complex, chosen: np.ndarray | slice) -> Complex:
    """A clique complex whose edges have one grade each, with just these of them."""
    grades, faces, _, owners = cells
    assert owners is not None
    levels = grades[1][chosen]
    return Complex(
        (grades[0], levels, grades[2]),
        (faces[0], faces[1][chosen], faces[2]),
        True,
        (owners[0], owners[1][: len(levels)], owners[2]),
    )


class Horizons(NamedTuple):
    cells: Complex  # with the edges by column
    columns: np.ndarray  # of those edges
    last_births: np.ndarray

    def row(self, row: int, until: int) -> Complex:
        """A row, without the cells that enter after this column."""
        early = _with_edges(self.cells, slice(self._count(until)))
        cells = one_row(early, single_offsets(early), row)
        for levels in cells.grades:
            levels[levels[:, 1] > until] = NEVER
        return cells

    def after(self, until: int) -> int:
        """The next column to try."""
        count = int(_GROWTH * self._count(until))
        return int(self.columns[count]) if count < len(self.columns) else NEVER

    def _count(self, until: int) -> int:
        return int(self.columns.searchsorted(np.int32(until), "right"))


def has_horizons(leveled: Complex, degree: int) -> bool:
    """Whether it is a dense clique complex in which only the nodes differ from row to row."""
    nodes, edges = leveled.grades[0][:, 0], leveled.grades[1][:, 0]
    if degree == 2 or not leveled.cliques or len(edges) != len(leveled.edges):
        return False
    edges = edges[edges != NEVER]
    return suits_lunes(leveled.n_cells(0), len(edges), 1) and edges.max() <= nodes.min()


def horizons(leveled: Complex, degree: int, stop: np.ndarray) -> Horizons:
    cells = _with_edges(leveled, sort_by_level(leveled.grades[1], 1))
    rows = leveled.grades[0][:, 0]
    n_rows = int(rows.max(initial=0, where=rows != NEVER)) + 1
    last_births = _last_births(cells, degree, cells.n_cells(0), n_rows, stop)
    return Horizons(cells, cells.grades[1][:, 1].copy(), last_births)


def last_change(row: Presentation, degree: int, stop: np.ndarray) -> int:
    """The column from which the module of row 0 is that of a point, or NEVER."""
    heights = row.relations[row.relations[:, 0] == 0, 1]
    deaths = heights[dependence(len(row.generators), heights, row.starts, row.members, stop) == NEVER]
    if len(row.generators) - len(deaths) > (0 if degree else 1):
        return NEVER
    return int(np.append(deaths, row.generators[:, 1]).max(initial=-1))
