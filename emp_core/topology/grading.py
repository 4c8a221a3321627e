"""From graphs and function names to graded complexes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from emp_core.data.building import as_graph
from emp_core.data.dataset import Dataset, offsets
from emp_core.data.graph import Graph
from emp_core.functions.adjacency import triangle_sides
from emp_core.functions.distances import Joins
from emp_core.functions.registry import Function, Named, check_combination, in_order
from emp_core.functions.ties import merge_ties
from emp_core.functions.values import collection_values, computed
from emp_core.jit import kernel
from emp_core.topology.bifiltration import Bifiltration
from emp_core.topology.complexes import NO_FACES, Complex

if TYPE_CHECKING:
    import networkx as nx

_NO_SIDES = np.empty((0, 3), np.int32)


class Values(NamedTuple):
    """A function on all graphs, end to end, and negated if it descends, so that every sweep runs upward."""

    oriented: np.ndarray
    counts: np.ndarray  # of each graph's values
    joins: list[Joins]  # of each graph, for a pair function


def _end_to_end(parts: Sequence[np.ndarray]) -> np.ndarray:
    """One graph's array is not copied: that of all pairs may fill much of the memory."""
    return parts[0] if len(parts) == 1 else np.concatenate(parts or [np.empty(0)])


def _of_pairs(found: Sequence[tuple[np.ndarray, Any]]) -> Values:
    counts = np.array([len(values) for values, _ in found], np.int64)
    return Values(_end_to_end([values for values, _ in found]), counts, [joins for _, joins in found])


def _within(pairs: Values, reach: float) -> Values:
    """Without the pairs that enter past `reach`, for a function that brings no triangles."""
    if pairs.oriented.max(initial=reach) <= reach:
        return pairs
    found = []
    for values, joins in zip(np.split(pairs.oriented, offsets(pairs.counts)[1:-1]), pairs.joins, strict=True):
        enter = values <= reach
        found.append((values[enter], Joins(joins.edges.compress(enter, axis=0))))
    return _of_pairs(found)


def _values(data: Dataset, function: Function, n_jobs: int | None = None) -> Values:
    if function.domain == "pair":
        return _of_pairs(computed(data, function, n_jobs))
    oriented = function.sign * collection_values(data, function, n_jobs)
    if function.domain == "cell":
        return Values(oriented, np.array([len(function.compute(graph)) for graph in data]), [])
    return Values(oriented, data.sizes[:, 0 if function.domain == "node" else 1], [])


def _scaled(values: Values, function: Function, scale: str, whole: Values | None = None) -> Values:
    """With `scale="graph"`, each graph's values mapped to [0, 1], or moved as those of `whole` would be."""
    if scale == "dataset" or len(values.oriented) == 0:
        return values
    whole = whole or values
    filled = whole.counts > 0
    starts, counts = offsets(whole.counts)[:-1][filled], values.counts[filled]
    low = np.zeros(len(starts)) if function.domain == "pair" else np.minimum.reduceat(whole.oriented, starts)
    span = np.maximum.reduceat(whole.oriented, starts) - low
    scaled = (values.oriented - np.repeat(low, counts)) / np.repeat(np.where(span > 0, span, 1.0), counts)
    return values._replace(oriented=scaled - function.descending)


def oriented_values(
    data: Dataset, function: Function, scale: str = "dataset", n_jobs: int | None = None
) -> np.ndarray:
    """A function's `Values.oriented`, on this scale. They may be the cache's, so do not change them."""
    return _scaled(_values(data, function, n_jobs), function, scale).oriented


def _reordered(data: Dataset, function: Function, times: np.ndarray) -> Values:
    """A function that follows an order, when the nodes enter at these times."""
    each_graph = zip(data, np.split(times, data.node_offsets[1:-1]), strict=True)
    found = [function.compute(graph, own) for graph, own in each_graph]
    return _of_pairs([(merge_ties(values, function.tolerance(values)), joins) for values, joins in found])


def _skeleton(
    data: Dataset, functions: Sequence[Function], joins: Sequence[Joins]
) -> tuple[np.ndarray, np.ndarray, np.ndarray, bool]:
    """The edges and triangles' sides of all complexes, their offsets, and whether they bring triangles."""
    edges = [each.edges for each in joins]
    sides = [each.sides for each in joins if each.sides is not None]
    if functions[0].domain == "cell":
        sides = [triangle_sides(g.n_nodes, g.edge_index, g.cells.triangles) for g in data if g.cells]
    starts = np.zeros((len(data) + 1, 3), np.int64)
    starts[:, 0] = data.node_offsets
    starts[:, 1] = offsets([len(each) for each in edges]) if edges else data.edge_offsets
    starts[:, 2] = offsets([len(each) for each in sides]) if sides else 0
    all_sides = np.concatenate(sides) if sides else _NO_SIDES
    return _end_to_end(edges) if edges else data.edge_index, all_sides, starts, bool(sides)


