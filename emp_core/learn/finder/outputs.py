"""The numbers that the finder's models regress on, and the way back to a task's predictions."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from emp_core.learn.task import Task

_SOFTNESS = 0.02  # how near 0 a probability must be to be bent upward


def regressed(task: Task) -> np.ndarray:
    """(graphs, columns), with NaN for gaps. Of two classes, the second says it all."""
    blocks = [task.outputs[:, block] for block in task.blocks]
    return np.hstack([each[:, 1:] if each.shape[1] == 2 else each for each in blocks])


def known_mean(values: np.ndarray) -> np.ndarray:
    """Of each column's values that are not NaN, and 0 if there is none."""
    return np.nansum(values, axis=0) / np.maximum((~np.isnan(values)).sum(axis=0), 1)


def spreads(values: np.ndarray) -> np.ndarray:
    """Each column's standard deviation, or 1. Dividing by it makes all targets count alike."""
    deviations = np.sqrt(known_mean((values - known_mean(values)) ** 2))
    return np.where(deviations > 0, deviations, 1.0)


@dataclass(frozen=True, eq=False)
class Layout:
    """Turns estimates of `regressed` into predictions laid out like `task.outputs`."""

    widths: tuple[int, ...]  # each target's number of classes, or 1 for a number
    emphasis: np.ndarray  # a factor for each class

    @classmethod
    def of(cls, task: Task, train: np.ndarray) -> Self:
        """Balanced accuracy is highest if classes are predicted as though all were equally common."""
        emphasis = np.ones(task.outputs.shape[1])
        if task.metric.name == "balanced_accuracy":
            shares = known_mean(task.outputs[train])
            emphasis = np.divide(1, shares, out=emphasis, where=shares > 0)
        return cls(tuple(target.width for target in task.targets), emphasis)

    @property
    def n_regressed(self) -> int:
        return sum(1 if width == 2 else width for width in self.widths)

    def scores(self, estimates: np.ndarray) -> np.ndarray:
        """Enough for a metric: the classes' scores are in the right order, but may leave 0 to 1."""
        blocks, start = list[np.ndarray](), 0
        for width in self.widths:
            own = estimates[:, start : start + (1 if width == 2 else width)]
            blocks += [1 - own, own] if width == 2 else [own]
            start += own.shape[1]
        return np.hstack(blocks) * self.emphasis

    def predictions(self, estimates: np.ndarray) -> np.ndarray:
        """Numbers, or probabilities. Those are bent and not cut at 0, which would tie the least likely."""
        scores = self.scores(estimates)
        if max(self.widths) == 1:
            return scores
        positive = np.logaddexp(0, scores / _SOFTNESS)
        starts = np.cumsum([0, *self.widths[:-1]])
        return positive / np.repeat(np.add.reduceat(positive, starts, axis=1), self.widths, axis=1)
