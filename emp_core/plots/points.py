"""A point for each graph, colored by a column. Every map of a collection is drawn with this."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from emp_core import text
from emp_core.data.dataset import Dataset
from emp_core.data.readers.dates import as_dates
from emp_core.errors import InputError
from emp_core.learn import targets
from emp_core.plots import theme
from emp_core.plots.drawing import Part
from emp_core.plots.tables import Table

MISSING = -1
MOST_CLASSES = 2 * len(theme.CLASS_COLORS)  # as circles, and then as diamonds
_SVG_POINTS = 5_000
_GRAY = theme.fade(theme.NEUTRAL, 0.55)


class Coloring(NamedTuple):
    """`values` has each graph's number or NaN; or with `classes`, its position in them or MISSING."""

    name: str
    values: np.ndarray
    classes: Sequence[str] | None = None
    note: str = ""
    is_time: bool = False  # whether the numbers are known to be Unix times

    @property
    def is_known(self) -> np.ndarray:
        return np.isfinite(self.values) if self.classes is None else self.values != MISSING


def _trace(positions: np.ndarray, graphs: np.ndarray, about: str, **marker: object) -> Part:
    return {
        "type": "scatter" if len(positions) <= _SVG_POINTS else "scattergl",
        "mode": "markers",
        "x": positions[graphs, 0],
        "y": positions[graphs, 1],
        "customdata": graphs.astype(np.int32),
        "hovertemplate": f"Graph %{{customdata}}<br>{about}<extra></extra>",
        "marker": {"size": 8 if len(positions) < 500 else 5 if len(positions) < 5_000 else 3, **marker},
        "showlegend": False,
    }


def _by_class(positions: np.ndarray, coloring: Coloring, is_crossed: np.ndarray) -> list[Part]:
    traces = []
    for position, label in enumerate(map(text.label, coloring.classes or ())):
        turn, shade = divmod(position, len(theme.CLASS_COLORS))
        color, about = theme.fade(theme.CLASS_COLORS[shade], 0.75), f"{text.label(coloring.name)}: {label}"
        plain, crossed = (
            np.flatnonzero((coloring.values == position) & each) for each in (~is_crossed, is_crossed)
        )
        legend = {"name": label, "legendgroup": str(position)}
        dots = _trace(positions, plain, about, color=color, symbol="diamond" if turn % 2 else "circle")
        traces.append(dots | legend | {"showlegend": True})
        if len(crossed):
            crosses = _trace(positions, crossed, f"{about}, misclassified", color=color, symbol="x")
            crosses["marker"]["size"] += 2
            traces.append(crosses | legend)
    return traces


def _by_number(positions: np.ndarray, coloring: Coloring) -> list[Part]:
    graphs = np.flatnonzero(coloring.is_known)
    values, name = coloring.values[graphs], text.label(coloring.name)
    low, high = np.quantile(values, [0.01, 0.99], method="nearest")  # one huge value would pale all others
    low, high = (float(low), float(high)) if low < high else (float(values.min()), float(values.max()))
    scale: Part = {"colorscale": theme.VALUE_SCALE, "cmin": low, "cmax": high, "colorbar": theme.COLORBAR}
    spelled = partial(as_dates, "time" if coloring.is_time else coloring.name)
    dates = spelled(values)
    if dates and (ends := spelled(np.array([low, high]))):
        scale["colorbar"] = theme.COLORBAR | {"tickvals": [low, high], "ticktext": [day[:10] for day in ends]}
    about = f"{name}: %{{text}}" if dates else f"{name}: %{{marker.color:.4~g}}"
    trace = _trace(positions, graphs, about, color=values, opacity=0.85, **scale)
    return [trace | {"text": dates} if dates else trace]


def traces(
    positions: np.ndarray, coloring: Coloring, crossed: Sequence[int] | np.ndarray = (), gaps: bool = True
) -> list[Part]:
    """With `gaps`, graphs that lack a value are gray. `crossed` graphs of a class are crosses."""
    unknown, made = np.flatnonzero(~coloring.is_known), []
    if gaps and len(unknown):
        gray = _trace(positions, unknown, f"{text.label(coloring.name)}: missing", color=_GRAY)
        made.append(gray | {"name": "missing", "showlegend": True})
    if coloring.classes is not None:
        return made + _by_class(positions, coloring, np.isin(np.arange(len(positions)), crossed))
    return made + _by_number(positions, coloring)


def figure(
    made: Sequence[Part], table: Table, titles: Sequence[str] = ("", ""), **layout: object
) -> go.Figure:
    """With equal scales, so that distances are true."""
    across, up = ({"showticklabels": False, "showgrid": False, "title": {"text": each}} for each in titles)
    up |= {"scaleanchor": "x"}
    return theme.figure(made, table, xaxis=across, yaxis=up, legend={"itemsizing": "constant"}, **layout)


def _as_classes(name: str, values: pd.Series) -> Coloring:
    sizes = values.value_counts()
    sizes = sizes[sorted(sizes.index, key=lambda value: (isinstance(value, str), value))]
    note = ""
    if len(sizes) > MOST_CLASSES:
        shown = sizes.nlargest(len(theme.CLASS_COLORS) - 1)
        note = f"{name} has {len(sizes):,} different values, so only the {len(shown)} commonest have a color."
        sizes = shown
    elif len(sizes) == 1:
        note = f"{name} has only one value, so it tells no graphs apart."
    positions = sizes.index.get_indexer(values)
    is_other = (positions == MISSING) & values.notna().to_numpy()
    positions[is_other] = len(sizes)
    names = [text.number(each, 12) if isinstance(each, float) else str(each) for each in sizes.index]
    return Coloring(name, positions, [*names, "others"] if is_other.any() else names, note)


def coloring_of(name: str, column: np.ndarray, as_classes: bool) -> Coloring:
    """Of any column. Its note explains gaps, a single value, or too many names."""
    values = pd.Series(column).infer_objects()
    if values.dtype.kind == "M":
        seconds = (values - pd.Timestamp(0, tz=values.dt.tz)).dt.total_seconds()
        return coloring_of(name, seconds.to_numpy(), as_classes=False)._replace(is_time=True)
    is_numeric = values.dtype.kind in "iuf"
    values = values.where(np.isfinite(values) if is_numeric else values != "")
    if as_classes or not is_numeric or values.nunique() < 2:
        coloring = _as_classes(name, values)
    else:
        coloring = Coloring(name, values.to_numpy(float))
    if missing := int(values.isna().sum()):
        gaps = f"{name} is missing for {text.count(missing, 'graph')}, in gray."
        return coloring._replace(note=f"{coloring.note} {gaps}".strip())
    return coloring


def column_coloring(data: Dataset, name: str) -> Coloring:
    """Numbers are classes where they would be as a target."""
    column, are_classes = targets.column(data, name), False
    with suppress(InputError):  # what cannot be predicted can still be shown
        are_classes = targets.read_target(data, name)[0].classes is not None
    return coloring_of(name, column, are_classes)
