"""Metrics, each as one mark per graph whose mean is the score.

A mark is the score plus the graph's influence on it. So the marks' spread gives the standard error of any
metric, and of the difference between two predictors. For the ROC AUC this is DeLong's method.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from emp_core import text

Marks = Callable[[np.ndarray, np.ndarray], np.ndarray]


def _significant(value: float, digits: int) -> str:
    """With its last zeros, so that 2.60 lines up with 2.19."""
    if not 1e-4 <= abs(value) < 1e7:
        return text.number(value, digits)
    return f"{value:.{max(0, digits - 1 - math.floor(math.log10(abs(value))))}f}"


@dataclass(frozen=True)
class Metric:
    """`marks(truth, predicted)` is all NaN where the graphs leave the score undefined.

    A metric that `ranks` takes the members of one class and their scores for it. Another metric of classes
    takes true and predicted class positions, and a metric of numbers takes true and predicted numbers.
    """

    name: str
    title: str
    help: str
    marks: Marks
    for_classes: bool = True
    ranks: bool = False
    sign: int = 1  # -1 where lower is better
    is_percent: bool = False

    def show(self, value: float | None) -> str:
        if value is None or np.isnan(value):
            return "undefined"
        if self.is_percent:
            return f"{value:.1%}"
        return f"{value:.3f}" if self.sign > 0 else _significant(value, 3)

    def show_error(self, error: float) -> str:
        """An error or a difference. Between percentages it is in points."""
        if self.is_percent and not np.isnan(error):
            return f"{100 * error:.1f}"
        return self.show(error) if self.sign > 0 or np.isnan(error) else _significant(error, 2)

    def show_change(self, change: float, error: float) -> str:
        """Such as `+2.1 ± 0.8 points`, or `-0.31 ± 0.052`."""
        both = f"{'-' if change < 0 else '+'}{self.show_error(abs(change))} ± {self.show_error(error)}"
        return f"{both} points" if self.is_percent else both


def _undefined(truth: np.ndarray) -> np.ndarray:
    return np.full(len(truth), np.nan)


def _accuracy(truth: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    return (truth == predicted).astype(float)


def _balanced_accuracy(truth: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    _, own, sizes = np.unique(truth, return_inverse=True, return_counts=True)
    if len(sizes) < 2:
        return _undefined(truth)
    right = _accuracy(truth, predicted)
    recalls = np.bincount(own, right) / sizes
    return recalls.mean() + (right - recalls[own]) * len(truth) / (len(sizes) * sizes[own])


def _share_below(scores: np.ndarray, others: np.ndarray) -> np.ndarray:
    """For each score, the share of `others` below it. A tie counts half."""
    others = np.sort(others)
    return (np.searchsorted(others, scores) + np.searchsorted(others, scores, "right")) / (2 * len(others))


def _roc_auc(is_member: np.ndarray, scores: np.ndarray) -> np.ndarray:
    inside, outside = scores[is_member], scores[~is_member]
    if not len(inside) or not len(outside):
        return _undefined(scores)
    beaten = _share_below(inside, outside)
    area, marks = beaten.mean(), np.empty(len(scores))
    marks[is_member] = (beaten - area) / len(inside)
    marks[~is_member] = (1 - _share_below(outside, inside) - area) / len(outside)
    return area + len(scores) * marks


def _average_precision(is_member: np.ndarray, scores: np.ndarray) -> np.ndarray:
    if is_member.all() or not is_member.any():
        return _undefined(scores)
    _, level, sizes = np.unique(-scores, return_inverse=True, return_counts=True)
    hits, taken = np.bincount(level, is_member), np.cumsum(sizes)
    precisions = np.cumsum(hits) / taken
    mean = hits @ precisions / hits.sum()

    def from_here_down(values: np.ndarray) -> np.ndarray:
        return np.cumsum(values[::-1])[::-1][level]

    # A graph counts in the precision of every member that scores no higher than it does.
    influence = is_member * (precisions[level] - mean + from_here_down(hits / taken))
    influence -= from_here_down(hits * precisions / taken)
    return mean + influence * len(scores) / hits.sum()


def _rmse(truth: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    squares = (truth - predicted) ** 2
    root = np.sqrt(squares.mean())
    return root + (squares - squares.mean()) / (2 * root or 1.0)


def _mae(truth: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    return np.abs(truth - predicted)


def _r2(truth: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    if np.ptp(truth) == 0:
        return _undefined(truth)
    squares, spreads = (truth - predicted) ** 2, (truth - truth.mean()) ** 2
    unexplained = squares.mean() / spreads.mean()
    return 1 - unexplained - (squares - unexplained * spreads) / spreads.mean()


METRICS = {
    metric.name: metric
    for metric in (
        Metric("accuracy", "accuracy", "The share of graphs put in their class.", _accuracy, is_percent=True),
        Metric(
            "balanced_accuracy",
            "balanced accuracy",
            "The mean of the classes' own accuracies.",
            _balanced_accuracy,
            is_percent=True,
        ),
        Metric(
            "roc_auc",
            "ROC AUC",
            "How often a graph of a class scores higher for it than a graph of another. Chance is 0.5.",
            _roc_auc,
            ranks=True,
        ),
        Metric(
            "average_precision",
            "average precision",
            "How pure the top of the ranking for a class is. Chance is that class's share.",
            _average_precision,
            ranks=True,
        ),
        Metric(
            "rmse",
            "RMSE",
            "The root mean squared error, in the target's units. Lower is better.",
            _rmse,
            for_classes=False,
            sign=-1,
        ),
        Metric(
            "mae",
            "MAE",
            "The mean absolute error, in the target's units. Lower is better.",
            _mae,
            for_classes=False,
            sign=-1,
        ),
        Metric("r2", "R²", "The share of the target's variance that is explained.", _r2, for_classes=False),
    )
}


def standard_error(marks: np.ndarray, groups: np.ndarray | None = None) -> np.ndarray:
    """Of the mean along the last axis. Graphs of one group count as one observation."""
    count = marks.shape[-1]
    deviations = marks - marks.mean(axis=-1, keepdims=True)
    if groups is not None:
        order = np.argsort(groups, kind="stable")
        starts = np.unique(groups[order], return_index=True)[1]
        deviations = np.add.reduceat(deviations[..., order], starts, axis=-1)
    independent = deviations.shape[-1]
    if independent < 2:
        return np.full(marks.shape[:-1], np.nan)
    return np.sqrt((deviations**2).sum(axis=-1) * independent / (independent - 1)) / count
