"""Functions of the nodes that are marked by a label or a name: `near`, `share` and `from`.

A collection is worked on as one large graph, since many small ones would each cost a call.
"""

from collections import Counter
from typing import NamedTuple

import numpy as np

from emp_core import limits, progress
from emp_core.data.dataset import Dataset
from emp_core.data.graph import Graph, is_numeric
from emp_core.errors import InputError
from emp_core.functions import attributes, distances
from emp_core.functions.weights import holds_distances

MOST_LABELS = 8
_RAREST = 0.1  # of the graphs, that a common label is in
_CATEGORIES = 50  # text with more distinct values names things, and does not sort them
_NUMBERED_KINDS = ("label", "atomic_number")


def as_number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return np.nan


def with_value(data: Dataset, column: str, value: str) -> np.ndarray:
    number = as_number(value)
    columns = (attributes.stored(graph, "node", column) for graph in data)
    return np.concatenate([each == (number if is_numeric(each) else value) for each in columns])


def _with_name(graph: Graph, name: str) -> np.ndarray:
    for names in (graph.nodes, graph.captions):
        marked = np.array([str(each) == name for each in names], bool)
        if marked.any() or graph.n_nodes == 0:
            return marked
    examples = ", ".join(repr(str(each)) for each in graph.captions[:3])
    raise InputError(f"{attributes.subject(graph)} has no node {name!r}. Its first ones are {examples}.")


class _Union(NamedTuple):
    """All graphs as one. An edge is one hop long, unless its graph holds distances."""

    ends: np.ndarray
    lengths: np.ndarray
    graph_of_edge: np.ndarray
    graph_of_node: np.ndarray
    has_distances: np.ndarray  # of each graph


def _union(data: Dataset) -> _Union:
    graph_of_node, graph_of_edge = (np.arange(len(data)).repeat(counts) for counts in data.sizes.T)
    lengths, has_distances = np.ones(len(graph_of_edge)), np.array([*map(holds_distances, data)], bool)
    for i in np.flatnonzero(has_distances).tolist():
        lengths[data.edge_offsets[i] : data.edge_offsets[i + 1]] = data[i].edge_attributes["weight"]
    ends = data.edge_index + data.node_offsets[graph_of_edge, None]
    return _Union(ends.astype(np.int32), lengths, graph_of_edge, graph_of_node, has_distances)


def _clouds(data: Dataset) -> list[tuple[Graph, slice]]:
    """The bare clouds, which are complete graphs of distances too, with their places among all nodes."""
    starts = data.node_offsets
    return [(each, slice(starts[i], starts[i + 1])) for i, each in enumerate(data) if each.kind == "points"]


def _longest_step(graph: Graph) -> float:
    if graph.kind == "points" and graph.n_nodes:
        return float(np.linalg.norm(np.ptp(distances.coordinates(graph), axis=0))) or 1.0
    if holds_distances(graph):
        return float(graph.edge_attributes["weight"].max(initial=0)) or 1.0
    return 1.0


def unreached(data: Dataset) -> np.ndarray:
    """For each graph, a distance longer than any path in it. It stands for no path at all."""
    return data.sizes[:, 0] * np.array([*map(_longest_step, data)])


def _distance_to(data: Dataset, marked: np.ndarray) -> np.ndarray:
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    union, n = _union(data), len(marked)
    starts = np.searchsorted(union.ends[:, 0], np.arange(n + 1)).astype(np.int32)
    matrix = csr_array((union.lengths, union.ends[:, 1].copy(), starts), shape=(n, n))
    found = np.full(n, np.inf)
    if marked.any():
        found = dijkstra(matrix, directed=False, indices=np.flatnonzero(marked), min_only=True)
        for cloud, nodes in _clouds(data):
            if marked[nodes].any():
                found[nodes] = np.concatenate([*distances.to_nearest(cloud, marked[nodes], 1)])[:, 0]
    return np.minimum(found, unreached(data)[union.graph_of_node])


def near(data: Dataset, column: str, value: str) -> np.ndarray:
    return _distance_to(data, with_value(data, column, value))


def from_node(data: Dataset, name: str) -> np.ndarray:
    return _distance_to(data, np.concatenate([_with_name(graph, name) for graph in data]))


