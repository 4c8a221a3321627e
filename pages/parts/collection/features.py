"""The features that this page's views work on: the sidebar's pair and grid, under one summary."""

from __future__ import annotations

from typing import TYPE_CHECKING

import streamlit as st

from emp_core.features.families import FAMILIES
from emp_core.functions.suitable import degrees_of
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


def offered_degrees(choice: Choice) -> tuple[int, ...]:
    return degrees_of(choice.data, choice.functions, choice.cliques)


def pick_degrees(choice: Choice) -> tuple[int, ...]:
    """Cavities take longer than components and cycles, so they count only if asked for."""
    help = "Count cavities too, beside components and cycles. It takes longer."
    with_cavities = 2 in offered_degrees(choice) and settings.toggle("H₂", "cavities", help=help)
    return (0, 1, 2) if with_cavities else (0, 1)


def transformer(choice: Choice, summary: str, degrees: tuple[int, ...] = (0, 1)) -> GridTransformer:
    """Unfitted. Making it imports scikit-learn."""
    return FAMILIES[summary].transformer(
        choice.functions,
        degrees=degrees,
        resolution=choice.resolution,
        thresholds=choice.grid().axes if choice.lesson_grid else choice.thresholds,
        cliques=choice.cliques,
    )
