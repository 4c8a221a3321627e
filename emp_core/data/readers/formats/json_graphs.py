"""Graphs in JSON: node-link (networkx, d3, graphology, JSON Graph Format) and Cytoscape."""

import json
import re
from collections.abc import Sequence
from typing import Any

from emp_core.data.graph import Graph
from emp_core.data.readers.formats.named_graphs import described_graphs, named_graph
from emp_core.data.readers.input_file import InputFile
from emp_core.data.readers.reading import Batch, Reading, quote
from emp_core.errors import InputError
from emp_core.progress import pulse, pulsed

NODE_LISTS = ("nodes", "vertices")
EDGE_LISTS = ("links", "edges")
ID_KEYS = ("id", "key", "name", "label")
END_KEYS = (("source", "target"), ("from", "to"), ("src", "dst"), ("source_id", "target_id"))
WRAPPERS = ("data", "attributes", "metadata", "properties", "position")
NOT_SPACE = re.compile(r"\S")
BY_POSITION = "The edges name their ends by position in the list of nodes."


def read_json(source: InputFile, reading: Reading) -> Batch:
    values = _values(source.text(reading))
    documents = _graph_documents(values[0] if len(values) == 1 else values)
    graphs = [_graph(entry, reading) for entry in documents]
    return described_graphs(graphs, [_about(entry) for entry in documents], ("class", "label"))


def _values(text: str) -> list[Any]:
    """The one value of a JSON file, or the many of JSON Lines."""
    values, decoder, end = [], json.JSONDecoder(object_hook=_with_pulse, strict=False), 0
    try:
        while start := NOT_SPACE.search(text, end):
            value, end = decoder.raw_decode(text, start.start())
            values.append(value)
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}: the JSON is damaged or cut off ({error.msg}).") from None
    except ValueError as error:
        raise InputError(f"the JSON is damaged ({error}).") from None
    return values


def _with_pulse(record: dict[str, Any]) -> dict[str, Any]:
    pulse()
    return record


def _get(record: Any, *names: str) -> Any:
    """The first of these fields that an object has, whatever their case."""
    fields = {key.lower(): value for key, value in record.items()} if isinstance(record, dict) else {}
    return next((fields[name] for name in names if fields.get(name) is not None), None)


def _graph_documents(document: Any) -> list[dict[str, Any]]:
    """The objects that have a list of nodes or of edges, wherever each layout keeps them."""
    if isinstance(document, list) and document:
        if _get(document[0], *NODE_LISTS, *EDGE_LISTS, "elements") is not None:
            return [entry for part in document for entry in _graph_documents(part)]
        is_square = len(document) == 3 and all(isinstance(row, list) and len(row) == 3 for row in document)
        if not is_square and all(map(_is_pair, document)):
            return [{"edges": document}]
        elements = [(element, _end_keys(_flatten(element)) is not None) for element in pulsed(document)]
        if any(is_edge for _, is_edge in elements) or _get(document[0], "data") is not None:
            nodes = [element for element, is_edge in elements if not is_edge]
            return [{"nodes": nodes, "edges": [element for element, is_edge in elements if is_edge]}]
    if isinstance(_get(document, *NODE_LISTS, *EDGE_LISTS), list | dict):
        return [document]
    if (inner := _get(document, "elements", "graphs", "graph", "network", "data")) is not None:
        return _graph_documents(inner)
    if isinstance(document, dict) and _is_neighbor_lists(document):
        return [{"nodes": list(document), "edges": [[u, v] for u, row in document.items() for v in row]}]
    raise InputError(
        'there is no graph in it. Expected a list of "nodes" with "links" or "edges", or "elements".'
    )


def _is_pair(row: Any) -> bool:
    """Two nodes and perhaps a weight, and not a point's coordinates."""
    return isinstance(row, list) and len(row) in (2, 3) and all(isinstance(end, str | int) for end in row[:2])


def _is_neighbor_lists(document: dict[str, Any]) -> bool:
    are_lists = all(isinstance(row, list) for row in document.values())
    return are_lists and any(_text(node) in document for row in document.values() for node in row)


def _about(document: dict[str, Any]) -> dict[str, Any]:
    """A graph's own fields. networkx keeps them under "graph", and others beside the nodes."""
    inner = _get(document, "graph")
    return document | inner if isinstance(inner, dict) else document


def _is_directed(document: dict[str, Any]) -> bool:
    """Edges go from their source to their target, unless the file says that they do not."""
    return _get(document, "directed") is not False and _get(_get(document, "options"), "type") != "undirected"


