"""The pair finder's two runs, with a target and without: from waves of pairs to a ranking."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from emp_core import progress
from emp_core.errors import InputError
from emp_core.learn.columns import GraphSizes
from emp_core.learn.finder import ensemble
from emp_core.learn.finder.candidates import Candidate
from emp_core.learn.finder.describing import Workshop
from emp_core.learn.finder.ensemble import Choice
from emp_core.learn.finder.leaderboard import Entry, leaderboard, shared_ranks, square
from emp_core.learn.finder.novelty import Novelty, novelty
from emp_core.learn.finder.ranking import PairRanking
from emp_core.learn.finder.search import EVERY_GRAPH, Search
from emp_core.learn.finder.shortlist import Shortlist
from emp_core.learn.finder.training import Trainer
from emp_core.learn.models import build_pipeline
from emp_core.learn.task import Task
from emp_core.learn.validation import beside_baselines

REFINED = 5  # rows of the leaderboard
FOREST_COLUMNS = 2_000  # where equal graphs differ in class, a tree tries every column before it gives up
_UPDATE_SECONDS = 0.4
_EXAMPLES = 3


def leaders_pipeline(
    leaders: list[Entry], task: Task, groups: np.ndarray | None, trees: int, seed: int
) -> Pipeline:
    """On the leaders that tie with the first. Clearly worse ones would only dilute it."""
    marks = task.metric.sign * np.array([each.marks for each in leaders])
    tied = leaders[: (shared_ranks(marks, groups) == 1).sum()]
    features = [*(leader.candidate.transformer() for leader in tied), GraphSizes()]
    return build_pipeline(features, len(task.truth), "forest", trees, seed, FOREST_COLUMNS, task.is_classes)


@dataclass
class _Finder(ABC):
    """What ranking with a target and without share: the waves of pairs, and results so far."""

    shortlist: Shortlist
    workshop: Workshop
    settings: dict[str, Any]
    notes: list[str]
    on_update: Callable[[PairRanking], None] | None
    pairs: list[Candidate] = field(default_factory=list, init=False)
    started: float = field(default_factory=time.perf_counter, init=False)
    _next_update: float = field(default=0.0, init=False)

    @abstractmethod
    def score(self, wave: list[Candidate]) -> None:
        """A pair that cannot be scored goes to `fail`."""

    @abstractmethod
    def result(self) -> PairRanking: ...

    def screen(self) -> None:
        def take(wave: list[Candidate]) -> None:
            self.pairs += wave
            self.score(wave)
            self.update(now=True)

        self.shortlist.admit(take)
        if not self.pairs:
            raise InputError(self._why_there_is_no_pair())

    def _why_there_is_no_pair(self) -> str:
        kept, left_out = self.shortlist.kept, list(self.shortlist.left_out.items())
        usable = f"only {', '.join(kept)} can be used" if kept else "none can be used"
        message = f"There is no pair to rank: it takes two functions that vary and combine, and {usable}."
        if not left_out:
            return message
        examples = "; ".join(f"{name} ({why.rstrip('.')})" for name, why in left_out[:_EXAMPLES])
        others = " and others" if len(left_out) > _EXAMPLES else ""
        return f"{message} Left out: {examples}{others}."

    def update(self, now: bool = False) -> None:
        """Updates take at most a tenth of the time."""
        started = time.perf_counter()
        if self.on_update and self.pairs and (now or started >= self._next_update):
            self.on_update(self.result())
            self._next_update = started + max(_UPDATE_SECONDS, 10 * (time.perf_counter() - started))

    def cost(self, candidate: Candidate) -> float:
        return candidate.seconds(self.shortlist.data) + sum(map(self.shortlist.cost, candidate.bases))

    def fail(self, pair: Candidate, error: InputError) -> None:
        self.pairs.remove(pair)
        self.shortlist.left_out[" x ".join(pair.functions)] = str(error)

    def ranking(
        self, measure: str, table: pd.DataFrame, entries: list[Entry], scores: dict[tuple[str, ...], float]
    ) -> PairRanking:
        return PairRanking(
            measure,
            table,
            entries,
            square(self.shortlist.kept, scores),
            dict(self.shortlist.left_out),
            self.notes,
            self.settings,
            self.shortlist.full_budget,
            time.perf_counter() - self.started,
        )


@dataclass
class UnlabeledFinder(_Finder):
    found: dict[Candidate, Novelty] = field(default_factory=dict, init=False)

    def score(self, wave: list[Candidate]) -> None:
        for pair, result in self.workshop.measure(novelty, wave, "Scoring pairs"):
            if isinstance(result, InputError):
                self.fail(pair, result)
            else:
                self.found[pair] = result
            self.update()

    def result(self) -> PairRanking:
        names = self.shortlist.kept
        scores = {pair.functions: float(found.shares.mean()) for pair, found in self.found.items()}
        order = sorted(self.found, key=lambda pair: -scores[pair.functions])
        entries = [Entry(pair, self.found[pair].shares, self.cost(pair)) for pair in order]
        correlations = {pair.functions: found.correlation for pair, found in self.found.items()}
        return replace(
            self.ranking("novelty", leaderboard(entries), entries, scores),
            correlations=square(names, correlations | {(name,): 1.0 for name in names}),
        )


@dataclass
class LabeledFinder(_Finder):
    search: Search
    leaders: list[Candidate] = field(default_factory=list, init=False)  # refined, best first
    refined_alone: dict[str, Candidate] = field(default_factory=dict, init=False)

    def _singles(self, candidate: Candidate) -> list[Candidate]:
        return [self.shortlist.coarse(name) for name in candidate.functions]

    @property
    def _all_singles(self) -> list[Candidate]:
        return [self.shortlist.coarse(name) for name in self.shortlist.kept]

    @property
    def _groups(self) -> np.ndarray | None:
        """Of the graphs that the leaderboard scores."""
        groups = self.search.splits.groups
        return None if groups is None else groups[self.search.sets[EVERY_GRAPH].scored]

    def score(self, wave: list[Candidate]) -> None:
        self.search.score(self._all_singles + wave, "Scoring pairs", self.update)
        for pair in wave:
            if pair in self.search.failures:
                self.fail(pair, self.search.failures[pair])

    def refine(self) -> None:
        """The leaders' functions are refined alone too, or a gain would only reflect the extra tries."""
        search = self.search
        pairs = search.ranked(self.pairs, EVERY_GRAPH)[:REFINED]
        singles = search.ranked((each for pair in pairs for each in self._singles(pair)), EVERY_GRAPH)
        refined = search.refine([(EVERY_GRAPH, each) for each in pairs + singles], "Refining the leaders")
        self.leaders = search.ranked(refined[: len(pairs)], EVERY_GRAPH)
        self.refined_alone = {base: each for each in refined[len(pairs) :] for base in each.bases}
        self.update(now=True)

    def _entry(self, candidate: Candidate) -> Entry:
        is_refined, fits = candidate in self.leaders, self.search.fits
        singles = self._singles(candidate)
        if is_refined:
            singles = [each for base, each in self.refined_alone.items() if base in candidate.bases]
        better = self.search.ranked(singles, EVERY_GRAPH)
        alone, fit = fits[better[0]].marks if better else None, fits[candidate]
        return Entry(candidate, fit.marks, self.cost(candidate), alone, fit.predicted, is_refined)

    def result(self) -> PairRanking:
        search, refined = self.search, {leader.bases: leader for leader in self.leaders}
        rows = search.ranked([refined.get(pair.bases, pair) for pair in self.pairs], EVERY_GRAPH)
        coarse = (each for each in (*self.pairs, *self._all_singles) if each in search.fits)
        scores = {each.functions: float(search.fits[each].scores[EVERY_GRAPH]) for each in coarse}
        entries, metric = list(map(self._entry, rows)), search.task.metric
        ranking = self.ranking(metric.name, leaderboard(entries, metric.sign, self._groups), entries, scores)
        return replace(ranking, experiment=search.experiment)

    def _pipeline(self) -> Pipeline:
        leaders, search = list(map(self._entry, self.leaders)), self.search
        return leaders_pipeline(leaders, search.task, self._groups, self.settings["trees"], search.seed)

    def _trainer(self) -> Trainer:
        search, trees = self.search, self.settings["trees"]
        data, whole = self.workshop.data, search.sets[EVERY_GRAPH]
        return Trainer(data, search.task, self.pairs, whole, trees, search.seed, self.workshop.n_jobs)

    def _closest(self, training_set: int) -> list[Candidate]:
        return self.search.closest(self.pairs, training_set)[: ensemble.LEADERS]

    def finished(self) -> PairRanking:
        """With all that it takes to fit the model."""
        choice = Choice(self._closest(EVERY_GRAPH), self.leaders[0])
        return replace(self.result(), pipeline=self._pipeline(), trainer=self._trainer(), choice=choice)

    def _choices(self) -> list[Choice]:
        """Each outer fold chooses for itself, and refines its best pair and its best single function."""
        search, numbers = self.search, range(1, len(self.search.sets))
        pairs = [(number, search.ranked(self.pairs, number)[0]) for number in numbers]
        singles = [
            (number, each) for number in numbers for each in search.ranked(self._all_singles, number)[:1]
        ]
        refined = search.refine(pairs + singles, "Choosing again inside each fold")
        alone = {number: each for (number, _), each in zip(singles, refined[len(pairs) :], strict=True)}
        return [Choice(self._closest(number), refined[number - 1], alone.get(number)) for number in numbers]

    def with_held_out_score(self) -> PairRanking:
        search, workshop = self.search, self.workshop
        with progress.stage(0.0, 0.15):
            choices = self._choices()
        with progress.stage(0.15, 0.8):
            outputs = self._trainer().held_out(workshop, search.sets[1:], choices)
        with progress.stage(0.8, 1.0):
            nested = beside_baselines(workshop.data, search.experiment, outputs, workshop.n_jobs)
        return replace(self.finished(), nested=nested, choices=choices)
