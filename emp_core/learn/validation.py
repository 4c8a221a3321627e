"""Held-out results of topology and of its baselines, on the same folds."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from sklearn.pipeline import Pipeline

from emp_core import progress
from emp_core.data.dataset import Dataset
from emp_core.errors import check_choice
from emp_core.learn import baselines
from emp_core.learn.baselines import Outputs
from emp_core.learn.columns import GraphSizes
from emp_core.learn.conclusion import conclude, is_ahead
from emp_core.learn.defaults import TREES
from emp_core.learn.experiment import Experiment
from emp_core.learn.held_out import HeldOut
from emp_core.learn.metrics import METRICS
from emp_core.learn.models import build_pipeline
from emp_core.learn.predictors import USUAL, in_order, predictor
from emp_core.learn.scoring import Score, score_of
from emp_core.learn.task import Task

if TYPE_CHECKING:
    import pandas as pd

# The pair finder's baselines must not take longer than its search.
_SIZE_TREES, _FEWEST_TREES = 20, 40
_TREES_TIMES_GRAPHS = 60_000


@dataclass(frozen=True, eq=False)
class Validation(HeldOut):
    """Scores are means over the folds. `score`, `baselines`, `gain` and the sentences follow `metric`."""

    @cached_property
    def _scores(self) -> dict[str, Score]:
        task, names = self.task, in_order(list(self.outputs))
        return {name: score_of(task, self.splits, self.outputs[name], task.metric) for name in names}

    def score_by(self, metric: str, name: str = "model") -> float | None:
        """The score of topology or of a baseline by any metric, or `None` if it is of the wrong kind."""
        check_choice("metric", metric, METRICS)
        if METRICS[metric].for_classes != self.task.is_classes:
            return None
        return score_of(self.task, self.splits, self.outputs[name], METRICS[metric]).value

    @property
    def metric(self) -> str:
        return self.task.metric.name

    @property
    def score(self) -> float:
        return self._scores["model"].value

    @property
    def error(self) -> float:
        """The standard error of `score`."""
        return self._scores["model"].error

    @property
    def fold_scores(self) -> np.ndarray:
        return self._scores["model"].by_fold

    @property
    def baselines(self) -> dict[str, float]:
        return {name: score.value for name, score in self._scores.items() if name != "model"}

    def gain_over(self, name: str) -> tuple[float, float]:
        """How much better than this baseline topology scores, and the paired standard error."""
        lead = self._scores["model"] - self._scores[name]
        return self.task.metric.sign * lead.value + 0.0, lead.error

    @property
    def stronger_baseline(self) -> str:
        """The trivial guess, or size alone."""
        simple = (baselines.trivial_name(self.task), "size_only")
        return max(simple, key=lambda name: self.task.metric.sign * self._scores[name].value)

    @property
    def gain(self) -> tuple[float, float]:
        return self.gain_over(self.stronger_baseline)

    @property
    def verdict(self) -> str:
        """In words, whether `gain` is clear."""
        model, other = self._scores["model"], self._scores[self.stronger_baseline]
        baseline = f"the {predictor(self.stronger_baseline).title.lower().replace(' ', '-')} baseline"
        if is_ahead(model, other, self.task.metric):
            return f"Better than {baseline}"
        if is_ahead(other, model, self.task.metric):
            return f"Worse than {baseline}"
        return f"Not clearly different from {baseline}"

    @property
    def conclusion(self) -> str:
        """Does topology add anything? One sentence."""
        return conclude(self._scores, self.task.metric)

    @property
    def comparison(self) -> pd.DataFrame:
        """A row for each predictor, simplest first. `gain` is topology's lead over it."""
        import pandas as pd

        rows = [
            (name, predictor(name).title, score.value, score.error, *self.gain_over(name))
            for name, score in self._scores.items()
        ]
        return pd.DataFrame(rows, columns=["predictor", "title", "score", "error", "gain", "gain_error"])

    @cached_property
    def scores(self) -> dict[str, np.ndarray]:
        """For each predictor, (folds of all repeats, `task.metrics`)."""
        return {
            name: np.column_stack(
                [score_of(self.task, self.splits, outputs, metric).by_fold for metric in self.task.metrics]
            )
            for name, outputs in self.outputs.items()
        }

    @property
    def table(self) -> pd.DataFrame:
        """One row per fold for topology and for each baseline."""
        import pandas as pd

        rows = [(name, i + 1, *row) for name, folds in self.scores.items() for i, row in enumerate(folds)]
        return pd.DataFrame(rows, columns=["predictor", "fold", *(each.name for each in self.task.metrics)])

    @property
    def accuracy(self) -> float | None:
        return self.score_by("accuracy")

    @property
    def balanced_accuracy(self) -> float | None:
        return self.score_by("balanced_accuracy")

    @property
    def roc_auc(self) -> float | None:
        return self.score_by("roc_auc")

    @property
    def majority(self) -> float | None:
        """The accuracy of always naming the training graphs' commonest class."""
        return self.score_by("accuracy", "majority")

    @property
    def size_only(self) -> float | None:
        """The accuracy of the same model on the numbers of nodes and edges."""
        return self.score_by("accuracy", "size_only")

    @property
    def fold_accuracies(self) -> np.ndarray:
        self.require_classes("An accuracy")
        return self.scores["model"][:, 0]

    @property
    def std(self) -> float:
        """The standard deviation over the folds: of the accuracy, or for numbers of the score."""
        return float((self.fold_accuracies if self.task.is_classes else self.fold_scores).std())

    def of_target(self, name: str) -> Validation:
        """The same results for just one of the targets."""
        check_choice("target", name, self.task.names)
        index = self.task.names.index(name)
        task = Task((self.task.targets[index],), self.task.truth[:, [index]], self.task.metric)
        block = self.task.blocks[index]
        outputs = {key: [fold[:, block] for fold in folds] for key, folds in self.outputs.items()}
        return Validation(replace(self.experiment, task=task), outputs)

    @property
    def target_scores(self) -> dict[str, float]:
        return {name: self.of_target(name).score for name in self.task.names}

    def to_dict(self) -> dict[str, Any]:
        plain = ["description", "notes", "copies", "metric", "score", "error", "baselines", "conclusion"]
        arrays = ["fold_scores"]
        if len(self.task.targets) > 1:
            plain.append("target_scores")
        elif self.task.is_classes:
            arrays += ["classes", "confusion", "misclassified"]
        if self.task.is_classes:
            plain += ["accuracy", "std", "balanced_accuracy", "roc_auc", "majority", "size_only"]
            arrays.append("fold_accuracies")
        return (
            {"target": self.task.names, "comparison": self.comparison.to_dict("records")}
            | {name: getattr(self, name) for name in plain}
            | {name: getattr(self, name).tolist() for name in arrays}
        )


def with_combined(outputs: Outputs) -> Outputs:
    """Also the mean of topology's and the usual features' predictions."""
    for name in outputs.keys() & USUAL:
        both = zip(outputs["model"], outputs[name], strict=True)
        return outputs | {"combined": [(one + other) / 2 for one, other in both]}
    return outputs


def beside_baselines(
    data: Dataset, experiment: Experiment, outputs: Outputs, n_jobs: int | None
) -> Validation:
    """Set held-out `outputs` beside the trivial guess, and forests on size and on the usual features."""
    task, splits = experiment.task, experiment.splits

    def forest(trees: int) -> Pipeline:
        return build_pipeline(
            GraphSizes(), len(data), "forest", trees, splits.seed, is_classes=task.is_classes
        )

    trees = int(np.clip(_TREES_TIMES_GRAPHS // len(task.labeled), _FEWEST_TREES, TREES))
    with progress.stage(0.0, 0.2):
        outputs = outputs | baselines.simple(data, forest(_SIZE_TREES), task, splits, n_jobs)
    with progress.stage(0.2, 1.0):
        outputs |= baselines.usual(data, forest(trees), task, splits, n_jobs)
    return Validation(experiment, with_combined(outputs))
