"""From raw node and edge records to a simple graph, with a count of what had to change."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from itertools import compress
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from emp_core.data.graph import Attributes, EdgeRecords, Graph, read_only, role_name
from emp_core.data.merging import RULES, merged_edges
from emp_core.data.numbers import as_floats
from emp_core.errors import InputError, check_choice
from emp_core.progress import pulse, pulsed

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
    pulse()
    edge_index, attributes, count = merged_edges(records, len(nodes), merge)
    pulse()
    proper = int(count.sum())
    changes[LOOPS] += len(records.ends) - proper
    changes[MERGED] += proper - len(edge_index)
    says_more = is_directed or len(records.ends) > len(edge_index)
    return Graph(nodes, edge_index, node_attributes, attributes, name, records=records if says_more else None)


def two_way_graph(
    size: int,
    ends: np.ndarray,
    of_nodes: Attributes,
    of_edges: Attributes,
    changes: Changes,
    else_directed: bool = False,
) -> Graph:
    """From a list that gives an undirected edge in both directions, which is then not a repeat."""
    keys, is_downward = _pair_keys(ends), ends[:, 0] > ends[:, 1]
    upward = np.sort(keys[ends[:, 0] < ends[:, 1]])
    if not np.array_equal(upward, np.sort(keys[is_downward])):
        return simple_graph(range(size), ends, of_nodes, of_edges, changes, is_directed=else_directed)
    if not of_edges or not np.diff(upward).all():
        return simple_graph(range(size), ends[~is_downward], of_nodes, taken(of_edges, ~is_downward), changes)
    # The two directions are still merged, in case their attributes differ.
    graph = simple_graph(range(size), ends, of_nodes, of_edges, changes)
    changes[MERGED] -= graph.n_edges
    return replace(
        graph, edge_attributes={name: graph.edge_attributes[name] for name in of_edges}, records=None
    )


def edges_by_graph(whole: Graph, starts: np.ndarray) -> tuple[np.ndarray, list[int]]:
    """Of graphs listed as one: the edges, numbered within their own graphs, and where each graph's begin."""
    edge_starts = np.searchsorted(whole.edge_index[:, 0], starts)
    first_nodes = np.repeat(starts[:-1].astype(np.int32), np.diff(edge_starts))
    return read_only(whole.edge_index - first_nodes[:, None]), edge_starts.tolist()


def taken(attributes: Attributes, rows: np.ndarray) -> dict[str, np.ndarray]:
    return {name: values[rows] for name, values in attributes.items()}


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
        attributes = taken(records.attributes, is_left)
        records = EdgeRecords(position[records.ends[is_left]], attributes, records.is_directed)
    return replace(
        graph,
        nodes=graph.nodes if nodes.all() else list(compress(graph.nodes, nodes)),
        edge_index=position[graph.edge_index[kept]],
        node_attributes=taken(graph.node_attributes, nodes),
        edge_attributes=taken(graph.edge_attributes, kept),
        records=records,
        smiles=graph.smiles if nodes.all() and kept.all() else None,
    )


def _pair_keys(ends: np.ndarray) -> np.ndarray:
    return np.minimum(*ends.T).astype(np.int64) << 32 | np.maximum(*ends.T)


def column(values: Sequence[Any]) -> np.ndarray:
    """An attribute array: numbers if every value present is one, even stored as text, and else text."""
    floats = as_floats(values)
    if floats is not None:
        return floats
    return np.array([None if value is None else str(value) for value in values], dtype=object)


def columns(records: Sequence[Mapping[Any, Any]]) -> dict[str, np.ndarray]:
    """Attribute arrays from one dictionary per node or edge. A vector `pos` becomes pos1, pos2 and so on."""
    found: dict[str, list[Any]] = {}
    for row, record in enumerate(pulsed(records)):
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
    position = {node: i for i, node in enumerate(graph)}
    edges = list(graph.edges(data=True))
    return simple_graph(
        list(graph),
        np.array([(position[u], position[v]) for u, v, _ in pulsed(edges)]),
        columns([record for _, record in graph.nodes(data=True)]),
        columns([record for _, _, record in edges]),
        changes,
        str(graph.name),
        is_directed=graph.is_directed(),
    )


def as_graph(graph: Any) -> Graph:
    """A Graph from any one object that `Dataset.from_networkx` takes."""
    if isinstance(graph, Graph):
        return graph
    from emp_core.data.readers import objects

    return objects.one_graph(graph)
