"""Figures of held-out results: topology beside its baselines, and predictions against the truth."""

from __future__ import annotations

import textwrap
from typing import TYPE_CHECKING, Any

import numpy as np
import plotly.graph_objects as go

from emp_core import text
from emp_core.functions.registry import parse
from emp_core.learn.conclusion import CLEAR
from emp_core.learn.metrics import Metric
from emp_core.learn.predictors import TRIVIAL, predictor
from emp_core.plots import theme
from emp_core.plots.drawing import Part

if TYPE_CHECKING:
    from emp_core.learn.validation import Validation

_MODEL = theme.CLASS_COLORS[0]
_LINE_LENGTH = 26  # of a name on an axis, in characters
_MOST_ANNOTATED = 12  # classes
_MOST_LARGE_DOTS = 500
_HELP_WIDTH = 45  # characters on a line of a hover label


def named_axis(names: list[str], lines: int = 1, **more: Any) -> Part:
    """Names at 0, 1, 2 and so on. A category axis would merge names that are cut to the same text."""

    def tick(name: str) -> str:
        if lines == 1:
            return text.label(name if len(name) <= _LINE_LENGTH else name[: _LINE_LENGTH - 1] + "…")
        return "<br>".join(
            map(text.label, textwrap.wrap(name, _LINE_LENGTH, max_lines=lines, placeholder="…"))
        )

    ticks = {"tickvals": list(range(len(names))), "ticktext": list(map(tick, names))}
    return {**ticks, "showgrid": False, "fixedrange": True, **more}


def both_names(names: list[str]) -> list[list[list[str]]]:
    """A square heatmap's `customdata`: each cell's column and row."""
    safe = list(map(text.label, names))
    return [[[column, row] for column in safe] for row in safe]


def title_of(result: Validation, name: str) -> str:
    """What a predictor of this result is called in a figure or a headline."""
    kind, _, function = name.partition(":")
    if kind == "alone" and function:
        return f"{parse(function).short_title} alone"
    if name == "model" and "best_pair" in result.outputs:
        return "All pairs together"
    if name in ("mean", "median"):  # alone, the word would read as the mean of the scores
        return f"Guessing the {name}"
    return predictor(name).title


def _score_axis(metric: Metric) -> Part:
    title = f"Held-out {metric.title}" + (" (lower is better)" if metric.sign < 0 else "")
    axis: Part = {"title": {"text": title}, "fixedrange": True}
    axis["tickformat"] = ".1~%" if metric.is_percent else ""
    if metric.for_classes:  # a wide error bar must not stretch the axis past the scores that can be
        axis["autorangeoptions"] = {"clipmin": -0.02, "clipmax": 1.02}
    return axis


def _rows_axis(names: list[str]) -> Part:
    return named_axis(names, lines=2, range=[len(names) - 0.5, -0.5])


def _values_at_the_right(values: list[str]) -> Part:
    """Layout for a column of numbers beside the rows. Plotly draws an axis only if a trace uses it."""
    axis = named_axis(values, range=[len(values) - 0.5, -0.5], overlaying="y", side="right")
    return {"yaxis2": axis | {"automargin": True, "zeroline": False}}


_ON_RIGHT_AXIS = {"type": "scatter", "x": [], "y": [], "yaxis": "y2"}


def _dots(x: Any, y: Any, errors: Any, color: str, hovers: list[str]) -> Part:
    bars = {"array": np.nan_to_num(errors), "color": theme.fade(color, 0.6), "thickness": 3, "width": 0}
    return {
        **{"type": "scatter", "mode": "markers", "x": x, "y": y, "error_x": bars},
        "marker": {"color": color, "size": 10},
        "hovertext": hovers,
        "hovertemplate": "%{hovertext}<extra></extra>",
    }


