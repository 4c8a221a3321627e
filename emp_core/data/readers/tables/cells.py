"""Delimited text as an array of cells, read a block at a time so that only the result takes memory."""

import csv
import re
from collections.abc import Iterable, Iterator
from io import StringIO
from itertools import chain, islice
from typing import Any

import numpy as np

from emp_core.data.readers.size_checks import check_table_shape
from emp_core.errors import InputError

BLOCK_ROWS = 200
SHARED_CELLS = 2**20  # equal cells are one string; a column of measurements must not make that costly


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
    size = text.count("\n") + 2
    cells, (lines, widths) = np.empty((size, 0), object), np.empty((2, size), np.int32)
    shared: dict[str, str] = {}
    count = 0
    for rows, starts in _blocks(text, separator):
        lengths = np.fromiter(map(len, rows), np.int32, len(rows))
        check_table_shape(size - 2, lengths.max())
        if len(shared) > SHARED_CELLS:
            shared.clear()
        flat = list(map(str.strip, chain.from_iterable(rows)))
        block = np.full((len(rows), lengths.max()), "", object)
        block[np.arange(block.shape[1]) < lengths[:, None]] = list(map(shared.setdefault, flat, flat))
        is_filled = block.astype(bool)
        kept, width = is_filled.any(axis=1), np.flatnonzero(is_filled.any(axis=0)).max(initial=-1) + 1
        if width > cells.shape[1]:
            narrow, cells = cells, np.full((size, width), "", object)
            cells[:count, : narrow.shape[1]] = narrow[:count]
        here = slice(count, count + int(kept.sum()))
        count = here.stop
        cells[here, :width], lines[here], widths[here] = block[kept, :width], starts[kept], lengths[kept]
    if not count:
        raise InputError("every cell is empty.")
    return cells[:count], lines[:count], widths[:count]


def _reader(lines: Iterable[str], separator: str) -> Any:
    if separator == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _blocks(text: str, separator: str) -> Iterator[tuple[list[list[str]], np.ndarray]]:
    """Some rows at a time, with the line on which each starts."""
    pieces = (StringIO(piece[0]) for piece in re.finditer(r"(?s:.{1,65536}).*\n?", text))
    # The added line is an empty row, unless an open quotation mark swallows it.
    reader = _reader(chain(chain.from_iterable(pieces), [""]), separator)
    done, last, starts = 0, [""], np.ones(1, int)
    try:
        while rows := list(islice(reader, BLOCK_ROWS)):
            starts = np.arange(done, done + len(rows)) + 1
            if reader.line_num > done + len(rows):  # some cells hold line breaks
                starts += np.cumsum([0, *("".join(row).count("\n") for row in rows[:-1])])
            done, last = reader.line_num, rows[-1]
            yield rows, starts
    except csv.Error:
        raise InputError(
            f"line {reader.line_num}: a cell is far too long, or a quotation mark above it is never closed."
        ) from None
    if last:
        raise InputError(f"line {starts[-1]}: a quotation mark is never closed.")
