"""GML, which igraph parses."""

import html
import re

import igraph
import numpy as np

from emp_core.data.dataset import check_size
from emp_core.data.graph import Graph
from emp_core.data.readers.formats.through_igraph import attributes_of, named_graph, parse
from emp_core.data.readers.reading import Batch, Reading
from emp_core.data.readers.source import Source
from emp_core.errors import InputError

NEXT_GRAPH = "\0"  # which is in no text
PAIR = re.compile(r'#[^\n]*|(?<![^\s\[\]"])([^\s\[\]"#]++)(\s*+)("[^"]*"|\[|[^\s\[\]"]+)')
NUMBER = re.compile(r"[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf|nan)", re.IGNORECASE)


def read_gml(source: Source, reading: Reading) -> Batch:
    text, names = _standard_gml(source.text(reading))
    preamble, *parts = text.split(NEXT_GRAPH)
    if not parts:
        raise InputError("GML needs a `graph [ ... ]`, and there is none.")
    check_size(graphs=len(parts))
    graphs, lines_above = [], preamble.count("\n")
    for part in parts:  # igraph would read the first alone
        graphs.append(_graph(parse(igraph.Graph.Read_GML, part, "GML", lines_above), names, reading))
        lines_above += part.count("\n")
    return Batch(graphs)


def _graph(parsed: igraph.Graph, names: dict[float, str], reading: Reading) -> Graph:
    node_attributes = attributes_of(parsed.vs)
    ids = [names.get(i, f"{i:.0f}") for i in node_attributes.pop("id", np.arange(parsed.vcount()))]
    edge_attributes = attributes_of(parsed.es)
    for values in (*node_attributes.values(), *edge_attributes.values()):
        if values.dtype == object:  # igraph leaves &#233; as it is
            values[:] = [html.unescape(value) if isinstance(value, str) else value for value in values]
    for bookkeeping in ("id", "key"):
        edge_attributes.pop(bookkeeping, None)
    return named_graph(parsed, ids, node_attributes, edge_attributes, reading)


def _standard_gml(text: str) -> tuple[str, dict[float, str]]:
    """GML as igraph insists on it, and the ids that had to be numbered.

    Programs write names as ids, keys such as `in-degree`, numbers such as `1.E-05`, and comments anywhere.
    """
    has_named_ids = re.search(r'\bnode\s*\[[^\[\]]*?\bid\s+["A-Za-z]', text) is not None
    numbers: dict[str, int] = {}

    def standard(pair: re.Match[str]) -> str:
        key, space, value = pair.groups()
        if key is None:
            return ""
        if (key.lower(), value) == ("graph", "["):
            return f"{NEXT_GRAPH}graph {space}["
        if has_named_ids and key in ("id", "source", "target"):
            value = str(numbers.setdefault(value.strip('"'), len(numbers)))
        elif value[0] not in '"[' and not value.isdigit():
            value = repr(float(value)) if NUMBER.fullmatch(value) else f'"{value}"'
        return (
            re.sub(r"^(?=[^A-Za-z])", "x", re.sub(r"\W", "_", key, flags=re.ASCII)) + (space or " ") + value
        )

    return PAIR.sub(standard, text), {number: name for name, number in numbers.items()}
