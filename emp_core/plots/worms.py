"""Figures of GRIL: landscapes, worms on the Betti heatmap, and what a worm sees."""

from __future__ import annotations

from typing import Any

import numpy as np
import plotly.graph_objects as go

from emp_core import limits, text
from emp_core.analysis import slices, worms
from emp_core.analysis.survivors import worm_regions
from emp_core.analysis.view import View
from emp_core.analysis.worms import Worm
from emp_core.features.landscapes import lattice, lattice_cells, lattice_steps
from emp_core.plots import complexes, drawing, heatmaps, molecules, theme
from emp_core.plots.betti import betti_columns, betti_trace
from emp_core.plots.drawing import Part
from emp_core.plots.heatmaps import Ruler
from emp_core.plots.layout import positions
from emp_core.plots.tables import Columns

_PANELS = ("At corner A", "At corner B", "Under the lower edge", "Under the upper edge")
_SUFFIXES = ("", "2", "3", "4")  # of the panels' axes
_PER_PANEL = drawing.Budget(nodes=400, edges=1_200, triangles=600)


def worm_plane(
    view: View, degree: int = 1, beyond: float = 1.2, worm: Worm | None = None, width: float | None = None
) -> go.Figure:
    """The Betti heatmap, and past its dotted frame the module's extension. A worm's outlines are marked."""
    shapes = [
        heatmaps.outline(np.array([[0, 1], [1, 1], [1, 0]]), False, width=1, dash="dot") | {"opacity": 0.5}
    ]
    if worm:
        shapes += [
            heatmaps.outline(worm.outline(each), width=1, dash="dash")
            for each in worms.maximal_worms(view, worm, 1)
        ]
        shapes += [heatmaps.outline(worm.outline(width))] if width else []
    return theme.figure(
        [betti_trace(view, degree, beyond)],
        lambda: betti_columns(view, degree),
        shapes=shapes,
        **heatmaps.axes(view, 4 if beyond < 1.5 else 3, (-0.05, beyond)),
    )


def gril_landscape(view: View, degree: int = 1, k: int = 1, ell: int = 2, shape: str = "band") -> go.Figure:
    """At each center, the width of the widest worm whose rank is at least k. All k share one color scale."""
    values = worms.landscape_values(view, degree, ell, shape, max(k, worms.RANKS))
    side = len(values)
    steps = lattice_steps(side)
    across, up = map(Ruler.at, heatmaps.rulers(view), lattice_cells(side, view.shape))
    trace = heatmaps.trace(values[:, :, k - 1], "Width %{z:.4~f} at (%{x:.2f}, %{y:.2f})", across, up)
    trace |= {"x": steps, "y": steps} | heatmaps.shading(degree, values.max(), whole=False)

    def table() -> Columns:
        centers = dict(zip(("center x", "center y"), lattice(side).T, strict=True))
        ranks = {f"width k={rank + 1}": values[:, :, rank].ravel() for rank in range(values.shape[2])}
        return centers | heatmaps.columns(across, up) | ranks

    note = f"Only {side} × {side} centers, each exact." if side < worms.CENTERS else ""
    axes = heatmaps.axes(view, 4, (0.5 / side, 1 + 0.5 / side))
    return theme.figure([trace], table, meta={"note": note}, **axes)


def rank_curve(view: View, worm: Worm, width: float | None = None) -> go.Figure:
    """The generalized rank as the worm grows. It falls below k at the k-th landscape value."""
    found, end = worms.widths_from_zero(view, worm), worms.widest_shown(view, worm)
    color = theme.DEGREE_COLORS[worm.degree]
    drops, lost = np.unique(found, return_counts=True)
    before = len(found) - np.cumsum(lost) + lost
    x, y = [0.0, *drops.tolist(), end], [*before.tolist(), 0, 0]
    line = {"line": {"shape": "hv", "color": color}, "fill": "tozeroy", "fillcolor": theme.fade(color, 0.15)}
    hover = [f"Rank {rank} up to width {text.number(drop)}" for rank, drop in zip(before, drops, strict=True)]
    corners = {
        "x": drops.tolist(),
        "y": before.tolist(),
        "marker": {"color": color, "size": 6},
        "hovertext": hover,
        "cliponaxis": False,
    }
    traces = [
        {"type": "scatter", "mode": "lines", "x": x, "y": y, "hoverinfo": "skip", **line},
        {"type": "scatter", "mode": "markers", "hoverinfo": "text", **corners},
    ]
    if width is not None:
        here = {
            "x": [width],
            "y": [worms.rank_at(view, worm, width)],
            "marker": {"color": theme.INK, "size": 10},
        }
        traces.append({"type": "scatter", "mode": "markers", "hoverinfo": "x+y", "cliponaxis": False, **here})
    ranks = {"title": {"text": "Rank"}, "range": [0, 1.12 * max(len(found), 1)], "fixedrange": True}
    return theme.figure(
        traces,
        lambda: {"k": np.arange(1, len(found) + 1), "maximal width": found},
        xaxis={"title": {"text": "Width"}, "range": [-0.03 * end, end], "fixedrange": True, "nticks": 5},
        yaxis=ranks | ({"dtick": 1} if len(found) <= 6 else {}),
        showlegend=False,
        meta={"note": f"Ranks above {limits.RANKS:,} are cut off." if len(found) == limits.RANKS else ""},
    )


