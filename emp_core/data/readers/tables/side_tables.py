"""Tables about the graphs of other files: their nodes' attributes, and their classes."""

import re
import unicodedata
from dataclasses import replace
from pathlib import PurePosixPath

import numpy as np

from emp_core.data.building import Changes
from emp_core.data.graph import Attributes, Graph, is_numeric
from emp_core.data.readers.collection import Member
from emp_core.data.readers.reading import quote
from emp_core.data.readers.source import Source
from emp_core.data.readers.tables.delimited import attributes_of, class_of, groups, with_classes
from emp_core.data.readers.tables.headers import UNSURE
from emp_core.data.readers.tables.kinds import assign_roles, given_roles
from emp_core.data.readers.tables.table import Table
from emp_core.errors import InputError

NODE_WORDS = r"node_?(list|table|attributes|labels)|nodes?|vertices|vertex|attributes|features"
EDGE_WORDS = r"edge_?(list|table)|edges?|links?|ties|adjacency|adj|matrix"
LABEL_WORDS = r"labels?|classes|targets|metadata"

ISOLATED = "Nodes that only the node table names, kept as isolated nodes: {:,}."
UNLISTED = "Nodes that the node table lacks, left without its attributes: {:,}."


def may_describe_others(source: Source, table: Table) -> bool:
    """Whether a table has to wait until the other files are read."""
    if table.reading.kind in ("nodes", "labels"):
        return True
    if table.is_certain:
        return False
    is_plain_edge_list = table.reading.kind == "edges" and len(set(table.cells[:, 0])) < len(table)
    return _says(source, f"{NODE_WORDS}|{LABEL_WORDS}") or not (
        is_plain_edge_list or _says(source, EDGE_WORDS)
    )


def is_likely_edge_list(source: Source, table: Table) -> bool:
    return table.reading.kind == "edges" and not _says(source, f"{NODE_WORDS}|{LABEL_WORDS}")


def _says(source: Source, words: str) -> bool:
    return re.search(rf"(?<![a-z])({words})(?![a-z])", source.stem.lower()) is not None


def _family(source: Source) -> tuple[PurePosixPath, str]:
    """What g1_edges.csv and g1_nodes.csv have in common."""
    return source.path.parent, re.sub(rf"{NODE_WORDS}|{EDGE_WORDS}|[\W_]", "", source.stem.lower())


def _file_names(source: Source) -> set[str]:
    """The ways in which a labels table may name a file."""
    parts = source.path.parts
    paths = {"/".join(parts[i:]) for i in range(len(parts))}
    bare = {path.removesuffix(source.path.suffix) for path in paths}
    return {_key(name) for name in paths | bare | {PurePosixPath(source.name).name, _family(source)[1]}}


def _key(cell: str) -> str:
    return unicodedata.normalize("NFC", cell).lower().replace("\\", "/").removeprefix("./")


class SideTables:
    def __init__(self, members: list[Member], sources: list[Source]) -> None:
        self.members = members
        self.claimed: list[tuple[Source, Table]] = []
        self.graph_names = {name for source in sources for name in _file_names(source)} - {""}
        self.with_edges: list[Member] = []
        self.families: dict[tuple[PurePosixPath, str], list[Member]] = {}

    def survey(self) -> None:
        """Take in the graphs read so far."""
        self.graph_names |= {member.graph.name.lower() for member in self.members} - {""}
        self.with_edges = [member for member in self.members if member.graph.kind in ("graph", "complex")]
        self.families = {}
        for member in self.with_edges:
            self.families.setdefault(_family(member.source), []).append(member)

    def claim(self, source: Source, table: Table) -> bool:
        """Take the table if it is about other files' graphs."""
        kind = table.reading.kind if table.is_certain else self._kind(source, table)
        if kind is None:
            return False
        table.reading.kind = kind
        table.reading.roles = assign_roles(table, kind)
        table.reading.notes[:] = [note for note in table.reading.notes if not note.endswith(UNSURE)]
        self.claimed.append((source, table))
        return True

    def _kind(self, source: Source, table: Table) -> str | None:
        is_named = _says(source, LABEL_WORDS) and not _says(source, NODE_WORDS)
        columns = [set(table.cells[:, i]) for i in range(min(len(table.names), 6))]
        for cells in columns:
            matches = len({_key(cell) for cell in cells} & self.graph_names)
            are_names = (
                is_named
                or not all(map(str.isdigit, cells))
                or "class" in table.names
                or "label" in table.names
            )
            if are_names and len(cells) > len(table) / 2 and matches >= max(2, len(cells) / 2):
                return "labels"
        if is_named and len(self.members) > 1:
            return "labels"
        if not self.with_edges:
            return None
        if _says(source, NODE_WORDS) or is_named or table.reading.kind in ("nodes", None):
            return "nodes"
        nodes = {str(node) for member in self._owners(source)[:50] for node in member.graph.nodes}
        shares = [len(cells & nodes) / len(cells) for cells in columns]
        if table.reading.kind == "edges":
            has_values = table.header or table.holds_numbers(1) != table.holds_numbers(0)
            return "nodes" if has_values and shares[0] >= 0.5 > shares[1] else None
        return "nodes" if max(shares) >= 0.5 or table.header else None

    def _owners(self, source: Source) -> list[Member]:
        return self.families.get(_family(source)) or self.with_edges

    def attach(self, source: Source, table: Table) -> None:
        if not self.members or (table.reading.kind == "nodes" and not self.with_edges):
            raise InputError("there is no graph that this table could be about. Load it with its edge list.")
        if table.reading.kind == "labels":
            self._attach_labels(table)
        else:
            self._attach_nodes(self._owners(source), table)

    def _attach_labels(self, table: Table) -> None:
        if len(table.names) == 1:
            if len(table) != len(self.members) or len({id(member.source) for member in self.members}) > 1:
                raise InputError(
                    "a labels table needs a column that names each graph, and a column of classes."
                )
            table.reading.roles = {table.names[0]: "label"}
            table.reading.notes.append("The labels were matched to the graphs in order.")
            for member, cell in zip(self.members, table.cells[:, 0], strict=True):
                member.label = class_of(cell)
            return
        key = _choose_key(table, self.graph_names, "graph", lower=True)
        if not table.having("label"):
            raise InputError("no column is plainly the class. Give one the role label.")
        classes: dict[str, str] = {}
        for line, name, label in zip(
            table.lines, *table.cells[:, [key, *table.having("label")]].T, strict=True
        ):
            if classes.setdefault(_key(name), label) != label:
                raise InputError(f"line {line}: {quote(name)} has a second, different label.")
        used = set()
        for member in self.members:
            is_whole_file = member.graph.name == member.source.stem
            names = _file_names(member.source) if is_whole_file else {member.graph.name.lower()}
            name = max(names & classes.keys(), key=len, default=None)
            member.label = None if name is None else class_of(classes[name])
            used.add(name)
        if unused := [name for name in classes if name not in used]:
            table.reading.notes.append(
                f"Rows that name no graph: {len(unused):,}. The first is {quote(unused[0])}."
            )

    def _attach_nodes(self, owners: list[Member], table: Table) -> None:
        _name_by_position(owners, table)
        nodes = {str(node) for member in owners for node in member.graph.nodes}
        key = _choose_key(table, nodes, "node")
        table = table.without(table.cells[:, key] == "", "without an id")
        table, class_column = with_classes(table)
        attributes = attributes_of(table, but=class_column)
        by_name = {member.graph.name: member for member in owners}
        for name, label, rows in groups(table, class_column):
            first = _first_rows(table, key, np.arange(len(table))[rows])
            if name and name not in by_name:  # a graph without edges
                by_name[name] = Member(
                    Graph([], np.empty((0, 2), np.int32), name=name), None, owners[0].source
                )
                self.members.append(by_name[name])
            targets = [by_name[name]] if name else owners
            for member in targets:
                member.graph = _join(
                    member.graph, first, attributes, len(targets) == 1, table.reading.changes
                )
                member.label = member.label if label is None else label