def _graph(document: dict[str, Any], reading: Reading) -> Graph:
    nodes = [_flatten(node) if isinstance(node, dict) else {"id": node} for node in pulsed(_nodes(document))]
    edges = [_edge(edge, number) for number, edge in enumerate(pulsed(_edges(document)), 1)]
    ends = {end for edge in pulsed(edges) for end in edge[:2]}
    key = _id_key(nodes, ends)
    if key is None:
        ids = [str(i) for i in range(len(nodes))]
        if nodes and ends - set(ids):
            missing = quote(min(ends - set(ids)))
            raise InputError(
                f"an edge ends at {missing}, which is neither a node's id nor a position in the list."
            )
        if nodes and edges:
            reading.notes.append(BY_POSITION)
        key = _id_key(nodes, set())
        if key is not None:
            names = dict(zip(ids, (_text(node[key]) for node in nodes), strict=True))
            edges = [(names[u], names[v], record) for u, v, record in edges]
    if key is not None:
        ids = [_text(node.pop(key)) for node in pulsed(nodes)]
    name = _get(_get(document, "graph"), "name") or _get(document, "name", "id")
    name = name if isinstance(name, str) else ""
    return named_graph(list(zip(ids, nodes, strict=True)), edges, reading, name, _is_directed(document))


def _nodes(document: dict[str, Any]) -> list[Any]:
    nodes = _get(document, *NODE_LISTS) or []
    if isinstance(nodes, dict):
        return [(node if isinstance(node, dict) else {}) | {"id": key} for key, node in nodes.items()]
    if not isinstance(nodes, list):
        raise InputError('"nodes" must be a list.')
    return nodes


def _edges(document: dict[str, Any]) -> list[Any]:
    edges = _get(document, *EDGE_LISTS)
    if edges is None and isinstance(rows := _get(document, "adjacency"), list):  # networkx's adjacency_data
        return [
            {**entry, "source": _get(node, "id"), "target": entry.get("id")}
            for node, row in zip(pulsed(_nodes(document)), rows, strict=False)
            for entry in (row if isinstance(row, list) else [])
            if isinstance(entry, dict)
        ]
    if not isinstance(edges, list | dict):
        others = {key.lower() for key, value in document.items() if isinstance(value, list)} - {*NODE_LISTS}
        if edges is not None or others:
            raise InputError('the edges must be in a list called "links" or "edges".')
    return list(edges.values()) if isinstance(edges, dict) else edges or []


def _edge(edge: Any, number: int) -> tuple[str, str, dict[str, Any]]:
    if isinstance(edge, list) and len(edge) >= 2:
        extra = edge[2] if len(edge) > 2 else {}
        record = _flatten(extra) if isinstance(extra, dict) else {"weight": extra}
        return _text(edge[0]), _text(edge[1]), record
    record = _flatten(edge)
    keys = _end_keys(record)
    if keys is None:
        raise InputError(f"edge {number} has no source or no target.")
    source, target = (_text(record.pop(key)) for key in keys)
    return source, target, {key: value for key, value in record.items() if key not in ("id", "key")}


def _end_keys(record: dict[str, Any]) -> tuple[str, str] | None:
    spelled = {key.lower(): key for key, value in record.items() if value is not None}
    return next(((spelled[u], spelled[v]) for u, v in END_KEYS if u in spelled and v in spelled), None)


def _id_key(nodes: Sequence[dict[str, Any]], ends: set[str]) -> str | None:
    """The field that names the nodes as the edges do, or `None` if the edges go by position."""
    shared = [key for key in (nodes[0] if nodes else ()) if all(node.get(key) is not None for node in nodes)]
    known = [key for name in ID_KEYS for key in shared if key.lower() == name]
    others = [key for key in shared if ends and key not in known and isinstance(nodes[0][key], str)]
    values = {key: {_text(node[key]) for node in pulsed(nodes)} for key in known + others}
    for key, names in values.items():
        if ends <= names and (len(names) == len(nodes) or (ends and key.lower() in ("id", "key"))):
            return key
    if ends <= {str(i) for i in range(len(nodes))}:
        return None
    return next((key for key in known if ends & values[key]), None)


def _flatten(element: Any) -> dict[str, Any]:
    """An element's fields, with those of nested objects beside them. An edge's end stays whole."""
    record: dict[str, Any] = {}
    for key, value in element.items() if isinstance(element, dict) else ():
        if not isinstance(value, dict) or key.lower() in ("source", "target"):
            record.setdefault(key, value)
        elif key in WRAPPERS:
            record = _flatten(value) | record
        else:
            record |= {f"{key}.{inner}": part for inner, part in _flatten(value).items()}
    return record


def _text(value: Any) -> str:
    if isinstance(value, dict):  # d3 replaces an edge's ends by the nodes themselves
        value = _get(value, *ID_KEYS, "index")
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
