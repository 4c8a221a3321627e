"""Fitting a pipeline on graphs, and its held-out predictions on every fold."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import clone
from sklearn.pipeline import Pipeline

from emp_core import progress
from emp_core.data.dataset import Dataset
from emp_core.functions.values import compute_ahead, missing
from emp_core.learn import saved_features
from emp_core.learn.columns import dense
from emp_core.learn.folds import Split
from emp_core.learn.heads import HEADS, Head, fit_heads, predict
from emp_core.learn.models import functions_of, grid_transformers, is_linear, transformers_of
from emp_core.learn.plain import Arrays, Settings, positions, require, under, within
from emp_core.learn.splits import Splits
from emp_core.learn.task import Task
from emp_core.learn.workers import run_tasks

_PART_VALUES = 2**24  # features that are held at once while predicting
_INNER_FOLDS = 3
_MOST_HEADS = 2_000


def _side_by_side(blocks: list[Any]) -> np.ndarray:
    return dense(blocks[0]) if len(blocks) == 1 else np.hstack([dense(block) for block in blocks])


@dataclass(frozen=True, eq=False)
class FittedPipeline:
    transformers: list[Any]
    n_columns: int
    kept: np.ndarray  # the columns that the heads take
    heads: list[Head]

    @property
    def functions(self) -> list[str]:
        return [function.base for function in functions_of(self.transformers)]

    def outputs(self, data: Dataset) -> np.ndarray:
        parts = [np.empty((0, sum(head.width for head in self.heads)))]
        step = max(1, _PART_VALUES // self.n_columns)
        for start in range(0, len(data), step):
            part = data if len(data) <= step else data[start : start + step]
            with progress.stage(start / len(data), (start + len(part)) / len(data)):
                features = _side_by_side([transformer.transform(part) for transformer in self.transformers])
            parts.append(predict(self.heads, features[:, self.kept]))
        return np.concatenate(parts)

    def to_plain(self) -> tuple[Settings, Arrays]:
        arrays = {"kept": self.kept}
        for number, head in enumerate(self.heads):
            arrays |= under(number, head.to_plain())
        kinds = {kind: name for name, kind in HEADS.items()}
        heads = [{"kind": kinds[type(head)], "width": head.width} for head in self.heads]
        return {"features": list(map(saved_features.to_plain, self.transformers)), "heads": heads}, arrays

    @classmethod
    def from_plain(cls, settings: Settings, arrays: Arrays) -> Self:
        transformers = saved_features.all_from_plain(settings["features"])
        n_columns = sum(map(saved_features.width_of, transformers))
        kept = positions(arrays, "kept", n_columns)
        require(0 < len(kept) <= n_columns, "It keeps no column, or too many.")
        require(len(settings["heads"]) <= _MOST_HEADS, "It has too many targets.")
        heads = [
            HEADS[head["kind"]].from_plain(within(arrays, number), len(kept), head["width"])
            for number, head in enumerate(settings["heads"])
        ]
        return cls(transformers, n_columns, kept, heads)


def inner_folds(pipeline: Pipeline, task: Task, splits: Splits, train: np.ndarray) -> list[Split]:
    """Only a linear model has a setting to choose. Groups or times rule out leaving one graph out."""
    is_needed = is_linear(pipeline) and (splits.groups is not None or splits.order is not None)
    return splits.inner(task, train, _INNER_FOLDS) if is_needed else []


def fit_pipeline(
    data: Dataset, pipeline: Pipeline, task: Task, rows: np.ndarray, inner: Sequence[Split]
) -> FittedPipeline:
    """Everything, from the thresholds to the model, is fitted on these graphs alone."""
    graphs = Dataset([data[row] for row in rows])  # without the table, which holds the targets
    truth = task.truth[rows]  # for the caller's own transformers, which may select features by it
    if len(task.targets) == 1:
        truth = truth[:, 0].astype(int if task.is_classes else float)
    transformers = [clone(each) for each in transformers_of(pipeline)]
    with progress.stage(0.0, 0.0):
        features = _side_by_side([each.fit_transform(graphs, truth) for each in transformers])
    return FittedPipeline(transformers, features.shape[1], *fit_heads(pipeline, features, task, rows, inner))


def _from_graphs(
    data: Dataset, pipeline: Pipeline, task: Task, fold: Split, inner: Sequence[Split]
) -> np.ndarray:
    fitted = fit_pipeline(data, pipeline, task, fold[0], inner)
    with progress.stage(1.0, 1.0):
        return fitted.outputs(Dataset([data[row] for row in fold[1]]))


def held_out(
    data: Dataset, pipeline: Pipeline, task: Task, splits: Splits, n_jobs: int | None, text: str
) -> list[np.ndarray]:
    """Each fold's predictions for its test graphs."""
    transformers = grid_transformers(pipeline)
    functions = functions_of(transformers)
    with progress.stage(0.0, 0.1):
        pending = {f.digest: f for each in transformers for f in missing(data, each.functions)}
        compute_ahead(data, list(pending.values()), n_jobs)
    with progress.stage(0.1, 1.0):
        tasks = [
            (functions, (pipeline, task, fold, inner_folds(pipeline, task, splits, fold[0])))
            for fold in splits.folds
        ]
        return list(run_tasks(_from_graphs, data, tasks, n_jobs, text))


def _from_table(
    _: Dataset, features: Any, pipeline: Pipeline, task: Task, fold: Split, inner: Sequence[Split]
) -> np.ndarray:
    train, test = fold
    kept, heads = fit_heads(pipeline, dense(features[train]), task, train, inner)
    return predict(heads, dense(features[test])[:, kept])


def held_out_on_table(
    features: Any, pipeline: Pipeline, task: Task, splits: Splits, n_jobs: int | None, text: str
) -> list[np.ndarray]:
    """The same, with one dense or sparse row a graph in the place of the pipeline's own features."""
    tasks = [
        ((), (features, pipeline, task, fold, inner_folds(pipeline, task, splits, fold[0])))
        for fold in splits.folds
    ]
    return list(run_tasks(_from_table, Dataset([]), tasks, n_jobs, text))
