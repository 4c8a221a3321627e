"""TUDataset collections: NAME_A.txt, NAME_graph_indicator.txt and the optional files beside them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from io import BytesIO

import numpy as np

from emp_core.data.building import MERGED, simple_graph
from emp_core.data.dataset import check_size, offsets
from emp_core.data.graph import Graph
from emp_core.data.readers.input_file import InputFile
from emp_core.data.readers.reading import Batch, Reading, quote
from emp_core.errors import InputError

PART = re.compile(r"(.+)_(a|graph_indicator|(?:graph|node|edge)_(?:labels|attributes))\.txt", re.IGNORECASE)
REPEATED = "Rows beyond the usual two per edge, merged: {:,}. Measurements are averaged."

Parts = dict[str, InputFile]


def find_collections(sources: Sequence[InputFile]) -> dict[str, Parts]:
    """The TU collections among the files, by name."""
    groups: dict[tuple[object, str], Parts] = {}
    for source in sources:
        if match := PART.fullmatch(source.path.name):
            groups.setdefault((source.path.parent, match[1]), {})[match[2].lower()] = source
    return {
        name: parts
        for (_, name), parts in groups.items()
        if "graph_indicator" in parts or {"a", "graph_labels"} <= parts.keys()
    }


def read_collection(name: str, parts: Parts, reading: Reading) -> Batch:
    for part in ("A", "graph_indicator"):
        if part.lower() not in parts:
            raise InputError(f"the TU collection has no {name}_{part}.txt.")
    # An edge takes two rows.
    check_size(
        nodes=parts["graph_indicator"].content.count(b"\n"), edges=parts["a"].content.count(b"\n") // 2
    )
    graph_of = _array(parts["graph_indicator"], np.int64, width=1)[:, 0] - 1
    ends = _array(parts["a"], np.int64, width=2) - 1
    _check_structure(parts, graph_of, ends)
    labels = _array(parts["graph_labels"], float, width=1)[:, 0] if "graph_labels" in parts else None
    count = int(graph_of.max()) + 1
    check_size(graphs=count)
    if labels is not None and len(labels) != count:
        raise InputError(f"{parts['graph_labels'].path.name} has {len(labels):,} rows for {count:,} graphs.")
    if "graph_attributes" in parts:
        reading.notes.append("The graph attributes are not used: only classes are predicted.")

    node_attributes = _attributes(parts, "node", len(graph_of))
    edge_attributes = _attributes(parts, "edge", len(ends))
    if np.any(np.diff(graph_of) < 0):
        order = np.argsort(graph_of, kind="stable")
        ends = np.argsort(order)[ends]
        node_attributes = {key: values[order] for key, values in node_attributes.items()}
    whole = simple_graph(range(len(graph_of)), ends, node_attributes, edge_attributes, reading.changes)
    reading.changes[REPEATED] += max(0, reading.changes.pop(MERGED, 0) - whole.n_edges)
    graphs = _split(whole, offsets(np.bincount(graph_of, minlength=count)))
    return Batch(graphs, None if labels is None else [f"{label:.15g}" for label in labels])


def _split(whole: Graph, starts: np.ndarray) -> list[Graph]:
    edge_attributes = dict(whole.edge_attributes)
    if "count" in edge_attributes and np.ptp(edge_attributes["count"]) == 0:
        del edge_attributes["count"]  # listing both directions is the format, and no multiplicity
    node_starts, edge_starts = starts.tolist(), np.searchsorted(whole.edge_index[:, 0], starts).tolist()
    measured = tuple(name for name in whole.node_attributes if name.startswith("attr"))
    axes = measured if len(measured) in (2, 3) else ()  # the collections with positions have just those
    graphs = []
    for i in range(len(starts) - 1):
        nodes, edges = slice(*node_starts[i : i + 2]), slice(*edge_starts[i : i + 2])
        graphs.append(
            Graph(
                range(nodes.stop - nodes.start),
                whole.edge_index[edges] - nodes.start,
                {key: values[nodes] for key, values in whole.node_attributes.items()},
                {key: values[edges] for key, values in edge_attributes.items()},
                point_columns=axes,
            )
        )
    return graphs


def _check_structure(parts: Parts, graph_of: np.ndarray, ends: np.ndarray) -> None:
    indicator, edge_file = parts["graph_indicator"].path.name, parts["a"].path.name
    if not len(graph_of) or graph_of.min() < 0:
        raise InputError(f"{indicator} must give each node's graph, numbered from 1.")
    if len(ends) and (ends.min() < 0 or ends.max() >= len(graph_of)):
        line = np.argmax(((ends < 0) | (ends >= len(graph_of))).any(axis=1)) + 1
        raise InputError(f"{edge_file}, line {line}: nodes are numbered from 1 to {len(graph_of):,}.")
    across = graph_of[ends[:, 0]] != graph_of[ends[:, 1]]
    if across.any():
        raise InputError(f"{edge_file}, line {np.argmax(across) + 1}: the edge joins two different graphs.")


def _attributes(parts: Parts, domain: str, rows: int) -> dict[str, np.ndarray]:
    found: dict[str, np.ndarray] = {}
    for part, prefix in (("labels", "label"), ("attributes", "attr")):
        if (source := parts.get(f"{domain}_{part}")) is None:
            continue
        values = _array(source, float)
        if len(values) != rows:
            raise InputError(
                f"{source.path.name} has {len(values):,} rows, and needs {rows:,}: one per {domain}."
            )
        names = [f"{prefix}{i + 1}" for i in range(values.shape[1])]
        if part == "labels":
            names[0] = "label"
        elif domain == "edge" and len(names) == 1:
            names[0] = "weight"
        found |= dict(zip(names, np.ascontiguousarray(values.T), strict=True))
    return found


def _array(source: InputFile, dtype: type, width: int | None = None) -> np.ndarray:
    content = source.content.removeprefix(b"\xef\xbb\xbf")
    if not content or content.isspace():
        return np.empty((0, width or 1), dtype)
    delimiter = "," if b"," in content[:1000] else None
    try:
        values: np.ndarray = np.loadtxt(
            BytesIO(content), dtype, comments=None, delimiter=delimiter, ndmin=2, encoding="latin-1"
        )
    except ValueError as error:
        raise InputError(f"{source.path.name}{_first_fault(content, dtype, width) or f': {error}'}") from None
    if width is not None and values.shape[1] != width:
        raise InputError(f"{source.path.name} has {values.shape[1]} values on a line, and needs {width}.")
    return values


def _first_fault(content: bytes, dtype: type, width: int | None) -> str | None:
    """numpy counts rows without the blank ones, so its messages do not give the line."""
    for line, row in enumerate(BytesIO(content), 1):
        cells = row.replace(b",", b" ").split()
        width = width or len(cells)
        with suppress(ValueError):
            if len([(float if dtype is float else int)(cell) for cell in cells]) in (0, width):
                continue
        wanted = f"{width} numbers" if dtype is float else f"{width} whole numbers"
        return f", line {line}: {quote(row.decode('latin-1').strip())} is not a row of {wanted}."
    return None
