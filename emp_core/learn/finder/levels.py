"""A collection reduced to what its coarse grids need: the edges, and where each node and edge enters."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from emp_core import limits
from emp_core.data.dataset import Dataset, offsets
from emp_core.features.grid import Grid
from emp_core.learn import plain
from emp_core.learn.finder.betti_grids import fill_grids


class Axis(NamedTuple):
    """The number of the threshold at which each node and each edge enters under one function."""

    nodes: np.ndarray
    edges: np.ndarray
    size: int


@dataclass(frozen=True, eq=False)
class Levels:
    """Each function is placed on its axis once, and then serves all of its pairs."""

    sizes: np.ndarray  # (graphs, 2): nodes and edges
    edge_index: np.ndarray
    axes: dict[str, Axis] = field(default_factory=dict)

    @classmethod
    def of(cls, data: Dataset, grids: Iterable[Grid] = ()) -> Self:
        levels = cls(data.sizes, data.edge_index)
        for grid in grids:
            levels.place(data, grid)
        return levels

    def place(self, data: Dataset, grid: Grid) -> None:
        """Add the axis of a grid of one node or edge function."""
        [name], [size] = grid.functions, grid.shape
        nodes, edges = (
            each[:, -1].astype(np.int8) for each in grid.leveled(data, cliques=False)[0].grades[:2]
        )
        self.axes[name] = Axis(nodes, edges, size)

    def only(self, names: Iterable[str]) -> Self:
        return replace(self, axes={name: self.axes[name] for name in names if name in self.axes})

    def grids(self, names: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """For one or two functions, each graph's Betti numbers and counts of entering cells, flattened."""
        columns = self.axes[names[-1]]
        whole = Axis(np.zeros_like(columns.nodes), np.zeros_like(columns.edges), 1)
        rows = self.axes[names[0]] if len(names) == 2 else whole
        betti, counts = np.zeros((2, len(self.sizes), 2, rows.size, columns.size), np.float32)
        levels = (rows.nodes, columns.nodes, rows.edges, columns.edges)
        fill_grids(
            offsets(self.sizes[:, 0]), offsets(self.sizes[:, 1]), self.edge_index, *levels, betti, counts
        )
        return betti.reshape(len(betti), -1), counts.reshape(len(counts), -1)

    def to_plain(self) -> plain.Arrays:
        """The axes are numbered in their order."""
        arrays = {"sizes": self.sizes, "edges": self.edge_index}
        for number, axis in enumerate(self.axes.values()):
            arrays |= plain.under(number, {"nodes": axis.nodes, "edges": axis.edges})
        return arrays

    @classmethod
    def from_plain(cls, arrays: Mapping[str, np.ndarray], grids: Sequence[Grid]) -> Self:
        """Everything is checked, since the kernel checks no index."""
        sizes = plain.array(arrays, "sizes", "i", (None, 2)).astype(np.int64)
        plain.require(((sizes >= 0) & (sizes <= limits.EDGES)).all(), "A graph's size is impossible.")
        n_nodes, n_edges = sizes.sum(axis=0).tolist()
        edges = plain.array(arrays, "edges", "i", (n_edges, 2))
        plain.require(((edges >= 0) & (edges < np.repeat(*sizes.T)[:, None])).all(), "An edge has no end.")

        def levels(name: str, count: int, size: int) -> np.ndarray:
            values = plain.positions(arrays, name, size)
            plain.require(len(values) == count, f"The array {name!r} has the wrong length.")
            return values.astype(np.int8)

        axes = {}
        for number, grid in enumerate(grids):
            [name], [size] = grid.functions, grid.shape
            nodes = levels(f"{number}/nodes", n_nodes, size)
            axes[name] = Axis(nodes, levels(f"{number}/edges", n_edges, size), size)
        return cls(sizes, np.ascontiguousarray(edges, np.int32), axes)
