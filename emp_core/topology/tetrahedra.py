"""The triangles and tetrahedra of a clique complex: all of them, or just those that its H2 module needs.

This is lunes.py one dimension up. A node w of an edge's lune has a lune of its own: its earlier neighbors
there. Each of those makes a tetrahedron with the triangle's grade, and one for each component is enough.
"""

from typing import NamedTuple

import numpy as np
from numba import int64

from emp_core import limits, parallel
from emp_core.data.simplices import faces_among
from emp_core.functions.adjacency import group_by
from emp_core.functions.bits import flip, has, highest, words_for
from emp_core.jit import inlined, kernel
from emp_core.topology.cliques import (
    all_triangles,
    check_triangles,
    latest_of,
    lune_axis,
    sort_by_level,
    with_triangles,
    with_triangles_keeping,
)
from emp_core.topology.complexes import NEVER, Complex
from emp_core.topology.lunes import below, components

_ADVICE = "Leave H2 out, or use fewer nodes or thresholds that stop earlier."
_MOST_FOR_LUNES = 4_000  # nodes, since they take a table of all pairs


class _Graph(NamedTuple):
    """The edges that are left on the way from the last to the first. Nodes are numbered by their row."""

    joined: np.ndarray  # each node's neighbors, as bits
    position: np.ndarray  # (nodes, nodes): each edge's place in the order
    needs_edge: np.ndarray  # by that place
    needs_apex: np.ndarray  # a triangle is a bit in the row of its last edge
    unseen: np.ndarray  # scratch sets
    waiting: np.ndarray


@inlined
def _need_triangle(graph: _Graph, a: int, b: int, c: int) -> None:
    ab, ac, bc = graph.position[a, b], graph.position[a, c], graph.position[b, c]
    last = max(ab, ac, bc)
    apex = c if last == ab else b if last == ac else a
    graph.needs_apex[last, apex >> 6] |= 1 << (apex & 63)


@inlined
def _components(graph: _Graph, lune: np.ndarray, apex: int, firsts: np.ndarray) -> int:
    """Among the apex's earlier neighbors in the lune."""
    n_words = (apex >> 6) + 1
    for word in range(n_words):
        graph.unseen[word] = lune[word] & graph.joined[apex, word] & below(word, apex)
    return components(graph.joined, graph.unseen[:n_words], graph.waiting[:n_words], firsts)


@inlined
def _add_doubtful(joined: np.ndarray, lune: np.ndarray, first: int, nodes: np.ndarray) -> None:
    """The lune's nodes that are not joined to its `first`, and their neighbors. Others have one component."""
    for word in range(len(lune)):
        apart = lune[word] & ~joined[first, word]
        nodes[word] |= apart
        while apart:
            node = 64 * word + highest(apart)
            apart ^= 1 << (node & 63)
            if node == first:
                continue
            for other in range(word, len(lune)):
                nodes[other] |= joined[node, other] & lune[other]


