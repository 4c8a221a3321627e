"""One simple undirected graph, as plain arrays."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from emp_core.data.coordinates import globe_axes, on_globe, plain_axes

if TYPE_CHECKING:
    import networkx as nx

Kind = Literal["graph", "points", "image", "complex"]
WeightKind = Literal["distances", "similarities"]
Element = Literal["node", "edge"]
Attributes = Mapping[str, np.ndarray]

LABEL = re.compile(r"label\d*")
ELEMENTS: tuple[Element, Element] = ("node", "edge")


class _Unchanging:
    """A frozen dataclass whose arrays and dictionaries of arrays are frozen too."""

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if isinstance(value, np.ndarray):
                object.__setattr__(self, name, read_only(value))
            elif isinstance(value, dict):
                arrays = {key: read_only(values) for key, values in value.items()}
                object.__setattr__(self, name, MappingProxyType(arrays))

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        """Copies and pickles go through the constructor, and so are frozen as well."""
        values = (getattr(self, each.name) for each in fields(self))  # type: ignore[arg-type]
        return type(self), tuple(dict(each) if isinstance(each, Mapping) else each for each in values)


def read_only(values: np.ndarray) -> np.ndarray:
    """The array if it is read-only, and else a copy that is, so that its owner can go on changing it."""
    values = np.asarray(values)
    if values.flags.writeable:
        values = values.copy()
        values.flags.writeable = False
    return values


@dataclass(frozen=True, eq=False)
class Cells(_Unchanging):
    """The higher cells and the grades that an imported complex brings with it."""

    triangles: np.ndarray  # (triangles, 3) node positions
    tetrahedra: np.ndarray  # (tetrahedra, 4) rows of `triangles`
    grades: np.ndarray  # (grades, 2): of the nodes, edges, triangles and tetrahedra, in that order
    owners: (
        np.ndarray
    )  # (grades, 2): the dimension and the position of each one's cell, which may have several


@dataclass(frozen=True, eq=False)
class EdgeRecords(_Unchanging):
    """The edges as they were read, with their directions, repeats and loops."""

    ends: np.ndarray  # (records, 2) int32 node positions: the source, then the target
    attributes: Attributes
    is_directed: bool  # False where the format says that the order of the ends means nothing


@dataclass(frozen=True, eq=False, repr=False)
class Graph(_Unchanging):
    """A simple undirected graph with attributes. It never changes, so results can be cached.

    `edge_index` is an int32 array of node positions, with the smaller one first in each row and the
    rows in order of that first position, which is the order in which networkx lists edges. An
    attribute is a float array, with NaN for a missing value, or an object array of text.
    """

    nodes: Sequence[Hashable]
    edge_index: np.ndarray
    node_attributes: Attributes = field(default_factory=dict)
    edge_attributes: Attributes = field(default_factory=dict)
    name: str = ""
    kind: Kind = "graph"
    point_columns: tuple[str, ...] | None = (
        None  # None: those named as coordinates, or else every measurement
    )
    cells: Cells | None = None
    records: EdgeRecords | None = None  # None where they are just the edges
    weight_kind: WeightKind | None = None  # what the edge weights are, where the input says
    opening_pair: tuple[str, str] | None = None  # the functions that the input itself asks for
    smiles: str | None = None  # of a molecule

    def __repr__(self) -> str:
        return f"Graph({self.name!r}, {self.n_nodes} nodes, {self.n_edges} edges)"

    @property
    def n_nodes(self) -> int:
        return len(self.nodes)

    @property
    def n_edges(self) -> int:
        return len(self.edge_index)

    @property
    def edges(self) -> list[tuple[Hashable, Hashable]]:
        """The edges as pairs of node names."""
        return [(self.nodes[u], self.nodes[v]) for u, v in self.edge_index.tolist()]

    def attributes(self, element: Element) -> Attributes:
        return self.node_attributes if element == "node" else self.edge_attributes

    @cached_property
    def coordinate_names(self) -> tuple[str, ...]:
        """The node attributes that place the nodes as points, for codensity, rips and alpha."""
        if self.point_columns is not None:
            return self.point_columns
        measured = measurements(self.node_attributes)
        return plain_axes(measured) or tuple(measured)

    @property
    def is_on_globe(self) -> bool:
        """Whether a longitude and a latitude are among the coordinates."""
        return bool(globe_axes(self.coordinate_names, self.node_attributes))

    @property
    def coordinates(self) -> np.ndarray:
        """(nodes, dimensions). A longitude and a latitude give three, in kilometers on the Earth's sphere."""
        attributes = self.node_attributes
        angles = globe_axes(self.coordinate_names, attributes)
        first = on_globe(*(attributes[name] for name in angles)) if angles else np.empty((self.n_nodes, 0))
        return np.column_stack(
            [first, *(attributes[name] for name in self.coordinate_names if name not in angles)]
        )

    @property
    def edge_records(self) -> EdgeRecords:
        """The edges as they were read, before loops were dropped and repeats merged."""
        return self.records or EdgeRecords(self.edge_index, self.edge_attributes, is_directed=False)

    @cached_property
    def captions(self) -> Sequence[Hashable]:
        """What to call the nodes. Codes such as 7 or n7 give way to a text attribute that names each one."""
        texts = {name: values for name, values in self.node_attributes.items() if not is_numeric(values)}
        if texts and all(re.fullmatch(r"[A-Za-z]?\d+", str(node)) for node in self.nodes):
            for name in sorted(texts, key=lambda name: name.lower() not in ("name", "label")):
                if len(set(filter(None, texts[name]))) == self.n_nodes:
                    return texts[name].tolist()
        return self.nodes

    @cached_property
    def fingerprint(self) -> bytes:
        """A digest of all that results depend on: everything but the graph's name."""
        arrays = {("edges", ""): self.edge_index}
        arrays |= {("node", name): values for name, values in self.node_attributes.items()}
        arrays |= {("edge", name): values for name, values in self.edge_attributes.items()}
        if self.cells is not None:
            arrays |= {(name, ""): array for name, array in vars(self.cells).items()}
        if self.records is not None:
            arrays[("records", "directed" if self.records.is_directed else "")] = self.records.ends
            arrays |= {("record", name): values for name, values in self.records.attributes.items()}
        names = self.nodes if isinstance(self.nodes, range) else list(self.nodes)
        facts = (names, self.n_edges, self.kind, self.point_columns, self.weight_kind, self.smiles)
        digest = hashlib.sha256(repr((*facts, self.opening_pair, *arrays)).encode())
        for values in arrays.values():
            digest.update(values.tobytes() if is_numeric(values) else repr(values.tolist()).encode())
        return digest.digest()

    def to_networkx(self) -> nx.Graph:
        """The graph with its node and edge attributes. Missing values are left out."""
        import networkx as nx

        graph = nx.Graph(name=self.name)
        graph.add_nodes_from(zip(self.nodes, _records(self.node_attributes, self.n_nodes), strict=True))
        records = _records(self.edge_attributes, self.n_edges)
        graph.add_edges_from((u, v, record) for (u, v), record in zip(self.edges, records, strict=True))
        return graph


def role_name(name: str) -> str:
    """`Weight` is `weight` and ` LABEL` is `label`. Other names stay as they are."""
    plain = name.strip().lower()
    return plain if plain in ("weight", "label") else name


def is_numeric(values: np.ndarray) -> bool:
    return values.dtype != object


def is_measurement(name: str, values: np.ndarray) -> bool:
    """Whether averages and distances of an attribute mean something, unlike those of text or labels."""
    return is_numeric(values) and not LABEL.fullmatch(name)


def measurements(attributes: Attributes) -> dict[str, np.ndarray]:
    return {name: values for name, values in attributes.items() if is_measurement(name, values)}


def _records(attributes: Attributes, count: int) -> list[dict[str, object]]:
    records: list[dict[str, object]] = [{} for _ in range(count)]
    for name, values in attributes.items():
        for record, value in zip(records, values.tolist(), strict=True):
            if value is not None and value == value:
                record[name] = value
    return records
