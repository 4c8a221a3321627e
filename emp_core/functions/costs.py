"""Rough seconds for a function on each graph, from sizes alone, so that every machine chooses alike."""

from collections.abc import Callable
from functools import partial

import numpy as np

from emp_core.data.dataset import Dataset
from emp_core.functions.distances import is_distance_matrix
from emp_core.functions.ollivier import SECONDS_A_STEP, transport_steps

Cost = Callable[[Dataset], np.ndarray]

_CALL = 3e-5  # of Python's own work for one graph


def _per_cell(seconds: float, call: float, data: Dataset) -> np.ndarray:
    return call + seconds * data.sizes.sum(axis=1)


def per_cell(seconds: float, call: float = _CALL) -> Cost:
    return partial(_per_cell, seconds, call)


def _per_source(seconds: float, call: float, data: Dataset) -> np.ndarray:
    return call + seconds * data.sizes[:, 0] * data.sizes.sum(axis=1)


def per_source(seconds: float, call: float = _CALL) -> Cost:
    """For a function that passes over the whole graph from each node."""
    return partial(_per_source, seconds, call)


def triangles(data: Dataset) -> np.ndarray:
    nodes, edges = data.sizes.T
    return _CALL + 8e-8 * (nodes + edges) + 2.4e-9 * edges**2 / np.maximum(nodes, 1)


def eigenvector(data: Dataset) -> np.ndarray:
    nodes, edges = data.sizes.T
    return 8e-5 + 4e-7 * edges + 8e-8 * nodes**1.5


def _dimensions(data: Dataset) -> np.ndarray:
    return np.array([len(graph.coordinate_names) for graph in data])


def _nearest(count: int, data: Dataset) -> np.ndarray:
    nodes, dimensions = data.sizes[:, 0], _dimensions(data)
    searched = np.minimum(nodes, 8 * 2.0 ** np.minimum(dimensions, 30))
    in_tree = nodes * (2e-7 * (np.minimum(count, nodes) + 5) + 1.2e-9 * dimensions * searched)
    return _CALL + np.where([*map(is_distance_matrix, data)], 2e-8 * nodes**2, in_tree)


def nearest(count: int) -> Cost:
    """For finding so many neighbors of every point."""
    return partial(_nearest, count)


def rips(data: Dataset) -> np.ndarray:
    return 8e-5 + data.sizes[:, 0] ** 2 * (5e-8 + 1e-9 * _dimensions(data))


def _by_graph(data: Dataset, of_edges: np.ndarray) -> np.ndarray:
    return np.diff(np.append(0, np.cumsum(of_edges))[data.edge_offsets])


def _all_edges(data: Dataset) -> np.ndarray:
    """As positions among all nodes."""
    return (data.edge_index + data.node_offsets[:-1].repeat(data.sizes[:, 1])[:, None]).astype(np.int32)


def transport(data: Dataset) -> np.ndarray:
    steps = transport_steps(int(data.node_offsets[-1]), _all_edges(data))
    return 2e-4 + _by_graph(data, 3e-7 + SECONDS_A_STEP * steps)


def weighted_transport(data: Dataset) -> np.ndarray:
    edges = _all_edges(data)
    return all_pairs(data) + _by_graph(data, 2e-4 + 1e-7 * np.bincount(edges.ravel())[edges].prod(axis=1))


def all_pairs(data: Dataset) -> np.ndarray:
    nodes, edges = data.sizes.T
    return 2e-4 + 1.5e-7 * nodes**2 + 5e-9 * nodes * edges


def _triangulation(seconds: float, data: Dataset) -> np.ndarray:
    dimensions = np.clip(_dimensions(data), 2, 8)
    return 5e-4 + seconds * data.sizes[:, 0] * 4.0 ** (dimensions - 2)


def triangulation(seconds: float) -> Cost:
    """`seconds` is for one point in the plane. Each further dimension multiplies the cells round it."""
    return partial(_triangulation, seconds)
