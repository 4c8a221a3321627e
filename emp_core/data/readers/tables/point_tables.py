"""Tables with a point in each row, and tables of time series."""

from dataclasses import replace

import numpy as np

from emp_core.data.readers.matrices import series_graph
from emp_core.data.readers.points import point_cloud
from emp_core.data.readers.reading import Batch
from emp_core.data.readers.tables.groups import Group, batch_of, groups
from emp_core.data.readers.tables.table import Table
from emp_core.errors import InputError


def read_point_table(table: Table) -> Batch:
    coordinates, names = _coordinates(table)
    is_placed = np.isfinite(coordinates).all(axis=1)
    table = table.without(~is_placed, "with a missing or infinite coordinate")
    coordinates = coordinates[is_placed]
    graphs, found = [], groups(table)
    for group in found:
        ids = _ids(table, group)
        graphs.append(point_cloud(coordinates[group.rows], names, group.attributes, ids, group.name))
    return batch_of(graphs, found, table)


def read_series_table(table: Table) -> Batch:
    """A correlation matrix for each graph of the table."""
    values, names = _coordinates(table)
    graphs, found = [], groups(table)
    for group in found:
        are_rows = table.reading.kind == "row_series"
        graph = series_graph(values[group.rows], table.reading, _ids(table, group) if are_rows else names)
        graphs.append(replace(graph, name=group.name, node_attributes=group.attributes if are_rows else {}))
    return batch_of(graphs, found, table)


def _coordinates(table: Table) -> tuple[np.ndarray, list[str]]:
    columns = table.having("coordinate")
    if not columns:
        raise InputError("no column holds numbers that could be coordinates.")
    names = [table.names[i] for i in columns] if table.header else []
    return np.column_stack([table.measurements(i) for i in columns]), names


def _ids(table: Table, group: Group) -> list[str]:
    ids = table.cells[group.rows, table.having("id")[0]].tolist() if table.having("id") else []
    if len(set(ids)) == len(ids):
        return ids
    table.reading.notes.append("The ids repeat, so the rows are numbered instead.")
    return []
