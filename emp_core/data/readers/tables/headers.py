"""Whether a table's first row names its columns."""

import re
from collections import Counter

import numpy as np

from emp_core.data.readers.numbers import is_missing, is_number, number
from emp_core.data.readers.reading import Reading, quote
from emp_core.data.readers.tables.column_names import NAMES, find, is_known_header, named_ends, plain
from emp_core.errors import InputError

SAMPLED_ROWS = 1000
UNSURE = "was taken as data. Say so if it is a header."


def has_header(cells: np.ndarray, reading: Reading) -> bool:
    if reading.options.header is not None:
        return reading.options.header
    first, body = list(cells[0]), cells[1:SAMPLED_ROWS]
    given = {plain(str(name)) for name in reading.options.roles if not str(name).isdigit()}
    are_letters = all(len(name) == 1 for name in first)  # x and y may be nodes
    if given & set(map(plain, first)) or (is_known_header(first) and not are_letters):
        return True
    if not len(body):
        return False
    if _names_the_rows(first, cells[1:]):
        return True
    if _is_numbering(first, cells[1:]):
        reading.notes.append("The first row numbers the columns, and was taken as the header.")
        return True
    if first[0] == "" and len(first) > 2 and all(first[1:]) and all(body[:, 0]):  # a corner over row names
        return _counts_up(first[1:]) or not is_number(first[-1])
    if _recurs([name for name in first[:2] if not is_number(name)], body):
        return False
    numeric = sum(map(is_number, first))
    headings = sum(_heads_numbers(name, column) for name, column in zip(first, body[:50].T, strict=True))
    is_square = 0 <= len(first) - len(cells[1:]) <= 1 and len(first) > 4  # some nodes' names may be numbers
    if headings > (0 if is_square else numeric):
        return True
    return not numeric and _are_headings(first, cells, reading)


def _heads_numbers(name: str, column: np.ndarray) -> bool:
    filled = [cell for cell in column if not is_missing(cell)]
    return number(name) is None and not is_number(name) and sum(map(is_number, filled)) > 0.7 * len(filled)


def _names_the_rows(first: list[str], body: np.ndarray) -> bool:
    """As a matrix's header does."""
    if len(first) < 3 or not all(is_number(cell) or number(cell) is not None for cell in body[:20, 1]):
        return False
    if not is_number(first[0]) and sorted(first[1:]) == sorted(body[:, 0]):
        return True
    if len(first) == len(body) + 1 and first == [*body[:, 0], ""]:  # between spaces, the corner is lost
        return True
    if len(first) <= 4 and is_number(first[-1]):  # an edge and its weight
        return False
    shared = [name for name in set(first) & set(body[:, 0]) if not is_number(name)]
    return len(shared) > max(1, min(len(first) - 1, len(body)) / 2)


def _is_numbering(first: list[str], body: np.ndarray) -> bool:
    """Whether numbers name the columns, as pandas' default 0, 1, 2 do, and are no row of data."""
    counts_up, is_square = _counts_up(first), len(set(first)) == len(first) == len(body) > 2
    if is_square and is_number(first[0]) and all(number(cell) == 0 for cell in np.diag(body)):
        return counts_up or len(body) > 3
    if not counts_up or (is_square and len(body) > 4):
        return counts_up
    sample = body[:20].ravel()
    return first[0] == "0" and sum(
        bool(cell) and not cell.lstrip("-").isdigit() for cell in sample
    ) > 0.8 * len(sample)


def _are_headings(first: list[str], cells: np.ndarray, reading: Reading) -> bool:
    """For text over text, where only the words themselves can tell."""
    body = cells[1:SAMPLED_ROWS]
    if ends := named_ends(first):
        stem = re.sub(r"\d+", "", first[ends[0]])
        return not any(re.sub(r"\d+", "", cell) == stem for cell in body[:50, ends[0]])
    if find(first, "|".join([*NAMES.values(), "name|file(name)?|mol"])):
        return True
    # In a sizeable edge list, two words that never come again are a header, unless other edges are as lonely.
    counts = Counter(cells[:, :2].flat)
    lonely = sum(all(counts[cell] == 1 for cell in row) for row in [first[:2], *body[:, :2]])
    stands_out = lonely == 1 == counts[first[0]] and not re.search(r"\d", "".join(first))
    is_header = stands_out and len(body) >= 20
    if stands_out and not is_header and min(map(len, first)) > 2 and set(body[:, 0]) & set(body[:, 1:2].flat):
        raise InputError(
            f"the first row, {quote(', '.join(first))}, may be a header or an edge. Set header to say which."
        )
    verdict = "was taken as the header." if is_header else UNSURE
    if len(first) > 1:
        reading.notes.append(f"The first row, {quote(', '.join(first))}, {verdict}")
    return is_header


def _recurs(names: list[str], body: np.ndarray) -> bool:
    """Whether a name comes again in a row that is not just the header again."""
    return any(name in row for row in body[:, :2].tolist() if row != names for name in names if name)


def _counts_up(names: list[str]) -> bool:
    return any(names == [str(i + start) for i in range(len(names))] for start in (0, 1))


def lacks_row_name_column(header: list[str], cells: np.ndarray) -> bool:
    """R writes no header over the row names."""
    is_short = len(header) > 2 and not header[-1] and all(header[:-1]) and all(cells[:SAMPLED_ROWS, -1])
    row_names = list(cells[:SAMPLED_ROWS, 0])
    return is_short and (_counts_up(row_names) or len(set(row_names) & set(header)) > len(row_names) / 2)


def is_commented_header(comment: list[str], cells: np.ndarray, separator: str) -> bool:
    if len(comment) != cells.shape[1] or any(map(is_number, comment)):
        return False
    is_known = is_known_header(comment) or named_ends(comment) is not None
    return is_known or (separator != " " and len(comment) > 1 and all(" " not in name for name in comment))
