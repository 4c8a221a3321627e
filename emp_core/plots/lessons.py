"""The Learn page's figures: mostly the explorer's own, labeled for a projector."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from emp_core.analysis import summands
from emp_core.analysis.slices import Row
from emp_core.analysis.view import Cell, View
from emp_core.plots import barcodes, complexes, drawing, heatmaps, surfaces, theme, worms
from emp_core.plots.betti import betti_heatmap
from emp_core.plots.drawing import Part
from emp_core.plots.layout import positions
from emp_core.plots.summands import color_of
from emp_core.plots.tables import figure_table
from emp_core.topology.cycles import components


def _changed(
    figure: go.Figure, first: Part | None = None, more: Sequence[Part] = (), **layout: Part
) -> go.Figure:
    """A copy with changes to its `first` trace, `more` traces, and changes to parts of its layout."""
    spec = figure if isinstance(figure, dict) else figure.to_dict()  # a drag's draft is a dict
    traces = [spec["data"][0] | (first or {}), *spec["data"][1:], *more]
    merged = {name: spec["layout"].get(name, {}) | part for name, part in layout.items()}
    return theme.figure(traces, lambda: dict(figure_table(figure)), **spec["layout"] | merged)


def _numbered(degree: int, highest: float) -> Part:
    """Makes a small heatmap a table of its numbers."""
    writing = {"texttemplate": "%{z}", "textfont": {"size": 14, "color": theme.INK}}
    pale = heatmaps.shading(degree, 1.5 * max(highest, 1), whole=True)
    return writing | pale | {"showscale": False, "xgap": 2, "ygap": 2}


def betti_table(view: View, degree: int, highest: int) -> go.Figure:
    return _changed(betti_heatmap(view, degree), _numbered(degree, highest))


def summand_table(view: View, degree: int, number: int) -> go.Figure:
    """One summand's number of classes in each cell, in its color."""
    counts, color = summands.region(view, degree, number), color_of(number)
    scale = [
        (0, theme.fade(theme.NEUTRAL, 0.08)),
        (0.5, theme.fade(color, 0.35)),
        (1, theme.fade(color, 0.7)),
    ]
    style = _numbered(degree, 1) | {"colorscale": scale, "zmax": 2}
    across, up = heatmaps.rulers(view)
    return heatmaps.heatmap(counts, theme.DEGREE_PLURALS[degree], across, up, style)


def surface_on_scale(view: View, summary: str, highest: float) -> go.Figure:
    """An H1 surface on a square grid. Its colors end at `highest`, so that two can be compared."""
    figure = surfaces.surface(view, summary)
    ticks = theme.ticks(heatmaps.middles(view.shape[0]).tolist(), view.axes[0].tolist(), view.shape[0])
    if summary == "betti":
        return _changed(figure, _numbered(1, highest), xaxis=ticks, yaxis=ticks)
    at_thresholds = heatmaps.middles(2 * view.shape[1] - 1)[::2].tolist()
    return _changed(figure, {"zmax": highest or 1}, xaxis=ticks | {"tickvals": at_thresholds}, yaxis=ticks)


def holes_on_scale(view: View, highest: int) -> go.Figure:
    return _changed(betti_heatmap(view, 1), heatmaps.shading(1, highest, whole=True))


def landscape_on_scale(view: View, k: int, highest: float) -> go.Figure:
    """The k-th H1 landscape, with colors that end at `highest`."""
    return _changed(worms.gril_landscape(view, 1, k), {"zmax": highest or 1})


def hole_bars(view: View, along: Row) -> go.Figure:
    """The H1 part of a barcode."""
    figure = barcodes.barcode(view, along)
    spec = figure.to_dict()
    traces = [trace for trace in spec["data"] if trace["marker"]["color"] == theme.H1]
    empty = [] if traces else [drawing.notice("No hole here")]
    rows = traces[0]["y"] if traces else [0]
    spec["layout"]["yaxis"] |= {"range": [max(rows[-1], rows[0] + 2) + 1, rows[0] - 1], "visible": False}
    return theme.figure(
        traces,
        lambda: dict(figure_table(figure).query("degree == 1")),
        **spec["layout"] | {"meta": {}, "annotations": empty},
    )


def module_plane(view: View, labeled: Sequence[Cell], named: bool) -> go.Figure:
    """H0, with the ticks at the cells' corners so that worms are to scale.

    Each `labeled` cell shows its number of components, or if `named` the components themselves.
    """

    def listing(cell: Cell) -> str:
        labels = components(view.module, *view.point(cell))
        members = (view.names(np.flatnonzero(labels == label)) for label in range(labels.max() + 1))
        return " ".join(f"{{{', '.join(names)}}}" for names in members) if named else str(view.betti(0)[cell])

    places = np.reshape([view.point(cell) for cell in labeled], (-1, 2))
    writing = {"mode": "text", "text": list(map(listing, labeled)), "textfont": {"size": 14}}
    x, y = (
        theme.ticks(corners.tolist(), values.tolist()) | {"constrain": "domain"}
        for corners, values in zip(view.grid.unit_axes, view.axes, strict=True)
    )
    heatmap, pale = betti_heatmap(view, 0), {"opacity": 0.6, "showscale": False}
    return _changed(heatmap, pale, [drawing.dots(places) | writing], xaxis=x, yaxis=y | {"scaleanchor": "x"})


