"""A line through a View, and the bars along it."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from emp_core.analysis.lasting import main_structure
from emp_core.analysis.memory import remembered
from emp_core.analysis.view import Cell, View
from emp_core.errors import InputError
from emp_core.features.summaries import Sampling
from emp_core.topology.barcode import Barcode
from emp_core.topology.cycles import representative

Bar = tuple[int, int]  # a degree, and a place in that degree's barcode, longest first
Stage = Literal["not born yet", "alive", "already dead"]

_ROUNDING = 1e-9


@dataclass(frozen=True)
class Line:
    """A line at `angle` degrees (0 to 90), `offset` to the left of the middle of the unit square."""

    angle: float = 45
    offset: float = 0.0

    def __post_init__(self) -> None:
        if not 0 <= self.angle <= 90:
            raise InputError(f"A slice's angle must be from 0 to 90 degrees, not {self.angle}.")

    @property
    def direction(self) -> np.ndarray:
        return np.sin(np.radians([90 - self.angle, self.angle]))  # exactly 0 for a row or a column

    @property
    def reach(self) -> float:
        """The largest offset at which the line still crosses the square."""
        return math.floor(500 * self.direction.sum() - 1) / 1000

    def ends(self) -> np.ndarray:
        """Where the line enters and leaves the square."""
        direction, offset = self.direction, min(max(self.offset, -self.reach), self.reach)
        foot = 0.5 + offset * direction[::-1] * [-1, 1]
        moving = direction > 0
        times = [
            ((0 - foot[moving]) / direction[moving]).max(),
            ((1 - foot[moving]) / direction[moving]).min(),
        ]
        return foot + np.outer(times, direction)


@dataclass(frozen=True)
class Row:
    """One slice of an EMP surface: the first function held at its threshold number `index`."""

    index: int

    @property
    def direction(self) -> np.ndarray:
        return np.array([0.0, 1.0])


@dataclass(frozen=True, eq=False)
class Slice:
    """The cells that a line crosses in turn, its steps, and the barcodes along it, by degree.

    `scale` has each step's place on the barcode's axis, and the axis's end: the `values` if there are any
    and they are not lopsided, and otherwise the `times`.
    """

    cells: list[Cell]
    times: np.ndarray  # at which the line enters each cell, and leaves the last
    values: np.ndarray | None  # along a Row: the second function's, at those times
    scale: np.ndarray
    points: np.ndarray  # the middle of each step, in the unit square
    barcodes: tuple[Barcode, ...]

    def steps(self, times: np.ndarray) -> np.ndarray:
        """The step that starts at each time. Past the end of the grid that is the number of steps."""
        return np.maximum(np.searchsorted(self.times, times + _ROUNDING, "right") - 1, 0)

    def spans(self, degree: int) -> np.ndarray:
        """(bars, 2): the steps at which bars are born and die."""
        return self.steps(self.barcodes[degree].intervals)

    def ranked(self, degree: int) -> np.ndarray:
        """The bars that are alive somewhere in the grid, those that look longest first."""
        spans = self.spans(degree)
        lengths = np.abs(np.diff(self.scale[spans], axis=1))[:, 0]
        return np.argsort(-lengths.round(12), kind="stable")[: np.count_nonzero(spans[:, 0] < spans[:, 1])]

    def last_alive(self, bar: Bar) -> int:
        return int(self.spans(bar[0])[bar[1], 1]) - 1

    def stage(self, bar: Bar, step: int) -> Stage:
        birth, death = self.spans(bar[0])[bar[1]]
        if step < birth:
            return "not born yet"
        return "alive" if step < death else "already dead"


def is_lopsided(thresholds: np.ndarray) -> bool:
    """Whether one step of many takes most of the range, so that an axis to scale would hide the others."""
    steps = np.abs(np.diff(thresholds))
    return len(steps) > 10 and steps.max() > steps.sum() / 2


def _ends(view: View, along: Line | Row) -> np.ndarray:
    if isinstance(along, Line):
        return along.ends()
    x = view.point((along.index, 0))[0]
    return np.array([[x, 0.0], [x, 1.0]])


def _barcode(view: View, along: Line | Row, degree: int) -> Barcode:
    return view.module.barcode(_ends(view, along)[0], along.direction, degree)


def _kept_barcode(view: View, along: Line | Row, degree: int) -> Barcode:
    """Its sorted cells serve only to find what a bar is made of, and are as large as the whole complex."""
    barcode = _barcode(view, along, degree)
    if not view.is_large:
        return barcode
    emptied = {name: each[:0].copy() for name, each in barcode.sweep._asdict().items() if np.ndim(each)}
    return replace(barcode, sweep=barcode.sweep._replace(**emptied))


def slice_of(view: View, along: Line | Row, cavities: bool = False) -> Slice:
    """With the barcodes of H0 and H1, and for `cavities` also that of H2."""
    return _with_cavities(view, along) if cavities else _slice(view, along)


@remembered
def _with_cavities(view: View, along: Line | Row) -> Slice:
    cut = _slice(view, along)
    return replace(cut, barcodes=(*cut.barcodes, _kept_barcode(view, along, 2)))


@remembered
def _slice(view: View, along: Line | Row) -> Slice:
    start, end = _ends(view, along)
    direction = along.direction
    length = float(np.linalg.norm(end - start))
    crossings = [
        (axis - at) / step
        for axis, at, step in zip(view.grid.unit_axes, start, direction, strict=True)
        if step
    ]
    times = np.sort(np.concatenate([[0.0, length], *crossings]).clip(0, length))
    times = times[np.append(True, np.diff(times) > _ROUNDING)]
    points = start + np.outer((times[:-1] + times[1:]) / 2, direction)
    values = None
    if isinstance(along, Row):
        values = Sampling(view.grid.oriented[-1]).ends * view.grid.signs[-1] + 0.0
    scale = times if values is None or is_lopsided(values) else values
    barcodes = tuple(_kept_barcode(view, along, degree) for degree in (0, 1))
    across, up = (
        axis.searchsorted(at, "right") - 1 for axis, at in zip(view.grid.unit_axes, points.T, strict=True)
    )
    cells = list(zip(across.clip(0).tolist(), up.clip(0).tolist(), strict=True))
    return Slice(cells, times, values, scale, points, barcodes)


def opening_line(view: View, cavities: bool = False) -> Line:
    """The diagonal if it runs far among the most lasting classes, and else the sweep through them."""
    found = main_structure(view, cavities)
    if found is None:
        return Line()
    lows, highs = found.cells / view.shape, (found.cells + 1) / view.shape
    on_diagonal = np.maximum(highs.min(axis=1) - lows.max(axis=1), 0).sum()
    extent = (np.subtract(found.last, found.first) + 1) / view.shape
    if on_diagonal >= extent[view.sweep] / 4:
        return Line()
    x, y = view.point(found.cell)
    return Line(90.0, round(0.5 - x, 3)) if view.sweep == 1 else Line(0.0, round(y - 0.5, 3))


def opening_step(view: View, along: Line | Row, cavities: bool = False) -> int:
    """One at which just the most lasting classes are alive, or else the middle of a longest bar."""
    cut, found = slice_of(view, along, cavities), main_structure(view, cavities)
    own = set(map(tuple, found.cells.tolist())) if found else set()
    if found and (steps := [step for step, cell in enumerate(cut.cells) if cell in own]):
        return min(steps, key=lambda step: abs(cut.cells[step][view.sweep] - found.cell[view.sweep]))
    for degree in range(len(cut.barcodes) - 1, 0, -1):
        if len(longest := cut.ranked(degree)):
            birth, death = cut.spans(degree)[longest[0]].tolist()
            return (birth + death - 1) // 2
    return len(cut.cells) - 1


@remembered
def members(view: View, along: Line | Row, bar: Bar) -> np.ndarray:
    """A bar's component as vertex positions, its cycle as rows of the edges, or its cavity's triangles."""
    degree, index = bar
    if view.is_large:
        return representative(_barcode(view, along, degree), index)
    return representative(slice_of(view, along, degree == 2).barcodes[degree], index)


def moment(view: View, along: Line | Row, step: int) -> str:
    """A step in words, by the thresholds that change along the line."""
    cell = slice_of(view, along).cells[step]
    return ", ".join(view.bound(axis, cell[axis]) for axis in (0, 1) if along.direction[axis] > 0)


def endless(view: View, along: Line | Row, degree: int) -> str:
    """What to say of a bar without a death. A growing scale fills every hole, if only past the grid."""
    grows = any(
        each.domain == "pair" and step for each, step in zip(view.functions, along.direction, strict=True)
    )
    return "Still alive where the grid ends" if degree and grows and view.cliques else "Never dies"


def story(view: View, along: Line | Row, bar: Bar) -> tuple[str, str]:
    """How a bar starts and how it ends, in plain text."""
    cut, (degree, index) = slice_of(view, along, bar[0] == 2), bar
    barcode, (birth, death) = cut.barcodes[degree], cut.spans(degree)[index]
    born = f"Created by {view.simplex(barcode.creators[index])} at {moment(view, along, birth)}"
    if np.isinf(barcode.deaths[index]):
        return born, endless(view, along, degree)
    where = f"at {moment(view, along, death)}" if death < len(cut.cells) else "after the line leaves the grid"
    return born, f"Killed by {view.simplex(barcode.killers[index])} {where}"


def loops(view: View, edges: np.ndarray) -> list[list[int]]:
    """A cycle, given as rows of the module's edges, as closed walks of vertex positions."""
    unused: dict[int, list[int]] = {}
    for u, v in view.module.edges[edges].tolist():
        unused.setdefault(u, []).append(v)
        unused.setdefault(v, []).append(u)
    walks = []
    for start in sorted(unused):
        walk = [start]
        while unused[walk[-1]]:
            walk.append(unused[walk[-1]].pop(0))
            unused[walk[-1]].remove(walk[-2])
        if len(walk) > 1:
            walks.append(walk)
    return walks


def spell(view: View, degree: int, chain: np.ndarray, most: int | None = None) -> str:
    """The nodes of a class in plain text, a cycle's in order, with at most `most` names a loop."""

    def listed(vertices: list[int], separator: str) -> str:
        names = view.names(vertices[:most])
        return separator.join(names if len(names) == len(vertices) else [*names, "…"])

    if degree == 0:
        return listed(chain.tolist(), ", ")
    if degree == 2:
        return f"{len(chain):,} triangles on {listed(np.unique(chain).tolist(), ', ')}"
    return "; ".join(listed(walk, " → ") for walk in loops(view, chain))
