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
_DIGITS = 7  # differences below this are rounding, and must not decide an order


class Fit(NamedTuple):
    """Results on the inner folds of each training set, and graph by graph for the first set."""

    scores: np.ndarray  # by the task's metric
    losses: np.ndarray  # the squared error over the outputs' variance
    marks: np.ndarray  # for the set's `scored` graphs; their mean is its score
    predicted: np.ndarray  # of the first target, for every graph: a class position or -1, a number or NaN


class Screening:
    """Kernel ridge regression on a few landmarks. Each training set is scored by its own labels alone."""

    def __init__(self, task: Task, sets: Sequence[TrainingSet], seed: int) -> None:
        self.task, self.sets = task, sets
        self.landmarks = np.random.default_rng(seed).permutation(sets[0].train)[:LANDMARKS]
        outputs = regressed(task)
        self.ridge = FoldedRidge(outputs, [each.inner for each in sets])
        self.layouts = [Layout.of(task, each.train) for each in sets]
        self.truths = [outputs[each.scored] for each in sets]
        self.spreads = [spreads(outputs[each.train]) for each in sets]

    def _of_first_target(self, scores: np.ndarray) -> np.ndarray:
        own, n_graphs = scores[:, self.task.blocks[0]], len(self.task.truth)
        predicted = np.full(n_graphs, -1, np.int32) if self.task.is_classes else np.full(n_graphs, np.nan)
        predicted[self.sets[0].scored] = own.argmax(axis=1) if self.task.is_classes else own[:, 0]
        return predicted

    def __call__(self, describer: Describer, candidate: Candidate) -> Fit:
        is_in_model = candidate == Candidate(candidate.functions) and not candidate.stays_on_graph
        points = kernels.embed(describer.features(candidate, keep=is_in_model), self.landmarks)
        estimates = [each[0] for each in self.ridge.predict(points, [PENALTY])]
        if self.task.is_classes:
            estimates = [each.round(_DIGITS) for each in estimates]
        predicted = [layout.scores(each) for layout, each in zip(self.layouts, estimates, strict=True)]
        marks = self.task.marks(self.sets[0].scored, predicted[0])
        scores = [
            self.task.score(own.scored, each) for own, each in zip(self.sets[1:], predicted[1:], strict=True)
        ]
        losses = [
            np.nanmean(((each - truth) / spread) ** 2)
            for each, truth, spread in zip(estimates, self.truths, self.spreads, strict=True)
        ]
        return Fit(
            np.array([marks.mean(), *scores]),
            np.round(losses, _DIGITS),
            marks,
            self._of_first_target(predicted[0]),
        )
