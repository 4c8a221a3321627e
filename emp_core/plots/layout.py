"""Where a graph's nodes are drawn. The same graph always gets the same picture."""

import random
import threading
from functools import partial

import igraph
import numpy as np

from emp_core import cache
from emp_core.data.graph import Graph, is_numeric
from emp_core.plots import molecules
from emp_core.progress import report

_POSITION_NAMES = (("x", "y"), ("lon", "lat"), ("longitude", "latitude"))
_STRESS_NODES = 500  # Kamada-Kawai takes quadratic time
_LAID_OUT_COMPONENTS = 400  # the smaller ones are drawn as rings
_PIVOTS = 24
_FLAT = 1e-6
_SPRING_NODES = 3_000  # igraph holds the GIL, and its springs take quadratic time where nodes crowd
_SPRING_STEPS = 3_000_000  # (nodes + edges) x iterations
_generator_lock = threading.Lock()


def positions(graph: Graph) -> np.ndarray:
    """(nodes, 2) in the unit square: the nodes' own coordinates if they have any, else a layout."""
    return cache.results.remember(("positions", graph.fingerprint), partial(_positions, graph))


def _positions(graph: Graph) -> np.ndarray:
    if graph.n_nodes == 0:
        return np.empty((0, 2))
    points = molecules.depiction(graph) if molecules.is_molecule(graph) else _own_positions(graph)
    if points is None:
        points = _by_weights(graph)
    if points is None:
        points = _pack(_component_layouts(graph), graph.n_nodes)
    return _fitted(points)


def turnable_positions(graph: Graph) -> np.ndarray:
    """(nodes, 3) in the unit cube where the nodes lie in space, and otherwise their `positions`."""
    names = graph.coordinate_names
    is_placed = len(names) == 3 if graph.kind == "points" else tuple(map(str.lower, names)) == ("x", "y", "z")
    if not is_placed or graph.n_nodes < 4 or molecules.is_molecule(graph):
        return positions(graph)
    if not np.isfinite(points := graph.coordinates).all():
        return positions(graph)
    points = _fitted(_principal_axes(points, 3))
    return points if np.ptp(points[:, 2]) > _FLAT else positions(graph)


def _fitted(points: np.ndarray) -> np.ndarray:
    points = points - (points.min(axis=0) + points.max(axis=0)) / 2
    return points / (np.ptp(points, axis=0).max() or 1) + 0.5


def _own_positions(graph: Graph) -> np.ndarray | None:
    columns = {
        name.lower(): values
        for name, values in graph.node_attributes.items()
        if is_numeric(values) and np.isfinite(values).all()
    }
    if graph.kind == "points":
        points = np.column_stack([graph.node_attributes[name] for name in graph.coordinate_names])
        points = np.nan_to_num(np.pad(points, ((0, 0), (0, max(0, 2 - points.shape[1])))))
        return points if points.shape[1] == 2 else _principal_axes(points)
    if graph.kind == "image" and "z" in columns:  # seen at a slant, so that no layer hides another
        return np.column_stack([columns["x"] + 0.4 * columns["z"], 0.3 * columns["z"] - columns["y"]])
    for across, up in _POSITION_NAMES:
        if {across, up} <= columns.keys() and np.ptp(columns[across]) + np.ptp(columns[up]) > 0:
            return np.column_stack([columns[across], -columns[up] if graph.kind == "image" else columns[up]])
    return None


