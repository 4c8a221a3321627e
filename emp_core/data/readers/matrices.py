"""Adjacency, correlation and distance matrices, and the correlations of time series."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np

from emp_core.data.building import simple_graph
from emp_core.data.dataset import check_size
from emp_core.data.graph import Attributes, Graph, WeightKind
from emp_core.data.readers.reading import Ambiguous, Reading
from emp_core.data.readers.size_checks import check_cells
from emp_core.errors import InputError

BIPARTITE = "The matrix is not square, so its rows and its columns are the two sides of a bipartite graph."
BLANK = "Blank matrix entries, which make no edge: {:,}."
DIAGONAL = "Entries on the diagonal, dropped as self-loops: {:,}."
NEGATIVE = "Negative matrix entries, kept as edges with a negative weight: {:,}."
CONSTANT = "Time series that never change, so correlate with nothing and have no edges: {:,}."
INCOMPLETE = "Time points with a missing value, dropped: {:,}."
MEANINGS = {
    "distances": "The entries were read as distances: near pairs enter first, and 0 is an edge too.",
    "similarities": "The entries were read as similarities, such as correlations: strong pairs enter first.",
    None: "Nearly every pair is joined. Set weights to say whether these are distances or similarities.",
}


def matrix_graph(matrix: np.ndarray, reading: Reading, nodes: Sequence[Hashable] | None = None) -> Graph:
    """An entry is an edge unless it is blank, or a 0 that is not a distance."""
    size, columns = matrix.shape
    if size != columns:
        raise InputError(f"a matrix must be square, and this has {size:,} rows of {columns:,}.")
    reading.settings.add("weights")
    matrix, is_pair = _mirrored(matrix), ~np.eye(size, dtype=bool)
    is_blank, is_directed = np.isnan(matrix), not is_symmetric(matrix)
    is_entry = (matrix != 0) & ~is_blank & is_pair
    is_dense = np.count_nonzero(is_entry) > 0.5 * size * (size - 1)
    kind = _weight_kind(matrix, reading)
    if kind == "distances" and (is_dense or _zeros_join_copies(matrix)):
        is_entry = np.isfinite(matrix) & is_pair
    if kind != "similarities":
        reading.changes[DIAGONAL] += int(np.count_nonzero(np.nan_to_num(np.diag(matrix))))
    reading.changes[BLANK] += int(np.count_nonzero(is_blank & is_pair))
    reading.changes[NEGATIVE] += int(np.count_nonzero(is_entry & (matrix < 0)))
    check_size(edges=int(np.count_nonzero(is_entry | is_entry.T)) // 2)
    is_entry = is_entry if is_directed else np.triu(is_entry)
    ends, weights = np.argwhere(is_entry), matrix[is_entry].astype(float)
    graph = simple_graph(
        nodes or range(size), ends, {}, {"weight": weights}, reading.changes, is_directed=is_directed
    )
    is_complete = size > 3 and graph.n_edges > 0.45 * size * (size - 1) and np.ptp(weights) > 0
    if (kind or is_complete) and not reading.options.weights:
        reading.notes.append(MEANINGS[kind])
    return replace(graph, weight_kind=kind)


def _mirrored(matrix: np.ndarray) -> np.ndarray:
    """The whole matrix, where one triangle is blank, or is all 0 beside one that is nearly full."""
    is_lower = np.tri(len(matrix), k=-1, dtype=np.bool_)
    for is_lacking in (is_lower, is_lower.T):
        lacking, other = matrix[is_lacking], matrix[is_lacking.T]
        if np.isnan(lacking).all() or (not lacking.any() and np.count_nonzero(other) > 0.8 * len(other) > 1):
            return np.where(is_lacking, matrix.T, matrix)
    return matrix


def _weight_kind(matrix: np.ndarray, reading: Reading) -> WeightKind | None:
    """Things are at distance 0 from themselves, and more similar to themselves than to anything else."""
    diagonal, entries = np.diag(matrix), matrix[~np.eye(len(matrix), dtype=bool)]
    diagonal, known = diagonal[~np.isnan(diagonal)], entries[~np.isnan(entries)]
    if reading.options.weights == "distances" and (known < 0).any():
        raise InputError(f"a distance cannot be negative, and the matrix has {known.min():g}.")
    if reading.options.weights:
        return reading.options.weights
    sizes = np.abs(known[(known != 0) & np.isfinite(known)])
    if not len(sizes) or sizes.min() == sizes.max() == 1:  # it only says which pairs are joined
        return None
    if len(diagonal) and np.median(diagonal) >= sizes.max() * (1 - 1e-6):
        is_uneven = ~np.isclose(matrix, matrix.T, rtol=0, atol=0.05 * sizes.max(), equal_nan=True)
        if is_uneven.sum() > len(entries) / 2 and len(sizes) > 0.9 * len(entries) and np.ptp(diagonal) == 0:
            raise Ambiguous(
                "the diagonal is that of correlations, but the two triangles differ, as if one held p-values",
                {"Similarities, with the triangles merged": {"weights": "similarities"}},
            )
        return "similarities"
    if known.min() < 0:
        return "similarities"
    # With no diagonal to go by, only entries above 1 rule out correlations.
    fits = np.abs(diagonal).max() <= 1e-6 * sizes.max() if len(diagonal) else sizes.max() > 1
    is_full = len(known) >= 0.9 * len(entries) and sizes.min() < sizes.max()
    return "distances" if fits and is_full and is_symmetric(matrix) and _zeros_join_copies(matrix) else None


def _zeros_join_copies(matrix: np.ndarray) -> bool:
    """Two things at distance 0 are equally far from every other. Two nodes without an edge need not be."""
    distances = np.where(np.eye(len(matrix), dtype=bool), 0, matrix)
    copies = distances[np.argmax(distances == 0, axis=1)]
    rounding = 0.02 * distances[np.isfinite(distances)].max()
    return bool((np.isclose(distances, copies, rtol=0, atol=rounding) | np.isnan(distances + copies)).all())


def series_graph(values: np.ndarray, reading: Reading, nodes: Sequence[Hashable] | None = None) -> Graph:
    """The Pearson correlations of the time series in the columns, or for the kind row_series, in the rows."""
    values = np.asarray(values.T if reading.options.kind == "row_series" else values, float)
    size = values.shape[1]
    check_cells(size**2)
    values = np.where(np.isfinite(values).any(axis=0), values, 0)  # a series with no values is left alone
    complete = values[np.isfinite(values).all(axis=1)]
    if size < 2 or len(complete) < max(3, len(values) / 2):
        raise InputError(
            "correlations need two time series, and three time points, most of them without a missing value. "
            f"There are {size:,} series, and {len(complete):,} of {len(values):,} time points are complete."
        )
    varying = np.flatnonzero(np.ptp(complete, axis=0) > 0)
    reading.changes[INCOMPLETE] += len(values) - len(complete)
    reading.changes[CONSTANT] += size - len(varying)
    reading.notes.append(f"Each edge weight is the Pearson correlation of two of {size:,} time series.")
    first, second = np.triu_indices(len(varying), 1)
    check_size(edges=len(first))
    weights = np.corrcoef(complete[:, varying].T)[first, second] if len(first) else np.empty(0)
    ends = np.column_stack([varying[first], varying[second]])
    graph = simple_graph(nodes or range(size), ends, {}, {"weight": weights}, reading.changes)
    return replace(graph, weight_kind="similarities")


def is_symmetric(matrix: np.ndarray) -> bool:
    return np.allclose(matrix, matrix.T, rtol=1e-12, atol=0, equal_nan=True)


def is_relation(matrix: np.ndarray) -> bool:
    """Whether a square array relates things to each other, unlike pixels or coordinates."""
    diagonal = np.nan_to_num(np.diag(matrix).astype(float))
    is_plain = np.allclose(diagonal, 0, atol=1e-6) or np.allclose(diagonal, 1)
    return is_plain or (len(matrix) > 2 and is_symmetric(matrix))


def is_plain_relation(matrix: np.ndarray) -> bool:
    """Whether even a tiny one does: it is symmetric, with the diagonal of distances or of correlations."""
    diagonal = np.nan_to_num(np.diag(matrix).astype(float))
    are_correlations = (diagonal == 1).all() and np.any((abs(matrix) < 1) & (matrix != 0))
    return len(matrix) > 1 and is_symmetric(matrix) and bool(are_correlations or not diagonal.any())


def bipartite_graph(
    row_names: list[str],
    column_names: list[str],
    entries: np.ndarray,
    attributes: Attributes,
    reading: Reading,
) -> Graph:
    """From the row and the column of each entry."""
    check_size(nodes=len(row_names) + len(column_names), edges=len(entries))
    reading.notes.append(BIPARTITE)
    ends = entries + np.array([0, len(row_names)])
    return simple_graph(row_names + column_names, ends, {}, attributes, reading.changes)
