"""The form that cuts a timed graph into windows."""

from typing import Any

import streamlit as st

from emp_core.data import choosing, windows
from pages.session import settings, uploads
from pages.session.messages import show_error
from pages.session.source import Source

_STEPS = ("window", "step", "time", "start")


def _prepare(source: Source, **steps: Any) -> None:
    """Whatever names a graph by its position means nothing among other windows."""
    settings.put(graph=None)
    uploads.prepare(source, **dict.fromkeys([*_STEPS, *choosing.STEPS]) | steps)


def controls(source: Source) -> None:
    plan = uploads.behind(source)
    names = [] if plan.as_read is None else windows.time_names(plan.as_read)
    if plan.as_read is None or not names:
        return
    keys = {step: f"cut-{step}-{source.key}" for step in _STEPS}

    def cut() -> None:
        given = {step: str(st.session_state.get(key, "")).strip() or None for step, key in keys.items()}
        _prepare(source, **given | {"window": given["window"] or usual})

    time = plan.steps.get("time", names[0])
    usual = str(windows.usual_length(plan.as_read[0], time))
    with st.form(f"cut-{source.key}", border=False):
        if len(names) > 1:
            st.selectbox("Time", names, names.index(time) if time in names else 0, key=keys["time"])
        with st.container(horizontal=True):
            help = "Such as 12h, 7D or 1 month, or a number in the times' own unit."
            st.text_input("Length", plan.steps.get("window", usual), key=keys["window"], help=help, width=100)
            help = "From one window's start to the next. Under a step below the length, the windows slide."
            step, start = (plan.steps.get(name, "") for name in ("step", "start"))
            st.text_input("Step", step, key=keys["step"], placeholder="The same", help=help, width=100)
            help = "Of the first window: a date such as 2024-03-04, or a number if the times are."
            st.text_input("Start", start, key=keys["start"], placeholder="First record", help=help, width=120)
        with st.container(horizontal=True):
            st.form_submit_button("Cut into windows", type="primary", on_click=cut)
            if "window" in plan.steps:
                st.form_submit_button("Back to one graph", on_click=_prepare, args=(source,))
    uploads.follow()
    if (failed := uploads.failed()) and failed.error and failed.family in (plan.family, failed.token):
        show_error(failed.error)
