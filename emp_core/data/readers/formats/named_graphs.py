"""A graph from named nodes and edges with a dictionary of attributes each, as most formats give them."""

import html
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from emp_core.data.building import column, columns
from emp_core.data.dataset import check_size
from emp_core.data.graph import Attributes, Graph
from emp_core.data.readers.attributes import attributed_graph
from emp_core.data.readers.reading import Batch, Reading, quote
from emp_core.data.readers.size_checks import check_cells
from emp_core.errors import InputError
from emp_core.progress import pulsed

Record = Mapping[str, Any]
Node = tuple[str, Record]
Edge = tuple[str, str, Record]

ENTITY = re.compile(r"&#?\w{1,30};")  # html.unescape alone would take the &reg of a URL's &region for one
FORMAT_FIELDS = ("directed", "multigraph", "name", "id")
UNDECLARED = "Nodes that only an edge names, added without attributes: {:,}."


def named_graph(
    nodes: Sequence[Node], edges: Sequence[Edge], reading: Reading, name: str = "", is_directed: bool = False
) -> Graph:
    check_size(nodes=len(nodes), edges=len(edges))
    declared: dict[str, Record] = {}
    for node, record in pulsed(nodes):
        if declared.setdefault(node, record) != record:
            raise InputError(f"two different nodes have the id {quote(node)}.")
    position = {node: i for i, node in enumerate(declared)}
    ends = [position.setdefault(end, len(position)) for edge in pulsed(edges) for end in edge[:2]]
    added = len(position) - len(declared)
    if declared:
        reading.changes[UNDECLARED] += added
    of_nodes = _columns([*declared.values(), *[{}] * added])
    of_edges = _columns([record for _, _, record in edges])
    graph = attributed_graph(
        list(position), np.array(ends), of_nodes, of_edges, reading, is_directed=is_directed
    )
    return replace(graph, name=name)


def labeled_graph(
    ids: list[str],
    ends: np.ndarray,
    of_nodes: Attributes,
    of_edges: Attributes,
    reading: Reading,
    is_directed: bool,
) -> Graph:
    """Labels name the nodes in place of the ids, if they are all there and all different."""
    of_nodes = dict(of_nodes)
    labels = of_nodes.get("label")
    if labels is not None and labels.dtype == object and len(set(labels) - {None}) == len(ids):
        ids = of_nodes.pop("label").tolist()
    return attributed_graph(ids, ends, of_nodes, of_edges, reading, is_directed=is_directed)


def described_graphs(graphs: list[Graph], records: Sequence[Record], label_keys: Sequence[str] = ()) -> Batch:
    """The graphs with their own attributes as columns. The first of `label_keys` found is the label."""
    plain = [
        {key: value for key, value in each.items() if isinstance(value, str | int | float)}
        for each in records
    ]
    names = [
        name for name in dict.fromkeys(key for each in plain for key in each) if name not in FORMAT_FIELDS
    ]
    check_cells(len(names) * len(graphs))
    label = next((name for key in label_keys for name in names if name.lower() == key), None)
    labels = None if label is None else [each.get(label) for each in plain]
    return Batch(
        graphs, labels, {name: column([each.get(name) for each in plain]) for name in names if name != label}
    )


def unescaped(text: str) -> str | None:
    return ENTITY.sub(lambda entity: html.unescape(entity[0]), text) or None


def _columns(records: Sequence[Record]) -> dict[str, np.ndarray]:
    check_cells(len(set().union(*records)) * len(records))
    return columns(records)
