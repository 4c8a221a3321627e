"""Tables whose rows can be clicked."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import streamlit as st

from emp_core import text
from pages.session import settings

if TYPE_CHECKING:
    import pandas as pd

ROW_HEIGHT = 28


def show(
    table: pd.DataFrame,
    key: str,
    on_row: Callable[[int], None] | None = None,
    chosen: int | None = None,
    **style: Any,
) -> None:
    """`on_row` gets the position of the clicked row, however the visitor has sorted the table.

    The `chosen` row is highlighted, whether it was chosen here or elsewhere.
    """

    def clicked(state: dict[str, Any]) -> None:
        selection = state["selection"]
        # The browser also reports the row that was highlighted from here, which is no click.
        rows = [row for row, _ in selection["cells"]] or [row for row in selection["rows"] if row != chosen]
        if on_row and rows:
            on_row(rows[0])

    if on_row:
        # A click on a cell that is still selected would report nothing, so none stays selected.
        highlighted = {"rows": [] if chosen is None else [chosen], "columns": [], "cells": []}
        bound = settings.bind(key, {"selection": highlighted}, clicked)
        modes = ["single-cell"] if chosen is None else ["single-cell", "single-row"]
        style |= {"key": bound["key"], "on_select": bound["on_change"], "selection_mode": modes}
    # The table's own download button writes cells and headings as they are.
    safe = table.apply(lambda column: column if column.dtype.kind in "biuf" else column.map(text.cell))
    safe = safe.rename(columns=text.cell)
    with st.container(key=key, height="stretch" if style.get("height") == "stretch" else "content"):
        st.dataframe(safe, hide_index=True, row_height=ROW_HEIGHT, placeholder="", **style)
