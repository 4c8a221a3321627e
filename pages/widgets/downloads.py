"""Download buttons, and the names of their files."""

import re
from typing import Any

import streamlit as st


def file_name(title: str, ending: str) -> str:
    """`ending` is a suffix, such as `.csv`, or a last word with its suffix."""
    stem = re.sub(r"\W+", "_", title).strip("_")[:100] or "data"
    return stem + ending if ending.startswith(".") else f"{stem}_{ending}"


def button(label: str, content: Any, name: str, help: str) -> None:
    st.download_button(label, content, name, help=help, icon=":material/download:", on_click="ignore")
