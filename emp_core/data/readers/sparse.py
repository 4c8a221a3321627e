"""SciPy's sparse matrices as graphs."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import coo_array

from emp_core import parallel
from emp_core.data.building import simple_graph
from emp_core.data.dataset import check_size
from emp_core.data.graph import Graph, WeightKind
from emp_core.data.readers.matrices import bipartite_graph
from emp_core.data.readers.reading import Reading
from emp_core.errors import InputError

SUMMED = "Repeated matrix entries, added up: {:,}."


def sparse_graph(
    matrix: Any,
    reading: Reading,
    nodes: Sequence[Hashable] | None = None,
    *,
    is_triangle: bool = False,
    has_weights: bool = True,
) -> Graph:
    """An entry that is not 0 is an edge. `is_triangle` says that it is half of a symmetric matrix."""
    if matrix.ndim != 2 or matrix.dtype.kind not in "biuf":
        raise InputError("a sparse matrix must have rows and columns of real numbers.")
    rows, columns = matrix.shape
    check_size(nodes=max(rows, columns), edges=matrix.nnz // 2)
    _check_indices(matrix)
    has_weights = has_weights and matrix.dtype != bool
    matrix = coo_array(matrix, dtype=float, copy=True)
    listed = matrix.nnz
    parallel.aside(matrix.sum_duplicates, listed)
    reading.changes[SUMMED] += listed - matrix.nnz
    is_symmetric = rows == columns and parallel.aside(partial(_is_symmetric, matrix), listed)
    kept = (matrix.data != 0) & ~np.isnan(matrix.data)
    if is_symmetric:
        kept &= matrix.row <= matrix.col
    ends = np.column_stack([matrix.row, matrix.col])[kept]
    weights = {"weight": matrix.data[kept]} if has_weights else {}
    if rows != columns:
        return bipartite_graph(numbered(rows, "row "), numbered(columns, "column "), ends, weights, reading)
    is_directed = not (is_symmetric or is_triangle)
    graph = simple_graph(nodes or range(rows), ends, {}, weights, reading.changes, is_directed=is_directed)
    return replace(graph, weight_kind=_weight_kind(matrix, reading)) if has_weights else graph


def _check_indices(matrix: Any) -> None:
    """scipy's own loops trust them."""
    if matrix.format not in ("csr", "csc"):
        return
    try:
        matrix.check_format(full_check=True)
    except ValueError as error:
        raise InputError(f"the sparse matrix is damaged ({error}).") from None
    if (np.diff(matrix.indptr) < 0).any():  # which scipy checks only if the last one is not 0
        raise InputError("the sparse matrix is damaged (its row pointers descend).")


def _weight_kind(matrix: coo_array, reading: Reading) -> WeightKind | None:
    """Distances cannot be told from other weights here, since a diagonal of zeros is simply absent."""
    reading.settings.add("weights")
    if reading.options.weights == "distances" and (matrix.data < 0).any():
        raise InputError(f"a distance cannot be negative, and the matrix has {np.nanmin(matrix.data):g}.")
    sizes = np.abs(matrix.data)
    are_correlations = np.allclose(matrix.diagonal(), 1) and (sizes <= 1 + 1e-6).all() and (sizes < 1).any()
    return reading.options.weights or ("similarities" if are_correlations else None)


def _is_symmetric(matrix: coo_array) -> bool:
    """Up to rounding, as for a dense matrix."""
    return bool((abs(matrix - matrix.T) > 1e-12 * abs(matrix)).nnz == 0)


def numbered(count: int, prefix: str = "") -> list[str]:
    return [f"{prefix}{i + 1}" for i in range(count)]
