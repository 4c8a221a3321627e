"""Figures that say why a pair works: how each cell goes with the target, and a map of the graphs."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import plotly.graph_objects as go

from emp_core.errors import InputError
from emp_core.functions.registry import parse
from emp_core.plots import heatmaps, points, theme
from emp_core.plots.drawing import Part
from emp_core.plots.heatmaps import Ruler
from emp_core.plots.stacks import value_shading

if TYPE_CHECKING:
    from emp_core.learn.explanation import Explanation


def _surface(
    why: Explanation, surfaces: np.ndarray, degree: int, hover: str, column: str, style: Part
) -> go.Figure:
    """`hover` is a template for a cell's value, and `column` names the values in the figure's table."""
    across, up = map(Ruler.of, map(parse, why.grid.functions), why.axes)
    style = style | {"hovertemplate": heatmaps.hover(hover, across, up)}
    layer = why.degrees.index(degree)
    name = f"{why.places.layer_names[layer]} {column}"
    return heatmaps.heatmap(surfaces[layer], name, across, up, style, ticks=3)


def _group(why: Explanation, position: int) -> str:
    """Such as `label 1`, or `logS up to -3.8`."""
    return f"{why.target} {why.classes[position]}"


def class_mean(why: Explanation, position: int, degree: int) -> go.Figure:
    """The mean features of class `why.classes[position]`. All classes share one color scale."""
    style = value_shading(why.places.family, degree, why.means[:, why.degrees.index(degree)])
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


def graph_map(why: Explanation, misclassified: np.ndarray | None = None) -> go.Figure:
    """Each graph that has the target as a point, near those with similar features.

    Colors are classes or numbers. Misclassified graphs are crosses.
    """
    graphs = np.flatnonzero(why.truth >= 0)
    x, y = why.positions[graphs].T
    wrong = np.empty(0, int) if misclassified is None else misclassified
    if why.numbers is None:
        coloring = points.Coloring(why.target, why.truth, list(map(str, why.classes.tolist())))
        about = {"class": why.classes[why.truth[graphs]], "misclassified": np.isin(graphs, wrong)}
    else:
        coloring = points.Coloring(why.target, why.numbers)
        about = {f"true {why.target}": why.numbers[graphs]}
    columns = {"graph": graphs, **about, "first component": x, "second component": y}
    return points.figure(points.traces(why.positions, coloring, wrong, gaps=False), lambda: columns)
