"""Lesson 5: two modules with the same ranks, one that is no sum of intervals, and one with a negative bar."""

from functools import cache
from itertools import combinations_with_replacement, product

import numpy as np

from emp_core.lessons.example import Example, placed_graph
from emp_core.topology.cycles import Class, add_if_independent, components

CENTER = (7.0, 7.0)
SIDE = 14  # thresholds 0 .. 13 on each axis, which holds the worms at CENTER
CORNER_SIDE = 8
MERGES = {"ab": (0, 2), "bc": (1, 1), "ac": (2, 0)}  # each edge's grade; no two are comparable


def lookalikes() -> tuple[Example, Example]:
    """Lone vertices at (0, 4) and (4, 0); and the same two, with an edge and a third vertex at (4, 4)."""
    places = {"u": (0, 0), "v": (2, 0), "w": (1, 1)}
    apart = placed_graph({"u": places["u"], "v": places["v"]}, [], {"f": [0, 4], "g": [4, 0]}, {}, "Apart")
    joined = placed_graph(places, ["uv"], {"f": [0, 4, 4], "g": [4, 0, 4]}, {}, "Joined")
    one, other = (
        Example.of(each, ("node:f", "node:g"), range(SIDE), range(SIDE)) for each in (apart, joined)
    )
    return one, other


@cache
def rank_agreement(side: int = 6) -> tuple[int, int]:
    """Of the whole points p <= q below `side`: for how many the H0 ranks agree, and how many there are."""
    one, other = (example.exact() for example in lookalikes())
    spans = list(combinations_with_replacement(range(side), 2))
    maps = [tuple(zip(across, up, strict=True)) for across, up in product(spans, spans)]
    return sum(one.rank(p, q, 0) == other.rank(p, q, 0) for p, q in maps), len(maps)


def measure_worm(center: tuple[float, float], width: float, ell: int) -> list[tuple[int, float]]:
    """For each lookalike: the H0 rank over this worm, and the width up to which that is at least 1."""
    return [
        (each.generalized_rank(center, width, 0, ell), float(each.gril([center], 0, ranks=1, ell=ell)[0, 0]))
        for each in map(Example.exact, lookalikes())
    ]


def three_merges(edges: int = 3) -> Example:
    """Three vertices from the start, and the first `edges` of `MERGES`."""
    names = list(MERGES)[:edges]
    f, g = np.transpose([MERGES[name] for name in names])
    places = {"a": (0, 0), "b": (1, 1.7), "c": (2, 0)}
    graph = placed_graph(places, names, {}, {"f": f, "g": g}, "Three merges")
    return Example.of(graph, ("edge:f", "edge:g"), range(3), range(3), cliques=False)


def dying_classes(edges: int) -> tuple[list[str], int]:
    """The sums of vertices that die at the grades of `MERGES`, and the dimension over Z/2 that they span."""
    example = three_merges(edges)
    module, sums = example.grid.bifiltration(example.graph, example.cliques), []
    echelon: dict[int, Class] = {}
    for grade in MERGES.values():
        merged = np.flatnonzero(components(module, *grade) == 0).tolist()
        if len(merged) > 1:
            sums.append("".join(str(example.graph.nodes[vertex]) for vertex in merged))
            add_if_independent(echelon, Class(merged))
    return sums, len(echelon)


def corner(delay: int) -> Example:
    """Vertices at (1, 3) and (3, 1), and one that joins them, `delay` after both are in."""
    places, grades = {"u": (0, 0), "v": (2, 0), "w": (1, 1)}, {"f": [1, 3, 3 + delay], "g": [3, 1, 3 + delay]}
    graph = placed_graph(places, ["uw", "vw"], grades, {}, "Corner")
    return Example.of(graph, ("node:f", "node:g"), range(CORNER_SIDE), range(CORNER_SIDE))
