"""The role of each column, where the user has not said."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import combinations

import numpy as np

from emp_core.data.numbers import is_number
from emp_core.data.readers.class_labels import MOST_CLASSES
from emp_core.data.readers.options import SERIES_KINDS, SINGLE_ROLES
from emp_core.data.readers.reading import quote, some
from emp_core.data.readers.tables.column_names import (
    AXES,
    CLASS_LIKE,
    GRAPH_LIKE,
    ID_LIKE,
    NAMES,
    TIME_LIKE,
    named_ends,
    plain,
)
from emp_core.data.readers.tables.table import SAMPLED_ROWS, Table
from emp_core.errors import InputError

BETWEEN_ENDS = {"", "--", "->", "<->", "=>"}
SMILES = re.compile(r"(\[[^\]]+\]|Cl|Br|[BCNOSPFIbcnosp0-9()=#+\-\\/.%:*@])+")


class Roles(dict[int, str]):
    """By column position."""

    def offer(self, role: str, candidates: Iterable[int]) -> None:
        """Give a role that no column has yet to the first candidate without one."""
        if role not in self.values():
            self.update(dict.fromkeys([i for i in candidates if i not in self][:1], role))


def given_roles(table: Table) -> Roles:
    """The user's roles. Columns that this table lacks may be another file's."""
    roles = Roles()
    for key, role in table.reading.options.roles.items():
        matches = [i for i, name in enumerate(table.names) if name == key]
        matches += [i for i, name in enumerate(table.names) if plain(name) == plain(str(key))]
        matches += [i for i in range(len(table.names)) if str(i + 1) == str(key)]
        if matches:
            roles[matches[0]] = role
            table.reading.matched_columns.add(key)
    return roles


def assign_roles(table: Table, kind: str) -> None:
    """Set `reading.roles`. The kind `fields` is the data of an SDF file."""
    roles = given_roles(table)
    for role, count in Counter(roles.values()).items():
        if count > 1 and role in SINGLE_ROLES:
            raise InputError(f"only one column can have the role {role}.")
    is_row_per_graph = kind in ("smiles", "fields", "labels")
    if kind == "edges":
        _offer_edge_roles(table, roles)
    elif kind in ("nodes", "points", *SERIES_KINDS):
        _offer_node_roles(table, roles, needs_id=kind == "nodes")
    elif kind == "smiles":
        roles.offer("smiles", table.headed("smiles") + table.headed(NAMES["smiles"]))
        roles.offer("smiles", [*smiles_columns(table), 0])
        roles.offer("id", table.headed("(compound|molecule|mol|drug)?name") + table.headed(ID_LIKE))
    elif kind == "labels":
        roles.offer("id", [*table.headed(f"{NAMES['graph']}|file(name)?|path"), *table.headed(ID_LIKE), 0])

    roles.offer("label", table.headed(NAMES["label"]))
    if is_row_per_graph or "graph" in roles.values():
        roles.offer("label", [i for i in table.headed(CLASS_LIKE) if _holds_classes(table, i, roles)])
    if is_row_per_graph and "label" not in roles.values():
        roles.offer("label", _only_class_column(table, roles, kind))
    if kind == "smiles" and not table.header:
        roles.offer("id", range(len(table.names)))
    if table.has_row_numbers:
        roles.setdefault(0, "ignore")
    if kind in ("points", *SERIES_KINDS) and "coordinate" not in roles.values():
        roles.update(dict.fromkeys(_coordinates(table, roles, kind), "coordinate"))
    table.reading.roles = {name: roles.get(i, "attribute") for i, name in enumerate(table.names)}


def _offer_edge_roles(table: Table, roles: Roles) -> None:
    named, has_third = named_ends(table.header), len(table.names) > 2
    for role, end in zip(("source", "target"), named or columns_sharing_names(table), strict=False):
        roles.offer(role, [end])
    roles.offer("graph", table.headed(NAMES["graph"]))
    if named and table.headed(NAMES["label"]):
        roles.offer("graph", table.headed(GRAPH_LIKE))
    if not table.header and has_third and set(table.cells[:SAMPLED_ROWS, 1]) <= BETWEEN_ENDS:
        roles.setdefault(1, "ignore")
    roles.offer("weight", table.headed(NAMES["weight"]))
    free = [i for i in data_columns(table) if not table.header or table.columns[i].could_be_ends]
    for role in ("source", "target"):
        roles.offer(role, table.headed(role))
    for role in ("source", "target"):
        roles.offer(role, free)
    if not table.header:
        roles.offer("time", [i for i, column in enumerate(table.columns) if column.holds_times])
        roles.offer("weight", [2] if has_third and table.columns[2].holds_numbers else [])


def _offer_node_roles(table: Table, roles: Roles, needs_id: bool) -> None:
    roles.offer("graph", table.headed(NAMES["graph"]))
    roles.offer("id", table.headed(NAMES["id"]))
    roles.offer("id", [i for i in table.headed(ID_LIKE) if table.columns[i].could_be_ids])
    if table.columns[0].could_be_ids and not any(map(is_number, table.columns[0].sample)):
        roles.offer("id", [0])
    if needs_id:
        roles.offer("id", range(len(table.names)))


def _coordinates(table: Table, roles: Roles, kind: str) -> list[int]:
    """The named axes, or else all numbers but times and classes."""
    named = [i for i in axes(table) if i not in roles]
    if len(named) > 1 and kind == "points":
        return named
    columns = {i: column for i, column in enumerate(table.columns) if i not in roles}
    others = [i for i in table.headed(CLASS_LIKE) if not table.columns[i].holds_fractions]
    if kind != "points" or len(columns) > 2:
        others += table.headed(TIME_LIKE)
    found = [i for i, column in columns.items() if column.holds_numbers and i not in others]
    # A few whole numbers after columns of fractions say which cluster each point is in.
    ends_in_classes = len(found) > 2 and len(table) > 2 * MOST_CLASSES and columns[found[-1]].could_be_classes
    if ends_in_classes and kind == "points" and not any(columns[i].could_be_classes for i in found[:-1]):
        return found[:-1]
    return found


def _holds_classes(table: Table, column: int, roles: Roles) -> bool:
    """In a long table, a class is the same in all of a graph's rows."""
    graph = [i for i, role in roles.items() if role == "graph"]
    if not graph:
        return table.columns[column].could_be_classes
    pairs = set(zip(table.cells[:, graph[0]], table.cells[:, column], strict=True))
    return len(pairs) == len({name for name, _ in pairs}) and len({label for _, label in pairs}) > 1


