"""The graphs that a model got most wrong, each one click from its bifiltration."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
import streamlit as st

from emp_core.data.dataset import Dataset
from pages.widgets import tables

WORST = 50


def _show(
    data: Dataset,
    graphs: np.ndarray,
    values: dict[str, np.ndarray],
    on_graph: Callable[[int], None],
    key: str,
) -> None:
    import pandas as pd

    names = [data[graph].name for graph in graphs.tolist()]
    columns = {"Graph": graphs, **values, "Nodes": data.sizes[graphs, 0], "Name": names}
    if all(name.isdigit() or not name for name in names):
        del columns["Name"]
    formats = {
        name: st.column_config.NumberColumn(format="%.3g" if np.abs(each).max() < 1000 else "%.0f")
        for name, each in values.items()
        if each.dtype.kind == "f"
    }
    table = pd.DataFrame(columns)
    tables.show(table, key, lambda row: on_graph(int(graphs[row])), column_config=formats, height=288)


def misclassified(truth: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    """Both hold class positions, which are negative where there is no label or no prediction."""
    return np.flatnonzero((predicted != truth) & (predicted >= 0) & (truth >= 0))


def show_classes(
    data: Dataset,
    classes: np.ndarray,
    truth: np.ndarray,
    predicted: np.ndarray,
    model: str,
    on_graph: Callable[[int], None],
) -> None:
    wrong, tested = misclassified(truth, predicted), ((predicted >= 0) & (truth >= 0)).sum()
    st.markdown(f"**Misclassified: {len(wrong):,} of {tested:,}**, held out, by {model}")
    if len(wrong):
        names = classes.astype(str)
        values = {"Class": names[truth[wrong]], "Predicted": names[predicted[wrong]]}
        _show(data, wrong, values, on_graph, "misclassified")


def show_numbers(
    data: Dataset, truth: np.ndarray, predicted: np.ndarray, model: str, on_graph: Callable[[int], None]
) -> None:
    misses = predicted - truth
    tested = np.flatnonzero(~np.isnan(misses))
    worst = tested[np.argsort(-np.abs(misses[tested]), kind="stable")[:WORST]]
    st.markdown(f"**The {len(worst)} worst misses** of {len(tested):,}, held out, by {model}")
    values = {"True": truth[worst], "Predicted": predicted[worst], "Miss": misses[worst]}
    _show(data, worst, values, on_graph, "worst-misses")
