"""Scoring candidates, and refining the leaders, for the leaderboard and inside each training fold at once."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from emp_core import progress
from emp_core.errors import InputError
from emp_core.learn.experiment import Experiment
from emp_core.learn.finder.candidates import REFINEMENTS, Candidate
from emp_core.learn.finder.describing import Workshop
from emp_core.learn.finder.screening import Fit, Screening
from emp_core.learn.finder.training_sets import training_sets

EVERY_GRAPH = 0  # the number of the training set behind the leaderboard


class Search:
    """Training set 0 is behind the leaderboard, and training set k is that of outer fold k.

    A candidate's features take no labels, so they are computed once for all sets. Each set then chooses
    by its own scores alone, and so never by the labels that it leaves out.
    """

    def __init__(self, workshop: Workshop, experiment: Experiment, longest: float, nested: bool) -> None:
        self.workshop, self.experiment, self.seed = workshop, experiment, experiment.splits.seed
        self.task, self.splits = experiment.task, experiment.splits
        self.longest = longest  # estimated seconds, for one variant
        self.sets = training_sets(self.task, self.splits, nested)
        self.screening = Screening(self.task, self.sets, self.seed)
        self.fits: dict[Candidate, Fit] = {}
        self.failures: dict[Candidate, InputError] = {}

    def score(
        self, candidates: Iterable[Candidate], text: str, after_each: Callable[[], None] = lambda: None
    ) -> None:
        new = [
            each for each in dict.fromkeys(candidates) if each not in self.fits and each not in self.failures
        ]
        for candidate, result in self.workshop.measure(self.screening, new, text):
            if isinstance(result, InputError):
                self.failures[candidate] = result
            else:
                self.fits[candidate] = result
            after_each()

    def ranked(self, candidates: Iterable[Candidate], training_set: int) -> list[Candidate]:
        """Best first by the metric, then by the squared error. Equal ones keep their order."""

        def badness(candidate: Candidate) -> tuple[float, float]:
            fit = self.fits[candidate]
            score = float(fit.scores[training_set])
            worse = 0.0 if np.isnan(score) else -self.task.metric.sign * score
            return float(f"{worse:.9g}"), fit.losses[training_set]

        return sorted((each for each in dict.fromkeys(candidates) if each in self.fits), key=badness)

    def closest(self, candidates: Iterable[Candidate], training_set: int) -> list[Candidate]:
        """By the squared error alone. That is what the model lowers, and it is less noisy than a metric."""
        scored = (each for each in candidates if each in self.fits)
        return sorted(scored, key=lambda each: self.fits[each].losses[training_set])

    def refine(self, starts: Sequence[tuple[int, Candidate]], text: str) -> list[Candidate]:
        """For each training set and candidate, the best variant that the steps of REFINEMENTS lead to."""
        best, data = [candidate for _, candidate in starts], self.workshop.data
        for step, vary in enumerate(REFINEMENTS):
            options = [
                [each for each in vary(own) if each == own or each.seconds(data) <= self.longest]
                for own in best
            ]
            with progress.stage(step / len(REFINEMENTS), (step + 1) / len(REFINEMENTS)):
                self.score((variant for variants in options for variant in variants), text)
            best = [self.ranked(each, start[0])[0] for each, start in zip(options, starts, strict=True)]
        return best
