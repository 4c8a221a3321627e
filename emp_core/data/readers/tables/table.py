"""A table with named columns: its header, and its cells as numbers."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from emp_core.data.readers.numbers import is_missing, is_number, number, numbers
from emp_core.data.readers.reading import Reading, quote
from emp_core.data.readers.tables.headers import (
    SAMPLED_ROWS,
    has_header,
    is_commented_header,
    lacks_row_name_column,
)
from emp_core.data.readers.tables.layout import Rows
from emp_core.errors import InputError


@dataclass
class Table:
    names: list[str]  # distinct, and "column 3" where the file gives none
    header: list[str]  # as written; empty if there is none
    cells: np.ndarray
    lines: np.ndarray
    widths: np.ndarray
    separator: str
    decimal: str | None  # None if the file does not settle it
    reading: Reading
    is_certain: bool = False  # whether the kind is given or named by the header, and not guessed
    is_two_sided: bool = False  # whether sources and targets are numbered apart

    def __len__(self) -> int:
        return len(self.cells)

    def sample(self, column: int) -> list[str]:
        """The first cells of a column that are not missing."""
        return [cell for cell in self.cells[:SAMPLED_ROWS, column] if not is_missing(cell)]

    def holds_numbers(self, column: int) -> bool:
        sample = self.sample(column)
        return sum(map(is_number, sample)) > 0.7 * len(sample)

    def having(self, *roles: str) -> list[int]:
        return [i for i, name in enumerate(self.names) if self.reading.roles.get(name) in roles]

    def rows(self, chosen: np.ndarray) -> Table:
        return replace(self, cells=self.cells[chosen], lines=self.lines[chosen], widths=self.widths[chosen])

    def without(self, dropped: np.ndarray, reason: str) -> Table:
        """The table without some rows, which a note counts."""
        if not dropped.any():
            return self
        if dropped.all():
            raise InputError(f"no row is left after dropping the rows {reason}.")
        line = self.lines[np.argmax(dropped)]
        self.reading.notes.append(f"Rows {reason}, dropped: {dropped.sum():,}. The first is on line {line}.")
        return self.rows(~dropped)

    def to_numbers(self, cells: np.ndarray) -> np.ndarray | None:
        """Some of the cells, whole rows of them, as numbers; `None` if one is text."""
        values = numbers(cells, self.decimal or ".")
        if (
            self.decimal is None
            and values is not None
            and (grouped := re.search(r"\d,\d", " ".join(cells.flat)))
        ):
            place = next(i for i, cell in enumerate(cells.flat) if grouped[0] in cell)
            raise InputError(
                f"line {self.lines[place * len(cells) // cells.size]}: {quote(cells.flat[place])} may have a "
                "decimal comma or a comma between thousands. Set the decimal mark to ',' or to '.'."
            )
        return values

    def first_text(self, cells: np.ndarray) -> tuple[int, str]:
        """The line and the content of the first cell that is not a number."""
        place = next(i for i, cell in enumerate(cells.flat) if number(cell, self.decimal or ".") is None)
        return self.lines[place * len(cells) // cells.size], quote(cells.flat[place])

    def measurements(self, column: int) -> np.ndarray:
        """A column that has to hold numbers."""
        values = self.to_numbers(self.cells[:, column])
        if values is None:
            line, cell = self.first_text(self.cells[:, column])
            raise InputError(
                f"line {line}: {cell} in column {quote(self.names[column])} is not a number. "
                "Correct it, or change the column's role."
            )
        return values

    def attribute(self, column: int) -> np.ndarray:
        """A column as numbers if it can be, and else as text."""
        cells = self.cells[:, column]
        values = self.to_numbers(cells)
        if values is not None:
            return values
        sample = self.sample(column)
        if (
            sum(any(map(str.isdigit, cell)) and not any(map(str.isalpha, cell)) for cell in sample)
            > len(sample) / 2
        ):
            line, cell = self.first_text(cells)
            self.reading.notes.append(
                f"Column {quote(self.names[column])} is kept as text: {cell} on line {line} is not a number."
            )
        return np.array([cell or None for cell in cells], object)


def make_table(rows: Rows, reading: Reading) -> Table:
    cells, widths = rows.cells, rows.widths
    margin = np.argmax(cells[:SAMPLED_ROWS].astype(bool).any(axis=0))
    if margin and not _is_triangle(cells, margin) and not cells[:, :margin].astype(bool).any():
        cells, widths = cells[:, margin:], widths - margin
    header, start = [], 0
    if reading.options.header is None and _is_size_line(cells):
        reading.notes.append(f"Line {rows.lines[0]} gives the size of the graph, and was skipped.")
        cells, start = cells[:, : cells.shape[1] - (not cells[1:, -1].astype(bool).any())], 1
    elif has_header(cells, reading):
        header, start = list(cells[0]), 1
        if len(cells) == 1:
            raise InputError("there is a header, and no rows under it.")
        if lacks_row_name_column(header, cells[1:]):
            header = ["", *header[:-1]]
    elif reading.options.header is None and is_commented_header(rows.last_comment, cells, rows.separator):
        header = rows.last_comment
    cells = cells[start:]
    reading.header = bool(header)
    reading.details.append("with a header" if header else "no header")
    decimal = reading.options.decimal or _decimal(cells, rows.separator)
    if decimal == ",":
        reading.details.append("decimal commas")
    names = _distinct(header or [""] * cells.shape[1])
    table = Table(names, header, cells, rows.lines[start:], widths[start:], rows.separator, decimal, reading)
    reading.roles = dict.fromkeys(table.names, "attribute")
    reading.preview = cells[:3].tolist()
    if header and not all(map(is_number, header)):
        is_repeat = cells[:, 0] == header[0]
        is_repeat[is_repeat] = (cells[is_repeat] == np.array(header, object)).all(axis=1)
        table = table.without(is_repeat, "that repeat the header")
    return table


def _is_size_line(cells: np.ndarray) -> bool:
    """Matrix Market's `nodes nodes edges` without its banner, `nodes edges` over weighted ones, or `rows`."""
    first, rows = [cell for cell in cells[0] if cell], str(len(cells) - 1)
    if len(cells) < 3 or cells.shape[1] < 3 or not cells[0, 0].isdigit() or cells[0, 0] in ("0", "1"):
        return False
    is_short = cells.shape[1] == len(first) + 1 == 3 or first == [rows]
    return first == [first[0], first[0], rows] or (is_short and first[-1] == rows and bool(cells[1:].all()))


