"""The barcode of one slice: the kernel behind Betti grids, every summary and every slice line.

H0 is union-find with the elder rule. For H1, an edge that closes a cycle gives birth to a class, and
every edge keeps its cycle's class as a sum of living classes. A triangle whose three sums do not cancel
kills the youngest class left over. H2 is the same again, with the triangles that killed nothing.
"""

from typing import NamedTuple

import numpy as np
from numba import int64

from emp_core.functions.adjacency import group_by
from emp_core.functions.bits import flip, has
from emp_core.jit import inlined, inner_loop, kernel, uncounted
from emp_core.topology.classes import DEATHS, FULL, NONE, Classes, relate, restart
from emp_core.topology.cliques import sort_by_level
from emp_core.topology.complexes import Complex

ROW, COLUMN, CELL, FACES = 0, 1, 2, 3  # fields of a cell in a Sweep; its faces come last
BIRTH, DEATH, CREATOR, KILLER = 0, 1, 2, 3  # fields of a bar


class Sweep(NamedTuple):
    """Cells in the order of their columns. Faces are positions in that order, the youngest last."""

    vertices: np.ndarray
    edges: np.ndarray
    triangles: np.ndarray
    tetrahedra: np.ndarray
    n_columns: int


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
def _after_faces(
    levels: np.ndarray, faces: np.ndarray, position: np.ndarray, n_columns: int
) -> tuple[np.ndarray, np.ndarray]:
    """Within a column, a cell follows its youngest face, so that most classes die as they are born."""
    keys = np.full(len(faces), len(position), np.int32)
    for cell in range(len(keys)):
        if levels[cell, 1] < n_columns:
            keys[cell] = 0
            for corner in range(faces.shape[1]):
                keys[cell] = max(keys[cell], position[faces[cell, corner]])
    by_face = group_by(keys, len(position))[1]
    for i in range(len(by_face)):
        keys[i] = levels[by_face[i], 1]
    order = group_by(keys[: len(by_face)], n_columns)[1]
    for i in range(len(order)):
        order[i] = by_face[order[i]]
    return _in_order(levels, faces, position, order)


@kernel
def sort_cells(cells: Complex, n_columns: int) -> Sweep:
    """Sort a leveled complex whose cells are listed. Those that never enter are left out."""
    order = group_by(cells.grades[0][:, 1].copy(), n_columns)[1]
    vertices, position = _in_order(cells.grades[0], np.empty((0, 0), np.int32), order, order)
    order = group_by(cells.grades[1][:, 1].copy(), n_columns)[1]
    if len(cells.grades) > 3:  # the order in which tetrahedra.py paired the cells, which keeps sums short
        order = sort_by_level(cells.grades[1], int64(1))
    edges, position = _in_order(cells.grades[1], cells.faces[1], position, order)
    triangles, position = _after_faces(cells.grades[2], cells.faces[2], position, n_columns)
    tetrahedra = triangles[:0]
    if len(cells.grades) > 3:
        tetrahedra = _after_faces(cells.grades[-1], cells.faces[-1], position, n_columns)[0]
    return Sweep(vertices, edges, triangles, tetrahedra, n_columns)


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
    restart(classes, len(edges), False)
    count = 0
    for edge in range(len(edges)):
        if edges[edge, ROW] <= row:
            a, b = find_root(parent, edges[edge, FACES]), find_root(parent, edges[edge, FACES + 1])
            if a == b:
                flip(classes.living, edge)
            else:
                younger = max(a, b)
                parent[younger] = min(a, b)
                count = _add_bar(bars, count, vertices[younger, COLUMN], edges[edge, COLUMN], younger, edge)
    for vertex in range(len(vertices)):
        if parent[vertex] == vertex and vertices[vertex, ROW] <= row:
            count = _add_bar(bars, count, vertices[vertex, COLUMN], sweep.n_columns, vertex, -1)
    return count


@inner_loop
def cycle_bars(
    cells: np.ndarray,
    above: np.ndarray,
    n_columns: int,
    row: int,
    classes: Classes,
    bars: np.ndarray,
    killed: np.ndarray,
    stop: np.ndarray,
) -> int:
    """Write a row's bars in order of death, once the `cells` that close a cycle have their classes.

    Returns their number, or FULL. If `killed` has room, it marks the cells `above` that end a class.
    """
    count, born, next_cell = 0, 0, 0
    for killer in range(len(above)):
        if above[killer, ROW] > row:
            continue
        while next_cell <= above[killer, above.shape[1] - 1]:
            born += has(classes.living, next_cell)
            next_cell += 1
        if born == classes.counts[DEATHS]:
            continue
        youngest = relate(classes, above[killer, FACES:])
        if youngest == FULL:
            return FULL
        if stop[0]:
            break
        if youngest != NONE:
            count = _add_bar(bars, count, cells[youngest, COLUMN], above[killer, COLUMN], youngest, killer)
            if len(killed):
                killed[killer] = True
    for cell in range(len(cells)):
        if has(classes.living, cell):
            count = _add_bar(bars, count, cells[cell, COLUMN], n_columns, cell, -1)
    return count


@uncounted
def slice_bars(
    sweep: Sweep,
    row: int,
    top_degree: int,
    parent: np.ndarray,
    classes: Classes,
    bars: np.ndarray,
    counts: np.ndarray,
    stop: np.ndarray,
) -> bool:
    """Write and count a row's bars in each degree. Returns False if the classes need a larger pool.

    `parent` and `classes` have room for the cells of any dimension up to `top_degree`.
    """
    counts[0] = component_bars(sweep, row, parent, classes, bars[0])
    cells, above, killed = sweep.edges, sweep.triangles, parent[:0]
    if top_degree == 2:
        killed = parent[: len(above)]
        killed[:] = False
    for degree in range(1, top_degree + 1):
        if degree == 2:
            cells, above = sweep.triangles, sweep.tetrahedra
            restart(classes, len(parent), False)
            for cell in range(len(cells)):
                if cells[cell, ROW] <= row and not killed[cell]:
                    flip(classes.living, cell)
            killed = parent[:0]
        counts[degree] = cycle_bars(cells, above, sweep.n_columns, row, classes, bars[degree], killed, stop)
        if counts[degree] == FULL:
            return False
    return True
