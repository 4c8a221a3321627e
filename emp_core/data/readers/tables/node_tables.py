"""Tables that give the graphs of other files their node attributes and their isolated nodes."""

from dataclasses import replace

import numpy as np

from emp_core.data.graph import Attributes, Graph, is_numeric
from emp_core.data.readers.collection import Member
from emp_core.data.readers.reading import quote
from emp_core.data.readers.tables.groups import groups
from emp_core.data.readers.tables.id_columns import id_column
from emp_core.data.readers.tables.table import Table
from emp_core.errors import InputError
from emp_core.progress import pulsed

ISOLATED = "Nodes that only the node table names, kept as isolated nodes"
UNLISTED = "Nodes that the node table lacks, left without its attributes"
REPLACED = "Node attributes replaced by those of the node table"
REPEATED = "Repeated rows of the node table, dropped: {:,}."


def attach_nodes(table: Table, owners: list[Member]) -> list[Member]:
    """Gives back the graphs that only this table names, which have no edges."""
    _name_by_position(table, owners)
    by_name = {member.graph.name: member for member in owners}
    for i in table.having("graph"):
        if by_name.keys().isdisjoint(table.cells[:, i]):  # a node's network may be no graph of these files
            table.reading.roles[table.names[i]] = "attribute"
    coordinates = tuple(table.names[i] for i in table.having("coordinate"))
    nodes = {str(node) for member in owners for node in member.graph.nodes}
    if nodes.isdisjoint(table.cells[:, table.having("id")[0]]):
        table.restore_whole_ids(table.having("id")[0])
    key = id_column(table, nodes)
    table = table.without(table.cells[:, key] == "", "without an id")
    row_numbers = np.arange(len(table))
    edgeless, isolated, unlisted, replaced = [], [], [], set()
    for group in groups(table):
        if group.name and group.name not in by_name:
            graph = Graph([], np.empty((0, 2), np.int32), name=group.name)
            edgeless.append(by_name.setdefault(group.name, Member(graph, None, owners[0].source)))
        positions = _positions(table, key, row_numbers[group.rows])
        targets = [by_name[group.name]] if group.name else owners
        for member in pulsed(targets):
            present = dict.fromkeys(map(str, member.graph.nodes))
            # A table that many graphs share adds no nodes to them.
            can_grow = len(targets) == 1 and member.graph.cells is None
            added = [node for node in positions if node not in present] if can_grow else []
            isolated += added
            unlisted += [node for node in present if node not in positions]
            replaced |= member.graph.node_attributes.keys() & group.attributes.keys()
            member.graph = _joined(member.graph, added, positions, group.attributes)
            if coordinates:
                member.graph = replace(member.graph, point_columns=coordinates)
            member.label = group.label or member.label
            member.values |= group.values
    table.reading.affected = {ISOLATED: isolated, UNLISTED: unlisted, REPLACED: sorted(replaced)}
    return edgeless


def _name_by_position(table: Table, owners: list[Member]) -> None:
    """A matrix without names has its nodes in the order of a table with as many rows."""
    names = table.cells[:, table.having("id")[0]].tolist()
    is_unnamed = all(member.graph.nodes == range(len(table)) for member in owners)
    if is_unnamed and len(set(names)) == len(names) and set(names) != set(map(str, range(len(table)))):
        table.reading.notes.append("The graph names no nodes, so the rows were matched to them in order.")
        for member in owners:
            member.graph = replace(member.graph, nodes=names)


def _positions(table: Table, key: int, rows: np.ndarray) -> dict[str, int]:
    """Where among the rows each node first is."""
    positions: dict[str, int] = {}
    for position, node in enumerate(pulsed(table.cells[rows, key])):
        if positions.setdefault(node, position) != position:
            row, first = rows[position], rows[positions[node]]
            if (table.cells[row] != table.cells[first]).any():
                raise InputError(f"line {table.lines[row]}: the node {quote(node)} has two different rows.")
            table.reading.changes[REPEATED] += 1
    return positions


def _joined(graph: Graph, added: list[str], positions: dict[str, int], attributes: Attributes) -> Graph:
    nodes = [*graph.nodes, *added]
    in_graph = np.array([*range(graph.n_nodes), *[-1] * len(added)], int)
    in_table = np.array([positions.get(str(node), -1) for node in nodes], int)
    joined = {name: _pick(values, in_graph) for name, values in graph.node_attributes.items()}
    joined |= {name: _pick(values, in_table) for name, values in attributes.items()}
    return replace(graph, nodes=nodes, node_attributes=joined)


def _pick(values: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """`values[rows]`, missing where the row is -1."""
    picked = np.full(len(rows), np.nan if is_numeric(values) else None, values.dtype)
    picked[rows >= 0] = values[rows[rows >= 0]]
    return picked
