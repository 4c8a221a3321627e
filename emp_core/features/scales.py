"""Where an axis of distances ends: at the last scale at which something happens.

The largest distance is no guide. A ring has filled long before, and one stray point makes it huge.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from emp_core import progress
from emp_core.data.dataset import Dataset
from emp_core.data.graph import Graph
from emp_core.functions.adjacency import group_by
from emp_core.functions.registry import FUNCTIONS, Function
from emp_core.functions.values import computed
from emp_core.jit import kernel
from emp_core.topology.complexes import Complex, single_offsets, to_levels
from emp_core.topology.grading import bifiltration, graded
from emp_core.topology.persistence import BIRTH, DEATH, find_root
from emp_core.topology.slices import row_barcodes

_SHARES = (0.25, 0.5, 0.75, 1.0)  # of the points, which the other function has let in
_MOST_GRAPHS = 12
_MOST_JOINED_POINTS = 300  # where all pairs are joined, a sample of this many shows the large scales
_SCALES = 2 ** (-np.arange(240, -1, -1) / 12)  # that are tried, as shares of the largest distance
_LASTING = 1.3  # a hole's death over its birth. Four points in a square reach 1.41.
_FEWEST_FOR_CAVITIES = 20  # points
_PAST_CAVITY = 1.05  # since a sample's cavity may fill a little sooner
_NEARLY_ALL = 0.9
_ROOM = 2  # lesser events are waited for, up to this many times the last one that matters
_WORTH_CUTTING = 0.7  # an axis that would keep more than this share of its length stays whole


class _Events(NamedTuple):
    """The scales at which things happen in one slice."""

    deaths: np.ndarray  # of all components and holes
    last_hole: float  # the death of the last hole that lasts, or 0
    joined: float  # from here, one component has nearly all points


def _sampled(cells: Complex, most: int) -> Complex:
    """A clique complex on `most` of its vertices, spread from the most central to the most remote."""
    count = len(cells.grades[0])
    if not cells.cliques or count <= most:
        return cells
    remoteness, kept = np.zeros((2, count)), np.zeros(count, bool)
    for total, ends in zip(remoteness, cells.edges.T, strict=True):
        np.add.at(total, ends, cells.grades[1][:, 1])  # bincount would copy both arrays
    kept[np.argsort(remoteness.sum(axis=0))[np.linspace(0, count - 1, most).astype(int)]] = True
    among = kept[cells.edges[:, 0]] & kept[cells.edges[:, 1]]
    edges = (np.cumsum(kept, dtype=np.int32) - np.int32(1))[cells.edges[among]]
    grades = (cells.grades[0][kept], cells.grades[1][among], *cells.grades[2:])
    return cells._replace(grades=grades, faces=(cells.faces[0], edges, *cells.faces[2:]))


@kernel
def _joining_level(leveled: Complex, row: int) -> int:
    """The first level of the scale at which one component has nearly all of a row's vertices, or the last."""
    vertices, levels, edges = leveled.grades[0], leveled.grades[1], leveled.faces[1]
    parent, sizes = np.arange(len(vertices)).astype(np.int32), np.ones(len(vertices), np.int64)
    needed, level = _NEARLY_ALL * np.count_nonzero(vertices[:, 0] <= row), 0
    for edge in group_by(levels[:, 1].copy(), len(_SCALES))[1]:
        if levels[edge, 0] <= row and needed > 1:
            u, v, level = (
                find_root(parent, edges[edge, 0]),
                find_root(parent, edges[edge, 1]),
                levels[edge, 1],
            )
            if u != v:
                parent[u], sizes[v] = v, sizes[u] + sizes[v]
            if sizes[v] >= needed:
                break
    return level


