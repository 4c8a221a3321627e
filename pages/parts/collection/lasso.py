"""The map's preview and lasso, and making a group or a subset of the selected graphs."""

from __future__ import annotations

from functools import partial

import numpy as np
import streamlit as st

from emp_core import text
from emp_core.data.choosing import GROUP_COLUMN, REST
from emp_core.errors import check_whole
from emp_core.plots.thumbnails import thumbnail
from pages.server import web
from pages.session import settings, uploads
from pages.session.state import Choice
from pages.widgets import frames

_KEY = "map-tools"

_component = st.components.v2.component(
    "emp_map",
    js=(web.STATIC / "loader.js").read_text(encoding="utf-8"),
    css=(web.STATIC / "map.css").read_text(encoding="utf-8"),
    isolate_styles=False,
)


def selected(choice: Choice) -> tuple[int, ...]:
    """It outlasts a change of pair, to show where the same graphs lie under another."""
    data_key, graphs = st.session_state.get("selected graphs", (None, ()))
    return graphs if data_key == choice.source.key else ()


def select(choice: Choice, graphs: object) -> None:
    chosen = np.flatnonzero(np.isin(np.arange(len(choice.data)), np.asarray(graphs)))
    st.session_state["selected graphs"] = choice.source.key, tuple(chosen.tolist())


def _preview(choice: Choice, value: frames.Event) -> frames.Frame:
    check_whole("graph", graph := value.get("graph", -1), 0, len(choice.data) - 1)
    return {"preview": frames.Panel(partial(thumbnail, choice.data[graph]), choice.describe(graph))}


def listen(choice: Choice, figure: str) -> None:
    """To the pointer on the figure with that key."""

    def on_lasso() -> None:
        if lasso := st.session_state[_KEY].get("lasso"):
            select(choice, lasso["graphs"])

    route = frames.offer(_KEY, partial(_preview, choice))
    data = {"assets": web.static_url(), "script": "map.js", "figure": figure, "route": route}
    _component(key=_KEY, data=data, on_lasso_change=on_lasso)


def _positions(choice: Choice) -> list[int]:
    return choice.data.positions[list(selected(choice))].tolist()


def _groups(choice: Choice) -> dict[str, list[int]]:
    return dict(uploads.behind(choice.source).steps.get("groups", {}))


def _make_group(choice: Choice, usual_name: str) -> None:
    name, groups = st.session_state["group-name"].strip() or usual_name, _groups(choice)
    earlier = groups.pop(name, [])  # the last group wins a graph that is in two
    groups[name] = sorted({*earlier, *_positions(choice)})
    uploads.prepare(choice.source, groups=groups)
    settings.put(color=GROUP_COLUMN)
    st.session_state["group-name"] = ""


def _keep(choice: Choice, positions: list[int]) -> None:
    uploads.prepare(choice.source, only=positions)
    settings.put(graph=None)


def offer(choice: Choice) -> None:
    """What can be done with the selection, or with the groups that were drawn."""
    graphs, groups = selected(choice), _groups(choice)
    if not (graphs or groups) or not choice.source.is_loadable:
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if not graphs:
            st.caption(f"The column “{GROUP_COLUMN}” has {text.count(len(groups), 'group')}, on every page.")
            forget = partial(uploads.prepare, choice.source, groups=None)
            st.button("Remove the groups", type="tertiary", on_click=forget)
            return
        st.markdown(f"**{len(graphs):,} of {len(choice.data):,} selected**", width="content")
        usual_name = f"group {len(groups) + 1}"
        st.text_input(
            "Name of the group",
            key="group-name",
            placeholder=usual_name,
            max_chars=40,
            label_visibility="collapsed",
            width=130,
        )
        help = f"Name them in the column “{GROUP_COLUMN}”. Graphs in no group are “{REST}”."
        st.button("Make a group", help=help, on_click=_make_group, args=(choice, usual_name))
        inside = _positions(choice)
        outside = np.setdiff1d(choice.data.positions, inside).tolist()
        back = "The sidebar offers all graphs again."
        for label, kept, help in (
            ("Keep only these", inside, f"Every page then works on these graphs alone. {back}"),
            ("Leave these out", outside, f"Every page then works on the other graphs. {back}"),
        ):
            st.button(label, help=help, disabled=not outside, on_click=_keep, args=(choice, kept))
        st.button("Clear", type="tertiary", on_click=select, args=(choice, ()))
