"""The map of a collection, and what sets one graph apart on it."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from emp_core import text
from emp_core.analysis.graph_map import GraphMap
from emp_core.errors import InputError, check_whole
from emp_core.functions.registry import parse
from emp_core.plots import drawing, heatmaps, points, theme
from emp_core.plots.drawing import Part
from emp_core.plots.heatmaps import Ruler
from emp_core.plots.tables import Columns
from emp_core.plots.thumbnails import sketch

MEASURES = ("unusualness", "cluster", "nodes", "edges")  # colors beside the table's columns, which come first
_TILE = np.array([1.25, 1.5])  # a drawing in the unit square, with room for its caption


def _coloring(atlas: GraphMap, name: str, clusters: int | None) -> points.Coloring:
    data = atlas.data
    if name in data.columns or name not in MEASURES:
        return points.column_coloring(data, name)
    if name == "cluster":
        return points.coloring_of(name, atlas.clusters(clusters).labels, as_classes=True)
    measured = {"unusualness": atlas.unusualness, "nodes": data.sizes[:, 0], "edges": data.sizes[:, 1]}
    return points.coloring_of(name, measured[name], as_classes=False)


def _ring(x: float, y: float, radius: int = 9) -> Part:
    size = {
        "xsizemode": "pixel",
        "ysizemode": "pixel",
        "x0": -radius,
        "x1": radius,
        "y0": -radius,
        "y1": radius,
    }
    return {"type": "circle", "xanchor": x, "yanchor": y, **size, "line": {"color": theme.INK, "width": 2}}


def collection_map(
    atlas: GraphMap,
    color: str | None = None,
    graph: int | None = None,
    selected: Sequence[int] = (),
    clusters: int | None = None,
) -> go.Figure:
    """A point for each graph, with a ring round `graph`. If some are `selected`, the others are pale.

    `color` is a column of the table, by default the labels, or else one of `MEASURES`.
    `clusters` is their number, for the color "cluster".
    """
    coloring = _coloring(atlas, color or atlas.data.label_column or MEASURES[0], clusters)
    traces = points.traces(atlas.positions, coloring)
    for trace in traces if len(selected) else ():
        trace["selectedpoints"] = np.flatnonzero(np.isin(trace["customdata"], selected)).tolist()
    if graph is not None:
        check_whole("graph", graph, 0, len(atlas.data) - 1)

    def table() -> Columns:
        shown = coloring.values if coloring.name == "cluster" else atlas.data.columns.get(coloring.name)
        rows = atlas.table.sort_index().reset_index()
        if shown is not None:
            rows.insert(1, coloring.name, shown, allow_duplicates=True)
        return rows

    return points.figure(
        traces,
        table,
        [f"{share:.0%} of the variance" for share in atlas.shares],
        shapes=[] if graph is None else [_ring(*atlas.positions[graph].tolist())],
        dragmode="lasso",
        meta={"note": " ".join(filter(None, [*atlas.notes, coloring.note]))},
    )


def typical_graphs(atlas: GraphMap, clusters: int | None = None) -> go.Figure:
    """Each cluster's typical graph, in a frame of the cluster's color."""
    found = atlas.clusters(clusters)
    numbers = np.arange(len(found.typical))
    across = len(numbers) if len(numbers) < 4 else -(-len(numbers) // 2)
    corners = np.column_stack([numbers % across, -(numbers // across)]) * _TILE
    traces: list[Part] = []
    shapes: list[Part] = []
    for cluster, (x, y) in enumerate(corners.tolist()):
        drawn = sketch(atlas.data[found.typical[cluster]], (x, y), scale=0.75 if len(numbers) < 4 else 0.55)
        line = {"color": theme.CLASS_COLORS[cluster], "width": 2}
        frame = {"type": "rect", "x0": x - 0.08, "x1": x + 1.08, "y0": y - 0.08, "y1": y + 1.08, "line": line}
        traces, shapes = traces + drawn.traces, [*shapes, *drawn.shapes, frame]
    captions = [f"<b>{number}</b>: {text.count(size, 'graph')}" for number, size in enumerate(found.sizes)]
    hover = [f"Graph {graph} is typical of cluster {number}" for number, graph in enumerate(found.typical)]
    traces.append(drawing.dots(corners + np.array([0.5, 1.22])) | {"mode": "text", "text": captions})
    traces.append(drawing.dots(corners + 0.5, hover, opacity=0) | {"customdata": numbers.tolist()})
    table = {"cluster": numbers, "graphs": found.sizes, "typical": found.typical, "apart": found.is_apart}
    bounds = drawing.frame(np.concatenate([corners - 0.05, corners + np.array([1.05, 1.28])]))
    return drawing.canvas(traces, shapes, "", lambda: table, hoverdistance=60, **bounds)


def unusual_cells(atlas: GraphMap, graph: int, degree: int) -> go.Figure:
    """A graph against the graphs most like it. The cell in which it differs most has a ring."""
    places, departure = atlas.places, atlas.departure(graph)
    if degree not in places.degrees:
        raise InputError(f"These features have {text.degrees(places.degrees)}, and no degree {degree!r}.")
    layer = places.degrees.index(degree)
    own, peers, gaps = (surfaces[layer] for surfaces in departure)
    across, up = map(Ruler.of, map(parse, places.grid.functions), places.axes)
    style = heatmaps.diverging(departure.gaps)
    style["colorbar"] = theme.COLORBAR | {
        "tickvals": [0.9 * style["zmin"], 0.9 * style["zmax"]],
        "ticktext": ["less", "more"],
    }
    cells = heatmaps.trace(gaps, "%{customdata[2]:.3~g} here, %{customdata[3]:.3~g} in its peers", across, up)
    cells["customdata"] = np.dstack([cells["customdata"], own.T, peers.T])
    odd_layer, i, j = map(int, atlas.odd_place(graph))

    def table() -> Columns:
        numbers = {
            places.layer_names[layer]: own,
            "mean of its peers": peers,
            "difference of square roots": gaps,
        }
        return heatmaps.columns(across, up) | {name: each.ravel() for name, each in numbers.items()}

    ring = _ring((i + 0.5) / gaps.shape[0], (j + 0.5) / gaps.shape[1], radius=6)
    rings = [ring] if odd_layer == layer and gaps.any() else []
    return theme.figure([cells | style], table, xaxis=across.axis(3), yaxis=up.axis(), shapes=rings)
