"""Every filtering function by name. A new one is one entry in `FUNCTIONS`."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import lru_cache, partial
from typing import Any, Literal

import numpy as np

from emp_core.data.dataset import Dataset
from emp_core.data.graph import Element, Graph
from emp_core.errors import InputError
from emp_core.functions import attributes, distances, local, ollivier, paths, spectral, ties
from emp_core.functions.alpha.complexes import alpha, delaunay

Domain = Literal["node", "edge", "pair", "cell"]
Cost = Callable[[Dataset], np.ndarray]  # rough seconds for each graph

_GENERIC_ENDING = re.compile(r"(-Ricci)? (curvature|centrality|similarity|signature)$")


def _per_cell(seconds: float) -> Cost:
    return lambda data: 3e-5 + seconds * data.sizes.sum(axis=1)


def _per_source(seconds: float) -> Cost:
    return lambda data: 3e-5 + seconds * data.sizes[:, 0] * data.sizes.sum(axis=1)


def _transport_cost(data: Dataset) -> np.ndarray:
    nodes, edges = data.sizes.T
    degrees = np.bincount(
        data.edge_index.ravel() + data.node_offsets[:-1].repeat(2 * edges), minlength=nodes.sum()
    )
    squares = np.diff(np.append(0, np.cumsum(degrees**2))[data.node_offsets])  # hubs make it slow
    return 4e-5 + squares * 2e-8 * (1 + 2 * edges / np.maximum(nodes, 1))


def _pair_cost(data: Dataset) -> np.ndarray:
    nodes, edges = data.sizes.T
    return 2e-4 + 1.5e-7 * nodes**2 + 5e-9 * nodes * edges


def _triangulation_cost(seconds: float) -> Cost:
    """`seconds` is for one point in the plane. Each further dimension multiplies the cells round it."""

    def cost(data: Dataset) -> np.ndarray:
        dimensions = np.clip([len(graph.coordinate_names) for graph in data], 2, 8)
        return 5e-4 + seconds * data.sizes[:, 0] * 4.0 ** (dimensions - 2)

    return cost


@dataclass(frozen=True)
class Function:
    """A filtering function. `compute` takes a graph; a pair function's also returns its `Joins`."""

    base: str
    domain: Domain
    compute: Callable[..., Any]
    title: str
    help: str
    seconds: Cost = _per_cell(5e-8)  # noqa: RUF009
    needs: Literal["edges", "weights", "points", "nothing"] = "edges"
    stored: bool = False  # the user's own values, which are never rounded
    triangulates: bool = False  # a pair function that joins few pairs, and brings its own triangles
    follows_order: bool = False  # its complex depends on the order in which the nodes enter
    order: "Function | None" = None  # the node function that gives that order; see `in_order`
    length: "Function | None" = None  # the edge function that a power filtration measures paths with
    descending: bool = False

    @property
    def name(self) -> str:
        return self.base + ":desc" * self.descending

    @property
    def key(self) -> str:
        """What its values are cached under."""
        return f"{self.base} after {self.order.name}" if self.order else self.base

    @property
    def sign(self) -> int:
        return -1 if self.descending else 1

    @property
    def joins_all_pairs(self) -> bool:
        return self.domain == "pair" and not self.triangulates

    @property
    def can_descend(self) -> bool:
        return self.domain in ("node", "edge")

    @property
    def short_title(self) -> str:
        """With its direction, and without a last generic word, for crowded axes and tables."""
        is_users = self.stored or (self.length and self.length.stored)
        return (self.title if is_users else _GENERIC_ENDING.sub("", self.title)) + " ↓" * self.descending

    @property
    def condition(self) -> str:
        """What comes before a threshold, such as `Degree ≤`."""
        return f"{self.title} {'≥' if self.descending else '≤'}"

    def tolerance(self, values: np.ndarray) -> float:
        """How far apart two of these values may be and still count as equal."""
        return 0.0 if self.stored else ties.tolerance(values)

    def costs(self, data: Dataset) -> np.ndarray:
        """Rough seconds to compute the function on each graph."""
        return self.seconds(data) + (self.length.costs(data) if self.length else 0)

    def cost(self, data: Dataset) -> float:
        return float(self.costs(data).sum())


