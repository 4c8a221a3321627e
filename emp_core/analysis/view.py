"""One graph on one grid: what the figures of a bifiltration are drawn from."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np

from emp_core.analysis import spelling
from emp_core.analysis.memory import Remembering, remembered
from emp_core.data.building import as_graph
from emp_core.data.dataset import Dataset
from emp_core.errors import check_whole
from emp_core.features.grid import Grid
from emp_core.functions.registry import Function, Named, parse
from emp_core.functions.suitable import degrees_of
from emp_core.topology.complexes import single_offsets, to_levels
from emp_core.topology.slices import Barcodes, betti_curves, row_barcodes

Cell = tuple[int, int]

LARGE_CELLS = 200_000  # from here a figure takes seconds, and hundreds of megabytes while it is made


class View(Remembering):
    """A graph's bifiltration on a grid, with cell (i, j) at (i / m, j / n) in the unit square.

    With three functions in the grid, the first is held at its threshold number `layer`.
    """

    def __init__(self, graph: Any, grid: Grid, cliques: bool = True, layer: int = 0) -> None:
        self.graph, self.grid, self.cliques, self.layer = as_graph(graph), grid, cliques, layer
        super().__init__(("view", self.graph.fingerprint, grid.digest, cliques, layer))
        self.module = grid.unit_bifiltration(self.graph, cliques, layer)
        self.axes = grid.axes[-2:]
        self.shape: Cell = (grid.shape[-2], grid.shape[-1])
        self.functions = [parse(name) for name in grid.functions[-2:]]
        self._spelled = list(map(spelling.exactly, self.functions, self.axes))

    @classmethod
    def of(cls, graph: Any, first: Named, second: Named, resolution: int = 50, cliques: bool = True) -> View:
        """A single graph, on a grid fitted to it alone."""
        graph = as_graph(graph)
        return cls(graph, Grid.fit([graph], (first, second), resolution), cliques)

    def __repr__(self) -> str:
        return f"View({self.graph!r}, {' x '.join(self.grid.functions)})"

    @property
    def is_large(self) -> bool:
        return self.module.cells.size > LARGE_CELLS

    @cached_property
    def degrees(self) -> tuple[int, ...]:
        """Those in which this graph can have homology."""
        return degrees_of(Dataset([self.graph]), self.grid.functions, self.cliques)

    @property
    def sweep(self) -> int:
        """The axis along which lasting means most: a scale, an image's shade, or an edge function."""

        def claim(function: Function) -> int:
            if self.graph.kind == "image" and function.base not in ("node:x", "node:y", "node:z"):
                return 3 if function.domain == "pair" else 2
            return {"pair": 3, "edge": 1}.get(function.domain, 0)

        return 0 if claim(self.functions[0]) > claim(self.functions[1]) else 1

    @remembered
    def barcodes(self, sweep: int, degree: int) -> Barcodes:
        """The bars along the axis `sweep`, at each threshold of the other."""
        leveled, (rows, columns) = to_levels(self.module.cells_for(degree), self.grid.unit_axes), self.shape
        if sweep == 0:
            leveled, rows, columns = leveled.transposed(), columns, rows
        return row_barcodes(leveled, single_offsets(leveled), (rows, columns), (degree,))

    @remembered
    def betti(self, degree: int) -> np.ndarray:
        barcodes = self.barcodes(self.sweep, degree)
        curves = betti_curves(barcodes, self.shape[self.sweep])[barcodes.of_row[0, 0]].astype(np.int64)
        return curves if self.sweep == 1 else np.ascontiguousarray(curves.T)

    def point(self, cell: Cell) -> tuple[float, float]:
        """The middle of a cell in the unit square."""
        for index, size in zip(cell, self.shape, strict=True):
            check_whole("A cell's index", index, 0, size - 1)
        return (cell[0] + 0.5) / self.shape[0], (cell[1] + 0.5) / self.shape[1]

    def cell_at(self, point: Iterable[float]) -> Cell:
        """The cell that holds a point of the unit square, or the nearest one."""
        i, j = (
            max(0, int(np.searchsorted(axis, at, "right")) - 1)
            for axis, at in zip(self.grid.unit_axes, point, strict=True)
        )
        return i, j

    def title(self, axis: int) -> str:
        return self.functions[axis].short_title

    def bound(self, axis: int, index: int) -> str:
        """One threshold as a condition, such as `Degree ≤ 3`."""
        return f"{self.functions[axis].condition} {self._spelled[axis][index]}"

    def describe(self, cell: Cell) -> str:
        return f"{self.bound(0, cell[0])}, {self.bound(1, cell[1])}"

    def names(self, vertices: Iterable[int]) -> list[str]:
        return [str(self.graph.captions[vertex]) for vertex in vertices]

    def simplex(self, vertices: np.ndarray) -> str:
        """A simplex in words, from its vertex positions, which may be padded with -1."""
        names = self.names(vertices[vertices >= 0])
        return f"{('node', 'edge', 'triangle', 'tetrahedron')[len(names) - 1]} {' – '.join(names)}"
