"""The quick score of a candidate, within every training set at once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from emp_core.learn.finder import kernels
from emp_core.learn.finder.candidates import Candidate
from emp_core.learn.finder.describing import Describer
from emp_core.learn.finder.outputs import Layout, regressed, spreads
from emp_core.learn.finder.regression import FoldedRidge
from emp_core.learn.finder.training_sets import TrainingSet
from emp_core.learn.task import Task

LANDMARKS = 96
PENALTY = 0.2
_MOST_SCORED = 10_000  # labels. With more, the metric is slower than the fit, so a fold uses the loss.
_DIGITS = 7  # differences below this are rounding, and must not decide an order


class Fit(NamedTuple):
    """Results on the inner folds of each training set, and graph by graph for the first set."""

    scores: np.ndarray  # by the task's metric, or NaN
    losses: np.ndarray  # the squared error over the outputs' variance
    marks: np.ndarray  # for the set's `scored` graphs; their mean is its score
    predicted: np.ndarray  # of the first target, for every graph: a class position or -1, a number or NaN


def _weighted_truth(outputs: np.ndarray, own: TrainingSet) -> tuple[np.ndarray, np.ndarray]:
    """The scored graphs' outputs, and weights under which the errors' squares add up to the loss."""
    is_known = ~np.isnan(outputs[own.scored])
    weights = is_known / (spreads(outputs[own.seen]) * np.sqrt(is_known.sum()))
    return np.nan_to_num(outputs[own.scored]), weights


class Screening:
    """Kernel ridge regression on a few landmarks. Each training set is scored by its own labels alone."""

    def __init__(self, task: Task, sets: Sequence[TrainingSet], seed: int) -> None:
        self.task, self.sets = task, sets
        self.landmarks = np.random.default_rng(seed).permutation(sets[0].train)[:LANDMARKS]
        outputs = regressed(task)
        self.ridge = FoldedRidge(outputs, [each.inner for each in sets])
        self.layouts = [Layout.of(task, each.seen) for each in sets]
        self.truths = [_weighted_truth(outputs, each) for each in sets]

    def _of_first_target(self, scores: np.ndarray) -> np.ndarray:
        own, n_graphs = scores[:, self.task.blocks[0]], len(self.task.truth)
        predicted = np.full(n_graphs, -1, np.int32) if self.task.is_classes else np.full(n_graphs, np.nan)
        predicted[self.sets[0].scored] = own.argmax(axis=1) if self.task.is_classes else own[:, 0]
        return predicted

    def _fold_score(self, number: int, estimates: np.ndarray) -> float:
        own = self.sets[number]
        if len(own.scored) * len(self.task.targets) > _MOST_SCORED:
            return np.nan
        return self.task.score(own.scored, self.layouts[number].scores(estimates))

    def __call__(self, describer: Describer, candidate: Candidate) -> Fit:
        is_in_model = candidate == Candidate(candidate.functions) and not candidate.stays_on_graph
        points = kernels.embed(describer.features(candidate, keep=is_in_model), self.landmarks)
        estimates = [each[0] for each in self.ridge.predict(points, [PENALTY])]
        if self.task.is_classes:
            estimates = [each.round(_DIGITS) for each in estimates]
        predicted = self.layouts[0].scores(estimates[0])
        marks = self.task.marks(self.sets[0].scored, predicted)
        scores = [marks.mean(), *(self._fold_score(k, estimates[k]) for k in range(1, len(estimates)))]
        losses = [
            np.square((each - truth) * weights).sum()
            for each, (truth, weights) in zip(estimates, self.truths, strict=True)
        ]
        return Fit(np.array(scores), np.round(losses, _DIGITS), marks, self._of_first_target(predicted))
