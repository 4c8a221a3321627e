"""Python objects as graphs: networkx graphs, matrices, arrays of points and SMILES."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from emp_core.data.building import describe, from_networkx
from emp_core.data.dataset import Dataset, LeftOut, check_size
from emp_core.data.graph import Graph
from emp_core.data.readers.graph_columns import add_constant_attributes
from emp_core.data.readers.matrices import matrix_graph
from emp_core.data.readers.points import point_cloud
from emp_core.data.readers.reading import Reading, quote
from emp_core.errors import InputError
from emp_core.progress import report

Converter = Callable[[Any, Reading], Graph | LeftOut]


def collect(
    items: Any, convert: Converter, labels: Any, name: str, table: Mapping[str, Any] | None
) -> Dataset:
    """A collection from one object or from several, with a label and a row of the table for each."""
    if isinstance(items, Graph) or hasattr(items, "adj") or (isinstance(items, str) and convert is molecule):
        items = [items]
    if isinstance(items, str) or not isinstance(items, Iterable):
        raise InputError(f"Expected a Dataset or a list of graphs, not {type(items).__name__}.")
    items, reading = list(items), Reading(name)
    check_size(graphs=len(items))
    graphs, left_out = [], []
    for position, item in enumerate(items):
        if position % 200 == 199:
            report(position / len(items), "Reading graphs")
        record = convert(item, reading)
        if isinstance(record, LeftOut):
            left_out.append(LeftOut(position, record.name, record.reason))
            record = Graph([], np.empty((0, 2), np.int32))
        graphs.append(record)
    notes = list(dict.fromkeys(reading.notes)) + describe(reading.changes)
    data = Dataset(graphs, labels, notes, name, table)
    check_size(nodes=data.node_offsets[-1], edges=data.edge_offsets[-1])
    add_constant_attributes(data)
    return _without(data, left_out) if left_out else data


def _without(data: Dataset, left_out: list[LeftOut]) -> Dataset:
    first = f"The first is {quote(left_out[0].name)}. {left_out[0].reason}"
    if len(left_out) == len(data):
        raise InputError(f"No molecule could be read. {first}")
    kept = data[np.delete(np.arange(len(data)), [record.position for record in left_out])]
    kept.left_out = tuple(left_out)
    kept.notes.append(
        f"Molecules that could not be read, dropped: {len(left_out):,} of {len(data):,}. {first}"
    )
    return kept


def any_graph(item: Any, reading: Reading) -> Graph:
    return item if isinstance(item, Graph) else from_networkx(item, reading.changes)


def molecule(item: Any, reading: Reading) -> Graph | LeftOut:
    from emp_core.data.readers.molecules import smiles_graph

    text = item if isinstance(item, str) else ""
    try:
        return smiles_graph(text, text, reading)
    except InputError as error:
        return LeftOut(0, text, str(error))


def matrix(item: Any, reading: Reading) -> Graph:
    return matrix_graph(np.array(item, float), reading)


def cloud(item: Any, reading: Reading) -> Graph:
    return point_cloud(np.array(item, float))


def arrays_in(given: Any) -> Any:
    return [given] if getattr(given, "ndim", None) == 2 else given


def matrices_in(given: Any) -> Any:
    return arrays_in(given)
