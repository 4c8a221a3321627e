"""The barcode of one slice: the kernel behind Betti grids, every summary and every slice line.

H0 is union-find with the elder rule. For H1, an edge that closes a cycle gives birth to a class, and
every edge keeps its cycle's class as a sum of living classes. A triangle whose three sums do not cancel
kills the youngest class left over, which from then on stands for the sum of the others. Sums that
mention a dead class are rewritten only when they are next needed, as paths are in union-find.
"""

from typing import NamedTuple

import numpy as np

from emp_core.functions.adjacency import group_by
from emp_core.jit import inlined, inner_loop, kernel
from emp_core.topology.complexes import Complex

ROW, COLUMN, CELL, FACES = 0, 1, 2, 3  # fields of a cell in a Sweep; its faces come last
BIRTH, DEATH, CREATOR, KILLER = 0, 1, 2, 3  # fields of a bar
FULL = -1  # the pool of sums ran out
_SEEN, _ODD = 2, 3


class Sweep(NamedTuple):
    """Cells in the order of their columns. Faces are positions in that order, the youngest last."""

    vertices: np.ndarray
    edges: np.ndarray
    triangles: np.ndarray
    n_columns: int


class Classes(NamedTuple):
    """Each edge's class is the sum of the classes born at the edges pool[start : start + length]."""

    start: np.ndarray
    length: np.ndarray
    alive: np.ndarray
    checked: np.ndarray  # the number of deaths when the sum was last known to be up to date
    parity: np.ndarray  # of the sum being added up, whose terms so far are in `terms`
    terms: np.ndarray
    stack: np.ndarray
    cursor: np.ndarray
    pool: np.ndarray


