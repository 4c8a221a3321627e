"""What a table holds, where the user has not said."""

from typing import NamedTuple

from emp_core.data.numbers import is_whole_float
from emp_core.data.readers.tables import roles
from emp_core.data.readers.tables.column_names import NAMES, find, named_ends, plain
from emp_core.data.readers.tables.file_names import EDGE_WORDS, NODE_WORDS, POINT_WORDS, says, says_series
from emp_core.data.readers.tables.headers import first_row_recurs
from emp_core.data.readers.tables.layout import SMILES_SUFFIXES
from emp_core.data.readers.tables.matrix_tables import looks_like_matrix, names_both_sides
from emp_core.data.readers.tables.table import Table

KIND_OF_ROLE = {"source": "edges", "target": "edges", "smiles": "smiles", "coordinate": "points"}
EDGE_SUFFIXES = (".edges", ".edgelist", ".el", ".ncol")


class Guess(NamedTuple):
    kind: str | None
    is_certain: bool = False  # given, or named by the header or the suffix
    rival: str | None = None  # a kind that is as likely, so that the user has to choose


def guess_kind(table: Table) -> Guess:
    if kind := _named_kind(table):
        return Guess(kind, is_certain=True)
    if not looks_like_matrix(table):
        return _kind_by_cells(table)
    return Guess("matrix", rival="points" if len(roles.axes(table)) == len(table.names) <= 3 else None)


def _named_kind(table: Table) -> str | None:
    given = [KIND_OF_ROLE[role] for role in roles.given_roles(table).values() if role in KIND_OF_ROLE]
    if kind := table.reading.options.kind or next(iter(given), None):
        return kind
    if named_ends(table.header, strict=True) and not _may_list_nodes(table):
        # A flow network's matrix has nodes called source and target.
        is_matrix = len(table.names) > 3 and table.columns[2].holds_numbers and names_both_sides(table)
        return "matrix" if is_matrix else "edges"
    if table.headed(NAMES["smiles"]) or table.source.suffix in SMILES_SUFFIXES:
        return "smiles"
    if len(table.names) > 1 and not table.header and all(cell.endswith(":") for cell in table.cells[:20, 0]):
        return "neighbors"
    if table.source.suffix == ".xyz":
        return "points"
    if table.source.is_konect or table.source.suffix in EDGE_SUFFIXES:
        return "edges"
    return "matrix" if names_both_sides(table) else None


def _may_list_nodes(table: Table) -> bool:
    """People with an id may have an origin and a destination."""
    return bool(find(table.header[:1], f"{NAMES['id']}|name")) and not table.headed("source")


def _kind_by_cells(table: Table) -> Guess:
    header, columns = table.header, table.columns
    starts_with_ids = bool(find(header[:1], NAMES["id"]))
    if (ends := named_ends(header)) and all(columns[end].could_be_ends for end in ends):
        return Guess("edges")
    if table.headed("source|target") and table.headed(NAMES["weight"]) and not starts_with_ids:
        return Guess("edges")
    if _is_prose(table):
        return Guess(None)
    if roles.smiles_columns(table):
        return Guess("smiles")
    if says_series(table.source.name) and sum(column.holds_fractions for column in columns) > 3:
        return Guess("series")
    named, sharing = roles.axes(table), roles.columns_sharing_names(table)
    lists_places = named and 0 not in sharing and columns[0].could_be_ids and not columns[0].holds_times
    if sharing and not starts_with_ids and not lists_places:
        return Guess("edges")
    if roles.starts_with_times(table):
        return Guess("edges")
    if named:
        are_all_axes = len(named) == len(columns) and plain(header[0]) == "x"
        return Guess("points", is_certain=are_all_axes and any(column.holds_fractions for column in columns))
    free = roles.data_columns(table)
    if len(free) >= 2 and not starts_with_ids and (guess := _guess_at_edges(table, free)):
        return guess
    measured = [i for i in free if columns[i].holds_numbers and i not in table.headed(NAMES["id"])]
    # A single number beside a name is a node's attribute, and no place.
    describes_nodes = header and (len(measured) == 1 < len(free) or says(table.source, NODE_WORDS))
    if measured and not describes_nodes:
        return Guess("points")
    return Guess("nodes" if len(columns) > 1 and header else None)


def _guess_at_edges(table: Table, free: list[int]) -> Guess | None:
    """A guess if the first two free columns may be the ends of edges."""
    first, second = (table.columns[i] for i in free[:2])
    are_numbers = first.holds_numbers and second.holds_numbers
    if first.holds_fractions or second.holds_fractions:
        # numpy saves whole ids as floats. Points on a lattice look the same, but for those on its diagonal.
        are_ids = all(map(is_whole_float, first.sample + second.sample)) and all(first.cells != second.cells)
        are_ends = are_ids and not table.header and len(free) <= 3
    elif not table.header:
        are_ends = len(free) <= 4 or not are_numbers
    elif len(find([table.header[i] for i in free[:2]], ".*(id|user|item|node)s?")) == 2:
        are_ends = True
    else:
        could_join = len(free) == 2 or not set(first.cells).isdisjoint(second.cells)
        if are_numbers and says(table.source, EDGE_WORDS):
            return Guess("edges")
        if are_numbers and could_join and not says(table.source, POINT_WORDS):
            return Guess("edges", rival="points")
        are_words = not first.holds_numbers and not second.holds_numbers
        repeats = len(set(first.cells)) < len(table)
        are_ends = are_words and (could_join or repeats or bool(table.headed(NAMES["weight"])))
    return Guess("edges") if are_ends else None


def _is_prose(table: Table) -> bool:
    """Words between spaces, or one row of words: an edge list has few words after its two ends."""
    if (table.separator != " " and len(table) > 1) or table.header or len(table.names) < 3:
        return False
    if first_row_recurs(table):
        return False
    worded = sum(not column.holds_numbers for column in table.columns[2:])
    return not table.columns[0].holds_numbers and (worded > 1 or (worded == 1 and len(table) == 1))
