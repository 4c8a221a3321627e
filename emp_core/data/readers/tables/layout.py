"""From delimited text to rows of cells: the separator, comments, titles and blank rows."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from emp_core import limits
from emp_core.data.readers.numbers import is_number
from emp_core.data.readers.reading import Reading, quote
from emp_core.data.readers.tables.cells import check_shape, read_cells, split_line
from emp_core.data.readers.tables.column_names import is_known_header, named_ends
from emp_core.errors import InputError

SEPARATORS = {"\t": "tab", ";": "semicolon", ",": "comma", "|": "bar", " ": "space"}
SAMPLED_LINES = 200
TITLE_LINES = 25
_COMMENT = re.compile(r"[ \t]*(#|%|//)")
_PLAIN_COMMENT = re.compile(r"[ \t]*(#|%|//)([ #%!]|$)")

Sample = dict[int, str]  # lines, by their place in the text


@dataclass
class Rows:
    cells: np.ndarray  # (rows, columns) of stripped text; short rows end in empty cells
    lines: np.ndarray  # each row's line in the file, from 1
    widths: np.ndarray  # how many cells each row has in the file, empty ones too
    separator: str
    last_comment: list[str]  # the cells of a comment right above the rows, which may be their header


def split_rows(text: str, reading: Reading) -> Rows:
    count = text.count("\n")
    limits.check_limit("rows", count, limits.EDGES + TITLE_LINES, "Use a sample of the data.")
    if declared := re.match(r"sep=([\t;,|])[;,]*$", text, re.MULTILINE):
        text = text[declared.end() :]
    sample = _sample(text)
    plain = [line for line in sample.values() if not _COMMENT.match(line)]
    separator = declared[1] if declared else _separator(plain or [*sample.values()])
    reading.details.append(f"{SEPARATORS[separator]}-separated")
    if separator == " " and " # " in text and '"' not in text:  # comments at the ends of lines
        text = re.sub(r" # .*", "", text)
        sample = _sample(text)

    comments = dict(_comments(text, sample, separator))
    sample = _required({place: line for place, line in sample.items() if place not in comments})
    titles = {place: sample.pop(place) for place in _titles(text, sample, separator)}
    check_shape(count, max(len(split_line(line, separator)) for line in sample.values()))
    if titles:
        title = quote(titles[min(titles)].strip(separator))
        reading.notes.append(f"Title lines skipped: {len(titles)}, from {title}.")
    start = min(sample)
    if among := [place for place in comments if place > start]:
        line = text.count("\n", 0, among[0]) + 1
        reading.notes.append(f"Comments among the rows, skipped: {len(among):,}. The first is line {line}.")
    above = [comment.lstrip("#%/ \t") for place, comment in comments.items() if place < start]
    text = _emptied(text, comments | titles)
    return Rows(*read_cells(text, separator), separator, split_line(above[-1], separator) if above else [])


def _sample(text: str) -> Sample:
    """The first lines that may hold data."""
    lines = ((line.start(), line[0]) for line in re.finditer(".+", text))
    filled = (each for each in lines if each[1].strip(' \t,;|"') and not _PLAIN_COMMENT.match(each[1]))
    return _required(dict(islice(filled, SAMPLED_LINES)))


def _required(sample: Sample) -> Sample:
    if not sample:
        raise InputError("there are only comments in it, and no data.")
    return sample


def _emptied(text: str, lines: Sample) -> str:
    """The text with some lines left empty, so that the others keep their numbers."""
    parts, end = [], 0
    for place in sorted(lines):
        parts.append(text[end:place])
        end = place + len(lines[place])
    return "".join([*parts, text[end:]])


def _separator(sample: list[str]) -> str:
    """The separator that shows a known header, or else the one that splits the lines most evenly."""
    split = {separator: [split_line(line, separator) for line in sample] for separator in SEPARATORS}
    unquoted = [re.sub(r'"[^"]*"', "", line) for line in sample]
    evenness = {}
    for separator, rows in split.items():
        widths = [line.count(separator) for line in unquoted if separator in line]
        headers = [i for i, row in enumerate(rows[:TITLE_LINES]) if len(row) > 1 and is_known_header(row)]
        if headers and separator != " ":
            return separator
        if separator != " " and widths and len(widths) >= len(rows) / 2:
            evenness[separator] = (len(widths) + max(Counter(widths).values())) / len(rows)
    spaced = split[" "]
    is_spaced = sum(len(row) > 1 for row in spaced) >= len(spaced) / 2
    if not evenness:
        return " " if is_spaced else ","
    best = next(separator for separator, score in evenness.items() if score >= 0.8 * max(evenness.values()))
    if best == "\t" and is_spaced and _splits_numbers(spaced, split["\t"]):
        return " "  # KONECT mixes tabs and spaces
    if best == "," and is_spaced and _splits_numbers(spaced, split[","]):
        return " "  # the commas are decimal marks
    return best


def _splits_numbers(spaced: list[list[str]], other: list[list[str]]) -> bool:
    """Whether spaces part numbers that the other separator leaves in one cell."""
    return all(map(is_number, spaced[-1][:20])) and any(" " in cell for cell in other[-1][:20])


def _comments(text: str, sample: Sample, separator: str) -> Iterator[tuple[int, str]]:
    """A line like `#python,#java` is data if it fits a table whose rows start with names."""
    if not any(mark in text for mark in ("#", "%", "//")):
        return
    rows = [split_line(line, separator) for line in sample.values() if not _COMMENT.match(line)]
    rows = [row for row in rows if row]
    start_with_numbers = bool(rows) and sum(is_number(row[0]) for row in rows) >= max(1, len(rows) - 2)
    widths = {len(row) for row in rows}

    def is_comment(line: str) -> bool:
        cells = split_line(line, separator)
        if separator != " " and cells[0] in ("#", "%") and len(cells) in widths:
            return False  # the name of a column that numbers the rows
        if start_with_numbers or _PLAIN_COMMENT.match(line):
            return True
        return len(cells) < 2 or (bool(widths) and len(cells) not in widths) or is_known_header(cells)

    quoted_cell = rf'|(?<![^\n{separator}])(?:"[^"]*+")++' if '"' in text else ""  # its lines are no comments
    for found in re.finditer(rf"^{_COMMENT.pattern}.*{quoted_cell}", text, re.MULTILINE):
        if found[1] and is_comment(found[0]):
            yield found.start(), found[0]


def _titles(text: str, sample: Sample, separator: str) -> list[int]:
    """The lines above the table: those before a known header, or else leading lines that do not fit it."""
    places, rows = list(sample), [split_line(line, separator) for line in sample.values()]
    width = Counter(map(len, reversed(rows))).most_common(1)[0][0]
    first = rows[:TITLE_LINES]

    def starts_table(i: int) -> bool:
        gap = text[places[i - 1] + len(sample[places[i - 1]]) + 1 : places[i]]
        return (bool(gap) and not gap.partition("\n")[0].strip(" \t,;")) or _heads_numbers(rows[i : i + 2])

    for i, row in enumerate(first):
        if is_known_header(row) and (separator != " " or len(row) <= width + 1):
            # Nodes may be called x or name, so only source and target outrank a full row above them.
            is_clear = all(len(above) < width for above in rows[:i]) or named_ends(row, strict=True)
            if i == 0 or (sum(row[0] in other for other in rows) == 1 and (is_clear or starts_table(i))):
                return places[:i]
        elif i and len(row) == len(rows[i - 1]) == width and (width > 2 or any(map(is_number, row))):
            break
    count = 0
    for i, row in enumerate(first[:-1], 1):
        filled = [cell for cell in row if cell]
        is_alone = len(filled) == 1 < width
        is_prose = separator == " " and len(filled) not in (width, width - 1)
        if all(map(is_number, filled)) or not (is_alone or is_prose or len(row) < width):
            break
        if is_alone or (is_prose and not all(map(is_number, filled[1:]))) or starts_table(i):
            count = i
    return places[:count]


def _heads_numbers(rows: list[list[str]]) -> bool:
    """Whether two rows are words over numbers."""
    return (
        len(rows) == 2
        and not any(map(is_number, rows[0]))
        and sum(map(is_number, rows[1])) >= len(rows[0]) / 2
    )
