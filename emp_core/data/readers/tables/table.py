"""A table with named columns, and what its cells hold."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from emp_core.data.merging import is_unix_time
from emp_core.data.numbers import is_missing, is_number, is_whole_float, number, numbers
from emp_core.data.readers.class_labels import MOST_CLASSES
from emp_core.data.readers.dates import are_dates, unix_times
from emp_core.data.readers.input_file import InputFile
from emp_core.data.readers.options import KINDS
from emp_core.data.readers.reading import Ambiguous, Reading, quote
from emp_core.data.readers.tables.cells import numbered
from emp_core.data.readers.tables.column_names import find
from emp_core.errors import InputError

SAMPLED_ROWS = 1000


@dataclass
class Column:
    """What a column holds, judged by its first rows."""

    cells: np.ndarray

    @cached_property
    def sample(self) -> list[str]:
        return [cell for cell in self.cells[:SAMPLED_ROWS] if not is_missing(cell)]

    @cached_property
    def holds_numbers(self) -> bool:
        """A few stray words do not make it text: they are refused later, by line."""
        return sum(map(is_number, self.sample)) > 0.7 * len(self.sample)

    @cached_property
    def holds_fractions(self) -> bool:
        """Whether it holds numbers that cannot be ids, as 007 and 1e3 can."""
        return self.holds_numbers and any(is_number(cell) for cell in self.sample if not cell.isalnum())

    @property
    def could_be_classes(self) -> bool:
        """Names, or a few whole numbers. Many different numbers are a measurement, even a rounded one."""
        if not self.holds_numbers:
            return True
        are_whole = all(re.fullmatch(r"-?\d+(\.0)?", cell) for cell in self.sample)
        return are_whole and len(set(self.sample)) <= MOST_CLASSES

    @property
    def holds_times(self) -> bool:
        """Dates, or numbers that can only be Unix times."""
        values = numbers(np.array(self.sample, object))
        return are_dates(self.sample) if values is None else is_unix_time(values)

    @property
    def could_be_ends(self) -> bool:
        is_measured = self.holds_fractions and not all(map(is_whole_float, self.sample))
        return not is_measured and not are_dates(self.sample)

    @property
    def could_be_ids(self) -> bool:
        cells = self.cells[:SAMPLED_ROWS]
        return len(set(cells)) == len(cells) and not self.holds_fractions


@dataclass
class Table:
    source: InputFile
    reading: Reading
    header: list[str]  # as written; empty if there is none
    cells: np.ndarray  # (rows, columns) of stripped text; short rows end in empty cells
    lines: np.ndarray  # each row's line in the file, from 1
    widths: np.ndarray  # how many cells each row has in the file, empty ones too
    separator: str = "\t"
    decimal: str | None = "."  # None if the file does not settle it

    def __len__(self) -> int:
        return len(self.cells)

    @cached_property
    def names(self) -> list[str]:
        """Distinct, and "column 3" where the file gives none."""
        names: dict[str, None] = {}
        for i, name in enumerate(self.header or [""] * self.cells.shape[1], 1):
            name = " ".join(name.split()) or f"column {i}"
            while name in names:
                name = f"{name} ({i})"
            names[name] = None
        return list(names)

    @cached_property
    def columns(self) -> list[Column]:
        return [Column(cells) for cells in self.cells.T]

    @property
    def has_row_numbers(self) -> bool:
        """In the unnamed first column that pandas and R write."""
        return bool(find(self.header[:1], "|unnamed0")) and all(map(str.isdigit, self.columns[0].sample))

    def headed(self, pattern: str) -> list[int]:
        return find(self.header, pattern)

    def having(self, *roles: str) -> list[int]:
        return [i for i, name in enumerate(self.names) if self.reading.roles.get(name) in roles]

    def without(self, dropped: np.ndarray, reason: str) -> Table:
        """The table without some rows, which a note counts. Dropping most of them is the user's decision."""
        if not dropped.any():
            return self
        if dropped.all():
            raise InputError(f"no row is left after dropping the rows {reason}.")
        line, kind = self.lines[np.argmax(dropped)], self.reading.kind
        if kind and dropped.sum() > len(self) / 2 and not self.reading.options.kind:
            raise Ambiguous(
                f"line {line}: this row would be dropped, and with it most others: "
                f"there are {dropped.sum():,} of {len(self):,} {reason}",
                {f"{KINDS[kind]}, from the other rows": {"kind": kind}},
            )
        self.reading.notes.append(f"Rows {reason}, dropped: {dropped.sum():,}. The first is on line {line}.")
        kept = ~dropped
        return replace(self, cells=self.cells[kept], lines=self.lines[kept], widths=self.widths[kept])

    def restore_whole_ids(self, column: int) -> None:
        """pandas and numpy write a whole column of ids as 1.0, 2.0 and so on, and others as 1, 2."""
        cells = self.cells[:, column]
        if all(is_whole_float(cell) for cell in cells if cell):
            ids = {cell: cell and f"{float(cell):.0f}" for cell in set(cells)}
            if len(set(ids.values())) == len(ids):
                self.reading.notes.append("Ids written like 1.0 were read as whole numbers.")
                cells[:] = [ids[cell] for cell in cells]

    def to_numbers(self, cells: np.ndarray) -> np.ndarray | None:
        """Some columns of the cells as numbers, or `None` if one is text."""
        positions, texts = numbered(cells)
        values = numbers(np.array(texts, object), self.decimal or ".")
        if values is None:
            return None
        if self.decimal is None:
            for place, cell in enumerate(cells.flat):
                if mark := re.search(r"\d([.,])\d", cell):
                    name = "comma" if mark[1] == "," else "point"
                    raise Ambiguous(
                        f"line {self._line_of(place, cells)}: {quote(cell)} may have a decimal {name} or a "
                        f"{name} between thousands",
                        {f"It is {number(cell, sign):.10g}": {"decimal": sign} for sign in ".,"},
                    )
        return values[positions]

    def first_text(self, cells: np.ndarray) -> tuple[int, str]:
        """The line and the content of the first cell that is not a number."""
        place = next(i for i, cell in enumerate(cells.flat) if number(cell, self.decimal or ".") is None)
        return self._line_of(place, cells), quote(cells.flat[place])

    def _line_of(self, place: int, cells: np.ndarray) -> int:
        return self.lines[place * len(cells) // cells.size]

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
        """A column as numbers if it can be, with dates as Unix times, and else as text."""
        name, cells, sample = quote(self.names[column]), self.cells[:, column], self.columns[column].sample
        if are_dates(sample):
            times = unix_times(cells, self.names[column], self.reading)
            return self.text(column) if times is None else times
        values = self.to_numbers(cells)
        if values is not None:
            return values
        wordless = sum(any(map(str.isdigit, cell)) and not any(map(str.isalpha, cell)) for cell in sample)
        if wordless > len(sample) / 2:
            line, cell = self.first_text(cells)
            self.reading.notes.append(
                f"Column {name} is kept as text: {cell} on line {line} is not a number."
            )
        return self.text(column)

    def text(self, column: int) -> np.ndarray:
        cells = self.cells[:, column]
        return np.where(cells == "", np.array(None), cells)
