"""An experiment as it stands before any model is fitted: the target, the split and the metric."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from emp_core.data.dataset import Dataset, as_dataset
from emp_core.learn.copies import with_copy_in_training
from emp_core.learn.groups import are_molecules
from emp_core.learn.splits import Splits, make_splits
from emp_core.learn.task import Targets, Task, make_task


@dataclass(frozen=True, eq=False)
class Experiment:
    task: Task
    splits: Splits
    copies: int  # the test graphs that are identical to a graph that their fold trains on
    notes: tuple[str, ...]

    @classmethod
    def of(cls, data: Dataset, task: Task, splits: Splits) -> "Experiment":
        notes = list(splits.notes)
        if copies := len(with_copy_in_training(data, splits.folds)):
            have = "test graph has" if copies == 1 else "test graphs have"
            notes.append(f"{copies:,} {have} an identical graph in training.")
        if splits.setting == "random" and are_molecules(data):
            notes.append(
                "Random folds put close analogs on both sides. A scaffold split tests on new chemistry."
            )
        return cls(task, splits, copies, tuple(notes))

    @property
    def settings(self) -> dict[str, Any]:
        """The arguments of `plan` that give it again."""
        names, splits = self.task.names, self.splits
        settings = {"target": names if len(names) > 1 else names[0], "split": splits.setting}
        settings |= {"metric": self.task.metric.name, "folds": splits.asked, "seed": splits.seed}
        if splits.repeats > 1:
            settings["repeats"] = splits.repeats
        return {name: value for name, value in settings.items() if value is not None}

    @property
    def description(self) -> str:
        """One line: what is predicted, how the graphs are split, and how the result is scored."""
        task = self.task
        return f"Predicts {task.description} on {self.splits.description}, scored by {task.metric.title}."


def plan(
    data: Iterable[Any],
    target: Targets = None,
    split: Any = None,
    metric: str | None = None,
    folds: int | None = None,
    seed: int = 0,
    *,
    repeats: int = 1,
    as_classes: bool | None = None,
) -> Experiment:
    """What `evaluate` or `rank_pairs` would do with these settings, without doing it."""
    data = as_dataset(data)
    task = make_task(data, target, metric, as_classes)
    return Experiment.of(data, task, make_splits(data, task, split, folds, repeats, seed))