def held_back(view: View, cell: Cell) -> go.Figure:
    """The complex of a point cloud, with a cross on each point that is not in yet."""
    waiting = positions(view.graph)[~view.module.contains(*view.point(cell))[0]]
    return _changed(
        complexes.subcomplex(view, cell), more=[drawing.dots(waiting, symbol="x", size=8, color=theme.INK)]
    )


def lengths_by_row(view: View, lengths: Sequence[float]) -> go.Figure:
    """A length for each threshold of the first function, on the axis of a heatmap."""
    across = heatmaps.rulers(view)[0]
    columns = {
        "type": "bar",
        "x": heatmaps.middles(len(lengths)).tolist(),
        "y": list(lengths),
        "marker": {"color": theme.H1},
        "hovertext": [f"{view.bound(0, row)}: {length:.2f}" for row, length in enumerate(lengths)],
        "hoverinfo": "text",
    }
    return theme.figure(
        [columns],
        lambda: {across.name: across.values, "length": list(lengths)},
        xaxis=across.axis(),
        yaxis={"title": {"text": "Length"}, "fixedrange": True, "nticks": 4},
        margin={"r": 44},  # where the heatmap has its color bar
    )


def cloud(points: np.ndarray, reach: tuple[float, float], strays: int = 0, size: float = 4) -> go.Figure:
    """Points in a fixed frame around the origin. The last `strays` of them stand out."""
    plain, marked = np.split(points, [len(points) - strays])
    traces = [
        drawing.dots(plain, size=size, color=theme.NEUTRAL) | {"name": "point"},
        drawing.dots(marked, size=size + 1, color=theme.INK, symbol="diamond") | {"name": "stray"},
    ]
    return drawing.canvas(traces, [], "", None, **drawing.frame(np.array([np.negative(reach), reach])))


def objective_curve(values: np.ndarray, step: int) -> go.Figure:
    """The objective up to `step`, on axes that hold the whole run."""
    steps, line = np.arange(step + 1), {"color": theme.H1, "width": 2}
    traces = [
        {
            "type": "scatter",
            "mode": "lines",
            "x": steps.tolist(),
            "y": values[steps].tolist(),
            "line": line,
            "name": "",
        },
        drawing.dots(np.array([step, values[step]]), size=8, color=theme.H1) | {"cliponaxis": False},
    ]
    return theme.figure(
        traces,
        lambda: {"step": steps, "objective": values[steps]},
        xaxis={"range": [0, len(values) - 1], "fixedrange": True},
        yaxis={"range": [0, 1.08 * values.max()], "fixedrange": True, "nticks": 4},
        showlegend=False,
    )


def chosen_scores(pairs: Sequence[str], series: Sequence[tuple[str, Sequence[float]]]) -> go.Figure:
    """Named series of accuracies, with one value for each pair. The first pair is the winner."""
    places = list(range(1, len(pairs) + 1))
    traces = [
        {
            "type": "scatter",
            "mode": "markers",
            "name": name,
            "x": places,
            "y": list(values),
            "text": list(pairs),
            "hovertemplate": "%{text}: %{y:.1%}",
            "marker": {
                "color": color,
                "symbol": symbol,
                "size": [20] + [10] * (len(pairs) - 1),
                "opacity": 1,
            },
            "cliponaxis": False,
        }
        for (name, values), color, symbol in zip(
            series, theme.CLASS_COLORS, ("circle", "diamond"), strict=False
        )
    ]
    guide = {"type": "line", "layer": "below", "line": {"color": theme.NEUTRAL, "width": 1.5, "dash": "dash"}}
    winner = [values[0] for _, values in series]
    return theme.figure(
        traces,
        lambda: {"pair": list(pairs), **{name: list(values) for name, values in series}},
        shapes=[
            guide | {"xref": "paper", "x0": 0, "x1": 1, "y0": 0.5, "y1": 0.5},
            guide | {"x0": 1, "x1": 1, "y0": min(winner), "y1": max(winner)},
        ],
        xaxis={"title": {"text": "Pairs, best first"}, "range": [0, len(pairs) + 1], "fixedrange": True}
        | {"tickvals": [1], "ticktext": [pairs[0]], "showgrid": False},
        yaxis={"title": {"text": "Accuracy"}, "range": [0.15, 1.02], "tickformat": ".0%", "fixedrange": True},
        showlegend=True,
    )


def veil() -> go.Figure:
    """Stands in for a figure that would give the answer away."""
    card = {"type": "rect", "x0": 0, "x1": 1, "y0": 0, "y1": 1, "xref": "paper", "yref": "paper"}
    card |= {"line": {"width": 0}, "fillcolor": theme.fade(theme.NEUTRAL, 0.1)}
    mark = drawing.notice("?") | {"font": {"size": 48, "color": theme.NEUTRAL}}
    return drawing.canvas([], [card], annotations=[mark])
