"""Which functions the pair finder uses, cheap ones first, and how far its time reaches."""

import math
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import cached_property

from emp_core import progress
from emp_core.data.dataset import Dataset
from emp_core.errors import InputError
from emp_core.functions.registry import Function, check_combination, parse
from emp_core.functions.suitable import available, label_functions, unavailable, variants
from emp_core.functions.weights import holds_similarities
from emp_core.learn.finder.candidates import Candidate
from emp_core.learn.finder.ensemble import KERNEL_ENTRIES
from emp_core.learn.finder.objections import Objections

# In estimated seconds. A function is cheap while it keeps within these, and else counts against the budget.
CHEAP_FUNCTION = 30.0
CHEAP_VARIANT = 1.0  # for the weighted functions that matrices bring
ALL_CHEAP = 150.0
ALL_CHEAP_OF_MANY = 30.0  # once there are MANY functions, since the pairs grow with their square
MANY = 45
_WORTH_SHOWING_FIRST = 1.0  # a wait before which the pairs so far are scored
_STRENGTHS = ("edge:weight", "formula:abs(weight)")
_ON_REQUEST = ("delaunay",)  # it has holes that the points do not


def _combine(first: Function, second: Function) -> bool:
    try:
        check_combination((first.name, second.name))
    except InputError:
        return False
    return True


@dataclass
class Shortlist:
    data: Dataset
    wanted: Sequence[str] | None  # in the place of the usual ones
    added: Sequence[str]  # beside them
    budget: float
    n_jobs: int | None
    has_target: bool
    kept: list[str] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)  # the reason for each
    full_budget: float = 0.0  # enough to cover every function
    _costs: dict[str, float] = field(default_factory=dict)

    @cached_property
    def _kinds(self) -> set[str]:
        return {graph.kind for graph in self.data}

    @cached_property
    def _holds_similarities(self) -> bool:
        first = next((graph for graph in self.data if graph.n_edges), None)
        return first is not None and "edge:weight" in self._usable and holds_similarities(first)

    @cached_property
    def _usable(self) -> list[str]:
        return available(self.data)

    def _directed(self, name: str) -> str:
        """Among similarities, the strongest edges come first."""
        if self.has_target and name in _STRENGTHS and self._holds_similarities:
            return parse(name).facing(descending=True).name
        return name

    def coarse(self, *names: str) -> Candidate:
        """As it is first scored. A graph's triangles can wait for refinement, but an image's cannot."""
        names = tuple(map(self._directed, names))
        filled = Candidate(names)
        if self.has_target and filled.stays_on_graph and self._kinds <= {"graph", "points"}:
            return Candidate(names, cliques=False)
        return filled

    def cost(self, name: str) -> float:
        """Estimated seconds to compute a function on all graphs."""
        if name not in self._costs:
            self._costs[name] = parse(name).cost(self.data)
        return self._costs[name]

    def _is_cheap(self, function: Function, total: float) -> bool:
        """`total` is what the cheap ones would cost with it. Bare points need a distance to join them."""
        if function.domain == "pair" and self._kinds != {"points"}:
            return False
        if function.is_variant and self.wanted is None and function.base not in self.added:
            return self.cost(function.base) <= CHEAP_VARIANT and total <= ALL_CHEAP_OF_MANY
        allowed = ALL_CHEAP if len(self.kept) < MANY else ALL_CHEAP_OF_MANY
        return self.cost(function.base) <= CHEAP_FUNCTION and total <= allowed

    def admit(self, score: Callable[[list[Candidate]], None]) -> None:
        """Compute the functions in turn, and hand their pairs to `score` in waves."""
        objections = Objections(self.data, self.n_jobs)
        functions = self._ordered(objections)
        full_prices = {each: self._price(each, functions) for each in functions}
        whole = sum(full_prices[each] + self.cost(each.base) for each in functions) / 2
        on_graph = sum(
            full_prices[each] + self.cost(each.base) for each in functions if each.domain != "pair"
        )
        total = min(whole, min(on_graph / 2, ALL_CHEAP) + self.budget) or 1.0
        spent, shown, wave = {"cheap": 0.0, "costly": 0.0}, 0.0, list[Candidate]()

        def stage(start: float, end: float) -> AbstractContextManager[None]:
            return progress.stage(min(start / total, 1.0), min(end / total, 1.0))

        for function in functions:
            own, price = self.cost(function.base), self._price(function, list(map(parse, self.kept)))
            account = "cheap" if self._is_cheap(function, spent["cheap"] + price) else "costly"
            if account == "costly" and spent["costly"] + price > self.budget:
                self.left_out[function.name] = f"over the time budget: needs about {math.ceil(price):,} s"
                self.full_budget += full_prices[function]
                continue
            is_first_costly = account == "costly" and not spent["costly"]
            if wave and (own > _WORTH_SHOWING_FIRST or is_first_costly):
                with stage(shown, sum(spent.values())):
                    score(wave)
                wave, shown = [], sum(spent.values())
            with stage(shown, shown + own):
                reason = self._objection(objections, function)
            shown += own
            if reason:
                self.left_out[function.name], price = reason, own
            else:
                wave += self._pairs(function)
                self.kept.append(function.name)
            spent[account] += price
        self.full_budget += spent["costly"]
        with stage(shown, total):
            score(wave)

    def _names(self) -> list[str]:
        if self.wanted is not None:
            return [*self.wanted, *self.added]
        self.left_out |= unavailable(self.data, self._usable)
        names = [name for name in self._usable if name not in _ON_REQUEST]
        if self._holds_similarities:  # in a matrix, little but the weights can vary
            names += [name for name in variants(self.data, self._usable) if parse(name).needs == "weights"]
            if any((graph.edge_attributes["weight"] < 0).any() for graph in self.data if graph.n_edges):
                names.append("formula:abs(weight)")
        return [*self.added, *names, *label_functions(self.data)]

    def _ordered(self, objections: Objections) -> list[Function]:
        functions = []
        for function in map(parse, dict.fromkeys(parse(name).base for name in self._names())):
            if reason := objections.before_computing(function):
                self.left_out[function.name] = reason
            else:
                functions.append(function)
        return sorted(functions, key=lambda each: (each.domain == "pair", self.cost(each.base)))

    def _objection(self, objections: Objections, function: Function) -> str | None:
        try:
            return objections.to_values(function)
        except InputError as error:
            if function.base in [parse(name).base for name in self.wanted or ()]:
                raise
            return str(error)

    def _pairs(self, function: Function) -> list[Candidate]:
        """With each function kept so far. A node function slices, as in the EMP paper."""
        others = [other for other in map(parse, self.kept) if _combine(other, function)]
        pairs = [sorted((other, function), key=lambda each: each.domain != "node") for other in others]
        return [self.coarse(first.name, second.name) for first, second in pairs]

    def _price(self, function: Function, others: Sequence[Function]) -> float:
        """Estimated seconds for a function, and for its pairs with the others."""
        count, n_graphs = sum(_combine(other, function) for other in others), len(self.data)
        each = self.coarse(function.name, function.name).seconds(self.data) + 2e-3
        if self.has_target:  # the model needs the features again, and makes two kernels of them
            each = 2 * each + 5e-3 + 5e-6 * n_graphs + 3e-9 * min(n_graphs**2, KERNEL_ENTRIES)
        return self.cost(function.base) + count * each
