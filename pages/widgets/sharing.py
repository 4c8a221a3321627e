"""The buttons that hand over the current analysis: as an HTML report, and as Python."""

from __future__ import annotations

from functools import partial
from urllib.parse import urlencode

import streamlit as st

from pages.server import web
from pages.session import settings, shown, state
from pages.session.messages import calm, escape
from pages.widgets import reporting
from pages.widgets.downloads import file_name
from pages.widgets.reporting import SeenPage


def show(title: str, on_data: bool) -> None:
    """Call it after the page. `on_data` says that the page shows the sidebar's data."""
    if not shown.so_far().figures:
        return
    choice = state.current() if on_data else None
    # The key of an upload is private, so only a view of a sample gets a link.
    link = f"{st.context.url}?{urlencode(settings.changed())}" if choice and choice.source.sample else ""
    page = SeenPage(title, shown.so_far(), link, choice)
    pages = _analysis(page)
    about = "One HTML file with this page's figures and settings. It opens offline."
    if others := ", ".join(each.title for each in pages[1:]):
        about += f" It also holds what you last saw of the same data and pair on: {others}."

    st.html(web.STATIC / "sharing.css")
    with st.container(horizontal=True, gap="xsmall", key="sharing", width="content", wrap=False):
        st.download_button(
            "Report",
            partial(reporting.report, pages),
            file_name(page.file_title, "report.html"),
            "text/html",
            help=about,
            icon=":material/download:",
            type="tertiary",
            on_click="ignore",
        )
        help = "The code that draws this view from `emp_core.plots`."
        if page.has_script and st.button("Python", icon=":material/code:", type="tertiary", help=help):
            _script_dialog(page)


def _analysis(page: SeenPage) -> list[SeenPage]:
    """This page, and then the others that were seen with the same sidebar."""
    if page.choice is None:
        return [page]
    context = (page.choice.key, page.choice.index)
    seen_with, seen = st.session_state.get("analysis", (None, {}))
    others = {title: each for title, each in seen.items() if seen_with == context and title != page.title}
    st.session_state["analysis"] = context, others | {page.title: page}
    return [page, *others.values()]


@st.dialog("The Python for this view", width="large")
def _script_dialog(page: SeenPage) -> None:
    with calm():
        script, files = reporting.script(page), page.choice.source.files if page.choice else ()
        st.code(script, height="content" if script.count("\n") < 20 else 420)
        with st.container(horizontal=True, vertical_alignment="center"):
            name = file_name(page.file_title, "view.py")
            st.download_button("Download", script, name, "text/x-python", type="primary", on_click="ignore")
            where = f"in the folder that holds {escape(files[0]) if len(files) == 1 else 'your files'}"
            st.caption(f"Run it {where if files else 'wherever emp-explorer is installed'}.")
