"""Held-out scores beside their baselines."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import streamlit as st

from emp_core.glossary import define
from emp_core.learn.defaults import BASELINES
from pages.session import shown

if TYPE_CHECKING:
    from emp_core.learn.validation import Validation

_BASELINE_HELP = {
    "size_only": "The same model on the same folds, given only the numbers of nodes and edges.",
    "majority": "Always naming the most common class of the training graphs.",
}


def show(result: Validation, title: str, help: str) -> None:
    figures = [
        (title, f"{result.accuracy:.1%} ± {100 * result.std:.1f}", f"{help} {define('held_out')}"),
        *((name, f"{getattr(result, key):.1%}", _BASELINE_HELP[key]) for key, name in BASELINES.items()),
        ("Balanced", f"{result.balanced_accuracy:.1%}", "The mean of the classes' own accuracies."),
        (
            "ROC AUC",
            f"{result.roc_auc:.3f}",
            "How often a graph of a class scores higher for it than a graph of another. Chance is 0.5.",
        ),
    ]
    st.html(Path(__file__).with_name("headline.css"))
    with st.container(horizontal=True, gap="medium", key="headline", width="content"):
        for name, value, meaning in figures:
            st.metric(name, value, help=meaning, width="content")
            shown.tell(name, value)


def verdict(result: Validation) -> str:
    gain, error = result.gain
    return f"**{result.verdict}** ({100 * gain:+.1f} ± {100 * error:.1f} points)."
