"""The whole module, in three layers."""

import streamlit as st

from emp_core.analysis.view import View
from emp_core.glossary import define
from pages.parts.bifiltration import ranks, summands
from pages.session import settings

HINT = "What one barcode cannot show: all lines through the grid at once."
HELP = define("module")

LAYERS = {"marks": "Births and deaths", "signed": "Signed bars", "summands": "Summands"}


def show(view: View) -> None:
    controls = st.container(horizontal=True, vertical_alignment="center")
    with controls:
        layer = settings.choose(
            st.segmented_control, "Show", "show", LAYERS, format_func=LAYERS.get, label_visibility="collapsed"
        )
    if layer == "summands":
        summands.show(view, controls)
    else:
        ranks.show(view, controls, signed=layer == "signed")
