"""Scores of held-out predictions, and the errors of their differences."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import ndtri, stdtrit

from emp_core.learn.metrics import Metric, standard_error
from emp_core.learn.splits import Splits
from emp_core.learn.task import Task, defined_mean

_LEAST_FOLDS = 3  # for their spread to say anything


def _widened_error(marks: np.ndarray, groups: np.ndarray) -> float:
    """With few groups the error is itself unsure. Student's t widens it, so that it covers as much."""
    widening = stdtrit(len(np.unique(groups)) - 1, 0.975) / ndtri(0.975)
    return float(standard_error(marks, groups) * widening)


@dataclass(frozen=True, eq=False)
class Score:
    """One predictor's score by one metric. `a - b` is their difference, fold by fold and graph by graph."""

    splits: Splits
    by_fold: np.ndarray  # NaN where a fold leaves it undefined
    marks: np.ndarray  # of every fold's test graphs, end to end
    is_pooled: bool

    def __sub__(self, other: "Score") -> "Score":
        return Score(self.splits, self.by_fold - other.by_fold, self.marks - other.marks, self.is_pooled)

    @property
    def value(self) -> float:
        return defined_mean(self.marks if self.is_pooled else self.by_fold)

    @cached_property
    def error(self) -> float:
        """The largest of the standard errors from the spread of the graphs, of the groups and of the folds.

        Each misses what another sees. The last is widened, as folds share graphs (Nadeau and Bengio 2003).
        """
        folds, groups = self.splits.folds, self.splits.groups
        is_defined = ~np.isnan(self.marks)
        if not is_defined.any():
            return float("nan")
        rows = np.concatenate([test for _, test in folds])[is_defined]
        error = _widened_error(self.marks[is_defined], rows)
        if groups is not None:
            error = float(np.fmax(error, _widened_error(self.marks[is_defined], groups[rows])))
        scores = self.by_fold[~np.isnan(self.by_fold)]
        if self.is_pooled or len(scores) < _LEAST_FOLDS:
            return error
        trained, tested = (sum(map(len, side)) for side in zip(*folds, strict=True))
        return float(np.fmax(error, scores.std(ddof=1) * np.sqrt(1 / len(scores) + tested / trained)))


def score_of(task: Task, splits: Splits, outputs: list[np.ndarray], metric: Metric) -> Score:
    """The mean over the folds. Where most folds are too small for that, their predictions are pooled."""
    tests = [test for _, test in splits.folds]
    marks = [task.marks(test, predicted, metric) for test, predicted in zip(tests, outputs, strict=True)]
    by_fold = np.array([each.mean() for each in marks])
    too_small = np.isnan(by_fold) | (np.array(list(map(len, tests))) == 1)
    is_pooled = bool(too_small.mean() > 0.5)
    if not is_pooled and not metric.for_classes:
        return Score(splits, by_fold, np.concatenate(marks), is_pooled)
    # A fold's one or two members of a rare class show no spread, so classes are marked over all folds.
    if metric.ranks:
        # Holding out a class lowers its share in training, which would rank all of its graphs last.
        outputs = [each - task.guess(train) for each, (train, _) in zip(outputs, splits.folds, strict=True)]
    return Score(
        splits, by_fold, task.marks(np.concatenate(tests), np.concatenate(outputs), metric), is_pooled
    )
