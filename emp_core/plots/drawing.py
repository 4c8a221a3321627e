"""The parts of a drawing of a graph: edges, triangles and nodes.

Edges and triangles are one SVG path each. As line traces, Plotly would make an element per edge.
Points with three coordinates give traces in a scene instead, which can be turned.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import plotly.graph_objects as go

from emp_core import text
from emp_core.data.graph import Graph
from emp_core.plots import theme
from emp_core.plots.tables import Table

Part = dict[str, Any]

MOST_NODES = 1_500
MOST_EDGES = 5_000
MOST_TRIANGLES = 3_000
MOST_NAMED_NODES = 24
_SCENE_SIZE, _SCENE_WIDTH = 0.6, 2  # in a scene, Plotly draws markers larger and lines thinner
_LETTER_PIXELS, _NARROW_PIXELS = 5.6, 180


class Budget(NamedTuple):
    """The most cells of each kind that a drawing shows."""

    nodes: int
    edges: int
    triangles: int


def is_large_image(graph: Graph) -> bool:
    return graph.kind == "image" and len(graph.coordinate_names) == 2 and graph.n_nodes > MOST_NODES


def sample(items: np.ndarray, most: int) -> np.ndarray:
    """At most `most` of these cell numbers. A cell's priority is fixed, so nested complexes look nested."""
    if len(items) <= most:
        return items
    priority = items.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    return np.sort(items[np.argpartition(priority, most)[:most]])


def simplified(**drawn_of_all: tuple[int, int | None]) -> str:
    """A note on what a drawing leaves out, from (drawn, all) counts by kind of cell. `None` is uncounted."""
    parts = [
        f"no {kind}" if whole is None else f"{some:,} of {whole:,} {kind}"
        for kind, (some, whole) in drawn_of_all.items()
        if whole is None or some < whole
    ]
    return f"Simplified drawing: {', '.join(parts)}. The numbers are exact." if parts else ""


def _path(corners: np.ndarray, close: str) -> str:
    one = "M" + "L".join(["%.4f,%.4f"] * corners.shape[1]) + close
    return (one * len(corners)) % tuple(corners.ravel().tolist())


def lines(ends: np.ndarray, color: str, width: float, dash: str = "solid") -> list[Part]:
    """Segments, from an array (segments, 2, coordinates)."""
    line = {"color": color, "width": width, "dash": dash}
    if not len(ends):
        return []
    if ends.shape[2] == 2:
        return [{"type": "path", "path": _path(ends, ""), "line": line, "layer": "below"}]
    broken = np.full((len(ends), 3, 3), None)  # a gap after each segment
    broken[:, :2] = ends.round(4)
    opacity = float(np.clip(500 / len(ends), 0.12, 1))  # so that a cycle shows through many edges
    style = {"mode": "lines", "line": line | {"width": _SCENE_WIDTH * width}, "opacity": opacity}
    return [dots(broken.reshape(-1, 3)) | style]


def areas(corners: np.ndarray, color: str) -> list[Part]:
    """The union of convex polygons, from an array (polygons, corners, 2), or triangles in space."""
    if not len(corners):
        return []
    if corners.shape[2] == 3:
        points, positions = np.unique(corners.reshape(-1, 3).round(4), axis=0, return_inverse=True)
        mesh = dict(zip("xyzijk", [*points.T.tolist(), *positions.reshape(-1, 3).T.tolist()], strict=True))
        opacity = float(np.clip(60 / len(corners), 0.02, 0.25))
        return [{"type": "mesh3d", **mesh, "color": theme.NEUTRAL, "opacity": opacity, "hoverinfo": "skip"}]
    first, second = corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
    clockwise = first[:, 0] * second[:, 1] < first[:, 1] * second[:, 0]
    # Overlapping polygons of opposite orientation would cancel.
    path = _path(np.where(clockwise[:, None, None], corners[:, ::-1], corners), "Z")
    fill = {"fillcolor": color, "fillrule": "nonzero", "line": {"width": 0}}
    return [{"type": "path", "path": path, "layer": "below", **fill}]


def sides(corners: np.ndarray) -> np.ndarray:
    """The segments around triangles, each once."""
    return np.unique(corners[:, [[0, 1], [1, 2], [0, 2]]].reshape(-1, 2, corners.shape[2]), axis=0)


def surface(corners: np.ndarray, color: str) -> list[Part]:
    """Triangles that stand out, from an array (triangles, 3, coordinates). Few enough get their sides too."""
    faces = areas(corners, theme.fade(color, 0.3))
    if corners.shape[2] == 3:
        faces = [face | {"color": color, "opacity": 0.45, "flatshading": True} for face in faces]
    ends = sides(corners if len(corners) <= MOST_TRIANGLES else corners[:0])
    return faces + lines(ends, color, edge_width(len(ends)))


def scatter(points: np.ndarray) -> Part:
    """A trace's type and coordinates, from one point or from rows of them."""
    columns = np.atleast_2d(points if points.dtype == object else points.round(4)).T.tolist()
    return {
        "type": "scatter" if len(columns) == 2 else "scatter3d",
        **dict(zip("xyz", columns, strict=False)),
    }


def dots(points: np.ndarray, hover: Sequence[str] | None = None, **marker: Any) -> Part:
    """Markers, with hover text that is already safe."""
    trace = {**scatter(points), "mode": "markers", "marker": marker, "showlegend": False}
    if trace["type"] == "scatter3d" and "size" in marker:
        trace["marker"] = marker | {"size": _SCENE_SIZE * marker["size"]}
    return trace | ({"hoverinfo": "skip"} if hover is None else {"hoverinfo": "text", "hovertext": hover})


