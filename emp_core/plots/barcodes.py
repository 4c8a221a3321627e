"""The barcode and the persistence diagram along a line, with all degrees together."""

import textwrap
from functools import partial

import numpy as np
import plotly.graph_objects as go

from emp_core import text
from emp_core.analysis import spelling
from emp_core.analysis.slices import Bar, Line, Row, Slice, endless, moment, slice_of, story
from emp_core.analysis.summands import bar_summands
from emp_core.analysis.view import View
from emp_core.plots import drafts, theme
from emp_core.plots.drawing import Part, notice
from emp_core.plots.summands import color_of
from emp_core.plots.tables import Columns

MOST_BARS = 40  # per degree
_MOST_PALE_BARS = 6  # beside a degree that is colored by its summands
_HOVER_LETTERS = 32  # on a line, so that a label fits a figure as narrow as a phone


def _wrapped(*sentences: str) -> str:
    return "<br>".join(text.label(line) for each in sentences for line in textwrap.wrap(each, _HOVER_LETTERS))


def _stories(view: View, along: Line | Row, degree: int, bars: np.ndarray) -> list[str]:
    return [_wrapped(*story(view, along, (degree, index))) for index in bars.tolist()]


def _lives(view: View, along: Line | Row, degree: int, spans: np.ndarray, counts: np.ndarray) -> list[str]:
    """A label for each point of a diagram."""
    moments = [moment(view, along, step) for step in range(len(slice_of(view, along).cells))]
    births = [_wrapped(f"Born at {each}") for each in moments]
    late = ["Dies after the line leaves the grid", endless(view, along, degree)]
    deaths = [_wrapped(each) for each in [*(f"Dies at {each}" for each in moments), *late]]
    return [
        f"<b>{text.count(count, theme.DEGREE_NOUNS[degree])}</b><br>{births[birth]}<br>{deaths[death]}"
        for (birth, death), count in zip(spans.tolist(), counts.tolist(), strict=True)
    ]


def _colors(
    view: View, along: Line | Row, degree: int, bars: np.ndarray, summands: int | None
) -> str | list[str]:
    """Their degree's color, unless one degree is colored by its summands. The others are then pale."""
    if degree == summands:
        return [color_of(number) for number in bar_summands(view, along, degree)[bars].tolist()]
    color = theme.DEGREE_COLORS[degree]
    return color if summands is None else theme.fade(color, 0.25)


def _round_values(start: float, end: float) -> list[float]:
    """A few round numbers between two values. Plotly's own would run on past the end of the sweep."""
    low, high = sorted((start, end))
    steps = 10 ** np.floor(np.log10((high - low) / 5)) * np.array([1, 2, 5, 10])
    step = steps[steps >= (high - low) / 5.01][0]
    return [float(f"{step * i:.15g}") for i in np.arange(np.ceil(low / step), np.floor(high / step) + 1)]


def _axis(view: View, along: Line | Row, title: str, overhang: float, between: str = "<br>") -> Part:
    """An axis over the slice, labeled with the thresholds that change along it."""
    cut = slice_of(view, along)
    start, end = cut.scale[[0, -1]]
    moving = np.flatnonzero(along.direction).tolist()
    axis = {"range": [start - 0.03 * (end - start), end + overhang * (end - start)], "fixedrange": True}
    has_dates = any(spelling.dates(view.functions[i], view.axes[i]) for i in moving)
    if cut.scale is cut.values and not has_dates:
        return axis | {
            "title": {"text": title or text.label(view.title(1))},
            "tickvals": _round_values(start, end),
        }
    count = 2 if has_dates else 4
    places = start + (end - start) * (np.arange(count) + 0.5) / count
    if cut.scale is cut.values:
        values = [spelling.briefly(view.functions[1], places)]
    else:
        cells = np.array(cut.cells)[cut.steps(places)]
        values = [spelling.briefly(view.functions[i], view.axes[i][cells[:, i]]) for i in moving]
    title = title or "<br>".join(text.label(view.title(i)) for i in moving)
    labels = [between.join(pair) for pair in zip(*values, strict=True)]
    return axis | {"title": {"text": title}, "tickvals": places, "ticktext": labels, "tickangle": 0}


