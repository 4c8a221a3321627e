"""A Stack of windows in the order of time, with its changes."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from emp_core import cache
from emp_core.analysis.stack import Stack
from emp_core.learn.changes import Change, changes_in

_READABLE = 8  # components or cycles in one drawing
_LEAST_NOISE = 0.2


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
        """Where a window has most, against the noise, of what those across the nearest change lack.

        Cells with few enough classes to read come first, and of near equals the one with the least in it.
        """
        values = self.stack.heatmaps.values[:, self.stack.layer(degree)]
        own, gained = values[window], values[window]
        if change := self.nearest_change(window):
            sides = [values[list(side)] for side in (change.before, change.after)]
            here, there = sides[:: -1 if window >= change.window else 1]
            noise = here.std(axis=0) + there.std(axis=0) + np.sqrt(np.abs(there).mean(axis=0))
            gained = (np.minimum(here.mean(axis=0), own) - there.mean(axis=0)) / (noise + _LEAST_NOISE)
        is_readable = own <= _READABLE
        scores = (gained * is_readable, own * is_readable, gained, own)
        score = next((each for each in scores if each.max() > 0), np.abs(own))
        i, j = min(np.argwhere(score >= 0.9 * score.max()).tolist(), key=sum)
        return i, j
