"""A small kernel ridge regression, for the lesson on choosing a pair."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from emp_core.learn.columns import spread_out
from emp_core.learn.folds import Split

LANDMARKS = 128
COLUMNS = 1_000  # neighbors on a fine grid are so alike that these give nearly the same distances
PENALTY = 0.5
_JITTER = 1e-4  # equal graphs make the landmarks' kernel singular
_DIGITS = 9  # differences below this are rounding, and must not decide an order


class Fit(NamedTuple):
    """Leave-one-out results within each set of training graphs, and the first set's predictions."""

    accuracy: np.ndarray
    loss: np.ndarray  # the mean squared error, which settles equal accuracies
    predicted: np.ndarray


def embed(features: np.ndarray, seed: int) -> np.ndarray:
    """Centered coordinates whose inner products approximate exp(-distance), by Nyström's method.

    Square roots keep the largest graphs' counts from drowning out the rest. No label is used.
    """
    varying = np.flatnonzero((features != features[0]).any(axis=0))
    points = np.sqrt(np.abs(features.take(spread_out(varying, COLUMNS), axis=1)))
    if points.size == 0:
        return np.zeros((len(features), 1))
    points -= points.mean(axis=0)
    squares = np.einsum("ij,ij->i", points, points)
    marks = np.random.default_rng(seed).permutation(len(points))[:LANDMARKS]
    distances = np.maximum(squares[:, None] + squares[marks] - 2 * points @ points[marks].T, 0)
    kernel = np.exp(-np.sqrt(distances / (2 * squares.mean() or 1.0)))
    root = np.linalg.cholesky(kernel[marks] + _JITTER * np.eye(len(marks)))
    return (kernel - kernel.mean(axis=0)) @ np.linalg.inv(root).T


def leave_one_out(points: np.ndarray, truth: np.ndarray, folds: Sequence[Split]) -> Fit:
    """For each fold, predict every training graph from the others. Held-out labels are never read."""
    gram = points.T @ points + PENALTY * np.eye(points.shape[1])
    accuracies, losses, predictions = [], [], []
    for train, test in folds:
        inside, outside, labels = points[train], points[test], truth[train]
        targets = labels[:, None] == np.arange(labels.max() + 1)
        shares = targets.mean(axis=0)
        centered = targets - shares
        weights = inside @ np.linalg.inv(gram - outside.T @ outside)
        leverage = np.einsum("ij,ij->i", weights, inside)[:, None]
        guesses = (inside @ (weights.T @ centered) - leverage * centered) / (1 - leverage)
        predictions.append((guesses + shares).round(_DIGITS).argmax(axis=1))
        accuracies.append((predictions[-1] == labels).mean())
        losses.append(((guesses - centered) ** 2).mean())
    return Fit(np.array(accuracies), np.round(losses, _DIGITS), predictions[0].astype(np.int32))
