"""Functions of distance: power filtrations on graphs, and codensity and Rips on points."""

from dataclasses import dataclass

import numpy as np

from emp_core import limits
from emp_core.data.graph import Graph
from emp_core.errors import InputError
from emp_core.functions.attributes import attribute
from emp_core.functions.sources import source_blocks

CODENSITY_NEIGHBORS = 5


@dataclass(frozen=True)
class Joins:
    """The pairs of nodes that a pair function joins, with the triangles that it may bring."""

    edges: np.ndarray
    sides: np.ndarray | None = None  # (triangles, 3) rows of `edges`; None for the clique complex
    twins: np.ndarray | None = None  # for each node, the one that stands for all at its place


def coordinates(graph: Graph) -> np.ndarray:
    """(nodes, dimensions): the nodes as points."""
    if graph.n_nodes == 0:
        return np.empty((0, 1))
    if not graph.coordinate_names:
        raise InputError("codensity, rips and alpha need points: a point cloud, or numeric node attributes.")
    return np.column_stack([attribute(graph, "node", name) for name in graph.coordinate_names])


def codensity(graph: Graph) -> np.ndarray:
    from scipy.spatial import KDTree

    points = coordinates(graph)
    if len(points) < 2:
        return np.zeros(len(points))
    distances, _ = KDTree(points).query(points, k=min(CODENSITY_NEIGHBORS + 1, len(points)))
    return distances[:, 1:].mean(axis=1)


def check_pairs(node_counts: np.ndarray) -> None:
    advice = "Use alpha for many points, an edge function for large graphs, or a sample of the data."
    what = "for a power or Rips filtration"
    limits.check_limit(f"nodes in one graph {what}", node_counts.max(initial=0), limits.PAIRED_NODES, advice)
    limits.check_limit(f"pairs of nodes {what}", (node_counts**2).sum() / 2, limits.PAIRS, advice)


def _finite_pairs(distances: np.ndarray) -> tuple[np.ndarray, Joins]:
    joined = np.triu(np.isfinite(distances), 1)
    return distances[joined], Joins(np.ascontiguousarray(np.argwhere(joined), np.int32))


def power(graph: Graph, lengths: np.ndarray | None) -> tuple[np.ndarray, Joins]:
    """Shortest-path distances, in hops if there are no `lengths`."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    n = graph.n_nodes
    starts = np.searchsorted(graph.edge_index[:, 0], np.arange(n + 1)).astype(np.int32)
    weights = np.ones(graph.n_edges) if lengths is None else lengths.copy()
    matrix = csr_array((weights, graph.edge_index[:, 1].copy(), starts), shape=(n, n))
    distances = np.empty((n, n))
    for first, last in source_blocks(graph, passes=30):
        distances[first:last] = dijkstra(matrix, directed=False, indices=np.arange(first, last))
    return _finite_pairs(distances)


def rips(graph: Graph) -> tuple[np.ndarray, Joins]:
    from scipy.spatial.distance import cdist

    points = coordinates(graph)
    return _finite_pairs(cdist(points, points))
