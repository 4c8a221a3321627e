"""The barcode of one slice: the kernel behind Betti grids, every summary and every slice line.

H0 is union-find with the elder rule. For H1, an edge that closes a cycle gives birth to a class, and
every edge keeps its cycle's class as a sum of living classes. A triangle whose three sums do not cancel
kills the youngest class left over.
"""

from typing import NamedTuple

import numpy as np

from emp_core.functions.adjacency import group_by
from emp_core.functions.bits import flip, has
from emp_core.jit import inlined, inner_loop, kernel, uncounted
from emp_core.topology.classes import DEATHS, FULL, NONE, Classes, relate, restart
from emp_core.topology.complexes import Complex

ROW, COLUMN, CELL, FACES = 0, 1, 2, 3  # fields of a cell in a Sweep; its faces come last
BIRTH, DEATH, CREATOR, KILLER = 0, 1, 2, 3  # fields of a bar


class Sweep(NamedTuple):
    """Cells in the order of their columns. Faces are positions in that order, the youngest last."""

    vertices: np.ndarray
    edges: np.ndarray
    triangles: np.ndarray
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
def cycle_bars(sweep: Sweep, row: int, classes: Classes, bars: np.ndarray, stop: np.ndarray) -> int:
    """Write the H1 bars of a row after `component_bars`, in order of death. Returns their number, or FULL."""
    edges, triangles = sweep.edges, sweep.triangles
    count, born, next_edge = 0, 0, 0
    for triangle in range(len(triangles)):
        if triangles[triangle, ROW] > row:
            continue
        while next_edge <= triangles[triangle, FACES + 2]:
            born += has(classes.living, next_edge)
            next_edge += 1
        if born == classes.counts[DEATHS]:
            continue
        youngest = relate(classes, triangles[triangle, FACES:])
        if youngest == FULL:
            return FULL
        if stop[0]:
            break
        if youngest != NONE:
            count = _add_bar(
                bars, count, edges[youngest, COLUMN], triangles[triangle, COLUMN], youngest, triangle
            )
    for edge in range(len(edges)):
        if has(classes.living, edge):
            count = _add_bar(bars, count, edges[edge, COLUMN], sweep.n_columns, edge, -1)
    return count


@uncounted
def slice_bars(
    sweep: Sweep,
    row: int,
    top_degree: int,
    parent: np.ndarray,
    classes: Classes,
    bars: np.ndarray,
    stop: np.ndarray,
) -> tuple[int, int]:
    """Write a row's bars into bars[0] and bars[1], and count them. After FULL, retry with a larger pool."""
    components = component_bars(sweep, row, parent, classes, bars[0])
    return components, cycle_bars(sweep, row, classes, bars[1], stop) if top_degree > 0 else 0
