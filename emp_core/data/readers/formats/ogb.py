"""The Open Graph Benchmark's folders: raw/edge.csv.gz and the files beside it, with mapping/ and split/."""

import csv
import re
from collections.abc import Sequence
from dataclasses import replace
from io import StringIO

import numpy as np

from emp_core.data.building import column, simple_graph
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
from emp_core.data.readers.size_checks import check_cells
from emp_core.errors import InputError

REQUIRED = ("edge", "num-node-list", "num-edge-list")
RAW_PART = re.compile(r"(edge|num-(?:node|edge)-list|graph-label|(?:node|edge)[-_]\w+)\.csv")
SPLITS = ("train", "valid", "test")


def find_collections(sources: Sequence[InputFile]) -> dict[str, Parts]:
    """The OGB collections among the files, by name."""
    found = {}
    for marker in (source for source in sources if source.path.name == "num-node-list.csv"):
        raw = marker.path.parent
        root = raw.parent if raw.name == "raw" else raw
        parts = {}
        for source in sources:
            path = source.path
            if path.parent == raw and RAW_PART.fullmatch(path.name):
                parts[path.stem] = source
            elif path == root / "mapping" / "mol.csv" or (
                path.parent.parent == root / "split" and path.stem in SPLITS
            ):
                parts.setdefault(path.stem, source)
        found[root.name or "OGB collection"] = parts
    return found


def read_collection(name: str, parts: Parts, reading: Reading) -> Batch:
    for part in REQUIRED:
        if part not in parts:
            raise InputError(f"the OGB collection has no {part}.csv.gz.")
    check_size(graphs=parts["num-node-list"].content.count(b"\n"), edges=parts["edge"].content.count(b"\n"))
    check_cells(sum(source.content.count(b",") for source in parts.values()))
    nodes, edges = (_counts(parts[part]) for part in REQUIRED[1:])
    check_rows(parts["num-edge-list"], len(edges), len(nodes), "graph")
    check_size(nodes=sum(nodes.tolist()), edges=sum(edges.tolist()))
    ends = number_rows(parts["edge"], np.int64, width=2)
    check_rows(parts["edge"], len(ends), int(edges.sum()), "edge")
    is_outside = ((ends < 0) | (ends >= np.repeat(nodes, edges)[:, None])).any(axis=1)
    if is_outside.any():
        raise InputError(f"edge.csv, line {np.argmax(is_outside) + 1}: the graph has no such node.")
    starts = offsets(nodes)
    whole = simple_graph(
        range(starts[-1]),
        ends + np.repeat(starts[:-1], edges)[:, None],
        _attributes(parts, "node", int(starts[-1])),
        _attributes(parts, "edge", len(ends)),
        reading.changes,
        is_directed=len(nodes) == 1,  # the collections of many graphs list each undirected edge once
    )
    return _described(Batch(split_graph(replace(whole, point_columns=()), starts)), parts, reading)


def _counts(source: InputFile) -> np.ndarray:
    counts = number_rows(source, np.int64, width=1)[:, 0]
    if not len(counts) or counts.min() < 0:
        raise InputError(f"{source.path.name} must hold a count for each graph.")
    return counts


def _attributes(parts: Parts, element: str, rows: int) -> dict[str, np.ndarray]:
    """node-feat gives attr1, attr2 and so on, and a further file such as node_year gives year."""
    found: dict[str, np.ndarray] = {}
    for part, source in parts.items():
        if part.startswith((f"{element}-", f"{element}_")):
            prefix = part[len(element) + 1 :].replace("feat", "attr")
            columns = named_columns(source, prefix, rows, element)
            found |= (
                {prefix: columns[f"{prefix}1"]} if list(columns) == [f"{prefix}1"] != ["attr1"] else columns
            )
    return found


def _described(batch: Batch, parts: Parts, reading: Reading) -> Batch:
    """The batch with its tasks, its molecules' SMILES and its given split."""
    count = len(batch.graphs)
    tasks: dict[str, np.ndarray] = {}
    if "graph-label" in parts:
        columns = _columns(parts["graph-label"], count, reading)
        tasks = {f"label{i + 1}" if i else "label": column(cells) for i, cells in enumerate(columns)}
    if "mol" in parts:
        about = {cells[0]: cells[1:] for cells in _columns(parts["mol"], count + 1, reading)}
        texts = {name: about.pop(name) for name in ("smiles", "mol_id") if any(about.get(name, ()))}
        batch.columns = {name: np.array(cells, object) for name, cells in texts.items()}
        if "smiles" in texts:
            pairs = zip(batch.graphs, texts["smiles"], strict=True)
            batch.graphs = [replace(graph, smiles=smiles or None) for graph, smiles in pairs]
        names = [name for name in about if name not in ("smiles", "mol_id")]
        if len(names) == len(tasks):
            tasks = dict(zip(names, tasks.values(), strict=True))
    if len(tasks) == 1:
        [(batch.label_column, labels)] = tasks.items()
        batch.labels = labels.tolist() if labels.dtype == object else label_texts(labels)
    else:
        batch.columns |= tasks
    if count > 1 and any(part in parts for part in SPLITS):  # a single graph's split is of its nodes or edges
        batch.columns["split"] = _split(parts, count)
    return batch


def _columns(source: InputFile, rows: int, reading: Reading) -> list[list[str]]:
    """These files have empty cells, and an empty line is a graph without a label."""
    try:
        table = [row or [""] for row in csv.reader(StringIO(source.text(reading)))]
    except csv.Error as error:
        raise InputError(f"{source.path.name} is damaged ({error}).") from None
    while len(table) > rows and table[-1] == [""]:
        table.pop()
    check_rows(source, len(table), rows, "graph")
    if len(set(map(len, table))) > 1:
        raise InputError(f"the rows of {source.path.name} differ in length.")
    return [list(cells) for cells in zip(*table, strict=True)]


def _split(parts: Parts, count: int) -> np.ndarray:
    split = np.full(count, None)
    for part in filter(parts.__contains__, SPLITS):
        positions = number_rows(parts[part], np.int64, width=1)[:, 0]
        if np.any((positions < 0) | (positions >= count)):
            raise InputError(f"{parts[part].path.name} must number the graphs from 0 to {count - 1:,}.")
        split[positions] = part
    return split
