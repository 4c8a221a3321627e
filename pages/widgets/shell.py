"""What surrounds every page: the URL's settings, the style, the sidebar and the net under errors."""

from typing import Any

import streamlit as st

from pages.server import web
from pages.session import settings, shown
from pages.session.messages import calm


def run(page: Any, with_sidebar: bool) -> None:
    # Imported here, so that the server listens, and the browser loads, while the library is imported.
    from pages.server import warmup
    from pages.session import tabs, uploads
    from pages.widgets import sharing, sidebar

    settings.read_url()
    shown.begin()
    st.logo(web.STATIC / "logo.svg", icon_image=web.STATIC / "icon.svg")
    st.html(web.STATIC / "style.css")
    with tabs.showing_page():
        with calm():
            if with_sidebar:
                uploads.arrive()
                sidebar.show()
            page.run()
        with calm():
            sharing.show(page.title, on_data=with_sidebar)
    settings.write_url()
    warmup.visited.set()
