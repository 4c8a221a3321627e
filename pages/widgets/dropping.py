"""A place to drop files, which keeps none of them."""

from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from emp_core.export.loadings import Files


def drop_zone(label: str, name: str, receive: Callable[[Files], None], **style: Any) -> None:
    """Hands each drop's names and bytes to `receive`, in a callback, and is then empty again."""
    drops = st.session_state.get(f"{name}-drops", 0)
    key = f"{name}-{drops}"

    def changed() -> None:
        if st.session_state.get(f"{name}-drops", 0) == drops and (files := st.session_state.pop(key, None)):
            st.session_state[f"{name}-drops"] = drops + 1  # a new key empties the widget
            dropped = tuple((file.name, file.getvalue()) for file in files)
            _release_files()
            receive(dropped)

    st.file_uploader(label, accept_multiple_files=True, key=key, on_change=changed, **style)


def _release_files() -> None:
    """Streamlit would hold every file, outside all our bounds, until the tab is closed."""
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_session_files(context.session_id)