def _name_by_position(owners: list[Member], table: Table) -> None:
    """A matrix without names has its nodes in the order of a table with as many rows."""
    names = table.cells[:, table.having("id")[0]].tolist()
    is_unnamed = all(member.graph.nodes == range(len(table)) for member in owners)
    if is_unnamed and len(set(names)) == len(names) and set(names) != set(map(str, range(len(table)))):
        table.reading.notes.append("The graph names no nodes, so the rows were matched to them in order.")
        for member in owners:
            member.graph = replace(member.graph, nodes=names)


def _choose_key(table: Table, known: set[str], what: str, lower: bool = False) -> int:
    """The id column: the one that was chosen, or else the one that matches best."""
    [key] = table.having("id")
    is_given = "id" in given_roles(table).values()
    others = (
        []
        if is_given
        else [i for i in table.having("attribute", "label", "ignore") if i not in given_roles(table)]
    )
    matches = {
        i: len({_key(c) if lower else c for c in table.cells[:, i]} & known) for i in [key, *others[:10]]
    }
    best = max(matches, key=lambda i: matches[i] * (2 if i == key else 1))
    if best != key and matches[best] < min(len(table), len(known)) / 2:
        best = key
    if not matches[best]:
        raise InputError(
            f"no value in column {quote(table.names[key])}, such as {quote(table.cells[0, key])}, "
            f"names a {what} of the other files, such as {quote(min(known, default=''))}. "
            "Give the right column the role id."
        )
    if best != key:
        roles = table.reading.roles
        roles[table.names[key]] = "ignore" if lower else "attribute"
        roles[table.names[best]] = "id"
    return best


def _first_rows(table: Table, key: int, rows: np.ndarray) -> dict[str, int]:
    first: dict[str, int] = {}
    for row, node in zip(rows.tolist(), table.cells[rows, key], strict=True):
        if first.setdefault(node, row) != row:
            if (table.cells[row] != table.cells[first[node]]).any():
                raise InputError(f"line {table.lines[row]}: the node {quote(node)} has two different rows.")
            table.reading.changes["Repeated rows of the node table, dropped: {:,}."] += 1
    return first


def _join(
    graph: Graph, rows: dict[str, int], attributes: Attributes, add_nodes: bool, changes: Changes
) -> Graph:
    """The graph with a node table's attributes. A table that many graphs share adds no nodes to them."""
    names = [str(node) for node in graph.nodes]
    present = set(names)
    added = [node for node in rows if node not in present] if add_nodes and graph.cells is None else []
    changes[ISOLATED] += len(added)
    changes[UNLISTED] += len(present - rows.keys())
    picked = np.array([rows.get(node, -1) for node in names + added], int)
    old = np.array([*range(len(names)), *[-1] * len(added)], int)
    joined = {name: _pick(values, old) for name, values in graph.node_attributes.items()}
    joined |= {name: _pick(values, picked) for name, values in attributes.items()}
    return replace(graph, nodes=[*graph.nodes, *added], node_attributes=joined)


def _pick(values: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """`values[rows]`, missing where the row is -1."""
    picked = np.full(len(rows), np.nan if is_numeric(values) else None, values.dtype)
    picked[rows >= 0] = values[rows[rows >= 0]]
    return picked
