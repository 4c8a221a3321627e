"""The numbers behind a figure."""

from __future__ import annotations

import html
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

Columns = Mapping[str, Any]
Table = Callable[[], Columns]


def figure_table(figure: go.Figure) -> pd.DataFrame:
    """The table that the figure was made with, or else every trace's points under the axes' titles."""
    if table := getattr(figure, "_table", None):
        return pd.DataFrame(table())
    tables = [pd.DataFrame({"series": trace.name or "", **_columns(trace)}) for trace in figure.data]
    titles = {name: figure.layout[f"{name}axis"].title.text for name in "xy"}
    named = {name: html.unescape(title) for name, title in titles.items() if title}
    return pd.concat(tables, ignore_index=True).rename(columns=named) if tables else pd.DataFrame()


def _columns(trace: Any) -> dict[str, Any]:
    arrays = {name: np.asarray(trace[name]) for name in "xyz" if name in trace and trace[name] is not None}
    if "z" not in arrays or arrays["z"].ndim < 2:
        return arrays or {"x": np.empty(0)}
    rows, columns = np.indices(arrays["z"].shape).reshape(2, -1)
    return {
        "x": arrays["x"][columns] if "x" in arrays else columns,
        "y": arrays["y"][rows] if "y" in arrays else rows,
        "z": arrays["z"].ravel(),
    }
