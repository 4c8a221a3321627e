"""Held-out scores beside their baselines, in the chosen metric."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import streamlit as st

from emp_core.learn.predictors import TRIVIAL, predictor
from emp_core.plots.scores import title_of
from pages.session import shown
from pages.session.messages import escape

if TYPE_CHECKING:
    from emp_core.learn.validation import Validation

_HELD_OUT = "It is measured on graphs that had no part in fitting or choosing, and ± is its standard error."


def add_style() -> None:
    st.html(Path(__file__).with_name("style.css"))


def show(result: Validation, subject: str = "", help: str = "") -> None:
    """`subject` and `help` say what the model is, where a page has several."""
    metric = result.task.metric
    own = f"{metric.show(result.score)} ± {metric.show_error(result.error)}"
    figures = [(f"Held-out {metric.title}{subject}", own, f"{help} {metric.help} {_HELD_OUT}".strip())]
    for name in ("best_pair", "size_only", *TRIVIAL):
        if name in result.baselines:
            title, meaning = title_of(result, name), predictor(name).help
            figures.append((title, metric.show(result.baselines[name]), f"{meaning} The folds are the same."))
    with st.container(horizontal=True, gap="medium", key="headline", width="content"):
        for title, value, meaning in figures:
            st.metric(title, value, help=meaning, width="content")
            shown.tell(title, value)


def show_conclusion(result: Validation) -> None:
    shown.tell("Does topology add anything?", result.conclusion)
    st.markdown(f"**Does topology add anything?** {escape(result.conclusion)}")


def show_verdict(result: Validation) -> None:
    """What can be said while only the trivial guess and size have been tried."""
    st.markdown(f"**{result.verdict}** ({result.task.metric.show_change(*result.gain)}).")
