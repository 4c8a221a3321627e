"""Adjacency, correlation and distance matrices. An entry that is not 0 or blank is an edge."""

from collections.abc import Hashable, Sequence

import numpy as np

from emp_core.data.building import simple_graph
from emp_core.data.dataset import check_size
from emp_core.data.graph import Attributes, Graph
from emp_core.data.readers.reading import Reading
from emp_core.errors import InputError

BIPARTITE = "The matrix is not square, so its rows and its columns are the two sides of a bipartite graph."
BLANK = "Blank matrix entries, which make no edge: {:,}."
DIAGONAL = "Entries on the diagonal, dropped as self-loops: {:,}."
NEGATIVE = "Negative matrix entries, kept as edges with a negative weight: {:,}."
DENSE = (
    "Nearly every pair is joined. For distances use edge:weight, and for similarities edge:weight:desc. "
    "Functions of the structure alone, such as degree, say little."
)


def matrix_graph(matrix: np.ndarray, reading: Reading, nodes: Sequence[Hashable] | None = None) -> Graph:
    size, columns = matrix.shape
    if size != columns:
        raise InputError(f"a matrix must be square, and this has {size:,} rows of {columns:,}.")
    is_blank = np.isnan(matrix)
    is_entry = (matrix != 0) & ~is_blank
    reading.changes[DIAGONAL] += int(np.trace(is_entry))
    reading.changes[BLANK] += int(is_blank.sum() - np.trace(is_blank))
    np.fill_diagonal(is_entry, False)
    reading.changes[NEGATIVE] += int(np.count_nonzero(is_entry & (matrix < 0)))
    check_size(edges=int((is_entry | is_entry.T).sum()) // 2)
    if is_symmetric(matrix):
        is_entry = np.triu(is_entry)
    ends = np.argwhere(is_entry)
    weights = {"weight": matrix[is_entry].astype(float)}
    graph = simple_graph(nodes or range(size), ends, {}, weights, reading.changes)
    if size > 3 and graph.n_edges > 0.45 * size * (size - 1) and np.ptp(weights["weight"]) > 0:
        reading.notes.append(DENSE)
    return graph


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
