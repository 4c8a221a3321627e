"""Controls that several pages have."""

from typing import Any

import streamlit as st

from emp_core.features.summaries import SUMMARIES
from emp_core.functions.registry import parse
from emp_core.glossary import define
from emp_core.plots import theme
from pages.session import settings
from pages.session.messages import escape
from pages.session.source import Source

DEGREES: dict[tuple[int, ...], str] = {(0,): "H₀", (1,): "H₁", (0, 1): "Both"}
DEGREE_HELP = "H₀ counts components, and H₁ counts cycles."


def function_picker(
    label: str, setting: str, source: Source, value: str, help: str, optional: bool = False
) -> str:
    """A function and its direction, on one line, with the data's own first. An optional one may be empty."""
    function = parse(value) if value else None
    base, descending = (function.base, function.descending) if function else ("", False)

    def changed(base: str, descending: bool = False) -> None:
        settings.put(**{setting: base + ":desc" * descending or None})

    with st.container(horizontal=True, vertical_alignment="bottom", gap="xxsmall", wrap=False):
        st.selectbox(
            label,
            [""] * optional + sorted(source.usable, key=lambda name: not name.startswith(("node:", "edge:"))),
            format_func=lambda name: parse(name).title if name else "None",
            help=help + (f"\n\n**{escape(function.title)}**: {escape(function.help)}" if function else ""),
            **settings.bind(setting, base, changed),
        )
        now, other = ("high to low", "low to high")[:: 1 if descending else -1]
        st.button(
            "↓" if descending else "↑",
            key=f"direction-{setting}",
            help=f"Sweeps from {now}. Click to sweep from {other}.",
            disabled=function is None or not function.can_descend,
            on_click=changed,
            args=(base, not descending),
        )
    return value


def degree_picker() -> int:
    return settings.choose(
        st.segmented_control,
        "Degree",
        "degree",
        (0, 1),
        1,
        format_func=theme.DEGREE_NAMES.__getitem__,
        help=DEGREE_HELP,
    )


def summary_picker(**style: Any) -> str:
    helps = [define("emp"), *(f"**{each.title}**: {each.help}" for each in SUMMARIES.values())]
    titles = {name: each.title for name, each in SUMMARIES.items()}
    return settings.choose(
        st.selectbox,
        "EMP summary",
        "summary",
        titles,
        format_func=titles.get,
        help="\n\n".join(helps),
        **style,
    )


def level_picker(width: int) -> int:
    help = (
        "1 is the highest landscape at each point, 2 the second highest, and so on. GRIL calls it the rank k."
    )
    return settings.number(st.number_input, "Level", "level", 1, 1, 20, help=help, width=width)
