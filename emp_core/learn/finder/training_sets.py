"""The sets of graphs that the finder learns from, each with the inner folds that guide its choices."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce

import numpy as np

from emp_core.learn.folds import Split
from emp_core.learn.splits import Splits
from emp_core.learn.task import Task
from emp_core.limits import check_limit

MOST_OUTER = 200
MOST_INNER = 10
_ENOUGH = 4  # inner folds; fewer would train on too small a part


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """No choice made for it reads a label outside `train`."""

    train: np.ndarray
    test: np.ndarray
    inner: list[Split]

    @cached_property
    def scored(self) -> np.ndarray:
        """The graphs that the inner folds hold out, fold after fold."""
        return np.concatenate([test for _, test in self.inner])

    @property
    def seen(self) -> np.ndarray:
        """The graphs that the inner folds train or test on."""
        return np.unique(np.concatenate([side for fold in self.inner for side in fold]))


def _merged(folds: Sequence[Split]) -> list[Split]:
    """At most MOST_INNER folds, each made of consecutive ones. None if two folds test the same graph."""
    tested = np.concatenate([test for _, test in folds])
    if len(np.unique(tested)) < len(tested):
        return []
    runs = np.array_split(np.arange(len(folds)), min(len(folds), MOST_INNER))
    return [
        (reduce(np.intersect1d, (folds[i][0] for i in run)), np.concatenate([folds[i][1] for i in run]))
        for run in runs
    ]


def _inner_folds(
    task: Task, splits: Splits, outer: list[Split], train: np.ndarray, enough: int
) -> list[Split]:
    """The outer folds, cut down to the training set. They hold out the same groups, even unnamed ones."""
    cut = [(np.intersect1d(inside, train), np.intersect1d(outside, train)) for inside, outside in outer]
    usable = [(inside, outside) for inside, outside in cut if len(inside) and len(outside)]
    if len(usable) >= enough:
        return usable
    within_one_group = replace(splits, groups=None)
    return splits.inner(task, train) or within_one_group.inner(task, train) or [(train, train)]


def training_sets(task: Task, splits: Splits, nested: bool = True) -> list[TrainingSet]:
    """First the set behind the leaderboard and the final model, then if `nested` one for each outer fold.

    A single test set stays out of the leaderboard too, so that it can still judge a pair chosen there.
    """
    outer = _merged(splits.folds)
    enough = _ENOUGH if isinstance(splits.setting, str) else 2  # the caller's own folds cannot be cut anew
    if len(splits.folds) == 1:
        inner = _inner_folds(task, splits, outer, splits.folds[0][0], enough)
    else:
        used = np.unique(np.concatenate([side for fold in splits.folds for side in fold]))
        inner = _inner_folds(task, splits, outer, used, 2)
    sets = [TrainingSet(task.labeled, task.labeled[:0], inner)]
    if nested:
        advice = "Each is a search of its own, so use fewer, as split='group:COLUMN' does."
        check_limit("folds for the pair finder", len(splits.folds), MOST_OUTER, advice)
        for train, test in splits.folds:
            sets.append(TrainingSet(train, test, _inner_folds(task, splits, outer, train, enough)))
    return sets
