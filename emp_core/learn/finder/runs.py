"""The pair finder's two runs, with labels and without: from waves of pairs to a ranking."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from sklearn.pipeline import Pipeline

from emp_core import progress
from emp_core.errors import InputError
from emp_core.learn.columns import GraphSizes
from emp_core.learn.finder.candidates import Candidate
from emp_core.learn.finder.leaderboard import Entry, leaderboard, square
from emp_core.learn.finder.novelty import Novelty, novelty
from emp_core.learn.finder.ranking import PairRanking
from emp_core.learn.finder.search import EVERY_GRAPH, Search, measure_all
from emp_core.learn.finder.shortlist import Shortlist
from emp_core.learn.models import build_pipeline
from emp_core.learn.validation import validate

FOREST_COLUMNS = 2_000  # where equal graphs differ in class, a tree tries every column before it gives up
_UPDATE_SECONDS = 0.4


def _alone(candidate: Candidate) -> list[Candidate]:
    return [Candidate.coarse(name) for name in candidate.functions]


@dataclass
class _Finder(ABC):
    """What ranking with labels and without share: the waves of pairs, and results so far."""

    shortlist: Shortlist
    settings: dict[str, Any]
    notes: list[str]
    on_update: Callable[[PairRanking], None] | None
    pairs: list[Candidate] = field(default_factory=list, init=False)
    started: float = field(default_factory=time.perf_counter, init=False)
    _next_update: float = field(default=0.0, init=False)

    @abstractmethod
    def score(self, wave: list[Candidate]) -> None: ...

    @abstractmethod
    def result(self) -> PairRanking: ...

    def screen(self) -> None:
        def take(wave: list[Candidate]) -> None:
            self.pairs += wave
            self.score(wave)
            self.update(now=True)

        self.shortlist.admit(take)
        if not self.result().entries:
            kept, left_out = self.shortlist.kept, list(self.shortlist.left_out.items())
            usable = f"only {', '.join(kept)} can be used" if kept else "none can be used"
            examples = "; ".join(f"{name} ({why.rstrip('.')})" for name, why in left_out[:3])
            raise InputError(
                f"There is no pair to rank: it takes two functions that vary and combine, and {usable}."
                + f" Left out: {examples}{' and others' * (len(left_out) > 3)}." * bool(left_out)
            )

    def update(self, now: bool = False) -> None:
        started = time.perf_counter()
        if self.on_update and self.pairs and (now or started >= self._next_update):
            self.on_update(self.result())
            self._next_update = started + max(_UPDATE_SECONDS, 10 * (time.perf_counter() - started))

    def cost(self, candidate: Candidate) -> float:
        return candidate.seconds(self.shortlist.data) + sum(map(self.shortlist.cost, candidate.bases))

    def fail(self, pair: Candidate, error: InputError) -> None:
        self.shortlist.left_out[" x ".join(pair.functions)] = str(error)

    def ranking(
        self,
        measure: str,
        entries: list[Entry],
        scores: dict[tuple[str, ...], float],
        correlations: dict[tuple[str, ...], float] | None = None,
    ) -> PairRanking:
        names = self.shortlist.kept
        return PairRanking(
            measure,
            leaderboard(entries),
            entries,
            square(names, scores),
            None if correlations is None else square(names, correlations),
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
        data, n_jobs = self.shortlist.data, self.shortlist.n_jobs
        for pair, result in measure_all(novelty, data, wave, (), n_jobs, "Scoring pairs"):
            if isinstance(result, InputError):
                self.fail(pair, result)
            else:
                self.found[pair] = result
            self.update()

    def result(self) -> PairRanking:
        scores = {pair.functions: float(found.shares.mean()) for pair, found in self.found.items()}
        order = sorted(self.found, key=lambda pair: -scores[pair.functions])
        entries = [Entry(pair, self.found[pair].shares, self.cost(pair)) for pair in order]
        correlations = {pair.functions: found.correlation for pair, found in self.found.items()}
        return self.ranking(
            "novelty", entries, scores, correlations | {(name,): 1.0 for name in self.shortlist.kept}
        )


@dataclass
class LabeledFinder(_Finder):
    search: Search
    leaders: list[Candidate] = field(default_factory=list, init=False)
    refined_alone: dict[str, Candidate] = field(default_factory=dict, init=False)

    def score(self, wave: list[Candidate]) -> None:
        singles = [single for pair in wave for single in _alone(pair)]
        self.search.score(singles + wave, "Scoring pairs", self.update)
        for pair in wave:
            if pair in self.search.failures:
                self.fail(pair, self.search.failures[pair])

    def refine(self) -> None:
        """The leaders' functions are refined alone too, or a gain would only reflect the extra tries."""
        with progress.stage(0.0, 0.6):
            [leaders] = self.search.leaders(self.pairs, [EVERY_GRAPH], "Refining the leaders")
        bases = sorted({base for leader in leaders for base in leader.bases})
        with progress.stage(0.6, 1.0):
            starts = [(EVERY_GRAPH, Candidate.coarse(base)) for base in bases]
            singles = self.search.refine(starts, "Refining each function alone")
        self.leaders, self.refined_alone = leaders, dict(zip(bases, singles, strict=True))
        self.update(now=True)

    def _entry(self, candidate: Candidate) -> Entry:
        is_refined, fits, truth = candidate in self.leaders, self.search.fits, self.search.truth
        singles = (
            [self.refined_alone[base] for base in sorted(candidate.bases)]
            if is_refined
            else _alone(candidate)
        )
        better = self.search.ranked(singles, EVERY_GRAPH)
        alone = fits[better[0]].predicted == truth if better else None
        predicted = fits[candidate].predicted
        return Entry(candidate, predicted == truth, self.cost(candidate), alone, predicted, is_refined)

    def result(self) -> PairRanking:
        refined = {leader.bases: leader for leader in self.leaders}
        rows = self.search.ranked([refined.get(pair.bases, pair) for pair in self.pairs], EVERY_GRAPH)
        coarse = [*self.pairs, *(Candidate.coarse(name) for name in self.shortlist.kept)]
        fits = self.search.fits
        scores = {each.functions: float(fits[each].accuracy[EVERY_GRAPH]) for each in coarse if each in fits}
        return self.ranking("accuracy", list(map(self._entry, rows)), scores)

    def pipeline(self, leaders: Sequence[Candidate]) -> Pipeline:
        features = [*(leader.transformer() for leader in leaders), GraphSizes()]
        trees, seed = self.settings["trees"], self.search.seed
        return build_pipeline(features, len(self.search.data), "forest", trees, seed, FOREST_COLUMNS)

    def final_pipeline(self) -> Pipeline:
        return self.pipeline(self.search.contenders(self.leaders, EVERY_GRAPH))

    def with_nested_estimate(self) -> PairRanking:
        search, folds = self.search, self.search.training_sets[1:]
        with progress.stage(0.0, 0.5):
            choices = search.leaders(self.pairs, range(1, len(folds) + 1), "Choosing again inside each fold")
        choices = [search.contenders(each, number) for number, each in enumerate(choices, 1)]
        with progress.stage(0.5, 1.0):
            nested = validate(search.data, list(map(self.pipeline, choices)), folds, search.n_jobs)
        return replace(self.result(), pipeline=self.final_pipeline(), nested=nested, choices=choices)
