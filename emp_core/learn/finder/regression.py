"""Ridge regression: quickly on many overlapping folds, and exactly on one training set."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from emp_core import progress
from emp_core.learn.finder.outputs import known_mean
from emp_core.learn.folds import Split

_QUICK_PATTERNS, _EXACT_PATTERNS = 4, 30  # of gaps, that each regression solves apart
_JITTER = 1e-4


def _patterns(outputs: np.ndarray, most: int) -> list[tuple[np.ndarray, list[int]]]:
    """Each mask of rows that is known in some columns, with those columns.

    Past `most` masks, all columns are solved at once, and a gap counts as its column's mean.
    """
    is_known = ~np.isnan(outputs)
    found: dict[bytes, list[int]] = {}
    for column, mask in enumerate(is_known.T):
        found.setdefault(mask.tobytes(), []).append(column)
    if len(found) > most:
        return [(is_known.any(axis=1), list(range(outputs.shape[1])))]
    return [(is_known[:, columns[0]], columns) for columns in found.values()]


def _parts(folds: Sequence[Split]) -> list[np.ndarray]:
    """The fewest disjoint sets of graphs that make up every training set."""
    rows = np.unique(np.concatenate([train for train, _ in folds]))
    is_inside = np.column_stack([np.isin(rows, train) for train, _ in folds])
    _, part_of = np.unique(is_inside, axis=0, return_inverse=True)
    return [rows[part_of == part] for part in range(part_of.max() + 1)]


class FoldedRidge:
    """Ridge regressions on several lists of folds, prepared once for any number of sets of points.

    A training set is a union of a few parts, so its normal equations are sums of theirs. Lists that share
    a part or a training set share that work. A prediction depends on its own training set's outputs alone.
    """

    def __init__(self, outputs: np.ndarray, lists: Sequence[Sequence[Split]]) -> None:
        self.parts: list[np.ndarray] = []
        self.tests: list[list[tuple[int, np.ndarray]]] = []  # for each list, its folds' fits and test rows
        numbers: dict[bytes, int] = {}
        fits: dict[tuple[int, ...], int] = {}
        for folds in lists:
            own = {numbers.setdefault(part.tobytes(), len(numbers)): part for part in _parts(folds)}
            self.parts += [part for number, part in own.items() if number >= len(self.parts)]
            unions = [tuple(sorted(n for n, part in own.items() if part[0] in train)) for train, _ in folds]
            own_fits = [fits.setdefault(union, len(fits)) for union in unions]
            self.tests.append([(fit, test) for fit, (_, test) in zip(own_fits, folds, strict=True)])
        self.members = np.array([np.isin(range(len(self.parts)), union) for union in fits], float)

        self.is_known, self.filled = ~np.isnan(outputs), np.nan_to_num(outputs)
        self.counts = np.maximum(self._sums([self.is_known[part].sum(axis=0) for part in self.parts]), 1)
        self.means = self._sums([self.filled[part].sum(axis=0) for part in self.parts]) / self.counts
        self.patterns = _patterns(outputs, _QUICK_PATTERNS)

    def _sums(self, of_parts: Sequence[np.ndarray]) -> np.ndarray:
        return np.tensordot(self.members, np.array(of_parts), 1)

    def _weights(self, points: np.ndarray, penalties: Sequence[float]) -> np.ndarray:
        """(penalties, fits, coordinates, outputs)."""
        size = points.shape[1]
        weights = np.empty((len(penalties), len(self.members), size, self.filled.shape[1]))
        for is_used, columns in self.patterns:
            parts = [part[is_used[part]] for part in self.parts]
            blocks = [(points[part], np.ix_(part, columns)) for part in parts]
            grams = self._sums([block.T @ block for block, _ in blocks])
            products = self._sums([block.T @ self.filled[own] for block, own in blocks])
            totals = self._sums([block.T @ self.is_known[own] for block, own in blocks])
            rows = self.members @ [len(part) for part in parts]
            per_known = rows[:, None] / self.counts[:, columns]  # undoes the pull of gaps toward the mean
            sides = (products - totals * self.means[:, None, columns]) * per_known[:, None]
            diagonals, added = np.einsum("fii->fi", grams), 0.0
            for number, penalty in enumerate(penalties):
                diagonals += penalty - added
                weights[number][..., columns], added = np.linalg.solve(grams, sides), penalty
        return weights

    def predict(self, points: np.ndarray, penalties: Sequence[float]) -> Iterator[np.ndarray]:
        """For each list, (penalties, graphs, outputs) on its folds' test graphs, fold after fold."""
        weights = self._weights(points, penalties)
        for tests in self.tests:
            yield np.hstack([points[test] @ weights[:, fit] + self.means[fit] for fit, test in tests])


def _solve(matrix: np.ndarray, sides: np.ndarray) -> np.ndarray:
    return cho_solve(cho_factor(matrix.T, overwrite_a=True, check_finite=False), sides, check_finite=False)


def kernel_ridge(
    kernel: np.ndarray, landmarks: np.ndarray, outputs: np.ndarray, train: np.ndarray, penalty: float
) -> np.ndarray:
    """(landmarks, outputs): `kernel @ this` estimates the outputs, less their mean on `train`."""
    own = outputs[train]
    patterns, centered = _patterns(own, _EXACT_PATTERNS), np.nan_to_num(own - known_mean(own))
    for is_used, columns in patterns:  # undoes the pull of gaps toward the mean
        centered[:, columns] *= is_used.sum() / np.maximum((~np.isnan(own[:, columns])).sum(axis=0), 1)
    weights = np.zeros((len(landmarks), outputs.shape[1]))
    if np.isin(train, landmarks).all():
        for is_used, columns in patterns:
            progress.report(0.0)
            marks = np.searchsorted(landmarks, train[is_used])
            matrix = kernel[train[is_used]].take(marks, axis=1).astype(float)
            matrix.flat[:: len(marks) + 1] += penalty
            weights[marks[:, None], columns] = _solve(matrix, centered[is_used][:, columns])
        return weights

    known = kernel[train].astype(float)
    whole = known.T @ known + penalty * (kernel[landmarks] + _JITTER * np.eye(len(landmarks)))
    sides = known.T @ centered
    for is_used, columns in patterns:
        progress.report(0.0)
        gaps = known[~is_used]
        weights[:, columns] = _solve(whole - gaps.T @ gaps, sides[:, columns])
    return weights
