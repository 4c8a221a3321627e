"""Cross-validation of pipelines, with the two baselines on the same folds."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from sklearn.base import clone
from sklearn.metrics import balanced_accuracy_score, roc_auc_score
from sklearn.pipeline import Pipeline

from emp_core import progress
from emp_core.data.dataset import Dataset
from emp_core.features.transformer import GridTransformer
from emp_core.functions.registry import check_combination
from emp_core.functions.values import compute_ahead, missing
from emp_core.learn.columns import GraphSizes
from emp_core.learn.defaults import BASELINES
from emp_core.learn.labels import Split, encode
from emp_core.learn.models import class_scores, fit_model, union_of
from emp_core.learn.workers import run_tasks

if TYPE_CHECKING:
    import pandas as pd

METRICS = ("accuracy", "balanced_accuracy", "roc_auc")
_WORTH_THREADS = 2_000  # graphs: a tree on two columns of fewer is all Python, which threads only slow down


@dataclass(frozen=True, eq=False)
class Validation:
    """Held-out results. Every score is a fraction, and the mean over the folds."""

    classes: np.ndarray
    truth: np.ndarray  # each graph's position in `classes`
    predicted: np.ndarray  # (repeats, graphs), likewise
    scores: dict[str, np.ndarray]  # (folds of all repeats, METRICS) for "model" and each of BASELINES

    @property
    def fold_accuracies(self) -> np.ndarray:
        return self.scores["model"][:, 0]

    @property
    def accuracy(self) -> float:
        return float(self.fold_accuracies.mean())

    @property
    def std(self) -> float:
        """The standard deviation of the accuracy over the folds."""
        return float(self.fold_accuracies.std())

    @property
    def balanced_accuracy(self) -> float:
        return float(self.scores["model"][:, 1].mean())

    @property
    def roc_auc(self) -> float:
        """With more than two classes, the mean of each one's against the rest."""
        return float(self.scores["model"][:, 2].mean())

    @property
    def majority(self) -> float:
        """The accuracy of always naming the training graphs' most common class."""
        return float(self.scores["majority"][:, 0].mean())

    @property
    def size_only(self) -> float:
        """The accuracy of the same model on the numbers of nodes and edges."""
        return float(self.scores["size_only"][:, 0].mean())

    @property
    def confusion(self) -> np.ndarray:
        """Counts by true class (rows) and predicted class (columns), over all repeats."""
        size = len(self.classes)
        pairs = (self.truth * size + self.predicted).ravel()
        return np.bincount(pairs, minlength=size**2).reshape(size, size)

    @property
    def stronger_baseline(self) -> str:
        return "size_only" if self.size_only > self.majority else "majority"

    @property
    def gain(self) -> tuple[float, float]:
        """The accuracy above the stronger baseline, and its standard error.

        Folds share training graphs, which the error allows for (Nadeau and Bengio's correction).
        """
        gains = self.fold_accuracies - self.scores[self.stronger_baseline][:, 0]
        folds = len(gains) // len(self.predicted)
        return float(gains.mean()), float(gains.std(ddof=1) * np.sqrt(1 / len(gains) + 1 / (folds - 1)))

    @property
    def verdict(self) -> str:
        """In words, whether the gain is more than two standard errors from 0."""
        gain, error = self.gain
        how = (
            "Not clearly different from"
            if abs(gain) <= 2 * error
            else "Better than"
            if gain > 0
            else "Worse than"
        )
        baseline = BASELINES[self.stronger_baseline].lower().replace(" ", "-")
        return f"{how} the {baseline} baseline"

    @property
    def votes(self) -> np.ndarray:
        """Each graph's held-out class position: with repeats, the most frequent one."""
        return (self.predicted[..., None] == np.arange(len(self.classes))).sum(axis=0).argmax(axis=1)

    @property
    def predictions(self) -> np.ndarray:
        return self.classes[self.votes]

    @property
    def misclassified(self) -> np.ndarray:
        return np.flatnonzero(self.votes != self.truth)

    @property
    def table(self) -> pd.DataFrame:
        """One row per fold for the model and for each baseline."""
        import pandas as pd

        rows = [(name, i + 1, *row) for name, folds in self.scores.items() for i, row in enumerate(folds)]
        return pd.DataFrame(rows, columns=["predictor", "fold", *METRICS])

    def to_dict(self) -> dict[str, Any]:
        names = ("accuracy", "std", "balanced_accuracy", "roc_auc", "majority", "size_only")
        arrays = ("fold_accuracies", "classes", "confusion", "misclassified")
        return {name: getattr(self, name) for name in names} | {
            name: getattr(self, name).tolist() for name in arrays
        }