@kernel
def _needed_cells(
    ends: np.ndarray, rows: np.ndarray, wanted: np.ndarray, limit: int, stop: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Which of the edges stay, and the corners of the triangles and of the tetrahedra that do.

    A cell and the one above it that it cancels against are both left out, unless a later cell needs them.
    """
    n, n_words = len(rows), words_for(len(rows))
    scratch, firsts = np.zeros((4, n_words), np.int64), np.empty(n + 1, np.int64)
    graph = _Graph(
        np.zeros((n, n_words), np.int64),
        np.empty((n, n), np.int32),
        np.zeros(len(ends), np.bool_),
        np.zeros((len(ends), n_words), np.int64),
        scratch[0],
        scratch[1],
    )
    for edge in range(len(ends)):
        for u, v in ((ends[edge, 0], ends[edge, 1]), (ends[edge, 1], ends[edge, 0])):
            flip(graph.joined[u], v)
            graph.position[u, v] = edge
    for row in range(len(wanted)):
        _need_triangle(graph, wanted[row, 0], wanted[row, 1], wanted[row, 2])

    lune, apexes, triangles, tetrahedra = scratch[2], scratch[3], [0] * 0, [0] * 0
    for edge in range(len(ends) - 1, -1, -1):
        u, v, first = ends[edge, 0], ends[edge, 1], -1
        flip(graph.joined[u], v)
        flip(graph.joined[v], u)
        for word in range(n_words - 1, -1, -1):
            lune[word] = graph.joined[u, word] & graph.joined[v, word]
            first = 64 * word + highest(lune[word] & -lune[word]) if lune[word] else first
        graph.needs_edge[edge] |= first < 0 or rows[first] > rows[max(u, v)]
        for word in range(n_words):
            apexes[word] = graph.needs_apex[edge, word] & lune[word]
        if first >= 0:
            _add_doubtful(graph.joined, lune, int64(first), apexes)
        for word in range(n_words - 1, -1, -1):
            while apexes[word]:
                w = int64(64 * word + highest(apexes[word]))
                flip(apexes, w)
                count = _components(graph, lune, w, firsts)
                cancels = not graph.needs_edge[edge] if w == first else count == 1
                if cancels and not has(graph.needs_apex[edge], w):
                    continue
                triangles.extend((u, v, w))
                for side in (edge, int64(graph.position[u, w]), int64(graph.position[v, w])):
                    graph.needs_edge[side] = True
                for z in firsts[:count]:
                    tetrahedra.extend((u, v, w, z))
                    apexes[z >> 6] |= 1 << (z & 63)
                    for a, b in ((u, v), (u, w), (v, w)):
                        _need_triangle(graph, a, b, z)
        if stop[0] or len(tetrahedra) > 4 * limit:
            break
    return graph.needs_edge, np.array(triangles).reshape(-1, 3), np.array(tetrahedra).reshape(-1, 4)


def _collapsed(cells: Complex, axis: int, wanted: np.ndarray, stop: np.ndarray) -> tuple[np.ndarray, ...]:
    """The edges' levels, and the faces of the triangles and of the tetrahedra."""
    nodes, order = sort_by_level(cells.grades[0], axis), sort_by_level(cells.grades[1], 1 - axis)
    number = np.empty(len(cells.grades[0]), np.int64)
    number[nodes] = np.arange(len(nodes))
    ends, rows = number[cells.edges[order]], cells.grades[0][nodes, axis]
    stays, triangles, tetrahedra = _needed_cells(ends, rows, number[wanted], limits.DENSE_TETRAHEDRA, stop)
    limits.check_limit(
        "tetrahedra for H2 of a dense graph", len(tetrahedra), limits.DENSE_TETRAHEDRA, _ADVICE
    )
    triangles, tetrahedra = triangles[::-1], tetrahedra[::-1]  # earliest first, so that pairs cancel at once
    if stop[0]:
        triangles, tetrahedra = triangles[:0], tetrahedra[:0]
    kept, levels = order[stays], np.full_like(cells.grades[1], NEVER)
    levels[kept] = cells.grades[1][kept]
    return levels, kept[faces_among(ends[stays], triangles)], faces_among(triangles, tetrahedra)


@kernel
def _all_tetrahedra(edges: np.ndarray, sides: np.ndarray, limit: int, stop: np.ndarray) -> np.ndarray:
    """The four triangles of every tetrahedron abcd, from the triangles ab-d, ac-d and bc-d of each abc."""
    bases, apexes = np.empty(len(sides), np.int32), np.zeros(len(sides), np.int32)
    for triangle in range(len(sides)):
        for side in sides[triangle]:
            apexes[triangle] = max(apexes[triangle], edges[side, 0], edges[side, 1])
        for side in sides[triangle]:
            if max(edges[side, 0], edges[side, 1]) < apexes[triangle]:
                bases[triangle] = side
    starts, order = group_by(bases, len(edges))
    n_nodes = apexes.max() + 1 if len(sides) else 0
    on_side, seen_from, found = np.empty((n_nodes, 2), np.int32), np.full((n_nodes, 2), -1), [np.int32(0)] * 0
    for triangle in range(len(sides)):
        for corner, side in enumerate(sides[triangle]):
            for other in order[starts[side] : starts[side + 1]]:
                apex = apexes[other]
                if corner < 2:
                    on_side[apex, corner], seen_from[apex, corner] = other, triangle
                elif seen_from[apex, 0] == seen_from[apex, 1] == triangle:
                    found.extend((np.int32(triangle), on_side[apex, 0], on_side[apex, 1], other))
        if stop[0] or len(found) > 4 * limit:
            break
    return np.array(found).reshape(-1, 4)


def _checked_tetrahedra(edges: np.ndarray, sides: np.ndarray, stop: np.ndarray) -> np.ndarray:
    walls = _all_tetrahedra(edges, sides, limits.TETRAHEDRA, stop)
    limits.check_limit("tetrahedra for H2", len(walls), limits.TETRAHEDRA, _ADVICE)
    return walls


def list_tetrahedra(edges: np.ndarray, sides: np.ndarray) -> np.ndarray:
    """The four triangles of every tetrahedron of a clique complex."""
    return parallel.stoppable(_checked_tetrahedra, edges, sides, size=len(sides))


def _check_size(cells: Complex) -> None:
    n, edges = len(cells.grades[0]), cells.edges[cells.grades[1][:, 0] != NEVER]
    limits.check_limit("nodes for H2", n, limits.CAVITY_NODES, _ADVICE)
    most_triangles = (np.minimum(*np.bincount(edges.ravel())[edges.T]) - 1).sum() / 3
    limits.check_limit("possible triangles for H2", most_triangles, limits.CAVITY_TRIANGLES, _ADVICE)


def _with_tetrahedra(cells: Complex, wanted: np.ndarray, stop: np.ndarray) -> Complex:
    _check_size(cells)
    n, axis, levels = len(cells.grades[0]), lune_axis(cells), cells.grades[1]
    if axis >= 0 and n <= _MOST_FOR_LUNES:
        levels, sides, walls = _collapsed(cells, axis, wanted, stop)
    else:
        sides = all_triangles(n, cells.edges, levels, limits.TRIANGLES)
        check_triangles(len(sides))
        walls = _checked_tetrahedra(cells.edges, sides, stop)
    triangles = latest_of(levels, sides)
    grades = cells.grades[0], levels, triangles, latest_of(triangles, walls)
    return Complex(grades, (*cells.faces[:2], sides, walls), False)


def listed(cells: Complex, degree: int, stop: np.ndarray, wanted: np.ndarray | None = None) -> Complex:
    """A leveled complex with the same module, whose cells are listed up to one dimension above the degree.

    It keeps the cells of that degree whose vertices are the rows of `wanted`.
    """
    if degree == 0 or not cells.cliques:
        assert degree < len(cells.grades) - 1, "H2 needs a complex that was graded with its tetrahedra"
        return cells
    wanted = np.empty((0, degree + 1), np.int32) if wanted is None else wanted.astype(np.int32)
    return (with_triangles_keeping if degree == 1 else _with_tetrahedra)(cells, wanted, stop)


def work_of(cells: Complex, degree: int) -> float:
    """About how many cells a kernel will meet, for `parallel.kernels`."""
    return cells.size**1.5 / 8 if degree == 2 and cells.cliques else cells.size


def listed_for(cells: Complex, degree: int) -> Complex:
    """`listed`, in such a way that Stop ends it."""
    if degree == 1:
        return with_triangles(cells)  # which compiles less
    return parallel.stoppable(listed, cells, degree, size=work_of(cells, degree) if degree else 0)
