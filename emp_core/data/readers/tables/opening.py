"""From a file to a table of data: without its margins, header, totals and units."""

import re
from collections import Counter
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from emp_core.data.numbers import is_missing, is_number, number, numbers
from emp_core.data.readers.input_file import InputFile
from emp_core.data.readers.options import KINDS
from emp_core.data.readers.reading import Reading, quote
from emp_core.data.readers.tables.headers import with_header
from emp_core.data.readers.tables.layout import split_table
from emp_core.data.readers.tables.parquet import is_parquet, parquet_table
from emp_core.data.readers.tables.table import SAMPLED_ROWS, Table
from emp_core.progress import pieces, pulse, pulsed

WITH_MARK = re.compile(r"[-+−]?[\d\s'’.,]*[.,]\d+([eE][-+]?\d+)?")
DIGIT_AFTER_MARK = re.compile(r"[.,]\d")
TOTAL = re.compile(r"(grand )?totals?:?|sum(me)?|all|gesamt(ergebnis)?", re.IGNORECASE)
UNITS = "%$€£¥"


def open_table(source: InputFile, reading: Reading) -> Table:
    reading.format, reading.kinds = "table", tuple(kind for kind in KINDS if kind != "volume")
    table = parquet_table(source, reading) if is_parquet(source) else _text_table(source, reading)
    reading.roles = dict.fromkeys(table.names, "attribute")
    reading.preview = table.cells[:3].tolist()
    return table


def _text_table(source: InputFile, reading: Reading) -> Table:
    reading.settings |= {"header", "decimal"}
    table, last_comment = split_table(source, reading)
    pulse()
    table = with_header(_without_margin(table), last_comment)
    reading.header = bool(table.header)
    reading.details.append("with a header" if table.header else "no header")
    _strip_units(table)
    table.decimal = reading.options.decimal or _decimal_mark(table)
    if table.decimal == ",":
        reading.details.append("decimal commas")
    return _without_totals(table)


def _without_margin(table: Table) -> Table:
    cells = table.cells
    margin = np.argmax(cells[:SAMPLED_ROWS].astype(bool).any(axis=0))
    # An upper triangle with a blank diagonal has an empty first column too.
    is_triangle = margin == 1 and 2 < len(cells) == cells.shape[1] - 1 and not any(cells[-1, :-1])
    if is_triangle or cells[:, :margin].astype(bool).any():
        return table
    return replace(table, cells=cells[:, margin:], widths=table.widths - margin)


def _strip_units(table: Table) -> None:
    """A sign that every number in a column carries, as in 1,48 € or 6.5%."""
    for cells in table.cells.T:
        for unit in set(UNITS).intersection("".join(cells[:5])):
            amounts = {
                cell: cell.replace(unit, "").strip() for cell in pulsed(set(cells)) if not is_missing(cell)
            }
            if all(unit in cell and is_number(amount) for cell, amount in amounts.items()):
                cells[:] = [amounts.get(cell, cell) for cell in cells]
                table.reading.notes.append(f"Numbers in {unit} were read without that sign.")


def _decimal_mark(table: Table) -> str | None:
    """The mark that most numbers show. 1,234 and 1.234 show none, and there the separator may tell."""
    cells = table.cells.ravel()
    parts = (cells[piece] for piece in pieces(len(cells), 20_000))
    with_marks = chain.from_iterable(part for part in parts if DIGIT_AFTER_MARK.search("".join(part)))
    marked = list(islice(filter(WITH_MARK.fullmatch, with_marks), 2 * SAMPLED_ROWS))
    fits = Counter("".join(mark for mark in ".," if number(cell, mark) is not None) for cell in marked)
    if fits["."] or fits[","] or not fits[".,"]:
        return "," if fits[","] > fits["."] else "."
    if any("," in cell and is_number(cell) for cell in marked):
        return {";": ",", ",": "."}.get(table.separator)
    return None if table.separator == ";" else "."


def _without_totals(table: Table) -> Table:
    """A last row of sums, and with it a pivot table's last column."""
    title = next(filter(None, table.cells[-1]))
    if len(table) < 3 or not TOTAL.fullmatch(title):
        return table
    columns = (numbers(cells, table.decimal or ".") for cells in table.cells.T)
    if not any(_ends_in_its_sum(values) for values in columns if values is not None):
        return table
    if table.header[-1:] == [title]:
        table.reading.notes.append(f"Column {quote(title)} holds totals, and was left out.")
        table = replace(table, header=table.header[:-1], cells=table.cells[:, :-1])
    return table.without(table.lines == table.lines[-1], "of totals")


def _ends_in_its_sum(values: np.ndarray) -> bool:
    return bool(values[-1] != 0 and np.isclose(np.nansum(values[:-1]), values[-1], rtol=1e-3))