def comparison(result: Validation) -> go.Figure:
    """Does topology add anything? Each predictor's score, simplest first, with a line at topology's.

    A bar spans two paired errors to each side, so one that misses the line is a clear difference.
    """
    table, metric = result.comparison, result.task.metric
    titles = [title_of(result, name) for name in table["predictor"]]
    traces = []
    for row, (title, each) in enumerate(zip(titles, table.to_dict("records"), strict=True)):
        name = each["predictor"]
        lines = [f"<b>{text.label(title)}: {metric.show(each['score'])}</b>"]
        if name != "model":
            lines.append(f"Topology's lead: {metric.show_change(each['gain'], each['gain_error'])}")
        lines += textwrap.wrap(predictor(name).help, _HELP_WIDTH)
        color = _MODEL if name in ("model", "best_pair", "combined") else theme.NEUTRAL
        traces.append(
            _dots([each["score"]], [row], [CLEAR * each["gain_error"]], color, ["<br>".join(lines)])
        )

    rows, shapes = _rows_axis(titles), []
    own = table["predictor"].tolist().index("model")
    rows["ticktext"][own] = f"<b>{rows['ticktext'][own]}</b>"
    if not np.isnan(result.score):
        line = {"x0": result.score, "x1": result.score, "y0": 0, "y1": 1, "yref": "paper", "layer": "below"}
        shapes.append({"type": "line", "line": {"color": _MODEL, "width": 1.5}, **line})
    columns = {
        "predictor": titles,
        metric.name: table["score"],
        "standard error": table["error"],
        "lead of topology": table["gain"],
        "paired standard error of the lead": table["gain_error"],
    }
    return theme.figure(
        [*traces, _ON_RIGHT_AXIS],
        lambda: columns,
        showlegend=False,
        shapes=shapes,
        xaxis=_score_axis(metric),
        yaxis=rows,
        **_values_at_the_right(list(map(metric.show, table["score"]))),
    )


def target_scores(result: Validation) -> go.Figure:
    """Each of several targets' own score, with two standard errors to each side."""
    names, metric = result.task.names, result.task.metric
    scores, errors = np.array([(each.score, each.error) for each in map(result.of_target, names)]).T
    hovers = [
        f"{text.label(name)}: {metric.show(score)} ± {metric.show_error(error)}"
        for name, score, error in zip(names, scores, errors, strict=True)
    ]
    return theme.figure(
        [_dots(scores, np.arange(len(names)), CLEAR * errors, _MODEL, hovers), _ON_RIGHT_AXIS],
        lambda: {"target": names, metric.name: scores, "standard error": errors},
        showlegend=False,
        xaxis=_score_axis(metric),
        yaxis=_rows_axis(names),
        **_values_at_the_right(list(map(metric.show, scores))),
    )


def fold_scores(result: Validation) -> go.Figure:
    """Each fold's score as a dot, and the whole score as a bar: for topology, size and the trivial guess."""
    metric, overall = result.task.metric, result.baselines | {"model": result.score}
    names = [name for name in overall if name in (*TRIVIAL, "size_only", "model")]
    column, form = result.task.metrics.index(metric), "%{x:.1%}" if metric.is_percent else "%{x:.3~g}"
    traces = []
    for row, name in enumerate(names):
        scores, color = result.scores[name][:, column], _MODEL if name == "model" else theme.NEUTRAL
        shared = {"type": "scatter", "mode": "markers", "name": title_of(result, name)}
        dots = {
            "x": scores,
            "y": row + np.linspace(-0.22, 0.22, len(scores)),
            "customdata": np.arange(1, len(scores) + 1),
            "marker": {"color": theme.fade(color, 0.6), "size": 9},
            "hovertemplate": f"Fold %{{customdata}}: {form}<extra></extra>",
        }
        bar = {
            "x": [overall[name]],
            "y": [row],
            "marker": {"symbol": "line-ns", "size": 38, "line": {"color": color, "width": 3}},
            "hovertemplate": f"All folds: {form}<extra></extra>",
        }
        traces += [shared | dots, shared | bar]
    return theme.figure(
        traces,
        lambda: result.table.to_dict("list"),
        showlegend=False,
        xaxis=_score_axis(metric),
        yaxis=_rows_axis([title_of(result, name) for name in names]),
    )


