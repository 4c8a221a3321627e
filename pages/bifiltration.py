"""The bifiltration of one graph: as a grid of subcomplexes, along any line, and as a module."""

import streamlit as st

from pages.parts.bifiltration import algebra, any_slice, cells
from pages.session import settings, state

VIEWS = {"grid": cells, "slice": any_slice, "algebra": algebra}

toolbar = st.container(horizontal=True, vertical_alignment="center")
with toolbar:
    name = settings.choose(
        st.segmented_control,
        "View",
        "view",
        VIEWS,
        format_func=str.capitalize,
        label_visibility="collapsed",
    )
    st.container(key="hint").caption(VIEWS[name].HINT, help=VIEWS[name].HELP)

choice = state.current()
settings.reset_when(choice.key, "cell", "from", "to")
if name == "grid":
    cells.show(choice.view(), toolbar)
elif name == "slice":
    any_slice.show(choice, choice.view())
else:
    algebra.show(choice.view())
