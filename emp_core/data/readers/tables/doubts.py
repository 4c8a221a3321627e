"""A reading must account for every line and cell. Where the likeliest one does not, the user is asked."""

import numpy as np

from emp_core.data.numbers import is_number, is_word
from emp_core.data.readers.reading import Ambiguous, kind_choices, quote
from emp_core.data.readers.tables.column_names import named_ends
from emp_core.data.readers.tables.headers import first_row_recurs, first_row_stands_out
from emp_core.data.readers.tables.layout import SEPARATORS
from emp_core.data.readers.tables.roles import starts_with_times
from emp_core.data.readers.tables.table import SAMPLED_ROWS, Table
from emp_core.errors import InputError


def check_rows(table: Table) -> None:
    """For a table with an edge or a point in each row, once its columns have their roles."""
    options, kind = table.reading.options, table.reading.kind
    widths = np.full(len(table), len(table.names))  # up to the last cell that holds something
    is_short = table.cells[:, -1] == ""
    widths[is_short] -= np.argmax(table.cells[is_short].astype(bool)[:, ::-1], axis=1)
    if not (table.header or options.kind or options.roles or table.source.is_konect):
        _check_neighbors(table, widths)
        _check_times(table)
    _check_one_table(table)
    _check_widths(table, widths)
    if kind == "edges" and not table.header and options.header is None:
        _check_first_row(table)


def _check_neighbors(table: Table, widths: np.ndarray) -> None:
    """Cells after an edge's two ends may be further neighbors."""
    rows = table.cells[:SAMPLED_ROWS]
    is_end = np.isin(range(len(table.names)), table.having("source", "target") or [0, 1])
    nodes, others = set(rows[:, is_end].flat) - {""}, list(filter(None, rows[:, ~is_end].flat))
    are_words = all(map(is_word, [*nodes, *others]))
    if not others or not (are_words or all(map(str.isdigit, [*nodes, *others]))):
        return
    are_nodes = sum(cell in nodes for cell in others) >= len(others) / 2
    is_ragged = np.ptp(widths) > 0 and ((are_nodes and widths.max() > 3) or np.ptp(table.widths) > 0)
    if is_ragged or (are_nodes and are_words):
        row = np.argmax(widths > 2)
        guessed = [] if _has_extra_cells(table, widths) else [str(table.reading.kind)]
        raise Ambiguous(
            f"line {table.lines[row]}: there are {widths[row]} cells, which may be a node and its neighbors. "
            f"If a name has a {SEPARATORS[table.separator]} in it, put it in double quotes",
            kind_choices("neighbors", *guessed),
        )


def _check_times(table: Table) -> None:
    if starts_with_times(table):
        raise Ambiguous(
            "the first column may hold times, and the next two the ends of edges",
            {
                "Time, source, target": {"roles": {1: "time", 2: "source", 3: "target"}},
                "Source, target, weight": {"roles": {1: "source", 2: "target", 3: "weight"}},
                **kind_choices("points"),
            },
        )


def _check_one_table(table: Table) -> None:
    for row in np.flatnonzero(np.diff(table.lines) > 1)[:50] + 1:
        if named_ends(table.cells[row], strict=True) and not any(map(is_number, table.cells[row])):
            raise InputError(
                f"line {table.lines[row]}: this is a header, and there are rows of data above it. "
                "Save each table in a file of its own."
            )


def _usual_width(table: Table, widths: np.ndarray) -> int:
    if table.header:
        return max(i for i, name in enumerate(table.header, 1) if name)
    with_weight = 3 if table.having("weight") else 0
    first = widths[0] if table.separator != " " else 0
    return max(int(np.argmax(np.bincount(widths))), with_weight, first)


def _has_extra_cells(table: Table, widths: np.ndarray) -> bool:
    if not table.header and np.ptp(table.widths) == 0:  # the short rows end in cells that are written empty
        return False
    return max(table.having("attribute", "coordinate"), default=-1) >= _usual_width(table, widths)


def _check_widths(table: Table, widths: np.ndarray) -> None:
    """A row with extra cells has a separator inside a value, and its columns have shifted."""
    if _has_extra_cells(table, widths):
        usual = _usual_width(table, widths)
        row = np.argmax(widths > usual)
        raise InputError(
            f"line {table.lines[row]}: there are {widths[row]} cells, and {usual} were expected. "
            f"If a value has a {SEPARATORS[table.separator]} in it, put it in double quotes. "
            "Or give the extra columns the role ignore."
        )


def _check_first_row(table: Table) -> None:
    """Words that never come again may be a header, and two numbers may be the size of the graph."""
    first, body, shown = table.cells[0], table.cells[1:], quote(", ".join(table.cells[0]))
    if (
        list(first[1:]) == [str(len(body))]
        and first[0].isdecimal()
        and 2 < len(set(body.flat)) <= int(first[0]) <= 2 * len(body)
    ):
        raise Ambiguous(
            f"the first row, {shown}, may count the nodes and the edges",
            {"It counts them": {"header": True, "kind": "edges"}, "It is an edge": {"header": False}},
        )
    if not len(body) or any(map(is_number, first)) or first_row_recurs(table):
        return
    are_words = max(map(len, table.cells[:, :2].flat)) > 2
    if are_words and first_row_stands_out(table) and set(body[:, 0]) & set(body[:, 1]):
        raise Ambiguous(
            f"the first row, {shown}, may be a header or an edge",
            {"It names the columns": {"header": True}, "It is data": {"header": False}},
        )
    table.reading.notes.append(f"The first row, {shown}, was taken as data. Say so if it is a header.")
