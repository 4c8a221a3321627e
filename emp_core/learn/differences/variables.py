"""The table's columns as the numbers of a linear model."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from emp_core.data import windows
from emp_core.data.dataset import Dataset
from emp_core.errors import InputError
from emp_core.learn.groups import subject_column, time_ranks
from emp_core.learn.targets import column, is_known, read_target

_ROWS_PER_BEND = 12
_MOST_KNOTS = 6


@dataclass(frozen=True, eq=False)
class Variable:
    name: str
    values: np.ndarray  # numbers, or positions among the classes, with NaN for a gap
    classes: tuple[Any, ...] | None = None

    def at(self, rows: np.ndarray) -> "Variable":
        """Of some graphs. Classes that none of them has are dropped."""
        if self.classes is None:
            return Variable(self.name, self.values[rows])
        present, positions = np.unique(self.values[rows], return_inverse=True)
        return Variable(self.name, positions, tuple(self.classes[int(each)] for each in present))

    @property
    def columns(self) -> np.ndarray:
        """The number itself, or an indicator for each class but the first."""
        if self.classes is None:
            return self.values[:, None]
        return (self.values[:, None] == np.arange(1, len(self.classes))).astype(float)

    def curves(self, n_units: int) -> np.ndarray:
        """As a covariate. Topology is seldom linear in a number, so that becomes a natural spline."""
        if self.classes is not None or np.ptp(self.values) == 0:
            return self.columns
        values = (self.values - self.values.min()) / np.ptp(self.values)
        wanted = min(2 + n_units // _ROWS_PER_BEND, _MOST_KNOTS)
        *knots, last = np.unique([0, 1, *np.quantile(values, np.linspace(0, 1, wanted))])
        bends = [np.maximum(values - knot, 0) ** 3 / (last - knot) for knot in knots]
        return np.column_stack([values, *(bend - bends[-1] for bend in bends[:-1])])


def read_variable(data: Dataset, name: str) -> Variable:
    """Classes or a number, as for a target. Dates count by their order."""
    values = column(data, name)
    known = values[is_known(values)]
    if len(set(known.tolist())) == 1:
        return Variable(name, np.where(is_known(values), 0.0, np.nan), (known.tolist()[0],))
    try:
        target, truth = read_target(data, name)
    except InputError as error:
        if known.dtype.kind in "biuf" or not len(known):
            raise
        try:
            ranks = time_ranks(data, name)
        except InputError:
            raise InputError(str(error).replace("target", "column")) from None
        return Variable(name, np.where(ranks < 0, np.nan, ranks))
    return Variable(name, truth, None if target.classes is None else tuple(target.classes.tolist()))


def usable_variables(data: Dataset) -> Iterator[Variable]:
    """The columns of groups, numbers or dates, without those that only name a subject or a window's dates."""
    hidden = [subject_column(data, [data.label_column or ""])]
    hidden += [] if windows.spans(data) is None else ["start", "end"]
    for name in data.columns:
        if name not in hidden:
            with suppress(InputError):
                yield read_variable(data, name)


def among(variable: Variable, groups: Sequence[Any]) -> Variable:
    """With only these classes, in this order."""
    if variable.classes is None:
        raise InputError(f"{variable.name!r} is a number, so it has no groups to choose among.")
    if isinstance(groups, str) or not np.iterable(groups) or len(set(map(str, groups))) < 2:
        raise InputError(f"groups must list two or more values of {variable.name!r}, not {groups!r}.")
    names = [str(each) for each in variable.classes]
    wanted = list(dict.fromkeys(map(str, groups)))
    if unknown := [each for each in wanted if each not in names]:
        raise InputError(f"{variable.name!r} has no group {unknown[0]!r}. It has {', '.join(names[:20])}.")
    values = np.full(len(variable.values), np.nan)
    for position, name in enumerate(wanted):
        values[variable.values == names.index(name)] = position
    return Variable(variable.name, values, tuple(variable.classes[names.index(each)] for each in wanted))


def sizes(data: Dataset) -> list[Variable]:
    """Those measures of size and density that vary. A full matrix has no density but its weights."""
    nodes, edges = data.sizes.T.astype(float)
    found = [Variable("nodes", nodes), Variable("edges", edges)]
    if np.ptp(nodes) > 0:
        found.append(Variable("density", edges / np.maximum(nodes * (nodes - 1) / 2, 1)))
    weights = [graph.edge_attributes.get("weight", np.empty(0)) for graph in data]
    if all(each.dtype.kind == "f" and np.isfinite(each).all() for each in weights):
        found.append(Variable("mean weight", np.array([each.sum() / max(len(each), 1) for each in weights])))
    return [each for each in found if np.ptp(each.values) > 1e-9 * np.abs(each.values).max()]
