"""What users can say about how a file is to be read."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from emp_core.errors import InputError, check_choice, check_whole

KINDS = {
    "edges": "Edge list",
    "neighbors": "Adjacency list",
    "matrix": "Adjacency, correlation or distance matrix",
    "points": "Point cloud",
    "series": "Time series, one in each column",
    "row_series": "Time series, one in each row",
    "smiles": "Molecules, as SMILES",
    "image": "Image",
    "volume": "Volume (a 3-D image)",
    "nodes": "Node table",
    "labels": "Table of subjects or class labels",
}
SERIES_KINDS = ("series", "row_series")
WEIGHTS = ("distances", "similarities")

ROLES = {
    "source": "One end of an edge",
    "target": "The other end of an edge",
    "weight": "The edge weight",
    "time": "When an edge or a point was observed",
    "label": "The class of a graph, or else the label of a node or an edge",
    "id": "The name of a node, a point or a molecule",
    "graph": "The name of the graph that a row belongs to",
    "smiles": "A molecule",
    "coordinate": "A coordinate of a point, or a time series",
    "attribute": "A value to keep, and to filter by if it is a number",
    "ignore": "Left out",
}
SINGLE_ROLES = ("source", "target", "weight", "time", "label", "id", "graph", "smiles")


@dataclass(frozen=True)
class Options:
    """`None` leaves a choice to the reader. `roles` is keyed by column name, or by number from 1."""

    kind: str | None = None
    roles: Mapping[str | int, str] = field(default_factory=dict)
    header: bool | None = None
    decimal: str | None = None
    encoding: str | None = None
    day_first: bool | None = None
    weights: Literal["distances", "similarities"] | None = None
    pixels: int | None = None
    variable: str | None = None

    def __post_init__(self) -> None:
        if self.kind is not None:
            check_choice("kind", self.kind, KINDS)
        if not isinstance(self.roles, Mapping):
            raise InputError(
                f"roles must map columns to roles, like {{'from': 'source'}}, not {self.roles!r}."
            )
        for column, role in self.roles.items():
            check_choice(f"The role of {column!r}", role, ROLES)
        if self.weights is not None:
            check_choice("weights", self.weights, WEIGHTS)
        if self.pixels is not None:
            check_whole("pixels", self.pixels, 1, 10**9)
        for name in ("header", "day_first"):
            if getattr(self, name) not in (None, True, False):
                raise InputError(f"{name} must be True or False, not {getattr(self, name)!r}.")
        if self.decimal not in (None, ".", ","):
            raise InputError(f"decimal must be '.' or ',', not {self.decimal!r}.")
        try:
            "".encode(self.encoding or "utf-8")
        except (LookupError, TypeError, ValueError):
            raise InputError(f"{self.encoding!r} is not a known text encoding.") from None
