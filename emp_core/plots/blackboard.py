"""A tiny graph with its numbers written on it, as a lecturer would draw it."""

from collections.abc import Sequence
from itertools import compress
from typing import Literal

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from emp_core import text
from emp_core.analysis.cells import cycles_at
from emp_core.analysis.view import Cell, View
from emp_core.functions.values import function_values
from emp_core.plots import complexes, drawing, theme
from emp_core.plots.drawing import Part
from emp_core.plots.layout import positions
from emp_core.plots.tables import figure_table

_EDGE_BADGE = "#565c6b"  # carries white text, in both themes
_TEXT = 14
_LINE = 16  # pixels for the writing above or below a node


def _values(view: View, domain: str) -> list[str]:
    """For each node or edge, its values under the view's functions of that domain."""
    columns = [function_values(view.graph, each.base) for each in view.functions if each.domain == domain]
    return [", ".join(map(text.number, values)) for values in zip(*columns, strict=True)]


def _middles(points: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """Where edges' labels go: halfway, but earlier on an edge through the center, where others cross it."""
    starts, ends = points[pairs.reshape(-1, 2).T]
    central = np.linalg.norm((starts + ends) / 2 - points.mean(axis=0), axis=1, keepdims=True) < 1e-6
    return starts + (ends - starts) * np.where(central & (len(points) > 2), 0.36, 0.5)


def blackboard(
    view: View,
    cell: Cell | None = None,
    on_nodes: Literal["names", "values", "both"] = "values",
    gaps: Sequence[str] = (),
    size: float = 1.0,
) -> go.Figure:
    """The complex at `cell`, by default the last, with its holes marked and the rest of the graph pale.

    Nodes are letters, and a click reports the letters of a node or an edge. Each pair of letters in `gaps`
    gets a plus sign.
    """
    cell = cell or (view.shape[0] - 1, view.shape[1] - 1)
    point, points, names = view.point(cell), positions(view.graph), view.names(range(view.graph.n_nodes))
    has_node, has_edge, _ = view.module.contains(*point)

    def badges(
        places: np.ndarray, labels: Sequence[str], parts: Sequence[str], marker: Part, solid: ArrayLike
    ) -> Part:
        font = {
            "color": np.where(solid, "#ffffff", theme.NEUTRAL).tolist(),
            "size": size * _TEXT,
            "weight": 600,
        }
        trace = drawing.dots(places, list(parts), **marker | {"size": size * marker["size"]})
        return trace | {
            "mode": "markers+text",
            "text": list(labels),
            "textfont": font,
            "customdata": list(parts),
        }

    pairs = np.array([[names.index(end) for end in gap] for gap in gaps], int)
    faint = {"size": 15, "color": theme.fade(theme.NEUTRAL, 0.15)}
    traces = [badges(_middles(points, pairs), ["+"] * len(gaps), gaps, faint, False)]
    if weights := _values(view, "edge"):
        edges = ["".join(view.names(edge)) for edge in view.graph.edge_index]
        colors = np.where(has_edge, _EDGE_BADGE, theme.fade(theme.NEUTRAL, 0.22)).tolist()
        square = {"size": 12 + 5 * max(map(len, weights)), "symbol": "square", "color": colors}
        traces.append(badges(_middles(points, view.graph.edge_index), weights, edges, square, has_edge))

    # A single value fits inside its node. A grade of two goes above it.
    values = [] if on_nodes == "names" else _values(view, "node")
    fits = bool(values) and "," not in values[0]
    circle = {"size": 23, "color": np.where(has_node, theme.H0, theme.fade(theme.H0, 0.22)).tolist()}
    traces.append(badges(points, values if fits else names, names, circle, has_node))
    outside = []
    if not fits:
        outside = [f"({grade})" for grade in values]
    elif on_nodes == "both":
        outside = names
    is_below = fits & (points[:, 1] < 0.5)
    for side, chosen in (("top center", ~is_below), ("bottom center", is_below)) if outside else ():
        writing = {"mode": "markers+text", "text": list(compress(outside, chosen)), "textposition": side}
        traces.append(
            drawing.dots(points[chosen], size=size * 20, opacity=0) | writing | {"textfont": {"size": _TEXT}}
        )

    rings = complexes.rings(view, points, cycles_at(view, cell), 4 * size)
    shapes = [
        *drawing.lines(points[view.graph.edge_index], theme.fade(theme.NEUTRAL, 0.6), size, "dot"),
        *complexes.skeleton(view, points, complexes.visible(view, point)),
        *(ring | {"layer": "below"} for ring in rings),
    ]
    room = 18 * size
    above = room + _LINE if outside else room
    below = room + _LINE if on_nodes == "both" else room
    return drawing.canvas(
        [trace | {"cliponaxis": False} for trace in traces],
        shapes,
        note="",
        table=lambda: dict(figure_table(complexes.subcomplex(view, cell))),
        margin={"l": room, "r": room, "t": above, "b": below},
        **{name: axis | {"fixedrange": True} for name, axis in drawing.frame(points, 0.02).items()},
    )
