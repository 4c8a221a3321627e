"""`compare_groups`: from a collection and a column to a `GroupTest`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from emp_core import limits, parallel, progress
from emp_core.data.dataset import as_dataset
from emp_core.errors import check_whole
from emp_core.learn.defaults import MOST_SEED, PERMUTATIONS
from emp_core.learn.differences.design import Confounded, Design, scaled
from emp_core.learn.differences.permutations import Model, p_values
from emp_core.learn.differences.question import Question
from emp_core.learn.differences.result import LEVEL, MOST_TRIED, GroupTest, SizeCheck
from emp_core.learn.differences.values import feature_values
from emp_core.learn.differences.variables import Variable, sizes
from emp_core.text import count

_QUICK = 499  # permutations for the checks behind a finding


class _Cells(NamedTuple):
    """Neighboring cells of a fine grid are often equal in every graph, and are then tested once."""

    values: np.ndarray  # (the model's rows, different cells that vary), freed of the covariates
    source: np.ndarray  # each cell's column in `values`, or -1

    @classmethod
    def of(cls, values: np.ndarray, design: Design) -> _Cells:
        first: dict[bytes, int] = {}
        originals = [first.setdefault(cell.tobytes(), at) for at, cell in enumerate(values.T)]
        distinct, source = np.unique(originals, return_inverse=True)
        free = design.model.freed(design.rows(values[:, distinct]))
        varies = np.abs(free).max(axis=0) > 1e-7 * np.abs(values[:, distinct]).max(axis=0)
        return cls(free[:, varies], np.where(varies, np.cumsum(varies) - 1, -1)[source])

    def spread(self, values: np.ndarray, otherwise: float) -> np.ndarray:
        return np.append(values, otherwise)[self.source]


def _p_values(
    model: Model, parts: Sequence[_Cells], permutations: int, seed: int, n_jobs: int | None
) -> tuple[np.ndarray, np.ndarray]:
    """Of each part, and of all cells end to end. What does not vary gets 1."""
    of_parts, widths = np.ones(len(parts)), np.array([part.values.shape[1] for part in parts])
    of_cells = np.empty(0)
    if widths.any():
        varying = [part.values for part in parts if part.values.size]
        of_parts[widths > 0], of_cells = p_values(model, varying, permutations, seed, n_jobs)
    split = zip(parts, np.split(of_cells, np.cumsum(widths)[:-1]), strict=True)
    return of_parts, np.concatenate([part.spread(values, 1) for part, values in split])


def _effects(design: Design, cells: _Cells) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each cell's difference, the same standardized, and each different cell's adjusted partial R²."""
    model, values = design.model, cells.values
    slopes = np.linalg.lstsq(model.tested, values)[0]
    free = len(values) - model.covariates.shape[1] - (design.n_units - 1 if design.is_within else 0)
    noise = ((values - model.tested @ slopes) ** 2).sum(axis=0) / max(free - len(slopes), 1)
    total = (values**2).sum(axis=0) / max(free, 1)
    difference = slopes[0] if len(slopes) == 1 else np.ptp(np.vstack([slopes, 0 * slopes[0]]), axis=0)
    unit = 1.0 if design.by.classes else design.by.values.std()
    with np.errstate(divide="ignore"):
        standardized = difference * unit / np.sqrt(np.where(noise > 1e-12 * total, noise, 0))
    return cells.spread(difference, 0), cells.spread(standardized, 0), 1 - noise / total


def _quick(design: Design, parts: Sequence[np.ndarray], seed: int) -> np.ndarray:
    return _p_values(design.model, [_Cells.of(part, design) for part in parts], _QUICK, seed, 1)[0]


def _going_along(design: Design, others: Sequence[Variable], seed: int) -> tuple[str, ...]:
    """The names of those that go with what is tested."""
    if not others:
        return ()
    found = _quick(design, [scaled(each.columns) for each in others], seed)
    return tuple(each.name for each, p_value in zip(others, found, strict=True) if p_value <= LEVEL)


def _size_check(
    question: Question, design: Design, parts: Sequence[np.ndarray], seed: int
) -> SizeCheck | None:
    measures = sizes(question.data[question.rows])
    if not (names := _going_along(design, measures, seed)):
        return None
    try:
        adjusted = replace(design, adjust=(*design.adjust, *measures))
        return SizeCheck(names, float(_quick(adjusted, parts, seed).min()))
    except Confounded:
        return SizeCheck(names, None)


