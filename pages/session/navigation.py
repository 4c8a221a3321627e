"""The pages, and going from one to another with settings in hand."""

from pathlib import Path

import streamlit as st

from pages.session import settings

PAGES = {
    "data": "Data",
    "bifiltration": "Bifiltration",
    "surfaces": "EMP surfaces",
    "gril": "GRIL",
    "compare": "Compare",
    "classify": "Classify",
    "pairs": "Find pairs",
    "learn": "Learn",
}
DEFAULT = "bifiltration"
# Settings that are chosen within one grid.
SELECTIONS = ("cell", "from", "to", "bar", "step", "row", "order", "layer", "center", "width")


def script(page: str) -> Path:
    return Path(__file__).parent.parent / f"{page}.py"


def open_page(page: str, graph: int | None = None, functions: tuple[str, ...] = (), **more: object) -> None:
    """Go to a page, such as "bifiltration", with a graph, a pair and other settings. Works in callbacks."""
    more |= dict(zip(("first", "second"), functions, strict=False))
    settings.put(**dict.fromkeys(SELECTIONS) | more, **({} if graph is None else {"graph": int(graph)}))
    settings.keep_all()
    st.switch_page(script(page), query_params=settings.changed())
