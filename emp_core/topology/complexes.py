"""Graded complexes as flat arrays, one or many at a time."""

from collections.abc import Sequence
from math import factorial
from typing import Any, NamedTuple

import numpy as np
from numba.extending import overload

from emp_core.jit import kernel

NEVER = 2**30  # the level, on every axis, of a cell that never enters
NO_FACES = np.empty((0, 0), np.int32)  # of vertices
_SEARCHES = 64


class Complex(NamedTuple):
    """Cells by dimension, each with one grade per function, ascending.

    Grades are real numbers, or int32 levels: positions on a grid's axes. `faces[k]` has, for each cell of
    dimension k, the positions of its faces among the cells of dimension k - 1. With `cliques`, the cells
    above the edges are not listed yet, and each enters with its last edge. Tetrahedra are listed only for H2.

    With `owners`, a cell may have several grades: `owners[k]` ascends, and has the cell of each row of
    `grades[k]`. A cell is in where one of its grades is reached and its faces are in. Kernels take no such
    complex, but its rows one by one.
    """

    grades: tuple[np.ndarray, ...]
    faces: tuple[np.ndarray, ...]
    cliques: bool
    owners: tuple[np.ndarray, ...] | None = None

    @property
    def edges(self) -> np.ndarray:
        return self.faces[1]

    @property
    def sides(self) -> np.ndarray:
        """Each triangle's three edges."""
        return self.faces[2]

    @property
    def size(self) -> int:
        """The number of listed grades."""
        return sum(map(len, self.grades))

    def n_cells(self, dimension: int) -> int:
        if self.owners is None or len(self.owners[dimension]) == 0:
            return len(self.grades[dimension])
        return int(self.owners[dimension][-1]) + 1

    def entries(self, times: Sequence[np.ndarray]) -> list[np.ndarray]:
        """When each cell enters, given when each grade is reached."""
        if self.owners is None:
            return list(times)
        found: list[np.ndarray] = []
        for dimension, (own, owners) in enumerate(zip(times, self.owners, strict=True)):
            below = found[-1] if found else own[:0]
            found.append(_earliest(own, owners, self.n_cells(dimension), self.faces[dimension], below))
        return found

    def holds(self, reached: Sequence[np.ndarray]) -> list[np.ndarray]:
        """Whether each cell is in, given whether each grade is reached."""
        return [~absent for absent in self.entries([~each for each in reached])]

    def timed(self, times: Sequence[np.ndarray]) -> "Complex":
        """The same cells in a single row, with one time each."""
        grades = tuple(np.column_stack([np.zeros_like(each), each]) for each in times)
        return Complex(grades, self.faces, self.cliques)

    def up_to_triangles(self) -> "Complex":
        return Complex(self.grades[:3], self.faces[:3], self.cliques, self.owners and self.owners[:3])

    def with_no_tetrahedra(self) -> "Complex":
        owners = self.owners and (*self.owners, self.owners[0][:0])
        faces = *self.faces, np.empty((0, 4), np.int32)
        return Complex((*self.grades, self.grades[0][:0]), faces, self.cliques, owners)

    def transposed(self) -> "Complex":
        return self.regraded(*(grades[:, ::-1].copy() for grades in self.grades))

    def regraded(self, *grades: np.ndarray) -> "Complex":
        return self._replace(grades=grades)

    def vertices(self, dimension: int, cells: np.ndarray | slice = slice(None)) -> np.ndarray:
        """(cells, dimension + 1): the vertex positions of these cells of one dimension."""
        found = np.arange(self.n_cells(dimension))[cells, None]
        for below in range(dimension, 0, -1):
            found = self.faces[below][found].reshape(len(found), found.shape[1] * (below + 1))
        return np.sort(found, axis=1)[:, :: factorial(dimension)]


@kernel
def _earliest(
    times: np.ndarray, owners: np.ndarray, n_cells: int, faces: np.ndarray, face_times: np.ndarray
) -> np.ndarray:
    found = np.empty(n_cells, times.dtype)
    for grade, cell in enumerate(owners):
        is_first = grade == 0 or owners[grade - 1] != cell
        found[cell] = times[grade] if is_first else min(found[cell], times[grade])
    for cell in range(len(faces)):
        for corner in range(faces.shape[1]):
            found[cell] = max(found[cell], face_times[faces[cell, corner]])
    return found


