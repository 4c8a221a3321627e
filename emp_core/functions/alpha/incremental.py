"""The cells of the incremental Delaunay complex (Alonso, Kerber, Lam and Lesnick 2024).

Points are inserted in order into a Delaunay triangulation. Each destroys the simplices whose circumspheres
hold it, which form its cavity, and the complex gains every face of those simplices joined with the point.

The triangulation starts as one large simplex. Its corners are so far away that balls round them never meet
the others before those have closed every hole, so the cells that touch them are simply left out.
"""

from itertools import combinations
from typing import NamedTuple

import numpy as np
from numba import int64

from emp_core import limits, progress
from emp_core.functions.alpha.predicates import Minors, in_sphere, is_beyond, measure, new_minors
from emp_core.jit import inlined, inner_loop, kernel, uncounted

_HALF_WIDTH = 2.0**46  # of the cube of whole numbers that the points are moved into
_POINTS_AT_ONCE = 5_000
_OUTSIDE = 0  # the simplex beyond the first one's facets, which is in no cavity
FREE, EDGES, TRIANGLES, SEARCHES, CONES = 0, 1, 2, 3, 4  # what `_Growth.counts` counts


class _Growth(NamedTuple):
    """The triangulation so far, and the complex so far. The far corners come after the points."""

    corners: np.ndarray  # of each simplex, positively oriented
    across: np.ndarray  # the simplex opposite each corner
    marks: np.ndarray  # the number of the last search that met a simplex: positive if it was in the cavity
    free: np.ndarray  # a stack of the rows that hold no simplex
    cavity: np.ndarray
    simplex_at: np.ndarray  # one for each inserted point
    first_edge: np.ndarray  # each point's edges to earlier ones are consecutive
    edge_to: np.ndarray  # for each point, the last edge that led to it from a later one
    edges: np.ndarray
    coned: np.ndarray  # for each edge, the last point that it formed a triangle with
    sides: np.ndarray
    cones: np.ndarray  # a point, then the corners of a simplex that it destroyed; no columns if unwanted
    counts: np.ndarray


def on_lattice(points: np.ndarray) -> np.ndarray:
    """Whole numbers, which the predicates need. Rounding moves a point by 1e-14 of the cloud's width."""
    centered = points - (points.min(axis=0) + points.max(axis=0)) / 2
    return np.rint(centered / (np.abs(centered).max() or 1.0) * _HALF_WIDTH) + 0.0


@kernel
def _earlier_neighbors(points: np.ndarray, tour: np.ndarray) -> np.ndarray:
    """For each point, the closer of the nearest earlier ones before and after it on a tour, or else 0."""
    nearest, distances = np.zeros(len(tour), np.int32), np.full(len(tour), np.inf)
    stack = np.empty(len(tour), np.int64)
    for backward in range(2):
        depth = 0
        for step in range(len(tour)):
            point = tour[len(tour) - 1 - step if backward else step]
            while depth and stack[depth - 1] > point:
                depth -= 1
            if depth:
                other, distance = stack[depth - 1], 0.0
                for axis in range(points.shape[1]):
                    distance += abs(points[point, axis] - points[other, axis])
                if distance < distances[point]:
                    nearest[point], distances[point] = other, distance
            stack[depth] = point
            depth += 1
    return nearest


@inlined
def _place_of(items: np.ndarray, item: int) -> int:
    place = 0
    while items[place] != item:
        place += 1
    return place


@inner_loop
def _find_cavity(growth: _Growth, minors: Minors, points: np.ndarray, point: int, simplex: int) -> int:
    """Walk from `simplex` to the point's cavity, list the cavity, and return its size."""
    corners, across, marks, cavity = growth.corners, growth.across, growth.marks, growth.cavity
    measure(minors, points, corners[simplex], point)
    while not in_sphere(minors):
        corner = 0
        while not is_beyond(minors, corner):
            corner += 1
        simplex = across[simplex, corner]
        measure(minors, points, corners[simplex], point)

    growth.counts[SEARCHES] += 1
    search = growth.counts[SEARCHES]
    cavity[0], marks[simplex], size, done = simplex, search, 1, 0
    while done < size:
        for corner in range(across.shape[1]):
            other = across[cavity[done], corner]
            if other != _OUTSIDE and abs(marks[other]) != search:
                measure(minors, points, corners[other], point)
                marks[other] = -search
                if in_sphere(minors):
                    cavity[size], marks[other] = other, search
                    size += 1
        done += 1
    return size


