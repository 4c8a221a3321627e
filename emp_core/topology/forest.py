"""A basis of a bigraded graph's cycles that serves at every grade, in one pass over the edges.

Edges come in order of height. One that closes a cycle with earlier edges does so from some first row on,
which with its height is the grade of a basis cycle. The earlier edges are kept as a forest with the same
components as theirs in every row. Each link stands for a path, and leads to a vertex of higher priority.
Priorities are scrambled, which keeps the forest about as deep as the logarithm of its size.
"""

import numpy as np

from emp_core.jit import inlined, kernel
from emp_core.topology.columns import add_columns
from emp_core.topology.complexes import NEVER

_SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)


@inlined
def _priority(vertex: int) -> np.uint64:
    mixed = np.uint64(vertex + 1) * _SCRAMBLE
    return (mixed ^ (mixed >> np.uint64(32))) * _SCRAMBLE


@inlined
def _lower_first(u: int, v: int) -> tuple[int, int]:
    return (u, v) if _priority(u) < _priority(v) else (v, u)


@kernel
def closed_cycles(
    n_vertices: int, edges: np.ndarray, levels: np.ndarray, with_coordinates: bool, stop: np.ndarray
) -> tuple[np.ndarray, list[np.ndarray]]:
    """The levels of the basis cycle that each edge closes, or NEVER, and each edge's coordinates.

    A basis cycle has the number of its edge. Any cycle's edges' coordinates add up to its own.
    """
    nothing = np.empty(0, np.int32)
    # Each link: where it leads, from which row its path is there, and the sum of that path's coordinates.
    parent, rows, sums = (
        np.zeros(n_vertices, np.int32),
        np.full(n_vertices, NEVER, np.int32),
        [nothing] * n_vertices,
    )
    # Most sums are empty, and even looking at one counts references, which takes longer than all else.
    has_sum = np.zeros(n_vertices, np.bool_)
    cycles, coordinates = np.full((len(edges), 2), NEVER, np.int32), [nothing] * len(edges)

    def shorten(vertex: int) -> None:
        """Lead a link past those above it that are there no later."""
        while rows[parent[vertex]] <= rows[vertex] < NEVER:
            if has_sum[parent[vertex]]:
                sums[vertex], has_sum[vertex] = add_columns(sums[vertex], sums[parent[vertex]]), True
            parent[vertex] = parent[parent[vertex]]

    def path(u: int, v: int, row: int, total: np.ndarray) -> tuple[int, np.ndarray]:
        """The first row from `row` on in which u and v are joined, or NEVER, and `total` plus the path."""
        while u != v and row != NEVER:
            u, v = _lower_first(u, v)
            shorten(u)
            if has_sum[u]:
                total = add_columns(total, sums[u])
            u, row = parent[u], max(row, rows[u])
        return row, total

    def link(u: int, v: int, row: int, total: np.ndarray) -> None:
        """Add a path from u to v. A vertex keeps the earlier of two links, and hands the later one upward."""
        while u != v and row != NEVER:
            u, v = _lower_first(u, v)
            shorten(u)
            if row < rows[u]:
                (parent[u], rows[u]), (v, row) = (v, row), (parent[u], rows[u])
                if has_sum[u] or len(total):
                    has_sum[u], sums[u], total = len(total) > 0, total, sums[u]
            if has_sum[u]:
                total = add_columns(total, sums[u])
            u = parent[u]

    for edge in range(len(edges)):
        u, v, row = edges[edge, 0], edges[edge, 1], levels[edge, 0]
        closing, total = path(u, v, row, nothing)
        if closing != NEVER:
            cycles[edge, 0], cycles[edge, 1] = closing, levels[edge, 1]
            if with_coordinates:
                coordinates[edge] = add_columns(total, np.full(1, edge, np.int32))
        if closing > row:
            link(u, v, row, coordinates[edge])
        if stop[0]:
            break
    return cycles, coordinates
