"""Many functions on one graph, as the little data that a row of thumbnails needs."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from emp_core import progress, text
from emp_core.data.dataset import Dataset
from emp_core.data.graph import Graph
from emp_core.errors import InputError
from emp_core.functions.function import Function
from emp_core.functions.values import collection_values, missing
from emp_core.plots import drawing
from emp_core.plots.layout import positions

SHADES = 36  # so that a value is one digit in base 36
_DIGITS = np.array([np.base_repr(shade, SHADES) for shade in range(SHADES)])
_SPOTS = 48  # along each side. A large graph shows one node in each.
_MOST_EDGES = 800
_SECONDS = 2.0  # estimated, for all functions together


def _shown_nodes(points: np.ndarray) -> np.ndarray:
    if len(points) <= drawing.MOST_NODES:
        return np.arange(len(points))
    return np.unique((points * _SPOTS).astype(int) @ [1, _SPOTS + 1], return_index=True)[1]


def _sketch(data: Dataset, function: Function, shown: np.ndarray) -> dict[str, Any]:
    try:
        values = collection_values(data, function)
    except InputError as error:
        return {"note": "It fails on this graph.", "problem": str(error)}
    if len(values) == 0:
        return {"note": f"This graph has no {function.domain}s."}
    low, high = float(values.min()), float(values.max())
    shades = np.rint((values[shown] - low) / ((high - low) or 1) * (SHADES - 1)).astype(int)
    span = " to ".join(text.numbers([low, high], 3)) if low < high else f"{text.number(low, 3)} everywhere"
    return {"shades": "".join(_DIGITS[shades]), "span": span}


def sketches(graph: Graph, functions: Sequence[Function]) -> dict[str, Any]:
    """Places in thousandths, and by name each node or edge function's shades, or why it has none."""
    data, points = Dataset([graph]), positions(graph)
    shown = {"node": _shown_nodes(points), "edge": drawing.sample(np.arange(graph.n_edges), _MOST_EDGES)}
    drawable = [function for function in functions if function.domain in shown]
    seconds = {each.name: each.cost(data) if missing(data, [each]) else 0.0 for each in drawable}
    found, spent = {}, 0.0
    for done, function in enumerate(sorted(drawable, key=lambda each: seconds[each.name])):
        spent += seconds[function.name]
        if spent > _SECONDS:
            found[function.name] = {"note": "Too slow for a preview. Choose it to compute it."}
            continue
        with progress.stage(done / len(drawable), (done + 1) / len(drawable)):
            found[function.name] = _sketch(data, function, shown[function.domain])
    places = np.rint(1000 * points).astype(int)
    return {
        "nodes": places[shown["node"]].tolist(),
        "edges": places[graph.edge_index[shown["edge"]]].reshape(-1, 4).tolist(),
        "tiled": graph.kind == "image" and len(graph.coordinate_names) == 2,
        "functions": found,
    }
