"""Fitting a pipeline on graphs, and its held-out predictions on every fold."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.pipeline import Pipeline

from emp_core import progress
from emp_core.data.dataset import Dataset
from emp_core.functions.values import compute_ahead, missing
from emp_core.learn.columns import dense
from emp_core.learn.folds import Split
from emp_core.learn.heads import Head, fit_heads, predict
from emp_core.learn.models import functions_of, grid_transformers, transformers_of
from emp_core.learn.task import Task
from emp_core.learn.workers import run_tasks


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
        features = _side_by_side([transformer.transform(data) for transformer in self.transformers])
        return predict(self.heads, features[:, self.kept])


def fit_pipeline(data: Dataset, pipeline: Pipeline, task: Task, rows: np.ndarray) -> FittedPipeline:
    """Everything, from the thresholds to the model, is fitted on these graphs alone."""
    graphs = Dataset([data[row] for row in rows])  # without the table, which holds the targets
    truth = task.truth[rows, 0] if len(task.targets) == 1 else task.truth[rows]
    transformers = [clone(each) for each in transformers_of(pipeline)]
    with progress.stage(0.0, 0.0):
        features = _side_by_side([each.fit_transform(graphs, truth) for each in transformers])
    return FittedPipeline(transformers, features.shape[1], *fit_heads(pipeline, features, task, rows))


def _from_graphs(data: Dataset, pipeline: Pipeline, task: Task, fold: Split) -> np.ndarray:
    fitted = fit_pipeline(data, pipeline, task, fold[0])
    with progress.stage(1.0, 1.0):
        return fitted.outputs(Dataset([data[row] for row in fold[1]]))


def held_out(
    data: Dataset, pipeline: Pipeline, task: Task, folds: Sequence[Split], n_jobs: int | None, text: str
) -> list[np.ndarray]:
    """Each fold's predictions for its test graphs."""
    transformers = grid_transformers(pipeline)
    functions = functions_of(transformers)
    with progress.stage(0.0, 0.1):
        pending = {f.digest: f for each in transformers for f in missing(data, each.functions)}
        compute_ahead(data, list(pending.values()), n_jobs)
    with progress.stage(0.1, 1.0):
        tasks = [(functions, (pipeline, task, fold)) for fold in folds]
        return list(run_tasks(_from_graphs, data, tasks, n_jobs, text))


def _from_table(_: Dataset, features: Any, pipeline: Pipeline, task: Task, fold: Split) -> np.ndarray:
    train, test = fold
    kept, heads = fit_heads(pipeline, dense(features[train]), task, train)
    return predict(heads, dense(features[test])[:, kept])


def held_out_on_table(
    features: Any, pipeline: Pipeline, task: Task, folds: Sequence[Split], n_jobs: int | None, text: str
) -> list[np.ndarray]:
    """The same, with one dense or sparse row a graph in the place of the pipeline's own features."""
    tasks = [((), (features, pipeline, task, fold)) for fold in folds]
    return list(run_tasks(_from_table, Dataset([]), tasks, n_jobs, text))
