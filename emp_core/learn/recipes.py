"""A choice of features as plain settings, which the command, the pages and the pair finder share."""

from dataclasses import dataclass
from typing import Any

from emp_core import text
from emp_core.features.families import family

_FEATURE_SETTINGS = (
    "degrees",
    "resolution",
    "thresholds",
    "scale",
    "cliques",
    "centers",
    "ranks",
    "ell",
    "worm",
)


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
        from emp_core.learn.columns import GraphSizes

        settings = {name: getattr(self, name) for name in _FEATURE_SETTINGS}
        made: list[Any] = []
        for pair in self.pairs:
            for kind in map(family, dict.fromkeys(self.summaries)):
                orders = dict.fromkeys([pair, pair[::-1]] if self.both_orders and kind.slices else [pair])
                made += [kind.transformer(order, **settings) for order in orders]
        return [*made, GraphSizes()] if self.sizes else made


def describe(transformer: Any) -> str:
    """Such as `degree x jaccard, betti, H0+H1, grid 50`."""
    if not hasattr(transformer, "family"):
        return "nodes and edges" if type(transformer).__name__ == "GraphSizes" else repr(transformer)
    degrees = text.degrees(transformer.degrees)
    names = " x ".join(each if isinstance(each, str) else each.name for each in transformer.functions)
    return f"{names}, {transformer.family}, {degrees}, grid {transformer.resolution}"
