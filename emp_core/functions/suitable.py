"""Which functions suit some data, and which pair of them to start with."""

from collections.abc import Sequence

import numpy as np

from emp_core import limits
from emp_core.data.dataset import Dataset
from emp_core.data.graph import ELEMENTS, Graph
from emp_core.errors import InputError
from emp_core.functions import distances, marks, weights
from emp_core.functions.adjacency import triangles_per_edge
from emp_core.functions.alpha.complexes import SUITED_DIMENSIONS, most_points
from emp_core.functions.registry import FUNCTIONS, GRADES, Function, Named, parse
from emp_core.functions.values import collection_values

# Attributes that number things, or that drawing programs add.
_NO_MEASUREMENTS = ("id", "label", "count", "x", "y", "z", "r", "g", "b", "size")
_MOST_LOOKED_AT, _MOST_EDGES_LOOKED_AT, _MOST_PEELINGS = 200, 10_000, 50
_OTHER_SCALES = ("hks:1", "hks:100", "codensity:15", "codensity:50")


def _attribute_functions(data: Dataset) -> list[str]:
    return [f"{element}:{name}" for element in ELEMENTS for name in data.attribute_names(element)]


def _is_numeric_everywhere(data: Dataset, name: str) -> bool:
    try:
        collection_values(data, name)
    except InputError:
        return False
    return True


def _can_be_length(data: Dataset, name: str) -> bool:
    function = parse(name)
    if function.domain != "edge" or name == "forman_ricci":
        return False
    return not function.stored or bool((collection_values(data, name) >= 0).all())


def _dimensions(graph: Graph) -> int:
    return 3 if graph.is_on_globe else len(graph.coordinate_names)


def _is_within_limits(data: Dataset, name: str) -> bool:
    if parse(name).triangulates:
        sizes = [(each.n_nodes, _dimensions(each)) for each in data]
        if name == "delaunay" and any(dimensions > SUITED_DIMENSIONS for _, dimensions in sizes):
            return False
        return all(nodes <= most_points(dimensions) for nodes, dimensions in sizes)
    try:
        if parse(name).joins_all_pairs:
            distances.check_pairs(data.sizes[:, 0])
    except InputError:
        return False
    return True


def _own(data: Dataset) -> list[str]:
    """The attributes that can be functions."""
    varying = (name for name in _attribute_functions(data) if name not in data.constant_attributes)
    return [name for name in varying if _is_numeric_everywhere(data, name)]


def _has_directions(data: Dataset) -> bool:
    records = [graph.edge_records for graph in data if graph.n_edges]
    if not records or not all(each.is_directed for each in records):
        return False
    # Many files write each edge both ways.
    return any(not np.array_equal(*np.sort(each.ends.T)) for each in records)


def available(data: Dataset) -> list[str]:
    """The names of the functions that say something about this data and are within the limits."""
    if len(data) and all(graph.cells is not None for graph in data):
        return list(GRADES)
    own = _own(data)
    axes = {name for graph in data for name in graph.coordinate_names}
    has = {
        "edges": any(graph.kind != "points" for graph in data),
        "weights": "edge:weight" in own,
        "points": bool(axes) and all(graph.coordinate_names for graph in data if graph.n_nodes),
        "nothing": True,
    }
    has["points"] &= all(
        _is_numeric_everywhere(data, f"node:{name}") for name in axes if f"node:{name}" not in own
    )
    has["distances"] = has["points"] or (has["weights"] and all(map(distances.is_distance_matrix, data)))
    names = [
        name
        for name, function in FUNCTIONS.items()
        if not function.is_variant
        and (_has_directions(data) if function.needs == "directions" else has[function.needs])
    ] + own
    if has["edges"]:
        names += [f"power:{name}" for name in names if _can_be_length(data, name)]
    return [name for name in names if _is_within_limits(data, name)]


def _can_count_neighbors(data: Dataset, usable: Sequence[str]) -> bool:
    nodes, edges = data.sizes.max(axis=0, initial=0).tolist()
    if edges:
        return edges <= limits.COUNTED_EDGES and data[0].kind != "image"
    return "rips" in usable and nodes * (nodes - 1) / 2 <= limits.COUNTED_EDGES


def degrees_of(data: Dataset, functions: Sequence[Named], cliques: bool = True) -> tuple[int, ...]:
    """The degrees of homology to offer: H2 only where there can be a cavity."""
    parsed = [parse(name) for name in functions]
    has_room = cliques and any(_has_room_for_cavity(graph, parsed) for graph in data.graphs[:_MOST_LOOKED_AT])
    return (0, 1, 2) if has_room else (0, 1)