def _slices(cells: Complex, scales: np.ndarray) -> Iterator[_Events]:
    """For a complex that is graded by another function, and then by the scale."""
    entries = cells.grades[0][:, 0]
    rows = np.unique(np.quantile(entries, _SHARES, method="higher"))
    leveled = to_levels(cells, [rows, np.append(scales[:-1], np.inf)])
    barcodes = row_barcodes(leveled, single_offsets(leveled), (len(rows), len(scales)), (0, 1))
    for row in range(len(rows)):
        components, holes = (
            barcodes.bars[barcodes.starts[k] : barcodes.starts[k + 1]] for k in barcodes.of_row[0, :, row]
        )
        ends = np.concatenate([components[:, DEATH], holes[:, DEATH]])
        births, deaths = scales[holes[holes[:, DEATH] < len(scales)][:, [BIRTH, DEATH]]].T
        last_hole = deaths[deaths >= _LASTING * births].max(initial=0.0)
        yield _Events(scales[ends[ends < len(scales)]], last_hole, scales[_joining_level(leveled, row)])


def _typical_graphs(data: Dataset, function: Function) -> list[Dataset]:
    """A few, from that with the shortest distances to that with the longest, whatever their order."""
    if len(data) == 1:
        return [data]
    spans = np.array([entry.values.max(initial=0.0) for entry in computed(data, function)])
    ranked = np.lexsort((data.sizes[:, 0], spans))[np.count_nonzero(spans == 0) :]
    chosen = ranked[np.unique(np.linspace(0, len(ranked) - 1, _MOST_GRAPHS).astype(int))]
    return [Dataset([data[int(index)]]) for index in chosen]


def _last_cavity(graph: Graph, entries: np.ndarray) -> float:
    """The radius at which the last lasting cavity of a cloud in space fills, or 0. A sample tells."""
    if graph.kind != "points" or graph.n_nodes < _FEWEST_FOR_CAVITIES or graph.coordinates.shape[1] != 3:
        return 0.0
    points = graph.coordinates
    chosen = np.lexsort((*points.T, entries))
    chosen = chosen[np.unique(np.linspace(0, len(points) - 1, _MOST_JOINED_POINTS).astype(int))]
    attributes = dict(zip("xyz", points[chosen].T.copy(), strict=True)) | {"entry": entries[chosen]}
    sample = Graph(
        range(len(chosen)), graph.edge_index, attributes, kind="points", point_columns=tuple("xyz")
    )
    module, rows = bifiltration(sample, "node:entry", "alpha"), np.unique(np.quantile(entries, _SHARES))
    births, deaths = np.concatenate([module.barcode((row, 0), (0, 1), 2).intervals for row in rows]).T
    return deaths[deaths >= _LASTING * births].max(initial=0.0)


def search_seconds(data: Dataset) -> float:
    """A rough time for `last_scale`, where all pairs are joined."""
    pairs = np.minimum(data.sizes[:, 0], _MOST_JOINED_POINTS) ** 2 / 2
    return min(len(data), _MOST_GRAPHS) * float(np.mean(4e-4 + 3e-7 * pairs))


def last_scale(
    data: Dataset, others: Sequence[Function], function: Function, scale: str, largest: float
) -> float:
    """The end of `function`'s axis, whose `largest` value is given. The last of `others` lets points in."""
    if largest == 0:
        return 0.0
    if any(each.counts_neighbors for each in others):  # it too lets the crowded points in first
        others = [FUNCTIONS["codensity"]] if function.needs == "points" else []
    scales, events, cavities = largest * _SCALES, list[_Events](), [0.0]
    for graph in _typical_graphs(data, function):
        progress.report(1.0, "Finding the scales")
        cells, _ = graded(graph, [*others[-1:], function], True, scale)
        if not others:
            cells = cells.regraded(*(np.pad(grades, ((0, 0), (1, 0))) for grades in cells.grades))
        events += _slices(_sampled(cells, _MOST_JOINED_POINTS), scales)
        if radius := _last_cavity(graph[0], cells.grades[0][:, 0]):
            unit = computed(graph, function)[0].values.max() if scale == "graph" else 1.0
            cavities.append(_PAST_CAVITY * radius * (1 if function.follows_order else 2) / unit)
    limit = _ROOM * max(max(each.last_hole, each.joined) for each in events)
    deaths = np.concatenate([each.deaths for each in events])
    last = deaths[deaths <= limit].max(initial=max(cavities))
    return float(last) if scales[0] < last < _WORTH_CUTTING * largest else largest
