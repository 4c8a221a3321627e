"""Heatmaps with the axes of a Stack."""

import numpy as np
import plotly.graph_objects as go

from emp_core import text
from emp_core.analysis.stack import Stack
from emp_core.analysis.view import Cell
from emp_core.features.families import FAMILIES
from emp_core.functions.registry import parse
from emp_core.plots import heatmaps, theme
from emp_core.plots.drawing import Part
from emp_core.plots.heatmaps import Ruler
from emp_core.plots.tables import Columns


def value_name(summary: str, degree: int) -> str:
    title = FAMILIES[summary].title
    return title if summary == "euler" else f"H{degree} {title}"


def value_shading(summary: str, degree: int, surfaces: np.ndarray) -> Part:
    family = FAMILIES[summary]
    if not family.signed:
        return heatmaps.shading(degree, surfaces.max(), whole=family.counts and not (surfaces % 1).any())
    # The colors of a difference are taken: they stand for two sides.
    plus, minus = (theme.H0, theme.H1) if family.counts else (theme.BIRTH, theme.DEATH)
    middle = (0.495, theme.fade(minus, 0.1)), theme.DIFFERENCE_SCALE[1], (0.505, theme.fade(plus, 0.1))
    return heatmaps.diverging(surfaces) | {"colorscale": ((0, minus), *middle, (1, plus))}


def layer_name(stack: Stack, degree: int) -> str:
    return theme.DEGREE_NAMES[degree] if len(stack.degrees) > 1 else value_name(stack.summary, degree)


def rulers(stack: Stack) -> list[Ruler]:
    across, up = (
        Ruler.of(parse(name), np.interp(places, range(len(axis)), axis))
        for name, axis, places in zip(stack.grid.functions, stack.grid.axes, stack.heatmaps[1:], strict=True)
    )
    if stack.summary == "image":
        up = Ruler.plain("Pixel: short bars, then longer", np.arange(1, len(up.values) + 1))
    return [across, up]


def describe(stack: Stack, cell: Cell) -> str:
    """Such as `Degree ≤ 3, Weight ≥ 0.5`."""
    return ", ".join(
        f"{ruler.condition} {(ruler.dates or [f'{value:.4g}' for value in ruler.values])[at]}"
        for ruler, at in zip(rulers(stack), cell, strict=True)
    )


def heatmap(
    stack: Stack,
    values: np.ndarray,
    name: str,
    style: Part,
    shapes: list[Part],
    p_values: np.ndarray | None = None,
) -> go.Figure:
    across, up = rulers(stack)
    heading = f"{text.label(name)}: %{{z:.4~g}}"
    if p_values is not None:
        heading += "<br>Corrected p: %{text:.2~g}"
        style = style | {"text": p_values.T}

    def table() -> Columns:
        tested = {} if p_values is None else {"corrected p": p_values.ravel()}
        return {**heatmaps.columns(across, up), name: values.ravel(), **tested}

    cells = heatmaps.trace(values, heading, across, up) | style
    return theme.figure([cells], table, xaxis=across.axis(4), yaxis=up.axis(), shapes=shapes)
