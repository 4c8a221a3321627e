"""Tables that are matrices: telling them from others, and finding the names of their rows and columns."""

from collections import Counter
from dataclasses import replace

import numpy as np

from emp_core.data.graph import Graph
from emp_core.data.numbers import is_number, is_word, numbers
from emp_core.data.readers.images import image_graph
from emp_core.data.readers.matrices import bipartite_graph, is_plain_relation, is_relation, matrix_graph
from emp_core.data.readers.reading import Batch, Reading, quote
from emp_core.data.readers.size_checks import COLUMNS
from emp_core.data.readers.tables.column_names import is_known_header, named_ends
from emp_core.data.readers.tables.table import Table
from emp_core.errors import InputError

SMALL = 4  # rows, up to which other tables are often square by chance
SQUARE = "Read as a matrix, since it is square. If it holds edges, points or pixels, set the kind."


def names_both_sides(table: Table) -> bool:
    """Whether most rows are named like a column."""
    shared = _shared_names(table, 0)
    are_first = len(shared) > max(1, len(table) / 2) and not all(map(is_number, shared))
    return are_first or _has_row_names_last(table)


def _shared_names(table: Table, column: int) -> set[str]:
    return set(map(str.casefold, table.cells[:COLUMNS, column])) & set(map(str.casefold, table.header))


def _has_row_names_last(table: Table) -> bool:
    if len(table.names) != len(table) + 1 or not table.columns[0].holds_numbers:
        return False
    if table.header:
        return len(_shared_names(table, -1)) == len(table) > max(1, len(_shared_names(table, 0)))
    corner = _corner(table, table.cells[:, :-1])
    is_named = len(table) > 2 and all(table.cells[:, -1]) and not table.columns[-1].holds_numbers
    return is_named and corner is not None and is_relation(corner)


def _corner(table: Table, entries: np.ndarray) -> np.ndarray | None:
    return numbers(entries[:5, :5], table.decimal or ".")


def looks_like_matrix(table: Table) -> bool:
    """By its shape and its first entries, where the names do not tell."""
    entries = table.cells[:, 1:] if _has_row_names(table) else table.cells
    rows, columns = entries.shape
    corner = _corner(table, entries)
    if corner is None:
        return False
    if is_known_header(table.header) or named_ends(table.header):  # nodes may be x and y, or by R, V1 and V2
        if rows <= 3 and is_known_header(table.header):
            return rows == columns == len(table.names) and is_plain_relation(corner)
        return rows == columns > 2 and is_relation(corner)
    if rows == columns:
        is_likely = is_plain_relation(corner) if rows <= 2 else is_relation(corner)
        return is_likely or rows > SMALL or len(_shared_names(table, 0)) == rows > 1 or _is_triangle(entries)
    if table.header:  # people by events, with an empty corner
        has_corner = not table.header[0] and not table.columns[0].holds_numbers
        return has_corner and set(entries[:100].flat) <= {"0", "1"}
    is_cut_off = 2 < rows < columns and columns > SMALL and is_relation(corner[:, : len(corner)])
    return is_cut_off or _is_triangle(entries)


def _is_triangle(entries: np.ndarray) -> bool:
    """Whether each row has one entry more, or one fewer, than the row above, all at its left or its right."""
    is_filled = entries.astype(bool)
    is_filled = is_filled[is_filled.any(axis=1)][:, is_filled.any(axis=0)]
    if not 2 < len(is_filled) == is_filled.shape[1]:
        return False
    lower = np.tri(len(is_filled), dtype=np.bool_)
    return any(np.array_equal(is_filled, shape) for shape in (lower, lower.T, lower[::-1]))


def _from_triangle(matrix: np.ndarray, is_filled: np.ndarray, named: int, reading: Reading) -> np.ndarray:
    """The symmetric matrix. Without names, a triangle has its diagonal if that is one value throughout."""
    lengths = is_filled.sum(axis=1)
    lengths, values = lengths[lengths > 0], matrix[is_filled]
    is_lower, ends = lengths[0] == 1, np.cumsum(lengths)
    inner = values[ends - 1 if is_lower else ends - lengths]
    has_diagonal = len(lengths) == matrix.shape[1] and not np.ptp(inner) > 1e-6
    size = named or len(lengths) + (0 if has_diagonal else 1)
    gap = size - len(lengths)
    if gap not in (0, 1):
        raise InputError(f"the triangle has {len(lengths):,} rows, and there are {named:,} names.")
    if gap and not named:
        reading.notes.append(
            f"Read as {'a lower' if is_lower else 'an upper'} triangle without its diagonal."
        )
    rows, columns = np.tril_indices(size, -gap) if is_lower else np.triu_indices(size, gap)
    square = np.full((size, size), np.nan)
    square[rows, columns] = square[columns, rows] = values
    return square


