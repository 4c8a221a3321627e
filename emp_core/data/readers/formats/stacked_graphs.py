"""What TU and OGB collections share: files of plain numbers, which list all the graphs as one."""

from contextlib import suppress
from io import BytesIO

import numpy as np

from emp_core.data.building import edges_by_graph, taken
from emp_core.data.graph import EdgeRecords, Graph
from emp_core.data.readers.input_file import InputFile
from emp_core.data.readers.reading import quote
from emp_core.errors import InputError
from emp_core.progress import pulsed

Parts = dict[str, InputFile]  # a collection's files, by what they hold


def split_graph(whole: Graph, starts: np.ndarray) -> list[Graph]:
    """The graphs whose nodes begin at `starts`, which ends with the number of nodes."""
    node_starts = starts.tolist()
    edge_index, edge_starts = edges_by_graph(whole, starts)
    graphs = []
    for i, records in enumerate(pulsed(_split_records(whole.records, starts))):
        nodes, edges = slice(*node_starts[i : i + 2]), slice(*edge_starts[i : i + 2])
        graphs.append(
            Graph(
                range(nodes.stop - nodes.start),
                edge_index[edges],
                {key: values[nodes] for key, values in whole.node_attributes.items()},
                {key: values[edges] for key, values in whole.edge_attributes.items()},
                point_columns=whole.point_columns,
                records=records,
            )
        )
    return graphs


def _split_records(records: EdgeRecords | None, starts: np.ndarray) -> list[EdgeRecords | None]:
    if records is None:
        return [None] * (len(starts) - 1)
    graph_of = np.searchsorted(starts, records.ends[:, 0], side="right") - 1
    order = np.argsort(graph_of, kind="stable")
    groups = np.split(order, np.searchsorted(graph_of[order], np.arange(1, len(starts) - 1)))
    return [
        EdgeRecords(records.ends[rows] - start, taken(records.attributes, rows), records.is_directed)
        for rows, start in zip(pulsed(groups), starts.tolist(), strict=False)
    ]


def named_columns(source: InputFile, prefix: str, rows: int, what: str) -> dict[str, np.ndarray]:
    """A file with a row for each node, edge or graph, as attr1, attr2, or as label, label2 and so on."""
    values = number_rows(source, float)
    check_rows(source, len(values), rows, what)
    names = [f"{prefix}{i + 1}" for i in range(values.shape[1])]
    if prefix == "label":
        names[0] = "label"
    return dict(zip(names, values.T, strict=True))


def check_rows(source: InputFile, found: int, rows: int, what: str) -> None:
    if found != rows:
        raise InputError(f"{source.path.name} has {found:,} rows for {rows:,} {what}s, and needs {rows:,}.")


def number_rows(source: InputFile, dtype: type, width: int | None = None) -> np.ndarray:
    content = source.content.removeprefix(b"\xef\xbb\xbf")
    if not content or content.isspace():
        return np.empty((0, width or 1), dtype)
    delimiter = "," if b"," in content[:1000] else None
    try:
        values: np.ndarray = np.loadtxt(
            pulsed(BytesIO(content)), dtype, comments=None, delimiter=delimiter, ndmin=2, encoding="latin-1"
        )
    except ValueError as error:
        raise InputError(f"{source.path.name}{_first_fault(content, dtype, width) or f': {error}'}") from None
    if width is not None and values.shape[1] != width:
        raise InputError(f"{source.path.name} has {values.shape[1]} values on a line, and needs {width}.")
    return values


def _first_fault(content: bytes, dtype: type, width: int | None) -> str | None:
    """numpy counts rows without the blank ones, so its messages do not give the line."""
    for line, row in enumerate(pulsed(BytesIO(content)), 1):
        cells = row.replace(b",", b" ").split()
        width = width or len(cells)
        with suppress(ValueError):
            if len([(float if dtype is float else int)(cell) for cell in cells]) in (0, width):
                continue
        wanted = f"{width} numbers" if dtype is float else f"{width} whole numbers"
        return f", line {line}: {quote(row.decode('latin-1').strip())} is not a row of {wanted}."
    return None


def label_texts(labels: np.ndarray) -> list[str]:
    return [f"{label:.15g}" for label in labels.tolist()]
