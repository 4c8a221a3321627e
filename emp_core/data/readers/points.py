"""Point clouds: graphs with no edges, whose nodes have coordinates."""

from collections.abc import Sequence

import numpy as np

from emp_core.data.dataset import check_size
from emp_core.data.graph import Attributes, Graph


def axis_names(dimension: int) -> list[str]:
    return list("xyz"[:dimension]) if dimension <= 3 else [f"x{i + 1}" for i in range(dimension)]


def point_cloud(
    coordinates: np.ndarray,
    names: Sequence[str] | None = None,
    attributes: Attributes | None = None,
    ids: Sequence[str] | None = None,
    name: str = "",
) -> Graph:
    count, dimension = coordinates.shape
    check_size(nodes=count)
    names = tuple(names or axis_names(dimension))
    found = dict(zip(names, np.ascontiguousarray(coordinates.T, float), strict=True))
    found |= {key: values for key, values in (attributes or {}).items() if key not in found}
    return Graph(ids or range(count), np.empty((0, 2), np.int32), found, {}, name, "points", names)
