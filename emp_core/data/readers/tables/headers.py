"""Whether a table's first row names its columns."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from emp_core.data.numbers import is_number, is_word, number
from emp_core.data.readers.points import axis_names
from emp_core.data.readers.reading import quote
from emp_core.data.readers.tables.column_names import NAMES, find, is_known_header, named_ends, plain
from emp_core.data.readers.tables.table import SAMPLED_ROWS, Column, Table
from emp_core.errors import InputError

LONG_LIST = 20  # rows, from which two words that never come again are a header


def with_header(table: Table, last_comment: list[str]) -> Table:
    """The table with its header apart from its rows, if it has one."""
    given = table.reading.options.header
    if given is None and _is_function_line(table):
        table.reading.notes.append(f"Line {table.lines[0]} has a value for each point: it is node:function.")
        cells = np.column_stack([table.cells[1:, : table.widths[1]], table.cells[0]])
        table = replace(_without_first_row(table), cells=cells, widths=table.widths[1:] + 1)
        return replace(table, header=[*axis_names(table.widths[0] - 1), "function"])
    if given is None and _is_size_line(table):
        table.reading.notes.append(f"Line {table.lines[0]} gives the size of the data, and was skipped.")
        table = _without_first_row(table)
        return table if any(table.cells[:, -1]) else replace(table, cells=table.cells[:, :-1])
    if given or (given is None and _starts_with_header(table)):
        if len(table) == 1:
            raise InputError("there is a header, and no rows under it.")
        header, table = list(table.cells[0]), _without_first_row(table)
        if _lacks_row_name_column(header, table.cells[:SAMPLED_ROWS]):
            header = ["", *header[:-1]]
    elif given is None and _is_commented_header(last_comment, table):
        header = last_comment
    else:
        return table
    is_repeat = (table.cells[:, 0] == header[0]) & (not all(map(is_number, header)))
    is_repeat[is_repeat] = (table.cells[is_repeat] == np.array(header, object)).all(axis=1)
    return replace(table, header=header).without(is_repeat, "that repeat the header")


def _without_first_row(table: Table) -> Table:
    return replace(table, cells=table.cells[1:], lines=table.lines[1:], widths=table.widths[1:])


def _is_function_line(table: Table) -> bool:
    """RIVET writes a function's values in one line above the points."""
    first, *others = table.widths[: table.cells.shape[1] + 2].tolist()
    fits = first == len(others) > 3 and len(set(others)) == 1 and 1 < others[0] < first - 1
    return fits and all(map(is_number, table.cells[0])) and Column(table.cells[1:, 0]).holds_fractions


def _is_size_line(table: Table) -> bool:
    """Whether the first row is `rows`, `rows columns`, `nodes edges` or `nodes nodes edges`."""
    first, rows, width = [cell for cell in table.cells[0] if cell], str(len(table) - 1), table.cells.shape[1]
    if len(table) < 3 or not all(map(str.isdigit, first)) or first[0] in ("0", "1"):
        return False
    is_short = len(first) < width and (all(table.cells[1]) or is_word(table.cells[1, 0]))
    is_unlike_rows = all(table.cells[-1]) and (is_short or Column(table.cells[1:, 0]).holds_fractions)
    counts_rows = first in ([rows], [rows, str(width)]) or (first[1:] == [rows] and width == 3)
    return first == [first[0], first[0], rows] or (counts_rows and is_unlike_rows)


def _starts_with_header(table: Table) -> bool:
    first, body = list(table.cells[0]), table.cells[1:]
    given = {plain(str(name)) for name in table.reading.options.roles if not str(name).isdigit()}
    are_letters = all(len(name) == 1 for name in first)  # x and y may be nodes
    if given & set(map(plain, first)) or (is_known_header(first) and not are_letters):
        return True
    if not len(body):
        return False
    if _names_the_rows(first, body):
        return True
    if _is_numbering(first, body):
        table.reading.notes.append("The first row numbers the columns, and was taken as the header.")
        return True
    if len(first) > 2 and all(first[1:]) and all(body[:SAMPLED_ROWS, 0]):  # a corner over row names
        if find(first[:1], "id|name|") and _counts_up(first[1:]):
            return True
        if not first[0]:
            return is_word(first[-1])
    if first_row_recurs(table) and not find(first[2:], NAMES["weight"]):
        return False
    return _heads_numbers(first, body) or (not any(map(is_number, first)) and _are_headings(first, table))


