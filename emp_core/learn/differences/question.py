"""What is to be tested, on which graphs. It is checked before any feature is computed."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np

from emp_core.data import windows
from emp_core.data.choosing import GROUP_COLUMN
from emp_core.data.dataset import Dataset
from emp_core.errors import InputError
from emp_core.learn.differences.design import Design, in_blocks
from emp_core.learn.differences.variables import Variable, among, read_variable, usable_variables
from emp_core.learn.groups import groups_in, subject_column
from emp_core.text import count, listed

MOST_GROUPS = 50
_MOST_OTHERS = 30


@dataclass(frozen=True, eq=False)
class Question:
    data: Dataset
    rows: np.ndarray  # the graphs that take part
    by: Variable
    adjust: tuple[Variable, ...]
    subjects: str | None
    notes: tuple[str, ...]

    @classmethod
    def of(
        cls,
        data: Dataset,
        by: str | None = None,
        adjust: str | Iterable[str] | None = None,
        groups: Sequence[Any] | None = None,
        subjects: str | None = None,
    ) -> Question:
        if len(data) < 2:
            raise InputError(f"Comparing groups takes a collection, and this is {count(len(data), 'graph')}.")
        by = data.label_column if by is None else by
        if by is None:
            columns = f"Give one of {listed(list(data.columns)[:20])}." if data.columns else "Add a table."
            raise InputError(f"These graphs have no labels, so by must name a column. {columns}")
        covariates = _covariates(data, adjust)
        if any(each.name == by for each in covariates):
            raise InputError(f"{by!r} is what is tested, so it cannot be adjusted for as well.")
        tested, notes = read_variable(data, by), []
        is_used = np.ones(len(data), bool)
        if groups is not None:
            is_used, tested = np.isnan(tested.values), among(tested, groups)
            is_used |= ~np.isnan(tested.values)
        for each in (tested, *covariates):
            if gaps := int((lacks := is_used & np.isnan(each.values)).sum()):
                notes.append(f"Left out: {count(gaps, 'graph')} without {each.name}.")
                is_used &= ~lacks
        rows = np.flatnonzero(is_used)
        _check_tested(tested.at(rows), notes)
        constant = [each for each in covariates if np.ptp(each.values[rows]) == 0]
        notes += [f"Every graph has the same {each.name}, so it needs no adjusting." for each in constant]
        if by == GROUP_COLUMN:
            notes.append("Groups that were drawn on the map differ by construction, so this proves nothing.")
        kept = tuple(each.at(rows) for each in covariates if each not in constant)
        question = cls(
            data, rows, tested.at(rows), kept, subjects or subject_column(data, [by]), tuple(notes)
        )
        if windows.spans(data) is None:
            question.design(np.empty((len(rows), 0))).check()
        return question

    def other_columns(self) -> list[Variable]:
        """The first few that might have been adjusted for. A gap takes the middle value."""
        used, others = {self.by.name, self.subjects, GROUP_COLUMN, *(each.name for each in self.adjust)}, []
        for each in islice(usable_variables(self.data), _MOST_OTHERS):
            values = each.values[self.rows]
            known = np.sort(values[~np.isnan(values)])
            if (
                each.name not in used
                and len(known)
                and np.ptp(known)
                and len(each.classes or ()) <= MOST_GROUPS
            ):
                filled = np.nan_to_num(each.values, nan=known[len(known) // 2])
                others.append(replace(each, values=filled).at(self.rows))
        return others

    def design(self, values: np.ndarray) -> Design:
        """The features `values` say how long a block of windows must be."""
        if self.subjects is not None:
            units = np.unique(groups_in(self.data, self.subjects)[self.rows], return_inverse=True)[1]
            return Design(self.by, self.adjust, units, "subject")
        if (spans := windows.spans(self.data)) is not None:
            return in_blocks(self.by, self.adjust, spans[self.rows], values)
        return Design(self.by, self.adjust, np.arange(len(self.rows)))


def _covariates(data: Dataset, adjust: Any) -> list[Variable]:
    if adjust is None:
        return []
    names = [adjust] if isinstance(adjust, str) or not np.iterable(adjust) else adjust
    return list({each.name: each for each in (read_variable(data, name) for name in names)}.values())


def _check_tested(by: Variable, notes: list[str]) -> None:
    if len(by.values) == 0 or np.ptp(by.values) == 0:
        cause = f"Every graph{' that is left' if notes else ''} has the same {by.name}"
        cause = cause if len(by.values) else "No graph is left"
        raise InputError(" ".join([f"{cause}, so there is nothing to compare.", *notes]))
    if len(by.classes or ()) > MOST_GROUPS:
        raise InputError(
            f"{by.name!r} makes {len(by.classes or ()):,} groups, and the limit is {MOST_GROUPS}."
        )