def _description(question: Question, design: Design, permutations: int) -> str:
    units = count(design.n_units, design.noun)
    if design.noun == "subject":
        how = "compared with itself" if design.is_within else "taken whole, by its mean"
        units += f" ({question.subjects}), each {how}"
    elif design.gap:
        size = np.bincount(design.units[design.units >= 0]).max()
        units += f" of {size} windows" if size > 1 else ""
        units += f", with gaps of {design.gap}, since windows that close are alike"
    return f"{count(permutations, 'permutation')} of {units}."


def answer(
    question: Question,
    parts: Sequence[np.ndarray],
    permutations: int = PERMUTATIONS,
    seed: int = 0,
    n_jobs: int | None = -1,
) -> GroupTest:
    """The test on sets of features that have a row for every graph. A single set keeps its shape."""
    shape = parts[0].shape[1:] if len(parts) == 1 else (-1,)
    parts = [part.reshape(len(part), -1)[question.rows] for part in parts]
    design, remarks = question.design(parts[0] if len(parts) == 1 else np.hstack(parts)), question.notes
    cells = [_Cells.of(part, design) for part in parts]
    with progress.stage(0.0, 0.7):
        of_parts, of_cells = _p_values(design.model, cells, permutations, seed, n_jobs)
    size, unadjusted = None, tuple[str, ...]()
    if of_parts.min() <= LEVEL:
        with progress.stage(0.7, 1.0, "Checking size and other columns"):
            size = _size_check(question, design, parts, seed)
            unadjusted = _going_along(design, question.other_columns(), seed)
    effects = zip(*(_effects(design, each) for each in cells), strict=True)
    difference, standardized, shares = map(np.concatenate, effects)
    if not len(shares):
        remarks += ("These features do not vary, or only with the covariates. Try another pair.",)
    classes = design.by.classes or ()
    return GroupTest(
        by=design.by.name,
        groups={name: int((design.by.values == at).sum()) for at, name in enumerate(classes)},
        adjust=tuple(each.name for each in design.adjust),
        permutations=permutations,
        effect=max(float(shares.mean()), 0.0) if len(shares) else 0.0,
        difference=difference.reshape(shape),
        standardized=standardized.reshape(shape),
        own_p_values=of_parts,
        own_cell_p_values=of_cells.reshape(shape),
        least_p_value=design.least_p_value,
        description=_description(question, design, permutations),
        remarks=remarks,
        size=size,
        unadjusted=unadjusted,
    )


def compare_groups(
    data: Iterable[Any],
    features: Any = None,
    by: str | None = None,
    adjust: str | Iterable[str] | None = None,
    permutations: int = PERMUTATIONS,
    seed: int = 0,
    *,
    groups: Sequence[Any] | None = None,
    subjects: str | None = None,
    tried: int = 1,
    n_jobs: int | None = -1,
) -> GroupTest:
    """Test whether the features go with a column, and in which cells. See docs/collection.md.

    features: a transformer such as `EMP`, or an array with a row for each graph. Those of a list are tested
        together, and corrected for. By default, the Betti surfaces of the pair that suits the data.
    by: a column of `data.table` with groups or numbers; by default the labels.
    adjust: columns to allow for, such as age and site. A graph that lacks a value is left out.
    groups: compare only these values of `by`, in this order.
    subjects: the column whose graphs belong together; by default one that is named for subjects.
    tried: the number of tests, this one included, of which you would have reported any.

    The same seed gives the same result, whatever `n_jobs`.
    """
    check_whole("permutations", permutations, 1, limits.PERMUTATIONS)
    check_whole("seed", seed, 0, MOST_SEED)
    check_whole("tried", tried, 1, MOST_TRIED)
    parallel.count_workers(n_jobs)
    question = Question.of(as_dataset(data), by, adjust, groups, subjects)
    with progress.stage(0.0, 0.5):
        parts, names = feature_values(question.data, features, n_jobs)
    with progress.stage(0.5, 1.0):
        return replace(answer(question, parts, permutations, seed, n_jobs), names=names, tried=tried)
