"""The signed barcode over a Betti heatmap. Each rectangle is drawn as its diagonal."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import plotly.graph_objects as go

from emp_core import text
from emp_core.analysis import ranks
from emp_core.analysis.view import Cell, View
from emp_core.plots import drawing, heatmaps, theme
from emp_core.plots.betti import betti_trace
from emp_core.plots.drawing import Part
from emp_core.plots.tables import Columns
from emp_core.topology.signed import SignedBarcode

MOST_BARS = 150
_LISTED = 8  # in a hover label


class Sign(NamedTuple):
    name: str
    color: str
    dash: str


POSITIVE, NEGATIVE = Sign("positive", theme.BIRTH, "solid"), Sign("negative", theme.DEATH, "4px,3px")


def segments(view: View, bars: SignedBarcode) -> dict[Sign, np.ndarray]:
    """(bars, 2, 2) in the unit square, of the first `MOST_BARS`."""
    ends, weights = np.stack(bars[:2], axis=1)[:MOST_BARS] / view.shape, bars.weights[:MOST_BARS]
    return {POSITIVE: ends[weights > 0], NEGATIVE: ends[weights < 0]}


def _lines(view: View, bars: SignedBarcode, width: float, opacity: float) -> list[Part]:
    return [
        shape | {"layer": "above", "opacity": opacity}
        for sign, ends in segments(view, bars).items()
        for shape in drawing.lines(ends, sign.color, width, sign.dash)
    ]


def _births(view: View, bars: SignedBarcode) -> Part:
    """A dot at each birth, which tells of the bars that start there."""

    def death(cell: list[int]) -> str:
        bounds = [view.bound(axis, index) for axis, index in enumerate(cell) if index < view.shape[axis]]
        return f"dies at {' or '.join(bounds)}" if bounds else "never dies"

    lines: dict[Cell, list[str]] = {}
    for (i, j), end, weight in zip(*(each[:MOST_BARS].tolist() for each in bars), strict=True):
        lines.setdefault((i, j), []).append(
            text.label(f"{'+' if weight > 0 else '−'}{abs(weight)} {death(end)}")
        )
    hover = []
    for cell, own in lines.items():
        listed = own if len(own) <= _LISTED else [*own[:_LISTED], "…"]
        hover.append("<br>".join([f"<b>Born at {text.label(view.describe(cell))}</b>", *listed]))
    places = np.reshape(list(lines), (-1, 2)) / view.shape
    return drawing.dots(places, hover, size=3, color=theme.INK, opacity=0.5) | {"cliponaxis": False}


def _table(view: View, bars: SignedBarcode) -> Columns:
    table = {}
    for end, cells in (("birth", bars.births), ("death", bars.deaths)):
        for axis, (order, function) in enumerate(zip(("first", "second"), view.functions, strict=True)):
            values = np.append(view.axes[axis], np.inf * function.sign)
            table[f"{order}: {function.name} at {end}"] = values[cells[:, axis]]
    return table | {"weight": bars.weights}


def signed_bars(view: View, degree: int = 1, cells: Sequence[Cell] = (), boxes: bool = False) -> go.Figure:
    """With two `cells`, the bars that add up to their rank stand out. `boxes` shades the rectangles too."""
    bars = ranks.signed_bars(view, degree)
    shapes = _lines(view, bars, 1.2, float(np.clip(4 / np.sqrt(len(bars.weights) + 1), 0.38, 0.9)))
    if boxes:
        for sign, ends in segments(view, bars).items():
            for corners in ends[:, [[0, 0], [1, 0], [1, 1], [0, 1]], [0, 1]]:
                shapes += drawing.areas(corners[None], theme.fade(sign.color, 0.2))
    if len(cells) == 2 and (ordered := ranks.in_order(*cells)):
        shapes += _lines(view, ranks.bars_across(view, degree, *ordered), 3, 1)
    key = [
        f'<span style="color:{sign.color}">{glyph}</span> {total:,} {sign.name}'
        for sign, glyph, total in zip((POSITIVE, NEGATIVE), "━╍", ranks.totals(bars), strict=True)
    ]
    is_cut = len(bars.weights) > MOST_BARS
    return theme.figure(
        [
            betti_trace(view, degree) | {"opacity": 0 if boxes else 0.4, "showscale": not boxes},
            _births(view, bars),
        ],
        lambda: _table(view, bars),
        shapes=shapes + [heatmaps.box(cell, view.shape) for cell in cells],
        annotations=[heatmaps.key("   ".join(key))],
        margin={"t": 26},
        showlegend=False,
        meta={"note": f"The {MOST_BARS} largest of {len(bars.weights):,} rectangles." if is_cut else ""},
        **heatmaps.axes(view),
    )
