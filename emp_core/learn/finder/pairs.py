"""`rank_pairs`: which pair of functions says most about a collection. docs/pairs.md gives the method."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from emp_core import parallel, progress
from emp_core.data.dataset import Dataset, as_dataset
from emp_core.errors import InputError, as_numbers, check_whole
from emp_core.learn import labels
from emp_core.learn.defaults import BUDGET, FOLDS, MOST_SEED, MOST_TREES, NESTED_TREES
from emp_core.learn.finder.ranking import PairRanking
from emp_core.learn.finder.runs import LabeledFinder, UnlabeledFinder
from emp_core.learn.finder.search import Search
from emp_core.learn.finder.shortlist import Shortlist

LEAST_CLASS = 3  # one graph held out and one left out still leave one to learn from


def _why_labels_are_unusable(data: Dataset) -> str | None:
    if data.labels is None or len(data) == 1:
        return "There are no class labels."
    try:
        classes, truth = labels.encode(data, folds=1)
    except InputError as error:
        return str(error)
    sizes = np.bincount(truth)
    if sizes.min() < LEAST_CLASS:
        return f"Class {classes.tolist()[sizes.argmin()]!r} has fewer than {LEAST_CLASS} graphs."
    return None


def rank_pairs(
    data: Iterable[Any],
    seed: int = 0,
    *,
    functions: Sequence[str] | None = None,
    budget: float = BUDGET,
    folds: int | None = None,
    trees: int = NESTED_TREES,
    nested: bool = True,
    n_jobs: int | None = -1,
    on_update: Callable[[PairRanking], None] | None = None,
) -> PairRanking:
    """Score every usable pair of functions, refine the leaders, and estimate how well the choice predicts.

    Without usable labels, pairs are ranked by how much of their module neither function shows alone.

    functions: the names to try; by default all that suit the data, with its own attributes.
    budget: estimated seconds to spend on costly functions. It also bounds the refinements.
    folds: of the nested estimate; by default 10, or the size of the smallest class.
    nested: whether to make that estimate, which takes most of the time.
    on_update: called with the results so far.
    """
    data, budget = as_dataset(data), float(as_numbers("budget", budget, (), finite=False))
    check_whole("seed", seed, 0, MOST_SEED)
    check_whole("trees", trees, 1, MOST_TREES)
    parallel.count_workers(n_jobs)
    if budget < 0:
        raise InputError(f"budget is a number of seconds and cannot be {budget:g}.")
    if len(data) == 0:
        raise InputError("There are no graphs to rank pairs on.")
    shortlist = Shortlist(data, functions, budget, n_jobs)
    settings: dict[str, Any] = {"seed": seed, "budget": budget}
    if functions is not None:
        settings["functions"] = functions

    if reason := _why_labels_are_unusable(data):
        note = (
            f"{reason} Pairs are ranked by the share of their Betti grids that neither function shows alone."
        )
        unlabeled = UnlabeledFinder(shortlist, settings, [note], on_update)
        unlabeled.screen()
        return unlabeled.result()

    folds = min(FOLDS, labels.most_folds(data)) if folds is None else folds
    splits = labels.split(data, folds, 1, seed) if nested else []
    search = Search(data, labels.encode(data)[1], splits, seed, max(budget, BUDGET) / 60, n_jobs)
    finder = LabeledFinder(shortlist, settings | {"folds": folds, "trees": trees}, [], on_update, search)
    screened, refined = (0.3, 0.4) if nested else (0.7, 1.0)
    with progress.stage(0.0, screened):
        finder.screen()
    with progress.stage(screened, refined):
        finder.refine()
    if not nested:
        return replace(finder.result(), pipeline=finder.final_pipeline())
    with progress.stage(refined, 1.0):
        return finder.with_nested_estimate()
