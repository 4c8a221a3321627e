"""Excel workbooks. Each sheet becomes a tab-separated table, so that one reader serves both."""

import csv
import re
from io import StringIO
from itertools import chain
from typing import Any
from zipfile import ZipFile

from defusedxml import DefusedXmlException
from openpyxl import load_workbook

from emp_core.data.readers.input_file import InputFile
from emp_core.data.readers.reading import quote
from emp_core.data.readers.size_checks import check_cells
from emp_core.errors import InputError
from emp_core.progress import PulsedBytes, Stopped, pulsed


def sheets(workbook: InputFile) -> list[InputFile]:
    """The visible sheets that hold something. Formulas give their saved results."""
    try:
        book = load_workbook(PulsedBytes(workbook.content), read_only=True, data_only=True)
        visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        texts = {sheet.title: _text(sheet) for sheet in visible}
        _check_formulas(workbook.content, visible)
    except InputError as error:
        raise InputError(f"{workbook.name}: {error}") from None
    except Stopped:
        raise
    except Exception as error:  # openpyxl lets every kind of error through
        has_entities = isinstance(error.__cause__ or error, DefusedXmlException)
        cause = "XML entities are not allowed" if has_entities else f"the workbook is damaged ({error})"
        raise InputError(f"{workbook.name}: {cause}.") from None
    filled = {title: text for title, text in texts.items() if text.strip()}
    if not filled:
        raise InputError(f"{workbook.name}: every sheet is empty.")
    # A sheet of one column, beside wider ones, holds remarks.
    tables = {title: text for title, text in filled.items() if b"\t" in text} or filled
    if len(tables) == 1:
        [text] = tables.values()
        return [
            InputFile(workbook.name, workbook.path.with_suffix(".tsv"), text, workbook.bundled, is_sheet=True)
        ]
    folder = workbook.path.parent
    return [
        InputFile(f"{workbook.name}/{title}", folder / f"{title}.tsv", text, bundled=True, is_sheet=True)
        for title, text in tables.items()
    ]


def _check_formulas(content: bytes, visible: list[Any]) -> None:
    """Libraries that write formulas do not work them out: they save no result, or 0 for every one."""
    with ZipFile(PulsedBytes(content)) as archive:
        parts = [name for name in archive.namelist() if name.startswith("xl/worksheets/")]
        if not any(re.search(rb"<(\w+:)?f[ >]", archive.read(name)) for name in parts):
            return
        is_stale = re.search(rb"fullCalcOnLoad=.(1|true)", archive.read("xl/workbook.xml")) is not None
    book = load_workbook(PulsedBytes(content), read_only=True)
    for sheet in visible:
        written = book[sheet.title]
        written.reset_dimensions()
        cells = zip(chain.from_iterable(written.rows), chain.from_iterable(sheet.rows), strict=True)
        results = [saved for formula, saved in cells if formula.data_type == "f"]
        unsaved = [cell for cell in results if cell.value is None and cell.data_type == "n"]
        if is_stale and all(cell.value == 0 for cell in results):
            unsaved = results
        if unsaved:
            raise InputError(
                f"the formula in cell {unsaved[0].coordinate} of sheet {quote(sheet.title)} has no saved "
                "result. Open the workbook in a spreadsheet program, and save it again."
            )


def _text(sheet: Any) -> bytes:
    sheet.reset_dimensions()  # some programs write a wrong size
    rows, cells = [], 0
    for row in sheet.iter_rows(values_only=True):
        cells += len(row) + 20  # a row costs that much even when it is empty
        check_cells(cells)
        rows.append([_cell(value) for value in row])
        while rows[-1] and not rows[-1][-1]:
            rows[-1].pop()
    width = max(map(len, rows), default=0)
    check_cells(width * len(rows))
    text = StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(
        row + [""] * (width - len(row)) for row in pulsed(rows)
    )
    return text.getvalue().encode(errors="replace")


def _cell(value: object) -> str:
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return str(int(value))
    return "" if value is None else str(value)