@kernel
def _raise_to_faces(
    grades: np.ndarray, faces: np.ndarray, below: np.ndarray, offsets: np.ndarray, dimension: int
) -> None:
    """Delay each cell until its faces are in."""
    for graph in range(len(offsets) - 1):
        for cell in range(offsets[graph, dimension], offsets[graph + 1, dimension]):
            for corner in range(faces.shape[1]):
                face = offsets[graph, dimension - 1] + faces[cell, corner]
                for axis in range(grades.shape[1]):
                    grades[cell, axis] = max(grades[cell, axis], below[face, axis])


def _by_dimension(values: np.ndarray, counts: np.ndarray) -> list[np.ndarray]:
    """Split values that come graph by graph, and within each in (graphs, 3) `counts` by dimension."""
    if not counts[:, [0, 2]].any():
        return [values[:0], values, values[:0]]
    dimensions = np.repeat(np.tile(np.arange(3, dtype=np.int8), len(counts)), counts.ravel())
    return [values[dimensions == dimension] for dimension in range(3)]


def _share_among_twins(data: Dataset, joins: Sequence[Joins], vertex_grades: np.ndarray) -> None:
    """Coincident points count once: the one that has the edges enters with the earliest of them."""
    for graph, each in enumerate(joins):
        if each.twins is not None:
            own = vertex_grades[data.node_offsets[graph] : data.node_offsets[graph + 1]]
            np.minimum.at(own, each.twins, own.copy())


def _assembled(
    data: Dataset, functions: Sequence[Function], values: Sequence[Values], cliques: bool
) -> tuple[Complex, np.ndarray]:
    joins = [each for own in values for each in own.joins]
    edges, sides, starts, own_triangles = _skeleton(data, functions, joins)
    grades = [np.full((count, len(functions)), -np.inf) for count in starts[-1]]
    for axis, (function, own) in enumerate(zip(functions, values, strict=True)):
        if function.domain in ("node", "edge"):
            grades[0 if function.domain == "node" else 1][:, axis] = own.oriented
            continue
        counts = np.diff(starts, axis=0)
        if function.domain == "pair":
            counts[:, 0], grades[0][:, axis] = 0, 0.0
        for table, part in zip(grades, _by_dimension(own.oriented, counts), strict=True):
            table[: len(part), axis] = part
    if own_triangles:
        _share_among_twins(data, joins, grades[0])
    faces = [NO_FACES, edges, sides]
    if not cliques:
        starts[:, 2], grades[2], faces[2] = 0, grades[2][:0], _NO_SIDES
    for dimension in range(1, len(grades)):
        _raise_to_faces(grades[dimension], faces[dimension], grades[dimension - 1], starts, dimension)
    return Complex(tuple(grades), tuple(faces), bool(cliques) and not own_triangles), starts


def graded(
    data: Dataset,
    functions: Sequence[Function],
    cliques: bool = True,
    scale: str = "dataset",
    times: np.ndarray | None = None,
    axes: Sequence[np.ndarray] | None = None,
    reaches: Sequence[np.ndarray] | None = None,
) -> tuple[Complex, np.ndarray]:
    """All graphs as one batch of complexes with oriented grades, and the batch's offsets.

    Under an edge function, vertices have the grade minus infinity: they are there from the start.
    `times` takes the place of the oriented values of the node function that `alpha` follows. With a
    grid's oriented `axes`, the nodes that a distance never reaches enter at the end of their axis. With
    its `reaches`, the pairs that never enter are left out.
    """
    values = []
    for axis, function in enumerate(in_order(functions)):
        own = _values(data, function)
        if axes is not None and scale == "dataset":
            own = own._replace(oriented=function.unreached_at_end(data, own.oriented, axes[axis]))
        if times is None:
            values.append(_scaled(own, function, scale))
        elif function.order:
            values.append(_scaled(_reordered(data, function, times), function, scale, whole=own))
        else:
            values.append(own._replace(oriented=times))
        if reaches is not None and function.joins_all_pairs:
            values[-1] = _within(values[-1], reaches[axis][-1])
    return _assembled(data, functions, values, cliques)


def bifiltration(graph: Graph | nx.Graph, first: Named, second: Named, cliques: bool = True) -> Bifiltration:
    """The bifiltration of a graph by two functions, with grades in the functions' own units."""
    data = Dataset([as_graph(graph)])
    functions = check_combination((first, second), data)
    cells, _ = graded(data, functions, cliques)
    tolerances = []
    for axis, function in enumerate(functions):
        if function.domain == "edge":
            cells.grades[0][:, axis] = cells.grades[1][:, axis].min() if len(cells.edges) else 0.0
        extremes = [
            end(grades[:, axis]) for grades in cells.grades if len(grades) for end in (np.min, np.max)
        ]
        tolerances.append(function.tolerance(np.array(extremes)))
    return Bifiltration(cells, [function.sign for function in functions], tolerances)
