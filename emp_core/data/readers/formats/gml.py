"""GML. igraph and networkx refuse what many programs write: names or 64-bit numbers as ids, keys such as
`in-degree`, numbers such as `1.E-05`, and comments anywhere.
"""

import re
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from emp_core.data.building import column
from emp_core.data.dataset import check_size
from emp_core.data.graph import Graph
from emp_core.data.readers.formats.named_graphs import described_graphs, labeled_graph, unescaped
from emp_core.data.readers.input_file import InputFile
from emp_core.data.readers.reading import Batch, Reading, quote
from emp_core.data.readers.size_checks import check_cells
from emp_core.errors import InputError
from emp_core.progress import pulsed

# A comment, a list's end, a key with its value, or else something out of place.
TOKEN = re.compile(r'#[^\n]*|(\])|([^\s\[\]"#]++)\s*+(?:#[^\n]*+\s*+)*+("[^"]*"|\[|[^\s\[\]"]+)|(\S+)')
NUMBER = re.compile(r"[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf|nan)", re.IGNORECASE)
ENDS = ("source", "target")

Record = dict[str, str]  # values as they are written, and text with its quotation marks


@dataclass
class Listed:
    """One graph. Each node and edge comes with its place in the text."""

    own: Record = field(default_factory=dict)
    nodes: list[tuple[int, Record]] = field(default_factory=list)
    edges: list[tuple[int, Record]] = field(default_factory=list)


def read_gml(source: InputFile, reading: Reading) -> Batch:
    text = source.text(reading)
    found = _listed_graphs(text)
    if not found:
        raise InputError("GML needs a `graph [ ... ]`, and there is none.")
    check_size(len(found), sum(len(each.nodes) for each in found), sum(len(each.edges) for each in found))
    graphs = [_graph(each, text, reading) for each in found]
    records = [{_name(key): _value(value) for key, value in each.own.items()} for each in found]
    return described_graphs(graphs, records)


def _damaged(text: str, place: int, cause: str) -> InputError:
    line = text.count("\n", 0, place) + 1
    return InputError(f"line {line}: the GML is damaged or cut off: {cause}.")


def _listed_graphs(text: str) -> list[Listed]:
    """Of nested lists, only a node's position is kept."""
    graphs: list[Listed] = []
    inside, record = "", Record()  # the keys of the open lists, such as /graph/node, and the innermost list
    outer: list[tuple[str, Record]] = []
    for token in pulsed(TOKEN.finditer(text)):
        end, key, value, stray = token.groups()
        if value == "[":
            outer.append((inside, record))
            inside, record = f"{inside[:30]}/{key if inside else key.lower()}", {}
            if inside == "/graph":
                graphs.append(Listed(record))
            elif inside in ("/graph/node", "/graph/edge"):
                (graphs[-1].nodes if key == "node" else graphs[-1].edges).append((token.start(), record))
        elif key:
            record[key] = value
        elif end and outer:
            if inside == "/graph/node/graphics":
                outer[-1][1].update((axis, record[axis]) for axis in record if axis in ("x", "y", "z"))
            inside, record = outer.pop()
        elif end or stray:
            raise _damaged(text, token.start(), f"{quote(token[0])} is out of place")
    if outer:
        raise _damaged(text, len(text.rstrip()), "a [ is never closed")
    return graphs


def _graph(listed: Listed, text: str, reading: Reading) -> Graph:
    positions: dict[str, int] = {}
    for position, (place, node) in enumerate(pulsed(listed.nodes)):
        name = node.pop("id", f"node {position + 1}").strip('"')
        if positions.setdefault(name, position) != position:
            raise _damaged(text, place, f"two nodes have the id {quote(name)}")
    ends = []
    for place, edge in pulsed(listed.edges):
        for end in ENDS:
            if end not in edge:
                raise _damaged(text, place, f"an edge has no {end}")
            if (name := edge.pop(end).strip('"')) not in positions:
                raise _damaged(text, place, f"the {end} {quote(name)} is no node's id")
            ends.append(positions[name])
    is_directed = listed.own.pop("directed", "0").strip('"').lower() not in ("0", "false")
    of_nodes, of_edges = _attributes(listed.nodes), _attributes(listed.edges)
    for bookkeeping in ("id", "key"):
        of_edges.pop(bookkeeping, None)
    return labeled_graph(list(positions), np.array(ends), of_nodes, of_edges, reading, is_directed)


def _attributes(listed: list[tuple[int, Record]]) -> dict[str, np.ndarray]:
    """Names stay text even when they look like numbers."""
    keys, found = dict.fromkeys(key for _, record in pulsed(listed) for key in record), {}
    check_cells(len(keys) * len(listed))
    for key in keys:
        values = [_value(record[key]) if key in record else None for _, record in pulsed(listed)]
        if any(isinstance(value, str) for value in values):
            values = [f"{value:.15g}" if isinstance(value, float) else value for value in values]
            found[_name(key)] = np.array(values, object) if key in ("label", "name") else column(values)
        else:
            found[_name(key)] = column(values)
    return found


def _value(written: str) -> str | float | None:
    return float(written) if NUMBER.fullmatch(written) else unescaped(written.strip('"'))


@lru_cache
def _name(key: str) -> str:
    """As GML spells a key: `in-degree` is `in_degree`."""
    return re.sub(r"^(?=[^A-Za-z])", "x", re.sub(r"\W", "_", key, flags=re.ASCII))
