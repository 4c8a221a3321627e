"""The pair finder's function by function tables, as heatmaps."""

from __future__ import annotations

from typing import TYPE_CHECKING

import plotly.graph_objects as go

from emp_core.functions.registry import parse
from emp_core.learn.metrics import METRICS
from emp_core.plots import theme
from emp_core.plots.drawing import Part
from emp_core.plots.scores import both_names, named_axis

if TYPE_CHECKING:
    import pandas as pd

    from emp_core.learn.finder.ranking import PairRanking

_MOST_NAMED_COLUMNS = 18  # more names than this would cover each other below a small heatmap


def _box(x: int, y: int) -> Part:
    corners = {"x0": x - 0.5, "x1": x + 0.5, "y0": y - 0.5, "y1": y + 0.5}
    return {"type": "rect", "line": {"color": theme.INK, "width": 2}, **corners}


def _heatmap(table: pd.DataFrame, column: str, hover: str, style: Part, marked: frozenset[str]) -> go.Figure:
    names = list(table.index)
    titles = [parse(name).short_title for name in names]
    is_crowded = len(names) > _MOST_NAMED_COLUMNS
    gap = 0 if is_crowded else 1
    trace = {
        "type": "heatmap",
        "z": table.to_numpy(),
        "customdata": both_names(titles),
        "hovertemplate": f"%{{customdata[0]}} × %{{customdata[1]}}<br><b>{hover}</b><extra></extra>",
        **{"hoverongaps": False, "xgap": gap, "ygap": gap, **style},
    }
    places = [names.index(name) for name in sorted(marked) if name in names]
    font = {"size": 11 if len(names) < 16 else 10}
    across = named_axis(titles, tickfont=font, tickangle=-50)
    if is_crowded:
        across = named_axis([], title={"text": "The same functions, in order"})

    def long_table() -> dict[str, list[object]]:
        cells = [(one, other) for one in names for other in names]
        first, second = zip(*cells, strict=True)
        return {"first": list(first), "second": list(second), column: table.to_numpy().ravel().tolist()}

    return theme.figure(
        [trace],
        long_table,
        shapes=[_box(*places), _box(*places[::-1])] if len(places) == 2 else [],
        xaxis=across,
        yaxis=named_axis(titles, tickfont=font, autorange="reversed"),
    )


def pair_scores(ranking: PairRanking, marked: frozenset[str] = frozenset()) -> go.Figure:
    """Every pair's score on the coarse grid, with the best brightest. The diagonal is each function alone."""
    metric = METRICS.get(ranking.measure)
    is_percent = metric is None or metric.is_percent
    style = {
        "colorscale": theme.VALUE_SCALE,
        "reversescale": metric is not None and metric.sign < 0,
        "colorbar": theme.COLORBAR | {"tickformat": ".0%" if is_percent else ""},
    }
    hover = f"{metric.title if metric else ranking.measure}: %{{z:{'.1%' if is_percent else '.3~g'}}}"
    return _heatmap(ranking.matrix, ranking.measure, hover, style, marked)


def correlations(ranking: PairRanking, marked: frozenset[str] = frozenset()) -> go.Figure:
    """Spearman's correlation of every two functions, for a ranking without a target."""
    assert ranking.correlations is not None
    style = {"colorscale": theme.DIFFERENCE_SCALE, "zmin": -1, "zmax": 1, "colorbar": theme.COLORBAR}
    return _heatmap(ranking.correlations, "correlation", "correlation: %{z:.2f}", style, marked)
