"""Where the rows of delimited text are: its separator, its comments and its title lines."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from itertools import islice, pairwise

from emp_core import limits
from emp_core.data.numbers import is_number
from emp_core.data.readers.class_labels import SPREADSHEET_ERROR
from emp_core.data.readers.input_file import InputFile
from emp_core.data.readers.reading import Reading, quote
from emp_core.data.readers.tables.cells import read_cells, split_line
from emp_core.data.readers.tables.column_names import is_known_header
from emp_core.data.readers.tables.table import Table
from emp_core.data.readers.tables.titles import TITLE_LINES, Row, title_count
from emp_core.errors import InputError

SEPARATORS = {"\t": "tab", ";": "semicolon", ",": "comma", "|": "bar", " ": "space"}
SMILES_SUFFIXES = (".smi", ".smiles")
SAMPLED_LINES = 200
COMMENT_MARKS = ("#", "%", "//", "```")
LIKE_COMMENT = re.compile(rf"[ \t]*(?!{SPREADSHEET_ERROR.pattern}|#N/A)({'|'.join(COMMENT_MARKS)})")
PLAIN_COMMENT = re.compile(r"[ \t]*((#|%|//)([ #%!]|$)|```)")

Lines = dict[int, str]  # by their place in the text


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
    if source.suffix == ".xyz":  # the number of atoms, and a line of free text
        text = re.sub(r"\A( *\d+ *\n).*[A-Za-z].*", r"\1", text)
    if declared := re.match(r"sep=([\t;,|])[;,]*$", text, re.MULTILINE):
        text = text[declared.end() :]
    separator = "\t" if source.is_sheet else declared[1] if declared else _separator(text)
    reading.details.append("Excel sheet" if source.is_sheet else f"{SEPARATORS[separator]}-separated")
    if separator == " " and '"' not in text:  # comments at the ends of lines
        text = re.sub(r" # .*", "", text)

    comments = dict(_comments(text, separator))
    sample = _sample(text, without=comments)
    gaps = (text[place + len(sample[place]) : following] for place, following in pairwise(sample))
    ends_block = [re.match(r"\n[ \t,;]*\n", gap) is not None for gap in gaps]
    count = title_count(_rows(sample.values(), separator), ends_block, separator == " ")
    titles = dict(islice(sample.items(), count))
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