def _table(view: View, along: Line | Row, cut: Slice) -> Columns:
    """Every bar: its ends on the figure's axis, the thresholds there, and its simplices."""
    degrees = range(len(cut.barcodes))
    spans = np.concatenate([cut.spans(degree) for degree in degrees])
    ends = np.concatenate([bars.intervals for bars in cut.barcodes])
    if cut.values is not None:
        ends = np.where(np.isinf(ends), np.inf * view.functions[1].sign, cut.values[spans])
    table = {"degree": np.repeat(degrees, [len(bars) for bars in cut.barcodes])}
    table |= {"birth": ends[:, 0], "death": ends[:, 1]}
    for axis, order in enumerate(("first", "second")):
        values = np.append(view.axes[axis][[cell[axis] for cell in cut.cells]], np.nan)[spans]
        name = f"{order}: {view.functions[axis].name}"
        table |= {f"{name} at birth": values[:, 0], f"{name} at death": values[:, 1]}
    return table | {
        "created by": [view.simplex(cell) for bars in cut.barcodes for cell in bars.creators],
        "killed by": [
            view.simplex(cell) if cell[0] >= 0 else "" for bars in cut.barcodes for cell in bars.killers
        ],
    }


def barcode(
    view: View,
    along: Line | Row,
    bar: Bar | None = None,
    step: int | None = None,
    cavities: bool = False,
    summands: int | None = None,
) -> go.Figure:
    """One bar per class, from its birth to its death, with an arrow if it never dies.

    `bar` is outlined, and `step` is marked by a dotted line. A bar's `customdata` names it.
    `cavities` adds H2, and the bars of the degree `summands` take their summands' colors.
    """
    cut = slice_of(view, along, cavities)
    traces, shapes, middles, labels, notes, top = [], [], [], [], [], 0.0
    most = [MOST_BARS if summands in (None, degree) else _MOST_PALE_BARS for degree in range(3)]
    total = sum(map(min, map(len, cut.barcodes), most))
    for degree in range(len(cut.barcodes)):
        ranked = cut.ranked(degree)
        drawn = ranked[: most[degree]]
        if len(drawn) < len(ranked):
            notes.append(f"{len(drawn)} of {len(ranked):,} in {theme.DEGREE_NAMES[degree]}")
        if not len(drawn):
            continue
        births, deaths = cut.scale[cut.spans(degree)[drawn]].T
        rows = top + np.arange(len(drawn))
        is_endless = np.isinf(cut.barcodes[degree].deaths[drawn])
        chosen = [bar == (degree, index) for index in drawn]
        bars = [[degree, index] for index in drawn.tolist()]
        traces.append(
            {
                "type": "bar",
                "orientation": "h",
                "name": theme.DEGREE_NAMES[degree],
                "base": births.tolist(),
                "x": (deaths - births).tolist(),
                "y": rows.tolist(),
                "width": 0.62,
                "marker": {
                    "color": _colors(view, along, degree, drawn, summands),
                    "line": {"color": theme.INK, "width": [2 if each else 0 for each in chosen]},
                },
                "customdata": bars,
                "hoverinfo": "skip",
            }
        )
        color = _colors(view, along, degree, drawn[is_endless], summands)
        arrow = {"symbol": "triangle-right", "color": color, "size": float(np.clip(200 / total, 5, 12))}
        tips = {"x": deaths[is_endless] + 0.012 * (cut.scale[-1] - cut.scale[0]), "y": rows[is_endless]}
        traces.append({"type": "scatter", "mode": "markers", "marker": arrow, "hoverinfo": "skip", **tips})
        # With one unseen point a row, all in one column, the nearest point is that of the pointer's row.
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "x": np.full(len(rows), cut.scale[0]),
                "y": rows,
                "marker": {"color": theme.DEGREE_COLORS[degree], "opacity": 0},
                "customdata": bars,
                "hovertext": drafts.labels(partial(_stories, view, along, degree, drawn)),
                "hoverinfo": "text",
            }
        )
        middles.append(rows.mean())
        labels.append(theme.DEGREE_NAMES[degree])
        top += len(drawn) + 1
    if step is not None:  # just past the threshold, so that it crosses only the bars that are alive
        at = cut.scale[step : step + 2] @ [0.9, 0.1]
        dotted = {"color": theme.INK, "width": 1.2, "dash": "dot"}
        shapes.append({"type": "line", "x0": at, "x1": at, "y0": 0, "y1": 1, "yref": "paper", "line": dotted})
    rows_axis = {"range": [max(top - 1, 9), -1], "tickvals": middles, "ticktext": labels, "showgrid": False}
    return theme.figure(
        traces,
        lambda: _table(view, along, cut),
        shapes=shapes,
        annotations=[] if traces else [notice("The complex is empty here")],
        xaxis=_axis(view, along, "", 0.05),
        yaxis=rows_axis | {"fixedrange": True, "tickfont": {"size": 14}},
        barmode="overlay",
        hoverdistance=-1,  # the whole row answers, however thin or short its bar
        showlegend=False,
        meta={"note": f"The longest bars: {', '.join(notes)}." if notes else ""},
    )


