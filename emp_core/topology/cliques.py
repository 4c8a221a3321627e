"""The triangles of a clique complex, all of them or just those that its module needs."""

import numpy as np
from numba import bool_, int64

from emp_core import limits, parallel
from emp_core.functions.adjacency import Adjacency, adjacency, group_by, upward_adjacency, visit_triangles
from emp_core.functions.bits import has, words_for
from emp_core.jit import inner_loop, kernel, uncounted
from emp_core.topology.complexes import NEVER, Complex, single_offsets
from emp_core.topology.lunes import join_by_edges, join_by_nodes, new_edge_rows, new_node_rows

NO_LUNES = -2
_DENSE = 3  # edges a node, from which lunes can pay for their tables
_TABLE_BYTES_AN_EDGE = 256


@kernel
def sort_by_level(levels: np.ndarray, major: int) -> np.ndarray:
    """The cells that ever enter, by their level on axis `major` and then on the other one."""
    keys, top_minor, top_major = np.empty(len(levels), np.int32), 0, 0
    for cell in range(len(levels)):
        keys[cell] = levels[cell, 1 - major]
        if keys[cell] != NEVER:
            top_minor, top_major = max(top_minor, keys[cell]), max(top_major, levels[cell, major])
    order = group_by(keys, top_minor + 1)[1]
    for position in range(len(order)):
        keys[position] = levels[order[position], major]
    final = group_by(keys[: len(order)], top_major + 1)[1]
    for position in range(len(order)):
        final[position] = order[final[position]]
    return final


@inner_loop
def _node_axis(cells: Complex) -> int:
    """An axis on which every edge enters with its later end, or -1."""
    vertices, levels, edges = cells.grades[0], cells.grades[1], cells.faces[1]
    for axis in range(2):
        for edge in range(len(edges)):
            later = max(vertices[edges[edge, 0], axis], vertices[edges[edge, 1], axis])
            if levels[edge, axis] != later and levels[edge, axis] != NEVER:
                break
        else:
            return axis
    return -1


@uncounted
def suits_lunes(n: int, n_edges: int, bits_a_pair: int) -> bool:
    return n_edges > _DENSE * n and n * n * bits_a_pair // 8 < _TABLE_BYTES_AN_EDGE * n_edges


@uncounted
def lune_axis(cells: Complex) -> int:
    """The `_node_axis` of a complex that is dense enough for lunes, or else NO_LUNES."""
    n, n_edges = len(cells.grades[0]), len(cells.faces[1])
    if not suits_lunes(n, n_edges, int64(1)):
        return NO_LUNES
    axis = _node_axis(cells)
    return axis if axis >= 0 or suits_lunes(n, n_edges, int64(32)) else NO_LUNES


@kernel
def _edges_to(graph: Adjacency, tails: np.ndarray, heads: np.ndarray) -> np.ndarray:
    """The edge from each tail to its head."""
    n = len(graph.starts) - 1
    (starts, order), edge_to, found = group_by(tails, n), np.empty(n, np.int32), np.empty_like(tails)
    for node in range(n):
        for slot in range(graph.starts[node], graph.starts[node + 1]):
            edge_to[graph.neighbors[slot]] = graph.edges[slot]
        for slot in range(starts[node], starts[node + 1]):
            found[order[slot]] = edge_to[heads[order[slot]]]
    return found


