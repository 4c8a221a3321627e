"""The features that each field would use in the place of topology. None of them reads a label."""

from typing import Any

import numpy as np
from scipy import sparse

from emp_core import progress
from emp_core.data.dataset import Dataset
from emp_core.data.graph import Graph, is_measurement, is_numeric
from emp_core.learn.columns import spread_out
from emp_core.learn.groups import are_molecules
from emp_core.learn.refinement import first_colors, graph_of_nodes, refined

MORGAN_RADIUS, MORGAN_BITS = 2, 2048
WL_ROUNDS, WL_COLUMNS = 3, 2_000
MOST_EDGES = 20_000


def morgan(data: Dataset) -> Any:
    """How often each atom's surroundings occur, up to two bonds away."""
    from rdkit import Chem, rdBase
    from rdkit.Chem.rdFingerprintGenerator import GetMorganGenerator

    generator = GetMorganGenerator(radius=MORGAN_RADIUS, fpSize=MORGAN_BITS)
    counts = np.zeros((len(data), MORGAN_BITS), np.uint16)
    with rdBase.BlockLogs():
        for row, graph in enumerate(data):
            if row % 200 == 0:
                progress.report(row / len(data), "Computing Morgan fingerprints")
            if (molecule := Chem.MolFromSmiles(graph.smiles or "")) is not None:
                counts[row] = generator.GetCountFingerprintAsNumPy(molecule)
    return sparse.csr_array(counts, dtype=np.float32)


def weisfeiler_lehman(data: Dataset) -> Any:
    """How often each of the most widespread colors occurs, from the nodes' labels on through three rounds."""
    nodes, edges = first_colors(data, "node", ["label"]), first_colors(data, "edge", ["label"])
    blocks: list[Any] = []
    graphs = graph_of_nodes(data)
    for colors in (nodes, *refined(data, nodes, edges, WL_ROUNDS)):
        progress.report(len(blocks) / (WL_ROUNDS + 1), "Refining colors")
        distinct, color = np.unique(colors, return_inverse=True)
        ones = np.ones(len(color), np.float32)
        blocks.append(sparse.csc_array((ones, (graphs, color)), (len(data), len(distinct))))
    counts = sparse.hstack(blocks, format="csc")
    n_graphs = np.diff(counts.indptr)
    widespread = np.argsort(-n_graphs, kind="stable")[: np.clip((n_graphs > 1).sum(), 1, WL_COLUMNS)]
    return counts[:, widespread].tocsr()


def _weights(graph: Graph) -> np.ndarray:
    weights = graph.edge_attributes.get("weight")
    return np.nan_to_num(weights) if weights is not None and is_numeric(weights) else np.ones(graph.n_edges)


def shared_edges(data: Dataset) -> np.ndarray | None:
    """A column for each pair of nodes, with its weight, if all graphs have the same nodes in the same roles.

    Nodes that are merely numbered alike are not: then graphs share no more edges than chance would give.
    """
    place = {node: position for position, node in enumerate(data[0].nodes)}
    if any(graph.n_nodes != len(place) or not place.keys() >= set(graph.nodes) for graph in data):
        return None
    pairs = []
    for graph in data:
        ends = np.sort(np.array([place[node] for node in graph.nodes], np.int64)[graph.edge_index], axis=1)
        pairs.append(ends[:, 0] * len(place) + ends[:, 1])
    distinct, n_graphs = np.unique_counts(np.concatenate(pairs))
    density = n_graphs.sum() / len(data) / (len(place) * (len(place) - 1) / 2)
    shared = (n_graphs * (n_graphs - 1)).sum() / n_graphs.sum() / (len(data) - 1)
    is_matrix = all(graph.weight_kind for graph in data) or density > 0.9
    if not is_matrix and shared < min(2 * density, (1 + density) / 2):
        return None
    chosen = spread_out(distinct, MOST_EDGES)
    table = np.zeros((len(data), len(chosen)), np.float32)
    for row, graph, own in zip(table, data, pairs, strict=True):
        columns = np.searchsorted(chosen, own).clip(max=len(chosen) - 1)
        is_chosen = chosen[columns] == own
        row[columns[is_chosen]] = _weights(graph)[is_chosen]
    return table


def pixels(data: Dataset) -> np.ndarray | None:
    if len(np.unique(data.sizes, axis=0)) > 1 or any(graph.kind != "image" for graph in data):
        return None
    names = [
        name
        for name, values in data[0].node_attributes.items()
        if is_measurement(name, values) and all(name in graph.node_attributes for graph in data)
    ]
    chosen = spread_out(np.arange(data[0].n_nodes), MOST_EDGES // len(names))
    rows = [np.concatenate([graph.node_attributes[name][chosen] for name in names]) for graph in data]
    return np.array(rows, np.float32)


def usual_features(data: Dataset) -> tuple[str, Any] | None:
    """The baseline's name and one row a graph. Point clouds and other graphs without edges have none."""
    if are_molecules(data):
        return "morgan", morgan(data)
    if not data.edge_offsets[-1]:
        return None
    if (table := pixels(data)) is not None:
        return "pixels", table
    if (table := shared_edges(data)) is not None:
        return "edges", table
    return "weisfeiler_lehman", weisfeiler_lehman(data)
