"""Breadth-first trees in a graph, and the loops that one more edge closes in them."""

from typing import NamedTuple

import numpy as np

from emp_core.functions.adjacency import Adjacency, adjacency
from emp_core.jit import kernel

VERTEX, PARENT, EDGE, DEPTH = 0, 1, 2, 3  # fields of a tree's row; PARENT is a row, and -1 at a root
LENGTH, CLOSING, FIRST, SECOND, SIGNATURE = 0, 1, 2, 3, 4  # fields of a loop; its two ends are rows
_MANY_LOOPS = 200  # from which sorting them first is quicker than looking at each


@kernel
def _grow(links: Adjacency, roots: np.ndarray, before: int, size: int, row_of: np.ndarray) -> np.ndarray:
    tree, count, row = np.empty((size, 4), np.int32), 0, 0
    for root in roots:
        if row_of[root] >= 0:
            continue
        tree[count, VERTEX], tree[count, PARENT], tree[count, EDGE], tree[count, DEPTH] = root, -1, -1, 0
        row_of[root], count = count, count + 1
        while row < count < size:
            for slot in range(links.starts[tree[row, VERTEX]], links.starts[tree[row, VERTEX] + 1]):
                v, edge = links.neighbors[slot], links.edges[slot]
                if edge < before and row_of[v] < 0 and count < size:
                    tree[count, VERTEX], tree[count, PARENT] = v, row
                    tree[count, EDGE], tree[count, DEPTH] = edge, tree[row, DEPTH] + 1
                    row_of[v], count = count, count + 1
            row += 1
    return tree[:count]


@kernel
def _list_loops(links: Adjacency, signatures: np.ndarray, tree: np.ndarray, row_of: np.ndarray) -> np.ndarray:
    """The loops whose signature is not 0."""
    on_path, ends = np.empty(len(tree), np.int64), 0
    for row in range(len(tree)):
        u, parent = tree[row, VERTEX], tree[row, PARENT]
        on_path[row] = 0 if parent < 0 else on_path[parent] ^ signatures[tree[row, EDGE]]
        ends += links.starts[u + 1] - links.starts[u]
    loops, count = np.empty((ends // 2, 5), np.int64), 0
    for row in range(len(tree)):
        u = tree[row, VERTEX]
        for slot in range(links.starts[u], links.starts[u + 1]):
            other, edge = row_of[links.neighbors[slot]], links.edges[slot]
            if other < 0 or links.neighbors[slot] < u:
                continue
            signature = on_path[row] ^ on_path[other] ^ signatures[edge]
            if signature:
                loop = loops[count]
                loop[LENGTH], loop[CLOSING] = tree[row, DEPTH] + tree[other, DEPTH], edge
                loop[FIRST], loop[SECOND], loop[SIGNATURE] = row, other, signature
                count += 1
    return loops[:count]


@kernel
def _close(tree: np.ndarray, edge: int, first: int, second: int) -> np.ndarray:
    cycle, count = np.empty(tree[first, DEPTH] + tree[second, DEPTH] + 1, np.int32), 1
    cycle[0] = edge
    while first != second:
        first, second = max(first, second), min(first, second)
        cycle[count], first, count = tree[first, EDGE], tree[first, PARENT], count + 1
    return cycle[:count]


class Loop(NamedTuple):
    """An edge, and the paths from its two ends to the root of a tree."""

    length: int
    edge: int
    first: int
    second: int
    tree: np.ndarray

    def cycle(self) -> np.ndarray:
        """Its edges, without those that both paths share."""
        return _close(self.tree, self.edge, self.first, self.second)


class Trees:
    """A search costs what it visits, whatever the size of the graph."""

    def __init__(self, n_vertices: int, ends: np.ndarray) -> None:
        self.ends, self.links = ends, adjacency(n_vertices, ends)
        self._row_of = np.full(n_vertices, -1, np.int32)  # in the tree that is being searched

    def shortest_through(self, edge: int) -> np.ndarray:
        """The shortest cycle in which this edge comes last. There must be one."""
        tree = _grow(self.links, self.ends[edge, :1], int(edge), len(self._row_of), self._row_of)
        other = int(self._row_of[self.ends[edge, 1]])
        self._row_of[tree[:, VERTEX]] = -1
        return _close(tree, int(edge), 0, other)

    def offer(self, roots: np.ndarray, size: int, signatures: np.ndarray, shortest: dict[int, Loop]) -> None:
        """Grow trees of `size` vertices in all, and keep the shortest loop of each signature but 0.

        A loop's signature is the exclusive or of its edges'.
        """
        tree = _grow(self.links, roots, len(self.ends), min(size, len(self._row_of)), self._row_of)
        loops = _list_loops(self.links, signatures, tree, self._row_of)
        self._row_of[tree[:, VERTEX]] = -1
        if len(loops) > _MANY_LOOPS:
            loops = loops[np.argsort(loops[:, LENGTH], kind="stable")]
            loops = loops[np.unique(loops[:, SIGNATURE], return_index=True)[1]]
        for length, edge, first, second, signature in loops.tolist():
            if signature not in shortest or length < shortest[signature].length:
                shortest[signature] = Loop(length, edge, first, second, tree)
