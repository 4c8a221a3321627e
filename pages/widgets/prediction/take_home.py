"""Downloads of the features, of their fitted grid, and of the script that repeats a run."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import streamlit as st

from emp_core import text
from emp_core.functions.registry import parse
from emp_core.learn.recipes import Recipe
from pages.session.source import Source
from pages.widgets.downloads import button, file_name

if TYPE_CHECKING:
    from emp_core.export.tables import FeatureTable
    from emp_core.learn.evaluation import Evaluation
    from emp_core.learn.finder.ranking import PairRanking


def name_of(recipe: Recipe) -> str:
    """The features in a file's name, such as `degree x jaccard betti H0+H1`."""
    functions = [parse(name) for name in recipe.pairs[0]]
    pair = " x ".join(each.short_title + (" desc" if each.descending else "") for each in functions)
    return f"{pair} {' '.join(recipe.summaries)} {text.degrees(recipe.degrees)}"


def targets_name(targets: Sequence[str]) -> str:
    """What is predicted, in a file's name."""
    return f"{len(targets)} targets" if len(targets) > 1 else "".join(targets)


def _table(source: Source, recipe: Recipe) -> FeatureTable:
    from emp_core.export.tables import feature_table

    return feature_table(source.data, recipe.transformers())


def _feature_file(source: Source, recipe: Recipe, target: str | None, suffix: str) -> bytes:
    table = _table(source, recipe)
    if target is not None:
        table = replace(table, labels=source.data.columns[target])
    return table.to_bytes(suffix)


def feature_buttons(source: Source, recipe: Recipe, targets: tuple[str, ...]) -> None:
    """The files are made only when they are asked for."""
    title, target = f"{source.title} {name_of(recipe)}", next(iter(targets), None)
    helps = {
        "csv": "One row per graph, with the target as its label. A column's name gives its degree, summary "
        "and thresholds.",
        "npz": "For numpy.load: the arrays features, columns, graphs and labels.",
    }
    for suffix, help in helps.items():
        content = partial(_feature_file, source, recipe, target, suffix)
        button(f"Features ({suffix.upper()})", content, file_name(title, f"features.{suffix}"), help)
    help = "These features' thresholds. With them, `emp features --grid` gives other files the same columns."
    button("Fitted grid", lambda: _table(source, recipe).grid.to_bytes(), file_name(title, "grid.emp"), help)


def script_of(source: Source, result: Evaluation | PairRanking) -> str:
    return result.script(*source.files, sample=source.sample_key, **source.options)


def script_button(script: str, name: str) -> None:
    button("Script", script, name, "Python that repeats this run, with its target, split and baselines.")


def show_script(source: Source, script: str, about: str = "") -> None:
    where = (
        "wherever emp-explorer is installed" if source.sample_key else "in the folder that holds your files"
    )
    st.caption(f"{about} Run the script {where}.")
    st.code(script, "python")
