"""Tables whose rows can be clicked."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import streamlit as st

from emp_core import text

if TYPE_CHECKING:
    import pandas as pd

ROW_HEIGHT = 28


def show(table: pd.DataFrame, key: str, on_row: Callable[[int], None] | None = None, **style: Any) -> None:
    """`on_row` gets the position of the clicked row, however the visitor has sorted the table."""

    def clicked() -> None:
        if on_row and (cells := st.session_state[key]["selection"]["cells"]):
            on_row(cells[0][0])

    if on_row:
        style |= {"on_select": clicked, "selection_mode": "single-cell", "key": key}
    # The table's own download button writes cells as they are.
    st.dataframe(table.map(text.cell), hide_index=True, row_height=ROW_HEIGHT, placeholder="", **style)
