"""`evaluate` and `classify`: how well features predict a column, and whether topology adds anything."""

from __future__ import annotations

import time
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from sklearn.pipeline import Pipeline

from emp_core import parallel, progress
from emp_core.data.dataset import Dataset, as_dataset
from emp_core.features.emp import EMP
from emp_core.functions.suitable import usual_pair
from emp_core.learn.baselines import lesser, simple, usual
from emp_core.learn.defaults import TREES
from emp_core.learn.experiment import Experiment, plan
from emp_core.learn.fitting import fit_pipeline, held_out, inner_folds
from emp_core.learn.model import Model
from emp_core.learn.models import build_pipeline, functions_of, grid_transformers, name_functions
from emp_core.learn.task import Targets
from emp_core.learn.validation import Validation, with_combined
from emp_core.learn.workers import run_tasks


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Validation):
    """Held-out results, and the unfitted `pipeline` that they are the results of."""

    data: Dataset
    pipeline: Pipeline
    seconds: float
    has_baselines: bool = False  # beyond the trivial guess and size

    @property
    def folds(self) -> int:
        return self.splits.n_folds

    @property
    def repeats(self) -> int:
        return self.splits.repeats

    @property
    def seed(self) -> int:
        return self.splits.seed

    def with_baselines(self, n_jobs: int | None = -1) -> Evaluation:
        """The same result, also beside counts on the grid, each function alone and the usual features."""
        if self.has_baselines:
            return self
        started = time.perf_counter()
        run = (self.data, self.pipeline, self.task, self.splits, n_jobs)
        with progress.stage(0.0, 0.7):
            outputs, notes = lesser(*run)
        with progress.stage(0.7, 1.0):
            outputs = with_combined(self.outputs | outputs | usual(*run))
        seconds = self.seconds + time.perf_counter() - started
        experiment = replace(self.experiment, notes=(*self.notes, *notes))
        return replace(self, experiment=experiment, outputs=outputs, seconds=seconds, has_baselines=True)

    def fit(self, n_jobs: int | None = -1) -> Model:
        """The same model, fitted on all the graphs that have a target."""
        rows = self.task.labeled
        task = (self.pipeline, self.task, rows, inner_folds(self.pipeline, self.task, self.splits, rows))
        functions = functions_of(grid_transformers(self.pipeline))
        with progress.stage(0.0, 0.9):
            [fitted] = run_tasks(
                fit_pipeline, self.data, [(functions, task)], n_jobs, "Fitting on all graphs"
            )
        with progress.stage(0.9, 1.0):
            return Model.of(self.data, self.task, fitted, self)

    def script(self, *files: Any, sample: str | None = None, **options: Any) -> str:
        """Python source that repeats this run on `load(*files, **options)`, or on a sample."""
        from emp_core.export import experiments

        return experiments.evaluation(experiments.Origin(files, sample, options), self)

    def to_dict(self) -> dict[str, Any]:
        settings = ("folds", "repeats", "seed", "seconds")
        return super().to_dict() | {name: getattr(self, name) for name in settings}

    def __repr__(self) -> str:
        baselines = ", ".join(f"{name}={score:.3f}" for name, score in self.baselines.items())
        return f"Evaluation({self.metric}={self.score:.3f} ± {self.error:.3f}, {baselines})"


def run(
    data: Dataset,
    experiment: Experiment,
    features: Any = None,
    model: str = "forest",
    trees: int = TREES,
    baselines: bool = True,
    n_jobs: int | None = -1,
) -> Evaluation:
    """Carry out an experiment that `plan` gave for this data."""
    started, task, splits = time.perf_counter(), experiment.task, experiment.splits
    parallel.count_workers(n_jobs)
    if features is None:
        features = EMP() if data.edge_offsets[-1] else EMP(usual_pair(data))
    pipeline = build_pipeline(features, len(data), model, trees, splits.seed, is_classes=task.is_classes)
    name_functions(grid_transformers(pipeline), data)
    share = 0.4 if baselines else 1.0
    with progress.stage(0.0, 0.85 * share):
        text = "Training and testing on each fold"
        outputs = {"model": held_out(data, pipeline, task, splits, n_jobs, text)}
    with progress.stage(0.85 * share, share):
        outputs |= simple(data, pipeline, task, splits, n_jobs)
    result = Evaluation(experiment, outputs, data, pipeline, time.perf_counter() - started)
    with progress.stage(share, 1.0):
        return result.with_baselines(n_jobs) if baselines else result


def evaluate(
    data: Iterable[Any],
    features: Any = None,
    target: Targets = None,
    split: Any = None,
    metric: str | None = None,
    folds: int | None = None,
    seed: int = 0,
    *,
    model: str = "forest",
    repeats: int = 1,
    trees: int = TREES,
    baselines: bool = True,
    n_jobs: int | None = -1,
) -> Evaluation:
    """Score features on held-out graphs, beside baselines on the same folds. See docs/experiments.md.

    features: a scikit-learn transformer of graphs, `EMP()` by default, or a list to put side by side.
    target: a column of `data.table` or a list of them; by default the labels.
    split: random, scaffold, group:COLUMN, time:COLUMN, given:COLUMN, a scikit-learn splitter, or a list of
        (train, test) positions. By default, whole subjects if a column names them, and else random.
    metric: accuracy, balanced_accuracy, roc_auc, average_precision, rmse, mae or r2. By default rmse for
        numbers, roc_auc where one class has over 70%, and else accuracy.
    folds: by default 10, or as many as the classes or groups can fill.
    model: forest or linear.
    baselines: `False` keeps only the two that cost next to nothing: the trivial guess and size alone.

    The same settings and seed give the same result, whatever `n_jobs` or the joblib back end.
    """
    data = as_dataset(data)
    with progress.stage(0.0, 0.02):
        experiment = plan(data, target, split, metric, folds, seed, repeats=repeats)
    with progress.stage(0.02, 1.0):
        return run(data, experiment, features, model, trees, baselines, n_jobs)


def classify(
    data: Iterable[Any],
    features: Any = None,
    folds: int | None = None,
    seed: int = 0,
    *,
    target: Targets = None,
    split: Any = None,
    metric: str | None = None,
    model: str = "forest",
    repeats: int = 1,
    trees: int = TREES,
    baselines: bool = False,
    n_jobs: int | None = -1,
) -> Evaluation:
    """`evaluate` for classes, by default with only the two quick baselines."""
    data = as_dataset(data)
    with progress.stage(0.0, 0.02):
        experiment = plan(data, target, split, metric, folds, seed, repeats=repeats, as_classes=True)
    with progress.stage(0.02, 1.0):
        return run(data, experiment, features, model, trees, baselines, n_jobs)
