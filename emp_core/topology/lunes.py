"""The few triangles of a dense clique complex that give it its H1 module.

Edges come in order of height. The *lune* of an edge uv holds the nodes that earlier edges join to both u
and v, and each node w of it makes a triangle uvw in some row. If an edge of the lune joins w to a node z by
that row, the tetrahedron uvwz writes the boundary of uvw as that of uvz and two earlier triangles. So one
triangle is enough for each component that is born in the lune, and most lunes have one component (Koyama,
Mémoli, Robins and Turner 2023 have the case of one parameter).
"""

from typing import NamedTuple

import numpy as np

from emp_core.functions.bits import flip, highest, words_for
from emp_core.jit import inlined, inner_loop, kernel
from emp_core.topology.complexes import NEVER


class NodeRows(NamedTuple):
    """The graph so far, where an edge's row is that of its later end. Nodes are numbered by their row."""

    joined: np.ndarray  # each node's neighbors, as bits
    rows: np.ndarray
    in_by_row: np.ndarray  # for each node, how many nodes are in by its row
    unseen: np.ndarray  # scratch sets: the part of a lune that no triangle accounts for yet,
    settled: np.ndarray  # the part that one does,
    waiting: np.ndarray  # and the nodes that a flood has still to leave from


class EdgeRows(NamedTuple):
    """The graph so far, where each edge has a row of its own."""

    rows: np.ndarray  # (nodes, nodes), NEVER where there is no edge yet
    due: np.ndarray  # scratch: the row of each node's triangle,
    unseen: np.ndarray  # and the same, but NEVER once a triangle accounts for it


@kernel
def new_node_rows(rows: np.ndarray) -> NodeRows:
    """`rows` ascends."""
    n, words = len(rows), words_for(len(rows))
    in_by_row, scratch = np.empty(n, np.int32), np.zeros((3, words), np.int64)
    for node in range(n - 1, -1, -1):
        in_by_row[node] = in_by_row[node + 1] if node + 1 < n and rows[node + 1] == rows[node] else node + 1
    return NodeRows(np.zeros((n, words), np.int64), rows, in_by_row, scratch[0], scratch[1], scratch[2])


@inlined
def _lowest(first: np.ndarray, second: np.ndarray) -> int:
    """The lowest node in both sets, or -1."""
    for word in range(len(first)):
        both = first[word] & second[word]
        if both:
            return 64 * word + highest(both & -both)
    return -1


@inlined
def _take_lowest(nodes: np.ndarray) -> int:
    node = _lowest(nodes, nodes)
    if node >= 0:
        flip(nodes, node)
    return node


@inlined
def components(joined: np.ndarray, unseen: np.ndarray, waiting: np.ndarray, firsts: np.ndarray) -> int:
    """Write the first node of each component among the `unseen` nodes, and count them."""
    node, count = -1, 0
    for word in range(len(waiting)):
        waiting[word] = 0
    while True:
        if node < 0:
            node = firsts[count] = _take_lowest(unseen)
            count += node >= 0
        if node < 0:
            return count
        left = 0
        for word in range(len(unseen)):
            waiting[word] |= joined[node, word] & unseen[word]
            unseen[word] &= ~joined[node, word]
            left |= unseen[word]
        if not left:
            return count
        node = _take_lowest(waiting)


@inlined
def below(word: int, count: int) -> int:
    """One word of the set of the first `count` nodes."""
    return -1 if count >= 64 * word + 64 else (1 << (count & 63)) - 1


@inner_loop
def _starts_component(graph: NodeRows, u: int, v: int, start: int, n_in: int) -> bool:
    """Flood the lune's first `n_in` nodes from `start`. True if it meets none that is accounted for."""
    joined, unseen, settled, waiting = graph.joined, graph.unseen, graph.settled, graph.waiting
    words, node = words_for(n_in), start
    for word in range(words):
        settled[word] = joined[u, word] & joined[v, word] & ~unseen[word] & below(word, n_in)
        waiting[word] = 0
    flip(unseen, start)
    while node >= 0:
        met = 0
        for word in range(words):
            met |= joined[node, word] & settled[word]
            waiting[word] |= joined[node, word] & unseen[word] & below(word, n_in)
        for word in range(len(unseen)):
            unseen[word] &= ~joined[node, word]
        if met:
            return False
        node = _take_lowest(waiting[:words])
    return True


@inner_loop
def join_by_nodes(graph: NodeRows, u: int, v: int, apexes: np.ndarray) -> tuple[int, bool]:
    """Add an edge, and write the third corner of each triangle that it needs.

    Returns their number, and whether the first one has the edge's own grade.
    """
    joined, unseen, late = graph.joined, graph.unseen, max(u, v)
    first, count, left = _lowest(joined[u], joined[v]), 0, 0
    if first >= 0:
        apexes[0], count = first, 1
        flip(joined[first], first)
        for word in range(len(unseen)):
            unseen[word] = joined[u, word] & joined[v, word] & ~joined[first, word]
            left |= unseen[word]
        flip(joined[first], first)
    while left:
        node = _lowest(unseen, unseen)
        if node < 0:
            break
        apexes[count] = node
        count += _starts_component(graph, u, v, node, graph.in_by_row[max(node, late)])
    flip(joined[u], v)
    flip(joined[v], u)
    return count, 0 <= first < graph.in_by_row[late]


@kernel
def new_edge_rows(n_nodes: int) -> EdgeRows:
    rows = np.full((n_nodes, n_nodes), NEVER, np.int32)
    return EdgeRows(rows, np.empty(n_nodes, np.int32), np.empty(n_nodes, np.int32))


@inner_loop
def join_by_edges(graph: EdgeRows, u: int, v: int, row: int, apexes: np.ndarray) -> tuple[int, bool]:
    """The same for an edge with a row of its own. It looks one step from a node, and does not flood."""
    rows, due, unseen = graph
    never, own_row, count, lowest = np.int32(NEVER), np.int32(row), 0, np.int32(NEVER)
    for z in range(len(due)):
        due[z] = unseen[z] = max(own_row, rows[u, z], rows[v, z])
        lowest = min(lowest, due[z])
    cancels = lowest == row
    while lowest != never:
        node = 0
        while unseen[node] != lowest:
            node += 1
        met, next_lowest, unseen[node] = False, never, never
        due[node] = never
        for z in range(len(due)):
            link = rows[node, z]
            met |= (unseen[z] == never) & (max(due[z], link) <= lowest)
            unseen[z] = never if link <= due[z] else unseen[z]
            next_lowest = min(next_lowest, unseen[z])
        due[node], apexes[count], lowest = lowest, node, next_lowest
        count += not met
    rows[u, v] = rows[v, u] = row
    return count, cancels
