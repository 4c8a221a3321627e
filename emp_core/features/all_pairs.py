"""The EMP paper's distance between all graphs of a collection: millions of very small transports.

Matching two bars saves what both would pay to reach the diagonal, less the distance between them. The most
that can be saved is an assignment with multiplicities, solved by shortest paths (Jonker and Volgenant 1987).
`distances.wasserstein` gives the same for one pair, at any order and for mean diagrams too.
"""

from typing import NamedTuple

import numpy as np
from numba import int64

from emp_core import limits, parallel
from emp_core.data.dataset import Dataset
from emp_core.features.grid import Grid
from emp_core.features.summaries import Sampling
from emp_core.jit import inner_loop, kernel
from emp_core.topology.persistence import BIRTH, DEATH
from emp_core.topology.slices import COUNT, Barcodes, row_barcodes

_START = -1
_STEP_SECONDS = 2e-9  # a transport takes about the cube of its points in steps


class _Scratch(NamedTuple):
    """One diagram's points send, and the other's receive. The last receiver is the diagonal."""

    cost: np.ndarray  # (senders, receivers)
    flow: np.ndarray
    room: np.ndarray  # the rest are by receiver
    price: np.ndarray
    distance: np.ndarray
    is_settled: np.ndarray
    sender: np.ndarray  # on the shortest path to it
    before: np.ndarray  # the receiver that this sender would leave


@inner_loop
def _nearest_room(work: _Scratch, first: int, n_receivers: int) -> int:
    """The end of the cheapest path from sender `first`, on which earlier senders may move on."""
    for j in range(n_receivers):
        work.distance[j], work.is_settled[j] = work.cost[first, j] - work.price[j], False
        work.sender[j], work.before[j] = first, _START
    while True:
        nearest = n_receivers - 1
        for j in range(n_receivers - 1):
            if not work.is_settled[j] and work.distance[j] < work.distance[nearest]:
                nearest = j
        if work.room[nearest] > 0:
            return nearest
        work.is_settled[nearest] = True
        for i in range(first):
            if work.flow[i, nearest] == 0:
                continue
            so_far = work.distance[nearest] - work.cost[i, nearest] + work.price[nearest]
            for j in range(n_receivers):
                onward = so_far + work.cost[i, j] - work.price[j]
                if not work.is_settled[j] and onward < work.distance[j]:
                    work.distance[j], work.sender[j], work.before[j] = onward, i, nearest


@inner_loop
def _send(work: _Scratch, first: int, supply: int, n_receivers: int) -> int:
    """As much of the supply as fits along one cheapest path. Returns that amount."""
    last = _nearest_room(work, first, n_receivers)
    for j in range(n_receivers):
        if work.is_settled[j]:
            work.price[j] += work.distance[j] - work.distance[last]
    amount, j = min(supply, work.room[last]), last
    while work.before[j] != _START:
        amount, j = min(amount, work.flow[work.sender[j], work.before[j]]), work.before[j]
    work.room[last] -= amount
    j = last
    while j != _START:
        work.flow[work.sender[j], j] += amount
        if work.before[j] != _START:
            work.flow[work.sender[j], work.before[j]] -= amount
        j = work.before[j]
    return amount


@inner_loop
def _take_excess(bars: np.ndarray, sign: int, excess: np.ndarray, out: np.ndarray) -> int:
    """Move into `out` the points of which this diagram has more than the other, and count them."""
    count = 0
    for bar in range(len(bars)):
        birth, death = bars[bar, BIRTH], bars[bar, DEATH]
        if sign * excess[birth, death] > 0:
            out[count, BIRTH], out[count, DEATH], out[count, COUNT] = (
                birth,
                death,
                sign * excess[birth, death],
            )
            excess[birth, death] = 0
            count += 1
    return count


@inner_loop
def _without_common(
    ours: np.ndarray, theirs: np.ndarray, excess: np.ndarray, rest: np.ndarray
) -> tuple[int, int]:
    """Write into `rest` the bars that each has beyond the other's, and count them. `excess` stays all 0."""
    for bar in range(len(ours)):
        excess[ours[bar, BIRTH], ours[bar, DEATH]] += ours[bar, COUNT]
    for bar in range(len(theirs)):
        excess[theirs[bar, BIRTH], theirs[bar, DEATH]] -= theirs[bar, COUNT]
    return _take_excess(ours, int64(1), excess, rest[0]), _take_excess(theirs, int64(-1), excess, rest[1])


