"""Graphs that are the same whatever their nodes' numbering, which flatter a score when a split parts them."""

import hashlib
from collections.abc import Sequence

import numpy as np

from emp_core import progress
from emp_core.data.dataset import Dataset
from emp_core.data.graph import ELEMENTS, Element, Graph, is_numeric
from emp_core.learn.folds import Split
from emp_core.learn.refinement import first_colors, graph_of_nodes, refined

_ROUNDS = 3
_LARGEST_SEARCH = 20_000  # nodes and edges: the search for a canonical numbering cannot be interrupted


def _telling_attributes(data: Dataset, element: Element) -> list[str]:
    """Numbers and labels. Other text is mostly names."""
    names = (
        name
        for graph in data
        for name, values in graph.attributes(element).items()
        if is_numeric(values) or name == "label"
    )
    return list(dict.fromkeys(names))


def _canonical_form(graph: Graph, nodes: np.ndarray, edges: np.ndarray) -> bytes:
    """A digest that is equal for two graphs just when a renumbering keeps all their edges and colors."""
    import igraph

    ends = graph.edge_index
    if len(np.unique(edges)) > 1:  # BLISS colors only nodes, so each edge gets one at its middle
        middles = graph.n_nodes + np.arange(graph.n_edges)
        ends = np.column_stack([ends.ravel(), np.repeat(middles, 2)])
        nodes = np.concatenate([nodes, edges])
    colored = igraph.Graph(len(nodes), ends.tolist())
    colored.vs["color"] = colors = np.unique(nodes, return_inverse=True)[1].tolist()
    colored = colored.permute_vertices(colored.canonical_permutation(color=colors))
    form = sorted(map(sorted, colored.get_edgelist())), colored.vs["color"]
    return hashlib.sha256(repr(form).encode()).digest()


def _shared(keys: np.ndarray) -> np.ndarray:
    """The positions whose key, or row of keys, is not the only one."""
    _, kind, sizes = np.unique(keys, axis=0, return_inverse=True, return_counts=True)
    return np.flatnonzero(sizes[kind] > 1)


def first_copies(data: Dataset) -> np.ndarray:
    """For each graph, the first one with the same structure, numbers and labels."""
    first, suspects = np.arange(len(data)), _shared(data.sizes)
    if not len(suspects):
        return first
    data = Dataset([data[position] for position in suspects])
    nodes, edges = (first_colors(data, element, _telling_attributes(data, element)) for element in ELEMENTS)
    *_, nodes = refined(data, nodes, edges, _ROUNDS)
    hashes = np.zeros(len(data), np.uint64)
    np.add.at(hashes, graph_of_nodes(data), nodes)

    seen: dict[tuple[int, bytes], int] = {}
    for position in _shared(hashes):
        progress.report(position / len(data), "Looking for identical graphs")
        graph, form = data[position], b""
        own_nodes = nodes[slice(*data.node_offsets[position : position + 2])]
        # Where every node has a color of its own, the colors already give the canonical numbering.
        if len(np.unique(own_nodes)) < graph.n_nodes and graph.n_nodes + graph.n_edges <= _LARGEST_SEARCH:
            form = _canonical_form(
                graph, own_nodes, edges[slice(*data.edge_offsets[position : position + 2])]
            )
        first[suspects[position]] = seen.setdefault((int(hashes[position]), form), suspects[position])
    return first


def with_copy_in_training(data: Dataset, folds: Sequence[Split]) -> np.ndarray:
    """The test graphs that are identical to a graph that their fold trains on."""
    first = first_copies(data)
    return np.unique(np.concatenate([test[np.isin(first[test], first[train])] for train, test in folds]))
