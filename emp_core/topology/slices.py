"""The barcodes of every row of a grid, for a batch of complexes."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from emp_core import limits, parallel
from emp_core.jit import inner_loop, kernel
from emp_core.topology.classes import FULL, Classes, new_classes
from emp_core.topology.cliques import check_triangles, fill_cliques, may_be_dense
from emp_core.topology.complexes import (
    NEVER,
    Complex,
    entering,
    one_of,
    one_row,
    part,
    rows_in_use,
    single_offsets,
)
from emp_core.topology.persistence import (
    BIRTH,
    DEATH,
    ROW,
    Sweep,
    slice_bars,
    sort_cells,
)
from emp_core.topology.tetrahedra import listed, listed_for, work_of

COUNT = 2  # the field of a tallied bar after BIRTH and DEATH
_NO_ROOM = -3  # for more bars


class Barcodes(NamedTuple):
    """Barcode k is bars[starts[k] : starts[k + 1]]: columns of birth and death, and a multiplicity.

    Bars come in order of death, and an endless one dies at the number of columns. Barcode 0 is empty.
    Equal rows of a graph share one barcode, and `of_row` has its number for each graph and row.
    """

    bars: np.ndarray
    starts: np.ndarray
    of_row: np.ndarray
    n_degrees: int  # barcode k is of degree k % n_degrees


@inner_loop
def _tally(found: np.ndarray, latest: np.ndarray, bars: np.ndarray, start: int) -> int:
    """Append bars that come in order of death, merging equal ones. `latest` is the last slot by birth."""
    end = start
    for bar in range(len(found)):
        birth, death = found[bar, BIRTH], found[bar, DEATH]
        if latest[birth] < start or bars[latest[birth], DEATH] != death:
            latest[birth], bars[end, BIRTH], bars[end, DEATH], bars[end, COUNT] = end, birth, death, 0
            end += 1
        bars[latest[birth], COUNT] += 1
    return end


class _Tables(NamedTuple):
    """Barcodes so far, and scratch space that all graphs of a batch share."""

    starts: np.ndarray
    latest: np.ndarray
    parent: np.ndarray
    found: np.ndarray
    counts: np.ndarray


@inner_loop
def _graph_barcodes(
    sweep: Sweep,
    top_degree: int,
    tables: _Tables,
    classes: Classes,
    bars: np.ndarray,
    count: int,
    of_row: np.ndarray,
    stop: np.ndarray,
) -> int:
    """Append the barcodes of the rows in which some cell enters. Returns the new `count`, if all fits."""
    starts, latest, parent, found, counts = tables
    of_row[:] = current = 0
    for cells in (sweep.vertices, sweep.edges, sweep.triangles, sweep.tetrahedra):
        for cell in range(len(cells)):
            of_row[cells[cell, ROW]] = 1
    for row in range(len(of_row)):
        if of_row[row] and not stop[0]:
            if not slice_bars(sweep, row, top_degree, parent, classes, found, counts, stop):
                return FULL
            current = count
            for degree in range(top_degree + 1):
                if starts[count] + counts[degree] > len(bars):
                    return _NO_ROOM
                starts[count + 1] = _tally(found[degree, : counts[degree]], latest, bars, starts[count])
                count += 1
        of_row[row] = current
    return count


@kernel
def _doubled(bars: np.ndarray, used: int) -> np.ndarray:
    larger = np.empty((2 * len(bars), 3), np.int32)
    for bar in range(used):
        for field in range(3):
            larger[bar, field] = bars[bar, field]
    return larger


@kernel
def _row_barcodes(
    batch: Complex,
    offsets: np.ndarray,
    top_degree: int,
    lunes: bool | None,
    limit: int,
    tables: _Tables,
    of_row: np.ndarray,
    stop: np.ndarray,
) -> tuple[np.ndarray, int, int]:
    """The degrees of a row are consecutive barcodes, and the first one's number stands for the row.

    Returns the bars, the number of barcodes, and that of a graph's triangles if it is past the limit.
    """
    most_cells, count = len(tables.parent), top_degree + 1
    classes = new_classes(most_cells, 2 * most_cells)
    bars = np.empty((4 * (offsets[-1, 0] + offsets[-1, 1]) + 1024, 3), np.int32)
    for graph in range(len(of_row)):
        filled = fill_cliques(part(batch, offsets, graph), batch.faces[1][:0], lunes, limit, stop)
        if batch.cliques and len(filled.faces[2]) > limit:
            return bars, count, len(filled.faces[2])
        sweep = sort_cells(filled, len(tables.latest))
        while True:
            after = _graph_barcodes(sweep, top_degree, tables, classes, bars, count, of_row[graph], stop)
            if after >= 0:
                break
            tables.latest[:] = -1
            if after == FULL:
                classes = new_classes(most_cells, 4 * len(classes.pool))
            else:
                bars = _doubled(bars, tables.starts[count])
        count = after
    return bars, count, 0


def _batch_barcodes(
    batch: Complex, offsets: np.ndarray, shape: tuple[int, int], top_degree: int, stop: np.ndarray
) -> Barcodes:
    """Here `of_row` is (graphs, rows), and has the number of the barcode of degree 0."""
    (n_rows, n_columns), sizes = shape, np.diff(offsets[:, : max(top_degree, 1) + 1], axis=0)
    most_cells, first = sizes.max() + 1, np.empty((len(sizes), n_rows), np.int64)
    tables = _Tables(
        np.zeros((top_degree + 1) * (first.size + 1) + 1, np.int64),
        np.full(n_columns, -1, np.int64),
        np.empty(most_cells, np.int32),
        np.empty((top_degree + 1, most_cells, 4), np.int32),
        np.empty(top_degree + 1, np.int64),
    )
    lunes = may_be_dense(offsets) if batch.cliques else None
    bars, count, triangles = _row_barcodes(
        batch, offsets, top_degree, lunes, limits.TRIANGLES, tables, first, stop
    )
    check_triangles(triangles)
    starts = tables.starts[: count + 1]
    return Barcodes(bars[: starts[-1]], starts, first, top_degree + 1)


def _joined(parts: Sequence[Barcodes], axis: int) -> Barcodes:
    """Barcodes of several graphs (axis 0), or of several rows (axis 1)."""
    firsts = np.cumsum([0, *(len(each.starts) - 1 for each in parts)])
    first_bars = np.cumsum([0, *(len(each.bars) for each in parts)])
    return Barcodes(
        np.concatenate([each.bars for each in parts]),
        np.concatenate([[0], *(each.starts[1:] + bar for each, bar in zip(parts, first_bars, strict=False))]),
        np.concatenate([each.of_row + first for each, first in zip(parts, firsts, strict=False)], axis),
        parts[0].n_degrees,
    )


def _any_barcodes(
    batch: Complex, offsets: np.ndarray, shape: tuple[int, int], top_degree: int, stop: np.ndarray
) -> Barcodes:
    """`_batch_barcodes`, which cannot list tetrahedra."""
    if top_degree < 2:
        return _batch_barcodes(batch, offsets, shape, top_degree, stop)
    solids = (listed(one_of(batch, offsets, graph), 2, stop) for graph in range(len(offsets) - 1))
    return _joined([_batch_barcodes(each, single_offsets(each), shape, 2, stop) for each in solids], 0)


def _shared_barcodes(cells: Complex, shape: tuple[int, int], top_degree: int, threads: int) -> Barcodes:
    """`_batch_barcodes` of one large complex. Threads take its rows in turn, as later ones cost more."""
    if cells.cliques:
        cells = entering(listed_for(cells, top_degree))

    def every_nth_row(first: int, stop: np.ndarray) -> Barcodes:
        n_rows, thinned = len(range(first, shape[0], threads)), [levels.copy() for levels in cells.grades]
        for levels in thinned:
            levels[:, 0] = (levels[:, 0] - first + threads - 1) // threads
            levels[levels[:, 0] >= n_rows] = NEVER
        return _any_barcodes(
            cells.regraded(*thinned), single_offsets(cells), (n_rows, shape[1]), top_degree, stop
        )

    found = _joined(
        parallel.kernels([partial(every_nth_row, first) for first in range(threads)], cells.size), 1
    )
    rows = np.argsort(np.arange(shape[0]) % threads, kind="stable")
    return found._replace(of_row=found.of_row[:, np.argsort(rows)])


def _row_by_row(batch: Complex, offsets: np.ndarray, shape: tuple[int, int], top_degree: int) -> Barcodes:
    """Where cells have several grades, each row is a complex of its own."""

    def barcodes(row: int, stop: np.ndarray) -> Barcodes:
        return _any_barcodes(one_row(batch, offsets, row), offsets, (1, shape[1]), top_degree, stop)

    rows = np.union1d(0, rows_in_use(batch))
    found = _joined(parallel.kernels([partial(barcodes, row) for row in rows], work_of(batch, top_degree)), 1)
    return found._replace(of_row=found.of_row[:, np.searchsorted(rows, np.arange(shape[0]), "right") - 1])


def row_barcodes(
    batch: Complex, offsets: np.ndarray, shape: tuple[int, int], degrees: tuple[int, ...]
) -> Barcodes:
    """The barcodes of a leveled batch on a grid of this shape. `of_row` is (graphs, degrees, rows)."""
    top_degree = int(max(degrees))
    batch = batch._replace(cliques=batch.cliques and top_degree > 0)
    largest = work_of(batch, 2) if top_degree == 2 else np.diff(offsets, axis=0).sum(axis=1).max()
    threads = min(parallel.cores_for(largest), shape[0])
    if batch.owners is not None:
        found = _row_by_row(batch, offsets, shape, top_degree)
    elif len(offsets) == 2 and threads > 1:
        found = _shared_barcodes(batch, shape, top_degree, threads)
    else:
        found = parallel.stoppable(_any_barcodes, batch, offsets, shape, top_degree, size=largest)
    return found._replace(of_row=found.of_row[:, None, :] + np.array(degrees)[:, None])


@kernel
def sum_over_living(bars: np.ndarray, starts: np.ndarray, weights: np.ndarray, out: np.ndarray) -> None:
    """For each barcode and column, add up the weights of the bars that are alive there."""
    for barcode in range(len(out)):
        total = out[barcode]
        for bar in range(starts[barcode], starts[barcode + 1]):
            span = total[bars[bar, BIRTH] : bars[bar, DEATH]]
            for column in range(len(span)):
                span[column] += weights[bar]


def betti_curves(barcodes: Barcodes, n_columns: int) -> np.ndarray:
    """(barcodes, columns): the number of bars alive."""
    out = np.zeros((len(barcodes.starts) - 1, n_columns))
    sum_over_living(barcodes.bars, barcodes.starts, barcodes.bars[:, COUNT].astype(float), out)
    return out
