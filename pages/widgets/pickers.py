"""Controls that several pages have."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from emp_core.analysis.view import View
from emp_core.errors import InputError
from emp_core.features.summaries import SUMMARIES
from emp_core.functions.registry import Function, parse
from emp_core.functions.typed import typed_function
from emp_core.glossary import define
from emp_core.plots import theme
from pages.session import functions, settings
from pages.session.messages import escape
from pages.session.source import Source
from pages.widgets import gallery

DEGREES: dict[tuple[int, ...], str] = {(0,): "H₀", (1,): "H₁", (0, 1): "Both"}
DEGREE_HELP = "H₀ counts components, and H₁ counts cycles."
CAVITY_HELP = "H₂ counts cavities, such as the inside of a sphere."
_GALLERY = "▦ See them all…"


def _listed_title(name: str) -> str:
    if name in ("", _GALLERY):
        return name or "None"
    return f"= {parse(name).title}" if name.startswith("formula:") else parse(name).title


def _direction_button(setting: str, function: Function | None) -> None:
    descending = bool(function and function.descending)
    now, other = ("high to low", "low to high") if descending else ("low to high", "high to low")
    st.button(
        "↓" if descending else "↑",
        key=f"direction-{setting}",
        help=f"Sweeps from {now}. Click to sweep from {other}.",
        disabled=function is None or not function.can_descend,
        on_click=lambda: settings.put(**{setting: function and function.facing(not descending).name}),
    )


def function_picker(
    label: str, setting: str, source: Source, value: str, help: str, optional: bool = False
) -> str:
    """A function and its direction, on one line. A formula may be typed in. An optional one may be empty."""
    function, offered = parse(value) if value else None, functions.offered(source)
    base = function.base if function else ""
    is_formula = base.startswith("formula:")
    names = [each.name for each in gallery.grouped(offered)]

    def choose(name: str | None) -> None:
        settings.put(**{setting: name or None})

    def typed(text: str | None) -> None:
        if text == _GALLERY:
            gallery.open_for(setting, source, base.removeprefix("formula:") if is_formula else "")
            return
        try:
            choose(typed_function(text, source.data, offered).name if text and text not in names else text)
        except InputError:  # the gallery shows the cause, beside the text to mend
            gallery.open_for(setting, source, text or "")

    with st.container(horizontal=True, vertical_alignment="bottom", gap="xxsmall", wrap=False):
        about = f"**{escape(function.title)}**: {escape(function.help)}" if function else ""
        st.selectbox(
            label,
            [_GALLERY, "", *names] if optional else [_GALLERY, *names],
            format_func=_listed_title,
            help=f"{help} Type to search, or type a formula such as `abs(weight)`. The list's first entry "
            f"shows every function on the graph.\n\n{about}",
            accept_new_options=True,
            **settings.bind(setting, base, typed),
        )
        _direction_button(setting, function)
    if problem := functions.problem(source, setting):
        st.warning(escape(problem))
    gallery.show_if_open(label, setting, source, base, choose)
    return value


def degree_picker(degrees: Sequence[int] = (0, 1), default: int = 1) -> int:
    """`degrees` are those that apply, as `View.degrees` has them."""
    return settings.choose(
        st.segmented_control,
        "Degree",
        "degree",
        degrees,
        default,
        format_func=theme.DEGREE_NAMES.__getitem__,
        help=f"{DEGREE_HELP} {CAVITY_HELP}" if 2 in degrees else DEGREE_HELP,
    )


def cavities_switch(view: View) -> bool:
    """For a view without a choice of degree. It shows for data in space, or once H2 is chosen elsewhere."""
    is_on = settings.chosen("degree", view.degrees, 1) == 2
    if is_on or (2 in view.degrees and len(view.graph.coordinate_names) > 2):
        bound = settings.bind("cavities", is_on, lambda on: settings.put(degree=2 if on else None))
        st.toggle("Cavities (H₂)", help=f"{define('cavity')} Each is drawn as its triangles.", **bound)
    return is_on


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