def _has_room_for_cavity(graph: Graph, functions: Sequence[Function]) -> bool:
    """The smallest cavity is a hollow tetrahedron, or among cliques an octahedron."""
    if graph.cells is not None:
        return len(graph.cells.triangles) >= 4
    if any(each.triangulates for each in functions):
        return _dimensions(graph) >= 3 and graph.n_nodes >= 4
    if any(each.joins_all_pairs for each in functions):
        return graph.n_nodes >= 6 and not (graph.kind == "points" and _dimensions(graph) < 3)
    if graph.kind == "image":
        return _dimensions(graph) == 3
    if not 12 <= graph.n_edges <= _MOST_EDGES_LOOKED_AT:
        return graph.n_edges >= 12
    edges, before = graph.edge_index, 0
    for _ in range(_MOST_PEELINGS):  # on a closed surface, an edge has two triangles and a node four edges
        if len(edges) in (0, before):
            break
        before, degrees = len(edges), np.bincount(edges.ravel())
        edges = edges[(triangles_per_edge(graph.n_nodes, edges) >= 2) & (degrees[edges] >= 4).all(axis=1)]
    return len(edges) >= 12


def variants(data: Dataset, usable: Sequence[str]) -> list[str]:
    """Further functions to offer in a list, beside the `usable` ones of `available`."""
    if set(usable) == set(GRADES):
        return []
    has = {
        "directions": _has_directions(data),
        "weights": "edge:weight" in usable and all(map(weights.are_usable, data)),
    }
    names = [name for name, function in FUNCTIONS.items() if function.is_variant and has.get(function.needs)]
    if _can_count_neighbors(data, usable):
        names.append("neighbors")
    names += [name for name in _OTHER_SCALES if name.partition(":")[0] in usable]
    return names + label_functions(data)


def label_functions(data: Dataset) -> list[str]:
    """`near` and `share` for up to eight common node labels, the commonest first."""
    return [f"{family}:{label}" for label in marks.common_labels(data) for family in ("near", "share")]


def unavailable(data: Dataset, usable: Sequence[str]) -> dict[str, str]:
    """What a user would look for among the `usable` functions in vain, with the reason."""
    if set(usable) == set(GRADES):
        return {}
    gaps = [name for name in _attribute_functions(data) if name not in usable]
    reasons = dict.fromkeys(gaps, "holds text, or has missing values")
    reasons |= dict.fromkeys(
        data.constant_attributes, "is constant within each graph, so it is a column of the table"
    )
    has = {"edges": "degree" in usable, "points": "codensity" in usable and bool(data[0].coordinate_names)}
    for base in ("power", "rips", "alpha"):
        if base in FUNCTIONS and has.get(FUNCTIONS[base].needs) and base not in usable:
            reasons[base] = f"the graphs are past the size limit of {FUNCTIONS[base].title}"
    return reasons


def _point_sweeps(graph: Graph) -> tuple[str, str]:
    return ("alpha", "rips") if _dimensions(graph) <= SUITED_DIMENSIONS else ("rips", "alpha")


def _pair_for_kind(data: Dataset, usable: Sequence[str]) -> tuple[str, str]:
    graph, pairs = data[0], [("grade:x", "grade:y")]
    if graph.opening_pair:
        pairs.insert(0, graph.opening_pair)
    if graph.kind == "points":
        pairs += [("codensity", sweep) for sweep in _point_sweeps(graph)]
    elif graph.kind == "image":
        pairs += [("node:intensity", "node:z"), ("node:intensity", "node:y")]
    elif "edge:weight" in usable:
        closest_first = "edge:weight:desc" if weights.holds_similarities(graph) else "edge:weight"
        pairs += [("weighted_degree" if weights.is_dense(graph) else "degree", closest_first)]
    pairs += [("node:partial_charge", "node:mass"), ("degree", "forman_ricci")]
    fitting = (pair for pair in pairs if all(name.removesuffix(":desc") in usable for name in pair))
    return next(fitting, (usable[0], usable[-1]))


def _looks_measured(values: np.ndarray) -> bool:
    """Neither a flag nor the rows' numbers."""
    distinct, rows = np.unique(values), np.arange(len(values))
    return len(distinct) > 2 and not any(np.array_equal(distinct, rows + start) for start in (0, 1))


def usual_pair(data: Dataset, usable: Sequence[str] | None = None) -> tuple[str, str]:
    """The pair to start with, on the pages and in the command. `usable` is `available(data)`, if known.

    It suits the kind of data, and a single graph shows the measurements that it came with.
    """
    usable = available(data) if usable is None else usable
    first, second = _pair_for_kind(data, usable)
    if len(data) > 1 or (first, second) == data[0].opening_pair or first not in ("degree", "weighted_degree"):
        return first, second
    own = [
        function
        for function in map(parse, usable)
        if function.stored
        and function.base.partition(":")[2].lower() not in _NO_MEASUREMENTS
        and _looks_measured(collection_values(data, function.base))
    ]
    on_nodes, on_edges = ([each.base for each in own if each.domain == element] for element in ELEMENTS)
    return [*on_nodes, first][0], second if second.startswith("edge:") else [*on_edges, second][0]


def contrasting_pair(pair: tuple[str, str], usable: Sequence[str]) -> tuple[str, str]:
    """One to compare a pair with: the same sweep under another quick function, or else the swapped pair."""
    first, second = pair
    quick = ["degree", "clustering", "core_number", *(name for name in usable if name.startswith("node:"))]
    taken = {parse(name).base for name in pair}
    others = [name for name in quick if name in usable and name not in taken]
    return (others[0], second) if others and parse(second).domain != "cell" else (second, first)
