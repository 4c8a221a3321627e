"""The line on which two graphs' barcodes differ most, and those barcodes matched."""

import numpy as np
import plotly.graph_objects as go

from emp_core.analysis.sides import Comparison
from emp_core.plots import heatmaps, theme
from emp_core.plots.comparison import COLORS, NAMES, difference
from emp_core.plots.drawing import Part, notice
from emp_core.plots.tables import Columns
from emp_core.topology.matching.pairs import Matched

MOST_ROWS = 8
_LANES = (-0.15, 0.15)  # of A's and B's bars within a row


def matching_line(comparison: Comparison, degree: int = 1) -> go.Figure:
    """The line that attains the matching distance, over the difference of the Betti grids."""
    figure = difference(comparison, "betti", degree)
    if comparison.matched(degree).line.distance:
        figure.update_layout(shapes=[heatmaps.outline(comparison.matching_line(degree).ends(), closed=False)])
    return figure


def _label(matched: Matched, row: int, count: int) -> str:
    lines = [
        f"{name}: from {birth:.3g} to {death:.3g}"
        for name, (birth, death) in zip(NAMES, matched.ends[row], strict=True)
        if not np.isnan(birth)
    ]
    verdict = "Matched" if len(lines) == 2 else "Shrinks to its middle"
    copies = [f"{count:,} times"] if count > 1 else []
    return "<br>".join([f"<b>{verdict}: moves {matched.costs[row]:.3g}</b>", *lines, *copies])


def _longest_move(ends: np.ndarray) -> Part:
    """A bracket over the first row, as long as the distance."""
    if np.isnan(ends).any():
        birth, death = np.nanmax(ends, axis=0)
        start, stop = birth, (birth + death) / 2
    else:
        start, stop = ends[:, np.abs(ends[0] - ends[1]).argmax()]
    corners = np.array([[start, -0.4], [start, -0.65], [stop, -0.65], [stop, -0.4]])
    return heatmaps.outline(corners, closed=False, width=1.5)


def matched_bars(comparison: Comparison, degree: int = 1) -> go.Figure:
    """Each row is a bar of A and its partner in B, or a bar with none. Those that move most come first.

    A bar's `customdata` is its side and its row in `comparison.matched(degree)`.
    """
    matched = comparison.matched(degree)
    keys = np.nan_to_num(matched.ends, nan=-1).reshape(-1, 4).round(9)
    _, firsts, counts = np.unique(keys, axis=0, return_index=True, return_counts=True)
    shown = np.argsort(firsts)[:MOST_ROWS]
    rows, copies = firsts[shown], counts[shown]
    labels = np.array([_label(matched, row, count) for row, count in zip(rows, copies.tolist(), strict=True)])
    traces = []
    for side, (name, color, lane) in enumerate(zip(NAMES, COLORS, _LANES, strict=True)):
        places = np.flatnonzero(~np.isnan(matched.ends[rows, side, 0]))
        births, deaths = matched.ends[rows[places], side].T
        bars = {"base": births.tolist(), "x": (deaths - births).tolist(), "y": (places + lane).tolist()}
        traces.append(
            {"type": "bar", "orientation": "h", "name": name, "width": 0.3, "marker": {"color": color}}
            | {"customdata": [[side, row] for row in rows[places].tolist()]}
            | {"hovertext": labels[places].tolist(), "hoverinfo": "text", "showlegend": True, **bars}
        )

    def table() -> Columns:
        pairs, sides = np.nonzero(~np.isnan(matched.ends[:, :, 0]))
        births, deaths = matched.ends[pairs, sides].T
        bars = {"side": np.array(list(NAMES))[sides], "birth": births, "death": deaths}
        return {"row": pairs, **bars, "move": matched.costs[pairs]}

    left_out = len(matched.costs) - copies.sum()
    marks = {"tickvals": list(range(len(rows))), "ticktext": [f"×{n:,}" if n > 1 else "" for n in copies]}
    return theme.figure(
        traces,
        table,
        shapes=[_longest_move(matched.ends[0])] if matched.line.distance else [],
        annotations=[] if len(rows) else [notice(f"Neither has a {theme.DEGREE_NOUNS[degree]}")],
        xaxis={"title": {"text": "Along the line, times its weight"}, "fixedrange": True},
        yaxis={"range": [max(len(rows), 5) - 0.5, -0.8], "showgrid": False, "fixedrange": True, **marks},
        barmode="overlay",
        legend={"x": 1, "xanchor": "right"},
        meta={"note": f"{left_out:,} more move no further than these." if left_out else ""},
    )
