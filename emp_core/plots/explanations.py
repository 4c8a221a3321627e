"""Figures that say why a pair works: how each cell goes with the target, and a map of the graphs."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import plotly.graph_objects as go

from emp_core import text
from emp_core.errors import InputError
from emp_core.functions.registry import parse
from emp_core.plots import heatmaps, theme
from emp_core.plots.drawing import Part
from emp_core.plots.heatmaps import Ruler

if TYPE_CHECKING:
    from emp_core.learn.explanation import Explanation


def _surface(
    why: Explanation, surfaces: np.ndarray, degree: int, hover: str, column: str, style: Part
) -> go.Figure:
    """`hover` is a template for a cell's value, and `column` names the values in the figure's table."""
    across, up = map(Ruler.of, map(parse, why.grid.functions), why.axes)
    style = style | {"hovertemplate": heatmaps.hover(hover, across, up)}
    return heatmaps.heatmap(
        surfaces[why.degrees.index(degree)], f"H{degree} {column}", across, up, style, ticks=3
    )


def _group(why: Explanation, position: int) -> str:
    """Such as `label 1`, or `logS up to -3.8`."""
    return f"{why.target} {why.classes[position]}"


def class_mean(why: Explanation, position: int, degree: int) -> go.Figure:
    """The mean features of class `why.classes[position]`. All classes share one color scale."""
    style = heatmaps.shading(degree, why.means[:, why.degrees.index(degree)].max(), whole=False)
    return _surface(
        why, why.means[position], degree, "Mean: %{z:.3~g}", f"mean at {_group(why, position)}", style
    )


def class_difference(why: Explanation, first: int, second: int, degree: int) -> go.Figure:
    """The second class's mean less the first's, in the color of whichever is larger."""
    low, high = (theme.CLASS_COLORS[position % len(theme.CLASS_COLORS)] for position in (first, second))
    scale = [(0, low), theme.DIFFERENCE_SCALE[1], (1, high)]
    style = {"colorscale": scale, "zmid": 0, "colorbar": theme.COLORBAR}
    column = f"mean at {_group(why, second)} less mean at {_group(why, first)}"
    return _surface(
        why, why.means[second] - why.means[first], degree, "Difference: %{z:+.3~g}", column, style
    )


def correlation(why: Explanation, degree: int) -> go.Figure:
    """For a target of numbers: Spearman's correlation of each cell with it. Both degrees share one scale."""
    if why.correlation is None:
        raise InputError(f"{why.target!r} holds classes, which have no correlation. Use class_difference.")
    column, style = f"correlation with {why.target}", heatmaps.diverging(why.correlation)
    return _surface(why, why.correlation, degree, "Correlation: %{z:+.2f}", column, style)


def importance(why: Explanation, degree: int) -> go.Figure:
    """The share of a forest's decisions that rests on each cell. Both degrees share one color scale."""
    style = {"colorscale": theme.VALUE_SCALE, "zmin": 0, "zmax": float(why.importance.max()) or 1}
    style["colorbar"] = theme.COLORBAR | {"tickformat": ".1~%"}
    return _surface(
        why, why.importance, degree, "Importance: %{z:.2%}", f"importance for {why.target}", style
    )


def _points(why: Explanation, graphs: np.ndarray, about: str, **marker: object) -> Part:
    return {
        "type": "scatter",
        "mode": "markers",
        "x": why.positions[graphs, 0],
        "y": why.positions[graphs, 1],
        "customdata": graphs,
        "hovertemplate": f"Graph %{{customdata}}, {about}<extra></extra>",
        "marker": {"size": 8 if len(why.truth) < 500 else 5, **marker},
    }


def _points_by_class(why: Explanation, is_wrong: np.ndarray) -> list[Part]:
    traces = []
    for position, label in enumerate(map(text.label, why.classes.tolist())):
        color = theme.fade(theme.CLASS_COLORS[position % len(theme.CLASS_COLORS)], 0.75)
        right, wrong = (np.flatnonzero((why.truth == position) & each) for each in (~is_wrong, is_wrong))
        dots = _points(why, right, f"class {label}", color=color, symbol="circle")
        crosses = _points(why, wrong, f"class {label}, misclassified", color=color, symbol="x")
        crosses["marker"]["size"] += 2
        legend = {"name": label, "legendgroup": str(position)}
        traces += [dots | legend | {"showlegend": True}, crosses | legend | {"showlegend": False}]
    return traces


def graph_map(why: Explanation, misclassified: np.ndarray | None = None) -> go.Figure:
    """Each graph that has the target as a point, near those with similar features.

    Colors are classes or numbers. Misclassified graphs are crosses.
    """
    graphs = np.flatnonzero(why.truth >= 0)
    x, y = why.positions[graphs].T
    if why.numbers is None:
        is_wrong = np.isin(np.arange(len(why.truth)), [] if misclassified is None else misclassified)
        traces = _points_by_class(why, is_wrong)
        about = {"class": why.classes[why.truth[graphs]], "misclassified": is_wrong[graphs]}
    else:
        colors = {"color": why.numbers[graphs], "colorscale": theme.VALUE_SCALE, "colorbar": theme.COLORBAR}
        hover = f"{text.label(why.target)} %{{marker.color:.4~g}}"
        traces = [_points(why, graphs, hover, opacity=0.8, **colors)]
        about = {f"true {why.target}": why.numbers[graphs]}
    bare = {"showticklabels": False, "showgrid": False}
    columns = {"graph": graphs, **about, "first component": x, "second component": y}
    return theme.figure(traces, lambda: columns, xaxis=bare, yaxis=bare)
