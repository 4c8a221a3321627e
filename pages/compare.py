"""Two graphs, two pairs or two classes side by side, or a graph against itself with noise."""

import streamlit as st

from pages.parts.compare import choosing, noise, side_by_side
from pages.session import settings, state

choice = state.current()

controls = st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall")
with controls:
    mode = settings.choose(
        st.segmented_control,
        "Compare",
        "compare",
        (*choosing.MODES, "noise"),
        "graphs" if len(choice.data) > 1 else "pairs",
        format_func=str.capitalize,
        help="**Graphs**: two graphs of the collection. **Pairs**: two pairs of functions on one graph. "
        "**Classes**: the means of two classes. **Noise**: one graph, with its values moved a little.",
    )

if mode == "noise":
    noise.show(choice, controls)
else:
    with controls:
        chosen = choosing.MODES[mode](choice)
    side_by_side.show(choice, chosen, controls)
