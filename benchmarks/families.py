"""Seeded families of input, each a collection of one graph unless it says otherwise."""

import igraph
import numpy as np

import emp_core as emp
from emp_core.data.building import Changes, simple_graph

WEIGHTS = ("weighted_degree", "edge:weight:desc")  # the pair for `correlations`


def _graph(n_nodes: int, edges: np.ndarray, on_nodes: dict, on_edges: dict) -> emp.Dataset:
    return emp.Dataset([simple_graph(range(n_nodes), edges, on_nodes, on_edges, Changes())])


def cloud(points: np.ndarray) -> emp.Dataset:
    axes = dict(zip("xyz", points.T.copy(), strict=False))
    return emp.Dataset([emp.Graph(range(len(points)), np.empty((0, 2), np.int32), axes, kind="points")])


def noisy_circle(size: int) -> emp.Dataset:
    """Four fifths of the points lie near a circle, and the rest are scattered over its square."""
    random = np.random.default_rng(0)
    angles = random.uniform(0, 2 * np.pi, size * 4 // 5)
    ring = np.column_stack([np.cos(angles), np.sin(angles)]) + random.normal(0, 0.08, (len(angles), 2))
    return cloud(np.concatenate([ring, random.uniform(-1.3, 1.3, (size - len(ring), 2))]))


def correlations(regions: int, networks: int = 7, signal: float = 0.5, seed: int = 0) -> emp.Dataset:
    """Of 200 time points. Each region follows one of a few networks with this `signal`, under noise."""
    random = np.random.default_rng(seed)
    shared = random.normal(size=(networks, 200))[random.integers(networks, size=regions)]
    matrix = np.corrcoef(signal * shared + random.normal(size=(regions, 200)))
    edges = np.column_stack(np.triu_indices(regions, 1))
    return _graph(regions, edges, {}, {"weight": matrix[*edges.T], "other": random.random(len(edges))})


def noise_image(side: int) -> emp.Dataset:
    """Two channels of white noise on a triangulated square."""
    pixels = np.arange(side * side).reshape(side, side)
    steps = [(pixels[:, :-1], pixels[:, 1:]), (pixels[:-1], pixels[1:]), (pixels[:-1, :-1], pixels[1:, 1:])]
    edges = np.concatenate([np.column_stack([a.ravel(), b.ravel()]) for a, b in steps])
    red, blue = np.random.default_rng(0).random((2, side * side))
    return _graph(side * side, edges, {"red": red, "blue": blue}, {})


def geometric(n_nodes: int, degree: int = 12) -> emp.Dataset:
    """Random points in a square, joined when near, with a random value each and the lengths as weights."""
    from scipy.spatial import KDTree

    random = np.random.default_rng(0)
    points = random.random((n_nodes, 2))
    edges = KDTree(points).query_pairs(np.sqrt(degree / np.pi / n_nodes), output_type="ndarray")
    lengths = np.linalg.norm(points[edges[:, 0]] - points[edges[:, 1]], axis=1)
    return _graph(n_nodes, edges, {"value": random.random(n_nodes)}, {"weight": lengths})


def attachment(n_edges: int) -> emp.Dataset:
    """Preferential attachment, five edges a node."""
    graph = igraph.Graph.Barabasi(n_edges // 5, 5)
    return _graph(graph.vcount(), np.array(graph.get_edgelist()), {}, {})
