"""A small kernel ridge regression, for the lesson on choosing a pair."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from emp_core.learn.folds import Split

PENALTY = 0.5
_DIGITS = 9  # differences below this are rounding, and must not decide an order


class Fit(NamedTuple):
    """Leave-one-out results within each set of training graphs, and the first set's predictions."""

    accuracy: np.ndarray
    loss: np.ndarray  # the mean squared error, which settles equal accuracies
    predicted: np.ndarray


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
