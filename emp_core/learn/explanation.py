"""Why a pair works: how its features go with the target, their importance, and a map of the graphs.

Everything here is fitted on all graphs. It describes, and is no estimate of accuracy.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.stats import rankdata
from sklearn.base import clone

from emp_core import progress, text
from emp_core.data.dataset import Dataset
from emp_core.errors import InputError
from emp_core.features.grid import Grid
from emp_core.features.places import Places
from emp_core.features.transformer import GridTransformer
from emp_core.learn import embedding
from emp_core.learn.columns import CONSTANT, DistinctColumns
from emp_core.learn.forest import grow_trees
from emp_core.learn.held_out import UNKNOWN
from emp_core.learn.task import make_task

_TREES = 100


@dataclass(frozen=True, eq=False)
class Explanation:
    """Surfaces are (degrees, len(axes[0]), len(axes[1])), over the thresholds that features lie at."""

    places: Places
    classes: np.ndarray  # for numbers, the names of their thirds
    truth: np.ndarray  # each graph's position in `classes`, or UNKNOWN
    means: np.ndarray  # a surface for each class
    importance: np.ndarray  # a surface that sums to 1, or to 0 if no feature varies
    positions: np.ndarray  # (graphs, 2): near for graphs with similar features
    typical: np.ndarray  # for each class, the graph nearest to its mean
    target: str
    numbers: np.ndarray | None = None  # each graph's value of a target of numbers
    correlation: np.ndarray | None = None  # a surface: Spearman's correlation of each cell with `numbers`

    @property
    def grid(self) -> Grid:
        return self.places.grid

    @property
    def degrees(self) -> tuple[int, ...]:
        return self.places.degrees

    @property
    def axes(self) -> list[np.ndarray]:
        return self.places.axes

    @property
    def strongest_degree(self) -> int:
        return self.degrees[int(self.importance.sum(axis=(1, 2)).argmax())]


def _importance(values: np.ndarray, truth: np.ndarray, n_classes: int | None, seed: int) -> np.ndarray:
    """A forest's impurity-based importance. Equal columns share theirs."""
    distinct = DistinctColumns().fit(values)
    trees = grow_trees(values[:, distinct.kept_], truth, n_classes, _TREES, seed)
    summed = np.sum([tree.feature_importances_ for tree in trees], axis=0)
    of_original = np.zeros(values.shape[1])
    of_original[distinct.kept_] = summed / (summed.sum() or 1.0)
    varies, importance = distinct.originals_ != CONSTANT, np.zeros(values.shape[1])
    originals = distinct.originals_[varies]
    importance[varies] = of_original[originals] / np.bincount(originals)[originals]
    return importance


def _thirds(numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Names for the low, middle and high numbers, and each number's position among those."""
    cuts = np.unique(np.quantile(numbers, [1 / 3, 2 / 3], method="lower"))
    cuts = cuts[cuts < numbers.max()] if cuts[0] < numbers.max() else np.unique(numbers)[-2:-1]
    shown = text.numbers(cuts.tolist(), 3)
    names = [f"up to {shown[0]}", *(f"{low} to {high}" for low, high in pairwise(shown)), f"over {shown[-1]}"]
    return np.array(names), np.searchsorted(cuts, numbers)


def _rank_correlations(columns: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    """Spearman's correlation of each column with the numbers, and 0 for a constant one."""
    target, found = rankdata(numbers) - (len(numbers) + 1) / 2, np.zeros(columns.shape[1])
    for start, stop in progress.blocks(columns.shape[1], 20 * len(numbers)):
        ranks = rankdata(columns[:, start:stop], axis=0) - (len(numbers) + 1) / 2
        lengths = np.linalg.norm(ranks, axis=0) * np.linalg.norm(target)
        np.divide(target @ ranks, lengths, out=found[start:stop], where=lengths > 0)
    return found


def explain(
    data: Dataset,
    transformer: GridTransformer,
    seed: int = 0,
    n_jobs: int | None = -1,
    *,
    target: str | None = None,
    metric: str | None = None,
) -> Explanation:
    """Describe how an EMP or GRIL transformer of two functions sees one target, by default the labels.

    `metric` only settles whether the target holds classes or numbers, as it does in `evaluate`.
    """
    task = make_task(data, target, metric)
    if len(task.targets) > 1:
        raise InputError("Only one target at a time can be drawn on a grid.")
    if not isinstance(transformer, GridTransformer) or len(transformer.functions) != 2:
        raise InputError("Only features of two functions can be drawn on a grid.")
    transformer = clone(transformer).set_params(flatten=True, n_jobs=n_jobs)
    with progress.stage(0.0, 0.4):
        values = np.asarray(transformer.fit_transform(data))
    known, classes = task.labeled, task.targets[0].classes
    with progress.stage(0.4, 0.9, "Growing a forest"):
        n_classes = None if classes is None else len(classes)
        importance = _importance(values[known], task.truth[known, 0], n_classes, seed)
    truth = np.full(len(data), UNKNOWN)
    if classes is None:
        classes, truth[known] = _thirds(task.truth[known, 0])
    else:
        truth[known] = task.truth[known, 0]

    places = Places(transformer.features_, transformer.family)
    members = [np.flatnonzero(truth == position) for position in range(len(classes))]
    means = np.array([places.mean(values[each].mean(axis=0)) for each in members])
    numbers = correlation = None
    if not task.is_classes:
        numbers, by_cell = task.truth[:, 0], np.array([places.summed(values[row]).ravel() for row in known])
        with progress.stage(0.9, 1.0):
            correlation = _rank_correlations(by_cell, numbers[known]).reshape(places.shape)
    kept = values[:, embedding.kept_columns(len(values), values.shape[1], seed)]
    centered, unit = embedding.centered_roots(kept)
    points = unit * embedding.principal_components(centered, seed)
    return Explanation(
        places,
        classes,
        truth,
        means,
        places.summed(importance),
        points[:, :2],
        np.array([embedding.most_typical(points, each) for each in members]),
        task.names[0],
        numbers,
        correlation,
    )
