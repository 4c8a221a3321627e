"""The rows and the attributes of each graph, in a table with an edge, a point or a node in each row."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from emp_core.data.dataset import check_size
from emp_core.data.graph import Graph
from emp_core.data.readers.attributes import tidy
from emp_core.data.readers.graph_columns import table_of
from emp_core.data.readers.reading import Batch, quote
from emp_core.data.readers.tables.cells import numbered
from emp_core.data.readers.tables.table import Table
from emp_core.progress import pulsed


@dataclass
class Group:
    """The rows of one graph. Only a long table has several groups, and names and classes for them."""

    rows: np.ndarray | slice
    attributes: dict[str, np.ndarray]
    name: str = ""
    label: str | None = None
    values: dict[str, Any] = field(default_factory=dict)  # its row of Dataset.table


def groups(table: Table) -> list[Group]:
    """In the order of first appearance. Rows without a graph are left out, with a note."""
    if not table.having("graph"):
        return [Group(slice(None), _attributes(table, with_label=True))]
    [graph_column] = table.having("graph")
    kept = np.flatnonzero(table.cells[:, graph_column] != "")
    table = table.without(table.cells[:, graph_column] == "", "without a graph")
    codes, names = numbered(table.cells[:, graph_column])
    check_size(graphs=len(names))
    classes = _classes(table)
    attributes = _attributes(table, with_label=not classes)
    parts = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
    first_rows = np.array([rows[0] for rows in parts])
    # What never changes within a graph, but does between graphs, describes the graph.
    of_graphs = {
        table.names[i]: attributes.pop(table.names[i])[first_rows].tolist()
        for i in table.having("attribute")
        if table.names[i] in attributes
        and len(table) > len(names)
        and _is_of_graphs(table, i, first_rows, codes)
    }
    of_graphs[table.names[graph_column]] = names
    return [
        Group(
            kept[rows],
            {key: values[rows] for key, values in attributes.items()},
            name,
            classes.get(name),
            {key: values[i] for key, values in of_graphs.items()},
        )
        for i, (name, rows) in enumerate(zip(pulsed(names), parts, strict=True))
    ]


def batch_of(graphs: list[Graph], found: list[Group], table: Table) -> Batch:
    label_column = next((table.names[i] for i in table.having("label") if table.header), "label")
    return Batch(
        graphs, [group.label for group in found], table_of([group.values for group in found]), label_column
    )


def _is_of_graphs(table: Table, column: int, first_rows: np.ndarray, graph_of_row: np.ndarray) -> bool:
    firsts = table.cells[first_rows, column]
    return len(set(firsts)) > 1 and np.array_equal(firsts[graph_of_row], table.cells[:, column])


def _attributes(table: Table, with_label: bool) -> dict[str, np.ndarray]:
    found = {table.names[i]: table.attribute(i) for i in table.having("attribute")}
    for i in table.having("coordinate") if table.reading.kind == "nodes" else ():
        found[table.names[i]] = table.measurements(i)
    for i in table.having("time"):
        found["time"] = table.attribute(i)
    for i in table.having("weight"):
        found["weight"] = table.measurements(i)
    for i in table.having("label") if with_label else ():
        found["label"] = table.attribute(i)
    for i in table.having("attribute", "weight"):
        if table.header and table.header[i] and not any(table.cells[:, i]):
            table.reading.notes.append(f"Column {quote(table.names[i])} has no values, and was left out.")
    return tidy(found)


def _classes(table: Table) -> dict[str, str]:
    """Each graph's class, if the label column gives each just one."""
    classes: dict[str, str] = {}
    for column in table.having("label"):
        graph_of = table.cells[:, table.having("graph")[0]]
        for line, name, label in zip(pulsed(table.lines), graph_of, table.cells[:, column], strict=True):
            if label and classes.setdefault(name, label) != label:
                table.reading.notes.append(
                    f"Column {quote(table.names[column])} is not a class, since it changes within graph "
                    f"{quote(name)} on line {line}. It is kept as the attribute label."
                )
                return {}
    return classes
