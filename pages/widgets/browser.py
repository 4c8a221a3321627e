"""The script that keeps the theme across pages, and makes Back take one press (static/browser.js)."""

import json

import streamlit as st

from pages.server import web
from pages.session.navigation import PAGES

_SCRIPT = (web.STATIC / "browser.js").read_text(encoding="utf-8")


def mend() -> None:
    base = web.base_url()
    paths = json.dumps([base or "/", *(f"{base}/{page}" for page in ("", *PAGES))])
    with st.container(key="browser-script"):
        st.html(f"<script>window.empPaths = {paths};\n{_SCRIPT}</script>", unsafe_allow_javascript=True)
