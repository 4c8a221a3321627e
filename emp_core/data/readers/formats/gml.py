"""GML, which igraph parses."""

import re
import tempfile
from functools import lru_cache
from pathlib import Path

import igraph
import numpy as np

from emp_core.data.building import column
from emp_core.data.dataset import check_size
from emp_core.data.graph import Graph
from emp_core.data.readers.formats.named_graphs import described_graphs, labeled_graph, unescaped
from emp_core.data.readers.input_file import InputFile
from emp_core.data.readers.reading import Batch, Reading
from emp_core.errors import InputError

NEXT_GRAPH = "\0"
COMMENT_END_OR_PAIR = re.compile(r'#[^\n]*|\]|(?<![^\s\[\]"])([^\s\[\]"#]++)(\s*+)("[^"]*"|\[|[^\s\[\]"]+)')
NUMBER = re.compile(r"[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf|nan)", re.IGNORECASE)
ID_KEYS = {("node", "id"), ("edge", "source"), ("edge", "target")}
GRAPH, NODE_GRAPHICS = ["graph"], ["graph", "node", "graphics"]
READ_LISTS = (["graph", "edge"], ["graph", "node"], GRAPH)


def read_gml(source: InputFile, reading: Reading) -> Batch:
    text, ids = _standard_gml(source.text(reading))
    preamble, *parts = text.split(NEXT_GRAPH)
    if not parts:
        raise InputError("GML needs a `graph [ ... ]`, and there is none.")
    check_size(graphs=len(parts))
    graphs, records, lines_above = [], [], preamble.count("\n")
    for part in parts:  # igraph would read the first alone
        parsed = _parse(part, lines_above)
        graphs.append(_graph(parsed, ids, reading))
        records.append({name: _unescaped(parsed[name]) for name in parsed.attributes()})
        lines_above += part.count("\n")
    return described_graphs(graphs, records)


def _parse(text: str, lines_above: int) -> igraph.Graph:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "graph"  # igraph reads real files only
        path.write_text(text, encoding="utf-8", newline="\n")
        try:
            parsed = igraph.Graph.Read_GML(str(path))
        except (igraph.InternalError, NotImplementedError, UnicodeError) as error:
            cause = re.sub(r"^Error at \S+ |\s*-- [\w ]+$", "", str(error)).rstrip(".")
            cause = re.sub(r"(?<=line )\d+", lambda line: str(int(line[0]) + lines_above), cause)
            raise InputError(f"the GML is damaged or cut off: {cause}.") from None
    check_size(nodes=parsed.vcount(), edges=parsed.ecount())
    return parsed


def _graph(parsed: igraph.Graph, ids: list[str], reading: Reading) -> Graph:
    node_attributes, edge_attributes = _attributes(parsed.vs), _attributes(parsed.es)
    numbers = node_attributes.pop("id", np.full(parsed.vcount(), np.nan))
    names = [f"node {i}" if np.isnan(number) else ids[int(number)] for i, number in enumerate(numbers, 1)]
    for bookkeeping in ("id", "key"):
        edge_attributes.pop(bookkeeping, None)
    ends = np.array(parsed.get_edgelist())
    return labeled_graph(names, ends, node_attributes, edge_attributes, reading, parsed.is_directed())


def _attributes(sequence: igraph.VertexSeq | igraph.EdgeSeq) -> dict[str, np.ndarray]:
    """Names stay text even when they look like numbers."""
    found = {}
    for name in sequence.attributes():
        values = [_unescaped(value) for value in sequence[name]]
        is_text = name in ("label", "name") and any(isinstance(value, str) for value in values)
        found[name] = np.array(values, object) if is_text else column(values)
    return found


def _unescaped(value: object) -> object:
    return unescaped(value) if isinstance(value, str) else value


def _standard_gml(text: str) -> tuple[str, list[str]]:
    """GML as igraph insists on it, and the ids that its numbers stand for.

    Programs write names and 64-bit numbers as ids, keys such as `in-degree`, numbers such as `1.E-05`, and
    comments anywhere. igraph warns of nested lists, so those go, except for a node's position.
    """
    numbers: dict[str, int] = {}
    inside: list[str] = []  # the keys of the open lists

    def standard(token: re.Match[str]) -> str:
        key, space, value = token.groups()
        if key is None:
            return close() if token[0] == "]" else ""
        if value == "[":
            inside.append(key if inside else key.lower())
            if inside == GRAPH:
                return f"{NEXT_GRAPH}graph {space}["
            return f"{key} {space}[" if inside in READ_LISTS else _line_ends(token[0])
        if inside not in READ_LISTS and not (inside == NODE_GRAPHICS and key in ("x", "y", "z")):
            return _line_ends(token[0])
        if (inside[-1], key) in ID_KEYS:
            value = str(numbers.setdefault(value.strip('"'), len(numbers)))
        elif key == "directed" and inside == GRAPH:
            value = "0" if value.strip('"').lower() in ("0", "false") else "1"
        elif value[0] == '"':
            value = value.replace("&", "&amp;")  # igraph knows only a few entities, so all are left for later
        else:
            value = repr(float(value)) if NUMBER.fullmatch(value) else f'"{value}"'
        return _standard_key(key) + (space or " ") + value

    def close() -> str:
        is_read = not inside or inside in READ_LISTS
        del inside[-1:]
        return "]" if is_read else ""

    return COMMENT_END_OR_PAIR.sub(standard, text), list(numbers)


def _line_ends(text: str) -> str:
    """They stand in for what is left out, so that igraph's line numbers hold."""
    return "\n" * text.count("\n")


@lru_cache
def _standard_key(key: str) -> str:
    return re.sub(r"^(?=[^A-Za-z])", "x", re.sub(r"\W", "_", key, flags=re.ASCII))
