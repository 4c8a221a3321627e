"""A Stack of windows in the order of time, with its changes."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from emp_core import cache
from emp_core.analysis.stack import Stack
from emp_core.learn.changes import Change, changes_in


@dataclass(frozen=True, eq=False)
class Timeline:
    """`beyond_size` is as in `find_changes`."""

    stack: Stack
    beyond_size: bool = False

    @property
    def key(self) -> Hashable:
        return self.stack.key, self.beyond_size

    @property
    def changes(self) -> list[Change]:
        def find() -> list[Change]:
            return changes_in(self.stack.data, [self.stack.heatmaps.values], self.beyond_size)

        return cache.results.remember(("changes", self.key), find)

    def nearest_change(self, window: int) -> Change | None:
        return min(self.changes, key=lambda change: abs(change.window - window), default=None)

    def shift(self, change: Change, degree: int) -> np.ndarray:
        """(across, up): the mean surface after a change, less that before it."""
        values = self.stack.heatmaps.values[:, self.stack.layer(degree)]
        return values[list(change.after)].mean(axis=0) - values[list(change.before)].mean(axis=0)

    def telling_cell(self, window: int, degree: int) -> tuple[int, int]:
        """Where the nearest change shows best, against the noise, in what this window has and others lack.

        Of cells that show it almost as well, it is the earliest, whose complex has least else in it.
        """
        values = self.stack.heatmaps.values[:, self.stack.layer(degree)]
        score = values[window]
        if change := self.nearest_change(window):
            sides = [values[list(side)] for side in (change.before, change.after)]
            own, other = sides[:: -1 if window >= change.window else 1]
            noise = own.std(axis=0) + other.std(axis=0) + np.sqrt(other.mean(axis=0)) + 0.1 * values.std()
            gained = (np.minimum(own.mean(axis=0), values[window]) - other.mean(axis=0)) / (noise + 1e-12)
            score = gained if gained.max() > 0 else score
        i, j = min(np.argwhere(score >= 0.9 * score.max()).tolist(), key=sum)
        return i, j
