"""`alpha`, the union of balls round the points that are in, and `delaunay`, one fixed triangulation."""

from itertools import combinations

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from emp_core import limits, progress
from emp_core.data.graph import Graph
from emp_core.data.simplices import faces_among, triangle_corners
from emp_core.functions.adjacency import triangle_sides
from emp_core.functions.alpha.incremental import incremental_complex, on_lattice
from emp_core.functions.distances import Joins, coordinates

SUITED_DIMENSIONS = 3  # past it, a triangulation has so many edges that Rips is the better start
_STEPS_A_RADIUS = 500
_FLAT = 1e-9  # of a cloud's length: a thinner direction is rounding error
_NO_CELLS = Joins(np.empty((0, 2), np.int32), np.empty((0, 3), np.int32), None, np.empty((0, 4), np.int32))


def most_points(dimensions: int) -> int:
    return limits.TRIANGULATED_POINTS.get(max(dimensions, 2), limits.TRIANGULATED_POINTS_BEYOND)


def _points(graph: Graph) -> np.ndarray:
    points = coordinates(graph)
    what = f"points for alpha and delaunay in {points.shape[1]} dimensions"
    limits.check_limit(what, len(points), most_points(points.shape[1]), "Use rips, or fewer coordinates.")
    return points


def _with_copies(edges: np.ndarray, nodes: np.ndarray, twins: np.ndarray) -> np.ndarray:
    """The edges, and then one from each node to the twin that stands for its place, unless it is that."""
    copies = np.column_stack([twins, nodes])[twins != nodes]
    return np.sort(np.concatenate([edges, copies]), axis=1).astype(np.int32)


def _lengths(points: np.ndarray, edges: np.ndarray) -> np.ndarray:
    return np.linalg.norm(points[edges[:, 0]] - points[edges[:, 1]], axis=1)


def _enclosing_radii(sides: np.ndarray) -> np.ndarray:
    """Of the smallest balls round triangles with these (triangles, 3) lengths."""
    short, middle, long = np.sort(sides, axis=1).T
    cosine = ((short / long) ** 2 + (middle / long) ** 2 - 1) / (2 * (short / long) * (middle / long))
    # An obtuse triangle fits in the ball on its longest side. An acute one's largest angle is 60° or more.
    return long / 2 / np.sqrt(1 - cosine.clip(0, 0.5) ** 2)


def _inner_radii(corners: np.ndarray) -> np.ndarray:
    """For (tetrahedra, 4, dimensions) corners: the circumradius where its center is inside, and else less.

    The spread of the corners under any weights is at most the smallest enclosing radius, so rounding in a
    flat tetrahedron can do no harm.
    """
    arms = corners[:, 1:] - corners[:, :1]
    unit = np.abs(arms).max(axis=(1, 2), keepdims=True)
    gram = (arms / unit) @ (arms / unit).transpose(0, 2, 1)
    squares = np.diagonal(gram, axis1=1, axis2=2)
    cofactors = np.cross(gram[:, [1, 2, 0]], gram[:, [2, 0, 1]])
    weights = np.einsum("tij,tj->ti", cofactors, squares).clip(min=0)
    total = np.maximum(2 * np.einsum("tj,tj->t", cofactors[:, 0], gram[:, 0]), weights.sum(axis=1))
    weights /= np.where(total > 0, total, 1.0)[:, None]
    spread = (weights * squares).sum(axis=1) - np.einsum("ti,tij,tj->t", weights, gram, weights)
    return unit.ravel() * np.sqrt(spread.clip(min=0))


def _walls(edges: np.ndarray, sides: np.ndarray, tetrahedra: np.ndarray) -> np.ndarray:
    """Each tetrahedron's four rows of `sides`."""
    if len(tetrahedra) == 0:
        return np.empty((0, 4), np.int32)
    return faces_among(triangle_corners(edges, sides), tetrahedra)


def _subsets(count: int, size: int) -> np.ndarray:
    return np.array([*combinations(range(count), size)], np.int32).reshape(-1, size)


