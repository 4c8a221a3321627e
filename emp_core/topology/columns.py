"""Sparse vectors over Z/2, for kernels. A column holds the positions of its ones, in ascending order."""

import numpy as np

from emp_core.jit import inlined, inner_loop, kernel


@inlined
def add_into(a: np.ndarray, b: np.ndarray, total: np.ndarray) -> int:
    """Write the sum of two columns, and return its length."""
    i = j = size = 0
    while i < len(a) and j < len(b):
        left, right = a[i], b[j]
        total[size] = min(left, right)
        size += left != right
        i += left <= right
        j += right <= left
    for k in range(i, len(a)):
        total[size], size = a[k], size + 1
    for k in range(j, len(b)):
        total[size], size = b[k], size + 1
    return size


@inner_loop
def sum_into(starts: np.ndarray, members: np.ndarray, chosen: np.ndarray, scratch: np.ndarray) -> int:
    """Write the sum of some flattened columns into the first of two rows, and return its length."""
    size, row = 0, len(chosen) % 2
    for column in chosen:
        size = add_into(scratch[row, :size], members[starts[column] : starts[column + 1]], scratch[1 - row])
        row = 1 - row
    return size


@inlined
def rename_into(members: np.ndarray, name: np.ndarray, column: np.ndarray) -> None:
    """Write a column under new names for its members. Columns are short, or nearly sorted."""
    for i in range(len(members)):
        slot = i
        while slot > 0 and column[slot - 1] > name[members[i]]:
            column[slot] = column[slot - 1]
            slot -= 1
        column[slot] = name[members[i]]


@kernel
def add_columns(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    if len(a) == 0 or len(b) == 0:  # no column is ever changed, so it can be shared
        return a if len(a) else b
    total = np.empty(len(a) + len(b), np.int32)
    return total[: add_into(a, b, total)]


@kernel
def flatten(columns: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    starts = np.zeros(len(columns) + 1, np.int64)
    for i in range(len(columns)):
        starts[i + 1] = starts[i] + len(columns[i])
    members = np.empty(starts[-1], np.int32)
    for i in range(len(columns)):
        for k in range(len(columns[i])):
            members[starts[i] + k] = columns[i][k]
    return starts, members
