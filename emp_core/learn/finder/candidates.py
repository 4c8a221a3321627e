"""What the pair finder tries: functions with their settings, the settings' variants, and rough costs."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import product
from typing import Self

import numpy as np

from emp_core.data.dataset import Dataset
from emp_core.features.summaries import SUMMARIES
from emp_core.features.transformer import GridTransformer
from emp_core.functions.registry import parse
from emp_core.functions.suitable import usual_rule
from emp_core.learn.recipes import Recipe

_ALPHA_CELLS = 16  # edges and triangles per point, in space

COARSE = 10


@dataclass(frozen=True)
class Candidate:
    """A pair of functions, or one alone, and how it is turned into features."""

    functions: tuple[str, ...]
    summary: str = "betti"
    degrees: tuple[int, ...] = (0, 1)
    resolution: int = COARSE
    thresholds: str = "auto"

    @classmethod
    def coarse(cls, *functions: str) -> Self:
        """As it is first scored."""
        return cls(functions, thresholds=usual_rule(functions))

    @property
    def bases(self) -> frozenset[str]:
        """The functions, whatever their order and direction."""
        return frozenset(parse(name).base for name in self.functions)

    @property
    def recipe(self) -> Recipe:
        return Recipe((self.functions,), (self.summary,), self.degrees, self.resolution, self.thresholds)

    def transformer(self) -> GridTransformer:
        return self.recipe.transformers()[0]

    def seconds(self, data: Dataset) -> float:
        """An estimate for the features, given the functions' values.

        Choices rest on estimates and not on a clock, so that every machine makes the same ones.
        """
        nodes, others = data.sizes.T
        for function in map(parse, self.functions):
            if function.domain == "pair":
                others = nodes**2 / 2 if function.joins_all_pairs else _ALPHA_CELLS * nodes
        cells = float(np.sum(nodes + others))
        if self.summary == "gril":
            return 1.5e-4 * len(data) + 5e-7 * cells
        rows = self.resolution ** (len(self.functions) - 1)
        values = rows * self.resolution * len(self.degrees) * len(data)
        return 1e-3 + 4e-6 * len(data) + (7e-8 + 1e-9 * rows) * cells + 2e-8 * values


def directions(candidate: Candidate) -> list[Candidate]:
    ways = [
        (function.base, f"{function.base}:desc") if function.can_descend else (function.base,)
        for function in map(parse, candidate.functions)
    ]
    return [replace(candidate, functions=names) for names in product(*ways)]


def summaries_and_orders(candidate: Candidate) -> list[Candidate]:
    """A swap only transposes a Betti surface and mirrors GRIL, so those are tried in one order."""
    orders = dict.fromkeys([candidate.functions, candidate.functions[::-1]])
    variants = [
        replace(candidate, summary=summary, functions=order)
        for summary in SUMMARIES
        if summary != "betti"
        for order in orders
    ]
    return variants + [replace(candidate, summary="gril")] * (len(candidate.functions) == 2)


def single_degrees(candidate: Candidate) -> list[Candidate]:
    return [replace(candidate, degrees=(degree,)) for degree in (0, 1)]


def finer_grids(candidate: Candidate) -> list[Candidate]:
    grids = ((20, "quantile"), (50, usual_rule(candidate.functions)), (50, "uniform"))
    return [replace(candidate, resolution=count, thresholds=rule) for count, rule in grids]


# A leader moves to the best variant of each step in turn. Fine grids cost most, so they come late.
REFINEMENTS: tuple[Callable[[Candidate], list[Candidate]], ...] = (
    directions,
    summaries_and_orders,
    finer_grids,
    single_degrees,
)
