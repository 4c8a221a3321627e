"""The pages, and going from one to another with settings in hand."""

from collections.abc import Iterable
from pathlib import Path

import streamlit as st

from pages.session import settings

PAGES = {
    "data": "Data",
    "bifiltration": "Bifiltration",
    "surfaces": "EMP surfaces",
    "gril": "GRIL",
    "compare": "Compare",
    "collection": "Collection",
    "classify": "Classify",
    "pairs": "Find pairs",
    "learn": "Learn",
}
DEFAULT = "bifiltration"
# Settings that are chosen within one grid.
SELECTIONS = ("cell", "from", "to", "line_bar", "row_bar", "step", "row", "order", "layer", "center", "width")


def script(page: str) -> str:
    return str(Path(__file__).parent.parent / f"{page}.py")


def open_afresh(page: str, kept: Iterable[str], **chosen: object) -> None:
    """Go to a page with the `chosen` settings. All others but the `kept` ones return to their defaults."""
    settings.put(**dict.fromkeys(settings.changed().keys() - set(kept)))
    settings.put(**chosen)
    _switch(page)


def _switch(page: str) -> None:
    settings.keep_all()
    st.switch_page(script(page), query_params=settings.changed())


def open_page(page: str, graph: int | None = None, functions: tuple[str, ...] = (), **more: object) -> None:
    """Go to a page, such as "bifiltration", with a graph, a pair and other settings. Works in callbacks."""
    settings.put(**dict.fromkeys(SELECTIONS))
    settings.put(**more | dict(zip(("first", "second"), functions, strict=False)))
    if graph is not None:
        settings.put(graph=int(graph))
    _switch(page)
