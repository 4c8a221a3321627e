"""Candidates' features for a whole collection, on threads or on a cluster's workers."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple, TypeVar

import numpy as np

from emp_core import cache, progress
from emp_core.data.dataset import Dataset
from emp_core.errors import InputError
from emp_core.features.grid import Grid
from emp_core.features.summaries import SUMMARIES
from emp_core.features.surfaces import Surfaces
from emp_core.features.transformer import GridTransformer
from emp_core.functions.registry import parse
from emp_core.learn.counts import Counts
from emp_core.learn.finder.candidates import COARSE, Candidate
from emp_core.learn.finder.levels import Levels
from emp_core.learn.workers import chunks_of, run_tasks
from emp_core.topology.slices import Barcodes, row_barcodes

Result = TypeVar("Result")

_KEPT_BYTES = 250 * 2**20
_SHARED_SECONDS = 0.3  # estimated. Slower features are computed in chunks, which can be stopped.


def counts_beside(fitted: GridTransformer) -> GridTransformer:
    """For the numbers of nodes and edges on the same grid."""
    return Counts(fitted.functions, cumulative=False).use_grid(fitted.grid_)


class Describer(NamedTuple):
    """What one task computes features with."""

    data: Dataset
    levels: Levels
    kept: dict[Candidate, tuple[GridTransformer, list[np.ndarray]]]  # slow features that are wanted again

    def _fitted(self, candidate: Candidate) -> tuple[GridTransformer, list[np.ndarray]]:
        if candidate in self.kept:
            return self.kept[candidate]
        fitted = candidate.transformer().use_grid(self._grid(candidate))
        if isinstance(fitted.features_, Surfaces) and candidate.seconds(self.data) <= _SHARED_SECONDS:
            return fitted, [self._summarized(fitted.features_)]
        return fitted, [fitted.transform(self.data)]

    def _grid(self, candidate: Candidate) -> Grid:
        """One fit serves both orders of a pair, and all its summaries."""
        names, settings = sorted(candidate.functions), (candidate.resolution, candidate.thresholds)
        key = (
            "finder's grid",
            self.data.fingerprint,
            *settings,
            *names,
            *(parse(name).digest for name in names),
        )
        grid = cache.results.remember(key, partial(Grid.fit, self.data, names, *settings))
        return grid.reordered([names.index(name) for name in candidate.functions])

    def _summarized(self, surfaces: Surfaces) -> np.ndarray:
        """The variants of a leader differ mostly in summary and degrees, and so share their barcodes."""
        grid, cliques = surfaces.grid, surfaces.cliques

        def compute() -> Barcodes:
            rows, columns = (1, *grid.shape)[-2:]
            return row_barcodes(*grid.leveled(self.data, cliques), (rows, columns), (0, 1))

        barcodes = cache.results.remember(
            ("finder's barcodes", self.data.fingerprint, grid.digest, cliques), compute
        )
        vectors = SUMMARIES[surfaces.summary].compute(barcodes, surfaces.sampling)
        return vectors[barcodes.of_row[:, list(surfaces.degrees)]].reshape(len(self.data), -1)

    def _keep(self, candidate: Candidate, fitted: GridTransformer, blocks: list[np.ndarray]) -> None:
        if sum(block.nbytes for _, own in self.kept.copy().values() for block in own) < _KEPT_BYTES:
            self.kept[candidate] = fitted, blocks

    def features(self, candidate: Candidate, keep: bool = False) -> np.ndarray:
        if candidate.is_quick:
            return self.levels.grids(candidate.functions)[0]
        fitted, blocks = self._fitted(candidate)
        if keep:
            self._keep(candidate, fitted, blocks)
        return blocks[0]

    def betti_and_counts(self, candidate: Candidate) -> Sequence[np.ndarray]:
        if candidate.is_quick:
            return self.levels.grids(candidate.functions)
        fitted, blocks = self._fitted(candidate)
        if len(blocks) == 1:
            blocks = [blocks[0], counts_beside(fitted).transform(self.data)]
            self._keep(candidate, fitted, blocks)
        return blocks


def _with_describer(
    data: Dataset, work: Callable[..., Result], levels: Levels, kept: dict[Any, Any], *arguments: Any
) -> Result:
    return work(Describer(data, levels, kept), *arguments)


def _measure_chunk(
    describer: Describer, measure: Callable[[Describer, Candidate], Result], candidates: Sequence[Candidate]
) -> list[Result | InputError]:
    results: list[Result | InputError] = []
    for done, candidate in enumerate(candidates):
        try:
            with progress.stage(done / len(candidates), (done + 1) / len(candidates)):
                results.append(measure(describer, candidate))
        except InputError as error:  # one pair past a limit should not end the search
            results.append(error)
    return results


@dataclass
class Workshop:
    """Runs work that needs candidates' features, and keeps the axes that the quick ones share."""

    data: Dataset
    n_jobs: int | None
    grids: dict[str, Grid] = field(default_factory=dict, init=False)  # of one function each
    levels: Levels = field(init=False)
    _kept: dict[Any, Any] = field(default_factory=dict, init=False)  # threads fill it; a worker fills a copy

    def __post_init__(self) -> None:
        self.levels = Levels.of(self.data)

    def levels_for(self, candidates: Iterable[Candidate]) -> Levels:
        names = dict.fromkeys(name for each in candidates if each.is_quick for name in each.functions)
        for name in names:
            if name not in self.levels.axes:
                with progress.stage(0.0, 0.0):
                    self.grids[name] = Grid.fit(self.data, [name], COARSE)
                    self.levels.place(self.data, self.grids[name])
        return self.levels.only(names)

    def run(
        self,
        work: Callable[..., Result],
        tasks: Sequence[tuple[Sequence[Candidate], tuple[Any, ...]]],
        text: str,
    ) -> Iterator[Result]:
        """`work(describer, *arguments)` for each task: the candidates that it needs, and its arguments."""
        prepared = [
            (
                [name for each in candidates if not each.is_quick for name in each.functions],
                (work, self.levels_for(candidates), self._kept, *arguments),
            )
            for candidates, arguments in tasks
        ]
        return run_tasks(_with_describer, self.data, prepared, self.n_jobs, text)

    def measure(
        self, measure: Callable[[Describer, Candidate], Result], candidates: Sequence[Candidate], text: str
    ) -> Iterator[tuple[Candidate, Result | InputError]]:
        """`measure(describer, candidate)` for each candidate, or the error that it raised."""
        seconds = np.array([candidate.seconds(self.data) + 5e-3 for candidate in candidates])
        chunks = [candidates[chunk] for chunk in chunks_of(seconds, self.n_jobs)]
        results = self.run(_measure_chunk, [(chunk, (measure, chunk)) for chunk in chunks], text)
        for found, chunk in zip(results, chunks, strict=True):
            yield from zip(chunk, found, strict=True)
