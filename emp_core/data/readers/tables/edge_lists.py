"""Tables with an edge in each row."""

import numpy as np

from emp_core.data.building import simple_graph
from emp_core.data.dataset import check_size
from emp_core.data.readers.attributes import with_weight
from emp_core.data.readers.reading import Batch
from emp_core.data.readers.tables.cells import numbered
from emp_core.data.readers.tables.groups import batch_of, groups
from emp_core.data.readers.tables.table import Table
from emp_core.errors import InputError
from emp_core.progress import pieces, pulsed

LOOKALIKES = "Names that differ from another only in case or by a final period, kept as nodes of their own"
TWO_SIDED = "The file is bipartite, so its two columns name different nodes: left and right."


def read_edge_list(table: Table) -> Batch:
    reading, ends = table.reading, table.having("source") + table.having("target")
    for role in ("source", "target"):
        if not table.having(role):
            raise InputError(f"the {role} column is missing: an edge list needs a source and a target.")
    check_size(edges=len(table))
    table = table.without(_is_endless(*(table.cells[:, end] for end in ends)), "without a source or a target")
    for end in ends:
        table.restore_whole_ids(end)
    if table.source.is_konect and b"bip" in table.source.head[:8]:
        reading.notes.append(TWO_SIDED)
        table.cells[:, ends] = np.array(["left ", "right "], object) + table.cells[:, ends]
    graphs, found, is_directed = [], groups(table), not _says_undirected(table)
    for group in found:
        positions, nodes = numbered(table.cells[group.rows][:, ends])
        reading.affected.setdefault(LOOKALIKES, []).extend(_lookalikes(nodes))
        attributes = with_weight(group.attributes, reading)
        graphs.append(
            simple_graph(
                nodes, positions, {}, attributes, reading.changes, group.name, is_directed=is_directed
            )
        )
    return batch_of(graphs, found, table)


def read_neighbor_table(table: Table) -> Batch:
    """A node and its neighbors in each row."""
    table = table.without(table.cells[:, 0] == "", "without a node")
    table.cells[:, 0] = [node.removesuffix(":") for node in table.cells[:, 0]]
    is_filled = table.cells != ""
    positions, nodes = numbered(table.cells[is_filled])
    check_size(edges=len(positions) - len(table))
    rows, columns = np.nonzero(is_filled)
    ends = np.column_stack([positions[columns == 0][rows], positions])[columns > 0]
    return Batch([simple_graph(nodes, ends, {}, {}, table.reading.changes)])


def _is_endless(sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
    is_endless = np.empty(len(sources), bool)
    for piece in pieces(len(sources), 2000):  # whose text stays in the processor's cache for all the tests
        starts, ends = sources[piece], targets[piece]
        is_endless[piece] = (starts == "") | (ends == "") | ((starts == "-") & (ends == "-"))
    return is_endless


def _lookalikes(nodes: list[str]) -> list[str]:
    first: dict[str, str] = {}
    words = (name for name in pulsed(nodes) if not name.isdigit())
    return [name for name in words if first.setdefault(name.casefold().rstrip("."), name) != name]


def _says_undirected(table: Table) -> bool:
    """In KONECT's first line, or in Gephi's column."""
    if table.source.is_konect:
        return b"asym" not in table.source.head[:8]
    return any(set(table.columns[i].sample) == {"Undirected"} for i in table.headed("type"))