def _panel_axes(points: np.ndarray) -> dict[str, Any]:
    """Four pairs of axes in a row, and their places in a square of four for a narrow figure."""
    axes: dict[str, Any] = {}
    narrow = {}
    for place, suffix in enumerate(_SUFFIXES):
        across, up = drawing.frame(points, 0.2).values()
        axes[f"xaxis{suffix}"] = across | {"domain": [place / 4, (place + 1) / 4], "anchor": f"y{suffix}"}
        axes[f"yaxis{suffix}"] = up | {"scaleanchor": f"x{suffix}", "anchor": f"x{suffix}"}
        row, column = divmod(place, 2)
        narrow[f"xaxis{suffix}"] = {"domain": [column / 2, (column + 1) / 2]}
        narrow[f"yaxis{suffix}"] = {"domain": [(1 - row) / 2, (2 - row) / 2]}
    return axes | {"narrow": narrow}


def _panel_nodes(view: View, part: complexes.Visible, shades: np.ndarray) -> list[Part]:
    graph, points = view.graph, positions(view.graph)
    if drawing.is_large_image(graph):
        return [drawing.pixels(points, part.present, 128, shades[part.present])]
    names = [text.label(name) for name in view.names(part.vertices)]
    size = 0.7 * drawing.node_size(min(graph.n_nodes, _PER_PANEL.nodes))
    marker = {
        "size": molecules.node_sizes(graph, part.vertices, size, 0.8),
        "color": complexes.node_colors(shades[part.vertices]),
    }
    return [
        drawing.dots(points[part.vertices], names, opacity=1, line={"width": 0}, **marker),
        *molecules.symbols(graph, points, part.vertices, molecules.symbol_size(graph, 0.8)),
    ]


def worm_corners(view: View, worm: Worm, width: float, k: int = 1) -> go.Figure:
    """The four complexes that decide a worm's rank, with the classes that survive, and what stops worm k."""
    fill = complexes.can_fill(view, len(view.module.edges))
    regions = worm_regions(view.module, worm.center, width, worm.ell, worm.shape, fill)
    classes, points = worms.surviving(view, worm, width), positions(view.graph)
    in_a, in_b = [each.in_a for each in classes], [each.in_b for each in classes]
    title = {"x": 0.5, "y": points[:, 1].max(initial=0.5) + 0.04, "yanchor": "bottom", "showarrow": False}
    traces, shapes, titles, simplified = [], [], [], False
    for place, (region, chains) in enumerate(zip(regions, (in_a, in_b, in_a, in_a), strict=True)):
        part = complexes.within(view, region, _PER_PANEL)
        simplified |= bool(part.note) or (view.cliques and not fill)
        lines, shades = complexes.skeleton(view, points, part, True), np.full(len(points), -1)
        if worm.degree == 2:
            lines += complexes.walls(points, chains)
        elif worm.degree == 1:
            lines += complexes.rings(view, points, chains, 2.5)
        else:
            for shade, ends in enumerate(classes):
                shades[chains[shade] if place < 2 else np.concatenate(ends)] = shade
        marks = _panel_nodes(view, part, shades)
        if k <= len(worms.widths(view, worm)) and worms.has_stopper(view):
            simplex, is_above = worms.stopper(view, worm, k)
            if is_above == (place == 3):
                mark = complexes.marked(points, simplex, theme.DEATH, f"Stops worm {k}", 0.7)
                marks.append(mark | {"showlegend": False})
        x, y = f"x{_SUFFIXES[place]}", f"y{_SUFFIXES[place]}"
        traces += [each | {"xaxis": x, "yaxis": y} for each in marks]
        shapes += [each | {"xref": x, "yref": y} for each in lines]
        titles.append(title | {"text": _PANELS[place], "xref": x, "yref": y})

    def table() -> Columns:
        return {
            "surviving class": range(1, len(classes) + 1),
            "in A": [slices.spell(view, worm.degree, chain) for chain in in_a],
            "in B": [slices.spell(view, worm.degree, chain) for chain in in_b],
        }

    note = "The drawings are simplified. The numbers are exact." if simplified else ""
    if len(classes) < (rank := worms.rank_at(view, worm, width)):
        note = f"{len(classes)} of the {rank:,} surviving classes are colored. {note}"
    return drawing.canvas(traces, shapes, note, table, annotations=titles, **_panel_axes(points))
