"""Excel workbooks. Each sheet becomes a tab-separated table, so that one reader serves both."""

import csv
import warnings
from io import BytesIO, StringIO
from typing import Any

from defusedxml import DefusedXmlException
from openpyxl import load_workbook

from emp_core.data.readers.input_file import InputFile
from emp_core.data.readers.size_checks import check_cells
from emp_core.errors import InputError


def sheets(workbook: InputFile) -> list[InputFile]:
    """The visible sheets that hold something. Formulas give their saved results."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions
            book = load_workbook(BytesIO(workbook.content), read_only=True, data_only=True)
            texts = {sheet.title: _text(sheet) for sheet in book.worksheets if sheet.sheet_state == "visible"}
    except InputError as error:
        raise InputError(f"{workbook.name}: {error}") from None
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
        row + [""] * (width - len(row)) for row in rows
    )
    return text.getvalue().encode(errors="replace")


def _cell(value: object) -> str:
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return str(int(value))
    return "" if value is None else str(value)
