"""Why a function would add nothing to the search, or would mislead it."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from emp_core.data.dataset import Dataset
from emp_core.data.graph import ELEMENTS, is_numeric
from emp_core.functions import ties
from emp_core.functions.registry import Function, parse
from emp_core.functions.values import collection_values
from emp_core.learn.columns import spread_out

_SAMPLE = 2_000  # values that two functions must agree on before all are compared
_NEARLY_COMPLETE = 0.98  # of all pairs of nodes
_COMPLETE_BUT_FOR_ROUNDING = 0.9  # the same, where other weights come as near 0 as _NEAR_ZERO
_NEAR_ZERO = 0.02  # of the largest weight
_MARKING = ("near", "share")


def _ranks(values: np.ndarray, tolerance: float) -> np.ndarray:
    return np.searchsorted(ties.distinct(np.sort(values), tolerance), values - tolerance)


def _agreement(one: np.ndarray, other: np.ndarray) -> int:
    """1 if the ranks are the same, -1 if they are each other's reverse, and otherwise 0."""
    if np.array_equal(one, other):
        return 1
    return -1 if np.array_equal(one, other.max() - other) else 0


def _attributes(function: Function) -> list[str]:
    """The data's attributes, such as `node:age`, that a function's values are made of."""
    kind, _, rest = function.base.partition(":")
    if kind in ELEMENTS:
        return [function.base]
    if kind in _MARKING:
        return [f"node:{rest.partition('=')[0]}"]
    if function.needs == "weights":
        return ["edge:weight"]
    return [each for source in function.inputs for each in _attributes(source)]


def _sees_only_edges(function: Function) -> bool:
    """Whether its values depend on nothing but which nodes are joined."""
    is_users = function.is_custom or function.base.startswith("formula:")
    is_plain = function.needs == "edges" and not is_users and not _attributes(function)
    return is_plain and not function.counts_neighbors and all(map(_sees_only_edges, function.inputs))


@dataclass
class Objections:
    """Remembers the functions that it has let through, to recognize their duplicates."""

    data: Dataset
    n_jobs: int | None
    _samples: dict[str, tuple[tuple[str, int], np.ndarray]] = field(default_factory=dict)

    @cached_property
    def _missing_pairs(self) -> int | None:
        """How many pairs have no edge, if the graphs are full matrices but for some exact zeros."""
        nodes, edges = self.data.sizes.T
        pairs, joined = int((nodes * (nodes - 1) // 2).sum()), int(edges.sum())
        weights = [graph.edge_attributes.get("weight") for graph in self.data if graph.n_edges]
        if joined == 0 or joined < _COMPLETE_BUT_FOR_ROUNDING * pairs:
            return None
        numbers = [np.abs(each) for each in weights if each is not None and is_numeric(each)]
        if len(numbers) < len(weights):
            return None
        lowest, highest = min(each.min() for each in numbers), max(each.max() for each in numbers)
        is_full = joined >= _NEARLY_COMPLETE * pairs or lowest <= _NEAR_ZERO * highest
        return pairs - joined if is_full and lowest < highest else None

    def before_computing(self, function: Function) -> str | None:
        for name in _attributes(function):
            if name in self.data.constant_attributes:
                return f"{name} is constant within each graph, so it is a column of the table"
        if _sees_only_edges(function) and self._missing_pairs is not None:
            if self._missing_pairs == 0:
                return "ignores the weights, and every pair of nodes is joined"
            return "ignores the weights, and varies only because a few of them are exactly 0 or missing"
        return None

    def to_values(self, function: Function) -> str | None:
        """Computes the function, which may raise InputError."""
        if function.counts_neighbors:  # its values depend on the other function
            return None
        values = collection_values(self.data, function.base, self.n_jobs)
        tolerance = function.tolerance(values)
        if len(values) == 0:
            return "has no values: there are no edges"
        if np.ptp(values) <= tolerance:
            return f"constant: always {values[0]:.4g}"
        shape, sample = (function.domain, len(values)), _ranks(spread_out(values, _SAMPLE), tolerance)
        for name, (other_shape, other_sample) in self._samples.items():
            if other_shape == shape and function.domain != "cell" and _agreement(sample, other_sample):
                other = collection_values(self.data, name)
                sign = _agreement(_ranks(values, tolerance), _ranks(other, parse(name).tolerance(other)))
                if sign > 0 or (sign < 0 and function.domain != "pair"):
                    order = "the same" if sign > 0 else "reverse"
                    return f"duplicate of {name}: its values are in {order} order"
        self._samples[function.base] = shape, sample
        return None
