"""Where the rows of delimited text are: its separator, its comments and its title lines."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from itertools import chain, islice, pairwise

from emp_core import limits
from emp_core.data.numbers import is_number, is_word
from emp_core.data.readers.class_labels import SPREADSHEET_ERROR
from emp_core.data.readers.input_file import InputFile
from emp_core.data.readers.reading import Reading, quote
from emp_core.data.readers.tables.cells import read_cells, split_line
from emp_core.data.readers.tables.column_names import is_known_header, named_ends
from emp_core.data.readers.tables.table import Table
from emp_core.errors import InputError

SEPARATORS = {"\t": "tab", ";": "semicolon", ",": "comma", "|": "bar", " ": "space"}
SMILES_SUFFIXES = (".smi", ".smiles")
SAMPLED_LINES = 200
TITLE_LINES = 25
COMMENT_MARKS = ("#", "%", "//", "```")
LIKE_COMMENT = re.compile(rf"[ \t]*(?!{SPREADSHEET_ERROR.pattern}|#N/A)({'|'.join(COMMENT_MARKS)})")
PLAIN_COMMENT = re.compile(r"[ \t]*((#|%|//)([ #%!]|$)|```)")

Lines = dict[int, str]  # by their place in the text
Row = list[str]


def split_table(source: InputFile, reading: Reading) -> tuple[Table, Row]:
    """All rows, with no header yet, and the cells of the last comment above them."""
    text = source.text(reading)
    limits.check_limit("rows", text.count("\n"), limits.EDGES + TITLE_LINES, "Use a sample of the data.")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"line {line}: there is a zero byte, so this is not text, or it is damaged.")
    reading.first_lines = [line[:200] for line in text[:100_000].split("\n")[:6]]
    if source.suffix in SMILES_SUFFIXES:
        text = _with_whole_names(text)
    if declared := re.match(r"sep=([\t;,|])[;,]*$", text, re.MULTILINE):
        text = text[declared.end() :]
    separator = "\t" if source.is_sheet else declared[1] if declared else _separator(text)
    reading.details.append("Excel sheet" if source.is_sheet else f"{SEPARATORS[separator]}-separated")
    if separator == " " and '"' not in text:  # comments at the ends of lines
        text = re.sub(r" # .*", "", text)

    comments = dict(_comments(text, separator))
    sample = _sample(text, without=comments)
    titles = dict(islice(sample.items(), _title_count(text, sample, separator)))
    start = list(sample)[len(titles)]
    if titles:
        title = quote(titles[min(titles)].strip(separator))
        reading.notes.append(f"Title lines skipped: {len(titles)}, from {title}.")
    if among := [place for place in comments if place > start]:
        line = text.count("\n", 0, among[0]) + 1
        reading.notes.append(f"Comments among the rows, skipped: {len(among):,}. The first is line {line}.")
    above = [comment.lstrip("#%/ \t") for place, comment in comments.items() if place < start]
    table = Table(source, reading, [], *read_cells(_emptied(text, comments | titles), separator), separator)
    return table, split_line(above[-1], separator) if above else []


def _with_whole_names(text: str) -> str:
    """In a .smi file whose lines differ in their number of words, all that follows a molecule is its name."""
    lines = text.split("\n")
    if "\t" in text or len({len(line.split()) for line in lines} - {0}) <= 1:
        return text
    return "\n".join(line if line.startswith("#") else "\t".join(line.split(None, 1)) for line in lines)


def _sample(text: str, without: Container[int] = ()) -> Lines:
    """The first lines that may hold data."""
    lines = (line for line in re.finditer(".+", text) if line.start() not in without)
    filled = (line for line in lines if line[0].strip(' \t,;|"') and not PLAIN_COMMENT.match(line[0]))
    if sample := {line.start(): line[0] for line in islice(filled, SAMPLED_LINES)}:
        return sample
    raise InputError("there are only comments in it, and no data.")


def _emptied(text: str, lines: Lines) -> str:
    """The text with some lines left empty, so that the others keep their numbers."""
    parts, end = [], 0
    for place in sorted(lines):
        parts.append(text[end:place])
        end = place + len(lines[place])
    return "".join([*parts, text[end:]])


def _separator(text: str) -> str:
    """The separator that shows a known header, or else the one that splits the lines most evenly.

    csv.Sniffer gives up on titles and triangles, and takes decimal commas for separators.
    """
    sample = list(_sample(text).values())
    sample = [line for line in sample if not LIKE_COMMENT.match(line)] or sample
    unquoted = [re.sub(r'"[^"]*"', "", line) for line in sample]
    evenness = {}
    for separator in "\t;,|":
        if any(is_known_header(row) for row in _rows(sample[:TITLE_LINES], separator) if len(row) > 1):
            return separator
        counts = Counter(line.count(separator) for line in unquoted if separator in line)
        if counts.total() >= len(sample) / 2:
            evenness[separator] = counts.total() + max(counts.values())
    is_spaced = sum(len(row) > 1 for row in _rows(sample, " ")) >= len(sample) / 2
    if not evenness:
        return " " if is_spaced else ","
    best = next(separator for separator, score in evenness.items() if score >= 0.8 * max(evenness.values()))
    # KONECT mixes tabs and spaces, and commas between spaces may be decimal marks.
    return " " if best in "\t," and is_spaced and _spaces_part_numbers(sample[-1], best) else best


def _rows(lines: Iterable[str], separator: str) -> list[Row]:
    return [split_line(line, separator) for line in lines]


def _spaces_part_numbers(line: str, separator: str) -> bool:
    """Whether spaces part numbers that the separator leaves in one cell."""
    are_numbers = all(map(is_number, split_line(line, " ")[:20]))
    return are_numbers and any(" " in cell for cell in split_line(line, separator)[:20])


def _comments(text: str, separator: str) -> Iterator[tuple[int, str]]:
    """A line like `#python,#java` is data if it fits a table whose rows start with names."""
    if not any(mark in text for mark in COMMENT_MARKS):
        return
    lines = (line for line in _sample(text).values() if not LIKE_COMMENT.match(line))
    rows = [row for row in _rows(lines, separator) if row]
    start_with_numbers = sum(is_number(row[0]) for row in rows) >= max(1, len(rows) - 2)
    widths = {len(row) for row in rows}

    def is_comment(line: str) -> bool:
        cells = split_line(line, separator)
        if separator != " " and cells[0] in ("#", "%") and len(cells) in widths:
            return False  # the name of a column that numbers the rows
        if start_with_numbers or PLAIN_COMMENT.match(line):
            return True
        return len(cells) < 2 or (bool(widths) and len(cells) not in widths) or is_known_header(cells)

    quoted_cell = rf'|(?<![^\n{separator}])(?:"[^"]*+")++' if '"' in text else ""  # its lines are no comments
    for found in re.finditer(rf"^{LIKE_COMMENT.pattern}.*{quoted_cell}", text, re.MULTILINE):
        if found[1] and is_comment(found[0]):
            yield found.start(), found[0]


def _title_count(text: str, sample: Lines, separator: str) -> int:
    """How many lines are above the table. A title is in words, and stands apart from what follows."""
    rows = _rows(sample.values(), separator)
    width = Counter(map(len, reversed(rows))).most_common(1)[0][0]
    gaps = [text[place + len(sample[place]) : following] for place, following in pairwise(sample)]
    count, follows_full_row = 0, False
    for i, (row, gap) in enumerate(zip(rows[:TITLE_LINES], gaps, strict=False), 1):
        filled, below = [cell for cell in row if cell], rows[i:]
        is_sentence = separator == " " and len(filled) not in (width, width - 1)
        is_header = is_known_header(row) and not (is_sentence and len(row) > width)
        if is_header or not _is_in_words(filled, below):
            break
        is_short, ends_block = len(filled) < width, re.match(r"\n[ \t,;]*\n", gap) is not None
        follows_full_row |= not (is_short or is_sentence)
        is_apart = len(filled) == 1 < width or (is_sentence and not all(map(is_number, filled[1:])))
        is_apart |= is_short and ends_block and not _starts_with_header([row, *below], width)
        may_head = ends_block or not follows_full_row or _names_its_columns(below)
        if (is_apart and not follows_full_row) or (may_head and _starts_with_header(below, width)):
            count = i
    return count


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
