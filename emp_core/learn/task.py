"""What is predicted and how it is scored. A task knows nothing of splits or models."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np

from emp_core.data.dataset import Dataset
from emp_core.errors import InputError, check_choice
from emp_core.learn.groups import are_molecules
from emp_core.learn.metrics import METRICS, Metric
from emp_core.learn.targets import Target, read_target, target_columns
from emp_core.text import count

DOMINANT_SHARE = 0.7  # past this share of one class, accuracy mostly counts that class

Targets = str | Sequence[str] | None


def blocks_of(targets: Sequence[Target]) -> list[slice]:
    """Each target's columns in a prediction."""
    return [slice(*ends) for ends in pairwise(accumulate((each.width for each in targets), initial=0))]


def _marks(metric: Metric, target: Target, truth: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    if target.classes is None:
        return metric.marks(truth, predicted[:, 0])
    if not metric.ranks:
        return metric.marks(truth, predicted.argmax(axis=1))
    ranked = [target.positive] if target.width == 2 else np.unique(truth).astype(int).tolist()
    return np.mean([metric.marks(truth == each, predicted[:, each]) for each in ranked], axis=0)


@dataclass(frozen=True, eq=False)
class Task:
    """One or several targets, all classes or all numbers, and the metric.

    A prediction is an array (rows, width), laid out like `outputs`. `rows` are positions of graphs.
    """

    targets: tuple[Target, ...]
    truth: np.ndarray  # (graphs, targets): a class position or a number, and NaN for a gap
    metric: Metric

    @property
    def is_classes(self) -> bool:
        return self.metric.for_classes

    @property
    def names(self) -> list[str]:
        return [target.name for target in self.targets]

    @property
    def metrics(self) -> list[Metric]:
        """All that suit the targets."""
        return [metric for metric in METRICS.values() if metric.for_classes == self.is_classes]

    @cached_property
    def labeled(self) -> np.ndarray:
        """The graphs that have at least one target."""
        return np.flatnonzero(~np.isnan(self.truth).all(axis=1))

    @cached_property
    def blocks(self) -> list[slice]:
        return blocks_of(self.targets)

    @cached_property
    def outputs(self) -> np.ndarray:
        """The perfect prediction: a column of 0 and 1 for each class, or the numbers. Gaps are NaN."""
        if not self.is_classes:
            return self.truth
        columns = zip(self.targets, self.truth.T[:, :, None], strict=True)
        return np.hstack([np.where(np.isnan(c), np.nan, c == np.arange(each.width)) for each, c in columns])

    def known(self, rows: np.ndarray) -> Iterator[tuple[Target, slice, np.ndarray, np.ndarray]]:
        """Each target with its block, a mask of the rows that have it, and their truth."""
        for target, block, truth in zip(self.targets, self.blocks, self.truth[rows].T, strict=True):
            has = ~np.isnan(truth)
            yield target, block, has, truth[has]

    def guess(self, train: np.ndarray) -> np.ndarray:
        """The trivial prediction: the classes' shares, the mean, or for MAE the median."""
        center = np.nanmedian if self.metric.name == "mae" else np.nanmean
        return center(self.outputs[train], axis=0)

    def scores(self, rows: np.ndarray, predicted: np.ndarray, metric: Metric | None = None) -> np.ndarray:
        """Each target's score, or NaN where these graphs leave it undefined."""
        return np.array(
            [
                _marks(metric or self.metric, target, truth, predicted[has, block]).mean()
                if has.any()
                else np.nan
                for target, block, has, truth in self.known(rows)
            ]
        )

    def score(self, rows: np.ndarray, predicted: np.ndarray, metric: Metric | None = None) -> float:
        """The mean over the targets whose score is defined."""
        return defined_mean(self.scores(rows, predicted, metric))

    def marks(self, rows: np.ndarray, predicted: np.ndarray, metric: Metric | None = None) -> np.ndarray:
        """One number a row, whose mean is the score and whose spread gives its error."""
        of_targets = []
        for target, block, has, truth in self.known(rows):
            own = _marks(metric or self.metric, target, truth, predicted[has, block]) if has.any() else None
            if own is None or np.isnan(own[0]):
                continue
            marks = np.full(len(rows), own.mean())
            marks[has] = own if has.all() else own.mean() + (own - own.mean()) / has.mean()
            of_targets.append(marks)
        return np.mean(of_targets, axis=0) if of_targets else np.full(len(rows), np.nan)

    def loss(self, rows: np.ndarray, predicted: np.ndarray) -> float:
        """The mean squared error. It is smooth, so it settles a tie between scores."""
        return defined_mean((self.outputs[rows] - predicted) ** 2)

    @property
    def description(self) -> str:
        """Such as `toxic (2 classes)` or `12 targets (NR-AR, NR-ER, ...)`."""
        if len(self.targets) > 1:
            names = self.names if len(self.names) <= 3 else [*self.names[:2], "..."]
            return f"{len(self.targets)} targets ({', '.join(names)})"
        [target] = self.targets
        return f"{target.name} ({target.width} classes)" if self.is_classes else f"{target.name} (a number)"


def defined_mean(values: np.ndarray) -> float:
    """The mean of the values that are not NaN, and NaN if there is none."""
    defined = values[~np.isnan(values)]
    return float(defined.mean()) if defined.size else float("nan")


def _target_names(data: Dataset, target: Targets) -> list[str]:
    if target is None and data.label_column is not None:
        return [data.label_column]
    usable = target_columns(data) if target is None else []
    if len(usable) == 1 and are_molecules(data):
        return usable
    if usable:
        raise InputError(
            f"Choose a target to predict. The columns that can be one are {', '.join(usable[:20])}."
        )
    if target is None:
        raise InputError(
            "These graphs have no class labels. Put each class in a folder of its own, or add a table "
            "with a graph column and a column to predict."
        )
    names = [target] if isinstance(target, str) or not np.iterable(target) else list(target)
    if not names or not all(isinstance(name, str) for name in names):
        raise InputError("target must be the name of a column of the table, or a list of such names.")
    return list(dict.fromkeys(map(str, names)))


def _usual_metric(targets: Sequence[Target], truths: Sequence[np.ndarray]) -> str:
    if targets[0].classes is None:
        return "rmse"
    sizes = [np.bincount(truth[~np.isnan(truth)].astype(int)) for truth in truths]
    return "roc_auc" if any(each.max() / each.sum() > DOMINANT_SHARE for each in sizes) else "accuracy"


def make_task(
    data: Dataset, target: Targets = None, metric: str | None = None, as_classes: bool | None = None
) -> Task:
    """`target` is by default the labels. A metric, or `as_classes`, says whether they are classes."""
    if len(data) < 2:
        raise InputError(
            f"Learning needs many labeled graphs, and this data has {count(len(data), 'graph')}."
        )
    if metric is not None:
        suitable = [name for name, each in METRICS.items() if as_classes in (None, each.for_classes)]
        check_choice("metric", metric, suitable)
        as_classes = METRICS[metric].for_classes
    names = _target_names(data, target)
    targets, truths = zip(*(read_target(data, name, as_classes) for name in names), strict=True)
    numbers = [each.name for each in targets if each.classes is None]
    if 0 < len(numbers) < len(targets):
        classes = next(name for name in names if name not in numbers)
        raise InputError(
            f"{numbers[0]!r} holds numbers and {classes!r} holds classes, and no metric scores both. "
            "Predict them apart, or name the metric."
        )
    return Task(targets, np.column_stack(truths), METRICS[metric or _usual_metric(targets, truths)])
