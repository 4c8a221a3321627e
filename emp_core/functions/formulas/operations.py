"""What a formula can do with arrays. A missing value is NaN, and stays missing unless it is filled."""

from collections.abc import Callable
from functools import partial, reduce
from typing import NamedTuple

import numpy as np

CONSTANTS = {"pi": np.pi, "e": np.e}


class Pointwise(NamedTuple):
    apply: Callable[..., np.ndarray]
    arguments: int | None = 1  # None: two or more
    takes_text: bool = False


def _is_missing(values: np.ndarray) -> np.ndarray:
    return (
        (values != values) | np.equal(values, np.array(None)) if values.dtype == object else np.isnan(values)
    )


def _keeping_gaps(apply: Callable[..., np.ndarray], *values: np.ndarray) -> np.ndarray:
    """For NumPy's operations that would make a number of NaN, as `nan > 0` and `nan ** 0` do."""
    return np.where(reduce(np.logical_or, map(_is_missing, values)), np.nan, apply(*values).astype(float))


def _strict(apply: Callable[..., np.ndarray], arguments: int = 2, takes_text: bool = False) -> Pointwise:
    return Pointwise(partial(_keeping_gaps, apply), arguments, takes_text)


def _where(condition: np.ndarray, then: np.ndarray, otherwise: np.ndarray) -> np.ndarray:
    return np.where(np.isnan(condition), np.nan, np.where(condition != 0, then, otherwise))


def _fill(values: np.ndarray, other: np.ndarray) -> np.ndarray:
    return np.where(np.isfinite(values), values, other)


def _and(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    return np.where((one == 0) | (other == 0), 0.0, np.abs(np.sign(one) * np.sign(other)))


def _not(values: np.ndarray) -> np.ndarray:
    return 1 - np.abs(np.sign(values))


OPERATORS = {
    "+": Pointwise(np.add, 2),
    "-": Pointwise(np.subtract, 2),
    "*": Pointwise(np.multiply, 2),
    "/": Pointwise(np.divide, 2),
    "//": Pointwise(np.floor_divide, 2),
    "%": Pointwise(np.mod, 2),
    "**": _strict(np.power),
    "==": _strict(np.equal, takes_text=True),
    "!=": _strict(np.not_equal, takes_text=True),
    "<": _strict(np.less),
    "<=": _strict(np.less_equal),
    ">": _strict(np.greater),
    ">=": _strict(np.greater_equal),
    "and": Pointwise(_and, 2),
    "or": Pointwise(lambda one, other: _not(_and(_not(one), _not(other))), 2),
    "not": Pointwise(_not),
}

_FROM_NUMPY = "abs sign sqrt cbrt exp expm1 log log2 log10 log1p floor ceil sin cos tan sinh cosh tanh"
_INVERSES = "sin cos tan sinh cosh tanh"

POINTWISE = {
    **{name: Pointwise(getattr(np, name)) for name in _FROM_NUMPY.split()},
    **{
        f"{a}{name}": Pointwise(getattr(np, f"arc{name}")) for name in _INVERSES.split() for a in ("a", "arc")
    },
    "round": Pointwise(np.rint),
    "pow": OPERATORS["**"],
    "atan2": Pointwise(np.arctan2, 2),
    "hypot": Pointwise(np.hypot, 2),
    "clip": Pointwise(np.clip, 3),
    "where": Pointwise(_where, 3),
    "missing": Pointwise(lambda values: _is_missing(values).astype(float), takes_text=True),
    "fill": Pointwise(_fill, 2),
    "min": Pointwise(lambda *values: reduce(np.minimum, values), None),
    "max": Pointwise(lambda *values: reduce(np.maximum, values), None),
    "sum": Pointwise(lambda *values: reduce(np.add, values), None),
    "mean": Pointwise(lambda *values: reduce(np.add, values) / len(values), None),
}


class Groups:
    """Values in groups, without the missing ones. Sorting makes sums independent of the nodes' numbering."""

    def __init__(self, values: np.ndarray, group_of: np.ndarray, n_groups: int) -> None:
        present = np.flatnonzero(~np.isnan(values))
        self.order = present[np.lexsort((values[present], group_of[present]))]
        self.values, self.group_of = values[self.order], group_of[self.order]
        self.counts = np.bincount(self.group_of, minlength=n_groups)
        self.starts = np.cumsum(self.counts) - self.counts
        self._size = len(values)

    def _at(self, places: np.ndarray) -> np.ndarray:
        """Each group's value at its place in ascending order, or 0 for an empty group."""
        return np.where(self.counts > 0, np.append(self.values, 0)[self.starts + places], 0.0)

    def _totals(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.group_of, values, len(self.counts)).astype(float)

    def _unsorted(self, values: np.ndarray) -> np.ndarray:
        result = np.full(self._size, np.nan)
        result[self.order] = values
        return result

    def sum(self) -> np.ndarray:
        return self._totals(self.values)

    def min(self) -> np.ndarray:
        return self._at(np.zeros_like(self.counts))

    def max(self) -> np.ndarray:
        return self._at(self.counts - 1)

    def mean(self) -> np.ndarray:
        # Clipping takes the rounding error out of the mean of equal values.
        return np.clip(self.sum() / np.maximum(self.counts, 1), self.min(), self.max())

    def median(self) -> np.ndarray:
        return (self._at((self.counts - 1) // 2) + self._at(self.counts // 2)) / 2

    def std(self) -> np.ndarray:
        squares = (self.values - self.mean()[self.group_of]) ** 2
        return np.sqrt(self._totals(squares) / np.maximum(self.counts, 1))

    def zscore(self) -> np.ndarray:
        spread = np.where(self.std() == 0, 1.0, self.std())
        return self._unsorted((self.values - self.mean()[self.group_of]) / spread[self.group_of])

    def rank(self) -> np.ndarray:
        """From 1. Equal values share the mean of their ranks."""
        is_first = np.ones(len(self.values), bool)
        is_first[1:] = (self.values[1:] != self.values[:-1]) | (self.group_of[1:] != self.group_of[:-1])
        firsts = np.flatnonzero(is_first)
        ties = np.diff(firsts, append=len(self.values))
        return self._unsorted((firsts + (ties + 1) / 2).repeat(ties) - self.starts[self.group_of])


_SUMMARIES = (Groups.sum, Groups.mean, Groups.min, Groups.max, Groups.median, Groups.std)

OF_GRAPH = {summary.__name__: summary for summary in _SUMMARIES}  # one number for the whole graph
OF_NEIGHBORS = {f"neighbor_{name}": summary for name, summary in OF_GRAPH.items()}
WITHIN_GRAPH = {"rank": Groups.rank, "zscore": Groups.zscore}
