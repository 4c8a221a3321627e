"""Running a function on some graphs, and checking what comes back."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from emp_core.data.dataset import Dataset, offsets
from emp_core.data.graph import Graph
from emp_core.errors import InputError
from emp_core.functions import ties
from emp_core.functions.distances import Joins, finite_pairs
from emp_core.functions.function import Function


class Computed(NamedTuple):
    values: np.ndarray
    joins: Joins | None = None


def by_graph(data: Dataset, function: Function, values: np.ndarray) -> list[np.ndarray]:
    """A node or edge function's values, cut into each graph's."""
    starts = (data.node_offsets if function.domain == "node" else data.edge_offsets).tolist()
    return [values[start:end] for start, end in pairwise(starts)]


def as_values(function: Function, found: Any, shape: tuple[int, ...]) -> np.ndarray:
    """What a function returned, which may be a user's, as numbers of this shape."""
    try:
        values = np.asarray(found, float)
    except (TypeError, ValueError):
        raise InputError(f"{function.base} must give an array of numbers, not {found!r:.60}.") from None
    if values.shape != shape:
        raise InputError(
            f"{function.base} must give one number per {function.domain}: shape {shape}, not {values.shape}."
        )
    return values


def _check_finite(function: Function, graph: Graph, values: np.ndarray) -> None:
    if not np.isfinite(values).all():
        problem = "is not finite" if function.is_custom else "overflows"
        raise InputError(f"{function.base} {problem} on graph {graph.name!r}. Choose another function.")


def _of_pairs(function: Function, graph: Graph, found: Any) -> Computed:
    if not isinstance(found, tuple):
        found = finite_pairs(as_values(function, found, (graph.n_nodes, graph.n_nodes)))
    values, joins = found
    _check_finite(function, graph, values)
    return Computed(ties.merge_ties(values, function.tolerance(values)), joins)


def compute(function: Function, data: Dataset, inputs: Sequence[np.ndarray]) -> list[Computed]:
    """`inputs` are the values, end to end, of the function's inputs, and then of its order."""
    sources = [*function.inputs, *filter(None, [function.order])]
    if function.batched:
        counts = data.sizes[:, 0 if function.domain == "node" else 1]
        values = as_values(function, function.compute(data, *inputs), (int(counts.sum()),)).copy()
    else:
        arguments = zip(
            data, *(by_graph(data, *each) for each in zip(sources, inputs, strict=True)), strict=True
        )
        if function.domain == "pair":
            return [_of_pairs(function, each[0], function.compute(*each)) for each in arguments]
        counts = data.sizes[:, 0 if function.domain == "node" else 1]
        found = zip((function.compute(*each) for each in arguments), counts.tolist(), strict=True)
        values = np.concatenate([as_values(function, each, (count,)) for each, count in found])
    parts = by_graph(data, function, values)
    if not np.isfinite(values).all():
        for graph, part in zip(data, parts, strict=True):
            _check_finite(function, graph, part)
    if not function.exact:
        ties.merge_in_each(values, offsets(counts))
    return [Computed(part) for part in parts]
