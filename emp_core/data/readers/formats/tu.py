"""TUDataset collections: NAME_A.txt, NAME_graph_indicator.txt and the optional files beside them."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from emp_core.data.building import MERGED, taken, two_way_graph
from emp_core.data.dataset import check_size, offsets
from emp_core.data.readers.formats.stacked_graphs import (
    Parts,
    check_rows,
    label_texts,
    named_columns,
    number_rows,
    split_graph,
)
from emp_core.data.readers.input_file import InputFile
from emp_core.data.readers.reading import Batch, Reading
from emp_core.errors import InputError
from emp_core.progress import pulsed

PART = re.compile(r"(.+)_(a|graph_indicator|(?:graph|node|edge)_(?:labels|attributes))\.txt", re.IGNORECASE)
TEMPORAL_NAME = re.compile(r".*_ct\d")  # as TUDataset names its temporal collections
REPEATED = "Every edge is listed equally often. Rows beyond the usual two for each, dropped: {:,}."
TEMPORAL = (
    "The node labels change over time. node:label is each node's last, and node:changed is the time of "
    "its first change, which is missing where there is none."
)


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
    graph_of = number_rows(parts["graph_indicator"], np.int64, width=1)[:, 0] - 1
    ends = number_rows(parts["a"], np.int64, width=2) - 1
    _check_structure(parts, graph_of, ends)
    count = int(graph_of.max()) + 1
    check_size(graphs=count)
    columns = _attributes(parts, "graph", count)
    labels = label_texts(columns.pop("label")) if "label" in columns else None

    histories = _label_histories(name, parts.get("node_labels"), len(graph_of))
    if histories:
        reading.notes.append(TEMPORAL)
        parts = {part: source for part, source in parts.items() if part != "node_labels"}
    node_attributes = histories | _attributes(parts, "node", len(graph_of))
    edge_attributes = _attributes(parts, "edge", len(ends))
    if "attr1" in edge_attributes and "attr2" not in edge_attributes:
        edge_attributes["time" if histories else "weight"] = edge_attributes.pop("attr1")
    if np.any(np.diff(graph_of) < 0):
        order = np.argsort(graph_of, kind="stable")
        ends, node_attributes = np.argsort(order)[ends], taken(node_attributes, order)
    whole = two_way_graph(len(graph_of), ends, node_attributes, edge_attributes, reading.changes)
    if list(whole.edge_attributes) == ["count"] and np.ptp(whole.edge_attributes["count"]) == 0:
        reading.changes[REPEATED] += 2 * reading.changes.pop(MERGED)
        whole = replace(whole, edge_attributes={}, records=None)
    measured = tuple(key for key in node_attributes if key.startswith("attr"))
    whole = replace(whole, point_columns=measured if len(measured) in (2, 3) else ())  # more are features
    return Batch(split_graph(whole, offsets(np.bincount(graph_of, minlength=count))), labels, columns)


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


def _attributes(parts: Parts, element: str, rows: int) -> dict[str, np.ndarray]:
    found: dict[str, np.ndarray] = {}
    for part, prefix in (("labels", "label"), ("attributes", "attr")):
        if source := parts.get(f"{element}_{part}"):
            found |= named_columns(source, prefix, rows, element)
    return found


def _label_histories(name: str, source: InputFile | None, rows: int) -> dict[str, np.ndarray]:
    """In a temporal collection a node's row is a time, its label from then on, a later time and so on."""
    if source is None or b"," not in source.content:
        return {}
    lines = source.content.decode("utf-8-sig", "replace").strip().splitlines()
    widths = {line.count(",") + 1 for line in lines}
    if any(width % 2 for width in widths) or (len(widths) == 1 and not TEMPORAL_NAME.fullmatch(name)):
        return {}
    check_rows(source, len(lines), rows, "node")
    labels, changed = np.empty(rows), np.full(rows, np.nan)
    for node, line in enumerate(pulsed(lines)):
        try:
            values = [float(cell) for cell in line.split(",")]
        except ValueError:
            raise InputError(
                f"{source.path.name}, line {node + 1}: expected times and labels in turn."
            ) from None
        history = sorted(zip(values[::2], values[1::2], strict=True), key=lambda step: step[0])
        labels[node] = history[-1][1]
        changed[node] = next((time for time, label in history if label != history[0][1]), np.nan)
    return {"label": labels, "changed": changed}