@kernel
def _in_order(
    levels: np.ndarray, faces: np.ndarray, face_position: np.ndarray, order: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    table, position = (
        np.empty((len(order), FACES + faces.shape[1]), np.int32),
        np.empty(len(levels), np.int32),
    )
    for i in range(len(order)):
        cell = order[i]
        position[cell] = i
        table[i, ROW], table[i, COLUMN], table[i, CELL] = levels[cell, 0], levels[cell, 1], cell
        for k in range(FACES, table.shape[1]):
            table[i, k] = face_position[faces[cell, k - FACES]]
            if k > FACES and table[i, k] < table[i, k - 1]:
                table[i, k], table[i, k - 1] = table[i, k - 1], table[i, k]
    return table, position


@kernel
def sort_cells(cells: Complex, n_columns: int) -> Sweep:
    """Sort a leveled complex whose triangles are listed. Cells that never enter are left out."""
    order = group_by(cells.grades[0][:, 1].copy(), n_columns)[1]
    vertices, position = _in_order(cells.grades[0], np.empty((0, 0), np.int32), order, order)
    order = group_by(cells.grades[1][:, 1].copy(), n_columns)[1]
    edges, position = _in_order(cells.grades[1], cells.faces[1], position, order)

    # Within a column, a triangle follows its youngest edge, so that most classes die as they are born.
    keys = np.full(len(cells.faces[2]), len(edges), np.int32)
    for triangle in range(len(keys)):
        if cells.grades[2][triangle, 1] < n_columns:
            sides = cells.faces[2][triangle]
            keys[triangle] = max(position[sides[0]], position[sides[1]], position[sides[2]])
    by_edge = group_by(keys, len(edges))[1]
    for i in range(len(by_edge)):
        keys[i] = cells.grades[2][by_edge[i], 1]
    order = group_by(keys[: len(by_edge)], n_columns)[1]
    for i in range(len(order)):
        order[i] = by_edge[order[i]]
    return Sweep(vertices, edges, _in_order(cells.grades[2], cells.faces[2], position, order)[0], n_columns)


@kernel
def new_classes(n_edges: int, pool_size: int) -> Classes:
    table, pool = np.zeros((8, n_edges), np.int32), np.empty(n_edges + pool_size, np.int32)
    return Classes(table[0], table[1], table[2], table[3], table[4], table[5], table[6], table[7], pool)


@inlined
def find_root(parent: np.ndarray, item: int) -> int:
    while parent[item] != item:
        parent[item] = parent[parent[item]]
        item = parent[item]
    return item


@inlined
def _add_bar(bars: np.ndarray, count: int, birth: int, death: int, creator: int, killer: int) -> int:
    bars[count, BIRTH], bars[count, DEATH] = birth, death
    bars[count, CREATOR], bars[count, KILLER] = creator, killer
    return count + (birth < death)


@inner_loop
def component_bars(sweep: Sweep, row: int, parent: np.ndarray, classes: Classes, bars: np.ndarray) -> int:
    """Write the H0 bars of a row, in order of death, and give a class to each edge that closes a cycle."""
    vertices, edges = sweep.vertices, sweep.edges
    for vertex in range(len(vertices)):
        parent[vertex] = vertex
    count = 0
    for edge in range(len(edges)):
        closes_cycle = False
        if edges[edge, ROW] <= row:
            a, b = find_root(parent, edges[edge, FACES]), find_root(parent, edges[edge, FACES + 1])
            closes_cycle = a == b
            if not closes_cycle:
                younger = max(a, b)
                parent[younger] = min(a, b)
                count = _add_bar(bars, count, vertices[younger, COLUMN], edges[edge, COLUMN], younger, edge)
        classes.alive[edge] = classes.length[edge] = closes_cycle
    for vertex in range(len(vertices)):
        if parent[vertex] == vertex and vertices[vertex, ROW] <= row:
            count = _add_bar(bars, count, vertices[vertex, COLUMN], sweep.n_columns, vertex, -1)
    return count


@inlined
def _add_class(classes: Classes, edge: int, n_terms: int) -> int:
    for slot in range(classes.start[edge], classes.start[edge] + classes.length[edge]):
        term = classes.pool[slot]
        if classes.parity[term] == 0:
            classes.terms[n_terms], classes.parity[term] = term, _SEEN
            n_terms += 1
        classes.parity[term] ^= 1
    return n_terms


@inlined
def _finish_sum(classes: Classes, n_terms: int) -> int:
    """Keep the terms that were added an odd number of times, and count them."""
    kept = 0
    for i in range(n_terms):
        term = classes.terms[i]
        classes.terms[kept] = term
        kept += classes.parity[term] == _ODD
        classes.parity[term] = 0
    return kept


@inlined
def _store_sum(classes: Classes, edge: int, n_terms: int, used: int) -> int:
    """Make the finished sum the edge's class, and return how much of the pool is in use."""
    if n_terms > classes.length[edge]:
        if used + n_terms > len(classes.pool):
            return FULL
        classes.start[edge] = used
        used += n_terms
    classes.length[edge] = n_terms
    for i in range(n_terms):
        classes.pool[classes.start[edge] + i] = classes.terms[i]
    return used


@inlined
def _update(classes: Classes, edge: int, deaths: int, used: int) -> int:
    """Rewrite an edge's class in living classes alone, after doing so for the dead ones that it mentions."""
    if classes.length[edge] == 0 or classes.alive[edge] or classes.checked[edge] == deaths:
        return used
    depth, classes.stack[0], classes.cursor[0] = 0, edge, 0
    while depth >= 0 and used != FULL:
        edge = classes.stack[depth]
        first, last = classes.start[edge], classes.start[edge] + classes.length[edge]
        is_stale = classes.cursor[depth] > 0
        for slot in range(first + classes.cursor[depth], last):
            term = classes.pool[slot]
            if not classes.alive[term]:
                is_stale = True
                if classes.checked[term] != deaths:
                    classes.cursor[depth] = slot + 1 - first
                    depth += 1
                    classes.stack[depth], classes.cursor[depth] = term, 0
                    break
        else:
            if is_stale:
                n_terms = 0
                for slot in range(first, last):
                    n_terms = _add_class(classes, classes.pool[slot], n_terms)
                used = _store_sum(classes, edge, _finish_sum(classes, n_terms), used)
            classes.checked[edge] = deaths
            depth -= 1
    return used


@inner_loop
def cycle_bars(sweep: Sweep, row: int, classes: Classes, bars: np.ndarray) -> int:
    """Write the H1 bars of a row after `component_bars`, in order of death. Returns their number, or FULL."""
    edges, triangles = sweep.edges, sweep.triangles
    for edge in range(len(edges) if len(triangles) else 0):
        classes.start[edge] = classes.pool[edge] = edge
    count, used, born, deaths, next_edge = 0, len(edges), 0, 0, 0
    for triangle in range(len(triangles)):
        if triangles[triangle, ROW] > row:
            continue
        a, b, c = triangles[triangle, FACES], triangles[triangle, FACES + 1], triangles[triangle, FACES + 2]
        while next_edge <= c:
            born += classes.alive[next_edge]
            next_edge += 1
        if born == deaths or classes.length[a] + classes.length[b] + classes.length[c] == 0:
            continue
        for side in range(FACES, FACES + 3):
            used = _update(classes, triangles[triangle, side], deaths, used)
            if used == FULL:
                return FULL
        n_terms = _finish_sum(
            classes, _add_class(classes, a, _add_class(classes, b, _add_class(classes, c, 0)))
        )
        if n_terms == 0:
            continue
        place = 0
        for i in range(n_terms):
            place = i if classes.terms[i] > classes.terms[place] else place
        youngest, classes.terms[place] = classes.terms[place], classes.terms[n_terms - 1]
        deaths += 1
        classes.alive[youngest], classes.checked[youngest] = 0, deaths
        used = _store_sum(classes, youngest, n_terms - 1, used)
        if used == FULL:
            return FULL
        count = _add_bar(
            bars, count, edges[youngest, COLUMN], triangles[triangle, COLUMN], youngest, triangle
        )
    for edge in range(len(edges)):
        if classes.alive[edge]:
            count = _add_bar(bars, count, edges[edge, COLUMN], sweep.n_columns, edge, -1)
    return count


@inner_loop
def slice_bars(
    sweep: Sweep, row: int, top_degree: int, parent: np.ndarray, classes: Classes, bars: np.ndarray
) -> tuple[int, int]:
    """Write a row's bars into bars[0] and bars[1], and count them. After FULL, retry with a larger pool."""
    components = component_bars(sweep, row, parent, classes, bars[0])
    return components, cycle_bars(sweep, row, classes, bars[1]) if top_degree > 0 else 0
