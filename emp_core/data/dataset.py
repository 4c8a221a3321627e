"""A collection of graphs, with what is known of each."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, overload

import numpy as np

from emp_core import limits
from emp_core.data.building import USUAL_MERGING, merged_by
from emp_core.data.graph import ELEMENTS, Element, Graph, WeightKind
from emp_core.data.steps import with_steps
from emp_core.data.type_names import type_name
from emp_core.errors import InputError

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class LeftOut:
    """A record of the input that is not among the graphs."""

    position: int  # among all the records, from 0
    name: str
    reason: str
    graph: Graph | None = None  # where the record was read, and lacks only a label


class Dataset(Sequence[Graph]):
    """Graphs, one label each or `None`, and notes on what was merged, dropped or assumed.

    `table` holds every per-graph column, and `label_column` names the one that the labels are.
    `left_out` lists the input's records that gave no graph, and `positions` places the others among them.
    An integer index gives a graph. A slice, a list of positions or a mask gives a smaller Dataset.
    """

    def __init__(
        self,
        graphs: Iterable[Graph],
        labels: Sequence[Any] | np.ndarray | None = None,
        notes: Iterable[str] = (),
        name: str = "",
        table: pd.DataFrame | Mapping[str, Any] | None = None,
        label_column: str = "label",
        left_out: Iterable[LeftOut] = (),
    ) -> None:
        self.graphs = tuple(graphs)
        self.left_out = tuple(left_out)
        try:
            self.labels = None if labels is None else np.asarray(labels)
        except ValueError:
            raise InputError("Each label must be one number or one name.") from None
        self.notes = list(notes)
        self.name = name
        self.options: dict[str, Any] = {}  # those given to `load`, so that new files can be read alike
        self.rows: np.ndarray | None = None  # of a slice, among the graphs that `load` gave
        if self.labels is not None and self.labels.shape != (len(self.graphs),):
            raise InputError(
                f"There must be one label per graph: got {len(self.graphs):,} graphs "
                f"and labels of shape {self.labels.shape}."
            )
        self.columns = _columns(table, len(self.graphs))
        self.label_column = None
        if self.labels is not None:
            self.label_column = _place_of_labels(self.columns, self.labels, label_column)
            self.columns.setdefault(self.label_column, self.labels)

    @classmethod
    def from_networkx(
        cls,
        graphs: Iterable[Any],
        labels: Sequence[Any] | np.ndarray | None = None,
        table: pd.DataFrame | Mapping[str, Any] | None = None,
        *,
        name: str = "",
    ) -> Dataset:
        """A collection from a list of graphs, or from one.

        They may be of networkx, igraph or PyTorch Geometric, or molecules, matrices or arrays of points.
        """
        from emp_core.data.readers import objects

        return objects.collect(graphs, objects.any_graph, labels, name, table)

    @classmethod
    def from_smiles(
        cls,
        texts: Iterable[Any],
        labels: Sequence[Any] | np.ndarray | None = None,
        table: pd.DataFrame | Mapping[str, Any] | None = None,
        *,
        name: str = "",
    ) -> Dataset:
        """From SMILES or RDKit molecules. One that is unreadable goes to `left_out`, with no label or row."""
        from emp_core.data.readers import objects

        return objects.collect(texts, objects.molecule, labels, name, table)

    @classmethod
    def from_matrices(
        cls,
        arrays: Iterable[Any],
        labels: Sequence[Any] | np.ndarray | None = None,
        table: pd.DataFrame | Mapping[str, Any] | None = None,
        *,
        name: str = "",
        weights: WeightKind | None = None,
    ) -> Dataset:
        """Graphs from adjacency, correlation or distance matrices: one, a list, or a stack of them.

        `weights` says "distances" or "similarities" where the diagonal does not.
        """
        from emp_core.data.readers import objects

        return objects.collect(arrays, objects.matrix, labels, name, table, weights=weights)

    @classmethod
    def from_points(
        cls,
        arrays: Iterable[Any],
        labels: Sequence[Any] | np.ndarray | None = None,
        table: pd.DataFrame | Mapping[str, Any] | None = None,
        *,
        name: str = "",
    ) -> Dataset:
        """Point clouds from arrays with a point in each row: one, a list, or a stack of them."""
        from emp_core.data.readers import objects

        return objects.collect(arrays, objects.cloud, labels, name, table)

    def __repr__(self) -> str:
        state = "unlabeled" if self.labels is None else "labeled"
        return f"Dataset({self.name!r}, {len(self)} graphs, {state})"

    def __len__(self) -> int:
        return len(self.graphs)

    def __iter__(self) -> Iterator[Graph]:
        return iter(self.graphs)

    @overload
    def __getitem__(self, index: int) -> Graph: ...

    @overload
    def __getitem__(self, index: slice | Sequence[int] | np.ndarray) -> Dataset: ...

    def __getitem__(self, index: Any) -> Graph | Dataset:
        if isinstance(index, int | np.integer):
            return self.graphs[index]
        chosen = np.arange(len(self))[index]
        labels = None if self.labels is None else self.labels[chosen]
        graphs = [self.graphs[i] for i in chosen]
        columns = {name: values[chosen] for name, values in self.columns.items()}
        data = Dataset(graphs, labels, self.notes, self.name, columns, self.label_column or "label")
        data.options, data.rows = dict(self.options), chosen if self.rows is None else self.rows[chosen]
        return data

    def with_graphs(self, graphs: Iterable[Graph]) -> Dataset:
        """The same labels, table and notes, for one other graph in the place of each."""
        label_column = self.label_column or "label"
        data = Dataset(graphs, self.labels, self.notes, self.name, self.columns, label_column, self.left_out)
        data.options, data.rows = dict(self.options), self.rows
        return data

    def with_column(self, name: str, values: Sequence[Any] | np.ndarray) -> Dataset:
        """The same data with one more column in its table, or with other values in one."""
        labels = values if name == self.label_column else self.labels
        table, label_column = self.columns | {name: values}, self.label_column or "label"
        data = Dataset(self.graphs, labels, self.notes, self.name, table, label_column, self.left_out)
        data.options, data.rows = dict(self.options), self.rows
        return data

    def merged(self, rule: str) -> Dataset:
        """The same data, with each repeated edge at the min, mean, sum or max of its records."""
        data = self.with_graphs([merged_by(graph, rule) for graph in self.graphs])
        data.notes = [note.replace(USUAL_MERGING, f"Measurements take their {rule}") for note in self.notes]
        data.options = with_steps(self.options, {"merge": rule})
        return data

    def windows(
        self,
        time: str | None = None,
        length: str | float | None = None,
        step: str | float | None = None,
        start: str | float | None = None,
    ) -> Dataset:
        """One graph with timed edges as a collection, with the records of one window in each graph.

        time: the edge attribute that says when. By default the first that is named like a time.
        length: such as "7D", "12h" or "1 month", or a number in the times' own unit. By default a round one.
        step: from one start to the next; by default the length. Under a shorter one the windows slide.
        start: of the first window, as a date or a number; by default the first record's time.
        """
        from emp_core.data.windows import cut

        return cut(self, time, length, step, start)

    @property
    def positions(self) -> np.ndarray:
        """Each graph's position among the records of the input, which include those left out."""
        records = np.arange(len(self) + len(self.left_out))
        return np.delete(records, [record.position for record in self.left_out])

    @property
    def table(self) -> pd.DataFrame:
        """One row per graph. It is a copy: to add a column, use `with_column`."""
        import pandas as pd

        return pd.DataFrame(self.columns, index=range(len(self)))

    def attribute_names(self, element: Element) -> list[str]:
        """Those that any graph has, in order of appearance."""
        return list(dict.fromkeys(name for graph in self.graphs for name in graph.attributes(element)))

    @cached_property
    def constant_attributes(self) -> dict[str, np.ndarray]:
        """Each graph's value of the attributes, such as `node:site`, that differ only between graphs."""
        found = {}
        for element, sizes in zip(ELEMENTS, self.sizes.T, strict=True):
            if len(self) < 2 or sizes.max() < 2 or all(graph.smiles for graph in self.graphs):
                continue
            for name in self.attribute_names(element):
                values = _one_value_each(graph.attributes(element).get(name) for graph in self.graphs)
                if values is not None:
                    found[f"{element}:{name}"] = values
        return found

    @cached_property
    def node_offsets(self) -> np.ndarray:
        """Where each graph's nodes start in an array over the whole collection, and the total."""
        return offsets([graph.n_nodes for graph in self.graphs])

    @cached_property
    def edge_offsets(self) -> np.ndarray:
        return offsets([graph.n_edges for graph in self.graphs])

    @cached_property
    def sizes(self) -> np.ndarray:
        """(graphs, 2): the numbers of nodes and of edges."""
        return np.column_stack([np.diff(self.node_offsets), np.diff(self.edge_offsets)])

    @cached_property
    def edge_index(self) -> np.ndarray:
        """Every graph's `edge_index`, end to end. Positions count from each graph's own first node."""
        return np.concatenate([np.empty((0, 2), np.int32), *(graph.edge_index for graph in self.graphs)])

    @cached_property
    def fingerprint(self) -> str:
        """A digest of the graphs' structure and numbers and of the table, for cache keys."""
        digest = hashlib.sha256(b"".join(graph.fingerprint for graph in self.graphs))
        columns = {name: values.tolist() for name, values in self.columns.items()}
        digest.update(repr((self.label_column, columns)).encode())
        return digest.hexdigest()


