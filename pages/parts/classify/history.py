"""The visitor's runs so far."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import streamlit as st

from emp_core import text
from emp_core.features.families import FAMILIES
from emp_core.learn.metrics import METRICS
from emp_core.learn.predictors import TRIVIAL
from pages.parts.classify.runs import Run
from pages.session import visitor
from pages.session.source import Source
from pages.widgets import downloads
from pages.widgets.prediction import tables

if TYPE_CHECKING:
    from emp_core.learn.evaluation import Evaluation

KEPT_RUNS = 100
_SCORES = ("Score", "Size only", "Trivial guess")
_ALWAYS_SHOWN = ("Metric", *_SCORES, "First", "Second", "Features")

Rows = dict[Run, dict[str, Any]]


def rows() -> Rows:
    return visitor.current().kept.setdefault("classifications", {})


def record(kept: Rows, source: Source, run: Run, result: Evaluation) -> None:
    """On the job's thread, so that a run that ends while another page is open is listed too."""
    recipe, features = run.recipe, list(run.recipe.summaries)
    if recipe.both_orders:
        features.append("both orders")
    if recipe.sizes:
        features.append("sizes")
    used = {name for each in recipe.summaries for name in FAMILIES[each].settings}
    kept[run] = {
        "Data": source.title,
        "Target": ", ".join(run.design.targets),
        "Split": run.design.split,
        "Metric": result.metric,
        "Score": result.score,
        "Standard error": result.error,
        "Size only": result.baselines["size_only"],
        "Trivial guess": next(score for name, score in result.baselines.items() if name in TRIVIAL),
        "First": recipe.pairs[0][0],
        "Second": recipe.pairs[0][1],
        "Features": " + ".join(features),
        "Model": run.model,
        "Degrees": text.degrees(recipe.degrees),
        "Resolution": recipe.resolution,
        "Thresholds": recipe.thresholds,
        "Triangles": recipe.cliques,
        "Centers": recipe.centers if "centers" in used else None,
        "Ranks": recipe.ranks if "ranks" in used else None,
        "Trees": run.trees if run.model == "forest" else None,
        "Folds": result.folds,
        "Repeats": result.repeats,
        "Seed": result.seed,
        "Seconds": round(result.seconds, 1),
    }
    for old in list(kept)[:-KEPT_RUNS]:
        del kept[old]


def _readable(row: dict[str, Any]) -> dict[str, Any]:
    """Rows may have different metrics, so each formats its own scores."""
    metric = METRICS[row["Metric"]]
    row = row | {name: metric.show(row[name]) for name in _SCORES} | {"Metric": metric.title}
    row["Score"] += f" ± {metric.show_error(row.pop('Standard error'))}"
    del row["Seconds"]
    return row


def show() -> None:
    import pandas as pd

    newest_first = list(rows().values())[::-1]
    table = pd.DataFrame(map(_readable, newest_first))
    shown = [name for name in table if name in _ALWAYS_SHOWN or table[name].nunique() > 1]
    tables.show(table[shown], "runs", column_config={"Target": st.column_config.TextColumn(width=110)})
    with st.container(horizontal=True, vertical_alignment="center"):
        content, help = (
            text.to_csv(pd.DataFrame(newest_first)),
            "Every setting, with percentages as fractions.",
        )
        downloads.button("Runs (CSV)", content, "classify_runs.csv", help)
        st.caption(
            "Newest first, with the settings that differ. The best of many runs is optimistic: Find pairs "
            "allows for the choosing."
        )