@inlined
def _edge_between(growth: _Growth, early: int, late: int) -> int:
    edge = growth.first_edge[late]
    while growth.edges[edge, 0] != early:
        edge += 1
    return edge


@inner_loop
def _join_cavity(growth: _Growth, point: int, size: int) -> None:
    """Add an edge from the point to every corner of its cavity, and a triangle on every edge of it."""
    counts, edge_to = growth.counts, growth.edge_to
    growth.first_edge[point] = counts[EDGES]
    for simplex in growth.cavity[:size]:
        corners = growth.corners[simplex]
        for column in range(growth.cones.shape[1]):
            growth.cones[counts[CONES], column] = corners[column - 1] if column else point
        counts[CONES] += 1
        for u in corners:
            if u < point and edge_to[u] < growth.first_edge[point]:
                edge_to[u] = counts[EDGES]
                growth.edges[edge_to[u], 0], growth.edges[edge_to[u], 1] = u, point
                counts[EDGES] += 1
        for u in corners:
            for v in corners:
                if not u < v < point:
                    continue
                base = _edge_between(growth, u, v)
                if growth.coned[base] != point:
                    growth.coned[base] = point
                    sides = growth.sides[counts[TRIANGLES]]
                    sides[0], sides[1], sides[2] = base, edge_to[u], edge_to[v]
                    counts[TRIANGLES] += 1


@inlined
def _next_round_ridge(growth: _Growth, simplex: int, leaving: int, staying: int) -> int:
    """Turn through the cavity, round the face opposite two corners of a simplex, to the first one outside."""
    while True:
        other = growth.across[simplex, _place_of(growth.corners[simplex], leaving)]
        if growth.marks[other] != growth.counts[SEARCHES]:
            return other
        gained = leaving
        for corner in range(growth.corners.shape[1]):  # the two simplices differ in one corner
            gained += growth.corners[other, corner] - growth.corners[simplex, corner]
        simplex, leaving, staying = other, staying, gained


@inner_loop
def _refill_cavity(growth: _Growth, point: int, size: int) -> None:
    """Replace the cavity by one simplex from the point to each facet of its wall."""
    corners, across, counts, width = growth.corners, growth.across, growth.counts, growth.corners.shape[1]
    for old in growth.cavity[:size]:
        for wall in range(width):
            outer = across[old, wall]
            if growth.marks[outer] != counts[SEARCHES]:
                counts[FREE] -= 1
                new = across[old, wall] = growth.free[counts[FREE]]
                for corner in range(width):
                    corners[new, corner] = point if corner == wall else corners[old, corner]
                    growth.simplex_at[corners[new, corner]] = new
                across[new, wall] = outer
                if outer != _OUTSIDE:
                    across[outer, _place_of(across[outer], old)] = new
    for old in growth.cavity[:size]:
        for wall in range(width):
            new = across[old, wall]
            for corner in range(width if growth.marks[new] != counts[SEARCHES] else 0):
                if corner != wall:
                    across[new, corner] = _next_round_ridge(
                        growth, old, int64(corners[old, corner]), int64(corners[old, wall])
                    )
        growth.free[counts[FREE]] = old
        counts[FREE] += 1


@uncounted
def _insert(
    growth: _Growth, minors: Minors, points: np.ndarray, neighbors: np.ndarray, start: int, stop: int
) -> tuple[int, int]:
    """Insert points until `stop`. Returns the next one, and how many more rows it needs if it has no room."""
    counts, width = growth.counts, growth.corners.shape[1]
    for point in range(start, stop):
        size = _find_cavity(growth, minors, points, point, int64(growth.simplex_at[neighbors[point]]))
        room = min(counts[FREE], len(growth.edges) - counts[EDGES], len(growth.sides) - counts[TRIANGLES])
        if min(room, len(growth.cones) - counts[CONES]) < size * width * width:
            return point, size * width * width
        _join_cavity(growth, point, size)
        _refill_cavity(growth, point, size)
    return stop, 0


