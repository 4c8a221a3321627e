"""Function values, computed once per graph and kept in a bounded cache that is keyed by content."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from threading import Lock
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from cachetools import LRUCache

from emp_core import parallel, progress
from emp_core.data.building import as_graph
from emp_core.data.dataset import Dataset
from emp_core.data.graph import Graph
from emp_core.errors import InputError
from emp_core.functions import attributes
from emp_core.functions.distances import Joins, check_pairs
from emp_core.functions.registry import Function, in_order, parse
from emp_core.functions.ties import merge_ties

if TYPE_CHECKING:
    import networkx as nx

CACHE_BYTES = 600 * 2**20
_ENTRY_BYTES = 500  # Python's own overhead


class Computed(NamedTuple):
    values: np.ndarray
    joins: Joins | None = None


def _size(entry: Computed) -> int:
    return _ENTRY_BYTES + entry.values.nbytes * (1 if entry.joins is None else 2)


_cache: LRUCache[tuple[bytes, str], Computed] = LRUCache(CACHE_BYTES, _size)
_lock = Lock()


def clear_cache() -> None:
    with _lock:
        _cache.clear()


def _lengths(graph: Graph, length: Function) -> np.ndarray:
    values = function_values(graph, length.base)
    if length.base == "ollivier_ricci":
        return 1 - values
    if (values < 0).any():
        raise InputError(
            f"A power filtration needs lengths of 0 or more, and {length.base} goes down to {values.min():g}."
        )
    return values


def _compute(function: Function, graphs: Sequence[Graph]) -> list[Computed]:
    results = []
    for graph in graphs:
        if function.length:
            found = function.compute(graph, _lengths(graph, function.length))
        elif function.order:
            found = function.compute(graph, function.order.sign * function_values(graph, function.order.base))
        else:
            found = function.compute(graph)
        values, joins = found if function.domain == "pair" else (found, None)
        if not np.isfinite(values).all():
            raise InputError(f"{function.base} overflows on graph {graph.name!r}. Choose another function.")
        results.append(Computed(merge_ties(values, function.tolerance(values)), joins))
    return results


def remember(graphs: Sequence[Graph], function: Function, entries: Sequence[Computed]) -> None:
    """Put values into this process's cache, wherever they were computed."""
    with _lock:
        for graph, entry in zip(graphs, entries, strict=True):
            if _size(entry) <= CACHE_BYTES:
                _cache[graph.fingerprint, function.key] = entry


def computed(data: Dataset, function: Function, n_jobs: int | None = None) -> list[Computed]:
    """A computed function on each graph. The arrays belong to the cache, and must not be changed."""
    if function.joins_all_pairs:
        check_pairs(data.sizes[:, 0])
    keys = [(graph.fingerprint, function.key) for graph in data]
    with _lock:
        found = {key: entry for key in keys if (entry := _cache.get(key)) is not None}
    unknown = {key: graph for key, graph in zip(keys, data, strict=True) if key not in found}
    if unknown:
        todo, todo_keys = Dataset(unknown.values()), list(unknown)
        chunks = parallel.split(function.costs(todo), n_jobs)
        tasks = ((function, todo.graphs[chunk]) for chunk in chunks)
        results = parallel.run(_compute, tasks, len(chunks), n_jobs, f"Computing {function.base}")
        for chunk, entries in zip(chunks, results, strict=True):
            remember(todo.graphs[chunk], function, entries)
            found.update(zip(todo_keys[chunk], entries, strict=True))
    return [found[key] for key in keys]


def missing(data: Dataset, names: Iterable[str]) -> list[Function]:
    """Those of the functions whose values are not at hand."""
    functions = {function.key: function for function in in_order([*map(parse, names)]) if not function.stored}
    with _lock:
        return [
            function
            for base, function in functions.items()
            if not all((graph.fingerprint, base) in _cache for graph in data)
        ]


def compute_ahead(data: Dataset, functions: Sequence[Function], n_jobs: int | None) -> None:
    """Fill the cache first, so that parallel tasks do not all compute the same values."""
    for done, function in enumerate(functions):
        with progress.stage(done / len(functions), (done + 1) / len(functions)):
            computed(data, function, n_jobs)


def collection_values(data: Dataset, name: str, n_jobs: int | None = None) -> np.ndarray:
    """A function's values on all graphs, end to end, in its own units whatever its direction."""
    function = parse(name)
    if not function.stored:
        return np.concatenate([np.empty(0), *(entry.values for entry in computed(data, function, n_jobs))])
    values = np.concatenate([np.empty(0), *map(function.compute, data.graphs)])
    if not attributes.is_usable(values):
        for graph in data:  # to name the graph and the cause
            domain, _, key = function.base.partition(":")
            attributes.attribute(graph, "node" if domain == "node" else "edge", key)
    return values


def function_values(graph: Graph | nx.Graph, name: str) -> np.ndarray:
    """A function's values in its own units, in the order of `graph.nodes` or `graph.edges`.

    A pair function gives a (nodes, nodes) matrix, with infinity for pairs that it never joins.
    """
    data, function = Dataset([as_graph(graph)]), parse(name)
    if function.domain != "pair":
        return collection_values(data, name)
    values, joins = computed(data, function)[0]
    assert joins is not None
    matrix = np.full((data[0].n_nodes,) * 2, np.inf)
    u, v = joins.edges.T
    matrix[u, v] = matrix[v, u] = values[: len(u)]
    np.fill_diagonal(matrix, 0)
    return matrix