def _preference(lengths: np.ndarray, shortest: np.ndarray, scale: np.ndarray | float) -> np.ndarray:
    """exp(-length / scale), over that of the node's shortest edge, so that an outlier's are not all 0."""
    return np.exp((shortest - lengths) / np.where(np.greater(scale, 0), scale, 1.0))


def _share_in_cloud(cloud: Graph, shares: np.ndarray) -> np.ndarray:
    limits.check_limit(
        "points for share", cloud.n_nodes, limits.SHARE_POINTS, "Use near, or a sample of the points."
    )
    shortest = distances.codensity(cloud, 1)
    for _ in range(2):
        moved = np.empty(len(shares))
        for first, last in progress.blocks(len(shares), 10 * len(shares)):
            lengths = distances.from_points(cloud, slice(first, last))
            np.fill_diagonal(lengths[:, first:], np.inf)
            chances = _preference(lengths, shortest[first:last, None], shortest.mean())
            moved[first:last] = chances @ shares / chances.sum(axis=1)
        shares = (shares + moved) / 2
    return shares


def share(data: Dataset, column: str, value: str) -> np.ndarray:
    """The chance that a lazy walk from the node is on one with the value after two steps.

    Among distances, an edge's chance falls by e for each mean distance from a node to its nearest one.
    """
    union, marked = _union(data), with_value(data, column, value).astype(float)
    tails, heads, n = union.ends.ravel(), union.ends[:, ::-1].ravel(), len(marked)
    chances = np.ones(len(tails))
    if union.has_distances.any():
        lengths, shortest = union.lengths.repeat(2), np.full(n, np.inf)
        np.minimum.at(shortest, tails, lengths)
        is_joined = shortest < np.inf
        graphs = union.graph_of_node[is_joined]
        scales = np.bincount(graphs, shortest[is_joined]) / np.maximum(np.bincount(graphs), 1)
        chances = _preference(lengths, shortest[tails], scales[union.graph_of_node[tails]])
    shares, totals = marked, np.bincount(tails, chances, n)
    for _ in range(2):
        moved = np.bincount(tails, chances * shares[heads], n)
        shares = (shares + np.divide(moved, totals, out=shares.copy(), where=totals > 0)) / 2
    for cloud, nodes in _clouds(data):
        if cloud.n_nodes > 1:
            shares[nodes] = _share_in_cloud(cloud, marked[nodes])
    return shares


def _labels_in(data: Dataset, column: str) -> list[tuple[int, str]]:
    """The common values of a column that sorts nodes into kinds, with their counts."""
    columns = [graph.node_attributes.get(column) for graph in data if graph.n_nodes]
    nodes, graphs = Counter[object](), Counter[object]()
    for values in columns:
        if values is None or (is_numeric(values) and column not in _NUMBERED_KINDS):
            return []
        listed = [value for value in values.tolist() if value == value and value not in (None, "")]
        nodes.update(listed)
        graphs.update(set(listed))
    is_naming = len(nodes) > _CATEGORIES and column not in _NUMBERED_KINDS
    if len(nodes) < 2 or is_naming or 2 * len(nodes) > nodes.total():
        return []
    common = [value for value, count in nodes.items() if count > 1 and graphs[value] >= _RAREST * len(data)]
    texts = [value if isinstance(value, str) else repr(value).removesuffix(".0") for value in common]
    return [(nodes[value], text) for value, text in zip(common, texts, strict=True)]


def common_labels(data: Dataset) -> list[str]:
    """Up to eight `COLUMN=VALUE`, the commonest first. A column that only renames another is left out."""
    found, seen = [], set()
    texts = {
        name for graph in data for name, values in graph.node_attributes.items() if not is_numeric(values)
    }
    for column in sorted(data.attribute_names("node"), key=lambda name: name not in texts):  # C before 6
        if "=" in column or f"node:{column}" in data.constant_attributes:
            continue
        for count, text in _labels_in(data, column):
            marked = np.packbits(with_value(data, column, text)).tobytes()
            if marked not in seen and not text.endswith(":desc"):
                seen.add(marked)
                found.append((-count, f"{column}={text}"))
    return [label for _, label in sorted(found)[:MOST_LABELS]]
