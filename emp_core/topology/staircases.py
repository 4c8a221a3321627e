"""Every grade of every cell, where cells have several. Files need them, and no computation does."""

import numpy as np

from emp_core import limits, progress
from emp_core.topology.complexes import (
    NEVER,
    Complex,
    from_levels,
    one_row,
    rows_in_use,
    single_offsets,
    to_ranks,
)


def spelled_out(cells: Complex) -> Complex:
    """The same complex, in which a cell's own grades tell where it is in, with no look at its faces."""
    leveled, axes = to_ranks(cells)
    rows, offsets = rows_in_use(leveled), single_offsets(leveled)
    limits.check_rows(len(rows), offsets[-1].sum())
    columns = [np.full(count, NEVER) for count in offsets[-1]]
    steps = [[np.empty((0, 3), np.int64)] for _ in columns]
    for done, row in enumerate(rows):
        progress.report(done / len(rows), "Listing grades")
        for dimension, levels in enumerate(one_row(leveled, offsets, row).grades):
            sooner = np.flatnonzero(levels[:, 1] < columns[dimension])
            steps[dimension].append(np.column_stack([sooner, np.full_like(sooner, row), levels[sooner, 1]]))
            columns[dimension] = levels[:, 1]
    grades, owners = [], []
    for found, last in zip(steps, columns, strict=True):
        never = np.flatnonzero(last == NEVER)
        table = np.concatenate([*found, np.column_stack([never, np.full((len(never), 2), NEVER)])])
        table = table[np.argsort(table[:, 0], kind="stable")]
        grades.append(from_levels(table[:, 1:], axes))
        owners.append(table[:, 0].astype(np.int32))
    return Complex(tuple(grades), cells.faces, cells.cliques, tuple(owners))
