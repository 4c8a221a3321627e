"""Functions of the adjacency matrix's spectrum. Only small graphs ever become dense matrices."""

from contextlib import suppress
from functools import lru_cache

import numpy as np

from emp_core import progress
from emp_core.data.graph import Graph
from emp_core.functions.adjacency import Adjacency, adjacency, group_by, label_components
from emp_core.functions.local import degree, sum_at_nodes
from emp_core.functions.sources import source_blocks
from emp_core.jit import kernel

_DENSE_NODES = 100
_RESTARTS = 60
_SAME_EIGENVALUE = 1e-7
_DAMPING = 0.85
_HEAT_COLUMNS = 32
HEAT_TIME = 10.0
LONGEST_HEAT_TIME = 10_000


def _sparse_leading_pair(n: int, edges: np.ndarray, precision: float) -> tuple[np.ndarray, np.ndarray]:
    from scipy.sparse import csc_array, eye_array
    from scipy.sparse.linalg import ArpackNoConvergence, LinearOperator, eigsh, splu

    starts, neighbors, _ = adjacency(n, edges)
    matrix = csc_array((np.ones(len(neighbors)), neighbors, starts), shape=(n, n))

    def multiply(vector: np.ndarray) -> np.ndarray:
        progress.report(0.0)
        return matrix @ vector

    with suppress(ArpackNoConvergence):
        operator = LinearOperator((n, n), multiply, dtype=float)
        return eigsh(operator, k=1, which="LA", v0=np.ones(n), tol=precision, maxiter=_RESTARTS)

    # Only long, thin graphs crowd the top of the spectrum so. They factor cheaply, for Noda's iteration.
    x, above = np.ones(n), float(np.diff(starts).max())
    for _ in range(_RESTARTS):
        above *= 1 + 1e-12
        y = splu((above * eye_array(n) - matrix).tocsc(), permc_spec="MMD_AT_PLUS_A").solve(x)
        above -= (x / y).min()
        x = np.maximum(y / np.linalg.norm(y), 1e-200)
        image = multiply(x)
        if np.linalg.norm(image - (x @ image) * x) <= max(precision, 1e-15) * above:
            break
    return np.array([x @ image]), x[:, None]


def _leading_pair(n: int, edges: np.ndarray, precision: float = 0.0) -> tuple[float, np.ndarray]:
    """The largest eigenvalue of the adjacency matrix, and its positive unit eigenvector."""
    if n <= _DENSE_NODES:
        matrix = np.zeros((n, n))
        matrix[edges[:, 0], edges[:, 1]] = 1
        values, vectors = np.linalg.eigh(matrix, UPLO="U")
    else:
        values, vectors = _sparse_leading_pair(n, edges, precision)
    # Far-apart twins give eigenvalues too close to separate. Projecting a constant keeps the symmetry.
    leading = vectors[:, values >= values[-1] * (1 - _SAME_EIGENVALUE)]
    vector = np.abs(leading @ leading.sum(axis=0))
    return float(values[-1]), vector / np.linalg.norm(vector)


@kernel
def _fixed_point(graph: Adjacency, weights: np.ndarray, passed_on: np.ndarray) -> np.ndarray:
    """The solution of x = 1 + A (passed_on x). The iterates only grow, so they stop at rounding error."""
    starts, neighbors, edges = graph
    entries = weights[edges]
    x, sent = np.ones(len(passed_on)), np.empty(len(passed_on))
    growing = True
    while growing:
        growing = False
        for u in range(len(x)):
            sent[u] = x[u] * passed_on[u]
        for u in range(len(x)):
            total = 1.0
            for slot in range(starts[u], starts[u + 1]):
                total += entries[slot] * sent[neighbors[slot]]
            growing |= total > x[u] * (1 + 1e-14)
            x[u] = total
    return x