def _with_room(growth: _Growth, needed: int) -> _Growth:
    """Each table that lacks `needed` spare rows, at least doubled."""

    def longer(*names: str) -> dict[str, np.ndarray]:
        tables = {name: getattr(growth, name) for name in names}
        return {
            name: np.concatenate([table, np.zeros((len(table) + needed, *table.shape[1:]), table.dtype)])
            for name, table in tables.items()
        }

    counts, before = growth.counts, len(growth.corners)
    if counts[FREE] < needed:
        growth = growth._replace(**longer("corners", "across", "marks", "free", "cavity"))
        added = np.arange(before, len(growth.corners))
        growth.free[counts[FREE] : counts[FREE] + len(added)] = added[::-1]
        counts[FREE] += len(added)
    if len(growth.edges) - counts[EDGES] < needed:
        growth = growth._replace(**longer("edges", "coned"))
    if len(growth.sides) - counts[TRIANGLES] < needed:
        growth = growth._replace(**longer("sides"))
    if len(growth.cones) - counts[CONES] < needed:
        growth = growth._replace(**longer("cones"))
    return growth


def _one_simplex(n_points: int, dimensions: int, solid: bool) -> _Growth:
    def table(*shape: int, fill: int = 0) -> np.ndarray:
        return np.full(shape, fill, np.int32)

    width = dimensions + 1
    corners = table(2, width)
    corners[1] = n_points + np.arange(width)
    return _Growth(
        corners=corners,
        across=table(2, width, fill=_OUTSIDE),
        marks=table(2),
        free=table(2),
        cavity=table(2),
        simplex_at=table(n_points + width, fill=1),
        first_edge=table(n_points),
        edge_to=table(n_points, fill=-1),
        edges=table(0, 2),
        coned=table(0),
        sides=table(0, 3),
        cones=table(0, width + 1 if solid else 0),
        counts=np.zeros(5, np.int64),
    )


def _tetrahedra(cones: np.ndarray) -> np.ndarray:
    """Each cone's point with every three of its corners that are not far ones, once."""
    triples = list(combinations(range(cones.shape[1] - 1), 3))
    advice = "Leave H2 out, or use fewer points."
    limits.check_limit(
        "possible tetrahedra for H2", 0.75 * len(cones) * len(triples), limits.TETRAHEDRA, advice
    )
    bases = np.sort(cones[:, 1:], axis=1)[:, triples].reshape(-1, 3)
    found = np.column_stack([bases, cones[:, 0].repeat(len(triples))])
    found = found[found[:, 2] < found[:, 3]]
    halves = found.view(np.int64)  # two keys sort much faster than four
    order = np.lexsort(halves.T)
    return found[order[np.diff(halves[order], axis=0, prepend=-1).any(axis=1)]]


def incremental_complex(points: np.ndarray, solid: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The edges, each triangle's three rows of them, and if `solid` the corners of the tetrahedra.

    The points are distinct, `on_lattice` and in their order.
    """
    from scipy.spatial import KDTree

    n, dimensions = points.shape
    far = _HALF_WIDTH * (8 * dimensions * np.eye(dimensions + 1, dimensions) - 4)
    neighbors = _earlier_neighbors(points, KDTree(points, leafsize=2).indices)
    growth, minors = _with_room(_one_simplex(n, dimensions, solid), 8 * n), new_minors(dimensions)
    points, done = np.concatenate([points, far]), 0
    while done < n:
        progress.report(done / n, "Triangulating")
        done, needed = _insert(growth, minors, points, neighbors, done, min(done + _POINTS_AT_ONCE, n))
        advice = "Use fewer points or coordinates, or another first function."
        limits.check_limit(
            "triangles in an alpha complex", growth.counts[TRIANGLES], limits.TRIANGLES, advice
        )
        growth = _with_room(growth, needed)
    is_solid = solid and dimensions > 1
    tetrahedra = _tetrahedra(growth.cones[: growth.counts[CONES]]) if is_solid else np.empty((0, 4), np.int32)
    return growth.edges[: growth.counts[EDGES]], growth.sides[: growth.counts[TRIANGLES]].copy(), tetrahedra
