"""Which functions the pair finder uses, cheap ones first, and why it leaves the others out."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from emp_core import progress
from emp_core.data.dataset import Dataset
from emp_core.errors import InputError
from emp_core.functions import ties
from emp_core.functions.registry import (
    GRADES,
    Domain,
    Function,
    check_combination,
    parse,
)
from emp_core.functions.suitable import available, unavailable
from emp_core.functions.values import collection_values
from emp_core.learn.columns import spread_out
from emp_core.learn.finder.candidates import Candidate

# In estimated seconds. Functions past either of the first two count against the budget.
CHEAP_FUNCTION = 30.0
ALL_CHEAP = 150.0
_WORTH_SHOWING_FIRST = 1.0  # a wait before which the pairs so far are scored
_SAMPLE = 2_000  # values that two functions must agree on before all are compared
_EXAMPLES = {"node": "degree", "edge": "jaccard", "pair": "power", "cell": GRADES[0]}


def _ranks(values: np.ndarray, tolerance: float) -> np.ndarray:
    return np.searchsorted(ties.distinct(np.sort(values), tolerance), values - tolerance)


def _agreement(one: np.ndarray, other: np.ndarray) -> int:
    """1 if the ranks are the same, -1 if they are each other's reverse, and otherwise 0."""
    return 1 if np.array_equal(one, other) else -1 if np.array_equal(one, other.max() - other) else 0


@cache
def _combine(first: Domain, second: Domain) -> bool:
    try:
        check_combination((_EXAMPLES[first], _EXAMPLES[second]))
    except InputError:
        return False
    return True


@dataclass
class Shortlist:
    data: Dataset
    wanted: Sequence[str] | None
    budget: float
    n_jobs: int | None
    kept: list[str] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)  # the reason for each
    full_budget: float = 0.0  # enough to cover every function
    _costs: dict[str, float] = field(default_factory=dict)
    _samples: dict[str, tuple[tuple[str, int], np.ndarray]] = field(default_factory=dict)

    def cost(self, name: str) -> float:
        """Estimated seconds to compute a function on all graphs."""
        if name not in self._costs:
            self._costs[name] = parse(name).cost(self.data)
        return self._costs[name]

    def admit(self, score: Callable[[list[Candidate]], None]) -> None:
        """Compute the functions in turn, and hand their pairs to `score` in waves."""
        functions = self._ordered()
        everyone = Counter(function.domain for function in functions)
        whole = sum(self._price(each, everyone) + self.cost(each.base) for each in functions) / 2
        total = min(whole, ALL_CHEAP + self.budget) or 1.0
        cheap = costly = shown = 0.0
        partners, wave = Counter[Domain](), list[Candidate]()

        def stage(start: float, end: float) -> AbstractContextManager[None]:
            return progress.stage(min(start / total, 1.0), min(end / total, 1.0))

        for function in functions:
            own, price = self.cost(function.base), self._price(function, partners)
            is_cheap = function.domain != "pair" and own <= CHEAP_FUNCTION and cheap + price <= ALL_CHEAP
            if not is_cheap and costly + price > self.budget:
                self.left_out[function.name] = f"over the time budget: needs about {math.ceil(price):,} s"
                self.full_budget += self._price(function, everyone)
                continue
            if wave and (own > _WORTH_SHOWING_FIRST or not (is_cheap or costly)):
                with stage(shown, cheap + costly):
                    score(wave)
                wave, shown = [], cheap + costly
            with stage(shown, shown + own):
                reason = self._objection(function)
            shown += own
            if reason:
                self.left_out[function.name], price = reason, own
            else:
                wave += self._pairs(function)
                self.kept.append(function.name)
                partners[function.domain] += 1
            cheap, costly = cheap + price * is_cheap, costly + price * (not is_cheap)
        self.full_budget += costly
        with stage(shown, total):
            score(wave)

    def _ordered(self) -> list[Function]:
        if self.wanted is None:
            names = available(self.data)
            self.left_out |= unavailable(self.data, names)
        elif isinstance(self.wanted, str) or not np.iterable(self.wanted):
            raise InputError(f"functions must be a list of names, not {self.wanted!r}.")
        else:
            names = list(self.wanted)
        functions = [parse(base) for base in dict.fromkeys(parse(name).base for name in names)]
        return sorted(functions, key=lambda each: (each.domain == "pair", self.cost(each.base)))

    def _pairs(self, function: Function) -> list[Candidate]:
        """With each function kept so far. A node function slices, as in the EMP paper."""
        others = [other for other in map(parse, self.kept) if _combine(other.domain, function.domain)]
        pairs = [sorted((other, function), key=lambda each: each.domain != "node") for other in others]
        return [Candidate.coarse(first.name, second.name) for first, second in pairs]

    def _price(self, function: Function, partners: Counter[Domain]) -> float:
        """Estimated seconds for a function, and for its pairs with so many others of each domain."""
        count = sum(number for domain, number in partners.items() if _combine(domain, function.domain))
        each = Candidate((function.name, function.name)).seconds(self.data) + 5e-3 + 1e-5 * len(self.data)
        return self.cost(function.base) + count * each

    def _objection(self, function: Function) -> str | None:
        """Why a function adds nothing, or cannot be computed."""
        try:
            values = collection_values(self.data, function.base, self.n_jobs)
        except InputError as error:
            if self.wanted is not None:
                raise
            return str(error)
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