@kernel
def _lune_triangles(
    cells: Complex, axis: int, order: np.ndarray, limit: int, stop: np.ndarray
) -> tuple[np.ndarray, list[int]]:
    """For each edge in order, the apex of the triangle that it cancels against, or -1. Then the other
    triangles, each as its edge's position and its apex. `axis` is that of `_node_axis`.
    """
    n, edges, levels = len(cells.grades[0]), cells.faces[1], cells.grades[1]
    nodes, number = sort_by_level(cells.grades[0], max(axis, 0)), np.empty(n, np.int32)
    rows, apexes = np.empty(len(nodes), np.int32), np.empty(n + 1, np.int32)
    for position, node in enumerate(nodes):
        number[node], rows[position] = position, cells.grades[0][node, max(axis, 0)]
    by_nodes = new_node_rows(rows if axis >= 0 else rows[:0])
    by_edges = new_edge_rows(0 if axis >= 0 else len(nodes))
    partners, others = np.full(len(order), -1, np.int32), [0] * 0
    for position, edge in enumerate(order):
        u, v = int64(number[edges[edge, 0]]), int64(number[edges[edge, 1]])
        if axis >= 0:
            count, cancels = join_by_nodes(by_nodes, u, v, apexes)
        else:
            count, cancels = join_by_edges(by_edges, u, v, int64(levels[edge, 0]), apexes)
        if cancels:
            partners[position] = nodes[apexes[0]]
        for i in range(cancels, count):
            others.append(position)
            others.append(nodes[apexes[i]])
        if stop[0] or len(others) > 2 * limit:
            break
    return partners, others


