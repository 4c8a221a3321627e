"""What this run of a page has shown, for its report."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

import streamlit as st

if TYPE_CHECKING:
    import plotly.graph_objects as go


@dataclass(frozen=True)
class Figure:
    """`source` is the figure, or the `emp_core.plots` call that makes it."""

    title: str
    subtitle: str
    help: str
    source: go.Figure | partial[go.Figure]


@dataclass
class Shown:
    data: str = ""  # its title, on a page that has the sidebar
    graph: int | None = None  # the chosen one, if the data has several
    has_drawn: bool = False  # a figure of a large graph that was not in the cache
    is_drawing: bool = False  # such a figure is still being made, so the next one waits
    figures: dict[str, Figure] = field(default_factory=dict)  # by key
    followers: list[object] = field(
        default_factory=list
    )  # of its tools, which answer for as long as it is kept
    facts: dict[str, str] = field(default_factory=dict)


def begin() -> None:
    st.session_state["shown"] = Shown()


def so_far() -> Shown:
    return st.session_state["shown"]


def tell(name: str, value: str) -> None:
    """Put a number that is in no figure into the report. Both are plain text."""
    so_far().facts[name] = value
