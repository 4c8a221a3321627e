"""Tables with an edge in each row."""

import numpy as np

from emp_core.data.building import simple_graph
from emp_core.data.dataset import check_size
from emp_core.data.readers.attributes import with_weight
from emp_core.data.readers.numbers import is_number
from emp_core.data.readers.reading import Batch, quote
from emp_core.data.readers.tables.groups import batch_of, groups, numbered
from emp_core.data.readers.tables.headers import first_row_recurs, first_row_stands_out
from emp_core.data.readers.tables.table import Table
from emp_core.errors import InputError

TWO_SIDED = "The file is bipartite, so its two columns name different nodes: left and right."


def read_edge_list(table: Table) -> Batch:
    reading, ends = table.reading, table.having("source") + table.having("target")
    if len(ends) < 2:
        raise InputError("an edge list needs a source column and a target column.")
    check_size(edges=len(table))
    if not table.header and reading.options.header is None:
        _check_first_row(table)
    sources, targets = (table.cells[:, end] for end in ends)
    is_endless = (sources == "") | (targets == "") | ((sources == "-") & (targets == "-"))
    table = table.without(is_endless, "without a source or a target")
    for end in ends:
        table.restore_whole_ids(end)
    if table.source.is_konect and b"bip" in table.source.head[:8]:
        reading.notes.append(TWO_SIDED)
        table.cells[:, ends] = np.array(["left ", "right "], object) + table.cells[:, ends]
    graphs, found = [], groups(table)
    for group in found:
        positions, nodes = numbered(table.cells[group.rows][:, ends].ravel())
        attributes = with_weight(group.attributes, reading)
        graphs.append(simple_graph(nodes, positions, {}, attributes, reading.changes, group.name))
    return batch_of(graphs, found, table)


def _check_first_row(table: Table) -> None:
    """Words that never come again may be a header that was not recognized."""
    first, body = table.cells[0], table.cells[1:]
    if not len(body) or any(map(is_number, first)) or first_row_recurs(table):
        return
    shown = quote(", ".join(first))
    are_words = max(map(len, table.cells[:, :2].flat)) > 2
    if are_words and first_row_stands_out(table) and set(body[:, 0]) & set(body[:, 1]):
        raise InputError(f"the first row, {shown}, may be a header or an edge. Set header to say which.")
    table.reading.notes.append(f"The first row, {shown}, was taken as data. Say so if it is a header.")