def diagram(
    view: View, along: Line | Row, bar: Bar | None = None, cavities: bool = False, summands: int | None = None
) -> go.Figure:
    """One point per bar, at its birth and death. A larger point stands for several bars."""
    cut = slice_of(view, along, cavities)
    start, end = cut.scale[[0, -1]]
    never = end + 0.12 * (end - start)
    heights, traces = np.append(cut.scale, never), []
    for degree in range(len(cut.barcodes)):
        ranked, spans = cut.ranked(degree), cut.spans(degree)
        spans[np.isinf(cut.barcodes[degree].deaths), 1] = len(cut.scale)
        points, first, counts = np.unique(spans[ranked], axis=0, return_index=True, return_counts=True)
        chosen = (points == spans[bar[1]]).all(axis=1) if bar and bar[0] == degree else np.zeros(len(points))
        color = _colors(view, along, degree, ranked[first], summands)
        marker: Part = {"color": color, "symbol": ("circle", "diamond", "square")[degree], "opacity": 0.8}
        marker |= {
            "size": ((4.5 if len(points) > 60 else 7) + 1.6 * np.log2(counts)).tolist(),
            "line": {"color": theme.INK, "width": np.where(chosen, 2.0, 0.0)},
        }
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": theme.DEGREE_NAMES[degree],
                "x": heights[points[:, 0]].tolist(),
                "y": heights[points[:, 1]].tolist(),
                "marker": marker,
                "customdata": [[degree, index] for index in ranked[first].tolist()],
                "hovertext": drafts.labels(partial(_lives, view, along, degree, points, counts)),
                "hoverinfo": "text",
                "cliponaxis": False,
            }
        )
    guide = {
        "type": "line",
        "layer": "below",
        "x0": start,
        "x1": end,
        "line": {"color": theme.NEUTRAL, "width": 1},
    }
    infinity = {
        "text": "never dies",
        "x": start,
        "y": never,
        "xanchor": "left",
        "yanchor": "bottom",
        "yshift": 4,
    }
    return theme.figure(
        traces,
        lambda: _table(view, along, cut),
        shapes=[guide | {"y0": start, "y1": end}, guide | {"y0": never, "y1": never, "opacity": 0.5}],
        annotations=[infinity | {"showarrow": False, "font": {"size": 11, "color": theme.NEUTRAL}}],
        xaxis=_axis(view, along, "Birth", 0.03),
        yaxis=_axis(view, along, "Death", 0.28, ", "),
        legend={"x": 1, "xanchor": "right", "y": 0.02, "orientation": "v"},
    )
