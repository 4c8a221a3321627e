"""Ollivier-Ricci curvature, exactly, from two maximum flows per edge.

Masses are scaled to whole numbers, and what both ends put on the same node stays there. All other mass
moves 1, 2 or 3 hops, so the cheapest transport is the one that saves most on 3. Savings are 0, 1 or 2,
and such a matching is two maximum flows (Kao, Lam, Sung and Ting 2001): one over the pairs that save 2,
and one over the pairs that still save 1 after each end in the first one's minimum cut has paid 1.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from numba import int64, uint32

from emp_core import limits, parallel
from emp_core.data.graph import Graph
from emp_core.functions.adjacency import Adjacency, adjacency, triangles_per_edge
from emp_core.functions.bits import flip, has, highest, words_for
from emp_core.functions.local import degree
from emp_core.jit import inlined, inner_loop, kernel
from emp_core.progress import blocks

SECONDS_A_STEP = 1.5e-9
_STEPS_A_CELL = 1000  # of the sizes that `parallel` goes by
_START = -1
_STEPS_AN_EDGE = 50_000  # always allowed, so that a graph is refused for its density and not its size


class _Side(NamedTuple):
    """The nodes with mass to send, or those with mass to receive."""

    nodes: np.ndarray
    mass: np.ndarray
    left: np.ndarray  # mass not yet in the flow
    reached_from: np.ndarray  # in the search for a path that adds flow
    reached: np.ndarray  # bits
    spare: np.ndarray  # bits: who has mass left


class _Network(NamedTuple):
    """Tables of bits with a row per sender, except for `carried`, which has one per receiver."""

    adjacent: np.ndarray
    near: np.ndarray  # two hops apart
    carried: np.ndarray  # where `flow` is above 0; it is not initialized elsewhere
    flow: np.ndarray


@kernel
def _new_side(size: int) -> _Side:
    table = np.zeros((6, size), np.int64)
    return _Side(table[0], table[1], table[2], table[3], table[4], table[5])


@inlined
def _spread(graph: Adjacency, node: int, each: int, excess: np.ndarray) -> None:
    for slot in range(graph.starts[node], graph.starts[node + 1]):
        excess[graph.neighbors[slot]] += each
    excess[node] += each * (graph.starts[node + 1] - graph.starts[node])


@inner_loop
def _collect(graph: Adjacency, center: int, sign: int, excess: np.ndarray, side: _Side) -> int:
    """Move the nodes around `center` whose excess has this sign into `side`, and count them.

    The center comes last, so that the greedy start serves the small masses before it takes their room.
    """
    count = 0
    for slot in range(graph.starts[center], graph.starts[center + 1] + 1):
        node = center if slot == graph.starts[center + 1] else graph.neighbors[slot]
        if excess[node] * sign > 0:
            side.nodes[count], side.mass[count], excess[node] = node, excess[node] * sign, 0
            count += 1
    return count


@inlined
def _toggle_marks(graph: Adjacency, receivers: np.ndarray, marks: np.ndarray) -> None:
    for j in range(len(receivers)):
        for slot in range(graph.starts[receivers[j]], graph.starts[receivers[j] + 1]):
            marks[graph.neighbors[slot]] ^= 1 << j


@inner_loop
def _connect(
    graph: Adjacency, senders: np.ndarray, receivers: np.ndarray, marks: np.ndarray, network: _Network
) -> None:
    """Find who is one or two hops apart. A node's mark says which of 64 receivers it is next to."""
    for word in range(words_for(len(receivers))):
        group = receivers[64 * word : 64 * word + 64]
        _toggle_marks(graph, group, marks)
        for i in range(len(senders)):
            near = 0
            for slot in range(graph.starts[senders[i]], graph.starts[senders[i] + 1]):
                near |= marks[graph.neighbors[slot]]
            network.adjacent[i, word], network.near[i, word] = marks[senders[i]], near
        _toggle_marks(graph, group, marks)


@inner_loop
def _look_up(closeness: np.ndarray, senders: np.ndarray, receivers: np.ndarray, network: _Network) -> None:
    """`_connect`, from the table of a dense graph."""
    for i in range(len(senders)):
        row = closeness[senders[i]]
        for word in range(words_for(len(receivers))):
            adjacent = near = 0
            for j in range(min(len(receivers), 64 * word + 64) - 1, 64 * word - 1, -1):
                both = int64(row[uint32(receivers[j])])
                adjacent, near = 2 * adjacent + (both & 1), 2 * near + (both >> 1)
            network.adjacent[i, word], network.near[i, word] = adjacent, near


@inlined
def _flow_on(network: _Network, i: int, j: int) -> int:
    return network.flow[i, j] if has(network.carried[j], i) else 0


@inlined
def _add_flow(network: _Network, i: int, j: int, amount: int) -> None:
    before = _flow_on(network, i, j)
    network.flow[i, j] = before + amount
    if (before > 0) != (before + amount > 0):
        flip(network.carried[j], i)