def confusion(result: Validation) -> go.Figure:
    """Counts by true and predicted class, shaded by their share of the true class."""
    counts, names = result.confusion, list(map(str, result.classes.tolist()))
    trace = {
        "type": "heatmap",
        "z": counts / counts.sum(axis=1, keepdims=True).clip(1),
        "text": counts.astype(str).tolist(),
        "texttemplate": "%{text}" if len(names) <= _MOST_ANNOTATED else "",
        "textfont": {"color": theme.INK, "size": 15 if len(names) < 6 else 11},
        "customdata": both_names(names),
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
        xaxis=named_axis(names, title={"text": "Predicted class"}),
        yaxis=named_axis(names, title={"text": "True class"}, autorange="reversed"),
    )


def _guide(x: list[float], y: list[float]) -> Part:
    style = {"color": theme.NEUTRAL, "width": 1, "dash": "dash"}
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": style, "hoverinfo": "skip"}


def ranking_curve(result: Validation) -> go.Figure:
    """For two classes: precision against recall if that is the metric, and otherwise the ROC curve.

    The predictions of all folds are ranked together. The dashed line is chance.
    """
    positive, tested = result.target.positive, result.misses["graph"].to_numpy()
    is_member = result.truth[tested] == positive
    negated, level, sizes = np.unique(
        -result.mean_outputs[tested, positive], return_inverse=True, return_counts=True
    )
    taken, hits = np.cumsum(sizes), np.cumsum(np.bincount(level, is_member))
    thresholds, recall = -negated, hits / max(is_member.sum(), 1)
    if result.metric == "average_precision":
        across, up, x, y = "Recall", "Precision", recall, hits / taken
        chance, shape = _guide([0, 1], [is_member.mean()] * 2), "vh"
    else:
        across, up = "False positive rate", "True positive rate"
        x, y = np.r_[0, (taken - hits) / max((~is_member).sum(), 1)], np.r_[0, recall]
        thresholds, chance, shape = np.r_[np.inf, thresholds], _guide([0, 1], [0, 1]), "linear"
    curve = {
        **{"type": "scatter", "mode": "lines", "x": x, "y": y, "customdata": thresholds},
        "line": {"color": _MODEL, "width": 2, "shape": shape},
        "hovertemplate": f"From a probability of %{{customdata:.2f}}<br>{up}: %{{y:.0%}}<br>"
        f"{across}: %{{x:.0%}}<extra></extra>",
    }
    share = {"range": [-0.02, 1.02], "tickformat": ".0%", "fixedrange": True}
    return theme.figure(
        [chance, curve],
        lambda: {"least probability": thresholds, across.lower(): x, up.lower(): y},
        showlegend=False,
        xaxis={"title": {"text": across}, **share},
        yaxis={"title": {"text": up}, **share},
    )


def predicted_against_true(result: Validation) -> go.Figure:
    """Each tested graph's held-out number against its true one. The dashed line is a perfect prediction."""
    misses, name = result.misses, result.target.name
    graphs, true, predicted = (misses[each].to_numpy() for each in ("graph", "true", "predicted"))
    ends = [min(true.min(), predicted.min()), max(true.max(), predicted.max())]
    dots = {
        **{"type": "scatter", "mode": "markers", "x": true, "y": predicted, "customdata": graphs},
        "marker": {"color": theme.fade(_MODEL, 0.5), "size": 7 if len(graphs) < _MOST_LARGE_DOTS else 5},
        "hovertemplate": "Graph %{customdata}<br>True: %{x:.4~g}<br>Predicted: %{y:.4~g}<extra></extra>",
    }
    return theme.figure(
        [_guide(ends, ends), dots],
        lambda: {"graph": graphs, f"true {name}": true, f"predicted {name}": predicted},
        showlegend=False,
        xaxis={"title": {"text": text.label(f"True {name}")}},
        yaxis={"title": {"text": "Predicted"}},
    )
