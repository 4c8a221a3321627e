"""Formats with a node and its neighbors on each line: adjacency lists, SIF and networkx's edge list."""

import re
from collections.abc import Iterator
from itertools import takewhile

from emp_core.data.dataset import check_size
from emp_core.data.readers.formats.named_graphs import Record, named_graph
from emp_core.data.readers.input_file import InputFile
from emp_core.data.readers.reading import Batch, Reading, quote
from emp_core.errors import InputError
from emp_core.progress import pulsed

_PLAIN_COMMENT = re.compile(r"#+(\s|$)")
# The dictionaries are matched and never evaluated. numpy's scalars print as np.float64(0.5).
_EDGE = re.compile(r"([^{]*)([ ,\t])\{(.*)\}")
_FIELD = re.compile(r"'([^']*)': (?:np\.\w+\()?(?:'([^']*)'|\"([^\"]*)\"|([\[(][^\])]*[\])]|[^,)]+))")


def _lines(text: str) -> Iterator[tuple[int, str]]:
    check_size(edges=text.count("\n"))
    for number, line in enumerate(map(str.strip, pulsed(text.split("\n"))), 1):
        if line and not _PLAIN_COMMENT.match(line):
            yield number, line


def read_networkx_edges(source: InputFile, reading: Reading) -> Batch:
    """A line that starts with # is an edge if it has the form of one, and else a comment."""
    edges = []
    for number, line in _lines(source.text(reading)):
        match = _EDGE.fullmatch(line)
        ends = match[1].split(match[2]) if match else []
        if match and len(ends) == 2:
            edges.append(
                (ends[0], ends[1], {key: "".join(value) for key, *value in _FIELD.findall(match[3])})
            )
        elif match or not line.startswith("#"):
            raise InputError(
                f"line {number}: {quote(line)} is not two nodes and a dictionary. "
                "If names hold spaces, save the list with tabs between its columns."
            )
    return Batch([named_graph([], edges, reading, is_directed=True)])


def read_adjacency_list(source: InputFile, reading: Reading) -> Batch:
    text = re.sub(r"(?<!\S)#+(?!\S).*", "", source.text(reading))
    if re.search(r"\s\{['}]", text):
        raise InputError("multiline adjacency lists are not supported. Save the graph as GraphML.")
    rows = _without_comments([words for _, line in _lines(text) if (words := line.replace(",", " ").split())])
    return _from_neighbors([(row[0], row[1:], {}) for row in pulsed(rows)], reading)


def _without_comments(rows: list[list[str]]) -> list[list[str]]:
    """A word such as #cat starts a comment, unless it has a line and is used as a node, as a hashtag is."""
    heads, neighbors = {row[0] for row in pulsed(rows)}, {word for row in pulsed(rows) for word in row[1:]}
    names = {row[0] for row in pulsed(rows) if row[0] in neighbors or (row[1:] and heads.issuperset(row[1:]))}
    kept = (
        list(takewhile(lambda word: word in names or not word.startswith("#"), row)) for row in pulsed(rows)
    )
    return [row for row in kept if row]


def read_sif(source: InputFile, reading: Reading) -> Batch:
    text = source.text(reading)
    separator = "\t" if "\t" in text else None  # one tab anywhere lets names hold spaces
    lines = {
        number: [cell.strip() for cell in line.split(separator) if cell.strip()]
        for number, line in _lines(text)
    }
    interactions = {cells[1] for cells in lines.values() if len(cells) > 2 and not cells[0].startswith("#")}
    rows: list[tuple[str, list[str], Record]] = []
    for number, cells in pulsed(lines.items()):
        if cells[0].startswith("#") and interactions and interactions.isdisjoint(cells[1:2]):
            continue  # a comment, and not a node such as a hashtag
        if len(cells) == 2:
            raise InputError(f"line {number}: a SIF line has a node, an interaction and its partners.")
        rows.append((cells[0], cells[2:], {"label": cells[1]} if cells[1:] else {}))
    return _from_neighbors(rows, reading)


def _from_neighbors(rows: list[tuple[str, list[str], Record]], reading: Reading) -> Batch:
    check_size(edges=sum(len(neighbors) for _, neighbors, _ in rows))
    nodes = dict.fromkeys(name for node, neighbors, _ in pulsed(rows) for name in (node, *neighbors))
    edges = [(node, neighbor, record) for node, neighbors, record in pulsed(rows) for neighbor in neighbors]
    return Batch([named_graph([(node, {}) for node in nodes], edges, reading, is_directed=True)])
