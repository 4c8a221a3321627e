"""Centralities and curvatures that read the edges' weights, or the `given` values of an edge function."""

from collections.abc import Callable
from typing import Any

import numpy as np

from emp_core import limits, progress
from emp_core.data.graph import Graph, WeightKind
from emp_core.errors import InputError
from emp_core.functions import distances, spectral
from emp_core.functions.adjacency import adjacency
from emp_core.functions.attributes import LARGEST, attribute, subject
from emp_core.functions.local import degree, sum_at_nodes
from emp_core.functions.sources import source_blocks

_SOLVER_STEPS = 10**8  # the solver's default is too few between large hubs


def _positive(graph: Graph, given: np.ndarray | None, wanted: WeightKind) -> np.ndarray:
    """The weights as lengths or as strengths: inverted, if the input says that they are the other."""
    values = attribute(graph, "edge", "weight") if given is None else given
    kind = graph.weight_kind if given is None else None
    if kind == "similarities":
        values = np.abs(values)
    if (values < 1 / LARGEST).any():
        raise InputError(
            f"{subject(graph)} has an edge of weight {values.min():g}, and weighted functions need weights "
            "above 0. Give them others, as in weighted_pagerank:formula:abs(weight)+0.01."
        )
    return values if kind in (None, wanted) else 1 / values


def pagerank(graph: Graph, given: np.ndarray | None = None) -> np.ndarray:
    return spectral.pagerank(graph, _positive(graph, given, "similarities"))


def closeness(graph: Graph, given: np.ndarray | None = None) -> np.ndarray:
    values = np.zeros(graph.n_nodes)
    for rows, found in distances.path_lengths(graph, _positive(graph, given, "distances")):
        reached, totals = np.isfinite(found).sum(axis=1) - 1, found.sum(axis=1, where=np.isfinite(found))
        np.divide(reached**2, totals * (graph.n_nodes - 1), out=values[rows], where=reached > 0)
    return values


def _paths_through(
    graph: Graph, given: np.ndarray | None, count: Callable[..., Any], size: int
) -> np.ndarray:
    import igraph

    lengths, whole = _positive(graph, given, "distances"), igraph.Graph(graph.n_nodes, graph.edge_index)
    whole.es["length"], total = lengths / lengths.min(initial=np.inf), np.zeros(size)
    for first, last in source_blocks(graph, passes=30) if graph.n_edges else ():
        total += count(whole, weights="length", sources=range(first, last))
    return 2 * total  # igraph counts each path from only one of its ends


def betweenness(graph: Graph, given: np.ndarray | None = None) -> np.ndarray:
    from igraph import GraphBase

    n = graph.n_nodes
    return _paths_through(graph, given, GraphBase.betweenness, n) / max((n - 1) * (n - 2), 1)


def edge_betweenness(graph: Graph, given: np.ndarray | None = None) -> np.ndarray:
    from igraph import GraphBase

    n = graph.n_nodes
    return _paths_through(graph, given, GraphBase.edge_betweenness, graph.n_edges) / max(n * (n - 1), 1)


def forman_ricci(graph: Graph, given: np.ndarray | None = None) -> np.ndarray:
    """2 - the sum of sqrt(w / w') over the edges that touch an edge (Sreejith et al. 2016)."""
    roots = np.sqrt(_positive(graph, given, graph.weight_kind or "similarities"))
    return 4 - roots * sum_at_nodes(graph, 1 / roots)[graph.edge_index].sum(axis=1)


def ollivier_ricci(graph: Graph, given: np.ndarray | None = None) -> np.ndarray:
    """As without weights, but mass moves along the shortest paths by length (Ni et al. 2019)."""
    from ot import emd2

    advice, sizes = "Use ollivier_ricci or weighted_forman_ricci.", degree(graph) + 1
    plans = sizes[graph.edge_index].prod(axis=1).sum()
    limits.check_limit("nodes for weighted_ollivier_ricci", graph.n_nodes, limits.TRANSPORT_NODES, advice)
    limits.check_limit(
        "pairs of neighbors for weighted_ollivier_ricci", plans, limits.TRANSPORT_PLANS, advice
    )
    with progress.stage(0.0, 0.1):
        apart = distances.all_path_lengths(graph, _positive(graph, given, "distances"))
    starts, neighbors, _ = adjacency(graph.n_nodes, graph.edge_index)
    around = [np.append(u, neighbors[starts[u] : starts[u + 1]]) for u in range(graph.n_nodes)]
    masses = [np.append(0.5, np.full(len(each) - 1, 0.5) / (len(each) - 1)) for each in around]
    values = np.empty(graph.n_edges)
    for edge, (u, v) in enumerate(graph.edge_index.tolist()):
        progress.report(0.1 + 0.9 * edge / len(values))
        costs = apart[np.ix_(around[u], around[v])] / apart[u, v]
        values[edge] = 1 - emd2(masses[u], masses[v], costs, numItermax=_SOLVER_STEPS, check_marginals=False)
    return values
