"""Functions of distance: power filtrations on graphs, and codensity and Rips on points."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from emp_core import limits, progress
from emp_core.data.coordinates import EARTH_RADIUS
from emp_core.data.graph import Graph
from emp_core.errors import InputError
from emp_core.functions.attributes import attribute
from emp_core.functions.sources import source_blocks
from emp_core.functions.weights import as_matrix, holds_distances, is_complete
from emp_core.jit import kernel

CODENSITY_NEIGHBORS = 5


@dataclass(frozen=True)
class Joins:
    """The pairs of nodes that a pair function joins, with the triangles that it may bring."""

    pairs: np.ndarray | int  # the edges; or the number of nodes, if all are joined, which halves the room
    sides: np.ndarray | None = None  # (triangles, 3) rows of `edges`; None for the clique complex
    twins: np.ndarray | None = None  # for each node, the one that stands for all at its place
    tetrahedra: np.ndarray | None = None  # (tetrahedra, 4) rows of `sides`, where H2 was asked for

    @property
    def edges(self) -> np.ndarray:
        return _all_pairs(self.pairs) if isinstance(self.pairs, int) else self.pairs


@kernel
def _all_pairs(n_nodes: int) -> np.ndarray:
    pairs, place = np.empty((n_nodes * (n_nodes - 1) // 2, 2), np.int32), 0
    for first in range(n_nodes):
        for second in range(first + 1, n_nodes):
            pairs[place, 0], pairs[place, 1] = first, second
            place += 1
    return pairs


def coordinates(graph: Graph) -> np.ndarray:
    """(nodes, dimensions): the nodes as points. A longitude and a latitude give points in space."""
    if graph.n_nodes == 0:
        return np.empty((0, 1))
    if not graph.coordinate_names:
        raise InputError(
            "codensity, rips and alpha need points: a point cloud, or node attributes that are coordinates. "
            "Choose those on the Data page, or with load(..., points=[...])."
        )
    for name in graph.coordinate_names:
        attribute(graph, "node", name)
    return graph.coordinates


def _traveled(graph: Graph, straight: np.ndarray) -> np.ndarray:
    """Straight distances as they are, or on the globe as those along its surface."""
    if not graph.is_on_globe:
        return straight
    return 2 * EARTH_RADIUS * np.arcsin(np.minimum(straight / (2 * EARTH_RADIUS), 1))


def from_points(graph: Graph, chosen: slice, to: slice = slice(None)) -> np.ndarray:
    """(chosen, to) distances."""
    from scipy.spatial.distance import cdist

    points = coordinates(graph)
    return _traveled(graph, cdist(points[chosen], points[to]))


def to_nearest(graph: Graph, among: np.ndarray | slice, count: int) -> Iterator[np.ndarray]:
    """Each point's distances to the `count` nearest of some points, in blocks of rows."""
    from scipy.spatial import KDTree

    points = coordinates(graph)
    tree = KDTree(points[among])
    steps = (
        50 * count + min(3 ** points.shape[1], tree.n) * points.shape[1]
    )  # a tree fails in high dimensions
    for first, last in progress.blocks(len(points), steps):
        yield _traveled(graph, tree.query(points[first:last], k=range(1, count + 1))[0])


def is_distance_matrix(graph: Graph) -> bool:
    """Whether distances come from the edges, and not from coordinates."""
    has_points = graph.point_columns if graph.weight_kind == "distances" else graph.coordinate_names
    return not has_points and is_complete(graph) and holds_distances(graph)


def codensity(graph: Graph, count: int = CODENSITY_NEIGHBORS) -> np.ndarray:
    count = min(count, graph.n_nodes - 1)
    if count < 1:
        return np.zeros(graph.n_nodes)
    nearest: Iterable[np.ndarray]
    if is_distance_matrix(graph):
        matrix = as_matrix(graph, graph.edge_attributes["weight"])
        matrix.sort(axis=1)
        nearest = [matrix]
    else:
        nearest = to_nearest(graph, slice(None), count + 1)
    return np.concatenate([rows[:, 1 : count + 1].mean(axis=1) for rows in nearest])


def check_pairs(node_counts: np.ndarray) -> None:
    advice = "Use alpha for many points, an edge function for large graphs, or a sample of the data."
    what = "for a power or Rips filtration"
    limits.check_limit(f"nodes in one graph {what}", node_counts.max(initial=0), limits.PAIRED_NODES, advice)
    limits.check_limit(f"pairs of nodes {what}", (node_counts**2).sum() / 2, limits.PAIRS, advice)


def _above_diagonal(matrix: np.ndarray) -> np.ndarray:
    return matrix[~np.tri(len(matrix), matrix.shape[1], dtype=np.bool_)]


def _finite(of_all_pairs: np.ndarray, n_nodes: int) -> tuple[np.ndarray, Joins]:
    joined, everything = np.isfinite(of_all_pairs), Joins(int(n_nodes))
    if joined.all():
        return of_all_pairs, everything
    return of_all_pairs[joined], Joins(everything.edges.compress(joined, axis=0))


def finite_pairs(distances: np.ndarray) -> tuple[np.ndarray, Joins]:
    return _finite(_above_diagonal(distances), len(distances))


def path_lengths(graph: Graph, lengths: np.ndarray) -> Iterator[tuple[slice, np.ndarray]]:
    """Blocks of nodes, with their shortest-path distances to all nodes."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    n = graph.n_nodes
    starts = np.searchsorted(graph.edge_index[:, 0], np.arange(n + 1)).astype(np.int32)
    matrix = csr_array((lengths.copy(), graph.edge_index[:, 1].copy(), starts), shape=(n, n))
    for first, last in source_blocks(graph, passes=30):
        yield slice(first, last), dijkstra(matrix, directed=False, indices=np.arange(first, last))


def all_path_lengths(graph: Graph, lengths: np.ndarray) -> np.ndarray:
    distances = np.empty((graph.n_nodes, graph.n_nodes))
    for rows, found in path_lengths(graph, lengths):
        distances[rows] = found
    return distances


def power(graph: Graph, lengths: np.ndarray | None = None) -> tuple[np.ndarray, Joins]:
    """Shortest-path distances, in hops if there are no `lengths`."""
    return finite_pairs(all_path_lengths(graph, np.ones(graph.n_edges) if lengths is None else lengths))


def power_on(graph: Graph, values: np.ndarray, name: str) -> tuple[np.ndarray, Joins]:
    """With an edge function's values as the lengths. A curvature stands for the length 1 - curvature."""
    lengths = 1 - values if name in ("ollivier_ricci", "weighted_ollivier_ricci") else values
    if (lengths < 0).any():
        raise InputError(
            f"A power filtration needs lengths of 0 or more, and {name} goes down to {values.min():g}."
        )
    return power(graph, lengths)


def rips(graph: Graph) -> tuple[np.ndarray, Joins]:
    blocks = progress.blocks(graph.n_nodes, graph.n_nodes * (10 + coordinates(graph).shape[1]))
    rows = (from_points(graph, slice(first, last), slice(first, None)) for first, last in blocks)
    return _finite(np.concatenate([np.empty(0), *map(_above_diagonal, rows)]), graph.n_nodes)
