"""`rank_pairs`: which pair of functions says most about a collection. docs/pairs.md gives the method."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from emp_core import parallel, progress
from emp_core.data.dataset import Dataset, as_dataset
from emp_core.errors import InputError, as_numbers, check_whole
from emp_core.functions.registry import Named, names_of
from emp_core.learn.defaults import BUDGET, MOST_SEED, MOST_TREES, NESTED_TREES
from emp_core.learn.experiment import plan
from emp_core.learn.finder.candidates import surplus_edges
from emp_core.learn.finder.describing import Workshop
from emp_core.learn.finder.ranking import PairRanking
from emp_core.learn.finder.runs import LabeledFinder, UnlabeledFinder
from emp_core.learn.finder.search import Search
from emp_core.learn.finder.shortlist import Shortlist
from emp_core.learn.task import Targets, make_task

LEAST_CLASS = 3  # one graph in an outer test and one in an inner test still leave one to learn from
# A little more than a variant on the coarse grid takes.
_SECONDS_PER_CELL, _SECONDS_PER_SURPLUS_EDGE = 1.2e-7, 1e-6
_VARIANTS_IN_BUDGET = 20  # a variant may take this part of the budget


def why_there_is_no_target(data: Dataset) -> str | None:
    """Why a search that is told nothing ranks by novelty, or `None` if it predicts the default target."""
    if len(data) == 1 or not data.columns:
        return "There are no class labels."
    try:
        task = make_task(data)
    except InputError as error:
        return str(error)
    for target, block in zip(task.targets, task.blocks, strict=True):
        sizes = np.nansum(task.outputs[:, block], axis=0)
        if target.classes is not None and sizes.min() < LEAST_CLASS:
            return f"Class {target.classes.tolist()[sizes.argmin()]!r} has fewer than {LEAST_CLASS} graphs."
    return None


def _listed(setting: str, functions: Sequence[Named], data: Dataset) -> list[str]:
    if isinstance(functions, str) or not np.iterable(functions):
        raise InputError(f"{setting} must be a list of names, not {functions!r}.")
    return list(names_of(list(functions), data))


def _longest_variant(data: Dataset, budget: float) -> float:
    """In estimated seconds. Large graphs get more, or their leaders could not even try triangles."""
    coarse = _SECONDS_PER_CELL * float(data.sizes.sum()) + _SECONDS_PER_SURPLUS_EDGE * surplus_edges(data)
    return max(max(budget, BUDGET) / _VARIANTS_IN_BUDGET, min(coarse, 1.0))


def rank_pairs(
    data: Iterable[Any],
    seed: int = 0,
    *,
    target: Targets = None,
    split: Any = None,
    metric: str | None = None,
    folds: int | None = None,
    functions: Sequence[Named] | None = None,
    also: Sequence[Named] = (),
    budget: float = BUDGET,
    trees: int = NESTED_TREES,
    nested: bool = True,
    n_jobs: int | None = -1,
    on_update: Callable[[PairRanking], None] | None = None,
) -> PairRanking:
    """Score every usable pair of functions, refine the leaders, and test a model over all of the pairs.

    With nothing to predict, pairs are ranked by how much of their module neither function shows alone.

    target, split, metric, folds: as for `evaluate`.
    functions: the names to try; by default all that suit the data, with its own attributes.
    also: formulas or other functions to try beside those.
    budget: estimated seconds to spend on costly functions. It also bounds the refinements.
    trees: in the model, and in `pipeline`.
    nested: whether to make the held-out score and its baselines, which take most of the time.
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
    is_told = any(setting is not None for setting in (target, split, metric))
    reason = None if is_told else why_there_is_no_target(data)
    wanted = None if functions is None else _listed("functions", functions, data)
    added = _listed("also", also, data)
    shortlist = Shortlist(data, wanted, added, budget, n_jobs, has_target=reason is None)
    workshop = Workshop(data, n_jobs)
    settings: dict[str, Any] = {"seed": seed, "budget": budget}
    if wanted is not None:
        settings["functions"] = wanted
    if added:
        settings["also"] = added

    if reason:
        note = (
            f"{reason} Pairs are ranked by the share of their Betti grids that neither function shows alone."
        )
        unlabeled = UnlabeledFinder(shortlist, workshop, settings, [note], on_update)
        unlabeled.screen()
        return unlabeled.result()

    experiment = plan(data, target, split, metric, folds, seed)
    settings |= experiment.settings | {"trees": trees}
    search = Search(workshop, experiment, _longest_variant(data, budget), nested)
    finder = LabeledFinder(shortlist, workshop, settings, list(experiment.notes), on_update, search)
    screened, refined = (0.25, 0.35) if nested else (0.7, 1.0)
    with progress.stage(0.0, screened):
        finder.screen()
    with progress.stage(screened, refined):
        finder.refine()
    if not nested:
        return finder.finished()
    with progress.stage(refined, 1.0):
        return finder.with_held_out_score()