def _has_row_names(table: Table) -> bool:
    rows, columns = table.cells.shape
    if table.header:
        return columns == rows + 1 or not table.header[0] or not table.columns[0].holds_numbers
    corner = _corner(table, table.cells[:, 1:]) if columns == rows + 1 > 3 else None
    return (corner is not None and is_plain_relation(corner)) or any(map(is_word, table.cells[:20, 0]))


def _entries(table: Table, cells: np.ndarray) -> np.ndarray:
    values = table.to_numbers(cells)
    if values is None:
        line, cell = table.first_text(cells)
        raise InputError(f"line {line}: the entry {cell} is not a number.")
    return values


def read_pixel_table(table: Table) -> Batch:
    return Batch([image_graph(_entries(table, table.cells))])


def read_matrix_table(table: Table) -> Batch:
    if _has_row_names_last(table):
        header = table.header[-1:] + table.header[:-1]
        table = replace(table, cells=np.roll(table.cells, 1, axis=1), header=header)
    reading, has_row_names = table.reading, _has_row_names(table)
    cells = table.cells[:, 1:] if has_row_names else table.cells
    row_names = table.cells[:, 0].tolist() if has_row_names else []
    column_names = table.header[1:] if has_row_names else table.header
    matrix = _entries(table, cells)
    are_different = bool(row_names and column_names) and set(row_names).isdisjoint(column_names)
    if are_different and len(row_names) != len(column_names):
        return Batch([_two_sided(matrix, row_names, column_names, reading)])
    if _is_triangle(cells):
        matrix = _from_triangle(matrix, cells.astype(bool), len(column_names or row_names), reading)
    else:
        _check_row_lengths(table, matrix)
    if len(row_names) == len(column_names) and row_names != column_names:
        matrix = _align(matrix, row_names, column_names, reading)
    graph = _named(matrix, row_names or column_names, reading)
    is_evident = is_relation(matrix) and (len(matrix) > SMALL or bool(row_names and column_names))
    if not (reading.options.kind or is_evident or names_both_sides(table)):
        reading.notes.append(SQUARE)
    return Batch([graph])


def _named(matrix: np.ndarray, names: list[str], reading: Reading) -> Graph:
    if len(set(names)) == len(names):
        return matrix_graph(matrix, reading, names)
    repeated = quote(Counter(names).most_common(1)[0][0])
    reading.notes.append(f"The name {repeated} is on several rows, so the nodes are numbered instead.")
    return replace(matrix_graph(matrix, reading), node_attributes={"label": np.array(names, object)})


def _check_row_lengths(table: Table, matrix: np.ndarray) -> None:
    """Many short rows may just lack their last blanks, if the two triangles agree where both are filled."""
    lacking = table.cells.shape[1] - table.widths
    if np.isnan(np.diag(matrix)).all():
        lacking[-1] -= 1
    short, square = np.flatnonzero(lacking > 0), matrix[: min(matrix.shape), : min(matrix.shape)]
    if len(short) and (len(short) <= max(1, len(table) // 10) or (square > square.T).any()):
        raise InputError(
            f"line {table.lines[short[0]]}: this row of the matrix is cut off. "
            f"It has {table.widths[short[0]]:,} cells, and the others have {table.cells.shape[1]:,}."
        )


def _two_sided(matrix: np.ndarray, row_names: list[str], column_names: list[str], reading: Reading) -> Graph:
    if len({*row_names, *column_names}) < sum(matrix.shape):
        raise InputError("the matrix is not square, and some of its names repeat.")
    is_entry = (matrix != 0) & ~np.isnan(matrix)
    weights = {"weight": matrix[is_entry]}
    return bipartite_graph(row_names, column_names, np.argwhere(is_entry), weights, reading)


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