@inlined
def _push(senders: _Side, receivers: _Side, network: _Network, sender: int, receiver: int) -> int:
    """Add what fits along the path that the search found to a sender, and on to a receiver."""
    amount, i = receivers.left[receiver], sender
    while senders.reached_from[i] != _START and amount > 0:
        j = senders.reached_from[i]
        amount, i = min(amount, _flow_on(network, i, j)), receivers.reached_from[j]
    amount = min(amount, senders.left[i])
    if amount == 0:
        return 0
    senders.left[i] -= amount
    receivers.left[receiver] -= amount
    if receivers.left[receiver] == 0:
        flip(receivers.spare, receiver)
    _add_flow(network, sender, receiver, amount)
    i = sender
    while senders.reached_from[i] != _START:
        j = senders.reached_from[i]
        _add_flow(network, i, j, -amount)
        i = receivers.reached_from[j]
        _add_flow(network, i, j, amount)
    return amount


@inlined
def _drain(senders: _Side, receivers: _Side, network: _Network, allowed: np.ndarray, i: int) -> int:
    """Push through one sender to all its receivers with room, until its path is full."""
    added = 0
    for word in range(allowed.shape[1]):
        while allowed[i, word] & receivers.spare[word]:
            j = 64 * word + highest(allowed[i, word] & receivers.spare[word])
            added += _push(senders, receivers, network, i, j)
            if receivers.left[j] > 0:
                return added
    return added


@inlined
def _search(
    senders: _Side, receivers: _Side, network: _Network, allowed: np.ndarray, queue: np.ndarray
) -> int:
    """One breadth-first search from the senders with mass left. Returns the flow that it adds."""
    n_senders, n_words = allowed.shape
    senders.reached[: words_for(n_senders)] = receivers.reached[:n_words] = 0
    added = head = queued = 0
    for i in range(n_senders):
        if senders.left[i] > 0:
            senders.reached_from[i], queue[queued] = _START, i
            flip(senders.reached, i)
            queued += 1
    while head < queued:
        i = int64(queue[head])
        head += 1
        added += _drain(senders, receivers, network, allowed, i)
        for word in range(n_words):
            while allowed[i, word] & ~receivers.reached[word]:
                j = 64 * word + highest(allowed[i, word] & ~receivers.reached[word])
                receivers.reached_from[j] = i
                flip(receivers.reached, j)
                for back in range(network.carried.shape[1]):
                    while network.carried[j, back] & ~senders.reached[back]:
                        other = 64 * back + highest(network.carried[j, back] & ~senders.reached[back])
                        senders.reached_from[other], queue[queued] = j, other
                        flip(senders.reached, other)
                        queued += 1
    return added


@inner_loop
def _maximum_flow(
    senders: _Side, receivers: _Side, network: _Network, allowed: np.ndarray, queue: np.ndarray
) -> int:
    """The most mass that `allowed` pairs can move. Senders not reached and receivers reached form the cut."""
    (n_senders, n_receivers), n_words = network.flow.shape, allowed.shape[1]
    network.carried[:] = receivers.spare[:n_words] = 0
    for j in range(n_receivers):
        receivers.left[j] = receivers.mass[j]
        flip(receivers.spare, j)
    total = 0
    for i in range(n_senders):  # a greedy start leaves little to search for
        senders.left[i], senders.reached_from[i] = senders.mass[i], _START
        total += _drain(senders, receivers, network, allowed, i)
    before = -1
    while total > before:
        before = total
        total += _search(senders, receivers, network, allowed, queue)
    return total


@inner_loop
def _cheapest_transport(senders: _Side, receivers: _Side, network: _Network, queue: np.ndarray) -> int:
    cost = -_maximum_flow(senders, receivers, network, network.adjacent, queue)
    still_saving = network.near
    for i in range(len(still_saving)):
        cost += 3 * senders.mass[i]
        for word in range(still_saving.shape[1]):
            unpaid, adjacent = ~receivers.reached[word], network.adjacent[i, word]
            if has(senders.reached, i):
                still_saving[i, word] = adjacent | (network.near[i, word] & unpaid)
            else:
                still_saving[i, word] = adjacent & unpaid
    return cost - _maximum_flow(senders, receivers, network, still_saving, queue)


