"""Every function at once, drawn on the graph, with a place to write a formula."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st
from plotly.colors import sample_colorscale

from emp_core.data.graph import ELEMENTS, is_numeric
from emp_core.errors import InputError
from emp_core.functions.function import Function
from emp_core.functions.registry import parse
from emp_core.functions.typed import typed_function
from emp_core.plots import theme
from emp_core.plots.sketches import SHADES, sketches
from pages.server import web
from pages.session import functions, jobs, state
from pages.session.messages import Waiting, calm, escape
from pages.session.source import Source

Card = dict[str, Any]

GROUPS = (
    "Formulas",
    "From the data",
    "Your own",
    "Local shape",
    "Centrality",
    "On edges",
    "Weighted",
    "Labels",
)

_LISTED_NODES = 5_000
_PALETTE = sample_colorscale(theme.VALUE_SCALE, SHADES, low=0.12)  # the darkest shades vanish on a dark page
_FORMULA_HELP = """
Arithmetic and comparisons over attributes and functions, such as `log(1 + degree)` or `town == "Oslo"`.

- An edge reads its ends as `u` and `v`: `abs(u.age - v.age)`.
- Within a graph: `rank(x)`, `zscore(x)`, `mean(x)`, `max(x)`.
- Over a node's neighbors: `neighbor_sum(x)`, `neighbor_mean(x)`, `neighbor_max(x)`.
- A name with spaces: `node["body mass"]`. Gaps: `fill(x, 0)`.
- Other parameters go here too: `hks:3`, `codensity:20`, `near:label=3`.
"""

_cards = st.components.v2.component(
    "emp_gallery",
    js=(web.STATIC / "gallery.js").read_text(encoding="utf-8"),
    css=(web.STATIC / "gallery.css").read_text(encoding="utf-8"),
)


@dataclass(frozen=True)
class _Opened:
    setting: str
    source_key: str
    draft: str


def grouped(names: Sequence[str]) -> list[Function]:
    """The data's own first, and distances last."""
    order = {group: place for place, group in enumerate(GROUPS)}
    return sorted(
        map(parse, names), key=lambda each: (order.get(each.group, len(order)), each.domain == "pair")
    )


def open_for(setting: str, source: Source, draft: str = "") -> None:
    """In a callback. It stays open through the runs that a slow preview causes."""
    st.session_state["gallery"] = _Opened(setting, source.key, draft)


def _close() -> None:
    st.session_state.pop("gallery", None)


def show_if_open(
    label: str, setting: str, source: Source, chosen: str, choose: Callable[[str], None]
) -> None:
    def pick(name: str) -> None:
        choose(name)
        _close()
        st.rerun()

    @st.dialog(label, width="large", on_dismiss=_close)
    def dialog(draft: str) -> None:
        with calm():
            _browse(source, _write(source, draft, pick), chosen, pick)

    opened = st.session_state.get("gallery")
    if opened and (opened.setting, opened.source_key) == (setting, source.key):
        dialog(opened.draft)


def _example(source: Source) -> str:
    """A formula that works on this data."""
    own = [name.partition(":") for name in source.usable if name.startswith(("node:", "edge:"))]
    for element, _, name in sorted(own, key=lambda parts: parts[0]):
        if name.isidentifier() and name not in ("label", "count"):
            return f"abs({name})" if element == "edge" else f"zscore({name})"
    return "neighbor_mean(degree)"


def _attribute_list(source: Source) -> str:
    graph, parts = source.data[0], []
    for element in ELEMENTS:
        columns = graph.attributes(element).items()
        names = [name if is_numeric(values) else f"{name} (text)" for name, values in columns]
        if names:
            parts.append(f"On the {element}s: {', '.join(names[:20])}{' …' if names[20:] else '.'}")
    return " ".join(parts)


def _drawn(name: str, source: Source, listed: Sequence[Function]) -> dict[str, Any]:
    """What the component draws: the chosen graph, and a card for each function."""
    index = state.current().index
    work = partial(sketches, source.data[index], listed)
    try:
        drawn = jobs.compute(name, (source.key, index, tuple(listed)), work, "Drawing the functions")
    except Waiting:  # the cards can be chosen before their pictures are there
        drawn = {"functions": {}}
    cards = [
        {key: getattr(function, key) for key in ("name", "title", "help", "group", "domain")}
        | drawn["functions"].get(function.name, {})
        for function in listed
    ]
    return drawn | {"functions": cards}


def _preview(typed: str, source: Source) -> Card:
    function = typed_function(typed, source.data, functions.offered(source))
    (card,) = _drawn("preview", source, [function])["functions"]
    if "problem" in card:
        raise InputError(card["problem"])
    return card | {"group": "Preview"}


def _write(source: Source, draft: str, pick: Callable[[str], None]) -> list[Card]:
    """The fields for functions that no list holds. Returns the card of one that is written there."""
    graph, previews = source.data[0], []
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        hint = f"such as {_example(source)}, then Enter for a preview"
        typed = st.text_input("Formula", draft, placeholder=hint, help=_FORMULA_HELP).strip()
        is_wanted = st.button("Use", type="primary", key="gallery-use")
        if len(source.data) == 1 and graph.n_nodes <= _LISTED_NODES and graph.kind in ("graph", "points"):
            names = list(map(str, graph.captions))
            if node := st.selectbox("Or the distance from", names, None, placeholder="a node", width=190):
                pick(f"from:{node}")
    with st.container(gap="xsmall"):
        if listed := _attribute_list(source):
            st.caption(escape(listed))
        with calm():
            previews = [_preview(typed, source)] if typed else []
    if is_wanted and previews:
        pick(previews[0]["name"])
    return previews


def _browse(source: Source, previews: list[Card], chosen: str, pick: Callable[[str], None]) -> None:
    drawn = _drawn("gallery", source, grouped(functions.offered(source)))
    cards = [*previews, *drawn["functions"]]
    data = drawn | {"functions": cards, "chosen": chosen, "palette": _PALETTE, "neutral": theme.NEUTRAL}
    picked = _cards(key="gallery-cards", data=data, on_pick_change=lambda: None).get("pick")
    if picked and picked in [card["name"] for card in cards]:
        pick(picked)
    if functions.added(source) and st.button("Forget the functions that I added", type="tertiary"):
        functions.forget_added(source)
        st.rerun()