def _is_triangle(cells: np.ndarray, margin: np.intp) -> bool:
    """An upper triangle with a blank diagonal has an empty first column, and it is no margin."""
    return margin == 1 and len(cells) > 2 and len(cells) + 1 == cells.shape[1] and not cells[-1, :-1].any()


def _decimal(cells: np.ndarray, separator: str) -> str | None:
    """The decimal mark that most numbers show. 1,234 and 1.234 could be either."""
    sample = cells[:SAMPLED_ROWS].ravel()[:20_000]
    marked = [cell for cell in sample if "," in cell or "." in cell]
    if not any("," in cell for cell in marked):
        rest = "\n".join(cells.flat) if separator != "," and not any(map(is_number, marked)) else ""
        marked += re.findall(r"^[-+]?\d+,\d+$", rest, re.MULTILINE)[:100]
        if not any("," in cell for cell in marked):
            return "."
    readable = Counter((number(cell, ".") is not None, number(cell, ",") is not None) for cell in marked)
    points, commas = readable[True, False], readable[False, True]
    if points or commas:
        return "," if commas > points else "."
    is_unclear = any("," in cell and is_number(cell) for cell in marked)
    return {";": ",", ",": "."}.get(separator) if is_unclear else "."


def _distinct(header: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for i, name in enumerate(header, 1):
        name = " ".join(name.split()) or f"column {i}"
        while name in names:
            name = f"{name} ({i})"
        names[name] = None
    return list(names)
