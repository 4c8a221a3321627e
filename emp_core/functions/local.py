"""Functions that look no further than a node's or an edge's neighbors."""

import numpy as np

from emp_core.data.graph import Graph
from emp_core.errors import InputError
from emp_core.functions.adjacency import triangles_per_edge
from emp_core.functions.attributes import attribute, subject


def degree(graph: Graph) -> np.ndarray:
    return np.bincount(graph.edge_index.ravel(), minlength=graph.n_nodes).astype(float)


def sum_at_nodes(graph: Graph, edge_values: np.ndarray) -> np.ndarray:
    return np.bincount(graph.edge_index.ravel(), np.repeat(edge_values, 2), graph.n_nodes).astype(float)


def triangles(graph: Graph) -> np.ndarray:
    return triangles_per_edge(graph.n_nodes, graph.edge_index)


def _end_degrees(graph: Graph) -> np.ndarray:
    return degree(graph)[graph.edge_index].sum(axis=1)


def weighted_degree(graph: Graph) -> np.ndarray:
    return sum_at_nodes(graph, attribute(graph, "edge", "weight"))


def _records_at(graph: Graph, end: int) -> np.ndarray:
    records = graph.edge_records
    if len(records.ends) and not records.is_directed:
        raise InputError(f"{subject(graph)} has edges without a direction, so use degree.")
    return np.bincount(records.ends[:, end], minlength=graph.n_nodes).astype(float)


def out_degree(graph: Graph) -> np.ndarray:
    return _records_at(graph, 0)


def in_degree(graph: Graph) -> np.ndarray:
    return _records_at(graph, 1)


def clustering(graph: Graph) -> np.ndarray:
    degrees = degree(graph)
    return sum_at_nodes(graph, triangles(graph)) / np.maximum(degrees * (degrees - 1), 1)


def core_number(graph: Graph) -> np.ndarray:
    import igraph

    return np.array(igraph.Graph(graph.n_nodes, graph.edge_index).coreness(), float)


def forman_ricci(graph: Graph) -> np.ndarray:
    return 4 - _end_degrees(graph) + 3 * triangles(graph)


def jaccard(graph: Graph) -> np.ndarray:
    shared = triangles(graph)
    return shared / (_end_degrees(graph) - shared)
