"""The named arrays of a .mat or .npz file: which hold the graphs, and which describe them."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from emp_core.data.building import column
from emp_core.data.graph import Graph
from emp_core.data.readers.formats.arrays import array_graphs, guess_kind, is_sparse
from emp_core.data.readers.reading import Ambiguous, Batch, Reading, quote, some
from emp_core.errors import InputError

# Each is a dense or sparse array, or a list of those with one for each graph.
Variables = Mapping[str, Any]

LABEL_NAME = re.compile(r"labels?|class(es)?|y|targets?", re.IGNORECASE)
NODE_NAMES = re.compile(r"((node|roi|region)s?_?)?(names?|labels?)|nodes|rois|regions", re.IGNORECASE)
POSITION_NAME = re.compile(r"(.*_)?(pos|positions?|coords?|coor|coordinates|xy|xyz|centroids)", re.IGNORECASE)
MOST_CHOICES = 12


def read_variables(variables: Variables, reading: Reading) -> Batch:
    chosen = _chosen(variables, reading)
    reading.details.append(some([f"{name}, {_size(variables[name])}" for name in chosen], 1))
    graphs = array_graphs([array for name in chosen for array in _arrays(variables[name])], reading)
    if len(graphs) == len(chosen):
        graphs = [replace(graph, name=name) for graph, name in zip(graphs, chosen, strict=True)]
    others = {name: value for name, value in variables.items() if name not in chosen}
    batch, unused = Batch(graphs), []
    for name, value in others.items():
        if not (isinstance(value, np.ndarray) and _attach(name.rpartition(".")[2], value, batch)):
            unused.append(name)
    if unused:
        reading.notes.append(f"Variables that were not read: {some(unused, 8)}.")
    return batch


def _arrays(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _size(value: Any) -> str:
    return f"{len(value):,} arrays" if isinstance(value, list) else " × ".join(map(str, value.shape))


def _could_hold_graphs(value: Any) -> bool:
    return all(
        each.dtype.kind in "biuf" and each.ndim > 1 and min(each.shape[-2:]) > 1 for each in _arrays(value)
    )


def _chosen(variables: Variables, reading: Reading) -> list[str]:
    """The names of the variables that hold the graphs."""
    names = [name for name, value in variables.items() if _could_hold_graphs(value)]
    if not names:
        found = some([f"{name} ({_size(value)})" for name, value in variables.items()], 8) or "nothing"
        raise InputError(f"there is no matrix of real numbers in it. It holds: {found}.")
    if len(names) > 1:
        reading.settings.add("variable")
        reading.variables = tuple(names)
    if (wanted := reading.options.variable) is not None:
        if wanted not in names:
            raise InputError(f"there is no matrix {quote(wanted)}. Its matrices are: {some(names, 12)}.")
        return [wanted]
    is_numbered_series = len({re.sub(r"\d+", "", name) for name in names}) == 1
    if len(names) == 1 or (is_numbered_series and _are_alike([variables[name] for name in names])):
        return names
    rest = [name for name in names if not POSITION_NAME.fullmatch(name.rpartition(".")[2])]
    if len(rest) == 1 and (reading.options.kind or guess_kind(_arrays(variables[rest[0]])[0])) == "matrix":
        return rest
    choices = {f"{name}, {_size(variables[name])}": {"variable": name} for name in names[:MOST_CHOICES]}
    raise Ambiguous(f"{len(names):,} of its variables could hold the graphs", choices)


def _are_alike(values: list[Any]) -> bool:
    """All square, or all with the same columns."""
    if any(isinstance(value, list) or value.ndim != 2 for value in values):
        return False
    widths = {"square" if value.shape[0] == value.shape[1] else value.shape[1] for value in values}
    return len(widths) == 1 and len({is_sparse(value) for value in values}) == 1


def _attach(name: str, array: np.ndarray, batch: Batch) -> bool:
    """Make an array a column of the table, or else something that all the graphs' nodes share, if it fits."""
    array, count = np.atleast_1d(array.squeeze()), len(batch.graphs)
    if array.dtype.kind not in "biufUO":
        return False
    fits_nodes = all(
        graph.nodes and graph.n_nodes == len(array) and graph.kind != "image" for graph in batch.graphs
    )
    if array.shape == (count,) and not (fits_nodes and NODE_NAMES.fullmatch(name) and _are_names(array)):
        if LABEL_NAME.fullmatch(name) and batch.labels is None:
            batch.labels, batch.label_column = array.tolist(), name
        else:
            batch.columns[name] = column(array.tolist())
        return True
    if not fits_nodes:
        return False
    if array.ndim == 1 and NODE_NAMES.fullmatch(name) and _are_names(array):
        batch.graphs = [replace(graph, nodes=array.tolist()) for graph in batch.graphs]
    elif array.ndim == 1:
        own = "label" if LABEL_NAME.fullmatch(name) and name.lower() != "y" else name
        batch.graphs = _with_attributes(batch.graphs, {own: column(array.tolist())})
    elif POSITION_NAME.fullmatch(name) and array.shape[1:] in ((2,), (3,)) and array.dtype.kind in "iuf":
        batch.graphs = _with_attributes(batch.graphs, dict(zip("xyz", array.T.astype(float), strict=False)))
    else:
        return False
    return True


def _are_names(array: np.ndarray) -> bool:
    return array.dtype.kind in "UO" and len(set(array.tolist())) == len(array)


def _with_attributes(graphs: list[Graph], attributes: dict[str, np.ndarray]) -> list[Graph]:
    return [replace(graph, node_attributes={**attributes, **graph.node_attributes}) for graph in graphs]
