"""A choice of features as plain settings, which the command, the pages and the pair finder share."""

from dataclasses import dataclass
from typing import Any

from emp_core import text
from emp_core.errors import check_choice
from emp_core.features.summaries import SUMMARY_TITLES
from emp_core.functions.registry import check_combination


@dataclass(frozen=True)
class Recipe:
    """Every summary of every pair, side by side. A `resolution` of `None` is each transformer's default."""

    pairs: tuple[tuple[str, ...], ...]
    summaries: tuple[str, ...] = ("betti",)
    degrees: tuple[int, ...] = (0, 1)
    resolution: int | None = None
    thresholds: str = "auto"
    scale: str = "dataset"
    cliques: bool = True
    both_orders: bool = False
    sizes: bool = False
    centers: int = 10
    ranks: int = 5
    ell: int = 2
    worm: str = "band"

    def transformers(self) -> list[Any]:
        from emp_core.features.emp import EMP
        from emp_core.features.gril import GRIL
        from emp_core.learn.columns import GraphSizes

        shared = {name: getattr(self, name) for name in ("degrees", "thresholds", "scale", "cliques")}
        shared |= {} if self.resolution is None else {"resolution": self.resolution}
        worms = {name: getattr(self, name) for name in ("centers", "ranks", "ell", "worm")}
        made: list[Any] = []
        for pair in self.pairs:
            check_combination(pair)
            orders = dict.fromkeys([pair, pair[::-1]] if self.both_orders else [pair])
            for summary in dict.fromkeys(self.summaries):
                check_choice("summary", summary, SUMMARY_TITLES)
                if summary == "gril":  # swapping would only mirror it
                    made.append(GRIL(pair, **shared, **worms))
                else:
                    made += [EMP(order, summary, **shared) for order in orders]
        return made + [GraphSizes()] * self.sizes


def describe(transformer: Any) -> str:
    """Such as `degree x jaccard, betti, H0+H1, grid 50`."""
    if not hasattr(transformer, "functions"):
        return "nodes and edges" if type(transformer).__name__ == "GraphSizes" else repr(transformer)
    degrees = text.degrees(transformer.degrees)
    summary = getattr(transformer, "summary", "gril")
    return f"{' x '.join(transformer.functions)}, {summary}, {degrees}, grid {transformer.resolution}"
