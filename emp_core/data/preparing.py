"""Steps between reading graphs and filtering them: merging, missing values, thresholds and components."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Real

import numpy as np

from emp_core.data import choosing
from emp_core.data.building import subgraph
from emp_core.data.dataset import Dataset, LeftOut
from emp_core.data.graph import ELEMENTS, Element, Graph, is_numeric
from emp_core.data.merging import RULES
from emp_core.data.readers.collection import GAPS, gap_notes
from emp_core.data.readers.reading import quote, some
from emp_core.data.steps import THRESHOLDS
from emp_core.errors import InputError, check_choice, check_whole
from emp_core.limits import NODES
from emp_core.progress import report

MissingRule = str | float  # one of DROPS, or the value to take
DROPS = ("drop", "drop_graph")

FILLED = "Missing values, given the stated value: {:,}."
LACKING = {
    "node": "Nodes with a missing value, dropped: {:,}.",
    "edge": "Edges with a missing value, dropped: {:,}.",
}
LOST = "Graphs dropped for their missing values: {:,}."
WEAK = "Edges dropped as too weak: {:,}."
TIED = "Graphs in which the cut falls among equal weights, where the first edges were kept: {:,}."
SPARSE = "Graphs that have too few edges for that density, and keep them all: {:,}."
APART = "Nodes outside the largest component, dropped: {:,}."


@dataclass(frozen=True)
class Preparation:
    """The options of `prepare`, which `load` describes. The steps run in this order."""

    window: str | float | None = None
    step: str | float | None = None
    time: str | None = None
    start: str | float | None = None
    merge: str | None = None
    missing: MissingRule | Mapping[str, MissingRule] | None = None
    strongest: float | None = None
    density: float | None = None
    per_node: int | None = None
    absolute: bool = False
    largest_component: bool = False
    points: Sequence[str] | None = None
    groups: Mapping[str, Sequence[int]] | None = None
    only: Sequence[int] | None = None

    def __post_init__(self) -> None:
        if self.window is None and (self.step, self.time, self.start) != (None, None, None):
            raise InputError("step, time and start go with window, the length of each window.")
        if self.merge is not None:
            check_choice("merge", self.merge, RULES)
        for rule in self.missing.values() if isinstance(self.missing, Mapping) else [self.missing]:
            if rule is not None and rule not in DROPS and not (_is_real(rule) and np.isfinite(rule)):
                raise InputError(f"missing must be drop, drop_graph or a number, not {rule!r}.")
        for name, share in (("strongest", self.strongest), ("density", self.density)):
            if share is not None and not (_is_real(share) and 0 < share <= 1):
                raise InputError(f"{name} must be a share above 0 and up to 1, such as 0.1, not {share!r}.")
        if self.per_node is not None:
            check_whole("per_node", self.per_node, 1, NODES)
        if len(self.thresholds) > 1:
            raise InputError(f"Give {' or '.join(self.thresholds)}, and not both.")
        if self.absolute and not self.thresholds:
            raise InputError("absolute goes with strongest, density or per_node.")

    @property
    def thresholds(self) -> list[str]:
        return [name for name in THRESHOLDS if getattr(self, name) is not None]

    def apply(self, data: Dataset) -> Dataset:
        if self.window is not None:
            data = data.windows(self.time, self.window, self.step, self.start)
        if self.merge is not None:
            data = data.merged(self.merge)
        if self.missing is not None or self.thresholds or self.largest_component:
            data = self._reduced(data)
        if self.points is not None:
            data = _placed(data, self.points)
        if self.groups is not None:
            data = choosing.with_groups(data, self.groups)
        return data if self.only is None else choosing.subset(data, self.only)

    def _reduced(self, data: Dataset) -> Dataset:
        rules, counts = _missing_rules(data, self.missing), Counter[str]()
        graphs: dict[int, Graph] = {}
        for i, whole in enumerate(data):
            report(i / len(data), "Preparing graphs")
            graph = _completed(whole, rules, counts)
            if graph is None:
                continue
            if self.thresholds:
                graph = self._strong_part(graph, counts)
            graphs[i] = _largest_component(graph, counts) if self.largest_component else graph
        if not graphs:
            raise InputError(
                "Every graph has a missing value, and none is left. Give missing a number instead."
            )
        counts[LOST] = len(data) - len(graphs)
        prepared = data[list(graphs)].with_graphs(graphs.values())
        reason = "It has a missing value."
        lost = [
            LeftOut(at, data[i].name, reason)
            for i, at in enumerate(data.positions.tolist())
            if i not in graphs
        ]
        prepared.left_out = tuple(sorted([*data.left_out, *lost], key=lambda record: record.position))
        prepared.notes = [note for note in data.notes if not note.startswith(GAPS)]
        prepared.notes += [note.format(count) for note, count in counts.items() if count]
        prepared.notes += gap_notes(list(prepared))
        return prepared

    def _strong_part(self, graph: Graph, counts: Counter[str]) -> Graph:
        strength = _strength(graph, self.absolute)
        order = np.argsort(-strength, kind="stable")
        if self.per_node is not None:
            chosen, is_tied = _strongest_at_nodes(graph.edge_index[order], strength[order], self.per_node)
        else:
            pairs = graph.n_nodes * (graph.n_nodes - 1) / 2
            wanted = round((self.density or 0) * pairs + (self.strongest or 0) * graph.n_edges)
            counts[SPARSE] += wanted > graph.n_edges
            chosen = np.arange(min(wanted, graph.n_edges))
            is_tied = 0 < wanted < graph.n_edges and strength[order[wanted - 1]] == strength[order[wanted]]
        is_kept = np.zeros(graph.n_edges, bool)
        is_kept[order[chosen]] = True
        counts[WEAK] += int((~is_kept).sum())
        counts[TIED] += bool(is_tied)
        return subgraph(graph, edges=is_kept)


def _is_real(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _missing_rules(
    data: Dataset, missing: MissingRule | Mapping[str, MissingRule] | None
) -> dict[tuple[Element, str], MissingRule]:
    """By element and attribute."""
    if missing is None:
        return {}
    known = {
        f"{element}:{name}": (element, name)
        for graph in data
        for element in ELEMENTS
        for name, values in graph.attributes(element).items()
        if is_numeric(values)
    }
    if not isinstance(missing, Mapping):
        return dict.fromkeys(known.values(), missing)
    if unknown := [name for name in missing if name not in known]:
        raise InputError(
            f"missing names {quote(unknown[0])}. The attributes that hold numbers are: "
            f"{some(list(known), 10) or 'none'}."
        )
    return {known[name]: rule for name, rule in missing.items() if rule is not None}


def _completed(
    graph: Graph, rules: Mapping[tuple[Element, str], MissingRule], counts: Counter[str]
) -> Graph | None:
    """The graph with no missing or infinite value under a rule, or `None` if it is dropped."""
    attributes = {element: dict(graph.attributes(element)) for element in ELEMENTS}
    kept = {"node": np.ones(graph.n_nodes, bool), "edge": np.ones(graph.n_edges, bool)}
    filled = 0
    for (element, name), rule in rules.items():
        values = attributes[element].setdefault(name, np.full(len(kept[element]), np.nan))
        if not is_numeric(values) or (is_present := np.isfinite(values)).all():
            continue
        if rule == "drop_graph":
            return None
        if rule == "drop":
            kept[element] &= is_present
        else:
            attributes[element][name] = np.where(is_present, values, float(rule))
            filled += int((~is_present).sum())
    if graph.n_nodes and not kept["node"].any():
        return None
    counts[FILLED] += filled
    counts.update({LACKING[element]: int((~is_kept).sum()) for element, is_kept in kept.items()})
    graph = replace(graph, node_attributes=attributes["node"], edge_attributes=attributes["edge"])
    return graph if kept["node"].all() and kept["edge"].all() else subgraph(graph, kept["node"], kept["edge"])


def _strength(graph: Graph, absolute: bool) -> np.ndarray:
    """The weight, or else the number of repeats. Among distances, the shortest is the strongest."""
    weights = graph.edge_attributes.get("weight", graph.edge_attributes.get("count"))
    which = quote(graph.name) if graph.name else "A graph"
    if not graph.n_edges and graph.kind == "graph":
        return np.empty(0)
    if weights is None or not is_numeric(weights):
        raise InputError(f"{which} has no edge weights, so none is strongest. Give a column the role weight.")
    if np.isnan(weights).any():
        raise InputError(f"{which} has edges without a weight. Set missing to drop them, or to a value.")
    weights = np.abs(weights) if absolute else weights
    return -weights if graph.weight_kind == "distances" else weights


def _strongest_at_nodes(ends: np.ndarray, strength: np.ndarray, most: int) -> tuple[np.ndarray, bool]:
    """Of edges in order of strength, the first `most` at each node, and whether that cuts a tie."""
    by_node = np.argsort(ends.ravel(), kind="stable")
    nodes, edges = ends.ravel()[by_node], by_node // 2
    rank = np.arange(len(nodes)) - np.searchsorted(nodes, nodes)
    first_cut = np.flatnonzero(rank == most)
    return edges[rank < most], bool((strength[edges[first_cut]] == strength[edges[first_cut - 1]]).any())


def _largest_component(graph: Graph, counts: Counter[str]) -> Graph:
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    if graph.kind == "points":
        raise InputError("A point cloud has no edges, so it has no largest component.")
    joined = coo_array((np.ones(graph.n_edges), tuple(graph.edge_index.T)), shape=(graph.n_nodes,) * 2)
    count, component = connected_components(joined, directed=False)
    if count <= 1:
        return graph
    is_kept = component == np.argmax(np.bincount(component))
    counts[APART] += int((~is_kept).sum())
    return subgraph(graph, nodes=is_kept)


def _placed(data: Dataset, names: Sequence[str]) -> Dataset:
    names = (names,) if isinstance(names, str) else tuple(names)
    for graph in data:
        usable = [name for name, values in graph.node_attributes.items() if is_numeric(values)]
        if missing := [name for name in names if name not in usable]:
            raise InputError(
                f"{data.name}: {quote(missing[0])} cannot be a coordinate. "
                f"The node attributes that hold numbers are: {some(usable, 10) or 'none'}."
            )
    return data.with_graphs([replace(graph, point_columns=names) for graph in data])
