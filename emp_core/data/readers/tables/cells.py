"""Delimited text as an array of cells, in which equal cells are one string."""

import csv
import re
from collections.abc import Iterable
from functools import partial
from io import StringIO
from itertools import chain, islice
from typing import Any

import numpy as np

from emp_core import parallel
from emp_core.data.readers.size_checks import check_cells, check_table_shape
from emp_core.errors import InputError
from emp_core.progress import pieces, pulse

BLOCK_ROWS = 2000
_MANY = 200_000  # cells, between two chances to stop

Split = tuple[Any, np.ndarray, np.ndarray]  # all cells as an Arrow array, and each row's line and width


def split_line(line: str, separator: str) -> list[str]:
    """One line's cells, without the empty ones at its end."""
    try:
        cells = [cell.strip() for cell in next(_reader([line], separator))]
    except csv.Error:  # a very long cell, under what is probably the wrong separator
        return [line]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def read_cells(text: str, separator: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The rows that hold something: their stripped cells, their lines from 1, and their numbers of cells."""
    import pyarrow as pa

    if '"' in text:
        flat, lines, widths = _split_quoted(text, separator)
    else:
        flat, lines, widths = parallel.aside(partial(_split_plain, text, separator), len(text))
    check_table_shape(len(widths) - 2, widths.max())
    flat = parallel.aside(flat.dictionary_encode, len(flat))
    texts = (flat.dictionary[piece].to_pylist() for piece in pieces(len(flat.dictionary), _MANY))
    distinct = np.array([*map(str.strip, chain.from_iterable(texts)), ""], object)
    pulse()
    codes = np.full((len(widths), widths.max()), -1, np.int32)
    codes[np.arange(codes.shape[1]) < widths[:, None]] = flat.indices.to_numpy()
    del flat
    if len(text) > 2**20:  # Arrow would keep its working memory
        pa.default_memory_pool().release_unused()
    is_filled = distinct.astype(bool)[codes]
    rows, columns = is_filled.any(axis=1), np.flatnonzero(is_filled.any(axis=0))
    if not rows.any():
        raise InputError("every cell is empty.")
    codes = codes[rows, : columns[-1] + 1]
    cells = np.empty(codes.shape, object)
    for piece in pieces(len(codes), _MANY // codes.shape[1] + 1):
        distinct.take(codes[piece], out=cells[piece], mode="wrap")
    return cells, lines[rows], widths[rows]


def numbered(cells: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """Each cell's position among the different texts, and those in the order of first appearance."""
    import pandas as pd

    # Most equal cells are one string, and comparing addresses is several times quicker than comparing text.
    flat = cells.ravel()
    strings, addresses = parallel.aside(
        partial(pd.factorize, np.frombuffer(flat.tobytes(), np.intp), size_hint=1), len(flat)
    )
    places = np.empty(len(addresses), int)
    places[strings] = np.arange(len(flat))
    pulse()
    positions, texts = pd.factorize(flat[places])
    pulse()
    return positions[strings].reshape(cells.shape), texts.tolist()


def _split_plain(text: str, separator: str) -> Split:
    """Without quotation marks, each line is a row, and no cell has to pass through Python."""
    import pyarrow as pa
    import pyarrow.compute as pc

    lines = pc.split_pattern(pa.array([text]), "\n").flatten()
    if separator == " ":
        rows = pc.ascii_split_whitespace(pc.ascii_trim_whitespace(lines))
    else:
        check_cells(text.count(separator))
        rows = pc.split_pattern(lines, separator)
    return rows.flatten(), np.arange(1, len(rows) + 1), rows.value_lengths().to_numpy()


def _reader(lines: Iterable[str], separator: str) -> Any:
    if separator == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _split_quoted(text: str, separator: str) -> Split:
    """Some rows at a time, so that few cells are Python strings at once."""
    import pyarrow as pa

    parts = (StringIO(part[0]) for part in re.finditer(r"(?s:.{1,65536}).*\n?", text))
    # The added line is an empty row, unless an open quotation mark swallows it.
    reader = _reader(chain(chain.from_iterable(parts), [""]), separator)
    cells, ends, widths = [], [0], []
    try:
        while block := [(row, reader.line_num) for row in islice(reader, BLOCK_ROWS)]:
            cells.append(pa.array([cell for row, _ in block for cell in row], pa.string()))
            pulse()
            ends += [line for _, line in block]
            widths += [len(row) for row, _ in block]
            check_table_shape(len(widths) - 2, max(widths[-len(block) :]))
    except csv.Error:
        raise InputError(
            f"line {reader.line_num}: a cell is far too long, or a quotation mark above it is never closed."
        ) from None
    if widths[-1]:
        raise InputError(f"line {ends[-2] + 1}: a quotation mark is never closed.")
    return pa.concat_arrays(cells), np.array(ends[:-1]) + 1, np.array(widths)
