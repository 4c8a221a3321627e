"""What is independent in a collection, and so may be permuted: graphs, subjects or blocks of windows."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from emp_core.data import windows
from emp_core.errors import InputError
from emp_core.learn.differences.permutations import Model, basis
from emp_core.learn.differences.variables import Variable
from emp_core.text import count, listed

LEAST_MEMBERS = 2
_LEAST_UNITS = 4
_FADED = 0.05  # a correlation between windows that no longer matters
_MOST_CELLS = 500  # that the correlation is measured on


class Confounded(InputError):
    """The covariates leave nothing of what is tested."""


def scaled(columns: np.ndarray) -> np.ndarray:
    """Centered, and of length 1 unless constant."""
    centered = columns - columns.mean(axis=0)
    varies = np.ptp(columns, axis=0) > 1e-9 * np.abs(columns).max(axis=0)
    return np.where(varies, centered / np.where(varies, np.linalg.norm(centered, axis=0), 1), 0)


@dataclass(frozen=True, eq=False)
class Design:
    """`units` numbers each graph's unit from 0, and is -1 for a window in the gap between two blocks."""

    by: Variable
    adjust: Sequence[Variable]
    units: np.ndarray
    noun: str = "graph"
    gap: int = 0  # the windows between two blocks

    @property
    def n_units(self) -> int:
        return int(self.units.max()) + 1

    def _means(self, values: np.ndarray) -> np.ndarray:
        from scipy.sparse import csr_array

        rows = np.flatnonzero(self.units >= 0)
        shares = 1 / np.bincount(self.units[rows])[self.units[rows]]
        return csr_array((shares, (self.units[rows], rows)), shape=(self.n_units, len(values))) @ values

    def _deviations(self, values: np.ndarray) -> np.ndarray:
        return values[self.units >= 0] - self._means(values)[self.units[self.units >= 0]]

    @cached_property
    def is_within(self) -> bool:
        """Whether what is tested varies more inside the units than between them, as before and after do."""
        columns = self.by.columns
        return bool(
            (self._deviations(columns) ** 2).mean() > 0.5 * columns[self.units >= 0].var(axis=0).mean()
        )

    def rows(self, values: np.ndarray) -> np.ndarray:
        """From (graphs, k) to the model's rows: each unit's mean, or each graph less its unit's mean."""
        return self._deviations(values) if self.is_within else self._means(values)

    @cached_property
    def model(self) -> Model:
        self._check_members()
        curves = [self.rows(scaled(each.curves(self.n_units))) for each in self.adjust]
        tested = self.rows(self.by.columns)
        covariates = basis(np.column_stack([np.ones(len(tested)), *curves]))
        free = tested - covariates @ (covariates.T @ tested)
        needed = covariates.shape[1] + tested.shape[1] + 2
        if len(tested) < needed and curves:
            raise Confounded(
                f"{count(self.n_units, self.noun)} are too few to adjust for {self._adjusted}: it takes "
                f"{needed} or more. Adjust for fewer columns."
            )
        lengths = np.linalg.norm(self.by.columns - self.by.columns.mean(axis=0), axis=0)
        if basis(free / lengths).shape[1] < tested.shape[1]:
            raise Confounded(
                f"{self.by.name!r} follows from {self._adjusted or f'the {self.noun}'}, so their effects "
                "cannot be told apart." + (" Adjust for fewer columns." if curves else "")
            )
        return Model(free, covariates, self.units[self.units >= 0] if self.is_within else None)

    def check(self) -> None:
        """Raise if nothing can be tested."""
        _ = self.model

    @property
    def _adjusted(self) -> str:
        return listed(each.name for each in self.adjust)

    @cached_property
    def members(self) -> list[int]:
        """For each group, the units that have a graph of it."""
        classes = range(len(self.by.classes or ()))
        return [len(np.unique(self.units[(self.by.values == each) & (self.units >= 0)])) for each in classes]

    def _check_members(self) -> None:
        for name, size in zip(self.by.classes or (), self.members, strict=True):
            if size < LEAST_MEMBERS:
                raise InputError(
                    f"The group {name!r} has only {count(size, self.noun)}, which shows nothing of how its "
                    f"members vary. A test needs {LEAST_MEMBERS} in each group, and about 5 to find anything."
                )
        if self.n_units < _LEAST_UNITS:
            raise InputError(f"A test needs at least {count(_LEAST_UNITS, self.noun)}, not {self.n_units}.")

    @property
    def least_p_value(self) -> float:
        """The share of all arrangements that are as extreme as the observed one by symmetry alone."""
        flips = 2.0 ** (1 - min(self.n_units, 100))
        if (
            self.is_within
            or self.by.classes is None
            or sum(self.members) != self.n_units
            or self.n_units > 100
        ):
            return flips
        alike = np.unique_counts(self.members).counts.tolist()
        return max(
            flips, math.prod(map(math.factorial, [*self.members, *alike])) / math.factorial(self.n_units)
        )


def memory(values: np.ndarray, explained: np.ndarray) -> int:
    """For how many steps the rows stay correlated, once the `explained` columns are allowed for."""
    known = basis(np.column_stack([np.ones(len(values)), scaled(explained)]))
    cells = values[:, :: math.ceil(values.shape[1] / _MOST_CELLS)]
    errors, total = scaled(scaled(cells) - known @ (known.T @ scaled(cells))), 1.0
    for lag in range(1, len(values)):
        # Taking slow trends out lowers every correlation, and more so the longer the memory.
        lowered = total * (known[lag:] * known[:-lag]).sum() / len(values)
        correlation = (errors[lag:] * errors[:-lag]).sum() / max((errors**2).sum(), 1e-12) + lowered
        if correlation < _FADED:
            return lag - 1
        total += 2 * correlation
    return len(values)


def in_blocks(by: Variable, adjust: Sequence[Variable], spans: np.ndarray, values: np.ndarray) -> Design:
    """Runs of consecutive windows, with a gap between them across which the features are uncorrelated."""
    order = np.argsort(spans[:, 0], kind="stable")
    explained = np.column_stack([each.columns for each in (by, *adjust)])
    shared = windows.overlap(spans)
    gap = max(shared, memory(values[order], explained[order]))
    size = max(1, gap - shared + 1)
    block, place = np.divmod(np.argsort(order), size + gap)
    units = np.where(place < size, block, -1)
    design = Design(by, adjust, units, "block" if size > 1 else "window", gap)
    if gap and (design.n_units < _LEAST_UNITS or min(design.members, default=LEAST_MEMBERS) < LEAST_MEMBERS):
        raise InputError(
            f"Each window is like the next {count(gap, 'window')}, so these {len(spans):,} hold too few "
            f"independent stretches of time to test {by.name!r}. It takes a longer record."
        )
    return design
