"""The rows and the attributes of each graph, in a table with an edge, a point or a node in each row."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from emp_core.data.dataset import check_size
from emp_core.data.readers.attributes import tidy
from emp_core.data.readers.reading import quote
from emp_core.data.readers.tables.table import Table


@dataclass
class Group:
    """The rows of one graph. Only a long table has several groups, and names and classes for them."""

    name: str
    label: str | None
    rows: np.ndarray | slice
    attributes: dict[str, np.ndarray]


def groups(table: Table) -> Iterator[Group]:
    """In the order of first appearance. Rows without a graph are left out, with a note."""
    import pandas as pd

    if not table.having("graph"):
        yield Group("", None, slice(None), _attributes(table, with_label=True))
        return
    graph_of = table.cells[:, table.having("graph")[0]]
    kept = np.flatnonzero(graph_of != "")
    table = table.without(graph_of == "", "without a graph")
    codes, names = pd.factorize(graph_of[kept])
    check_size(graphs=len(names))
    classes = _classes(table)
    attributes = _attributes(table, with_label=not classes)
    parts = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
    for name, rows in zip(names, parts, strict=True):
        of_rows = {key: values[rows] for key, values in attributes.items()}
        yield Group(name, classes.get(name), kept[rows], of_rows)


def _attributes(table: Table, with_label: bool) -> dict[str, np.ndarray]:
    found = {table.names[i]: table.attribute(i) for i in table.having("attribute")}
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
        for line, name, label in zip(table.lines, graph_of, table.cells[:, column], strict=True):
            if label and classes.setdefault(name, label) != label:
                table.reading.notes.append(
                    f"Column {quote(table.names[column])} is not a class, since it changes within graph "
                    f"{quote(name)} on line {line}. It is kept as the attribute label."
                )
                return {}
    return classes
