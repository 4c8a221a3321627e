"""What comparing needs: the mean features of a group of graphs, and one grid for two pairs of functions."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from emp_core import progress
from emp_core.data.dataset import Dataset
from emp_core.errors import InputError
from emp_core.features.filling import Features, fill
from emp_core.features.grid import Grid
from emp_core.functions.registry import parse

_PART = 256  # graphs


def in_parts(data: Dataset, doing: str) -> Iterator[Dataset]:
    """A few graphs at a time, so that memory does not grow with the collection."""
    if len(data) == 0:
        raise InputError("There are no graphs to compare.")
    for start in range(0, len(data), _PART):
        progress.report(start / len(data), doing)
        yield Dataset(data.graphs[start : start + _PART])


def mean_features(data: Dataset, features: Features, n_jobs: int | None = None) -> np.ndarray:
    total, done = np.zeros(features.shape), 0
    for part in in_parts(data, "Computing features"):
        with progress.stage(done / len(data), (done + len(part)) / len(data)):
            total += fill(part, features, n_jobs).sum(axis=0)
        done += len(part)
    return total / len(data)


def same_axes(first: Grid, second: Grid) -> list[bool]:
    """For each axis, whether both grids have the same function and thresholds on it."""
    pairs = zip(first.functions, second.functions, first.oriented, second.oriented, strict=True)
    return [one == other and np.array_equal(ours, theirs) for one, other, ours, theirs in pairs]


def on_shared_scales(grid: Grid, other: Grid) -> Grid:
    """`grid`, but with the other's axis where both have the same distance and the other's runs further."""
    oriented, reaches = list(grid.oriented), list(grid.reaches)
    for axis, (ours, theirs) in enumerate(zip(grid.functions, other.functions, strict=True)):
        is_shared = ours == theirs and grid.scale == other.scale and parse(ours).domain == "pair"
        if is_shared and other.oriented[axis][-1] > oriented[axis][-1]:
            oriented[axis], reaches[axis] = other.oriented[axis], other.reaches[axis]
    return replace(grid, oriented=tuple(oriented), reaches=tuple(reaches))


def stretched(grid: Grid, other: Grid) -> tuple[Grid, list[np.ndarray]]:
    """`grid` with the shape that it shares with `other`, and the own threshold behind each new one.

    Where the axes differ, they have no unit in common. Both then get the larger number of thresholds, at
    0, 1/m .. (m - 1)/m, and the shorter one repeats its own evenly.
    """
    oriented, reaches, behind = [], [], []
    for axis, same in enumerate(same_axes(grid, other)):
        size = max(grid.shape[axis], other.shape[axis])
        own = (2 * np.arange(size) + 1) * grid.shape[axis] // (2 * size)
        oriented.append(grid.oriented[axis] if same else np.arange(size) / size)
        reaches.append(grid.reaches[axis][own])
        behind.append(grid.axes[axis][own])
    return replace(grid, oriented=tuple(oriented), reaches=tuple(reaches)), behind
