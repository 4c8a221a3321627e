"""Graded complexes as flat arrays, one or many at a time."""

from math import factorial
from typing import Any, NamedTuple

import numpy as np
from numba.extending import overload

from emp_core.jit import kernel

NEVER = 2**30  # the level, on every axis, of a cell that never enters
NO_FACES = np.empty((0, 0), np.int32)  # of vertices


class Complex(NamedTuple):
    """Cells by dimension, each with one grade per function, ascending.

    Grades are real numbers, or int32 levels: positions on a grid's axes. `faces[k]` has, for each cell of
    dimension k, the positions of its faces among the cells of dimension k - 1. With `cliques`, the cells
    above the edges are not listed yet, and each enters with its last edge.
    """

    grades: tuple[np.ndarray, ...]
    faces: tuple[np.ndarray, ...]
    cliques: bool

    @property
    def edges(self) -> np.ndarray:
        return self.faces[1]

    @property
    def sides(self) -> np.ndarray:
        """Each triangle's three edges."""
        return self.faces[2]

    @property
    def size(self) -> int:
        """The number of listed cells."""
        return sum(map(len, self.grades))

    def regraded(self, *grades: np.ndarray) -> "Complex":
        return self._replace(grades=grades)

    def vertices(self, dimension: int, cells: np.ndarray | slice = slice(None)) -> np.ndarray:
        """(cells, dimension + 1): the vertex positions of these cells of one dimension."""
        found = np.arange(len(self.grades[dimension]))[cells, None]
        for below in range(dimension, 0, -1):
            found = self.faces[below][found].reshape(len(found), found.shape[1] * (below + 1))
        return np.sort(found, axis=1)[:, :: factorial(dimension)]


def unit_complex(n_vertices: int, edges: np.ndarray, cliques: bool) -> Complex:
    """A graph as a complex in which every grade is 0."""
    grades = tuple(np.zeros((count, 2)) for count in (n_vertices, len(edges), 0))
    return Complex(grades, (NO_FACES, np.array(edges), np.empty((0, 3), np.int32)), cliques)


def single_offsets(cells: Complex) -> np.ndarray:
    """The offsets that make one complex a batch."""
    return np.array([[0, 0, 0], [len(grades) for grades in cells.grades]], np.int64)


def _cut(tables: tuple[np.ndarray, ...], first: np.ndarray, last: np.ndarray) -> tuple[np.ndarray, ...]:
    return tuple(table[start:stop] for table, start, stop in zip(tables, first, last, strict=True))


@overload(_cut, strict=False)
def _cut_in_kernel(tables: Any, first: Any, last: Any) -> Any:
    """A kernel cannot build a tuple in a loop, so this recurses, and the compiler unrolls it."""
    if len(tables) == 0:
        return lambda tables, first, last: ()
    return lambda tables, first, last: (
        (tables[0][first[0] : last[0]],) + _cut(tables[1:], first[1:], last[1:])  # noqa: RUF005
    )


@kernel
def part(batch: Complex, offsets: np.ndarray, index: int) -> Complex:
    """One complex of a batch. `offsets` has the first cell of each dimension in each."""
    first, last = offsets[index], offsets[index + 1]
    return Complex(_cut(batch.grades, first, last), _cut(batch.faces, first, last), batch.cliques)


@kernel
def _enter(values: np.ndarray, limits: np.ndarray, levels: np.ndarray, axis: int) -> None:
    for cell in range(len(values)):
        value, low, size = values[cell, axis], 0, len(limits)
        while size > 1:  # a binary search whose steps do not depend on the data, so that none is mispredicted
            half = size >> 1
            low += half * (limits[low + half - 1] < value)
            size -= half
        if size == 0 or limits[low] < value or value == np.inf or levels[cell, 0] == NEVER:
            levels[cell, :] = NEVER
        else:
            levels[cell, axis] = low


def to_levels(cells: Complex, limits: list[np.ndarray]) -> Complex:
    """Each cell's level on each axis: the first of that axis's ascending limits at or above its grade."""
    leveled = [np.zeros(grades.shape, np.int32) for grades in cells.grades]
    for grades, levels in zip(cells.grades, leveled, strict=True):
        for axis, ascending in enumerate(limits):
            _enter(grades, ascending, levels, axis)
    return cells.regraded(*leveled)


def to_ranks(cells: Complex) -> tuple[Complex, list[np.ndarray]]:
    """The complex on the grid of its own distinct grades, which loses nothing, and that grid's axes."""
    grades = np.concatenate(cells.grades)
    axes = [np.unique(column) for column in grades[np.isfinite(grades).all(axis=1)].T]
    return to_levels(cells, axes), axes


def from_levels(levels: np.ndarray, axes: list[np.ndarray]) -> np.ndarray:
    """The grades at these levels, and infinity for a cell that never enters."""
    columns = [
        np.append(axis, np.inf).take(level, mode="clip") for axis, level in zip(axes, levels.T, strict=True)
    ]
    return np.column_stack(columns)


def entering(cells: Complex) -> Complex:
    """A leveled complex without the cells that never enter."""
    grades, faces, place = [], [], None
    for levels, own in zip(cells.grades, cells.faces, strict=True):
        kept = np.flatnonzero(levels[:, 0] != NEVER)
        grades.append(levels[kept])
        faces.append(own if place is None else place[own[kept]])
        place = np.empty(len(levels), np.int32)
        place[kept] = np.arange(len(kept))
    return Complex(tuple(grades), tuple(faces), cells.cliques)


def triangle_vertices(edges: np.ndarray, sides: np.ndarray) -> np.ndarray:
    return np.sort(edges[sides].reshape(-1, 6), axis=1)[:, ::2]