# fmt: off
_ENTRIES = [
    Function("degree", "node", local.degree, "Degree", "How many neighbors a node has."),
    Function("weighted_degree", "node", local.weighted_degree, "Weighted degree",
             "The sum of the weights of a node's edges.", needs="weights"),
    Function("closeness", "node", paths.closeness, "Closeness",
             "High for a node that is few steps from all others.", _per_source(4e-9)),
    Function("betweenness", "node", paths.betweenness, "Betweenness",
             "The share of shortest paths that pass through a node.", _per_source(1e-8)),
    Function("katz", "node", spectral.katz, "Katz centrality",
             "Counts the walks that reach a node, with long ones counting less.", _per_cell(1.5e-6)),
    Function("pagerank", "node", spectral.pagerank, "PageRank",
             "How often a random walk with restarts visits a node.", _per_cell(5e-7)),
    Function("eigenvector", "node", spectral.eigenvector, "Eigenvector centrality",
             "High for a node whose neighbors are high too.", _per_cell(3e-6)),
    Function("clustering", "node", local.clustering, "Clustering",
             "The share of a node's pairs of neighbors that are joined."),
    Function("core_number", "node", local.core_number, "Core number",
             "The largest k such that the node lies in a subgraph where every degree is at least k.",
             _per_cell(2e-7)),
    Function("eccentricity", "node", paths.eccentricity, "Eccentricity",
             "The steps from a node to the farthest one that it can reach.", _per_source(4e-9)),
    Function("hks", "node", spectral.hks, "Heat kernel signature",
             "How much of the heat put on a node is there again after spreading for a while.",
             _per_source(1.2e-8)),
    Function("codensity", "node", distances.codensity, "Codensity",
             "The mean distance to the 5 nearest points: low in crowded places, high for outliers.",
             _per_cell(2e-6), needs="points"),
    Function("edge_betweenness", "edge", paths.edge_betweenness, "Edge betweenness",
             "The share of shortest paths that use an edge.", _per_source(1e-8)),
    Function("forman_ricci", "edge", local.forman_ricci, "Forman-Ricci curvature",
             "Low on edges between hubs, high on edges inside triangles."),
    Function("ollivier_ricci", "edge", ollivier.ollivier_ricci, "Ollivier-Ricci curvature",
             "Negative on bridges between communities, positive inside them.", _transport_cost),
    Function("jaccard", "edge", local.jaccard, "Jaccard similarity",
             "The share of the two ends' neighbors that they have in common."),
    Function("power", "pair", partial(distances.power, lengths=None), "Power (hops)",
             "Joins two nodes at the number of steps between them.", _pair_cost),
    Function("rips", "pair", distances.rips, "Rips distance",
             "Joins two points at the distance between them.", _pair_cost, needs="points"),
    Function("alpha", "pair", alpha, "Alpha radius",
             "Grows a ball around every point that is in. It has far fewer edges than Rips.",
             _triangulation_cost(1e-5), needs="points", triangulates=True, follows_order=True),
    Function("delaunay", "pair", delaunay, "Delaunay length",
             "One triangulation of all the points, by edge length. A point that is not in yet leaves a hole.",
             _triangulation_cost(3e-5), needs="points", triangulates=True),
]
# fmt: on
FUNCTIONS = {function.base: function for function in _ENTRIES}
GRADES = ("grade:x", "grade:y")


def _own_grades(graph: Graph, axis: int) -> np.ndarray:
    if graph.cells is None:
        raise InputError("grade:x and grade:y are the grades of an imported complex, and this data has none.")
    return graph.cells.grades[:, axis]


def _parse_base(base: str) -> Function:
    prefix, _, rest = base.partition(":")
    if base in FUNCTIONS:
        return FUNCTIONS[base]
    if base in GRADES:
        compute = partial(_own_grades, axis=GRADES.index(base))
        text = "The grade that the imported complex gives each simplex."
        return Function(base, "cell", compute, f"Grade {rest}", text, needs="nothing", stored=True)
    if prefix in ("node", "edge") and rest:
        domain: Element = "node" if prefix == "node" else "edge"
        compute = partial(attributes.stored, element=domain, name=rest)
        text = f"An attribute of the {domain}s in the data."
        return Function(base, domain, compute, f"{rest} ({domain})", text, needs="nothing", stored=True)
    if prefix == "power" and rest:
        length = _parse_base(rest)
        if length.domain != "edge":
            raise InputError(f"{base!r}: the lengths of a power filtration must be an edge function.")
        text = "Joins two nodes at the length of the shortest path, with this edge function as the length."
        return Function(
            base, "pair", distances.power, f"Power on {length.title}", text, _pair_cost, length=length
        )
    close = get_close_matches(base.lower(), FUNCTIONS, n=1)
    hint = f"Did you mean {close[0]!r}? " if close else ""
    raise InputError(
        f"Unknown function {base!r}. {hint}The functions are {', '.join(FUNCTIONS)}, "
        "node:NAME, edge:NAME and power:EDGE_FUNCTION."
    )


@lru_cache(maxsize=4096)
def _parse(name: str) -> Function:
    # "node:desc" is an attribute called desc.
    if not name.endswith(":desc") or name in ("node:desc", "edge:desc", "power:edge:desc"):
        return _parse_base(name)
    function = _parse_base(name.removesuffix(":desc"))
    if not function.can_descend:
        raise InputError(
            f"{function.base} cannot run from high to low: edges would enter before their nodes."
        )
    return replace(function, descending=True)


def parse(name: str) -> Function:
    if not isinstance(name, str):
        raise InputError(f"A function is named by a string such as 'degree', not by {name!r}.")
    return _parse(name)


def title_of(names: Sequence[str]) -> str:
    """The functions' titles with their directions, as one heading."""
    return " × ".join(each.title + " ↓" * each.descending for each in map(parse, names))


def in_order(functions: Sequence[Function]) -> tuple[Function, ...]:
    """The functions of one filtration, with `alpha` told to follow the last node function."""
    order = next((each for each in reversed(functions) if each.domain == "node"), None)
    return tuple(replace(each, order=order) if each.follows_order else each for each in functions)


def check_combination(names: Sequence[str]) -> tuple[Function, ...]:
    """The functions of one filtration, if they can be used together."""
    if isinstance(names, str) or not np.iterable(names) or not 1 <= len(names) <= 3:
        raise InputError(f"functions must be one to three names, as in ('degree', 'jaccard'), not {names!r}.")
    functions = tuple(parse(name) for name in names)
    domains = [function.domain for function in functions]
    listed = " and ".join(function.base for function in functions)
    if "pair" in domains and domains.count("node") != len(domains) - 1:
        raise InputError(
            f"{listed} do not combine: power, rips, alpha and delaunay go only with node functions."
        )
    if "cell" in domains and set(domains) != {"cell"}:
        raise InputError(f"{listed} do not combine: an imported complex's grades go only with each other.")
    if len(functions) == 3 and functions[0].follows_order:
        raise InputError(f"Of three functions, {functions[0].base} must be the second or the last.")
    return in_order(functions)
