"""What surrounds every page: the URL's settings, the style, the sidebar and the net under errors."""

from typing import Any

import streamlit as st

from pages.common import settings, shown, web
from pages.common.messages import calm


def run(page: Any, with_sidebar: bool) -> None:
    # Imported here, so that the server listens, and the browser loads, while the library is imported.
    from pages.common import sidebar
    from pages.data_page import uploads
    from pages.frame import sharing, warmup

    settings.read_url()
    shown.begin()
    st.logo(web.STATIC / "logo.svg", icon_image=web.STATIC / "icon.svg")
    st.html(web.STATIC / "style.css")
    with calm():
        if with_sidebar:
            uploads.arrive()
            sidebar.show()
        page.run()
    with calm():
        sharing.show(page.title, on_data=with_sidebar)
    settings.write_url()
    warmup.visited.set()