def _only_class_column(table: Table, roles: Roles, kind: str) -> list[int]:
    """The column that could hold classes, if there is just one."""
    free = [i for i in range(len(table.names)) if i not in roles]
    if kind == "labels" and len(free) == 1:
        return free
    few = [i for i in free if _has_few_values(table, i)]
    # Graphs without a class are dropped, which must not cost the other tasks their rows.
    least_filled = 0.9 if len(few) == 1 else 1
    filled = [i for i in few if table.cells[:, i].astype(bool).mean() >= least_filled]
    if len(filled) == 1:
        table.reading.notes.append(f"Column {quote(table.names[filled[0]])} was taken as the class label.")
        return filled
    if len(few) > 1:
        names = some([quote(table.names[i]) for i in few])
        table.reading.notes.append(f"Several columns could be the class ({names}). All are kept as targets.")
    return []


def _has_few_values(table: Table, position: int) -> bool:
    """Other than measurements or the split into train and test."""
    column = table.columns[position]
    most = 2 if column.holds_numbers and len(table) < 4 else min(10, len(table) // 2)
    is_split = plain(table.names[position]) in ("split", "set", "fold")
    return 2 <= len(set(column.cells) - {""}) <= most and not is_split and column.could_be_classes


def data_columns(table: Table) -> list[int]:
    """All but the row numbers and a long table's graph and class."""
    graph = table.headed(NAMES["graph"])
    grouping = graph + table.headed(NAMES["label"]) if graph else []
    return [i for i in range(table.has_row_numbers, len(table.names)) if i not in grouping]


def axes(table: Table) -> list[int]:
    """The columns of one system of coordinates. One with a stray word stays, and is refused by line."""
    systems = (
        [i for i in table.headed(names) if any(map(is_number, table.columns[i].sample))] for names in AXES
    )
    return next((system for system in systems if len(system) > 1), [])


def starts_with_times(table: Table) -> bool:
    """As lists of contacts do: Unix times, or rising numbers before two columns of the same nodes."""
    rows = table.cells[:SAMPLED_ROWS, :3]
    if table.header or rows.shape[1] < 3 or not all(map(str.isdecimal, rows.flat)):
        return False
    first, second, third = map(set, rows.T)
    is_rising = len(first) > 2 and bool((np.diff(rows[:, 0].astype(float)) >= 0).all())
    are_unix_times = table.columns[0].holds_times and max(map(len, second | third)) < 9
    return are_unix_times or (is_rising and _overlap(second, third) > 4 * _overlap(first, second) + 0.1)


def _overlap(one: set[str], other: set[str]) -> float:
    return len(one & other) / len(one | other)


def columns_sharing_names(table: Table) -> tuple[int, ...]:
    """Two columns of the same names, such as caller and callee, and not of a few words like yes and no."""
    candidates = enumerate(table.columns[: 12 if table.header else 3])
    samples = {i: column.sample for i, column in candidates if not column.holds_numbers}
    for (i, first), (j, second) in combinations(samples.items(), 2):
        are_many = len({*first, *second}) >= np.clip(len(table), 3, 6)
        if are_many and _overlap(set(first), set(second)) >= 0.2 and first != second:
            return i, j
    return ()


def smiles_columns(table: Table) -> list[int]:
    return [i for i, column in enumerate(table.columns[:20]) if _are_smiles(column.sample[:100])]


def _are_smiles(cells: list[str]) -> bool:
    organic = [cell for cell in cells if "c" in cell.lower() and SMILES.fullmatch(cell)]
    structured = [cell for cell in organic if re.search(r"[(=\[]|[Cc]{3}", cell)]
    return bool(cells) and len(organic) >= 0.8 * len(cells) and len(structured) >= len(cells) / 2
