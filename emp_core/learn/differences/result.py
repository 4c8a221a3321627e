"""The outcome of a group test, as numbers and in words."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from emp_core.errors import check_whole
from emp_core.text import count, listed

if TYPE_CHECKING:
    import pandas as pd

LEVEL = 0.05
MOST_TRIED = 10**6


def spell(p_value: float) -> str:
    return f"p = {p_value:.2g}" if abs(p_value - LEVEL) > 0.001 else f"p = {p_value:.3g}"


@dataclass(frozen=True)
class SizeCheck:
    """The measures of size that go with what is tested, and the p-value once size is adjusted for."""

    names: tuple[str, ...]
    p_value: float | None  # None where size leaves nothing to test


@dataclass(frozen=True, eq=False)
class GroupTest:
    """What `compare_groups` found. Arrays have a value for each cell: docs/collection.md lists them."""

    by: str
    groups: dict[Any, int]  # each one's number of graphs; empty for a number
    adjust: tuple[str, ...]
    permutations: int
    effect: float  # the share of a cell's variance that goes with `by`, on average, less that of chance
    difference: np.ndarray  # second group less first, highest less lowest of several, or slope
    standardized: np.ndarray  # the same in standard deviations of what is left, and for a slope of `by` too
    own_p_values: np.ndarray  # of each set of features, as if nothing else had been tried
    own_cell_p_values: np.ndarray
    least_p_value: float
    description: str
    remarks: tuple[str, ...] = ()
    size: SizeCheck | None = None
    unadjusted: tuple[str, ...] = ()  # other columns that go with `by`, where there is a finding
    names: tuple[str, ...] = ()  # of the cells, flattened
    tried: int = 1

    def corrected_for(self, tried: int) -> GroupTest:
        """As one of that many tests, of which any would have been reported (Bonferroni)."""
        check_whole("tried", tried, 1, MOST_TRIED)
        return replace(self, tried=tried)

    @property
    def p_values(self) -> np.ndarray:
        """One for each set of features, corrected for them all."""
        return np.minimum(self.own_p_values * self.tried, 1)

    @property
    def p_value(self) -> float:
        return float(self.p_values.min())

    @property
    def cell_p_values(self) -> np.ndarray:
        """Corrected for all cells: the chance that any cell without a difference gets one so small."""
        return np.minimum(self.own_cell_p_values * self.tried, 1)

    @property
    def significant(self) -> np.ndarray:
        return self.cell_p_values <= LEVEL

    @property
    def only_size(self) -> bool:
        """Whether there is a difference, and size or density accounts for it."""
        if self.p_value > LEVEL or self.size is None:
            return False
        return self.size.p_value is None or self.size.p_value > LEVEL

    @property
    def cells(self) -> pd.DataFrame:
        """A row for each cell, with the best supported first."""
        import pandas as pd

        columns = {"difference": self.difference, "standardized": self.standardized}
        columns |= {"p_value": self.cell_p_values, "significant": self.significant}
        table = pd.DataFrame({name: values.ravel() for name, values in columns.items()})
        table.insert(0, "cell", self.names or table.index)
        return table.iloc[np.lexsort((-table["standardized"].abs(), table["p_value"]))]

    @property
    def headline(self) -> str:
        allowing = f", allowing for {listed(self.adjust)}" if self.adjust else ""
        who = listed(map(str, self.groups)) if len(self.groups) == 2 else f"the groups of {self.by}"
        if len(self.groups) == 2 and not all(isinstance(name, str) for name in self.groups):
            who = f"{self.by} {who}"
        claim = f"{who} differ" if self.groups else f"the features change with {self.by}"
        if self.p_value <= LEVEL:
            opening = "There is evidence that"
        else:
            opening = "Too little data to tell whether" if self._is_hopeless else "No evidence that"
        return f"{opening} {claim}{allowing} ({spell(self.p_value)})."

    @property
    def _is_hopeless(self) -> bool:
        return self.least_p_value * self.tried > LEVEL

    @property
    def findings(self) -> list[str]:
        """The effect's size, where it lies, what size has to do with it, and what was corrected for."""
        found = [f"In the average cell, {self.by} accounts for {self.effect:.1%} of the variance."]
        if held := int(self.significant.sum()):
            largest = np.abs(self.standardized[self.significant]).max()
            by_how_much = f"by up to {largest:.2g} standard deviations"
            by_how_much = by_how_much if np.isfinite(largest) else "some with no variation besides"
            found.append(
                f"{held:,} of {count(self.significant.size, 'cell')} {'holds' if held == 1 else 'hold'} up "
                f"after correction, {by_how_much}."
            )
        elif self.p_value <= LEVEL:
            found.append("The difference is spread out: no single cell holds up after correction.")
        if self.p_value <= LEVEL and self.size is not None:
            found.append(self._about_size(self.size))
        if len(self.own_p_values) > 1:
            found.append(f"Corrected for the {len(self.own_p_values)} sets of features in this test.")
        if self.tried > 1:
            alone = spell(self.own_p_values.min())
            found.append(f"Corrected for {self.tried:,} pairs or summaries tried; alone it had {alone}.")
        return found

    def _about_size(self, size: SizeCheck) -> str:
        also = f"The graphs also differ in {listed(size.names)}"
        if size.p_value is None:
            return f"It may be only a difference of size or density. {also}, too neatly to allow for that."
        verdict = "It may be only a difference of" if self.only_size else "It is more than"
        return f"{verdict} size or density. {also}, and allowing for that gives {spell(size.p_value)}."

    @property
    def notes(self) -> list[str]:
        """What was left out, what else could be behind a finding, and what this test could not have found."""
        notes, floor = list(self.remarks), self.tried / (self.permutations + 1)
        if self.unadjusted and self.p_value <= LEVEL:
            also = "The groups also differ in" if self.groups else f"The column {self.by} also goes with"
            notes.append(f"{also} {listed(self.unadjusted)}. If that could be the cause, adjust for it.")
        if self._is_hopeless:
            least = min(self.least_p_value * self.tried, 1)
            notes.append(
                f"With so little data, p cannot fall below about {least:.2g}, whatever the difference."
            )
        elif floor > LEVEL / 2:
            notes.append(f"p cannot fall below {min(floor, 1):.2g} without more permutations.")
        return notes

    def to_dict(self) -> dict[str, Any]:
        plain = ("by", "adjust", "p_value", "effect", "only_size", "permutations", "tried", "description")
        return {name: getattr(self, name) for name in plain} | {
            "groups": {str(name): size for name, size in self.groups.items()},
            "p_values": self.p_values.tolist(),
            "cells": self.significant.size,
            "significant": self.cells.query("significant").drop(columns="significant").to_dict("records"),
            "conclusion": [self.headline, *self.findings],
            "notes": self.notes,
        }

    def __str__(self) -> str:
        return "\n".join([self.headline, *self.findings, self.description, *self.notes])

    def __repr__(self) -> str:
        return f"GroupTest(by={self.by!r}, p_value={self.p_value:.3g}, effect={self.effect:.3f})"