def unit_complex(n_vertices: int, edges: np.ndarray, cliques: bool) -> Complex:
    """A graph as a complex in which every grade is 0."""
    grades = tuple(np.zeros((count, 2)) for count in (n_vertices, len(edges), 0))
    return Complex(grades, (NO_FACES, np.array(edges), np.empty((0, 3), np.int32)), cliques)


def single_offsets(cells: Complex) -> np.ndarray:
    """The offsets that make one complex a batch."""
    return np.array([[0, cells.n_cells(dimension)] for dimension in range(len(cells.grades))]).T.copy()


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
    assert batch.owners is None
    return Complex(_cut(batch.grades, first, last), _cut(batch.faces, first, last), batch.cliques, None)


def one_of(batch: Complex, offsets: np.ndarray, index: int) -> Complex:
    """`part` outside kernels, where a cell may have several grades."""
    first, last = offsets[index], offsets[index + 1]
    faces = _cut(batch.faces, first, last)
    if batch.owners is None:
        return Complex(_cut(batch.grades, first, last), faces, batch.cliques)
    starts, ends = (np.array(list(map(np.searchsorted, batch.owners, cells))) for cells in (first, last))
    owners = tuple(
        own - np.int32(cell) for own, cell in zip(_cut(batch.owners, starts, ends), first, strict=True)
    )
    return Complex(_cut(batch.grades, starts, ends), faces, batch.cliques, owners)


@kernel
def _in_row(
    levels: np.ndarray,
    owners: np.ndarray,
    row: int,
    faces: np.ndarray,
    below: np.ndarray,
    offsets: np.ndarray,
) -> np.ndarray:
    """`offsets` has two columns: each graph's first face, and its first cell."""
    found = np.full((offsets[-1, 1], 2), NEVER, np.int32)
    for grade, cell in enumerate(owners):
        if levels[grade, 0] <= row:
            found[cell, 1] = min(found[cell, 1], levels[grade, 1])
    for graph in range(len(offsets) - 1):
        for cell in range(offsets[graph, 1], offsets[graph + 1, 1]):
            column = found[cell, 1]
            for corner in range(faces.shape[1]):
                column = max(column, below[offsets[graph, 0] + faces[cell, corner], 1])
            found[cell, 0], found[cell, 1] = NEVER if column == NEVER else 0, column
    return found


def one_row(batch: Complex, offsets: np.ndarray, row: int) -> Complex:
    """A row of a leveled batch with several grades a cell, as the only row of a batch with one."""
    assert batch.owners is not None
    found: list[np.ndarray] = []
    for dimension, (levels, owners) in enumerate(zip(batch.grades, batch.owners, strict=True)):
        below, starts = found[-1] if found else levels, offsets[:, [dimension - 1, dimension]].copy()
        found.append(_in_row(levels, owners, int(row), batch.faces[dimension], below, starts))
    return Complex(tuple(found), batch.faces, batch.cliques)


def rows_in_use(leveled: Complex) -> np.ndarray:
    """The rows in which some grade lies."""
    rows = np.concatenate([levels[:, 0] for levels in leveled.grades])
    return np.flatnonzero(np.bincount(rows[rows != NEVER]))


@kernel
def _enter(values: np.ndarray, limits: np.ndarray, levels: np.ndarray, axis: int) -> None:
    """Binary searches, many in step: none mispredicts a branch, or waits for another's reading of memory."""
    own, lows = np.empty(_SEARCHES), np.empty(_SEARCHES, np.uint64)
    for first in range(0, len(values), _SEARCHES):
        count, size = min(_SEARCHES, len(values) - first), len(limits)
        for i in range(count):
            own[i], lows[i] = values[first + i, axis], 0
        while size > 1:
            half = np.uint64(size >> 1)
            later = limits[half - np.uint64(1) :]
            for i in range(count):
                lows[i] += half * np.uint64(later[lows[i]] < own[i])
            size -= size >> 1
        for i in range(count):
            if size == 0 or limits[lows[i]] < own[i] or own[i] == np.inf or levels[first + i, 0] == NEVER:
                levels[first + i, :] = NEVER
            else:
                levels[first + i, axis] = lows[i]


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
