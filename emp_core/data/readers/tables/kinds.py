"""The kind of a table and the role of each column, where the user has not said."""

import re
from collections import Counter
from itertools import combinations

import numpy as np

from emp_core.data.readers.matrices import looks_like_matrix, names_both_sides
from emp_core.data.readers.numbers import is_number
from emp_core.data.readers.options import SINGLE_ROLES
from emp_core.data.readers.reading import quote
from emp_core.data.readers.tables.column_names import (
    AXES,
    CLASS_LIKE,
    GRAPH_LIKE,
    ID_LIKE,
    NAMES,
    find,
    named_ends,
    plain,
)
from emp_core.data.readers.tables.headers import SAMPLED_ROWS
from emp_core.data.readers.tables.table import Table
from emp_core.errors import InputError

KIND_OF_ROLE = {"source": "edges", "target": "edges", "smiles": "smiles", "coordinate": "points"}
WHOLE_FLOAT = re.compile(r"\d{1,15}\.0+|\d\.0*e\+00|\d\.\d{1,7}0{8,}e\+0[1-7]")
_BETWEEN_ENDS = {"", "--", "->", "<->", "=>"}
_SMILES = re.compile(r"(\[[^\]]+\]|Cl|Br|[BCNOSPFIbcnosp0-9()=#+\-\\/.%:*@])+")


def given_roles(table: Table) -> dict[int, str]:
    """The user's roles, by column position. Columns that this table lacks may be another file's."""
    found = {}
    for key, role in table.reading.options.roles.items():
        matches = [i for i, name in enumerate(table.names) if name == key]
        matches = matches or [i for i, name in enumerate(table.names) if plain(name) == plain(str(key))]
        if matches:
            found[matches[0]] = role
        elif str(key).isdecimal() and 1 <= int(key) <= len(table.names):
            found[int(key) - 1] = role
        else:
            continue
        table.reading.matched_columns.add(key)
    return found


def guess_kind(table: Table, suffix: str) -> tuple[str | None, bool]:
    """The kind, and whether it is certain."""
    given = [KIND_OF_ROLE[role] for role in given_roles(table).values() if role in KIND_OF_ROLE]
    if kind := table.reading.options.kind or next(iter(given), None):
        return kind, True
    header, width = table.header, len(table.names)
    if named_ends(header, strict=True):  # or a flow network's matrix, with nodes of those names
        return "matrix" if width > 3 and table.holds_numbers(2) and names_both_sides(table) else "edges", True
    if find(header, NAMES["smiles"]) or suffix in (".smi", ".smiles"):
        return "smiles", True
    if suffix in (".edges", ".edgelist", ".el", ".ncol"):
        return "edges", True
    if looks_like_matrix(table):
        return "matrix", True
    if (ends := named_ends(header)) and not any(_holds_fractions(table, end) for end in ends):
        return "edges", False
    if find(header, "source|target") and find(header, NAMES["weight"]):
        return "edges", False
    if _is_prose(table):
        return None, False
    if _smiles_column(table) is not None:
        return "smiles", False
    if _columns_sharing_names(table) and not find(header[:1], NAMES["id"]):
        return "edges", False
    if len(axes := _axes(table)) >= 2:
        return "points", len(axes) == width and plain(header[0]) == "x"
    free = [i for i in range(width) if i not in _grouping_columns(table) and not _is_row_number(table, i)]
    if len(free) >= 2 and not find(header[:1], NAMES["id"]) and _could_be_ends(table, free):
        return "edges", False
    if any(table.holds_numbers(i) for i in free if i not in find(header, NAMES["id"])):
        return "points", False
    return ("nodes" if width > 1 and header else None), False


