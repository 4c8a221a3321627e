"""Windows through time: their topology as curves, one window's surface, and what a change moved."""

import numpy as np
import plotly.graph_objects as go

from emp_core import text
from emp_core.analysis.timeline import Timeline
from emp_core.analysis.view import Cell
from emp_core.errors import InputError, check_whole
from emp_core.features.families import FAMILIES
from emp_core.plots import heatmaps, stacks, theme
from emp_core.plots.drawing import Part

_MOST_DOTS = 80


def timeline(line: Timeline, window: int | None = None) -> go.Figure:
    """Each surface's mean absolute value, and the edges, as shares of their peaks, with the changes."""
    stack = line.stack
    names, places = [graph.name for graph in stack.data], heatmaps.middles(len(stack.data))
    values = stack.heatmaps.values
    means = (np.abs(values) if FAMILIES[stack.summary].signed else values).mean(axis=(2, 3), dtype=float).T
    series = {"Edges": stack.data.sizes[:, 1]}
    series |= {
        f"Mean {stacks.value_name(stack.summary, each)}": own
        for each, own in zip(stack.degrees, means, strict=True)
    }
    styles: list[Part] = [{"type": "bar", "marker": {"color": theme.fade(theme.NEUTRAL, 0.25)}}]
    for degree in stack.degrees:
        mode = "lines" if len(names) > _MOST_DOTS else "lines+markers"
        styles.append({"type": "scatter", "mode": mode, "line": {"color": theme.DEGREE_COLORS[degree]}})
    traces = [
        style
        | {"name": name, "x": places, "y": 0.95 * values / (values.max() or 1), "customdata": values}
        | {"text": list(map(text.label, names))}
        | ({"textposition": "none"} if style["type"] == "bar" else {})
        | {"hovertemplate": f"<b>%{{text}}</b><br>{name}: %{{customdata:,.4~r}}<extra></extra>"}
        for (name, values), style in zip(series.items(), styles, strict=True)
    ]

    key = {"type": "scatter", "mode": "lines", "x": [None], "y": [None], "line": {"color": theme.DEATH}}
    traces.append(key | {"name": "Largest changes"})

    shapes = [] if window is None else [heatmaps.box((window, 0), (len(names), 1))]
    labels, sizes = [], np.full(len(names), np.nan)
    for rank, change in enumerate(line.changes, 1):
        x, sizes[change.window] = change.window / len(names), change.size
        style = {"color": theme.DEATH, "width": 2, "dash": "solid" if change.stands_out else "dot"}
        shapes.append({"type": "line", "x0": x, "x1": x, "y0": 0, "y1": 1.1, "line": style})
        tag = {"x": x, "y": 1.1, "yanchor": "bottom", "borderpad": 0, "text": f"<b>{rank}</b>"}
        labels.append(tag | {"showarrow": False, "font": {"color": theme.DEATH, "size": 13}})

    def ticks(most: int) -> Part:
        shown = range(0, len(names), -(-len(names) // most))
        return {"tickvals": [places[at] for at in shown], "ticktext": [text.label(names[at]) for at in shown]}

    return theme.figure(
        traces,
        lambda: {"window": np.arange(len(names)), "name": names, **series, "change": sizes},
        xaxis={"range": [0, 1], "fixedrange": True, "ticks": "outside", "showgrid": False, **ticks(7)},
        yaxis={"range": [0, 1.35], "fixedrange": True, "visible": False},
        shapes=shapes,
        annotations=labels,
        meta={"narrow": {"xaxis": ticks(3)}},
    )


def window_surface(line: Timeline, window: int, degree: int = 1, cell: Cell | None = None) -> go.Figure:
    """One window's surface, on the color scale of them all."""
    stack = line.stack
    check_whole("window", window, 0, len(stack.data) - 1)
    values = stack.heatmaps.values[:, stack.layer(degree)]
    style = stacks.value_shading(stack.summary, degree, values)
    shapes = [] if cell is None else [heatmaps.box(cell, values.shape[1:])]
    return stacks.heatmap(stack, values[window], stacks.value_name(stack.summary, degree), style, shapes)


def change_surface(line: Timeline, window: int, degree: int = 1, cell: Cell | None = None) -> go.Figure:
    """The mean surface after the change that is nearest to a window, less that before it."""
    if (change := line.nearest_change(window)) is None:
        raise InputError("These features are the same in every window. Try another pair.")
    values, name = (
        line.shift(change, degree),
        f"{stacks.value_name(line.stack.summary, degree)}, after − before",
    )
    shapes = [] if cell is None else [heatmaps.box(cell, values.shape)]
    return stacks.heatmap(line.stack, values, name, heatmaps.diverging(values), shapes)
