"""GML, which igraph parses."""

import re
from functools import lru_cache

import igraph
import numpy as np

from emp_core.data.dataset import check_size
from emp_core.data.graph import Graph
from emp_core.data.readers.formats.through_igraph import attributes_of, labeled_graph, parse
from emp_core.data.readers.input_file import InputFile
from emp_core.data.readers.reading import Batch, Reading
from emp_core.errors import InputError

NEXT_GRAPH = "\0"
COMMENT_END_OR_PAIR = re.compile(r'#[^\n]*|\]|(?<![^\s\[\]"])([^\s\[\]"#]++)(\s*+)("[^"]*"|\[|[^\s\[\]"]+)')
NUMBER = re.compile(r"[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf|nan)", re.IGNORECASE)
ID_KEYS = {("node", "id"), ("edge", "source"), ("edge", "target")}


def read_gml(source: InputFile, reading: Reading) -> Batch:
    text, ids = _standard_gml(source.text(reading))
    preamble, *parts = text.split(NEXT_GRAPH)
    if not parts:
        raise InputError("GML needs a `graph [ ... ]`, and there is none.")
    check_size(graphs=len(parts))
    graphs, lines_above = [], preamble.count("\n")
    for part in parts:  # igraph would read the first alone
        graphs.append(_graph(parse(igraph.Graph.Read_GML, part, "GML", lines_above), ids, reading))
        lines_above += part.count("\n")
    return Batch(graphs)


def _graph(parsed: igraph.Graph, ids: list[str], reading: Reading) -> Graph:
    node_attributes, edge_attributes = attributes_of(parsed.vs), attributes_of(parsed.es)
    numbers = node_attributes.pop("id", np.full(parsed.vcount(), np.nan))
    names = [f"node {i}" if np.isnan(number) else ids[int(number)] for i, number in enumerate(numbers, 1)]
    for bookkeeping in ("id", "key"):
        edge_attributes.pop(bookkeeping, None)
    return labeled_graph(parsed, names, node_attributes, edge_attributes, reading)


def _standard_gml(text: str) -> tuple[str, list[str]]:
    """GML as igraph insists on it, and the ids that its numbers stand for.

    Programs write names and 64-bit numbers as ids, keys such as `in-degree`, numbers such as `1.E-05`, and
    comments anywhere.
    """
    numbers: dict[str, int] = {}
    inside: list[str] = []  # the keys of the open lists

    def standard(token: re.Match[str]) -> str:
        key, space, value = token.groups()
        if token[0] == "]":
            del inside[-1:]
            return "]"
        if key is None:
            return ""
        if value == "[":
            inside.append(key)
            if len(inside) == 1 and key.lower() == "graph":
                return f"{NEXT_GRAPH}graph {space}["
        elif len(inside) == 2 and (inside[1], key) in ID_KEYS:
            value = str(numbers.setdefault(value.strip('"'), len(numbers)))
        elif value[0] == '"':
            value = value.replace("&", "&amp;")  # igraph knows only a few entities, so all are left for later
        else:
            value = repr(float(value)) if NUMBER.fullmatch(value) else f'"{value}"'
        return _standard_key(key) + (space or " ") + value

    return COMMENT_END_OR_PAIR.sub(standard, text), list(numbers)


@lru_cache
def _standard_key(key: str) -> str:
    return re.sub(r"^(?=[^A-Za-z])", "x", re.sub(r"\W", "_", key, flags=re.ASCII))
