"""What the pair finder tries: functions with their settings, the settings' variants, and rough costs."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from emp_core.data.dataset import Dataset
from emp_core.features.families import FAMILIES
from emp_core.features.scales import search_seconds
from emp_core.features.thresholds import measures_scale
from emp_core.features.transformer import GridTransformer
from emp_core.functions.registry import parse
from emp_core.learn.recipes import Recipe

_ALPHA_CELLS = 16  # edges and triangles per point, in space
_SPARSE = 10  # edges a node, up to which triangles cost little

COARSE = 10


def surplus_edges(data: Dataset) -> float:
    nodes, edges = data.sizes.T
    return float(np.maximum(edges - _SPARSE * nodes, 0).sum())


@dataclass(frozen=True)
class Candidate:
    """A pair of functions, or one alone, and how it is turned into features."""

    functions: tuple[str, ...]
    summary: str = "betti"
    degrees: tuple[int, ...] = (0, 1)
    resolution: int = COARSE
    thresholds: str = "auto"
    cliques: bool = True

    @property
    def bases(self) -> frozenset[str]:
        """The functions, whatever their order and direction."""
        return frozenset(parse(name).base for name in self.functions)

    @property
    def stays_on_graph(self) -> bool:
        """Whether its complex has the graph's own nodes and edges, with one grade each."""
        functions = map(parse, self.functions)
        return all(each.domain in ("node", "edge") and not each.counts_neighbors for each in functions)

    @property
    def is_quick(self) -> bool:
        """Whether `Levels` can give its features."""
        return self == Candidate(self.functions, cliques=False) and self.stays_on_graph

    @property
    def recipe(self) -> Recipe:
        settings = (self.degrees, self.resolution, self.thresholds)
        return Recipe((self.functions,), (self.summary,), *settings, cliques=self.cliques)

    def transformer(self) -> GridTransformer:
        return self.recipe.transformers()[0]

    def seconds(self, data: Dataset) -> float:
        """An estimate for the features, given the functions' values.

        Choices rest on estimates and not on a clock, so that every machine makes the same ones.
        """
        has_scale = any(
            each.joins_all_pairs and measures_scale(each, data) for each in map(parse, self.functions)
        )
        return self._on_grid(data) + (
            search_seconds(data) if has_scale and self.thresholds == "auto" else 0.0
        )

    def _on_grid(self, data: Dataset) -> float:
        functions, (nodes, others) = list(map(parse, self.functions)), data.sizes.T
        domains, by_slices = [each.domain for each in functions], FAMILIES[self.summary].slices
        for function in functions:
            if function.domain == "pair":
                others = nodes**2 / 2 if function.joins_all_pairs else _ALPHA_CELLS * nodes
        cells = float(np.sum(nodes + others))
        if self.is_quick:
            return 1e-4 + 1e-6 * len(data) + 3e-8 * cells
        if any(each.counts_neighbors for each in functions):  # each row is a complex of its own
            return (1e-6 + 8e-8 * self.resolution) * cells if by_slices else 3e-3 * len(data) + 8e-6 * cells
        # A dense graph's triangles cost most under two edge functions, where few of them can be left out.
        surplus = surplus_edges(data) if set(domains) <= {"node", "edge"} else 0.0
        dense = surplus if self.cliques else 0.0
        tangled = dense if domains == ["edge", "edge"] else 0.0
        if not by_slices:  # it works on the whole module
            return 1.5e-4 * len(data) + 5e-7 * cells + 7e-7 * surplus + 6e-6 * tangled
        rows = self.resolution ** (len(functions) - 1)
        values = rows * self.resolution * len(self.degrees) * len(data)
        triangles = 3e-7 * dense + 7e-8 * rows * tangled
        return 1e-3 + 4e-6 * len(data) + (7e-8 + 1e-9 * rows) * cells + 2e-8 * values + triangles


def directions(candidate: Candidate) -> list[Candidate]:
    ways = [
        (function.base, function.facing(descending=True).name) if function.can_descend else (function.base,)
        for function in map(parse, candidate.functions)
    ]
    return [replace(candidate, functions=names) for names in product(*ways)]


def with_triangles(candidate: Candidate) -> list[Candidate]:
    """It comes before the candidate itself, so that it wins where there are no triangles to fill."""
    return [replace(candidate, cliques=True), candidate]


def summaries_and_orders(candidate: Candidate) -> list[Candidate]:
    """A family that a swap only rearranges is tried in one order."""
    both_orders = list(dict.fromkeys([candidate.functions, candidate.functions[::-1]]))
    variants = [
        replace(candidate, summary=family.name, functions=order)
        for family in FAMILIES.values()
        if family.searched
        and family.name != candidate.summary
        and len(candidate.functions) in family.n_functions
        for order in (both_orders[:1] if family.symmetric else both_orders)
    ]
    return [candidate, *variants]


def finer_grids(candidate: Candidate) -> list[Candidate]:
    grids = ((20, "quantile"), (50, "auto"), (50, "uniform"))
    return [candidate, *(replace(candidate, resolution=count, thresholds=rule) for count, rule in grids)]


def single_degrees(candidate: Candidate) -> list[Candidate]:
    return [candidate, *(replace(candidate, degrees=(degree,)) for degree in (0, 1))]


# A leader moves to the best variant of each step in turn, and to the first of equal ones.
# Fine grids cost most, so they come late.
REFINEMENTS: tuple[Callable[[Candidate], list[Candidate]], ...] = (
    directions,
    with_triangles,
    summaries_and_orders,
    finer_grids,
    single_degrees,
)
