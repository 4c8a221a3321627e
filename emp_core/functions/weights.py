"""What a graph's edge weights mean: lengths, or strengths."""

import numpy as np

from emp_core.data.graph import Graph, is_numeric

_SAMPLED_NODES = 40


def is_complete(graph: Graph) -> bool:
    return graph.n_nodes > 1 and 2 * graph.n_edges == graph.n_nodes * (graph.n_nodes - 1)


def holds_distances(graph: Graph) -> bool:
    """Whether the input calls its weights distances, or is silent and gives every pair one of 0 or more."""
    if not (graph.weight_kind == "distances" or (graph.weight_kind is None and is_complete(graph))):
        return False
    weights = graph.edge_attributes.get("weight")
    return weights is not None and is_numeric(weights) and bool(((weights >= 0) & (weights < np.inf)).all())


def as_matrix(graph: Graph, edge_values: np.ndarray) -> np.ndarray:
    """(nodes, nodes), for a graph that is dense already. It has 0 where there is no edge."""
    matrix = np.zeros((graph.n_nodes, graph.n_nodes))
    u, v = graph.edge_index.T
    matrix[u, v] = matrix[v, u] = edge_values
    return matrix


def is_dense(graph: Graph) -> bool:
    return 4 * graph.n_edges > graph.n_nodes * (graph.n_nodes - 1)


def holds_similarities(graph: Graph) -> bool:
    """Whether large weights mean close. Where the input is silent, only correlations are taken so."""
    if graph.weight_kind is not None:
        return graph.weight_kind == "similarities"
    weights = graph.edge_attributes.get("weight", np.ones(1))
    return is_dense(graph) and np.abs(weights).max(initial=0) <= 1 and not _is_metric(graph)


def _is_metric(graph: Graph) -> bool:
    if not holds_distances(graph):
        return False
    matrix = as_matrix(graph, graph.edge_attributes["weight"])[:_SAMPLED_NODES, :_SAMPLED_NODES]
    lengths = matrix[np.triu_indices(len(matrix), 1)]
    detours = (matrix[:, :, None] + matrix).min(axis=1)
    # Any numbers within a factor of two of each other obey the triangle inequality, and so prove nothing.
    return bool(lengths.max() > 2 * lengths.min() and (matrix <= detours + 0.02 * lengths.max()).all())


def are_usable(graph: Graph) -> bool:
    """Whether weighted functions can take the weights: as they are, or the magnitudes of similarities."""
    weights = graph.edge_attributes.get("weight", np.ones(0))
    return bool((weights != 0 if graph.weight_kind == "similarities" else weights > 0).all())