@inner_loop
def _transport(senders: np.ndarray, receivers: np.ndarray, ends: np.ndarray, work: _Scratch) -> float:
    diagonal, total = len(receivers), 0.0
    for j in range(diagonal):
        work.room[j], work.price[j] = receivers[j, COUNT], 0.0
    work.room[diagonal], work.price[diagonal] = 2**62, 0.0
    for i in range(len(senders)):
        birth, death = ends[senders[i, BIRTH]], ends[senders[i, DEATH]]
        for j in range(diagonal):
            other_birth, other_death = ends[receivers[j, BIRTH]], ends[receivers[j, DEATH]]
            apart = max(abs(birth - other_birth), abs(death - other_death))
            work.cost[i, j], work.flow[i, j] = apart - (other_death - other_birth) / 2, 0
        work.cost[i, diagonal], work.flow[i, diagonal] = (death - birth) / 2, 0
        supply = senders[i, COUNT]
        while supply > 0:
            supply -= _send(work, i, supply, diagonal + 1)
    for j in range(diagonal):
        total += receivers[j, COUNT] * (ends[receivers[j, DEATH]] - ends[receivers[j, BIRTH]]) / 2
    for i in range(len(senders)):
        for j in range(diagonal + 1):
            total += work.flow[i, j] * work.cost[i, j]
    return total


@kernel
def _from_graph(
    barcodes: Barcodes, ends: np.ndarray, most: int, graph: int, start: int, stop: int
) -> np.ndarray:
    """To the graphs `start` .. `stop`. No barcode has more than `most` distinct bars."""
    bars, starts, of_row, _ = barcodes
    whole, real = np.zeros((3, most + 1), np.int64), np.zeros((2, most + 1))
    cost, flow = np.empty((most, most + 1)), np.empty((most, most + 1), np.int64)
    work = _Scratch(cost, flow, whole[0], real[0], real[1], np.zeros(most + 1, np.bool_), whole[1], whole[2])
    excess, rest = np.zeros((len(ends), len(ends)), np.int64), np.empty((2, most, 3), np.int64)
    out = np.zeros(stop - start)
    for other in range(start, stop):
        known, distance = (0, 0), 0.0
        for row in range(of_row.shape[2]):
            pair = int(of_row[graph, 0, row]), int(of_row[other, 0, row])
            if pair != known:
                ours = bars[starts[pair[0]] : starts[pair[0] + 1]]
                theirs = bars[starts[pair[1]] : starts[pair[1] + 1]]
                senders, receivers = _without_common(ours, theirs, excess, rest)
                known, distance = pair, _transport(rest[0, :senders], rest[1, :receivers], ends, work)
            out[other - start] += distance
    return out


def summed_wasserstein(
    data: Dataset, grid: Grid, degree: int, cliques: bool = True, n_jobs: int | None = None
) -> np.ndarray:
    """(graphs, graphs): the 1-Wasserstein distances between the slices' diagrams, summed over the slices."""
    rows, columns = grid.shape
    barcodes = row_barcodes(*grid.leveled(data, cliques, degree=degree), (rows, columns), (degree,))
    ends, sizes = Sampling(grid.oriented[1]).ends, np.diff(barcodes.starts)
    most, typical = int(sizes.max()), float(np.mean((sizes[barcodes.of_row] + 2.0) ** 3))
    limits.check_limit("bytes of costs", 16 * most**2, limits.FEATURE_BYTES, "Use a lower resolution.")
    step = max(1, int(parallel.CHUNK_SECONDS / (_STEP_SECONDS * rows * typical)))
    spans = [
        (graph, start, min(start + step, graph))
        for graph in range(len(data))
        for start in range(0, graph, step)
    ]
    tasks = ((barcodes, ends, most, *span) for span in spans)
    distances = np.zeros((len(data), len(data)))
    results = parallel.run(_from_graph, tasks, len(spans), n_jobs, "Matching diagrams")
    for (graph, start, stop), found in zip(spans, results, strict=True):
        distances[graph, start:stop] = distances[start:stop, graph] = found
    return distances