def _metrics(truth: np.ndarray, scores: np.ndarray) -> list[float]:
    """METRICS for one fold. As one label per class, the ROC AUC takes scores that are no probabilities."""
    is_member, guesses = truth[:, None] == np.arange(scores.shape[1]), scores.argmax(axis=1)
    area = roc_auc_score(truth, scores[:, 1]) if scores.shape[1] == 2 else roc_auc_score(is_member, scores)
    return [float(np.mean(guesses == truth)), balanced_accuracy_score(truth, guesses), area]


def functions_of(pipeline: Pipeline) -> list[str]:
    transformers = [each for each in pipeline.get_params().values() if isinstance(each, GridTransformer)]
    return [function.base for each in transformers for function in check_combination(each.functions)]


def _held_out_scores(data: Dataset, pipeline: Pipeline, truth: np.ndarray, fold: Split) -> np.ndarray:
    """Everything, from the thresholds to the model, is fitted on the training graphs alone."""
    train, test = fold
    pipeline = clone(pipeline)
    graphs = Dataset(data.graphs)  # without the labels
    with progress.stage(0.0, 0.0):
        training = pipeline[:-1].fit_transform(graphs[train], truth[train])
        held_out = pipeline[:-1].transform(graphs[test])
    fit_model(pipeline[-1], training, truth[train])
    return class_scores(pipeline[-1], held_out)


def validate(
    data: Dataset, pipelines: Sequence[Pipeline], folds: Sequence[Split], n_jobs: int | None
) -> Validation:
    """Score one pipeline per fold."""
    classes, truth = encode(data)
    with progress.stage(0.0, 0.1):
        names = [name for pipeline in pipelines for name in functions_of(pipeline)]
        compute_ahead(data, missing(data, names), n_jobs)

    def scores_of(chosen: Sequence[Pipeline], workers: int | None, text: str) -> list[np.ndarray]:
        tasks = [(functions_of(each), (each, truth, fold)) for each, fold in zip(chosen, folds, strict=True)]
        return list(run_tasks(_held_out_scores, data, tasks, workers, text))

    on_sizes = clone(pipelines[0]).set_params(features=union_of(GraphSizes()))
    with progress.stage(0.1, 0.85):
        scores = {"model": scores_of(pipelines, n_jobs, "Training and testing on each fold")}
    workers = n_jobs if len(data) > _WORTH_THREADS else 1
    with progress.stage(0.85, 1.0):
        scores["size_only"] = scores_of([on_sizes] * len(folds), workers, "Scoring the size-only baseline")
    scores["majority"] = [np.tile(np.bincount(truth[train]), (len(test), 1)) for train, test in folds]

    held_out = np.concatenate([test for _, test in folds]).reshape(-1, len(data))
    guesses = np.concatenate(scores["model"]).argmax(axis=1).reshape(held_out.shape)
    metrics = {
        name: np.array([_metrics(truth[test], fold) for (_, test), fold in zip(folds, each, strict=True)])
        for name, each in scores.items()
    }
    return Validation(classes, truth, np.take_along_axis(guesses, held_out.argsort(axis=1), axis=1), metrics)