def _heads_numbers(first: list[str], body: np.ndarray) -> bool:
    """Whether it has more words over numbers than it has numbers. Some nodes of a matrix may be numbered."""
    numeric = list(filter(is_number, first))
    headings = sum(is_word(name) and Column(body[:50, i]).holds_numbers for i, name in enumerate(first))
    is_square = len(set(first)) == len(first) > 4 and len(first) - len(body) in (0, 1)
    return headings > (0 if is_square and all(map(str.isdigit, numeric)) else len(numeric))


def _names_the_rows(first: list[str], body: np.ndarray) -> bool:
    """As a matrix's header does."""
    if len(first) < 3 or any(map(is_word, body[:20, 1])):
        return False
    # A symmetric matrix also repeats its first row in its first column.
    names = Column(np.array(first[1:], object))
    if (names.holds_numbers and not names.could_be_ids) or not names.sample:
        return False
    if (is_word(first[0]) or not first[0]) and sorted(first[1:]) == sorted(body[:, 0]):
        return True
    if len(first) == len(body) + 1 and first == [*body[:, 0], ""]:  # between spaces, the corner is lost
        return True
    if len(first) <= 4 and is_number(first[-1]):  # an edge and its weight
        return False
    shared = [name for name in set(first).intersection(body[:, 0]) if not is_number(name)]
    return len(shared) > max(1, min(len(first) - 1, len(body)) / 2)


def _is_numbering(first: list[str], body: np.ndarray) -> bool:
    """Whether numbers name the columns, as pandas' default 0, 1, 2 do, and are no row of data."""
    counts_up, is_square = _counts_up(first), len(set(first)) == len(first) == len(body) > 2
    if is_square and is_number(first[0]) and all(number(cell) == 0 for cell in np.diag(body)):
        return counts_up or len(body) > 3
    if counts_up and is_square and len(body) > 4:
        return True
    # An atlas numbers its regions with gaps. In a matrix without names, the first row is one of the square.
    are_codes = len(body) + 1 != len(set(first)) == len(first) > 4 and all(map(str.isdigit, first))
    sample = body[:20].ravel()
    fractions = sum(bool(cell) and not cell.lstrip("-").isdigit() for cell in sample)
    return (are_codes or (counts_up and first[0] == "0")) and fractions > 0.8 * len(sample)


def _counts_up(names: list[str]) -> bool:
    return any(names == [str(i + start) for i in range(len(names))] for start in (0, 1))


def _are_headings(first: list[str], table: Table) -> bool:
    """For text over text, where only the words themselves can tell."""
    if ends := named_ends(first):  # unless gene1, gene2 is over gene3, gene4
        stem = re.sub(r"\d+", "", first[ends[0]])
        return not any(re.sub(r"\d+", "", cell) == stem for cell in table.cells[1:51, ends[0]])
    if find(first, "|".join([*NAMES.values(), "name|file(name)?|mol"])):
        return True
    if len(first) > 1 and all(re.search(r"[ _](id|name)$", name.lower()) for name in first[:2]):
        return True
    if len(table) <= LONG_LIST or not first_row_stands_out(table):
        return False
    if len(first) > 1:
        table.reading.notes.append(f"The first row, {quote(', '.join(first))}, was taken as the header.")
    return True


def first_row_recurs(table: Table) -> bool:
    """Whether one of its first two words comes again in a row that is not just the first again."""
    first, *rows = table.cells[:SAMPLED_ROWS, :2].tolist()
    words = {name for name in first if name and not is_number(name)}
    return any(words.intersection(row) for row in rows if row != first)


def first_row_stands_out(table: Table) -> bool:
    """Whether it is the only row whose two names never come again, and has no digits."""
    counts = Counter(table.cells[:, :2].flat)
    is_lonely = [all(counts[cell] == 1 for cell in row) for row in table.cells[:SAMPLED_ROWS, :2]]
    return is_lonely[0] and sum(is_lonely) == 1 and not re.search(r"\d", "".join(table.cells[0]))


def _lacks_row_name_column(header: list[str], cells: np.ndarray) -> bool:
    """R writes no header over the row names."""
    is_short = len(header) > 2 and not header[-1] and all(header[:-1]) and all(cells[:, -1])
    row_names = list(cells[:, 0])
    return is_short and (_counts_up(row_names) or len(set(row_names) & set(header)) > len(row_names) / 2)


def _is_commented_header(comment: list[str], table: Table) -> bool:
    if len(comment) != table.cells.shape[1] or any(map(is_number, comment)):
        return False
    are_words = table.separator != " " and len(comment) > 1 and " " not in "".join(comment)
    return are_words or is_known_header(comment) or named_ends(comment) is not None