@kernel
def _curvatures(
    graph: Adjacency, closeness: np.ndarray, edges: np.ndarray, out: np.ndarray, stop: np.ndarray
) -> None:
    starts, n = graph.starts, len(graph.starts) - 1
    senders, receivers = _new_side(n), _new_side(n)
    excess, marks, queue = np.zeros(n, np.int64), np.zeros(n, np.int64), np.empty(n, np.int32)
    space, flows = np.empty((3, 0), np.int64), np.empty(0, np.int64)
    for edge in range(len(edges)):
        u, v = edges[edge, 0], edges[edge, 1]
        if starts[u + 1] - starts[u] < starts[v + 1] - starts[v]:
            u, v = v, u
        degree_u, degree_v = int64(starts[u + 1] - starts[u]), int64(starts[v + 1] - starts[v])
        _spread(graph, u, degree_v, excess)
        _spread(graph, v, -degree_u, excess)
        rows = _collect(graph, u, int64(1), excess, senders)
        columns = _collect(graph, v, int64(-1), excess, receivers)
        n_words = max(rows * words_for(columns), columns * words_for(rows))
        if space.shape[1] < n_words:
            space = np.empty((3, 2 * n_words), np.int64)
        if len(flows) < rows * columns:
            flows = np.empty(rows * columns, np.int64)
        network = _Network(
            space[0, : rows * words_for(columns)].reshape(rows, words_for(columns)),
            space[1, : rows * words_for(columns)].reshape(rows, words_for(columns)),
            space[2, : columns * words_for(rows)].reshape(columns, words_for(rows)),
            flows[: rows * columns].reshape(rows, columns),
        )
        if len(closeness):
            _look_up(closeness, senders.nodes[:rows], receivers.nodes[:columns], network)
        else:
            _connect(graph, senders.nodes[:rows], receivers.nodes[:columns], marks, network)
        out[edge] = 1 - _cheapest_transport(senders, receivers, network, queue) / (2 * degree_u * degree_v)
        if stop[0]:
            break


def _is_dense(n_nodes: int, n_edges: int) -> bool:
    return n_edges > max(n_nodes**2 / 64, 8 * n_nodes)


def _closeness(graph: Graph) -> np.ndarray:
    """For all pairs of a dense graph: 1 if they are joined, plus 2 if they have a neighbor in common."""
    n = graph.n_nodes if _is_dense(graph.n_nodes, graph.n_edges) else 0
    joined, table = np.zeros((n, n), np.float32), np.empty((n, n), np.uint8)
    if n:
        joined[*graph.edge_index.T] = joined[*graph.edge_index.T[::-1]] = 1
    for first, last in blocks(n, n * n / 100):
        table[first:last] = joined[first:last] + 2 * (joined[first:last] @ joined > 0)
    return table


def _is_plain(degrees: np.ndarray, shared: np.ndarray) -> np.ndarray:
    """Whether an edge leads to a leaf, or joins two nodes with the same neighbors."""
    return (degrees.min(axis=1) == 1) | (shared == degrees.max(axis=1) - 1)


def transport_steps(n_nodes: int, edges: np.ndarray) -> np.ndarray:
    """Roughly, for each edge. It is 0 where no flow is needed."""
    degrees = np.bincount(edges.ravel(), minlength=n_nodes)
    onward = np.bincount(edges.ravel(), degrees[edges[:, ::-1]].ravel(), n_nodes) / np.maximum(degrees, 1)
    shared, ends = triangles_per_edge(n_nodes, edges), degrees[edges]
    is_swapped = ends[:, 0] < ends[:, 1]
    large, small = np.where(is_swapped, edges.T[::-1], edges.T)
    senders = degrees[large] - shared
    receivers = degrees[small] - np.where(ends[:, 0] == ends[:, 1], shared, 0)
    linking = 2 * receivers * onward[small] + senders * np.ceil(receivers / 64) * onward[large]
    return np.where(_is_plain(ends, shared), 0, 6 * degrees[large] + linking + 40 * (senders + receivers))


def ollivier_ricci(graph: Graph) -> np.ndarray:
    steps = transport_steps(graph.n_nodes, graph.edge_index)
    advice = "Use forman_ricci or jaccard, or keep only the strongest edges."
    most = max(limits.TRANSPORT_STEPS, _STEPS_AN_EDGE * graph.n_edges)
    limits.check_limit("steps for ollivier_ricci on so dense a graph", steps.sum(), most, advice)
    degrees = degree(graph)[graph.edge_index]
    largest = 8 * degrees[steps > 0].prod(axis=1).max(initial=0)
    limits.check_limit("bytes for ollivier_ricci between two hubs", largest, limits.FEATURE_BYTES, advice)
    # A leaf sends its mass two hops, to its neighbor's other neighbors. Twins pass theirs along their edge.
    values = np.where(degrees.min(axis=1) == 1, 1, (degrees[:, 0] + 1) / 2) / degrees.max(axis=1)
    if not steps.any():
        return values
    edges, found = graph.edge_index[steps > 0], np.empty(np.count_nonzero(steps))
    fill = partial(_curvatures, adjacency(graph.n_nodes, graph.edge_index), _closeness(graph))
    chunks = parallel.split(SECONDS_A_STEP * steps[steps > 0])
    calls = [partial(fill, edges[chunk], found[chunk]) for chunk in chunks]
    parallel.kernels(calls, size=steps.sum() / _STEPS_A_CELL)
    values[steps > 0] = found
    return values
