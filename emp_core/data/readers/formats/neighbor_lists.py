"""Formats with a node and its neighbors on each line: adjacency lists, SIF and networkx's edge list."""

import re
from collections.abc import Iterator

from emp_core.data.dataset import check_size
from emp_core.data.readers.formats.named_graphs import Record, named_graph
from emp_core.data.readers.input_file import InputFile
from emp_core.data.readers.reading import Batch, Reading, quote
from emp_core.errors import InputError

# The dictionaries are matched and never evaluated. numpy's scalars print as np.float64(0.5).
_EDGE = re.compile(r"([^{]*)([ ,\t])\{(.*)\}")
_FIELD = re.compile(r"'([^']*)': (?:np\.\w+\()?(?:'([^']*)'|\"([^\"]*)\"|([\[(][^\])]*[\])]|[^,)]+))")


def _lines(text: str) -> Iterator[tuple[int, str]]:
    check_size(edges=text.count("\n"))
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip() and not line.startswith("#"):
            yield number, line.strip()


def read_networkx_edges(source: InputFile, reading: Reading) -> Batch:
    edges = []
    for number, line in _lines(source.text(reading)):
        match = _EDGE.fullmatch(line)
        ends = match[1].split(match[2]) if match else []
        if match is None or len(ends) != 2:
            raise InputError(f"line {number}: {quote(line)} is not two nodes and a dictionary.")
        edges.append((ends[0], ends[1], {key: "".join(value) for key, *value in _FIELD.findall(match[3])}))
    return Batch([named_graph([], edges, reading)])


def read_adjacency_list(source: InputFile, reading: Reading) -> Batch:
    text = re.sub(r"(?<!\S)#.*", "", source.text(reading))
    if re.search(r"\s\{['}]", text):
        raise InputError("multiline adjacency lists are not supported. Save the graph as GraphML.")
    rows = [line.replace(",", " ").split() for _, line in _lines(text)]
    return _from_neighbors([(row[0], row[1:], {}) for row in rows if row], reading)


def read_sif(source: InputFile, reading: Reading) -> Batch:
    text = source.text(reading)
    separator = "\t" if "\t" in text else None  # one tab anywhere lets names hold spaces
    rows: list[tuple[str, list[str], Record]] = []
    for number, line in _lines(text):
        cells = [cell.strip() for cell in line.split(separator) if cell.strip()]
        if len(cells) == 2:
            raise InputError(f"line {number}: a SIF line has a node, an interaction and its partners.")
        rows.append((cells[0], cells[2:], {"label": cells[1]} if cells[1:] else {}))
    return _from_neighbors(rows, reading)


def _from_neighbors(rows: list[tuple[str, list[str], Record]], reading: Reading) -> Batch:
    check_size(edges=sum(len(neighbors) for _, neighbors, _ in rows))
    nodes = dict.fromkeys(name for node, neighbors, _ in rows for name in (node, *neighbors))
    edges = [(node, neighbor, record) for node, neighbors, record in rows for neighbor in neighbors]
    return Batch([named_graph([(node, {}) for node in nodes], edges, reading)])
