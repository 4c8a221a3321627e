"""Adjacency, correlation and distance matrices. An entry that is not 0 or blank is an edge."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from emp_core.data.building import simple_graph
from emp_core.data.dataset import check_size
from emp_core.data.graph import Graph
from emp_core.data.readers.numbers import is_number, number, numbers
from emp_core.data.readers.reading import Batch, Reading, quote
from emp_core.data.readers.tables.cells import COLUMNS
from emp_core.data.readers.tables.column_names import is_known_header, named_ends
from emp_core.errors import InputError

if TYPE_CHECKING:
    from emp_core.data.readers.tables.table import Table

BIPARTITE = "The matrix is not square, so its rows and its columns are the two sides of a bipartite graph."
BLANK = "Blank matrix entries, which make no edge: {:,}."
DIAGONAL = "Entries on the diagonal, dropped as self-loops: {:,}."
NEGATIVE = "Negative matrix entries, kept as edges with a negative weight: {:,}."
DENSE = (
    "Nearly every pair is joined. For distances use edge:weight, and for similarities edge:weight:desc. "
    "Functions of the structure alone, such as degree, say little."
)


def matrix_graph(matrix: np.ndarray, reading: Reading, nodes: Sequence[Hashable] | None = None) -> Graph:
    _check_square(matrix)
    size = len(matrix)
    is_blank = np.isnan(matrix)
    is_entry = (matrix != 0) & ~is_blank
    reading.changes[DIAGONAL] += int(np.trace(is_entry))
    reading.changes[BLANK] += int(is_blank.sum() - np.trace(is_blank))
    np.fill_diagonal(is_entry, False)
    reading.changes[NEGATIVE] += int(np.count_nonzero(is_entry & (matrix < 0)))
    check_size(edges=int((is_entry | is_entry.T).sum()) // 2)
    if _is_symmetric(matrix):
        is_entry = np.triu(is_entry)
    ends = np.argwhere(is_entry)
    weights = {"weight": matrix[is_entry].astype(float)}
    graph = simple_graph(nodes or range(size), ends, {}, weights, reading.changes)
    if size > 3 and graph.n_edges > 0.45 * size * (size - 1) and np.ptp(weights["weight"]) > 0:
        reading.notes.append(DENSE)
    return graph


def _check_square(matrix: np.ndarray) -> None:
    rows, columns = matrix.shape
    if rows != columns:
        raise InputError(f"a matrix must be square, and this has {rows:,} rows of {columns:,}.")


def _is_symmetric(matrix: np.ndarray) -> bool:
    return np.allclose(matrix, matrix.T, rtol=1e-12, atol=0, equal_nan=True)


def is_relation(matrix: np.ndarray) -> bool:
    """Whether a square array relates things to each other, unlike pixels or coordinates."""
    diagonal = np.nan_to_num(np.diag(matrix).astype(float))
    is_plain = np.allclose(diagonal, 0, atol=1e-6) or np.allclose(diagonal, 1)
    return is_plain or (len(matrix) > 2 and _is_symmetric(matrix))


def names_both_sides(table: Table) -> bool:
    """Whether most rows are named like a column."""
    shared = _shared_names(table, 0)
    are_first = len(shared) > max(1, len(table) / 2) and not all(map(is_number, shared))
    return are_first or _has_row_names_last(table)


def _shared_names(table: Table, column: int) -> set[str]:
    return set(map(str.casefold, table.cells[:COLUMNS, column])) & set(map(str.casefold, table.header))


def _has_row_names_last(table: Table) -> bool:
    if len(table.names) != len(table) + 1 or not table.holds_numbers(0):
        return False
    if table.header:
        return len(_shared_names(table, -1)) == len(table) > max(1, len(_shared_names(table, 0)))
    corner = numbers(table.cells[:5, :-1][:, :5], table.decimal or ".")
    is_named = len(table) > 2 and all(table.cells[:, -1]) and not table.holds_numbers(-1)
    return is_named and corner is not None and is_relation(corner)


def looks_like_matrix(table: Table) -> bool:
    if names_both_sides(table):
        return True
    entries = table.cells[:, 1:] if _has_row_names(table) else table.cells
    rows, columns = entries.shape
    corner = numbers(entries[:5, :5], table.decimal or ".")
    if corner is None:
        return False
    is_known = is_known_header(table.header)
    if is_known or named_ends(table.header):  # nodes may be called x and y, or by R, V1 and V2
        return rows == columns > 2 + is_known and is_relation(corner)
    if rows == columns:
        return (
            rows > 4
            or len(_shared_names(table, 0)) == rows > 1
            or (rows > 1 and is_relation(corner))
            or _is_staircase(entries)
        )
    if table.header:  # people by events, with an empty corner
        return not table.header[0] and not table.holds_numbers(0) and set(entries[:100].flat) <= {"0", "1"}
    is_cut_off = 2 < rows < columns and columns > 4 and is_relation(corner[:, : len(corner)])
    return is_cut_off or _is_staircase(entries)


def _is_staircase(entries: np.ndarray) -> bool:
    """A triangle of entries, whose blank diagonal leaves a row or a column out of the file."""
    is_filled = entries.astype(bool) if 2 < len(entries) <= entries.shape[1] <= len(entries) + 1 else None
    if is_filled is None:
        return False
    triangle = np.tri(entries.shape[0], entries.shape[1], dtype=np.bool_)
    return np.array_equal(is_filled, triangle) or np.array_equal(is_filled, ~triangle)


def _has_row_names(table: Table) -> bool:
    rows, columns = table.cells.shape
    if table.header:
        return columns == rows + 1 or not table.header[0] or not table.holds_numbers(0)
    return any(number(cell) is None and not is_number(cell) for cell in table.cells[:20, 0])


def _entries(table: Table, cells: np.ndarray) -> np.ndarray:
    values = table.to_numbers(cells)
    if values is None:
        line, cell = table.first_text(cells)
        raise InputError(f"line {line}: the entry {cell} is not a number.")
    return values


def read_matrix_table(table: Table) -> Batch:
    if _has_row_names_last(table):
        header = table.header[-1:] + table.header[:-1]
        table = replace(table, cells=np.roll(table.cells, 1, axis=1), header=header)
    reading, has_row_names = table.reading, _has_row_names(table)
    cells = table.cells[:, 1:] if has_row_names else table.cells
    row_names = table.cells[:, 0].tolist() if has_row_names else []
    column_names = table.header[1:] if has_row_names else table.header
    matrix = _entries(table, cells)
    if (
        row_names
        and column_names
        and len(row_names) != len(column_names)
        and not set(row_names) & set(column_names)
    ):
        return Batch([_two_sided(matrix, row_names + column_names, reading)])
    if not _is_staircase(cells):
        _check_row_lengths(table, matrix)
    elif not table.header:
        if matrix.shape[0] < matrix.shape[1]:
            matrix = np.pad(matrix, ((0, 1), (0, 0)), constant_values=np.nan)
        elif np.ptp(np.diag(matrix)) > 1e-6 and not row_names:
            matrix = np.pad(matrix, ((1, 0), (0, 1)), constant_values=np.nan)
            reading.notes.append("Read as a lower triangle without its diagonal.")
    _check_square(matrix)
    if row_names and column_names and row_names != column_names:
        matrix = _align(matrix, row_names, column_names, reading)
    names = row_names or column_names
    if len(set(names)) < len(names):
        repeated = Counter(names).most_common(1)[0][0]
        reading.notes.append(
            f"The name {quote(repeated)} is on several rows, so the nodes are numbered instead."
        )
        return Batch(
            [replace(matrix_graph(matrix, reading), node_attributes={"label": np.array(names, object)})]
        )
    if not names and not is_relation(matrix) and not reading.options.kind:
        reading.notes.append(
            "Read as a matrix, since it is square. If it holds points or pixels, set the kind."
        )
    return Batch([matrix_graph(matrix, reading, names)])


def _check_row_lengths(table: Table, matrix: np.ndarray) -> None:
    """A few short rows are damage. Many are a triangle, or a sheet that leaves out its last blanks."""
    lacking = table.cells.shape[1] - table.widths
    if np.isnan(np.diag(matrix)).all():
        lacking[-1] -= 1
    short = np.flatnonzero(lacking > 0)
    if 0 < len(short) <= max(1, len(table) // 10):
        raise InputError(
            f"line {table.lines[short[0]]}: this row of the matrix is cut off. "
            f"It has {table.widths[short[0]]:,} cells, and the others have {table.cells.shape[1]:,}."
        )


def _two_sided(matrix: np.ndarray, names: list[str], reading: Reading) -> Graph:
    if len(set(names)) < len(names):
        raise InputError("the matrix is not square, and some of its names repeat.")
    reading.notes.append(BIPARTITE)
    is_entry = (matrix != 0) & ~np.isnan(matrix)
    check_size(edges=int(is_entry.sum()))
    ends = np.argwhere(is_entry) + np.array([0, len(matrix)])
    return simple_graph(names, ends, {}, {"weight": matrix[is_entry]}, reading.changes)


def _align(matrix: np.ndarray, row_names: list[str], column_names: list[str], reading: Reading) -> np.ndarray:
    """Put the columns in the rows' order. Names without a match pair up in their own order."""
    spelling = {name.casefold(): name for name in row_names}
    if len(spelling) == len(row_names):
        column_names = [spelling.get(name.casefold(), name) for name in column_names]
    position = {name: i for i, name in enumerate(column_names)}
    if len(position) < len(column_names) or len(set(row_names)) < len(row_names):
        return matrix
    rows = set(row_names)
    unmatched = [name for name in row_names if name not in position]
    spare = [name for name in column_names if name not in rows]
    if unmatched:
        reading.notes.append(
            f"Rows whose name no column has, matched by position: {len(unmatched):,}. "
            f"The first is {quote(unmatched[0])}, with column {quote(spare[0])}."
        )
    position |= {row: position[column] for row, column in zip(unmatched, spare, strict=True)}
    return matrix[:, [position[name] for name in row_names]]


def read_pixel_table(table: Table) -> Batch:
    from emp_core.data.readers.images import image_graph

    return Batch([image_graph(_entries(table, table.cells))])