@kernel
def _collapse(
    cells: Complex, axis: int, wanted: np.ndarray, limit: int, stop: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The edges' levels and the triangles' sides of a small subcomplex with the same module.

    An edge and the triangle that it cancels against are both left out, unless a triangle that stays has
    that edge, or its two ends are a row of `wanted`. Going from the last edge to the first settles this in
    one pass.
    """
    n, edges = len(cells.grades[0]), cells.faces[1]
    order = sort_by_level(cells.grades[1], 1 - max(axis, 0))
    partners, others = _lune_triangles(cells, axis, order, limit, stop)
    levels, needed = np.full((len(edges), 2), NEVER, np.int32), np.zeros((n, words_for(n)), np.int64)
    kept, triangles = [0] * 0, [0] * 0  # a triangle is its edge's place in `kept`, and its apex
    for row in range(len(wanted)):
        needed[wanted[row, 0], wanted[row, 1] >> 6] |= 1 << (wanted[row, 1] & 63)
    for position in range(len(order) - 1, -1, -1):
        edge, before = order[position], len(triangles)
        u, v = edges[edge, 0], edges[edge, 1]
        while len(others) and others[-2] == position:
            triangles.append(len(kept))
            triangles.append(others.pop())
            others.pop()
        if partners[position] >= 0:
            if len(triangles) == before and not has(needed[u], v) and not has(needed[v], u):
                continue
            triangles.append(len(kept))
            triangles.append(partners[position])
        for slot in range(before + 1, len(triangles), 2):
            apex = triangles[slot]
            needed[u, apex >> 6] |= 1 << (apex & 63)
            needed[v, apex >> 6] |= 1 << (apex & 63)
        kept.append(edge)
        levels[edge, 0], levels[edge, 1] = cells.grades[1][edge, 0], cells.grades[1][edge, 1]
    return levels, _sides_of(n, edges, kept, triangles)


@kernel
def _sides_of(n_vertices: int, edges: np.ndarray, kept: list[int], triangles: list[int]) -> np.ndarray:
    """The sides of `_collapse`'s triangles, earliest first."""
    ends, count = np.empty((len(kept), 2), np.int32), len(triangles) // 2
    for place, edge in enumerate(kept):
        ends[place, 0], ends[place, 1] = edges[edge, 0], edges[edge, 1]
    sides, corners = np.empty((count, 3), np.int32), np.empty((3, count), np.int32)
    for i in range(count):
        place, apex = triangles[-2 * i - 2], triangles[-2 * i - 1]
        sides[i, 2], corners[0, i], corners[1, i], corners[2, i] = (
            kept[place],
            ends[place, 0],
            ends[place, 1],
            apex,
        )
    graph = adjacency(n_vertices, ends)
    for end in range(2):
        for i, place in enumerate(_edges_to(graph, corners[end], corners[2])):
            sides[i, end] = kept[place]
    return sides


@kernel
def all_triangles(n_vertices: int, edges: np.ndarray, levels: np.ndarray, limit: int) -> np.ndarray:
    """The three edges of every triangle whose edges all enter. Past `limit`, the rows are empty."""
    kept, ends, count = np.empty(len(edges), np.int32), np.empty((len(edges), 2), np.int32), 0
    for edge in range(len(edges)):
        kept[count], ends[count, 0], ends[count, 1] = edge, edges[edge, 0], edges[edge, 1]
        count += levels[edge, 0] != NEVER
    upward, scratch = upward_adjacency(n_vertices, ends[:count]), np.empty(n_vertices, np.int32)
    for slot in range(count):
        upward.edges[slot] = kept[upward.edges[slot]]
    sides = np.empty(
        (min(4 * count, limit), 3), np.int32
    )  # enough for most graphs, which saves a second pass
    total = visit_triangles(upward, scratch, kept[:0], sides)
    if total > limit:
        return np.empty((total, 0), np.int32)  # raising here would leak the arrays
    if total > len(sides):
        sides = np.empty((total, 3), np.int32)
        visit_triangles(upward, scratch, kept[:0], sides)
    return sides[:total]


def may_be_dense(offsets: np.ndarray) -> bool | None:
    """Whether a batch can use lunes: True, or None, with which a kernel is compiled without them.

    That halves the wait for the very first picture, which is of a sparse graph.
    """
    sizes = np.diff(offsets, axis=0)
    return bool((sizes[:, 1] > _DENSE * sizes[:, 0]).any()) or None


@kernel
def _filled(
    cells: Complex, wanted: np.ndarray, lunes: bool | None, limit: int, stop: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The edges' levels, and the triangles' sides."""
    n, edges = len(cells.grades[0]), cells.faces[1]
    if lunes is not None:  # numba leaves out only a branch that tests None alone
        axis = lune_axis(cells)
        if axis != NO_LUNES:
            return _collapse(cells, axis, wanted, limit, stop)
    return cells.grades[1], all_triangles(n, edges, cells.grades[1], limit)


@kernel
def latest_of(levels: np.ndarray, faces: np.ndarray) -> np.ndarray:
    """The levels of cells that enter with their last faces."""
    latest = np.zeros((len(faces), 2), np.int32)
    for cell in range(len(faces)):
        for corner in range(faces.shape[1]):
            for axis in range(2):
                latest[cell, axis] = max(latest[cell, axis], levels[faces[cell, corner], axis])
    return latest


@kernel
def fill_cliques(
    cells: Complex, wanted: np.ndarray, lunes: bool | None, limit: int, stop: np.ndarray
) -> Complex:
    """`with_triangles` for kernels. The caller must check the number of triangles against `limit`."""
    if not cells.cliques:
        return cells
    levels, sides = _filled(cells, wanted, lunes, limit, stop)
    grades = cells.grades[0], levels, latest_of(levels, sides if len(sides) <= limit else sides[:0])
    faces = cells.faces[0], cells.faces[1], sides
    return Complex(grades + cells.grades[3:], faces + cells.faces[3:], bool_(False), None)


def check_triangles(count: int) -> None:
    advice = (
        "Use a lower resolution, thresholds that stop earlier, or leave the triangles out (cliques=False)."
    )
    limits.check_limit("triangles", count, limits.TRIANGLES, advice)


def list_triangles(n_vertices: int, edges: np.ndarray, present: np.ndarray) -> np.ndarray:
    """The three edges of every triangle among the edges that are `present`."""
    levels = np.where(present, 0, NEVER).astype(np.int32).repeat(2).reshape(-1, 2)
    sides = all_triangles(n_vertices, edges, levels, limits.TRIANGLES)
    check_triangles(len(sides))
    return sides


def with_triangles(cells: Complex) -> Complex:
    """A leveled complex with the same module, whose triangles are listed."""
    if not cells.cliques:
        return cells
    return parallel.stoppable(with_triangles_keeping, cells, cells.edges[:0], size=cells.size)


def with_triangles_keeping(cells: Complex, wanted: np.ndarray, stop: np.ndarray) -> Complex:
    """For a clique complex, with the edges between the (edges, 2) `wanted` vertices not left out."""
    filled = fill_cliques(cells, wanted, may_be_dense(single_offsets(cells)), limits.TRIANGLES, stop)
    check_triangles(len(filled.faces[2]))
    return filled
