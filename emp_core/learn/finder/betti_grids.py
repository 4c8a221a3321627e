"""Betti numbers and cell counts of graphs on a small grid, without triangles.

Without triangles, union-find gives H0, and Euler's formula gives H1. That is several times quicker than
barcodes, which matters when there are hundreds of pairs.
"""

import numpy as np

from emp_core.jit import inlined, inner_loop, kernel


@inlined
def _root(parent: np.ndarray, node: int) -> int:
    while parent[node] != node:
        parent[node] = parent[parent[node]]
        node = parent[node]
    return node


@inner_loop
def _sort_by_column(levels: np.ndarray, first: int, last: int, starts: np.ndarray, order: np.ndarray) -> None:
    """A counting sort of the edges `first` .. `last` into `order`."""
    starts[:] = 0
    for edge in range(first, last):
        starts[levels[edge] + 1] += 1
    for column in range(1, len(starts)):
        starts[column] += starts[column - 1]
    for edge in range(first, last):
        order[starts[levels[edge]]] = edge
        starts[levels[edge]] += 1


@kernel
def fill_grids(
    node_offsets: np.ndarray,
    edge_offsets: np.ndarray,
    edges: np.ndarray,
    node_rows: np.ndarray,
    node_columns: np.ndarray,
    edge_rows: np.ndarray,
    edge_columns: np.ndarray,
    betti: np.ndarray,
    counts: np.ndarray,
) -> None:
    """Fill two zeroed (graphs, 2, rows, columns) arrays: H0 and H1, and the nodes and edges that enter."""
    n_graphs, _, n_rows, n_columns = betti.shape
    most_nodes = most_edges = 0
    for graph in range(n_graphs):
        most_nodes = max(most_nodes, node_offsets[graph + 1] - node_offsets[graph])
        most_edges = max(most_edges, edge_offsets[graph + 1] - edge_offsets[graph])
    parent, order = np.empty(most_nodes, np.int32), np.empty(most_edges, np.int64)
    starts = np.empty(n_columns + 1, np.int64)
    nodes_in, edges_in = np.empty(n_columns, np.int64), np.empty(n_columns, np.int64)
    merges = np.empty(n_columns, np.int64)

    for graph in range(n_graphs):
        first, last = edge_offsets[graph], edge_offsets[graph + 1]
        for node in range(node_offsets[graph], node_offsets[graph + 1]):
            counts[graph, 0, node_rows[node], node_columns[node]] += 1
        for edge in range(first, last):
            counts[graph, 1, edge_rows[edge], edge_columns[edge]] += 1
        _sort_by_column(edge_columns, first, last, starts, order)
        nodes_in[:] = edges_in[:] = merges[:] = 0

        for row in range(n_rows):
            new_edges = 0
            for column in range(n_columns):
                nodes_in[column] += int(counts[graph, 0, row, column])
                edges_in[column] += int(counts[graph, 1, row, column])
                new_edges += int(counts[graph, 1, row, column])
            if new_edges:
                merges[:] = 0
                for node in range(node_offsets[graph + 1] - node_offsets[graph]):
                    parent[node] = node
                for position in range(last - first):
                    edge = order[position]
                    if edge_rows[edge] <= row:
                        one, other = _root(parent, edges[edge, 0]), _root(parent, edges[edge, 1])
                        if one != other:
                            parent[max(one, other)] = min(one, other)
                            merges[edge_columns[edge]] += 1
            components = cycles = 0
            for column in range(n_columns):
                components += nodes_in[column] - merges[column]
                cycles += edges_in[column] - merges[column]
                betti[graph, 0, row, column] = components
                betti[graph, 1, row, column] = cycles
