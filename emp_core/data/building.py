"""From raw node and edge records to a simple graph, with a count of what had to change."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from itertools import compress
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from emp_core.data.graph import Attributes, EdgeRecords, Graph, role_name
from emp_core.data.merging import RULES, merged_edges
from emp_core.data.numbers import as_floats
from emp_core.errors import InputError, check_choice

if TYPE_CHECKING:
    import networkx as nx

# Each key is a note with a {} for its count, so that a collection's notes add up over its graphs.
Changes = Counter[str]

LOOPS = "Self-loops dropped: {:,}."
USUAL_MERGING = "Times keep the earliest, other measurements are averaged"
MERGED = (
    f"Parallel or reciprocal edges merged: {{:,}}. {USUAL_MERGING}, labels keep the first, "
    "and edge:count holds the multiplicity."
)


def describe(changes: Changes) -> list[str]:
    return [note.format(count) for note, count in changes.items() if count]


def simple_graph(
    nodes: Sequence[Hashable],
    ends: np.ndarray,
    node_attributes: Attributes,
    edge_attributes: Attributes,
    changes: Changes,
    name: str = "",
    *,
    is_directed: bool = False,
    merge: str | None = None,
) -> Graph:
    """Drop loops and merge parallel edges. `ends` holds one pair of node positions per edge record."""
    records = EdgeRecords(np.asarray(ends, np.int32).reshape(-1, 2), edge_attributes, is_directed)
    edge_index, attributes, count = merged_edges(records, len(nodes), merge)
    proper = int(count.sum())
    changes[LOOPS] += len(records.ends) - proper
    changes[MERGED] += proper - len(edge_index)
    says_more = is_directed or len(records.ends) > len(edge_index)
    return Graph(nodes, edge_index, node_attributes, attributes, name, records=records if says_more else None)


def merged_by(graph: Graph, rule: str) -> Graph:
    """The same graph, with its repeated edges merged by one of `merging.RULES`."""
    check_choice("merge", rule, RULES)
    if graph.records is None:
        return graph
    _, attributes, _ = merged_edges(graph.records, graph.n_nodes, rule)
    return replace(graph, edge_attributes={**graph.edge_attributes, **attributes})


def subgraph(graph: Graph, nodes: np.ndarray | None = None, edges: np.ndarray | None = None) -> Graph:
    """The nodes and the edges that these masks keep, with their records. An edge goes with either end."""
    if graph.cells is not None:
        raise InputError("An imported complex has its own cells, so its nodes and edges cannot be dropped.")
    nodes = np.ones(graph.n_nodes, bool) if nodes is None else nodes
    kept = nodes[graph.edge_index].all(axis=1) & (True if edges is None else edges)
    position = (np.cumsum(nodes) - 1).astype(np.int32)
    records = graph.records
    if records is not None:
        is_left = nodes[records.ends].all(axis=1)
        is_left &= ~np.isin(_pair_keys(records.ends), _pair_keys(graph.edge_index[~kept]))
        attributes = {name: values[is_left] for name, values in records.attributes.items()}
        records = EdgeRecords(position[records.ends[is_left]], attributes, records.is_directed)
    return replace(
        graph,
        nodes=graph.nodes if nodes.all() else list(compress(graph.nodes, nodes)),
        edge_index=position[graph.edge_index[kept]],
        node_attributes={name: values[nodes] for name, values in graph.node_attributes.items()},
        edge_attributes={name: values[kept] for name, values in graph.edge_attributes.items()},
        records=records,
        smiles=graph.smiles if nodes.all() and kept.all() else None,
    )


def _pair_keys(ends: np.ndarray) -> np.ndarray:
    return ends.min(axis=1).astype(np.int64) << 32 | ends.max(axis=1)


def column(values: Sequence[Any]) -> np.ndarray:
    """An attribute array: numbers if every value present is one, even stored as text, and else text."""
    floats = as_floats(values)
    if floats is not None:
        return floats
    return np.array([None if value is None else str(value) for value in values], dtype=object)


def columns(records: Sequence[Mapping[Any, Any]]) -> dict[str, np.ndarray]:
    """Attribute arrays from one dictionary per node or edge. A vector `pos` becomes pos1, pos2 and so on."""
    found: dict[str, list[Any]] = {}
    for row, record in enumerate(records):
        for key, value in record.items():
            parts = [(str(key), value)]
            if isinstance(value, list | tuple | np.ndarray):
                is_vector = np.iterable(value) and all(isinstance(part, Real) for part in value)
                parts = [(f"{key}{i}", part) for i, part in enumerate(value, 1)] if is_vector else parts
            for name, part in parts:
                if name not in found:
                    found[name] = [None] * len(records)
                found[name][row] = part
    return with_role_names({name: column(values) for name, values in found.items()})


def with_role_names(attributes: Attributes) -> dict[str, np.ndarray]:
    """The attributes with `Weight` as `weight` and so on, unless that name is taken."""
    renamed: dict[str, np.ndarray] = {}
    for name, values in attributes.items():
        is_taken = role_name(name) in attributes or role_name(name) in renamed
        renamed[name if is_taken else role_name(name)] = values
    return renamed


def from_networkx(graph: nx.Graph, changes: Changes) -> Graph:
    import networkx as nx

    if not isinstance(graph, nx.Graph):
        raise InputError(f"Expected a networkx graph or an emp_core Graph, not {type(graph).__name__}.")
    position = {node: i for i, node in enumerate(graph)}
    edges = list(graph.edges(data=True))
    return simple_graph(
        list(graph),
        np.array([(position[u], position[v]) for u, v, _ in edges]),
        columns([record for _, record in graph.nodes(data=True)]),
        columns([record for _, _, record in edges]),
        changes,
        str(graph.name),
        is_directed=graph.is_directed(),
    )


def as_graph(graph: Graph | nx.Graph) -> Graph:
    return graph if isinstance(graph, Graph) else from_networkx(graph, Changes())
