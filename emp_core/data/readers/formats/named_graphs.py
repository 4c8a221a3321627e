"""A graph from named nodes and edges with a dictionary of attributes each, as most formats give them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from emp_core.data.building import columns
from emp_core.data.dataset import check_size
from emp_core.data.graph import Graph
from emp_core.data.readers.attributes import attributed_graph
from emp_core.data.readers.reading import Reading, quote
from emp_core.data.readers.size_checks import check_cells
from emp_core.errors import InputError

Record = Mapping[str, Any]
Node = tuple[str, Record]
Edge = tuple[str, str, Record]

UNDECLARED = "Nodes that only an edge names, added without attributes: {:,}."


def named_graph(nodes: Sequence[Node], edges: Sequence[Edge], reading: Reading, name: str = "") -> Graph:
    check_size(nodes=len(nodes), edges=len(edges))
    declared: dict[str, Record] = {}
    for node, record in nodes:
        if declared.setdefault(node, record) != record:
            raise InputError(f"two different nodes have the id {quote(node)}.")
    position = {node: i for i, node in enumerate(declared)}
    ends = [position.setdefault(end, len(position)) for edge in edges for end in edge[:2]]
    added = len(position) - len(declared)
    if declared:
        reading.changes[UNDECLARED] += added
    of_nodes = _columns([*declared.values(), *[{}] * added])
    of_edges = _columns([record for _, _, record in edges])
    return replace(attributed_graph(list(position), np.array(ends), of_nodes, of_edges, reading), name=name)


def _columns(records: Sequence[Record]) -> dict[str, np.ndarray]:
    check_cells(len(set().union(*records)) * len(records))
    return columns(records)
