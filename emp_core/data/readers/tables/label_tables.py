"""Tables that give the graphs of other files their classes."""

from emp_core.data.readers.collection import Member
from emp_core.data.readers.reading import quote
from emp_core.data.readers.tables.file_names import normal, spellings
from emp_core.data.readers.tables.id_columns import id_column
from emp_core.data.readers.tables.table import Table
from emp_core.errors import InputError


def attach_labels(table: Table, members: list[Member], graph_names: set[str]) -> None:
    if len(table.names) == 1:
        return _attach_in_order(table, members)
    key = id_column(table, graph_names, normal)
    if not table.having("label"):
        raise InputError("no column is plainly the class. Give one the role label.")
    classes: dict[str, str] = {}
    for line, (name, label) in zip(table.lines, table.cells[:, [key, *table.having("label")]], strict=True):
        if classes.setdefault(normal(name), label) != label:
            raise InputError(f"line {line}: {quote(name)} has a second, different label.")
    used = set()
    for member in members:
        is_whole_file = member.graph.name == member.source.stem
        names = spellings(member.source) if is_whole_file else {member.graph.name.lower()}
        name = max((name for name in names if name in classes), key=len, default=None)
        member.label = None if name is None else classes[name]
        used.add(name)
    table.reading.affected["Rows that name no graph"] = [name for name in classes if name not in used]


def _attach_in_order(table: Table, members: list[Member]) -> None:
    if len(table) != len(members) or members[0].source is not members[-1].source:
        raise InputError("a labels table needs a column that names each graph, and a column of classes.")
    table.reading.roles = {table.names[0]: "label"}
    table.reading.notes.append("The labels were matched to the graphs in order.")
    for member, label in zip(members, table.cells[:, 0], strict=True):
        member.label = label
