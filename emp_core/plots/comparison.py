"""Two sides on one color scale, their difference, and the distance between their slices."""

from __future__ import annotations

import numpy as np
import plotly.graph_objects as go

from emp_core import text
from emp_core.analysis.groups import Groups
from emp_core.analysis.sides import Comparison
from emp_core.analysis.slices import is_lopsided
from emp_core.errors import check_whole
from emp_core.features.summaries import Sampling
from emp_core.functions.registry import parse
from emp_core.plots import heatmaps, theme
from emp_core.plots.drawing import Part
from emp_core.plots.groups import outlines
from emp_core.plots.heatmaps import Ruler, diverging, heatmap
from emp_core.plots.stacks import value_name, value_shading
from emp_core.plots.tables import Columns

NAMES = "AB"
COLORS = theme.CLASS_COLORS[:2]  # the ends of the scale of differences
_MARKS: tuple[Part, Part] = ({"line": {"width": 0}}, {"symbol": "diamond-open", "line": {"width": 1.5}})
_SHARED_TITLES = ("First function (0 to 1)", "Second function (0 to 1)")


def _ruler(comparison: Comparison, axis: int, side: int | None = None) -> Ruler:
    """An axis in one side's own units, or else in those that both share."""
    if side is None and not comparison.same_axes[axis]:
        return Ruler.plain(_SHARED_TITLES[axis], comparison.grids[0].oriented[axis])
    return Ruler.of(parse(comparison.grids[side or 0].functions[axis]), comparison.axes[side or 0][axis])


def _rulers(comparison: Comparison, side: int | None, summary: str, degree: int, level: int) -> list[Ruler]:
    rulers = []
    for axis, places in enumerate(comparison.values(summary, degree, level)[1:]):
        ruler = _ruler(comparison, axis, side)
        rulers.append(ruler._replace(values=np.interp(places, range(len(ruler.values)), ruler.values)))
    if summary == "image":
        rulers[1] = Ruler.plain("Pixel: short bars, then longer", np.arange(1, len(rulers[1].values) + 1))
    return rulers


def compared(
    comparison: Comparison, side: int, summary: str = "betti", degree: int = 1, level: int = 1
) -> go.Figure:
    """The summary of side 0 (A) or 1 (B), on the color scale of both. Each column is one slice."""
    check_whole("side", side, 0, 1)
    surfaces = comparison.values(summary, degree, level).surfaces
    style = value_shading(summary, degree, surfaces)
    across, up = _rulers(comparison, side, summary, degree, level)
    return heatmap(surfaces[side], value_name(summary, degree), across, up, style)


def difference(
    comparison: Comparison,
    summary: str = "betti",
    degree: int = 1,
    level: int = 1,
    groups: Groups | None = None,
) -> go.Figure:
    """B less A, in the color of whichever is larger. A test of the two `groups` outlines what holds up."""
    a, b = comparison.values(summary, degree, level).surfaces
    across, up = _rulers(comparison, None, summary, degree, level)
    figure = heatmap(b - a, f"{value_name(summary, degree)}, B − A", across, up, diverging(b - a))
    return figure if groups is None else figure.update_layout(shapes=outlines(groups, degree))


def slice_distances(
    comparison: Comparison, degree: int = 1, order: int = 1, row: int | None = None
) -> go.Figure:
    """The Wasserstein distance between the two diagrams of each slice. Slice number `row` is marked."""
    distances, slices = comparison.distances(degree, order), _ruler(comparison, 0)
    trace = {
        "type": "bar",
        "x": heatmaps.middles(len(distances)),
        "y": distances,
        "yaxis": "y2",
        "width": 0.85 / len(distances),
        "customdata": [text.label(comparison.slice_name(each)) for each in range(len(distances))],
        "hovertemplate": "<b>Distance: %{y:.6~g}</b><br>%{customdata}<extra></extra>",
        "marker": {"color": theme.DEGREE_COLORS[degree]},
    }
    height = 1.05 * float(distances.max()) or 1
    # The first vertical axis is hidden and runs from 0 to 1, so that marks lie on the unit square.
    return theme.figure(
        [trace, {"type": "scatter", "x": [], "y": []}],
        lambda: {f"slice: {slices.name}": slices.values, f"H{degree} W{order} distance": distances},
        xaxis=slices.axis(8, prefix="Slice: "),
        yaxis={"visible": False, "range": [0, 1], "fixedrange": True},
        yaxis2={"title": {"text": "Distance"}, "range": [0, height], "fixedrange": True}
        | {"overlaying": "y", "tickmode": "auto"},
        shapes=[] if row is None else [heatmaps.box((row, 0), (len(distances), 1))],
        showlegend=False,
    )


def slice_diagrams(comparison: Comparison, row: int, degree: int = 1) -> go.Figure:
    """Both sides' diagrams of one slice. A larger mark stands for more bars."""
    check_whole("row", row, 0, comparison.shape[0] - 1)
    diagrams = [side[row] for side in comparison.diagrams(degree)]
    grid = comparison.grids[0]
    sign = grid.signs[1] if comparison.same_axes[1] else 1
    ends = Sampling(grid.oriented[1]).ends
    places, ticks = ends * sign, {}
    if is_lopsided(ends):
        places = np.arange(len(ends))
        ticks = theme.ticks(places.tolist(), (ends[:-1] * sign).tolist(), 4)
    start, end = places[[0, -1]]
    most = max(each.counts.max(initial=1e-9) for each in diagrams)
    amount = "bars per graph" if comparison.has_means else "bars"
    traces = [
        {
            "type": "scatter",
            "mode": "markers",
            "name": name,
            "showlegend": True,
            "x": places[np.searchsorted(ends, points[:, 0])],
            "y": places[np.searchsorted(ends, points[:, 1])],
            "customdata": np.column_stack([points * sign, counts]),
            "hovertemplate": f"<b>{name}</b>, {amount}: %{{customdata[2]:.4~g}}<br>"
            "From %{customdata[0]:.6~g} to %{customdata[1]:.6~g}<extra></extra>",
            "marker": {"color": color, "size": 3 + 7 * np.sqrt(counts / most), "opacity": 0.85, **mark},
        }
        for (points, counts), name, color, mark in zip(diagrams, NAMES, COLORS, _MARKS, strict=True)
    ]

    def table() -> Columns:
        births, deaths = np.concatenate([each.points for each in diagrams]).T * sign
        sides = np.repeat(list(NAMES), [len(each.counts) for each in diagrams])
        counts = np.concatenate([each.counts for each in diagrams])
        return {"side": sides, "birth": births, "death": deaths, amount: counts}

    span = {"range": [start - 0.06 * (end - start), end + 0.06 * (end - start)], **ticks}
    line = {"type": "line", "x0": start, "x1": end, "y1": end, "layer": "below"}
    return theme.figure(
        traces,
        table,
        xaxis={"title": {"text": f"Birth: {text.label(_ruler(comparison, 1).title)}"}, **span},
        yaxis={"title": {"text": "Death"}, **span},
        shapes=[
            line | {"y0": start, "line": {"color": theme.NEUTRAL, "width": 1}},
            line | {"y0": end, "line": {"color": theme.NEUTRAL, "width": 1, "dash": "dot"}},
        ],
        legend={"x": 1, "xanchor": "right", "y": 0.03, "borderwidth": 1, "bordercolor": theme.NEUTRAL}
        | {"itemsizing": "constant"},
    )