def katz(graph: Graph) -> np.ndarray:
    n, edges = graph.n_nodes, graph.edge_index
    alpha = 0.1
    # No eigenvalue exceeds the geometric mean of the degrees on some edge, and up to 9 alpha stays.
    if degree(graph)[edges].prod(axis=1).max(initial=0) > 81:
        alpha = min(alpha, 0.9 / _leading_pair(n, edges, precision=1e-9)[0])
    x = _fixed_point(adjacency(n, edges), np.ones(len(edges)), np.full(n, alpha))
    return x / np.linalg.norm(x)


def pagerank(graph: Graph, strengths: np.ndarray | None = None) -> np.ndarray:
    weights = np.ones(graph.n_edges) if strengths is None else strengths.copy()
    totals = sum_at_nodes(graph, weights)
    passed_on = _DAMPING / np.where(totals > 0, totals, 1)
    x = _fixed_point(adjacency(graph.n_nodes, graph.edge_index), weights, passed_on)
    return x / x.sum()


def eigenvector(graph: Graph) -> np.ndarray:
    n, edges = graph.n_nodes, graph.edge_index
    component = label_components(n, edges).astype(np.int32)
    node_starts, nodes = group_by(component, n)
    edge_starts, edge_order = group_by(component[edges[:, 0]], n)
    local = np.empty(n, np.int32)
    local[nodes] = np.arange(n) - node_starts[component[nodes]]
    values, largest = np.zeros(n), 1.0
    for c in np.flatnonzero(np.diff(edge_starts)):
        members = nodes[node_starts[c] : node_starts[c + 1]]
        inside = edges[edge_order[edge_starts[c] : edge_starts[c + 1]]]
        eigenvalue, vector = _leading_pair(len(members), local[inside])
        values[members] = eigenvalue * vector
        largest = max(largest, eigenvalue)
    return values / largest


@kernel
def _heat_from(
    first: int, last: int, graph: Adjacency, scale: np.ndarray, series: np.ndarray, out: np.ndarray
) -> None:
    """The squared lengths of columns of exp(-t L / 2), which are the diagonal of exp(-t L)."""
    starts, neighbors, _ = graph
    n = len(scale)
    for begin in range(first, last, _HEAT_COLUMNS):
        width = min(_HEAT_COLUMNS, last - begin)
        older, term, heat = np.zeros((n, width)), np.zeros((n, width)), np.zeros((n, width))
        for column in range(width):
            term[begin + column, column] = 1.0
            heat[begin + column, column] = series[0]
        for order in range(1, len(series)):
            for u in range(n):
                newer = older[u]
                for column in range(width):
                    newer[column] = -newer[column]
                for slot in range(starts[u], starts[u + 1]):
                    v = neighbors[slot]
                    weight = min(order, 2) * scale[u] * scale[v]
                    for column in range(width):
                        newer[column] += weight * term[v, column]
                for column in range(width):
                    heat[u, column] += series[order] * newer[column]
            older, term = term, older
        for u in range(n):
            for column in range(width):
                out[begin + column] += heat[u, column] ** 2


def heat_terms(time: float) -> int:
    """How many terms of the series leave out less than 1e-14."""
    return int(5 + 5.5 * time**0.5)


@lru_cache(maxsize=16)
def _heat_series(time: float) -> np.ndarray:
    """exp(-t L / 2) as a Chebyshev series in I - L."""
    return np.polynomial.Chebyshev.interpolate(lambda x: np.exp(time / 2 * (x - 1)), heat_terms(time)).coef


def hks(graph: Graph, time: float = HEAT_TIME) -> np.ndarray:
    degrees, series = degree(graph), _heat_series(time)
    lists, out = adjacency(graph.n_nodes, graph.edge_index), np.zeros(graph.n_nodes)
    for first, last in source_blocks(graph, passes=len(series) / 12):
        _heat_from(first, last, lists, np.maximum(degrees, 1) ** -0.5, series, out)
    return np.where(degrees > 0, out, 1.0)  # an isolated node keeps its heat
