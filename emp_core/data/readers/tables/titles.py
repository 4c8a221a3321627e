"""Which lines above a table are titles. A title is in words, and stands apart from what follows."""

from collections import Counter
from itertools import chain

from emp_core.data.numbers import is_number, is_word, number
from emp_core.data.readers.tables.column_names import is_known_header, named_ends

TITLE_LINES = 25

Row = list[str]


def title_count(rows: list[Row], ends_block: list[bool], is_spaced: bool) -> int:
    """`ends_block` says, for each row but the last, whether a blank line follows it."""
    width = Counter(map(len, reversed(rows))).most_common(1)[0][0]
    count, follows_full_row = 0, False
    for i, (row, has_gap) in enumerate(zip(rows[:TITLE_LINES], ends_block, strict=False)):
        filled, below = [cell for cell in row if cell], rows[i + 1 :]
        is_short = len(filled) < width
        is_sentence = is_spaced and len(filled) not in (width, width - 1)
        is_header = is_known_header(row) and not (is_sentence and len(row) > width)
        if is_header or _starts_triangle(rows[i:]) or not _is_in_words(filled, below):
            break
        follows_full_row |= not (is_short or is_sentence)
        is_apart = len(filled) == 1 < width or (is_sentence and not all(map(is_number, filled[1:])))
        is_apart |= is_short and has_gap and not _starts_with_header(rows[i:], width)
        may_precede_header = has_gap or not follows_full_row or _names_its_columns(below)
        if (is_apart and not follows_full_row) or (may_precede_header and _starts_with_header(below, width)):
            count = i + 1
    return count


def _starts_triangle(rows: list[Row]) -> bool:
    """The first row of a triangle without its diagonal is a name alone."""
    return [len(row) for row in rows[:4]] == [1, 2, 3, 4] and number(rows[1][1]) not in (None, 0, 1)


def _is_in_words(cells: Row, below: list[Row]) -> bool:
    """Whether a line starts with a word, and is not made of the names that the rows below use."""
    if not cells or not is_word(cells[0]):
        return False
    names = set(chain.from_iterable(row[:20] for row in below))
    return sum(cell in names for cell in cells if is_word(cell)) <= sum(map(is_word, cells)) // 3


def _names_its_columns(rows: list[Row]) -> bool:
    """Whether the first row is a header by its words. Nodes may be called x and name, or user1 and user2."""
    first, second, *_ = [*rows, [""]]
    is_over_numbers = is_known_header(first) and any(map(is_number, second))
    names_ends = named_ends(first) is not None and first[0][:3] != "".join(second)[:3]
    return (is_over_numbers or names_ends) and not _recurs(rows)


def _recurs(rows: list[Row]) -> bool:
    """Whether one of the first row's first two cells comes again."""
    return any(set(filter(None, rows[0][:2])).intersection(row) for row in rows[1:])


def _starts_with_header(rows: list[Row], width: int) -> bool:
    first, second, *_ = [*rows, []]
    if not _recurs(rows) and (is_known_header(first) or (len(first) == width and named_ends(first))):
        return True
    has_corner = first[:1] == [""] and all(first[1:]) and any(second[:1])
    over_numbers = [word for word, cell in zip(first, second, strict=False) if is_number(cell)]
    heads_numbers = not any(map(is_number, first)) and any(map(is_word, over_numbers))
    return len(first) == width and (has_corner or heads_numbers)