def _columns(table: pd.DataFrame | Mapping[str, Any] | None, rows: int) -> dict[str, np.ndarray]:
    if table is None:
        return {}
    if not hasattr(table, "items"):
        raise InputError(f"table must be a DataFrame or a dict of columns, not {type_name(table)}.")
    columns = {str(name): np.array(values) for name, values in table.items()}
    for name, values in columns.items():
        if values.shape != (rows,):
            raise InputError(
                f"The table must have one row per graph: got {rows:,} graphs, "
                f"and the column {name!r} has shape {values.shape}."
            )
    return columns


def _one_value_each(arrays: Iterable[np.ndarray | None]) -> np.ndarray | None:
    """Each array's only value, unless one has several or all have the same."""
    values = []
    for array in arrays:
        present = set() if array is None else {value if value == value else None for value in array.tolist()}
        if len(present) > 1:
            return None
        values.append(next(iter(present), None))
    distinct = set(values) - {None}
    if len(distinct) < 2:
        return None
    return np.array(values, object if any(isinstance(value, str) for value in distinct) else float)


def _place_of_labels(columns: Mapping[str, np.ndarray], labels: np.ndarray, name: str) -> str:
    """`name`, unless the table has another column of that name, which must not be lost."""
    while name in columns and not _same(columns[name], labels):
        name += "_"
    return name


def _same(one: np.ndarray, other: np.ndarray) -> bool:
    return all(a == b or (a != a and b != b) for a, b in zip(one.tolist(), other.tolist(), strict=True))


def offsets(sizes: Sequence[int] | np.ndarray) -> np.ndarray:
    starts = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=starts[1:])
    return starts


def check_size(graphs: int = 0, nodes: int = 0, edges: int = 0) -> None:
    advice = "Use a sample of the data."
    limits.check_limit("graphs", graphs, limits.GRAPHS, advice)
    limits.check_limit("nodes", nodes, limits.NODES, advice)
    limits.check_limit("edges", edges, limits.EDGES, advice)


def as_dataset(graphs: Iterable[Any]) -> Dataset:
    return graphs if isinstance(graphs, Dataset) else Dataset.from_networkx(graphs)
