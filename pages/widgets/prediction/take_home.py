"""Downloads of the features and of the script that repeats a run."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import streamlit as st

from emp_core.learn.recipes import Recipe
from pages.session.source import Source
from pages.widgets.downloads import button, file_name

if TYPE_CHECKING:
    from emp_core.learn.classification import Classification
    from emp_core.learn.finder.ranking import PairRanking


def _feature_file(source: Source, recipe: Recipe, suffix: str) -> bytes:
    from emp_core.export.tables import feature_table

    return feature_table(source.data, recipe.transformers()).to_bytes(suffix)


def feature_buttons(source: Source, recipe: Recipe) -> None:
    """The files are made only when they are asked for."""
    helps = {
        "csv": "One row per graph. A column's name gives its degree, summary and thresholds.",
        "npz": "For numpy.load: the arrays features, columns, graphs and labels.",
    }
    for suffix, help in helps.items():
        content = partial(_feature_file, source, recipe, suffix)
        button(f"Features ({suffix.upper()})", content, file_name(source.title, f"features.{suffix}"), help)


def script_of(source: Source, result: Classification | PairRanking) -> str:
    return result.script(*(source.files or ["your_data.zip"]), sample=source.sample_key, **source.options)


def script_button(source: Source, script: str, ending: str) -> None:
    button("Script", script, file_name(source.title, ending), "scikit-learn code that repeats this run.")


def show_script(source: Source, script: str, about: str = "") -> None:
    where = (
        "wherever emp-explorer is installed" if source.sample_key else "in the folder that holds your files"
    )
    st.caption(f"{about} Run the script {where}.")
    st.code(script, "python")