def raster(points: np.ndarray, values: np.ndarray, most: int) -> Part:
    """An image's nodes as a heatmap of at most `most` pixels a side. NaN leaves a pixel empty."""
    (xs, columns), (ys, rows) = (np.unique(each, return_inverse=True) for each in points.T)
    image, step = np.full((len(ys), len(xs)), np.nan, np.float32), -(-max(len(xs), len(ys)) // most)
    image[rows, columns] = values
    return {
        "type": "heatmap",
        "x": xs[::step],
        "y": ys[::step],
        "z": image[::step, ::step],
        "hoverinfo": "skip",
    }


def pixels(points: np.ndarray, present: np.ndarray, most: int, shades: np.ndarray | int = 0) -> Part:
    """The pixels that are in, each in a shade of H0, or gray for -1."""
    palette = [theme.fade(theme.NEUTRAL, 0.5), *(theme.fade(shade, 0.7) for shade in theme.DEGREE_SHADES[0])]
    values = np.full(len(points), np.nan)
    values[present] = np.where(np.less(shades, 0), 0, 1 + np.mod(shades, len(palette) - 1))
    scale = list(zip(np.linspace(0, 1, len(palette)).tolist(), palette, strict=True))
    colors = {"colorscale": scale, "zmin": 0, "zmax": len(palette) - 1, "showscale": False}
    return raster(points, values, most) | colors


def _captions(graph: Graph, nodes: np.ndarray) -> list[str]:
    return [str(graph.captions[node])[:18] for node in nodes] if len(nodes) <= MOST_NAMED_NODES else []


def names(graph: Graph, points: np.ndarray, nodes: np.ndarray) -> list[Part]:
    """The nodes' names above them, if they are few enough to read."""
    labels = list(map(text.label, _captions(graph, nodes)))
    style: Part = {
        "mode": "markers+text",
        "textposition": "top center",
        "textfont": {"size": 11, "shadow": "auto"},
    }
    if points.shape[1] == 2:
        style["cliponaxis"] = False
    else:
        style["textfont"] = {"size": 11}
    return [dots(points[nodes], size=10, opacity=0) | style | {"text": labels}] if labels else []


def named_frame(graph: Graph, points: np.ndarray, nodes: np.ndarray) -> dict[str, Part]:
    """`frame`, with a margin for the `names` that would stick out at the sides of a narrow figure."""
    if points.shape[1] == 3:
        return _scene(points)
    nodes = np.arange(graph.n_nodes) if graph.n_nodes <= MOST_NAMED_NODES else nodes
    halves = [_LETTER_PIXELS * len(name) / 2 for name in _captions(graph, nodes)]
    across = points[nodes[: len(halves)], 0]
    left, right = (np.max(halves - _NARROW_PIXELS * (gap + 0.07), initial=2) for gap in (across, 1 - across))
    return frame(points) | {"margin": {"l": float(left), "r": float(right), "t": 2, "b": 2}}


def _scene(points: np.ndarray) -> dict[str, Part]:
    """A box that holds these points, with equal scales. It is seen as the flat drawings are, but tilted."""
    low, high = points.min(axis=0) - 0.03, points.max(axis=0) + 0.03
    scene: Part = {
        f"{name}axis": {"visible": False, "showspikes": False, "range": [start, end]}
        for name, start, end in zip("xyz", low.tolist(), high.tolist(), strict=True)
    }
    scene |= {
        "aspectmode": "manual",
        "aspectratio": dict(zip("xyz", (high - low).tolist(), strict=True)),
        "camera": {"eye": {"x": 0, "y": -0.8, "z": 1.25}, "up": {"x": 0, "y": 0, "z": 1}},
        "dragmode": "orbit",
    }
    return {"scene": scene}


def notice(words: str) -> Part:
    """An annotation in the middle of a figure."""
    return {"text": words, "xref": "paper", "yref": "paper", "x": 0.5, "y": 0.5, "showarrow": False}


def node_size(n_nodes: int) -> float:
    return float(np.clip(60 / np.sqrt(max(n_nodes, 1)), 3, 11))


def edge_width(n_edges: int) -> float:
    return float(np.clip(16 / np.sqrt(max(n_edges, 1)), 0.4, 1.8))


def frame(points: np.ndarray, above: float = 0.08) -> dict[str, Part]:
    """Hidden axes that hold these points, with equal scales and a margin."""
    low, high = (points.min(axis=0), points.max(axis=0)) if len(points) else (np.zeros(2), np.ones(2))
    return {
        "xaxis": {"visible": False, "range": [low[0] - 0.07, high[0] + 0.07]},
        "yaxis": {"visible": False, "range": [low[1] - 0.05, high[1] + above], "scaleanchor": "x"},
    }


def canvas(
    traces: Sequence[Part], shapes: Sequence[Part], note: str = "", table: Table | None = None, **layout: Any
) -> go.Figure:
    """A figure without axes: of the unit square, unless a `frame` is among the layout.

    `narrow` in the layout holds changes to its parts, which the dashboard makes on a phone.
    """
    defaults = {"margin": {"l": 2, "r": 2, "t": 2, "b": 2}, **frame(np.eye(2))}
    if "scene" in layout:  # there, edges and triangles are traces too
        traces, shapes, note = [*shapes, *traces], [], f"Drag to turn it. {note}"
        del defaults["xaxis"], defaults["yaxis"]
    meta = {"note": note, "narrow": layout.pop("narrow", {})}
    return theme.figure(traces, table, **defaults | layout, shapes=shapes, meta=meta)
