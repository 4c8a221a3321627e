"""A small, quick drawing of a graph, to know it by."""

from typing import NamedTuple

import numpy as np
import plotly.graph_objects as go

from emp_core.data.graph import Graph, is_numeric
from emp_core.functions import weights
from emp_core.plots import drawing, molecules, theme
from emp_core.plots.drawing import Part
from emp_core.plots.layout import positions

_MOST_LAID_OUT = 3_000  # nodes; a layout of more takes seconds
_MOST_EDGES = 1_500
_EDGES_A_NODE = 2  # of a dense weighted graph, in which all edges together would show nothing
_LINE = theme.fade(theme.NEUTRAL, 0.8)


def _shown_edges(graph: Graph) -> tuple[np.ndarray, str]:
    values, most = graph.edge_attributes.get("weight"), _EDGES_A_NODE * graph.n_nodes
    if values is not None and is_numeric(values) and weights.is_dense(graph) and graph.n_edges > most:
        is_short = weights.holds_distances(graph) and not weights.holds_similarities(graph)
        edges = np.argsort(values if is_short else -values, kind="stable")[:most]
        return edges, f"The {most:,} {'shortest' if is_short else 'strongest'} of {graph.n_edges:,} edges."
    edges = drawing.sample(np.arange(graph.n_edges), _MOST_EDGES)
    return edges, f"{len(edges):,} of {graph.n_edges:,} edges." if len(edges) < graph.n_edges else ""


class Sketch(NamedTuple):
    traces: list[Part]
    shapes: list[Part]
    note: str = ""


def sketch(graph: Graph, corner: tuple[float, float] = (0, 0), scale: float = 1.0) -> Sketch:
    """In the unit square that starts at `corner`. `scale` is that of markers and lines."""
    if graph.kind == "graph" and graph.n_nodes > _MOST_LAID_OUT:
        return Sketch([], [], "Too large for a preview.")
    points = positions(graph) + corner
    if graph.kind == "image" and len(graph.coordinate_names) == 2 and "intensity" in graph.node_attributes:
        image = drawing.raster(points, graph.node_attributes["intensity"], 128)
        return Sketch([image | {"colorscale": "Greys", "showscale": False}], [])
    nodes = drawing.sample(np.arange(graph.n_nodes), drawing.MOST_NODES)
    edges, note = _shown_edges(graph)
    width = scale * drawing.edge_width(len(edges))
    shapes = drawing.lines(points[graph.edge_index[edges]], _LINE, width)
    shapes += molecules.bond_marks(graph, points, graph.edge_index[edges], _LINE, width)
    sizes = molecules.node_sizes(graph, nodes, 0.8 * scale * drawing.node_size(len(nodes)), scale)
    traces = [drawing.dots(points[nodes], size=sizes, color=theme.NEUTRAL, opacity=1, line={"width": 0})]
    return Sketch(
        traces + molecules.symbols(graph, points, nodes, molecules.symbol_size(graph, scale)), shapes, note
    )


def thumbnail(graph: Graph) -> go.Figure:
    """A dense weighted graph shows only its strongest edges."""
    return drawing.canvas(*sketch(graph, scale=0.75))
