"""The visitor's runs so far, and what is saved of each."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any

import streamlit as st

from emp_core import text
from emp_core.export.parts import Part
from emp_core.export.runs import given_to
from emp_core.features.families import FAMILIES
from emp_core.functions.registry import title_of
from emp_core.learn.metrics import METRICS
from pages.parts.classify.runs import Run
from pages.session import runs, visitor
from pages.widgets import downloads, tables
from pages.widgets.prediction.take_home import targets_name

_SCORES = ("Score", "Size only", "Trivial guess")
_ALWAYS_SHOWN = ("Metric", *_SCORES, "First", "Second", "Features")


def given(run: Run) -> dict[str, Any]:
    """A run's settings as they are saved."""
    return asdict(run.recipe) | {"model": run.model, "trees": run.trees} | asdict(run.design)


def title(run: Run) -> str:
    return f"{targets_name(run.design.targets)} from {title_of(run.recipe.pairs[0])}"


def _row(data: str, part: Part) -> dict[str, Any]:
    run = given_to(part)
    found = {name: float("nan") if each is None else each for name, each in part.details["figures"].items()}
    extras = {"both orders": run["both_orders"], "sizes": run["sizes"]}
    used = {name for each in run["summaries"] for name in FAMILIES[each].settings}
    return {
        "Data": data,
        "Target": ", ".join(run["targets"]),
        "Split": run["split"],
        "Metric": run["metric"],
        "Score": found["score"],
        "Standard error": found["error"],
        "Size only": found["size_only"],
        "Trivial guess": found["trivial"],
        "First": run["pairs"][0][0],
        "Second": run["pairs"][0][1],
        "Features": " + ".join([*run["summaries"], *filter(extras.get, extras)]),
        "Model": run["model"],
        "Degrees": text.degrees(run["degrees"]),
        "Resolution": run["resolution"],
        "Thresholds": run["thresholds"],
        "Triangles": run["cliques"],
        "Centers": run["centers"] if "centers" in used else None,
        "Ranks": run["ranks"] if "ranks" in used else None,
        "Trees": run["trees"] if run["model"] == "forest" else None,
        "Folds": found["folds"],
        "Repeats": run["repeats"],
        "Seed": run["seed"],
        "Seconds": round(found["seconds"], 1),
    }


def _readable(row: dict[str, Any]) -> dict[str, Any]:
    """Rows may have different metrics, so each formats its own scores."""
    metric = METRICS[row["Metric"]]
    row = row | {name: metric.show(row[name]) for name in _SCORES} | {"Metric": metric.title}
    row["Score"] += f" ± {metric.show_error(row.pop('Standard error'))}"
    del row["Seconds"]
    return row


def show() -> None:
    import pandas as pd

    projects = visitor.current().work.projects()
    newest_first = [_row(projects[name].title, part) for name, part in runs.saved("classify")[::-1]]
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
