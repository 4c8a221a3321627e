"""Python objects as graphs. A library is never imported to recognize its objects, so none is required."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from emp_core.data.building import columns, describe, from_networkx, simple_graph
from emp_core.data.dataset import Dataset, LeftOut, check_size
from emp_core.data.graph import Graph
from emp_core.data.readers.formats.arrays import any_matrix, is_sparse, placed_points, subjects_first
from emp_core.data.readers.geometric import from_geometric, geometric_row
from emp_core.data.readers.graph_columns import add_constant_attributes, table_of
from emp_core.data.readers.matrices import is_plain_relation, is_relation, matrix_graph
from emp_core.data.readers.options import Options
from emp_core.data.readers.points import point_cloud
from emp_core.data.readers.reading import Reading, quote
from emp_core.data.readers.size_checks import check_cells
from emp_core.data.type_names import type_name
from emp_core.errors import InputError
from emp_core.progress import report

Converter = Callable[[Any, Reading], Graph]

GRAPH_TYPES = (
    "a networkx graph, an igraph graph, PyTorch Geometric's Data, a molecule, a matrix or an array of points"
)


def _is_a(item: Any, library: str, name: str) -> bool:
    """Whether the item's class, or one that it inherits from, is this one of that library."""
    return any(
        each.__name__ == name and each.__module__.split(".")[0] == library for each in type(item).__mro__
    )


def collect(
    items: Any, convert: Converter, labels: Any, name: str, table: Mapping[str, Any] | None, **options: Any
) -> Dataset:
    """A collection from one object or from several, with a label and a row of the table for each."""
    items, reading = _listed(items, convert), Reading(name, Options(**options))
    check_size(graphs=len(items))
    records = _records(items, convert, reading)
    left_out = [record for record in records if isinstance(record, LeftOut)]
    stand_in = Graph([], np.empty((0, 2), np.int32))  # holds the place of a left-out record's label and row
    graphs = [stand_in if isinstance(record, LeftOut) else record for record in records]
    own_columns = table_of([_row(item) for item in items])
    if labels is None and "y" in own_columns and _is_a(items[0], "torch_geometric", "Data"):
        labels = own_columns.pop("y")
    data = Dataset(graphs, labels, [*dict.fromkeys(reading.notes), *describe(reading.changes)], name, table)
    check_size(nodes=data.node_offsets[-1], edges=data.edge_offsets[-1])
    data.columns |= {key: values for key, values in own_columns.items() if key not in data.columns}
    data = _without(data, left_out) if left_out else data
    add_constant_attributes(data)
    return data


def _records(items: list[Any], convert: Converter, reading: Reading) -> list[Graph | LeftOut]:
    """Only from_smiles leaves out what it cannot read. Other callers have labels in step with the items."""
    if convert is molecule or (items and convert is any_graph and all(map(_is_molecule, items))):
        molecules = _molecules(items, reading)
        for record in molecules:
            if isinstance(record, LeftOut) and convert is any_graph:
                raise InputError(f"Item {record.position:,}: {_not_a_molecule(record)}")
        return molecules
    records: list[Graph | LeftOut] = []
    for position, item in enumerate(items):
        if position % 200 == 199:
            report(position / len(items), "Reading graphs")
        try:
            records.append(convert(item, reading))
        except InputError as error:
            raise InputError(f"Item {position:,}: {error}" if len(items) > 1 else _sentence(error)) from None
    return records


def _sentence(error: InputError) -> str:
    return str(error)[:1].upper() + str(error)[1:]


