"""A collection of graphs, with optional class labels."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, overload

import numpy as np

from emp_core import limits
from emp_core.data.building import Changes, describe, from_networkx
from emp_core.data.graph import Element, Graph
from emp_core.errors import InputError


class Dataset(Sequence[Graph]):
    """Graphs, one label each or `None`, and notes on what was merged, dropped or assumed.

    An integer index gives a graph. A slice, a list of positions or a mask gives a smaller Dataset.
    """

    def __init__(
        self,
        graphs: Iterable[Graph],
        labels: Sequence[Any] | np.ndarray | None = None,
        notes: Iterable[str] = (),
        name: str = "",
    ) -> None:
        self.graphs = tuple(graphs)
        try:
            self.labels = None if labels is None else np.asarray(labels)
        except ValueError:
            raise InputError("Each label must be one number or one name.") from None
        self.notes = list(notes)
        self.name = name
        if self.labels is not None and self.labels.shape != (len(self.graphs),):
            raise InputError(
                f"There must be one label per graph: got {len(self.graphs):,} graphs "
                f"and labels of shape {self.labels.shape}."
            )

    @classmethod
    def from_networkx(
        cls, graphs: Iterable[Any], labels: Sequence[Any] | np.ndarray | None = None, name: str = ""
    ) -> Dataset:
        """A collection from a list of networkx graphs, or from one."""
        if isinstance(graphs, Graph) or hasattr(graphs, "adj"):
            graphs = [graphs]
        if isinstance(graphs, str) or not isinstance(graphs, Iterable):
            raise InputError(f"Expected a Dataset or a list of graphs, not {type(graphs).__name__}.")
        changes = Changes()
        converted = [graph if isinstance(graph, Graph) else from_networkx(graph, changes) for graph in graphs]
        data = cls(converted, labels, describe(changes), name)
        check_size(len(data), data.node_offsets[-1], data.edge_offsets[-1])
        return data

    def __repr__(self) -> str:
        return f"Dataset({self.name!r}, {len(self)} graphs, {'un' * (self.labels is None)}labeled)"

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
        return Dataset([self.graphs[i] for i in chosen], labels, self.notes, self.name)

    def attribute_names(self, element: Element) -> list[str]:
        """Those that any graph has, in order of appearance."""
        return list(dict.fromkeys(name for graph in self.graphs for name in graph.attributes(element)))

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
        """A digest of the graphs' structure and numbers and of the labels, for cache keys."""
        digest = hashlib.sha256(b"".join(graph.fingerprint for graph in self.graphs))
        digest.update(repr(None if self.labels is None else self.labels.tolist()).encode())
        return digest.hexdigest()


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
