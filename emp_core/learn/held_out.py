"""Held-out predictions, graph by graph."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from emp_core.errors import InputError
from emp_core.learn.experiment import Experiment
from emp_core.learn.splits import Splits
from emp_core.learn.targets import Target
from emp_core.learn.task import Task

if TYPE_CHECKING:
    import pandas as pd

UNKNOWN = -1  # the class position of a graph that has no label, or that no fold tested


@dataclass(frozen=True, eq=False)
class HeldOut:
    """What speaks of one target needs a result with only one, which `of_target` gives."""

    experiment: Experiment
    outputs: dict[str, list[np.ndarray]]  # of "model" and each baseline: a prediction for each fold's tests

    @property
    def task(self) -> Task:
        return self.experiment.task

    @property
    def splits(self) -> Splits:
        return self.experiment.splits

    @property
    def description(self) -> str:
        return self.experiment.description

    @property
    def notes(self) -> list[str]:
        return list(self.experiment.notes)

    @property
    def copies(self) -> int:
        return self.experiment.copies

    @property
    def target(self) -> Target:
        if len(self.task.targets) > 1:
            raise InputError(f"There are several targets. Choose one: of_target({self.task.names[0]!r}).")
        return self.task.targets[0]

    def require_classes(self, what: str) -> None:
        if not self.task.is_classes:
            raise InputError(f"{what} needs classes, and this result is about numbers.")

    @property
    def classes(self) -> np.ndarray:
        self.require_classes("This")
        assert self.target.classes is not None
        return self.target.classes

    @property
    def truth(self) -> np.ndarray:
        """Each graph's position in `classes`, or its number."""
        truth = self.task.truth[:, 0]
        return truth if self.target.classes is None else np.nan_to_num(truth, nan=UNKNOWN).astype(int)

    @cached_property
    def _tests(self) -> tuple[np.ndarray, np.ndarray]:
        """Every fold's test graphs and their predictions, end to end."""
        return np.concatenate([test for _, test in self.splits.folds]), np.concatenate(self.outputs["model"])

    @cached_property
    def mean_outputs(self) -> np.ndarray:
        """Each graph's held-out probabilities or numbers over all repeats, and NaN if it was never tested."""
        (rows, outputs), size = self._tests, len(self.task.truth)
        sums = np.column_stack([np.bincount(rows, each, size) for each in outputs.T])
        times = np.bincount(rows, minlength=size)[:, None]
        return sums / np.where(times > 0, times, np.nan)

    @property
    def votes(self) -> np.ndarray:
        """Each graph's held-out position in `classes`."""
        outputs = self.mean_outputs[:, : len(self.classes)]
        return np.where(np.isnan(outputs[:, 0]), UNKNOWN, outputs.argmax(axis=1))

    @property
    def predictions(self) -> np.ndarray:
        """Each graph's held-out class or number. One that was never tested has `None` or NaN."""
        if self.target.classes is None:
            return self.mean_outputs[:, 0]
        names, is_untested = self.classes[self.votes], self.votes == UNKNOWN
        return np.where(is_untested, np.array(None), names) if is_untested.any() else names

    @property
    def confusion(self) -> np.ndarray:
        """Counts by true class (rows) and predicted class (columns), over all repeats."""
        (rows, outputs), size = self._tests, len(self.classes)
        pairs = (self.truth[rows] * size + outputs.argmax(axis=1))[self.truth[rows] != UNKNOWN]
        return np.bincount(pairs, minlength=size**2).reshape(size, size)

    @property
    def misclassified(self) -> np.ndarray:
        return np.flatnonzero((self.votes != self.truth) & (self.votes != UNKNOWN) & (self.truth != UNKNOWN))

    @property
    def misses(self) -> pd.DataFrame:
        """Every tested graph's position, true and predicted value, worst first.

        `miss` is the predicted number less the true one, or the probability that went to wrong classes.
        """
        import pandas as pd

        truth = self.task.truth[:, 0]
        rows = np.flatnonzero(~np.isnan(self.mean_outputs[:, 0] + truth))
        if self.target.classes is None:
            true, miss = truth[rows], self.mean_outputs[rows, 0] - truth[rows]
        else:
            own = self.truth[rows]
            true, miss = self.classes[own], (1 - self.mean_outputs[rows, own]).clip(0, 1)
        table = pd.DataFrame({"graph": rows, "true": true, "predicted": self.predictions[rows], "miss": miss})
        return table.iloc[np.argsort(-np.abs(miss), kind="stable")].reset_index(drop=True)
