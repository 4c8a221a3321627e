"""Sparse vectors over Z/2, for kernels. A column holds the positions of its ones, in ascending order."""

import numpy as np

from emp_core.jit import kernel
from emp_core.topology.complexes import NEVER


@kernel
def add_columns(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    if len(a) == 0 or len(b) == 0:  # no column is ever changed, so it can be shared
        return a if len(a) else b
    total = np.empty(len(a) + len(b), np.int32)
    i = j = size = 0
    while i < len(a) or j < len(b):
        left, right = a[i] if i < len(a) else NEVER, b[j] if j < len(b) else NEVER
        total[size] = min(left, right)
        size += left != right
        i += left <= right
        j += right <= left
    return total[:size]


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
