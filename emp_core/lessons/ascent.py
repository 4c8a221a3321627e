"""Lesson 9: points that move by gradient ascent on GRIL, as in the GRIL paper's Figure 6. It needs no torch.

The complex is the points' Delaunay triangulation. A vertex enters at its codensity and an edge at its
length, each squeezed into [0, 1) by 1 - exp(-t), and every cell waits for its faces.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from emp_core import limits, progress
from emp_core.data.readers.points import point_cloud
from emp_core.data.shapes import circle, scattered
from emp_core.errors import InputError, as_numbers, check_whole
from emp_core.features.landscapes import lattice
from emp_core.functions.adjacency import triangle_sides
from emp_core.functions.distances import CODENSITY_NEIGHBORS
from emp_core.lessons.example import Example
from emp_core.topology.bifiltration import Bifiltration
from emp_core.topology.complexes import NO_FACES, Complex

STEPS = 200
POINTS = 100
RATE = 0.01
FUNCTIONS = ("codensity", "delaunay")
_THRESHOLDS = -np.log1p(-np.arange(100) / 100)  # the distances whose grades are 0, 0.01 and so on
_CENTERS = lattice(10)
_RADIUS, _APART = 0.75, 1.0  # of each circle, and of its middle from the origin
_MOMENTUM, _MEMORY = 0.9, 0.999  # Adam's usual decay rates


class Ascent(NamedTuple):
    """The start, and then the state after each step."""

    points: np.ndarray  # (steps + 1, points, 2)
    objective: np.ndarray  # (steps + 1,)


def noisy_circles(strays: int = 20, draw: int = 0, count: int = POINTS) -> np.ndarray:
    """(count, 2): points near two circles, and after them `strays` points inside the circles."""
    check_whole("strays", strays, 0, count)
    random = np.random.default_rng(draw)
    halves = [((count - strays + side) // 2, (strays + side) // 2) for side in (0, 1)]
    rings = [circle(size, random, 0.8) + random.normal(0, 0.06, (size, 2)) for size, _ in halves]
    insides = [scattered(size, 0.8, random) for _, size in halves]
    middles = np.array([(-_APART, 0), (_APART, 0)] * 2)
    return np.concatenate([_RADIUS * part + at for part, at in zip(rings + insides, middles, strict=True)])


def _triangulation(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The edges, and each triangle's three rows of them."""
    from scipy.spatial import Delaunay, QhullError

    try:
        triangles = np.sort(Delaunay(points).simplices, axis=1)
    except QhullError:
        raise InputError("The points lie on one line, so they have no triangulation.") from None
    edges = np.unique(triangles[:, [[0, 1], [0, 2], [1, 2]]].reshape(-1, 2), axis=0).astype(np.int32)
    return edges, triangle_sides(len(points), edges, triangles)


def objective(points: np.ndarray) -> tuple[float, np.ndarray]:
    """The sum of squares of the first two H1 landscapes, and its gradient by the points."""
    from scipy.spatial import KDTree

    edges, sides = _triangulation(points)
    distances, neighbors = (each[:, 1:] for each in KDTree(points).query(points, CODENSITY_NEIGHBORS + 1))
    n, lengths = len(points), np.linalg.norm(points[edges[:, 0]] - points[edges[:, 1]], axis=1)

    # Every grade comes from one measure: 0, a vertex's codensity or an edge's length. For each cell and
    # axis, `sources` holds that measure's position, so that the gradient can find its way back.
    measures = np.concatenate([[0.0], distances.mean(axis=1), lengths])

    def largest(choices: np.ndarray) -> np.ndarray:
        return np.take_along_axis(choices, measures[choices].argmax(axis=1, keepdims=True), axis=1)[:, 0]

    of_vertices = np.column_stack([1 + np.arange(n), np.zeros(n, int)])
    of_edges = np.column_stack([largest(1 + edges), 1 + n + np.arange(len(edges))])
    sources = [of_vertices, of_edges, largest(of_edges[sides])]
    vertices, links, triangles = (-np.expm1(-measures[each]) for each in sources)
    found = Bifiltration(
        Complex((vertices, links, triangles), (NO_FACES, edges, sides), False)
    ).gril_gradient(_CENTERS, degree=1, ranks=2)

    # The chain rule: from grades to measures, to distances between pairs of points, to the points.
    by_grade = found.pull_back(2 * found.values, sum(map(len, sources)))
    by_measure = np.bincount(np.concatenate(sources).ravel(), by_grade.ravel()) * np.exp(-measures)
    by_distance = np.append(
        by_measure[1 : n + 1].repeat(CODENSITY_NEIGHBORS) / CODENSITY_NEIGHBORS, by_measure[n + 1 :]
    )
    near = np.column_stack([np.arange(n).repeat(CODENSITY_NEIGHBORS), neighbors.ravel()])
    starts, ends = np.concatenate([near, edges]).T
    gaps = points[starts] - points[ends]
    pushes = gaps * (by_distance / np.linalg.norm(gaps, axis=1).clip(min=1e-12))[:, None]
    gradient = np.zeros_like(points)
    np.add.at(gradient, starts, pushes)
    np.subtract.at(gradient, ends, pushes)
    return float((found.values**2).sum()), gradient


def ascend(points: ArrayLike, steps: int = STEPS, rate: float = RATE) -> Ascent:
    """Move points in the plane by Adam (Kingma and Ba 2015), so that their two main cycles last longer."""
    path = [as_numbers("points", points, (None, 2))]
    check_whole("The number of points", len(path[0]), CODENSITY_NEIGHBORS + 1, limits.PAIRED_NODES)
    check_whole("steps", steps, 0, 50 * STEPS)
    value, gradient = objective(path[0])
    values, mean, square = [value], np.zeros_like(gradient), np.zeros_like(gradient)
    for step in range(1, steps + 1):
        progress.report(step / steps, "Moving the points")
        mean += (1 - _MOMENTUM) * (gradient - mean)
        square += (1 - _MEMORY) * (gradient**2 - square)
        spread = np.sqrt(square / (1 - _MEMORY**step)) + 1e-8
        path.append(path[-1] + rate * mean / (1 - _MOMENTUM**step) / spread)
        value, gradient = objective(path[-1])
        values.append(value)
    return Ascent(np.array(path), np.array(values))


def from_circles(strays: int, draw: int) -> Ascent:
    return ascend(noisy_circles(strays, draw))


def start_and_step(strays: int, draw: int, step: int) -> list[Example]:
    """The points at the start and after `step` steps, on thresholds that are evenly spaced in the grades."""
    path = ascend(noisy_circles(strays, draw), step).points
    clouds = [point_cloud(path[each], name=f"Step {each}") for each in sorted({0, step})]
    return [Example.of(cloud, FUNCTIONS, _THRESHOLDS, _THRESHOLDS) for cloud in clouds]
