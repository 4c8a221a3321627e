"""Tables that give the graphs of other files their classes and their rows of `Dataset.table`."""

from collections import Counter

import numpy as np

from emp_core.data.readers.collection import Collection, Member
from emp_core.data.readers.reading import quote
from emp_core.data.readers.tables.file_names import normal, spellings
from emp_core.data.readers.tables.graph_rows import described
from emp_core.data.readers.tables.id_columns import id_column
from emp_core.data.readers.tables.table import Table
from emp_core.errors import InputError


def attach_labels(table: Table, collection: Collection, graph_names: set[str]) -> None:
    members = collection.members
    # A table cannot name the graphs of a stack, which have no names.
    is_stack = members[0].source is members[-1].source and not any(member.graph.name for member in members)
    if len(table.names) == 1 or (is_stack and len(members) == len(table)):
        rows = _rows_in_order(table, members)
    else:
        rows = _rows_by_name(table, members, graph_names)
    named = [member for member, row in zip(members, rows, strict=True) if row is not None]
    batch = described([], table, np.array([row for row in rows if row is not None], int))
    for name, values in batch.columns.items():
        for member, value in zip(named, values.tolist(), strict=True):
            member.values[name] = value
    if batch.labels is not None:
        collection.label_column = batch.label_column
        labels = iter(batch.labels)
        for member, row in zip(members, rows, strict=True):
            member.label = None if row is None else next(labels)


def _rows_by_name(table: Table, members: list[Member], graph_names: set[str]) -> list[int | None]:
    row_of: dict[str, int] = {}
    for row, name in enumerate(table.cells[:, id_column(table, graph_names, normal)]):
        if (table.cells[row_of.setdefault(normal(name), row)] != table.cells[row]).any():
            raise InputError(f"line {table.lines[row]}: {quote(name)} has a second, different row.")
    names, graphs_in = [], Counter(member.source.name for member in members)
    for member in members:
        is_whole_file = graphs_in[member.source.name] == 1
        own = {member.graph.name.lower(), *(spellings(member.source) if is_whole_file else ())}
        names.append(max(own & row_of.keys(), key=len, default=""))
    used = set(names)
    unlisted = [member.graph.name for member, name in zip(members, names, strict=True) if not name]
    table.reading.affected["Rows that name no graph"] = [name for name in row_of if name not in used]
    table.reading.affected["Graphs that no row names"] = [] if table.having("label") else unlisted
    return [row_of[name] if name else None for name in names]


def _rows_in_order(table: Table, members: list[Member]) -> list[int | None]:
    if len(table) != len(members) or members[0].source is not members[-1].source:
        raise InputError("a labels table needs a column that names each graph, and a column of classes.")
    if len(table.names) == 1:
        table.reading.roles = {table.names[0]: "label"}
    table.reading.notes.append("The rows were matched to the graphs in order.")
    return list(range(len(table)))
