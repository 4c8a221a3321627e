"""Which simplex bounds each GRIL value, and so how the value moves with the grades.

A value is the width at which some simplex crosses a side of one of the worm's four regions. Where
several cross at once, grades are lowered by tiny distinct amounts, which leaves one: its gradient is
that of a smooth piece which meets there.
"""

from dataclasses import dataclass

import numpy as np

from emp_core.topology.complexes import Complex, from_levels, to_ranks
from emp_core.topology.gril.landscapes import landscapes
from emp_core.topology.gril.worms import sides_of
from emp_core.topology.modules import module_of
from emp_core.topology.tetrahedra import listed_for

_NUDGE = 1e-8  # of the largest coordinate


@dataclass(frozen=True, eq=False)
class GrilGradient:
    """GRIL values, (centers, ranks), and their derivatives, (centers, ranks, 2).

    `slopes[c, k, axis]` is the derivative of `values[c, k]` with respect to that axis's grade of the
    cell `cells[c, k, axis]`. All other derivatives are 0. A grade that a cell has from one of its faces
    is put down to that face. `stoppers[c, k]` has the vertices of the bounding simplex, padded with -1.
    """

    values: np.ndarray
    cells: np.ndarray
    slopes: np.ndarray
    stoppers: np.ndarray

    def pull_back(self, weights: np.ndarray, n_cells: int) -> np.ndarray:
        """(cells, 2): the gradient of sum(weights * values) with respect to the grades."""
        pulled = self.slopes * np.asarray(weights)[..., None]
        sums = [
            np.bincount(self.cells[..., axis].ravel(), pulled[..., axis].ravel(), n_cells) for axis in (0, 1)
        ]
        return np.column_stack(sums)[:n_cells]


def _untie(cells: Complex, size: float) -> Complex:
    """Lower each grade by its own amount, except that one which a cell has from a face stays with it.

    The amounts rise with the cells' numbers. Shuffled ones would fill a plateau with tiny holes.
    """
    random = np.random.default_rng(0)
    lowered = [grades - size * np.sort(random.random(grades.shape), axis=0) for grades in cells.grades]
    for dimension, faces in enumerate(cells.faces[1:], 1):
        is_own = cells.grades[dimension] > cells.grades[dimension - 1][faces].max(axis=1)
        latest_face = lowered[dimension - 1][faces].max(axis=1)
        lowered[dimension] = np.maximum(np.where(is_own, lowered[dimension], -np.inf), latest_face)
    return cells.regraded(*lowered)


def _nearest(coordinates: np.ndarray, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each target, the first cell with the nearest coordinate, and how far off it is."""
    values, first = np.unique(coordinates, return_index=True)
    above = np.searchsorted(values, targets).clip(max=len(values) - 1)
    below = (above - 1).clip(min=0)
    nearest = np.where(targets - values[below] <= values[above] - targets, below, above)
    return first[nearest], np.abs(values[nearest] - targets)


def gril_gradient(
    cells: Complex, values: np.ndarray, centers: np.ndarray, degree: int, ell: int, worm: str
) -> GrilGradient:
    """The gradient of `values`, which are the landscapes of `cells` at `centers`."""
    owners, slopes = np.zeros((*values.shape, 2), np.int64), np.zeros((*values.shape, 2))
    most_corners = max(degree + 2, 3)
    stoppers = np.full((*values.shape, most_corners), -1)
    positive = values > 0
    if not positive.any():
        return GrilGradient(values, owners, slopes, stoppers)

    grades = np.concatenate(cells.grades)
    untied = _untie(cells, _NUDGE * max(np.abs(grades[np.isfinite(grades)]).max(), np.abs(centers).max()))
    leveled, axes = to_ranks(untied)
    leveled = listed_for(leveled, degree)
    widths = landscapes(module_of(leveled, axes, degree), centers, values.shape[1], ell, worm)[positive]
    points = centers[np.nonzero(positive)[0]]

    # Removed edges bound nothing, but a triangle's coordinate may still be theirs.
    grades = np.concatenate([*untied.grades[:2], *(from_levels(each, axes) for each in leveled.grades[2:])])
    best, crossing, slope = (
        np.full(len(widths), np.inf),
        np.zeros(len(widths), np.int64),
        np.zeros((len(widths), 2)),
    )
    for normal, offsets in sides_of(ell, worm):
        used = np.flatnonzero(normal)
        targets = points[:, used].sum(axis=1) + np.outer(offsets, widths)
        for offset, cell, miss in zip(offsets, *_nearest(grades[:, used].sum(axis=1), targets), strict=True):
            closer = miss < best
            best[closer], crossing[closer], slope[closer] = (
                miss[closer],
                cell[closer],
                np.divide(normal, offset),
            )

    slopes[positive] = slope
    owners[positive] = np.column_stack(
        [_nearest(grades[:, axis], grades[crossing, axis])[0] for axis in (0, 1)]
    )
    simplices = np.concatenate(
        [
            np.pad(
                leveled.vertices(dimension), [(0, 0), (0, most_corners - 1 - dimension)], constant_values=-1
            )
            for dimension in range(len(leveled.grades))
        ]
    )
    stoppers[positive] = simplices[crossing]
    return GrilGradient(values, owners, slopes, stoppers)