def _listed(given: Any, convert: Converter) -> list[Any]:
    """The objects that each become one graph."""
    if _is_a(given, "torch_geometric", "HeteroData"):
        raise InputError("HeteroData has several kinds of nodes. Pass its to_homogeneous().")
    if _is_a(given, "torch_geometric", "Batch"):
        return list(given.to_data_list())
    if _is_a(given, "pandas", "DataFrame") and not all(dtype.kind in "biuf" for dtype in given.dtypes):
        if given.shape[1] != 1:
            raise InputError(f"A DataFrame of graphs must have one column, and this has {given.shape[1]}.")
        return list(given.iloc[:, 0])
    if isinstance(given, np.ndarray) and given.dtype.kind in "OU":
        return list(given[:, 0] if given.shape[1:] == (1,) else np.atleast_1d(given))
    if getattr(given, "ndim", None) == 3 and convert is not cloud:
        stack = _numbers(given, 3)
        is_square = stack.shape[1] in (stack.shape[0], stack.shape[2])
        is_matrices = convert is matrix or (is_square and _is_relation(subjects_first(stack)[0]))
        return list(subjects_first(stack) if is_matrices else stack)
    if _is_one(given, convert):
        return [given]
    if isinstance(given, str | bytes | Mapping) or not isinstance(given, Iterable):
        raise InputError(f"Expected a Dataset or a list of graphs, not {type_name(given)}.")
    return list(given)


def _is_one(given: Any, convert: Converter) -> bool:
    if convert in (matrix, cloud) and isinstance(given, list | tuple) and given:
        return isinstance(given[0], list | tuple | np.ndarray) and all(map(np.isscalar, given[0]))
    return (
        isinstance(given, Graph)
        or (isinstance(given, str) and convert is molecule)
        or getattr(given, "ndim", None) == 2
        or _converter(given) is not None
    )


def _row(item: Any) -> dict[str, Any]:
    """What an object says of itself as a whole."""
    if isinstance(item, Graph | str):
        return {}
    if _is_a(item, "torch_geometric", "Data"):
        return geometric_row(item)
    found = {}
    if _is_a(item, "networkx", "Graph"):
        found = item.graph
    elif _is_a(item, "igraph", "Graph"):
        found = {key: item[key] for key in item.attributes()}
    elif _is_a(item, "rdkit", "Mol"):
        found = item.GetPropsAsDict()
    plain = {
        str(key): value.item() if isinstance(value, np.generic) else value for key, value in found.items()
    }
    return {
        key: value for key, value in plain.items() if isinstance(value, str | int | float) and key != "name"
    }


def _without(data: Dataset, left_out: list[LeftOut]) -> Dataset:
    first = f"The first is {quote(left_out[0].name)}. {left_out[0].reason}"
    if len(left_out) == len(data):
        raise InputError(f"No molecule could be read. {first}")
    kept = data[np.delete(np.arange(len(data)), [record.position for record in left_out])]
    kept.left_out = tuple(left_out)
    kept.notes.append(
        f"Molecules that could not be read, dropped: {len(left_out):,} of {len(data):,}. {first}"
    )
    return kept


def _converter(item: Any) -> Converter | None:
    """For the objects of graph libraries."""
    if _is_a(item, "networkx", "Graph"):
        return lambda graph, reading: from_networkx(graph, reading.changes)
    if _is_a(item, "igraph", "Graph"):
        return _from_igraph
    if _is_a(item, "torch_geometric", "Data"):
        return from_geometric
    return molecule if _is_a(item, "rdkit", "Mol") else None


def one_graph(item: Any) -> Graph:
    try:
        return any_graph(item, Reading(""))
    except InputError as error:
        raise InputError(_sentence(error)) from None


def any_graph(item: Any, reading: Reading) -> Graph:
    if isinstance(item, Graph):
        return item
    if _is_a(item, "torch_geometric", "Batch"):
        raise InputError(
            "a Batch holds several graphs. Give one of them, or use Dataset.from_networkx(batch)."
        )
    convert = molecule if isinstance(item, str) else _converter(item)
    if convert is None and getattr(item, "ndim", None) == 2:
        convert = matrix if is_sparse(item) or _is_relation(_numbers(item, 2)) else cloud
    if convert is None:
        raise InputError(f"expected {GRAPH_TYPES}, not {type_name(item)}.")
    return convert(item, reading)


