"""A model that is fitted on all graphs, to be saved and to predict new ones."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import numpy as np
import pandas as pd

from emp_core import progress
from emp_core.data.dataset import Dataset, as_dataset
from emp_core.data.graph import Graph
from emp_core.errors import InputError
from emp_core.learn.familiar import Familiar
from emp_core.learn.plain import Arrays, Settings
from emp_core.learn.rereading import prepared_alike, read_alike
from emp_core.learn.targets import Target
from emp_core.learn.task import Task, blocks_of
from emp_core.learn.workers import run_tasks
from emp_core.text import count

if TYPE_CHECKING:
    from emp_core.learn.validation import Validation

PART = 2_000  # graphs in a task. It is fixed, so that rounding does not depend on the number of workers.


class _Row(NamedTuple):
    outputs: np.ndarray | None
    note: str


class Fitted(Protocol):
    """From graphs to predictions, laid out like `Task.outputs`."""

    @property
    def functions(self) -> list[str]: ...

    def outputs(self, data: Dataset) -> np.ndarray: ...

    def to_plain(self) -> tuple[Settings, Arrays]: ...


def _probabilities(outputs: np.ndarray) -> np.ndarray:
    """A linear model's estimates can stray below 0."""
    clipped = outputs.clip(0, None)
    sums = clipped.sum(axis=1, keepdims=True)
    return clipped / np.where(sums > 0, sums, 1.0)


def _target_columns(target: Target, outputs: np.ndarray, prefix: str) -> dict[str, Any]:
    if target.classes is None:
        return {f"{prefix}prediction": outputs[:, 0]}
    names, failed = target.classes[outputs.argmax(axis=1)], np.isnan(outputs[:, 0])
    columns = {f"{prefix}prediction": np.where(failed, np.array(None), names) if failed.any() else names}
    for name, probabilities in zip(target.classes.tolist(), _probabilities(outputs).T, strict=True):
        columns[f"{prefix}probability {name}"] = probabilities
    return columns


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    targets: tuple[Target, ...]
    fitted: Fitted
    familiar: Familiar
    options: dict[str, Any]  # those of `load` that the training files were read with
    description: str  # what it predicts, and how well it did on held-out graphs

    @classmethod
    def of(cls, data: Dataset, task: Task, fitted: Fitted, result: Validation | None = None) -> Model:
        description = f"Predicts {task.description}. Fitted on {count(len(task.labeled), 'graph')}."
        if result is not None:
            score = f"{task.metric.title} {task.metric.show(result.score)}"
            description += f" Held out, on {result.splits.description}: {score}."
        familiar = Familiar.of(Dataset([data[row] for row in task.labeled]), fitted.functions)
        return cls(task.targets, fitted, familiar, dict(data.options), description)

    def __repr__(self) -> str:
        return f"Model({self.description!r})"

    def to_bytes(self) -> bytes:
        from emp_core.export.models import model_bytes

        return model_bytes(self)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a file of plain data, which `load_model` opens."""
        from emp_core.export.archive import write_file

        write_file(path, self.to_bytes())

    def read(self, *sources: Any, **options: Any) -> Dataset:
        """`load`, with the options that the training files were read with, unless others are given."""
        return read_alike(sources, self.options, options)

    def _rows(self, data: Dataset) -> list[_Row]:
        """Where some graphs cannot be predicted, halving the data finds them."""
        try:
            found = zip(self.fitted.outputs(data), self.familiar.differences(data), strict=True)
            return [_Row(outputs, note) for outputs, note in found]
        except InputError as error:
            if len(data) == 1:
                return [_Row(None, str(error))]
        with progress.stage(0.0, 0.5):
            rows = self._rows(data[: len(data) // 2])
        with progress.stage(0.5, 1.0):
            return rows + self._rows(data[len(data) // 2 :])

    def _in_parts(self, graphs: list[Graph], n_jobs: int | None) -> list[_Row]:
        tasks = [((), (self, Dataset(graphs[start : start + PART]))) for start in range(0, len(graphs), PART)]
        rows = [row for part in run_tasks(_rows_of, Dataset([]), tasks, n_jobs, "Predicting") for row in part]
        if rows and all(row.outputs is None for row in rows):
            raise InputError(f"The model cannot predict these graphs. {rows[0].note}")
        return rows

    def _table(self, names: list[str], rows: list[_Row]) -> pd.DataFrame:
        blocks = blocks_of(self.targets)
        outputs = np.full((len(rows), blocks[-1].stop), np.nan)
        for position, row in enumerate(rows):
            if row.outputs is not None:
                outputs[position] = row.outputs
        columns: dict[str, Any] = {"name": names}
        for target, block in zip(self.targets, blocks, strict=True):
            prefix = f"{target.name} " if len(blocks) > 1 else ""
            columns |= _target_columns(target, outputs[:, block], prefix)
        is_unlike = np.array([row.outputs is not None and row.note != "" for row in rows], bool)
        return pd.DataFrame(columns | {"unlike_training": is_unlike, "note": [row.note for row in rows]})

    def predict(self, data: Any, n_jobs: int | None = -1) -> pd.DataFrame:
        """One row for each record of a Dataset, a list of graphs or a file, also for those not read.

        The columns are `name`, `prediction`, a `probability` for each class, `unlike_training` and `note`.
        The note says why there is no prediction, or how the graph is unlike the training graphs. With
        several targets, each one's columns start with its name.
        """
        is_file = isinstance(data, str | os.PathLike)
        data = self.read(data) if is_file else prepared_alike(as_dataset(data), self.options)
        graphs = dict(zip(data.positions.tolist(), data, strict=True))
        graphs |= {each.position: each.graph for each in data.left_out if each.graph is not None}
        names = {each.position: each.name for each in data.left_out}
        names |= {position: graph.name for position, graph in graphs.items()}
        found = {each.position: _Row(None, each.reason) for each in data.left_out}
        found |= zip(graphs, self._in_parts(list(graphs.values()), n_jobs), strict=True)
        positions = range(len(found))
        return self._table(
            [names[each] or str(each) for each in positions], [found[each] for each in positions]
        )


def _rows_of(_: Dataset, model: Model, part: Dataset) -> list[_Row]:
    return model._rows(part)
