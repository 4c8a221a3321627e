"""Widgets that show how the data was loaded, and load it again when they change."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

Change = Callable[..., None]


def when_changed(key: str, value: Any, then: Change) -> dict[str, Any]:
    """Widget arguments that hand on any value but this one."""

    def changed() -> None:
        # Streamlit can call this for a widget that is gone, with the value that it was drawn with.
        if st.session_state.get(key) not in (None, value):
            then(st.session_state[key])

    return {"key": key, "on_change": changed}


def select(label: str, options: Mapping[Any, str], value: Any, key: str, then: Change, **style: Any) -> None:
    """`options` has the title of each value."""
    choices = {title: choice for choice, title in options.items()}
    position = list(options).index(value) if value in options else None
    handling = when_changed(key, options.get(value), lambda title: then(choices[title]))
    st.selectbox(label, list(choices), index=position, **handling, **style)
