"""From the graphs of several files to one Dataset, with its notes."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import compress, groupby
from typing import Any

import numpy as np

from emp_core.data.building import MERGED, Changes, describe
from emp_core.data.coordinates import plain_axes
from emp_core.data.dataset import Dataset, LeftOut, check_size
from emp_core.data.graph import Element, Graph, is_numeric, measurements
from emp_core.data.readers import class_labels
from emp_core.data.readers.graph_columns import add_constant_attributes, table_of
from emp_core.data.readers.input_file import InputFile
from emp_core.data.readers.reading import Batch, Reading, quote, some
from emp_core.errors import InputError
from emp_core.progress import pulsed

MOST_NOTES = 30
UNLABELED = "It has no label."
GAPS = "Missing or infinite values, left as they are, so not usable as a function"


@dataclass
class Member:
    """One graph of the collection, and where it came from."""

    graph: Graph
    label: Any
    source: InputFile
    values: dict[str, Any] = field(default_factory=dict)  # its row of the table


class Collection:
    """The graphs read so far, within the limits."""

    def __init__(self) -> None:
        self.members: list[Member] = []
        self.label_column = "label"
        self._left_out: dict[int, Sequence[LeftOut]] = {}  # by the id of their file
        self._nodes = self._edges = 0

    def add(self, batch: Batch, source: InputFile) -> None:
        """A file's only graph takes the file's name, unless it is a named record of a table."""
        graphs = batch.graphs
        if len(graphs) == 1 and not (graphs[0].name and (batch.left_out or graphs[0].name in _cells(batch))):
            graphs = [replace(graphs[0], name=source.stem)]
        labels = batch.labels or [None] * len(graphs)
        members = [Member(graph, label, source) for graph, label in zip(pulsed(graphs), labels, strict=True)]
        for name, values in batch.columns.items():
            for member, value in zip(members, values.tolist(), strict=True):
                member.values[name] = value
        self.members += members
        self._left_out[id(source)] = batch.left_out
        if batch.label_column != "label":
            self.label_column = batch.label_column
        self._nodes += sum(graph.n_nodes for graph in graphs)
        self._edges += sum(graph.n_edges for graph in graphs)
        check_size(len(self.members), self._nodes, self._edges)

    def sort_like(self, sources: list[InputFile]) -> None:
        order = {id(source): i for i, source in enumerate(sources)}
        self.members.sort(key=lambda member: order[id(member.source)])

    def dataset(self, name: str, readings: Sequence[Reading], notes: list[str]) -> Dataset:
        examples = {member.graph.kind: member.source.name for member in reversed(self.members)}
        if len(examples) > 1:
            found = ", ".join(f"{file} ({kind})" for kind, file in examples.items())
            raise InputError(
                f"One collection cannot mix kinds of data: {found}. Load them apart, or set the kind."
            )
        notes = _reading_notes(readings) + notes
        texts = self._labels(any("label" in reading.roles.values() for reading in readings), notes)
        is_kept = [bool(text) for text in texts] if any(texts) else [True] * len(texts)
        members = list(compress(self.members, is_kept))
        graphs = [_with_plain_coordinates(member.graph) for member in pulsed(members)]
        if any(reading.changes[MERGED] for reading in readings):
            graphs = [_with_count(graph) for graph in pulsed(graphs)]
        labels = class_labels.as_array(list(filter(None, texts))) if any(texts) else None
        table = table_of([member.values for member in members])
        notes += gap_notes(graphs)
        data = Dataset(graphs, labels, notes, name, table, self.label_column, self._all_left_out(is_kept))
        add_constant_attributes(data)
        return data

    def _labels(self, has_label_column: bool, notes: list[str]) -> list[str]:
        """Each member's class, or an empty text."""
        labels = class_labels.as_written([member.label for member in self.members], notes)
        # When only a few files have a label of their own, those are titles and not classes.
        if not any(labels) or (not has_label_column and labels.count("") > len(labels) / 2):
            labels = class_labels.from_folders([member.source.path for member in self.members], notes)
        if any(labels) and "" in labels:
            first = self.members[labels.index("")]
            notes.append(
                f"Graphs without a class label, dropped: {labels.count(''):,}. "
                f"The first is {quote(first.graph.name or first.source.name)}."
            )
        return labels

    def _all_left_out(self, is_kept: list[bool]) -> list[LeftOut]:
        """The unread records and the graphs without a label, numbered through all the files."""
        unread_by_file = dict(self._left_out)
        records: list[LeftOut | None] = []  # None stands for a graph that is kept
        pairs = zip(self.members, is_kept, strict=True)
        for file, own in groupby(pairs, key=lambda pair: id(pair[0].source)):
            start = len(records)
            for member, kept in own:
                records.append(None if kept else LeftOut(0, member.graph.name, UNLABELED, member.graph))
            for record in unread_by_file.pop(file, ()):
                records.insert(start + record.position, record)
        return [replace(record, position=position) for position, record in enumerate(records) if record]


