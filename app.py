"""EMP Explorer. Start it with `streamlit run app.py`."""

import streamlit as st

from pages.server import routes, web
from pages.session.navigation import DEFAULT, PAGES, script
from pages.widgets import shell


def main() -> None:
    st.set_page_config(page_title="EMP Explorer", page_icon=web.STATIC / "icon.svg", layout="wide")
    pages = [
        st.Page(script(name), title=title, url_path=name, default=name == DEFAULT)
        for name, title in PAGES.items()
    ]
    page = st.navigation(pages, position="top")
    shell.run(page, with_sidebar=page.url_path != "learn")


app = st.App(main, routes=routes.routes(DEFAULT), middleware=routes.middleware(), lifespan=routes.lifespan)
