"""Function values, computed once per graph and cached under the digests of the graph and the function."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from emp_core import cache, limits, parallel, progress
from emp_core.data.building import as_graph
from emp_core.data.dataset import Dataset
from emp_core.data.graph import Element, Graph
from emp_core.errors import InputError
from emp_core.functions import attributes
from emp_core.functions.computing import Computed, compute
from emp_core.functions.distances import check_pairs
from emp_core.functions.registry import Function, Named, in_order, parse

if TYPE_CHECKING:
    import networkx as nx


def clear_cache() -> None:
    cache.results.clear()


def _keys(graphs: Iterable[Graph], function: Function) -> list[bytes]:
    return [graph.fingerprint + function.digest for graph in graphs]


def _check_edges(data: Dataset, function: Function) -> None:
    is_bare = all(graph.kind == "points" and graph.n_edges == 0 for graph in data)
    if is_bare and function.needs in ("edges", "weights", "directions") and not function.is_custom:
        raise InputError(
            f"{function.base} needs edges, and a point cloud has none, so it would say nothing. "
            "Use codensity or a node attribute, with alpha or rips."
        )


def _compute(function: Function, graphs: Sequence[Graph]) -> list[Computed]:
    data = Dataset(graphs)
    inputs = [collection_values(data, each, n_jobs=1) for each in function.inputs]
    if function.order:
        inputs.append(function.order.sign * collection_values(data, function.order, n_jobs=1))
    return compute(function, data, inputs)


def remember(graphs: Sequence[Graph], function: Function, entries: Sequence[Computed]) -> None:
    """Put values into this process's cache, wherever they were computed."""
    keys = _keys(graphs, function)
    if not all(key in cache.results for key in keys):
        cache.results.put_many(keys, entries)


def computed(data: Dataset, function: Function, n_jobs: int | None = None) -> list[Computed]:
    """A computed function on each graph. The arrays belong to the cache, and must not be changed."""
    if function.joins_all_pairs:
        check_pairs(data.sizes[:, 0])
    keys = _keys(data, function)
    known = cache.results.get_many(keys)
    if cache.MISSING not in known:
        return known
    _check_edges(data, function)
    found = dict(zip(keys, known, strict=True))
    unknown = {key: graph for key, graph in zip(keys, data, strict=True) if found[key] is cache.MISSING}
    todo, todo_keys = data if len(unknown) == len(data) else Dataset(unknown.values()), list(unknown)
    chunks = parallel.split(function.costs(todo), n_jobs)
    tasks = ((function, todo.graphs[chunk]) for chunk in chunks)
    results = parallel.run(_compute, tasks, len(chunks), n_jobs, f"Computing {function.base}")
    for chunk, entries in zip(chunks, results, strict=True):
        cache.results.put_many(todo_keys[chunk], entries)
        found.update(zip(todo_keys[chunk], entries, strict=True))
    return [found[key] for key in keys]


def missing(data: Dataset, names: Iterable[Named]) -> list[Function]:
    """Those of the functions whose values are not at hand."""
    functions = {each.digest: each for each in in_order([parse(name, data) for name in names])}
    return [
        function
        for function in functions.values()
        if not function.stored and not all(key in cache.results for key in _keys(data, function))
    ]


def compute_ahead(data: Dataset, functions: Sequence[Function], n_jobs: int | None) -> None:
    """Fill the cache first, so that parallel tasks do not all compute the same values."""
    for done, function in enumerate(functions):
        with progress.stage(done / len(functions), (done + 1) / len(functions)):
            computed(data, function, n_jobs)


def collection_values(data: Dataset, name: Named, n_jobs: int | None = None) -> np.ndarray:
    """A function's values on all graphs, end to end, in its own units whatever its direction."""
    function = parse(name, data)
    if not function.stored:
        return np.concatenate([np.empty(0), *(entry.values for entry in computed(data, function, n_jobs))])
    values = np.concatenate([np.empty(0), *map(function.compute, data.graphs)])
    if not attributes.is_usable(values):
        element: Element = "edge" if function.domain == "edge" else "node"
        for graph in data:  # to name the graph and the cause
            attributes.check(
                graph, element, function.base.split(":", 1)[-1], np.asarray(function.compute(graph))
            )
    return values


def function_values(graph: Graph | nx.Graph, name: Named) -> np.ndarray:
    """A function's values in its own units, in the order of `graph.nodes` or `graph.edges`.

    A pair function gives a (nodes, nodes) matrix, with infinity for pairs that it never joins.
    """
    data = Dataset([as_graph(graph)])
    function = parse(name, data)
    if function.domain != "pair":
        return collection_values(data, function)
    advice = "bifiltration() lists only the pairs that are joined."
    limits.check_limit("nodes for a matrix of all pairs", data[0].n_nodes, limits.MATRIX_NODES, advice)
    values, joins = computed(data, function)[0]
    assert joins is not None
    matrix = np.full((data[0].n_nodes,) * 2, np.inf)
    u, v = joins.edges.T
    matrix[u, v] = matrix[v, u] = values[: len(u)]
    np.fill_diagonal(matrix, 0)
    return matrix
