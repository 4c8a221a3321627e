"""Figures that say why a pair works: class means, their difference, importance, and a map of the graphs."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import plotly.graph_objects as go

from emp_core import text
from emp_core.functions.registry import parse
from emp_core.plots import heatmaps, theme
from emp_core.plots.drawing import Part
from emp_core.plots.heatmaps import Ruler

if TYPE_CHECKING:
    from emp_core.learn.explanation import Explanation


def _surface(
    why: Explanation, surfaces: np.ndarray, degree: int, name: str, form: str, style: Part
) -> go.Figure:
    across, up = map(Ruler.of, map(parse, why.grid.functions), why.axes)
    return heatmaps.heatmap(surfaces[why.degrees.index(degree)], name, across, up, style, form, ticks=3)


def cell_at(why: Explanation, x: float, y: float) -> tuple[int, int]:
    """The grid's cell at a point of these surfaces."""
    i, j = (
        int(cells[min(int(at * len(cells)), len(cells) - 1)])
        for cells, at in zip(why.cells, (x, y), strict=True)
    )
    return i, j


def class_mean(why: Explanation, position: int, degree: int) -> go.Figure:
    """The mean features of class `why.classes[position]`. All classes share one color scale."""
    style = heatmaps.shading(degree, why.means[:, why.degrees.index(degree)].max(), whole=False)
    return _surface(why, why.means[position], degree, "mean", ".3~g", style)


def class_difference(why: Explanation, first: int, second: int, degree: int) -> go.Figure:
    """The second class's mean less the first's, in the color of whichever is larger."""
    low, high = (theme.CLASS_COLORS[position % len(theme.CLASS_COLORS)] for position in (first, second))
    scale = [(0, low), theme.DIFFERENCE_SCALE[1], (1, high)]
    style = {"colorscale": scale, "zmid": 0, "colorbar": theme.COLORBAR}
    return _surface(why, why.means[second] - why.means[first], degree, "difference", "+.3~g", style)


def importance(why: Explanation, degree: int) -> go.Figure:
    """The share of a forest's decisions that rests on each cell. Both degrees share one color scale."""
    style = {"colorscale": theme.VALUE_SCALE, "zmin": 0, "zmax": float(why.importance.max()) or 1}
    style["colorbar"] = theme.COLORBAR | {"tickformat": ".1~%"}
    return _surface(why, why.importance, degree, "importance", ".2%", style)


def graph_map(why: Explanation, misclassified: np.ndarray | None = None) -> go.Figure:
    """Each graph as a point, near those with similar features. Misclassified ones are crosses."""
    graphs = np.arange(len(why.truth))
    is_wrong = np.isin(graphs, [] if misclassified is None else misclassified)
    traces = []
    for position, label in enumerate(why.classes.tolist()):
        color = theme.fade(theme.CLASS_COLORS[position % len(theme.CLASS_COLORS)], 0.75)
        for symbol, wrong in (("circle", False), ("x", True)):
            shown = graphs[(why.truth == position) & (is_wrong == wrong)]
            traces.append(
                {
                    "type": "scatter",
                    "mode": "markers",
                    "name": text.label(label),
                    "legendgroup": str(position),
                    "showlegend": not wrong,
                    "x": why.positions[shown, 0],
                    "y": why.positions[shown, 1],
                    "customdata": shown,
                    "hovertemplate": f"Graph %{{customdata}}, class {text.label(label)}"
                    f"{', misclassified' * wrong}<extra></extra>",
                    "marker": {
                        "color": color,
                        "symbol": symbol,
                        "size": (8 if len(graphs) < 500 else 5) + 2 * wrong,
                    },
                }
            )
    x, y = why.positions.T
    columns = {"graph": graphs, "class": why.classes[why.truth], "misclassified": is_wrong, "x": x, "y": y}
    bare = {"showticklabels": False, "showgrid": False}
    return theme.figure(traces, lambda: columns, xaxis=bare, yaxis=bare)