def _by_weights(graph: Graph) -> np.ndarray | None:
    """In a nearly complete graph only the weights tell nodes apart: those with like weights lie close."""
    weights, size = graph.edge_attributes.get("weight"), graph.n_nodes
    if weights is None or not is_numeric(weights) or size < 16 or 3 * graph.n_edges < size * (size - 1):
        return None
    if not 0 < np.ptp(weights) < np.inf:
        return None
    matrix = np.zeros((size, size))
    matrix[tuple(graph.edge_index.T)] = (weights - weights.mean()) / np.ptp(weights)
    return _principal_axes((matrix + matrix.T)[:, :: 1 + size // 400])


def _principal_axes(points: np.ndarray, count: int = 2) -> np.ndarray:
    centered = points - points.mean(axis=0)
    axes = np.linalg.svd(centered, full_matrices=False)[2][:count]
    if len(axes) == 3 and np.linalg.det(axes) < 0:  # a mirror image of a helix is another helix
        axes[2] *= -1
    return np.pad(centered @ axes.T, ((0, 0), (0, count - len(axes))))


def _component_layouts(graph: Graph) -> list[tuple[list[int], np.ndarray]]:
    """Each component's nodes and their points, largest first, scaled to about equal density."""
    whole = igraph.Graph(graph.n_nodes, graph.edge_index)
    layouts = []
    for rank, nodes in enumerate(sorted(whole.connected_components(), key=len, reverse=True)):
        turns = 2 * np.pi * np.arange(len(nodes)) / len(nodes)
        points = np.column_stack([np.cos(turns), np.sin(turns)])
        if len(nodes) > 3 and rank < _LAID_OUT_COMPONENTS:
            part = whole.induced_subgraph(nodes)
            if len(nodes) <= _STRESS_NODES:
                points = np.array(part.layout_kamada_kawai(maxiter=20 * len(nodes) + 500).coords)
            else:
                points = _large_layout(part)
            points = _principal_axes(points)
        points = points - points.min(axis=0)
        layouts.append((nodes, points * np.sqrt(len(nodes) - 1) / (points.max() or 1)))
    return layouts


def _relax(part: igraph.Graph, points: np.ndarray, heat: float) -> np.ndarray:
    with _generator_lock:  # igraph has one random generator, by default Python's global one
        igraph.set_random_number_generator(random.Random(0))
        try:
            found = part.layout_fruchterman_reingold(
                seed=points.tolist(), niter=10, start_temp=heat, grid=True
            )
        finally:
            igraph.set_random_number_generator(random)
    return np.array(found.coords)


def _large_layout(part: igraph.Graph) -> np.ndarray:
    """Scaling of the distances to a few far-apart nodes, relaxed by springs in short, stoppable runs."""
    nearest, columns = np.full(part.vcount(), np.inf), []
    for pivot in range(_PIVOTS):
        report(pivot / _PIVOTS / 2, "Laying out the graph")
        columns.append(np.array(part.distances(int(nearest.argmax()))[0], float))
        nearest = np.minimum(nearest, columns[-1])
    squares = np.column_stack(columns) ** 2
    points = _principal_axes(squares - squares.mean(axis=1, keepdims=True))
    side = np.sqrt(len(points))
    points = points / (points.std() or 1) * side / 4 + np.random.default_rng(0).normal(0, 0.3, points.shape)
    affordable = _SPRING_STEPS // (10 * (part.vcount() + part.ecount()))
    runs = min(12, affordable) if len(points) <= _SPRING_NODES else 0
    for run in range(runs):
        report(0.5 + run / runs / 2, "Laying out the graph")
        points = _relax(part, points, heat=side / 10 * (1 - run / runs))
    # A few far-flung nodes would shrink the rest to a dot, so distances from the middle are evened out.
    points -= np.median(points, axis=0)
    radii = np.linalg.norm(points, axis=1)
    even = np.sqrt(radii.argsort().argsort() / len(radii))
    return points * ((even + np.minimum(radii / np.quantile(radii, 0.9), 1.2)) / (radii + 1e-12))[:, None]


def _pack(layouts: list[tuple[list[int], np.ndarray]], n_nodes: int) -> np.ndarray:
    """Components side by side on shelves, in about a square."""
    sizes = np.array([points.max(axis=0) for _, points in layouts]) + 0.8
    width = max(sizes[:, 0].max(), 1.15 * np.sqrt(sizes.prod(axis=1).sum()))
    packed = np.empty((n_nodes, 2))
    left = top = shelf = 0.0
    for (nodes, points), (wide, tall) in zip(layouts, sizes, strict=True):
        if left + wide > width:
            left, top, shelf = 0.0, top + shelf, 0.0
        packed[nodes] = points + np.array([left, top])
        left, shelf = left + wide, max(shelf, tall)
    return packed * [1, -1]
