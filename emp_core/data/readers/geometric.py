"""PyTorch Geometric's `Data` as a graph."""

from dataclasses import replace
from typing import Any

import numpy as np

from emp_core.data.building import two_way_graph
from emp_core.data.dataset import check_size
from emp_core.data.graph import Graph
from emp_core.data.readers.reading import Reading
from emp_core.data.readers.size_checks import check_cells
from emp_core.errors import InputError

RENAMED = {"edge_weight": "weight", "edge_attr": "attr", "edge_time": "time", "y": "label"}


def from_geometric(data: Any, reading: Reading) -> Graph:
    """`x` becomes x1, x2 and so on, and `pos` gives the coordinates. With only `pos`, it is a point cloud."""
    size, arrays = data.num_nodes or 0, _arrays(data)
    index = arrays.pop("edge_index", np.empty((2, 0), int))
    if (
        index.ndim != 2
        or len(index) != 2
        or index.dtype.kind not in "iu"
        or np.any((index < 0) | (index >= size))
    ):
        raise InputError(f"edge_index must have two rows of node numbers, from 0 to {size - 1:,}.")
    if data.edge_index is None and any(key in data for key in ("adj", "adj_t", "face")):
        raise InputError("the Data has its edges in adj, adj_t or face. Give it an edge_index.")
    check_size(nodes=size, edges=index.shape[1] // 2)
    check_cells(sum(array.size for array in arrays.values()))
    of_nodes: dict[str, np.ndarray] = {}
    of_edges: dict[str, np.ndarray] = {}
    for key, array in arrays.items():
        name = RENAMED.get(key, key)
        if _describes_whole(key, array):
            continue
        if data.is_node_attr(key):
            of_nodes |= _columns(name, array)
        elif data.is_edge_attr(key):
            is_weight = key == "edge_attr" and array.shape[1:] in ((), (1,)) and "edge_weight" not in arrays
            of_edges |= _columns("weight" if is_weight else name, array)
    graph = two_way_graph(size, index.T, of_nodes, of_edges, reading.changes, else_directed=True)
    axes = tuple(_columns("pos", arrays["pos"])) if "pos" in arrays and data.is_node_attr("pos") else ()
    smiles = getattr(data, "smiles", None)
    return replace(
        graph,
        kind="points" if axes and data.edge_index is None else "graph",
        point_columns=axes,
        smiles=smiles if isinstance(smiles, str) else None,
    )


def geometric_row(data: Any) -> dict[str, Any]:
    """Its texts, and its numbers that are about the whole graph. Several targets become y1, y2 and so on."""
    row = {
        key: value
        for key, value in data.items()
        if isinstance(value, str | int | float) and key != "num_nodes"
    }
    for key, array in _arrays(data).items():
        if _describes_whole(key, array) or (
            key == "y" and not data.is_node_attr(key) and not data.is_edge_attr(key)
        ):
            values = array.ravel().tolist()
            row |= (
                {key: values[0]}
                if len(values) == 1
                else {f"{key}{i}": value for i, value in enumerate(values, 1)}
            )
    return row


def _describes_whole(key: str, array: np.ndarray) -> bool:
    """Even in a graph with one node or one edge, a `y` with one row is the graph's."""
    return array.ndim == 0 or (key == "y" and len(array) == 1)


def _arrays(data: Any) -> dict[str, np.ndarray]:
    tensors = {key: value for key, value in data.items() if hasattr(value, "detach")}
    return {
        key: (tensor.double() if tensor.is_floating_point() else tensor).detach().cpu().to_dense().numpy()
        for key, tensor in tensors.items()
        if key not in ("adj", "adj_t")
    }


def _columns(name: str, array: np.ndarray) -> dict[str, np.ndarray]:
    table = array.reshape(len(array), int(np.prod(array.shape[1:]))).astype(float)
    if table.shape[1] == 1:
        return {name: table[:, 0]}
    return {f"{name}{i}": values for i, values in enumerate(table.T, 1)}
