"""The features that this page's views work on: the sidebar's pair and grid, under one summary."""

from __future__ import annotations

from typing import TYPE_CHECKING

import streamlit as st

from emp_core.features.families import FAMILIES
from emp_core.glossary import define
from pages.session import settings
from pages.session.state import Choice

if TYPE_CHECKING:
    from emp_core.features.transformer import GridTransformer


def pick(choice: Choice) -> str:
    return settings.choose(
        st.selectbox,
        "Summary",
        "summary",
        FAMILIES,
        format_func=lambda name: FAMILIES[name].title,
        help=f"What is compared between graphs: an EMP surface, or GRIL. {define('emp')}",
        width=130,
    )


def transformer(choice: Choice, summary: str) -> GridTransformer:
    """Unfitted. Making it imports scikit-learn."""
    thresholds = choice.grid().axes if choice.lesson_grid else choice.thresholds
    return FAMILIES[summary].transformer(
        choice.functions, resolution=choice.resolution, thresholds=thresholds, cliques=choice.cliques
    )
