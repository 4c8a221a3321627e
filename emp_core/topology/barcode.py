"""The barcode along one line through a bifiltration, with the simplices that start and end each bar."""

from dataclasses import dataclass, field

import numpy as np

from emp_core import parallel
from emp_core.topology.classes import Classes, new_classes
from emp_core.topology.complexes import Complex, to_ranks
from emp_core.topology.persistence import (
    BIRTH,
    CELL,
    CREATOR,
    DEATH,
    KILLER,
    Sweep,
    slice_bars,
    sort_cells,
)
from emp_core.topology.tetrahedra import listed_for


@dataclass(frozen=True, eq=False)
class Barcode:
    """Bars [birth, death), longest first. An endless bar has an infinite death and no killer."""

    degree: int
    births: np.ndarray
    deaths: np.ndarray
    creators: np.ndarray  # (bars, degree + 1) vertex positions
    killers: np.ndarray  # (bars, degree + 2) vertex positions, or -1
    sweep: Sweep = field(repr=False)
    bars: np.ndarray = field(repr=False)  # in the sweep's numbering, to find representatives

    def __len__(self) -> int:
        return len(self.births)

    @property
    def intervals(self) -> np.ndarray:
        return np.column_stack([self.births, self.deaths])


def _tables(sweep: Sweep) -> tuple[np.ndarray, ...]:
    return sweep.vertices, sweep.edges, sweep.triangles, sweep.tetrahedra


def reduce_sweep(sweep: Sweep, degree: int) -> tuple[np.ndarray, Classes]:
    """The bars of a sweep with one row, and the classes of its cells of that degree at the end."""
    n_cells = max(map(len, _tables(sweep)[: max(degree, 1) + 1]))
    found, counts = np.empty((degree + 1, n_cells + 1, 4), np.int32), np.empty(degree + 1, np.int64)
    parent, pool_size, had_room = np.empty(n_cells, np.int32), n_cells, False
    while not had_room:
        pool_size *= 4
        classes = new_classes(n_cells, pool_size)
        had_room = parallel.stoppable(
            slice_bars, sweep, 0, int(degree), parent, classes, found, counts, size=n_cells
        )
    return found[degree, : counts[degree]], classes


def sweep_by_time(cells: Complex, times: list[np.ndarray], degree: int) -> tuple[Sweep, Complex, np.ndarray]:
    """A sweep with one row, the leveled complex behind it, and the time of each column."""
    leveled, (_, axis) = to_ranks(cells.timed(times))
    leveled = listed_for(leveled, degree)
    return sort_cells(leveled, len(axis)), leveled, axis


def barcode_of(cells: Complex, times: list[np.ndarray], degree: int, shortest: float = 0.0) -> Barcode:
    """The barcode of a complex whose cells enter at these times, or never."""
    sweep, leveled, axis = sweep_by_time(cells, times, degree)
    bars, _ = reduce_sweep(sweep, degree)

    axis = np.append(axis, np.inf)
    lengths = axis[bars[:, DEATH]] - axis[bars[:, BIRTH]]
    bars = bars[np.lexsort((bars[:, BIRTH], -lengths))[: np.count_nonzero(lengths > shortest)]]
    ended = bars[:, KILLER] >= 0
    killers = np.full((len(bars), degree + 2), -1)
    creators = leveled.vertices(degree, _tables(sweep)[degree][bars[:, CREATOR], CELL])
    killers[ended] = leveled.vertices(degree + 1, _tables(sweep)[degree + 1][bars[ended, KILLER], CELL])
    return Barcode(degree, axis[bars[:, BIRTH]], axis[bars[:, DEATH]], creators, killers, sweep, bars)
