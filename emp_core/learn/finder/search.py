"""Scoring candidates, and refining the leaders, on all graphs and inside each training fold at once."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

import numpy as np

from emp_core import progress
from emp_core.data.dataset import Dataset
from emp_core.errors import InputError
from emp_core.learn import ridge
from emp_core.learn.finder.candidates import REFINEMENTS, Candidate
from emp_core.learn.labels import Split
from emp_core.learn.workers import chunks_of, run_tasks

Result = TypeVar("Result")

LEADERS = 5
EVERY_GRAPH = 0  # the number of the training set that holds nothing out


def _measure_chunk(
    data: Dataset, measure: Callable[..., Result], candidates: Sequence[Candidate], arguments: tuple[Any, ...]
) -> list[Result | InputError]:
    results: list[Result | InputError] = []
    for done, candidate in enumerate(candidates):
        try:
            with progress.stage(done / len(candidates), (done + 1) / len(candidates)):
                results.append(measure(data, candidate, *arguments))
        except InputError as error:  # one pair past a limit should not end the search
            results.append(error)
    return results


def measure_all(
    measure: Callable[..., Result],
    data: Dataset,
    candidates: Sequence[Candidate],
    arguments: tuple[Any, ...],
    n_jobs: int | None,
    text: str,
) -> Iterator[tuple[Candidate, Result | InputError]]:
    """`measure(data, candidate, *arguments)` for each candidate, in chunks through joblib."""
    seconds = np.array([candidate.seconds(data) + 5e-3 for candidate in candidates])
    chunks = [candidates[chunk] for chunk in chunks_of(seconds, n_jobs)]
    tasks = [
        ([name for each in chunk for name in each.functions], (measure, chunk, arguments)) for chunk in chunks
    ]
    for results, chunk in zip(run_tasks(_measure_chunk, data, tasks, n_jobs, text), chunks, strict=True):
        yield from zip(chunk, results, strict=True)


def _fit(data: Dataset, candidate: Candidate, truth: np.ndarray, folds: list[Split], seed: int) -> ridge.Fit:
    return ridge.leave_one_out(ridge.embed(candidate.transformer().fit_transform(data), seed), truth, folds)


class Search:
    """Training set 0 is every graph, and training set k leaves out fold k.

    A candidate's features take no labels, so they are computed once for all sets. Each set then chooses
    by its own scores alone, and so never by the labels that it leaves out.
    """

    def __init__(
        self,
        data: Dataset,
        truth: np.ndarray,
        folds: Sequence[Split],
        seed: int,
        longest: float,
        n_jobs: int | None,
    ) -> None:
        self.data, self.truth, self.seed, self.n_jobs = data, truth, seed, n_jobs
        self.training_sets = [(np.arange(len(data)), np.arange(0)), *folds]
        self.longest = longest  # estimated seconds, for one variant
        self.fits: dict[Candidate, ridge.Fit] = {}
        self.failures: dict[Candidate, InputError] = {}

    def score(
        self, candidates: Iterable[Candidate], text: str, after_each: Callable[[], None] = lambda: None
    ) -> None:
        new = [
            each for each in dict.fromkeys(candidates) if each not in self.fits and each not in self.failures
        ]
        arguments = (self.truth, self.training_sets, self.seed)
        for candidate, result in measure_all(_fit, self.data, new, arguments, self.n_jobs, text):
            if isinstance(result, InputError):
                self.failures[candidate] = result
            else:
                self.fits[candidate] = result
            after_each()

    def ranked(self, candidates: Iterable[Candidate], training_set: int) -> list[Candidate]:
        """Best first. Equal ones keep their order."""
        fits = {each: self.fits[each] for each in candidates if each in self.fits}
        return sorted(
            fits, key=lambda each: (-fits[each].accuracy[training_set], fits[each].loss[training_set])
        )

    def contenders(self, leaders: Sequence[Candidate], training_set: int) -> list[Candidate]:
        """Those within two standard errors of the first. Clearly worse ones would only dilute it."""
        best, *_ = accuracies = [self.fits[each].accuracy[training_set] for each in leaders]
        margin = 2 * np.sqrt(best * (1 - best) / len(self.training_sets[training_set][0]))
        return [each for each, score in zip(leaders, accuracies, strict=True) if score >= best - margin]

    def refine(self, starts: Sequence[tuple[int, Candidate]], text: str) -> list[Candidate]:
        """For each training set and candidate, the best variant that the steps of REFINEMENTS lead to."""
        best = [candidate for _, candidate in starts]
        for step, vary in enumerate(REFINEMENTS):
            options = [
                [each, *(variant for variant in vary(each) if variant.seconds(self.data) <= self.longest)]
                for each in best
            ]
            with progress.stage(step / len(REFINEMENTS), (step + 1) / len(REFINEMENTS)):
                self.score((variant for variants in options for variant in variants), text)
            best = [self.ranked(each, start[0])[0] for each, start in zip(options, starts, strict=True)]
        return best

    def leaders(
        self, pairs: Sequence[Candidate], training_sets: Sequence[int], text: str
    ) -> list[list[Candidate]]:
        """Each training set's best pairs, refined, best first."""
        starts = [(number, pair) for number in training_sets for pair in self.ranked(pairs, number)[:LEADERS]]
        refined = self.refine(starts, text)
        return [
            self.ranked(
                [each for each, start in zip(refined, starts, strict=True) if start[0] == number], number
            )
            for number in training_sets
        ]
