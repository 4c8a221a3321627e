"""The last steps of every reader's node and edge attributes."""

import numpy as np

from emp_core.data.building import simple_graph, with_role_names
from emp_core.data.graph import Attributes, Graph, is_numeric
from emp_core.data.numbers import numbers
from emp_core.data.readers.dates import are_dates, unix_times
from emp_core.data.readers.reading import Reading, quote
from emp_core.progress import pulsed

VALUE_AS_WEIGHT = "There is no edge weight, so edge:value serves as edge:weight too."


def attributed_graph(
    ids: list[str],
    ends: np.ndarray,
    of_nodes: Attributes,
    of_edges: Attributes,
    reading: Reading,
    is_directed: bool = False,
) -> Graph:
    """A graph file's graph, with numbers in place of their text."""
    of_nodes = tidy({key: _parsed(key, values, reading) for key, values in of_nodes.items()})
    of_edges = tidy({key: _parsed(key, values, reading) for key, values in of_edges.items()})
    return simple_graph(
        ids, ends, of_nodes, with_weight(of_edges, reading), reading.changes, is_directed=is_directed
    )


def _parsed(name: str, values: np.ndarray, reading: Reading) -> np.ndarray:
    if is_numeric(values):
        return values
    cells = np.array([value or "" for value in pulsed(values)], object)
    if are_dates([cell for cell in cells[:1000] if cell]):
        times = unix_times(cells, name, reading)
        return values if times is None else times
    decimal = reading.options.decimal
    if any("," in cell for cell in cells) and (with_commas := numbers(cells, ",")) is not None:
        reading.settings.add("decimal")
        if decimal is None:  # 1,200 may be a fraction, a whole number or a list
            reading.notes.append(
                f"{quote(name)} has commas, and is kept as text. For numbers, set the decimal mark."
            )
            return values
        if decimal == ",":
            return with_commas
    parsed = numbers(cells)
    return values if parsed is None else parsed


def tidy(attributes: Attributes) -> dict[str, np.ndarray]:
    """The attributes that hold something, with the known names in lower case."""
    empty = {name for name, values in attributes.items() if is_numeric(values) and np.isnan(values).all()}
    return with_role_names({name: values for name, values in attributes.items() if name not in empty})


def with_weight(edge_attributes: dict[str, np.ndarray], reading: Reading) -> dict[str, np.ndarray]:
    """GML and d3 call the weight `value`."""
    value = edge_attributes.get("value")
    if "weight" in edge_attributes or value is None or not is_numeric(value):
        return edge_attributes
    reading.notes.append(VALUE_AS_WEIGHT)
    return edge_attributes | {"weight": value}
