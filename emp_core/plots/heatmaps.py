"""What every heatmap over thresholds is made of. Its cells have one size, and fill the unit square."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import plotly.graph_objects as go

from emp_core import text
from emp_core.analysis import spelling
from emp_core.analysis.view import Cell, View
from emp_core.functions.registry import Function
from emp_core.plots import theme
from emp_core.plots.drawing import Part
from emp_core.plots.tables import Columns


class Ruler(NamedTuple):
    """One axis: its value at each step, and its name on the axis, in a hover label and in a table."""

    values: np.ndarray
    title: str
    condition: str
    name: str
    function: Function | None = None

    @classmethod
    def of(cls, function: Function, thresholds: np.ndarray) -> Ruler:
        return cls(thresholds, function.short_title, function.condition, function.name, function)

    @classmethod
    def plain(cls, title: str, values: np.ndarray) -> Ruler:
        return cls(values, title, f"{title}:", title)

    def at(self, steps: Any) -> Ruler:
        return self._replace(values=self.values[steps])

    @property
    def dates(self) -> list[str] | None:
        return spelling.dates(self.function, self.values)

    @property
    def hovered(self) -> np.ndarray:
        """The values as `hover` wants them in `customdata`."""
        return np.array(dates, object) if (dates := self.dates) else self.values

    def axis(self, most: int = 5, span: Sequence[float] = (0, 1), prefix: str = "") -> Part:
        """With at most `most` ticks."""
        places, values = middles(len(self.values)).tolist(), self.values.tolist()
        ticks = theme.ticks(places, values, most, self.function)
        if most <= 5 and sum(map(len, ticks["ticktext"])) > 16:  # long labels would touch in a small figure
            ticks = theme.ticks(places, values, 3, self.function)
        if self.dates:
            ticks = theme.ticks(places, values, 2 if most <= 5 else 3, self.function)
        fixed = {"range": list(span), "fixedrange": True, "showgrid": False, "ticks": "outside", "ticklen": 3}
        return {"title": {"text": text.label(prefix + self.title)}, **fixed, **ticks}


def rulers(view: View) -> list[Ruler]:
    return list(map(Ruler.of, view.functions, view.axes))


def axes(view: View, most: int = 5, span: Sequence[float] = (0, 1)) -> dict[str, Any]:
    across, up = rulers(view)
    return {"xaxis": across.axis(most, span), "yaxis": up.axis(most, span)}


def middles(count: int) -> np.ndarray:
    return (np.arange(count) + 0.5) / count


def borders(count: int) -> np.ndarray:
    return np.arange(count + 1) / count


def shading(degree: int, highest: float, whole: bool) -> Part:
    """Colors from 0 to `highest`, with a color bar. `whole` says that the values are counts."""
    highest = float(highest) or 1
    bar = theme.COLORBAR | ({"dtick": 1} if whole and highest <= 5 else {})
    scale = theme.count_scale(degree, highest) if whole else theme.degree_scale(degree)
    return {"colorscale": scale, "zmin": 0, "zmax": highest, "colorbar": bar}


def diverging(values: np.ndarray, reach: float = 0.0) -> Part:
    """Colors for differences, with 0 in the middle. They span at least `reach` to either side."""
    reach = max(float(np.abs(values).max()), reach) or 1
    return {"colorscale": theme.DIFFERENCE_SCALE, "zmin": -reach, "zmax": reach, "colorbar": theme.COLORBAR}


def hover(heading: str, across: Ruler, up: Ruler) -> str:
    """A template for points whose `customdata` starts with their two thresholds."""
    lines = [
        f"{text.label(each.condition)} %{{customdata[{i}]{'' if each.dates else ':.6~g'}}}"
        for i, each in enumerate((across, up))
    ]
    return "<br>".join([f"<b>{heading}</b>", *lines]) + "<extra></extra>"


def trace(values: np.ndarray, heading: str, across: Ruler, up: Ruler) -> Part:
    """Of (across, up) values. `heading` is a hover template, such as `Cycles: %{z}`."""
    return {
        "type": "heatmap",
        "x": borders(len(across.values)),
        "y": borders(len(up.values)),
        "z": values.T,
        "customdata": np.stack(np.meshgrid(across.hovered, up.hovered), axis=-1),
        "hovertemplate": hover(heading, across, up),
    }


def columns(across: Ruler, up: Ruler) -> dict[str, np.ndarray]:
    """Both thresholds of every cell, in the order of flattened (across, up) values."""
    xs, ys = np.meshgrid(across.values, up.values, indexing="ij")
    return {f"first: {across.name}": xs.ravel(), f"second: {up.name}": ys.ravel()}


def heatmap(
    values: np.ndarray, name: str, across: Ruler, up: Ruler, style: Part, form: str = ".6~g", ticks: int = 4
) -> go.Figure:
    """(across, up) values, with exact hover labels and their table."""

    def table() -> Columns:
        i, j = np.indices(values.shape).reshape(2, -1)
        return {"i": i, "j": j, **columns(across, up), name: values.ravel()}

    cells = trace(values, f"{name[0].upper()}{name[1:]}: %{{z:{form}}}", across, up)
    return theme.figure([cells | style], table, xaxis=across.axis(ticks), yaxis=up.axis())


def key(words: str) -> Part:
    """One line above the figure. A legend would wrap in a narrow column."""
    place = {"xref": "paper", "yref": "paper", "x": 0.5, "y": 1.01, "yanchor": "bottom", "showarrow": False}
    return {"text": words, **place}


def outline(points: np.ndarray, closed: bool = True, **line: Any) -> Part:
    """A selection, as a shape."""
    path = "M" + "L".join(f"{x:.5f},{y:.5f}" for x, y in points) + ("Z" if closed else "")
    return {"type": "path", "path": path, "line": {"color": theme.INK, "width": 2, **line}}


def box(cell: Cell, shape: Cell) -> Part:
    return outline((np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) + cell) / shape)