def _every_cell(n_points: int, solid: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The Čech complex, which for a few points in many dimensions is no larger than a triangulation."""
    edges, triples = _subsets(n_points, 2), _subsets(n_points, 3)
    return edges, triangle_sides(n_points, edges, triples), _subsets(n_points if solid else 0, 4)


def alpha(graph: Graph, times: np.ndarray | None = None, solid: bool = False) -> tuple[np.ndarray, Joins]:
    """The radii of the edges, then of the triangles, for points that enter at `times`, or never if infinite.

    The cells among the points that are in by any time have the homology of the balls round those points.
    If `solid`, the tetrahedra follow, which H2 needs.
    """
    points = _points(graph)
    times = np.zeros(len(points)) if times is None else times
    nodes = np.argsort(times, kind="stable")[: np.count_nonzero(times < np.inf)]
    if len(nodes) == 0:
        return np.empty(0), _NO_CELLS
    places, first, place_of = np.unique(on_lattice(points)[nodes], True, True, axis=0)
    earliest = nodes[first]
    # Among equal times a shuffled order keeps the complex small, and one of places ignores the numbering.
    order = np.lexsort((np.random.default_rng(0).permutation(len(places)), times[earliest]))
    is_high = points.shape[1] > max(limits.TRIANGULATED_POINTS)
    edges, sides, corners = (
        _every_cell(len(places), solid) if is_high else incremental_complex(places[order], solid)
    )
    walls = _walls(edges, sides, corners)
    edges = _with_copies(earliest[order][edges], nodes, earliest[place_of])
    lengths = _lengths(points, edges)
    radii = _enclosing_radii(lengths[sides])
    solid_radii, placed = radii[walls].max(axis=1), points[earliest[order]]
    for start, end in progress.blocks(len(corners), _STEPS_A_RADIUS):
        solid_radii[start:end] = np.maximum(solid_radii[start:end], _inner_radii(placed[corners[start:end]]))
    return np.concatenate([lengths / 2, radii, solid_radii]), Joins(edges, sides, tetrahedra=walls)


def _triangulation(places: np.ndarray) -> np.ndarray:
    """The top simplices of a Delaunay triangulation of distinct points, within the space that they span."""
    from scipy.spatial import Delaunay

    spread, lengths, _ = np.linalg.svd(places - places.mean(axis=0), full_matrices=False)
    flat = (spread * lengths / (lengths[0] or 1.0))[:, lengths > _FLAT * lengths[0]]
    if len(flat) <= flat.shape[1] + 1:
        return np.arange(len(flat))[None]
    if flat.shape[1] == 1:
        return sliding_window_view(np.argsort(flat[:, 0]), 2)
    return Delaunay(
        flat, qhull_options="QJ Qbb"
    ).simplices  # joggled, so that ties still give a triangulation


def delaunay(graph: Graph, solid: bool = False) -> tuple[np.ndarray, Joins]:
    """The longest side of each edge, triangle and, if `solid`, tetrahedron (Xin et al. 2023)."""
    points = _points(graph)
    if len(points) == 0:
        return np.empty(0), _NO_CELLS
    # Sorted points also make the choice among equally good triangulations independent of numbering.
    places, first, place_of = np.unique(points, True, True, axis=0)
    tops = np.sort(first[_triangulation(places)], axis=1)
    pairs, triples = (
        np.unique(tops[:, _subsets(tops.shape[1], size)].reshape(-1, size), axis=0) for size in (2, 3)
    )
    edges = _with_copies(pairs, np.arange(len(points)), first[place_of])
    sides, lengths = triangle_sides(len(points), edges, triples), _lengths(points, edges)
    corners = np.unique(tops[:, _subsets(tops.shape[1] if solid else 0, 4)].reshape(-1, 4), axis=0)
    walls, longest = _walls(edges, sides, corners), lengths[sides].max(axis=1)
    return np.concatenate([lengths, longest, longest[walls].max(axis=1)]), Joins(
        edges, sides, first[place_of], walls
    )
