"""Heatmaps of Betti numbers, with the bigraded Betti numbers on request."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from emp_core.analysis.cells import bigraded_counts
from emp_core.analysis.slices import Line
from emp_core.analysis.view import Cell, View
from emp_core.plots import heatmaps, theme
from emp_core.plots.drawing import Part
from emp_core.plots.heatmaps import box, outline, rulers
from emp_core.plots.tables import Columns

# name: what it means, color, marker, and where in its cell the marker sits
BIGRADED = {
    "Generators": ("a class is born", theme.BIRTH, "circle", (0.28, 0.28)),
    "Relations": ("a class dies, or two merge", theme.DEATH, "x", (0.5, 0.5)),
    "Second syzygies": ("two relations overlap", theme.SYZYGY, "diamond", (0.72, 0.72)),
}
_RIM = {"color": theme.INK, "width": 0.5}


def betti_trace(view: View, degree: int, beyond: float | None = None) -> Part:
    """The Betti grid on the unit square, and its constant extension up to `beyond`."""
    more = [] if beyond is None else [beyond]
    betti = np.pad(view.betti(degree), (0, len(more)), "edge")
    across, up = (each.at(np.pad(range(len(each.values)), (0, len(more)), "edge")) for each in rulers(view))
    x, y = (np.append(heatmaps.borders(size), more) for size in view.shape)
    cells = heatmaps.trace(betti, f"{theme.DEGREE_PLURALS[degree].capitalize()}: %{{z}}", across, up)
    return cells | {"name": f"betti {degree}", "x": x, "y": y} | heatmaps.shading(degree, betti.max(), True)


def betti_columns(view: View, degree: int) -> dict[str, np.ndarray]:
    return heatmaps.columns(*rulers(view)) | {f"betti {degree}": view.betti(degree).ravel()}


def _bigraded_traces(view: View, degree: int) -> list[Part]:
    all_counts, traces = bigraded_counts(view, degree), []
    across, up = rulers(view)
    smallest = float(np.clip(170 / max(view.shape), 4.5, 11))
    for counts, (name, (meaning, color, symbol, place)) in zip(all_counts, BIGRADED.items(), strict=True):
        cells, amounts = np.argwhere(counts), counts[counts > 0]
        x, y = ((cells + place) / view.shape).T
        sizes = smallest * (1 + 0.9 * np.log(amounts) / np.log(max(all_counts.max(), 4)))
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": name,
                "x": x,
                "y": y,
                "customdata": np.column_stack(
                    [across.hovered[cells[:, 0]], up.hovered[cells[:, 1]], amounts]
                ),
                "hovertemplate": heatmaps.hover(f"{name}: %{{customdata[2]}} ({meaning})", across, up),
                "marker": {"color": color, "symbol": symbol, "size": sizes, "opacity": 1, "line": _RIM},
                "cliponaxis": False,
            }
        )
    return traces


def _key(counts: np.ndarray) -> Part:
    """The marks and their totals."""
    entries = [
        f'<span style="color:{color}">{glyph}</span> {name.removeprefix("Second ").lower()} {count.sum():,}'
        for count, glyph, (name, (_, color, _, _)) in zip(counts, "●✖◆", BIGRADED.items(), strict=True)
    ]
    return {"annotations": [heatmaps.key("   ".join(entries))], "margin": {"t": 26}}


def betti_heatmap(
    view: View, degree: int = 1, bigraded: bool = False, cells: Sequence[Cell] = (), line: Line | None = None
) -> go.Figure:
    """The number of components, cycles or cavities in every cell. `cells` and `line` are marked on it."""
    traces = [betti_trace(view, degree)]
    if bigraded:
        traces[0]["opacity"] = 0.6
        traces += _bigraded_traces(view, degree)
    shapes = [box(cell, view.shape) for cell in cells] + ([outline(line.ends(), False)] if line else [])

    def table() -> Columns:
        counts = zip(BIGRADED, bigraded_counts(view, degree), strict=True) if bigraded else ()
        return betti_columns(view, degree) | {name.lower(): count.ravel() for name, count in counts}

    key = _key(bigraded_counts(view, degree)) if bigraded else {}
    return theme.figure(traces, table, shapes=shapes, showlegend=False, **heatmaps.axes(view), **key)