def _cells(batch: Batch) -> list[Any]:
    return [values[0] for values in batch.columns.values()]


def _with_plain_coordinates(graph: Graph) -> Graph:
    """A file's ages and populations do not place its nodes, unless the user says so."""
    if graph.point_columns is not None or graph.kind == "points":
        return graph
    measured = measurements(graph.node_attributes)
    return replace(graph, point_columns=()) if measured and not plain_axes(measured) else graph


def _with_count(graph: Graph) -> Graph:
    """Where nothing was merged, each edge has multiplicity 1."""
    if "count" in graph.edge_attributes:
        return graph
    return replace(graph, edge_attributes={**graph.edge_attributes, "count": np.ones(graph.n_edges)})


def _reading_notes(readings: Sequence[Reading]) -> list[str]:
    """Each note once, with its files named if it is not about them all."""
    files: dict[str, list[str]] = {}
    affected: dict[str, list[str]] = {}
    changes = Changes()
    for reading in readings:
        changes.update(reading.changes)
        for what, names in reading.affected.items():
            affected.setdefault(what, []).extend(names)
        for note in dict.fromkeys(reading.notes):
            files.setdefault(note, []).append(reading.file)
    notes = [
        note if len(names) == len(readings) else f"{some(names, 1)}: {note}" for note, names in files.items()
    ]
    if len(notes) > MOST_NOTES:
        notes[MOST_NOTES:] = [f"More notes on single files: {len(notes) - MOST_NOTES:,}."]
    notes += [f"{what}: {len(of):,}. The first is {quote(of[0])}." for what, of in affected.items() if of]
    return notes + describe(changes)


def gap_notes(graphs: Sequence[Graph]) -> list[str]:
    """Which attributes have missing values. Each note starts with `GAPS`."""
    return _gap_notes(graphs, "node") + _gap_notes(graphs, "edge")


def _gap_notes(graphs: Sequence[Graph], domain: Element) -> list[str]:
    arrays: dict[str, list[np.ndarray]] = {}
    for graph in pulsed(graphs):
        for name, values in graph.attributes(domain).items():
            if is_numeric(values):
                arrays.setdefault(name, []).append(values)
    total = sum(graph.n_nodes if domain == "node" else graph.n_edges for graph in graphs)
    lacking = {name: total - np.isfinite(np.concatenate(each)).sum() for name, each in arrays.items()}
    gaps = [f"{domain}:{name} ({count:,} of {total:,})" for name, count in lacking.items() if count]
    return [f"{GAPS}: {some(gaps, 8)}.{_first_gap(graphs, domain)}"] if gaps else []


def _first_gap(graphs: Sequence[Graph], domain: Element) -> str:
    for graph in graphs:
        for values in filter(is_numeric, graph.attributes(domain).values()):
            for place in np.flatnonzero(~np.isfinite(values))[:1]:
                nodes = [place] if domain == "node" else graph.edge_index[place].tolist()
                within = f" of {quote(graph.name)}" if len(graphs) > 1 and graph.name else ""
                return f" One is at {' to '.join(quote(graph.nodes[i]) for i in nodes)}{within}."
    return ""
