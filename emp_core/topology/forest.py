"""A basis of a bigraded graph's cycles that serves at every grade, in one pass over the edges.

Edges come in order of height. One that closes a cycle with earlier edges does so from some first row on,
which with its height is the grade of a basis cycle. The earlier edges are kept as a forest with the same
components as theirs in every row. Each link stands for a path, and leads to a vertex of higher priority.
Priorities are scrambled, which keeps the forest about as deep as the logarithm of its size.
"""

from typing import NamedTuple

import numpy as np

from emp_core.jit import inlined, kernel
from emp_core.topology.columns import add_columns
from emp_core.topology.complexes import NEVER

_SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)


class _Forest(NamedTuple):
    parent: np.ndarray
    rows: np.ndarray  # from which each link's path is there; NEVER at a root
    sums: list[np.ndarray]  # of the coordinates of the edges on each link's path


@inlined
def _priority(vertex: int) -> np.uint64:
    mixed = np.uint64(vertex + 1) * _SCRAMBLE
    return (mixed ^ (mixed >> np.uint64(32))) * _SCRAMBLE


@kernel
def _shorten(forest: _Forest, vertex: int) -> None:
    """Lead a link past those above it that are there no later."""
    parent, rows, sums = forest
    while rows[parent[vertex]] <= rows[vertex] < NEVER:
        sums[vertex] = add_columns(sums[vertex], sums[parent[vertex]])
        parent[vertex] = parent[parent[vertex]]


@kernel
def _path(forest: _Forest, u: int, v: int, row: int, total: np.ndarray) -> tuple[int, np.ndarray]:
    """The first row from `row` on in which u and v are joined, or NEVER, and `total` plus that path's sum."""
    parent, rows, sums = forest
    while u != v and row != NEVER:
        u, v = (u, v) if _priority(u) < _priority(v) else (v, u)
        _shorten(forest, u)
        u, row, total = parent[u], max(row, rows[u]), add_columns(total, sums[u])
    return row, total


@kernel
def _link(forest: _Forest, u: int, v: int, row: int, total: np.ndarray) -> None:
    """Add a path from u to v. A vertex keeps the earlier of two links, and hands the later one upward."""
    parent, rows, sums = forest
    while u != v and row != NEVER:
        u, v = (u, v) if _priority(u) < _priority(v) else (v, u)
        _shorten(forest, u)
        if row < rows[u]:
            (parent[u], rows[u], sums[u]), (v, row, total) = (v, row, total), (parent[u], rows[u], sums[u])
        u, total = parent[u], add_columns(total, sums[u])


@kernel
def closed_cycles(
    n_vertices: int, edges: np.ndarray, levels: np.ndarray, with_coordinates: bool, stop: np.ndarray
) -> tuple[np.ndarray, list[np.ndarray]]:
    """The levels of the basis cycle that each edge closes, or NEVER, and each edge's coordinates.

    A basis cycle has the number of its edge. Any cycle's edges' coordinates add up to its own.
    """
    nothing = np.empty(0, np.int32)
    forest = _Forest(
        np.zeros(n_vertices, np.int32), np.full(n_vertices, NEVER, np.int32), [nothing] * n_vertices
    )
    cycles, coordinates = np.full((len(edges), 2), NEVER, np.int32), [nothing] * len(edges)
    for edge in range(len(edges)):
        u, v, row = edges[edge, 0], edges[edge, 1], levels[edge, 0]
        own = np.full(1, edge, np.int32) if with_coordinates else nothing
        closing, total = _path(forest, u, v, row, own)
        if closing != NEVER:
            cycles[edge, 0], cycles[edge, 1], coordinates[edge] = closing, levels[edge, 1], total
        if closing > row:
            _link(forest, u, v, row, coordinates[edge])
        if stop[0]:
            break
    return cycles, coordinates
