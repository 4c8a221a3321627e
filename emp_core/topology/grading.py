"""From graphs and function names to graded complexes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from emp_core.data.building import as_graph
from emp_core.data.dataset import Dataset, offsets
from emp_core.data.graph import Graph
from emp_core.functions.distances import Joins
from emp_core.functions.registry import Function, Named, check_combination, in_order
from emp_core.functions.ties import merge_ties
from emp_core.functions.values import collection_values, computed
from emp_core.jit import kernel
from emp_core.topology.bifiltration import Bifiltration
from emp_core.topology.complexes import NO_FACES, Complex
from emp_core.topology.imported import imported
from emp_core.topology.neighbors import with_neighbors

if TYPE_CHECKING:
    import networkx as nx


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
    data: Dataset, joins: Sequence[Joins], n_dimensions: int
) -> tuple[list[np.ndarray], np.ndarray]:
    """The faces of the cells of each dimension in all complexes, and their offsets."""
    faces, starts = [NO_FACES, data.edge_index], np.zeros((len(data) + 1, n_dimensions), np.int64)
    faces += [np.empty((0, corners), np.int32) for corners in range(3, n_dimensions + 1)]
    starts[:, 0], starts[:, 1] = data.node_offsets, data.edge_offsets
    for dimension, name in enumerate(("edges", "sides", "tetrahedra")[: n_dimensions - 1], 1):
        if parts := [found for each in joins if (found := getattr(each, name)) is not None]:
            faces[dimension], starts[:, dimension] = _end_to_end(parts), offsets(list(map(len, parts)))
    return faces, starts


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
    """Split values that come graph by graph, and within each in (graphs, dimensions) `counts`."""
    if not counts[:, 1:].any():
        return [values]
    dimensions = np.repeat(np.tile(np.arange(counts.shape[1], dtype=np.int8), len(counts)), counts.ravel())
    return [values[dimensions == dimension] for dimension in range(counts.shape[1])]


def _share_among_twins(data: Dataset, joins: Sequence[Joins], vertex_grades: np.ndarray) -> None:
    """Coincident points count once: the one that has the edges enters with the earliest of them."""
    for graph, each in enumerate(joins):
        if each.twins is not None:
            own = vertex_grades[data.node_offsets[graph] : data.node_offsets[graph + 1]]
            np.minimum.at(own, each.twins, own.copy())


def _assembled(
    data: Dataset, functions: Sequence[Function], values: Sequence[Values], cliques: bool, degree: int
) -> tuple[Complex, np.ndarray]:
    joins = [each for own in values for each in own.joins]
    own_triangles = any(each.sides is not None for each in joins)
    is_clique_complex = bool(cliques) and not own_triangles
    n_dimensions = 4 if degree == 2 and not is_clique_complex else 3
    if functions[0].domain == "cell":
        return imported(data, [own.oriented for own in values], cliques, max(degree + 2, 3))
    faces, starts = _skeleton(data, joins, n_dimensions)
    grades = [np.full((count, len(functions)), -np.inf) for count in starts[-1]]
    for axis, (function, own) in enumerate(zip(functions, values, strict=True)):
        if function.domain == "pair":
            grades[0][:, axis] = 0.0
            for dimension, part in enumerate(_by_dimension(own.oriented, np.diff(starts[:, 1:], axis=0)), 1):
                grades[dimension][:, axis] = part
        else:
            grades[0 if function.domain == "node" else 1][:, axis] = own.oriented
    if own_triangles:
        _share_among_twins(data, joins, grades[0])
    if not cliques:
        starts[:, 2:], grades[2:], faces[2:] = (
            0,
            [each[:0] for each in grades[2:]],
            [each[:0] for each in faces[2:]],
        )
    for dimension in range(1, len(grades)):
        _raise_to_faces(grades[dimension], faces[dimension], grades[dimension - 1], starts, dimension)
    return Complex(tuple(grades), tuple(faces), is_clique_complex), starts


def _by_neighbors(
    data: Dataset,
    functions: Sequence[Function],
    cliques: bool,
    scale: str,
    reaches: Sequence[np.ndarray] | None,
    degree: int,
) -> tuple[Complex, np.ndarray]:
    axis = 0 if functions[0].counts_neighbors else 1
    own = [reaches[1 - axis]] if reaches is not None and scale == "dataset" else None
    cells, starts = graded(data, [functions[1 - axis]], False, scale, reaches=own)
    cells = with_neighbors(cells._replace(cliques=bool(cliques)), starts, axis, scale == "graph", degree)
    return cells, np.pad(starts, [(0, 0), (0, len(cells.grades) - starts.shape[1])])


def graded(
    data: Dataset,
    functions: Sequence[Function],
    cliques: bool = True,
    scale: str = "dataset",
    times: np.ndarray | None = None,
    axes: Sequence[np.ndarray] | None = None,
    reaches: Sequence[np.ndarray] | None = None,
    degree: int = 1,
) -> tuple[Complex, np.ndarray]:
    """All graphs as one batch of complexes with oriented grades, and the batch's offsets.

    Under an edge function, vertices have the grade minus infinity: they are there from the start.
    `times` takes the place of the oriented values of the node function that `alpha` follows. With a
    grid's oriented `axes`, the nodes that a distance never reaches enter at the end of their axis. With
    its `reaches`, the pairs that never enter are left out. Only `degree` 2 needs tetrahedra.
    """
    if any(function.counts_neighbors for function in functions):
        return _by_neighbors(data, functions, cliques, scale, reaches, degree)
    values = []
    for axis, function in enumerate(in_order(functions)):
        if degree == 2 and function.triangulates:
            function = replace(function, compute=partial(function.compute, solid=True))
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
    return _assembled(data, functions, values, cliques, degree)


def _alone(data: Dataset, functions: Sequence[Function], cliques: bool, degree: int) -> Complex:
    """One graph's complex. Under an edge function, its vertices are there from the first edge."""
    cells, _ = graded(data, functions, cliques, degree=degree)
    for axis, function in enumerate(functions):
        if function.domain == "edge":
            first = cells.grades[1][:, axis].min() if len(cells.edges) else 0.0
            cells.grades[0][:, axis] = np.maximum(cells.grades[0][:, axis], first)
    return cells


def bifiltration(graph: Graph | nx.Graph, first: Named, second: Named, cliques: bool = True) -> Bifiltration:
    """The bifiltration of a graph by two functions, with grades in the functions' own units."""
    data = Dataset([as_graph(graph)])
    functions = check_combination((first, second), data)
    made, tolerances = partial(_alone, data, functions, cliques), []
    cells = made(1)
    for axis, function in enumerate(functions):
        extremes = [
            end(grades[:, axis]) for grades in cells.grades if len(grades) for end in (np.min, np.max)
        ]
        tolerances.append(function.tolerance(np.array(extremes)))
    solid = made(2) if functions[0].domain == "cell" else partial(made, 2)
    return Bifiltration(cells, [function.sign for function in functions], tolerances, solid=solid)
