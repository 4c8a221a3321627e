"""A whole graph, colored by a function."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.colors import sample_colorscale

from emp_core import text
from emp_core.analysis import spelling
from emp_core.data.dataset import Dataset, as_dataset
from emp_core.functions.registry import Named, parse
from emp_core.functions.values import function_values
from emp_core.plots import drawing, molecules, theme
from emp_core.plots.layout import turnable_positions

_EDGE_SHADES = 12


def graph_values(graph: Any, function: Named | None = None) -> go.Figure:
    """The graph with a node or an edge function as its colors. Hovering gives names and values."""
    graph = as_dataset([graph])[0]
    function = parse(function, Dataset([graph])).name if function else None
    domain = parse(function).domain if function else None
    points = turnable_positions(graph)
    if function and domain == "node" and graph.kind == "image" and len(graph.coordinate_names) == 2:
        image = drawing.raster(points, function_values(graph, parse(function).base), 512)
        image |= {"colorscale": theme.VALUE_SCALE, "colorbar": theme.COLORBAR, "hoverinfo": "z"}
        return drawing.canvas([image], [], "", lambda: _table(graph, function))
    nodes = drawing.sample(np.arange(graph.n_nodes), drawing.MOST_NODES)
    edges = drawing.sample(np.arange(graph.n_edges), drawing.MOST_EDGES)
    ends = points[graph.edge_index[edges]]
    width, size = drawing.edge_width(len(edges)), drawing.node_size(len(nodes))
    names = [text.label(graph.captions[node]) for node in nodes]
    shapes = drawing.lines(ends, theme.fade(theme.NEUTRAL, 0.6), width)
    sizes = molecules.node_sizes(graph, nodes, size)
    traces = [drawing.dots(points[nodes], names, size=sizes, color=theme.NEUTRAL, opacity=1)]

    if function and domain in ("node", "edge"):
        base = parse(function).base
        values = function_values(graph, base)
        low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
        scale = {"colorscale": theme.VALUE_SCALE, "cmin": low, "cmax": high, "colorbar": theme.COLORBAR}
        marks = np.linspace(low, high, 4).tolist()
        if spelling.dates(parse(base), marks):
            scale["colorbar"] = theme.COLORBAR | theme.ticks(marks, marks, function=parse(base))
        if domain == "node":
            hover = _with_values(names, base, values[nodes])
            outline = {"color": theme.NEUTRAL, "width": 1 if len(nodes) < 200 else 0.6}
            colors = values[nodes].tolist()
            sizes = molecules.node_sizes(graph, nodes, size + 2)
            traces = [
                drawing.dots(points[nodes], hover, size=sizes, color=colors, line=outline, opacity=1, **scale)
            ]
        else:
            shades = np.rint((values[edges] - low) / ((high - low) or 1) * (_EDGE_SHADES - 1))
            shapes = []
            for shade, color in enumerate(sample_colorscale(theme.VALUE_SCALE, _EDGE_SHADES)):
                shapes += drawing.lines(ends[shades == shade], color, 1.6 * width)
            labeled = drawing.sample(edges, drawing.MOST_NODES)
            pairs = graph.edge_index[labeled]
            names = [text.label(f"{graph.captions[u]} – {graph.captions[v]}") for u, v in pairs]
            hover, colors = _with_values(names, base, values[labeled]), values[labeled].tolist()
            traces.append(drawing.dots(points[pairs].mean(axis=1), hover, opacity=0, color=colors, **scale))

    note = drawing.simplified(nodes=(len(nodes), graph.n_nodes), edges=(len(edges), graph.n_edges))
    if molecules.is_molecule(graph):
        shapes += molecules.bond_marks(graph, points, graph.edge_index, theme.fade(theme.NEUTRAL, 0.6), width)
        traces += molecules.symbols(graph, points, nodes, molecules.symbol_size(graph))
    else:
        traces += drawing.names(graph, points, nodes)
    return drawing.canvas(
        traces, shapes, note, lambda: _table(graph, function), **drawing.named_frame(graph, points, nodes)
    )


def _table(graph: Any, function: str | None = None) -> pd.DataFrame:
    """The numbers behind `graph_values`: one row per node, or per edge."""
    graph = as_dataset([graph])[0]
    domain = parse(function).domain if function else None
    if domain == "node" or graph.n_edges == 0:
        table = pd.DataFrame({"node": list(graph.nodes)})
    else:
        table = pd.DataFrame(graph.edges, columns=["source", "target"])
    if function and (domain == "node" or (domain == "edge" and graph.n_edges)):
        table[parse(function).base] = function_values(graph, parse(function).base)
    return table


def _with_values(names: list[str], function: str, values: np.ndarray) -> list[str]:
    title, spelled = text.label(function), spelling.exactly(parse(function), values)
    return [f"<b>{name}</b><br>{title}: {value}" for name, value in zip(names, spelled, strict=True)]