def assign_roles(table: Table, kind: str) -> dict[str, str]:
    roles = given_roles(table)
    for role, count in Counter(roles.values()).items():
        if count > 1 and role in SINGLE_ROLES:
            raise InputError(f"only one column can have the role {role}.")

    def offer(role: str, candidates: list[int]) -> None:
        free = [i for i in candidates if i not in roles]
        if free and role not in roles.values():
            roles[free[0]] = role

    header, everything = table.header, list(range(len(table.names)))
    if kind == "edges":
        for role, end in zip(
            ("source", "target"), named_ends(header) or _columns_sharing_names(table), strict=False
        ):
            offer(role, [end])
        offer("graph", find(header, NAMES["graph"]))
        if named_ends(header) and find(header, NAMES["label"]):
            offer("graph", find(header, GRAPH_LIKE))
        if not header and len(everything) > 2 and set(table.cells[:SAMPLED_ROWS, 1]) <= _BETWEEN_ENDS:
            roles.setdefault(1, "ignore")
        unnumbered = [
            i for i in everything if not _is_row_number(table, i) and i not in _grouping_columns(table)
        ]
        offer("source", unnumbered)
        offer("target", unnumbered)
        offer(
            "weight",
            find(header, NAMES["weight"])
            if header
            else [i for i in everything[2:3] if table.holds_numbers(i)],
        )
    elif kind == "smiles":
        found = _smiles_column(table)
        offer(
            "smiles", find(header, "smiles") + find(header, NAMES["smiles"]) + [0 if found is None else found]
        )
        offer("id", find(header, "(compound|molecule|mol|drug)?name") + find(header, ID_LIKE))
    elif kind == "fields":  # of an SDF file
        kind = "smiles"
    elif kind == "labels":
        offer("id", find(header, f"{NAMES['graph']}|file(name)?|path") + find(header, ID_LIKE) + [0])
    else:
        offer("graph", find(header, NAMES["graph"]))
        unique_text = [
            i for i in everything[:1] if not any(map(is_number, table.sample(i))) and _is_unique(table, i)
        ]
        offer(
            "id",
            find(header, NAMES["id"])
            + [i for i in find(header, ID_LIKE) if _is_unique(table, i)]
            + unique_text,
        )
        if kind == "nodes":
            offer("id", everything)
    offer("label", find(header, NAMES["label"]))
    if kind in ("smiles", "labels") or "graph" in roles.values():
        offer("label", [i for i in find(header, CLASS_LIKE) if _names_classes(table, i, roles)])
    if kind in ("smiles", "labels") and "label" not in roles.values():
        offer("label", _class_columns(table, roles, kind))
    if kind == "smiles" and not header:
        offer("id", everything)
    if kind == "points" and "coordinate" not in roles.values():
        usable = [i for i in everything if i not in roles and table.holds_numbers(i)]
        axes = [i for i in _axes(table) if i not in roles]
        classes = [i for i in find(header, CLASS_LIKE) if not _holds_fractions(table, i)]
        roles |= dict.fromkeys(
            axes if len(axes) > 1 else [i for i in usable if i not in classes], "coordinate"
        )
    for i in everything:
        is_unused = kind in ("smiles", "labels") or _is_row_number(table, i)
        roles.setdefault(i, "ignore" if is_unused else "attribute")
    return {table.names[i]: roles[i] for i in everything}


def _axes(table: Table) -> list[int]:
    """Columns named like coordinates. One with a stray word stays among them, and is refused by line."""
    return [i for i in find(table.header, AXES) if any(map(is_number, table.sample(i)))]


def _class_columns(table: Table, roles: dict[int, str], kind: str) -> list[int]:
    """The one column that could hold classes, if there is just one."""
    free = [i for i in range(len(table.names)) if i not in roles]
    if kind == "labels" and len(free) == 1:
        return free
    few = [i for i in free if _could_be_classes(table, i)]
    if len(few) == 1:
        table.reading.notes.append(f"Column {quote(table.names[few[0]])} was taken as the class label.")
        return few
    if few:
        names = ", ".join(quote(table.names[i]) for i in few[:5])
        table.reading.notes.append(f"Several columns could be the class ({names}). Give one the role label.")
    return []


