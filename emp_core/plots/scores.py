"""Figures of held-out results, and of the pair finder's tables."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import plotly.graph_objects as go

from emp_core import text
from emp_core.functions.registry import parse
from emp_core.learn.defaults import BASELINES
from emp_core.plots import theme

if TYPE_CHECKING:
    import pandas as pd

    from emp_core.learn.finder.ranking import PairRanking
    from emp_core.learn.validation import Validation

_MODEL = theme.CLASS_COLORS[0]
_LONGEST_NAME = 22
_MOST_ANNOTATED = 12  # classes


def _named_axis(names: list[str], **more: Any) -> dict[str, Any]:
    """Names at 0, 1, 2 and so on. A category axis would merge names that are cut to the same text."""
    short = [name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…" for name in names]
    ticks = {"tickvals": list(range(len(names))), "ticktext": list(map(text.label, short))}
    return {**ticks, "showgrid": False, "fixedrange": True, **more}


def _both_names(names: list[str]) -> list[list[list[str]]]:
    """A square heatmap's `customdata`: each cell's column and row."""
    safe = list(map(text.label, names))
    return [[[column, row] for column in safe] for row in safe]


def fold_scores(result: Validation) -> go.Figure:
    """Each fold's accuracy as a dot, and the mean as a bar, for the model and both baselines."""
    titles = {"model": "These features", **BASELINES}
    traces = []
    for row, (name, title) in enumerate(titles.items()):
        accuracies, color = result.scores[name][:, 0], _MODEL if name == "model" else theme.NEUTRAL
        shared = {"type": "scatter", "mode": "markers", "name": title}
        dots: dict[str, Any] = {"x": accuracies, "y": row + np.linspace(-0.22, 0.22, len(accuracies))}
        dots |= {
            "customdata": np.arange(1, len(accuracies) + 1),
            "marker": {"color": theme.fade(color, 0.6), "size": 9},
        }
        bar = {"symbol": "line-ns", "size": 38, "line": {"color": color, "width": 3}}
        traces += [
            shared | dots | {"hovertemplate": "Fold %{customdata}: %{x:.1%}<extra></extra>"},
            shared
            | {
                "x": [accuracies.mean()],
                "y": [row],
                "marker": bar,
                "hovertemplate": "Mean: %{x:.1%}<extra></extra>",
            },
        ]
    return theme.figure(
        traces,
        lambda: result.table.to_dict("list"),
        showlegend=False,
        xaxis={"title": {"text": "Held-out accuracy"}, "tickformat": ".0%", "fixedrange": True},
        yaxis=_named_axis(list(titles.values()), range=[2.5, -0.5]),
    )


def confusion(result: Validation) -> go.Figure:
    """Counts by true and predicted class, shaded by their share of the true class."""
    counts, names = result.confusion, list(map(str, result.classes.tolist()))
    trace = {
        "type": "heatmap",
        "z": counts / counts.sum(axis=1, keepdims=True),
        "text": counts.astype(str).tolist(),
        "texttemplate": "%{text}" * (len(names) <= _MOST_ANNOTATED),
        "textfont": {"color": theme.INK, "size": 15 if len(names) < 6 else 11},
        "customdata": _both_names(names),
        "hovertemplate": "%{customdata[1]}, predicted %{customdata[0]}: %{text} (%{z:.0%})<extra></extra>",
        "colorscale": [(0, theme.fade(theme.NEUTRAL, 0.08)), (1, theme.fade(_MODEL, 0.7))],
        **{"zmin": 0, "zmax": 1, "showscale": False, "xgap": 2, "ygap": 2},
    }
    return theme.figure(
        [trace],
        lambda: {
            "true": np.repeat(names, len(names)),
            "predicted": names * len(names),
            "count": counts.ravel(),
        },
        xaxis=_named_axis(names, title={"text": "Predicted class"}),
        yaxis=_named_axis(names, title={"text": "True class"}, autorange="reversed"),
    )


def _function_heatmap(
    table: pd.DataFrame, value: str, style: dict[str, Any], marked: frozenset[str]
) -> go.Figure:
    names = list(table.index)
    titles = [parse(name).short_title for name in names]
    trace = {
        "type": "heatmap",
        "z": table.to_numpy(),
        "customdata": _both_names(titles),
        "hovertemplate": f"%{{customdata[0]}} × %{{customdata[1]}}<br><b>{value}</b><extra></extra>",
        **{"hoverongaps": False, "xgap": 1, "ygap": 1, **style},
    }
    places = [names.index(name) for name in sorted(marked) if name in names]
    boxes = [
        {
            "type": "rect",
            "x0": x - 0.5,
            "x1": x + 0.5,
            "y0": y - 0.5,
            "y1": y + 0.5,
            "line": {"color": theme.INK, "width": 2},
        }
        for x, y in ([places, places[::-1]] if len(places) == 2 else [])
    ]
    font = {"size": 11 if len(names) < 16 else 9}
    return theme.figure(
        [trace],
        lambda: {"function": names, **table.to_dict("list")},
        shapes=boxes,
        xaxis=_named_axis(titles, tickfont=font, tickangle=-50),
        yaxis=_named_axis(titles, tickfont=font, autorange="reversed"),
    )


def pair_scores(ranking: PairRanking, marked: frozenset[str] = frozenset()) -> go.Figure:
    """Every pair's score on the coarse grid. With labels, the diagonal has each function alone."""
    style = {"colorscale": theme.VALUE_SCALE, "colorbar": theme.COLORBAR | {"tickformat": ".0%"}}
    return _function_heatmap(ranking.matrix, f"{ranking.measure.capitalize()}: %{{z:.1%}}", style, marked)


def correlations(ranking: PairRanking, marked: frozenset[str] = frozenset()) -> go.Figure:
    """Spearman's correlation of every two functions, for a ranking without labels."""
    assert ranking.correlations is not None
    style = {"colorscale": theme.DIFFERENCE_SCALE, "zmin": -1, "zmax": 1, "colorbar": theme.COLORBAR}
    return _function_heatmap(ranking.correlations, "Correlation: %{z:.2f}", style, marked)
