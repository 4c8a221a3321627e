"""EMP surfaces as heatmaps and in three dimensions."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from emp_core import text
from emp_core.analysis import spelling
from emp_core.analysis.surfaces import surface_features, surface_values
from emp_core.analysis.view import View
from emp_core.features.summaries import SUMMARIES
from emp_core.plots import heatmaps, theme
from emp_core.plots.drawing import Part
from emp_core.plots.heatmaps import Ruler
from emp_core.plots.tables import Columns, Table


def surface(
    view: View,
    summary: str = "betti",
    degree: int = 1,
    level: int = 1,
    relief: bool = False,
    row: int | None = None,
) -> go.Figure:
    """Each row summarizes the barcode of one slice. `relief` draws it in 3-D, and `row` is marked."""
    values = surface_values(view, summary, degree, level)
    across, title = surface_features(view, summary).positions, SUMMARIES[summary].title
    slices = heatmaps.rulers(view)[0]
    x_axis, y_axis = Ruler.of(view.functions[1], across).axis(), slices.axis(prefix="Slice: ")
    places = [f"{view.functions[1].title}: {value}" for value in spelling.exactly(view.functions[1], across)]
    if summary == "image":
        x_axis = Ruler.plain("Pixels of the image, from short bars to long ones", _count(across)).axis()
        places = [f"Pixel {pixel}, born at {place}" for pixel, place in enumerate(places, 1)]
    places = [text.label(place) for place in places]
    held = [text.label(view.bound(0, index)) for index in range(view.shape[0])]
    trace = {
        "x": heatmaps.middles(len(across)),
        "y": heatmaps.middles(view.shape[0]),
        "z": values,
        "hoverinfo": "text",  # on a 3-D surface, a hover template would read these transposed
        "text": [
            [
                f"<b>{title}: {value:.6g}</b><br>{bound}<br>{place}"
                for value, place in zip(line, places, strict=True)
            ]
            for line, bound in zip(values.tolist(), held, strict=True)
        ],
    }

    def table() -> Columns:
        if summary == "image":
            return _image_table(view, degree, range(view.shape[0]))
        name = f"H{degree} {summary}" if level == 1 else f"H{degree} {summary} level {level}"
        return {
            f"slice: {view.functions[0].name}": np.repeat(view.axes[0], len(across)),
            f"sweep: {view.functions[1].name}": np.tile(across, view.shape[0]),
            name: values.ravel(),
        }

    if relief:
        return _relief(trace, degree, row, [x_axis, y_axis], table)
    trace |= {"type": "heatmap", **heatmaps.shading(degree, values.max(), SUMMARIES[summary].counts)}
    trace |= {"x": heatmaps.borders(len(across)), "y": heatmaps.borders(view.shape[0])}
    shapes = [] if row is None else [heatmaps.box((0, row), (1, view.shape[0]))]
    return theme.figure([trace], table, shapes=shapes, xaxis=x_axis, yaxis=y_axis)


def persistence_image(view: View, degree: int, row: int) -> go.Figure:
    """One row of the `image` surface, folded back into its square of births and lengths."""
    (births, lengths), values = _pixel_centers(view), surface_values(view, "image", degree, 1)
    side = len(births)
    trace = {"type": "heatmap", "name": f"H{degree} image", "x": births, "y": lengths}
    trace |= {"z": values[row].reshape(side, side), **heatmaps.shading(degree, values.max(), whole=False)}
    trace |= {"hovertemplate": "<b>%{z:.4~g}</b><br>Birth %{x:.4~g}, length %{y:.4~g}<extra></extra>"}
    across = {"title": {"text": "Birth"}, "autorange": "reversed" if view.functions[1].descending else True}
    return theme.figure(
        [trace | {"showscale": False}],
        lambda: _image_table(view, degree, [row]),
        xaxis=across,
        yaxis={"title": {"text": "Length"}},
    )


def _pixel_centers(view: View) -> tuple[np.ndarray, np.ndarray]:
    """The births across a persistence image, and the lengths up it."""
    features = surface_features(view, "image")
    births = features.positions[: features.pixels]
    return births, np.abs(births - view.axes[1][0])


def _image_table(view: View, degree: int, rows: Sequence[int]) -> Columns:
    births, lengths = _pixel_centers(view)
    held, lengths, births = np.meshgrid(view.axes[0][rows], lengths, births, indexing="ij")
    slicing, swept = (function.name for function in view.functions)
    return {
        f"slice: {slicing}": held.ravel(),
        f"birth: {swept}": births.ravel(),
        f"length: {swept}": lengths.ravel(),
        f"H{degree} image": surface_values(view, "image", degree, 1)[rows].ravel(),
    }


def _count(values: np.ndarray) -> np.ndarray:
    return np.arange(1, len(values) + 1)


def _relief(trace: Part, degree: int, row: int | None, axes: list[Part], table: Table) -> go.Figure:
    x, y, z = trace["x"], trace["y"], trace["z"]
    traces: list[Part] = [
        trace | {"type": "surface", "colorscale": theme.SOLID_SCALES[degree], "showscale": False}
    ]
    for dimension, name in enumerate("yx"):
        if z.shape[dimension] == 1:  # a surface needs two lines to span
            wide = {key: np.repeat(traces[0][key], 2, axis=dimension).tolist() for key in ("z", "text")}
            traces[0] |= wide | {name: np.array([0.0, 1.0])}
    if row is not None:
        ridge = {"x": x, "y": np.full(len(x), y[row]), "z": z[row], "line": {"color": theme.INK, "width": 6}}
        traces.append({"type": "scatter3d", "mode": "lines", "hoverinfo": "skip", **ridge})
    scene: Part = {
        f"{name}axis": {key: axis[key] for key in ("title", "tickvals", "ticktext")}
        for name, axis in zip("xy", axes, strict=True)
    }
    scene |= {
        "zaxis": {"title": {"text": ""}},
        "aspectmode": "manual",
        "aspectratio": {"x": 1.2, "y": 1.2, "z": 0.55},
    }
    scene |= {"camera": {"eye": {"x": -1.15, "y": -1.65, "z": 0.85}, "center": {"x": 0, "y": 0, "z": -0.3}}}
    return theme.figure(traces, table, scene=scene, showlegend=False, margin={"l": 0, "r": 0, "t": 0, "b": 0})
