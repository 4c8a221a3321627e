"""Tables with a graph in each row, whose columns become `Dataset.table`."""

import numpy as np

from emp_core.data.graph import Graph, is_numeric
from emp_core.data.readers.dates import are_dates, date_text
from emp_core.data.readers.reading import Batch
from emp_core.data.readers.tables.table import Table


def described(graphs: list[Graph], table: Table, rows: np.ndarray) -> Batch:
    """The graphs with their labels and their other columns. `rows` picks each graph's row."""
    roles = ("id", "graph", "smiles", "attribute", "weight", "time", "coordinate")
    columns = {table.names[i]: _typed(table, i) for i in table.having(*roles) if any(table.cells[:, i])}
    batch = Batch(graphs, columns={name: values[rows] for name, values in columns.items()})
    for i in table.having("label"):
        batch.labels, batch.label_column = (
            _labels(table, i)[rows].tolist(),
            table.names[i] if table.header else "label",
        )
    return batch


def _typed(table: Table, column: int) -> np.ndarray:
    """Names stay text, and dates become text that sorts in the order of time."""
    if column in table.having("id", "graph", "smiles"):
        return table.text(column)
    values = table.attribute(column)
    if is_numeric(values) and are_dates(table.columns[column].sample):
        return np.array([None if np.isnan(time) else date_text(time) for time in values], object)
    return values


def _labels(table: Table, column: int) -> np.ndarray:
    """As text. Measurements are written again, since the table alone knows its decimal mark."""
    cells = table.cells[:, column]
    if table.columns[column].holds_fractions and (values := table.to_numbers(cells)) is not None:
        return values.astype(str)
    return cells