def _could_be_classes(table: Table, column: int) -> bool:
    """A few distinct values, in nearly every row."""
    filled = [cell for cell in table.cells[:, column] if cell]
    most = 2 if table.holds_numbers(column) and len(table) < 4 else min(10, len(table) // 2)
    is_split = plain(table.names[column]) in ("split", "set", "fold")
    is_few = len(filled) >= 0.9 * len(table) and 2 <= len(set(filled)) <= most
    return is_few and not is_split and not _holds_measurements(table, column)


def _names_classes(table: Table, column: int, roles: dict[int, str]) -> bool:
    """In a long table, a class is the same in all of a graph's rows."""
    graph = [i for i, role in roles.items() if role == "graph"]
    if not graph:
        return not _holds_measurements(table, column)
    pairs = set(zip(table.cells[:, graph[0]], table.cells[:, column], strict=True))
    return len(pairs) == len({name for name, _ in pairs}) and len({label for _, label in pairs}) > 1


def _grouping_columns(table: Table) -> list[int]:
    graph = find(table.header, NAMES["graph"])
    return graph + find(table.header, NAMES["label"]) if graph else []


def _is_row_number(table: Table, column: int) -> bool:
    """The unnamed first column that pandas and R write."""
    is_unnamed = bool(table.header) and plain(table.header[column]) in ("", "unnamed0")
    return column == 0 and is_unnamed and all(map(str.isdigit, table.sample(0)))


def _is_unique(table: Table, column: int) -> bool:
    cells = table.cells[:SAMPLED_ROWS, column]
    return len(set(cells)) == len(cells) and not _holds_fractions(table, column)


def _holds_fractions(table: Table, column: int) -> bool:
    """Whether a column holds numbers that cannot be ids."""
    unlike_ids = (cell for cell in table.sample(column) if not cell.isalnum())  # 007 and 1e3 may be ids
    return table.holds_numbers(column) and any(map(is_number, unlike_ids))


def _holds_measurements(table: Table, column: int) -> bool:
    """Whether a column holds numbers that cannot be classes, as -1 and 1.0 can."""
    return table.holds_numbers(column) and not all(
        re.fullmatch(r"-?\d+(\.0)?", cell) for cell in table.sample(column)
    )


def _could_be_ends(table: Table, free: list[int]) -> bool:
    ends = free[:2]
    if any(_holds_fractions(table, end) for end in ends):
        # numpy saves whole ids as floats. Points on a lattice look the same, but for those on its diagonal.
        are_whole = all(WHOLE_FLOAT.fullmatch(cell) for end in ends for cell in table.sample(end))
        is_small = not table.header and len(free) <= 3
        return are_whole and is_small and not (table.cells[:, ends[0]] == table.cells[:, ends[1]]).any()
    first, second = (set(table.cells[:, end]) for end in ends)
    are_numbers = [table.holds_numbers(end) for end in ends]
    if not table.header:
        return len(free) <= 4 or not all(are_numbers)
    if not any(are_numbers):
        return bool(first & second) or len(first) < len(table) or len(free) == 2
    are_ids = len(find([table.header[end] for end in ends], ".*(id|user|item|node)s?")) == 2
    return are_ids or (all(are_numbers) and len(first & second) >= min(len(first), len(second)) / 2)


def _columns_sharing_names(table: Table) -> tuple[int, ...]:
    """Two columns of the same names, such as caller and callee, and not of a few words like yes and no."""
    texts = [i for i in range(min(len(table.names), 12 if table.header else 3)) if not table.holds_numbers(i)]
    names = {i: set(table.sample(i)) for i in texts}
    for first, second in combinations(texts, 2):
        shared, either = names[first] & names[second], names[first] | names[second]
        is_copy = table.sample(first) == table.sample(second)
        if len(either) >= np.clip(len(table), 3, 6) and len(shared) >= len(either) / 5 and not is_copy:
            return first, second
    return ()


def _is_prose(table: Table) -> bool:
    """Words between spaces, or one row of words: an edge list has few words after its two ends."""
    if (table.separator != " " and len(table) > 1) or table.header or len(table.names) < 3:
        return False
    worded = sum(not table.holds_numbers(i) for i in range(2, len(table.names)))
    return not table.holds_numbers(0) and (worded > 1 or (worded == 1 and len(table) == 1))


def _smiles_column(table: Table) -> int | None:
    for column in range(min(len(table.names), 20)):
        sample = table.sample(column)[:100]
        fits = np.array([bool(_SMILES.fullmatch(cell) and re.search("[Cc]", cell)) for cell in sample])
        has_structure = sum(bool(re.search(r"[(=\[]|[Cc]{3}", cell)) for cell in sample)
        if sample and fits.mean() >= 0.8 and has_structure >= len(sample) / 2:
            return column
    return None
