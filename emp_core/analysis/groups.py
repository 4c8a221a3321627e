"""A group test on a Stack: what its figures are drawn from."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from emp_core import cache, progress
from emp_core.analysis.stack import Stack
from emp_core.learn.defaults import PERMUTATIONS
from emp_core.learn.differences.comparing import answer
from emp_core.learn.differences.question import Question
from emp_core.learn.differences.result import GroupTest


@dataclass(frozen=True, eq=False)
class Groups:
    """The settings are those of `compare_groups`."""

    stack: Stack
    by: str
    adjust: tuple[str, ...] = ()
    groups: tuple[Any, ...] | None = None
    subjects: str | None = None
    permutations: int = PERMUTATIONS
    tried: int = 1

    @property
    def _asked(self) -> Hashable:
        return self.stack.key, self.by, self.adjust, self.groups, self.subjects, self.permutations

    @property
    def key(self) -> Hashable:
        return self._asked, self.tried

    @property
    def question(self) -> Question:
        return Question.of(self.stack.members, self.by, self.adjust, self.groups, self.subjects)

    @property
    def test(self) -> GroupTest:
        """Its arrays are (degrees, across, up)."""
        return cache.results.remember(("group test", self._asked), self._test).corrected_for(self.tried)

    def _test(self) -> GroupTest:
        question, stack = self.question, self.stack
        with progress.stage(0.0, 0.5):
            values = stack.heatmaps.values
        with progress.stage(0.5, 1.0):
            test = answer(question, [values], self.permutations)
        if len(values) == len(stack.data):
            return test
        sample = (
            f"This tests a random {len(values):,} of the {len(stack.data):,} graphs. `emp groups` takes all."
        )
        return replace(test, remarks=(*test.remarks, sample))

    @property
    def clearest_degree(self) -> int:
        """The one in which most cells hold up, and of equals the highest."""
        return max(zip(self.test.significant.sum(axis=(1, 2)).tolist(), self.stack.degrees, strict=True))[1]

    def strongest_cell(self, degree: int) -> tuple[int, int]:
        test, layer = self.test, self.stack.layer(degree)
        strength = np.abs(test.standardized[layer]).ravel()
        best = np.lexsort((-strength, test.own_cell_p_values[layer].ravel()))[0]
        i, j = np.unravel_index(best, test.difference.shape[1:])
        return int(i), int(j)