def _is_relation(array: np.ndarray) -> bool:
    rows, width = array.shape
    return rows == width and (is_relation(array) if rows != 2 else is_plain_relation(array))


def _from_igraph(graph: Any, reading: Reading) -> Graph:
    of_nodes = [vertex.attributes() for vertex in graph.vs]
    names = [record.get("name") for record in of_nodes]
    is_named = None not in names and len(set(map(str, names))) == len(names)
    for record in of_nodes if is_named else ():
        del record["name"]
    return simple_graph(
        names if is_named else range(graph.vcount()),
        np.array(graph.get_edgelist()),
        columns(of_nodes),
        columns([edge.attributes() for edge in graph.es]) if graph.es.attributes() else {},
        reading.changes,
        str(graph["name"]) if "name" in graph.attributes() else "",
        is_directed=graph.is_directed(),
    )


def molecule(item: Any, reading: Reading) -> Graph:
    [record] = _molecules([item], reading)
    if isinstance(record, LeftOut):
        raise InputError(_not_a_molecule(record))
    return record


def _is_molecule(item: Any) -> bool:
    return isinstance(item, str) or _is_a(item, "rdkit", "Mol")


def _not_a_molecule(record: LeftOut) -> str:
    return f"{quote(record.name)} is not a molecule. {record.reason} For a file, use load."


def _molecules(items: list[Any], reading: Reading) -> list[Graph | LeftOut]:
    """`None` and NaN are missing molecules, as RDKit and pandas give them."""
    from emp_core.data.readers.molecules import read_smiles

    present = []
    for item in items:
        is_missing = (
            item is None or _is_a(item, "pandas", "NAType") or (isinstance(item, float) and item != item)
        )
        if not (is_missing or _is_molecule(item)):
            raise InputError(f"Expected SMILES or an RDKit molecule, not {type_name(item)}.")
        present.append("" if is_missing else item)
    return read_smiles(present, [_molecule_name(item) for item in present], reading)


def _molecule_name(item: Any) -> str:
    if isinstance(item, str):
        return str(item)
    return str(item.GetProp("_Name")) if item.HasProp("_Name") else ""


def matrix(item: Any, reading: Reading) -> Graph:
    """A DataFrame's columns name the nodes, and its rows are put in their order."""
    if is_sparse(item):
        if item.ndim != 2 or item.shape[0] != item.shape[1]:
            raise InputError(f"a matrix must be square, and this has the shape {item.shape}.")
        return any_matrix(item, reading)
    if not _is_a(item, "pandas", "DataFrame"):
        return any_matrix(_numbers(item, 2), reading)
    if item.index.is_unique and set(item.index) == set(item.columns):
        item = item.loc[item.columns]
    return matrix_graph(_numbers(item, 2), reading, list(item.columns) if item.columns.is_unique else None)


def cloud(item: Any, reading: Reading) -> Graph:
    """A DataFrame's columns name the coordinates."""
    points = _numbers(item, 2)
    if not len(points):
        return point_cloud(points)
    graph = placed_points(points, reading)
    if (
        _is_a(item, "pandas", "DataFrame")
        and item.columns.is_unique
        and all(isinstance(name, str) for name in item)
    ):
        return point_cloud(graph.coordinates, list(item.columns))
    return graph


def _numbers(item: Any, dimensions: int) -> np.ndarray:
    refusal = InputError(f"expected an array of real numbers, which this {type_name(item)} is not.")
    try:
        given = np.asarray(item.detach().cpu() if _is_a(item, "torch", "Tensor") else item)
        array = np.asarray(given.real, float)
    except (TypeError, ValueError):
        raise refusal from None
    if given.dtype.kind not in "biufO" or not array.ndim:
        raise refusal
    if array.ndim != dimensions or not array.shape[-1]:
        raise InputError(f"expected an array with rows and columns, and this has the shape {array.shape}.")
    check_cells(array.size)
    return array
