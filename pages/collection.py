"""All the graphs at once: their map, their distances, their groups and their changes over time."""

import streamlit as st

from pages.parts.collection import distances, graph_map, groups, timeline
from pages.session import settings, state

VIEWS = {"map": graph_map, "distances": distances, "groups": groups, "time": timeline}

choice = state.current()
offered = [name for name, view in VIEWS.items() if view.applies(choice)]
if not offered:
    st.info(
        "This data is a single graph, and this page compares many. Upload a folder of graphs on the Data "
        "page, or a log of timed edges. The sidebar has samples of both: “Simulated subjects” and "
        "“Simulated messages”.",
        icon=":material/info:",
    )
else:
    toolbar = st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall")
    with toolbar:
        name = settings.choose(
            st.segmented_control,
            "View",
            "view",
            offered,
            "time" if "time" in offered else None,
            format_func=str.capitalize,
            help="\n\n".join(f"**{each.capitalize()}**: {VIEWS[each].HELP}" for each in offered),
        )
    VIEWS[name].show(choice, toolbar)
