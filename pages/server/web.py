"""Names that the server and the pages agree on."""

from pathlib import Path

import streamlit as st

STATIC = Path(__file__).parent.parent / "widgets" / "static"


def base_url() -> str:
    return ("/" + st.get_option("server.baseUrlPath").strip("/")).rstrip("/")


def static_url() -> str:
    return f"{base_url()}/emp-static"


def live_url() -> str:
    return f"{base_url()}/emp-live"
