"""Tables with a point in each row."""

import numpy as np

from emp_core.data.readers.points import point_cloud
from emp_core.data.readers.reading import Batch
from emp_core.data.readers.tables.groups import batch_of, groups
from emp_core.data.readers.tables.table import Table
from emp_core.errors import InputError


def read_point_table(table: Table) -> Batch:
    columns = table.having("coordinate")
    if not columns:
        raise InputError("no column holds numbers that could be coordinates.")
    names = [table.names[i] for i in columns] if table.header else None
    coordinates = np.column_stack([table.measurements(i) for i in columns])
    is_placed = np.isfinite(coordinates).all(axis=1)
    table = table.without(~is_placed, "with a missing or infinite coordinate")
    coordinates = coordinates[is_placed]
    graphs, found = [], groups(table)
    for group in found:
        ids = table.cells[group.rows, table.having("id")[0]].tolist() if table.having("id") else []
        if len(set(ids)) < len(ids):
            table.reading.notes.append("The ids repeat, so the points are numbered instead.")
            ids = []
        graphs.append(point_cloud(coordinates[group.rows], names, group.attributes, ids, group.name))
    return batch_of(graphs, found, table)
