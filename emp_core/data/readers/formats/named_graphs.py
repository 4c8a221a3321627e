"""A graph from named nodes and edges with a dictionary of attributes each, as most formats give them."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from emp_core import limits
from emp_core.data.building import columns, simple_graph, with_role_names
from emp_core.data.dataset import check_size
from emp_core.data.graph import Attributes, Graph, is_numeric
from emp_core.data.readers.numbers import numbers
from emp_core.data.readers.reading import Reading, quote
from emp_core.errors import InputError

Record = Mapping[str, Any]

UNDECLARED = "Nodes that only an edge names, added without attributes: {:,}."
VALUE_AS_WEIGHT = "There is no edge weight, so edge:value serves as edge:weight too."


def graph_from_records(
    nodes: Sequence[tuple[str, Record]],
    edges: Sequence[tuple[str, str, Record]],
    reading: Reading,
    name: str = "",
) -> Graph:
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
    node_attributes = attributes([*declared.values(), *[{}] * added])
    edge_attributes = with_weight(attributes([record for _, _, record in edges]), reading)
    return simple_graph(
        list(position), np.array(ends), node_attributes, edge_attributes, reading.changes, name
    )


def attributes(records: Sequence[Record]) -> dict[str, np.ndarray]:
    names = set().union(*records)
    check_cells(len(names) * len(records))
    return tidy(columns(records))


def tidy(found: Attributes, parse: bool = True) -> dict[str, np.ndarray]:
    """Attributes with the known names in lower case, numbers in place of their text, and no empty ones."""
    tidied = {}
    for name, values in found.items():
        if parse and not is_numeric(values):
            parsed = numbers(np.array([value or "" for value in values], object))
            values = values if parsed is None else parsed
        if not is_numeric(values) or not np.isnan(values).all():
            tidied[name] = values
    return with_role_names(tidied)


def with_weight(edge_attributes: dict[str, np.ndarray], reading: Reading) -> dict[str, np.ndarray]:
    """GML and d3 call the weight `value`."""
    value = edge_attributes.get("value")
    if "weight" in edge_attributes or value is None or not is_numeric(value):
        return edge_attributes
    reading.notes.append(VALUE_AS_WEIGHT)
    return edge_attributes | {"weight": value}


def check_cells(count: int) -> None:
    limits.check_limit("cells", count, 3 * limits.EDGES, "Use fewer rows or columns.")
