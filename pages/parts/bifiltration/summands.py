"""The module's summands as regions, and what they are on the graph at a chosen cell."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from emp_core import plots, text
from emp_core.analysis import summands
from emp_core.analysis.view import Cell, View
from emp_core.glossary import define
from emp_core.plots import theme
from emp_core.plots.summands import shown_numbers
from pages.session import jobs, settings, shown
from pages.session.messages import calm
from pages.widgets import betti, figures, frames, tools
from pages.widgets.frames import Frame, Panel, Words

_LISTED = 40
_SENTENCE = (
    "A summand is what a bar becomes with two parameters: the region where one {noun} lives. One with a "
    "dashed border is no interval: where it is darker, it holds several that cannot be told apart. **Click "
    "the grid** to see them on the graph."
)


def show(view: View, controls: DeltaGenerator) -> None:
    with controls:
        degree = settings.choose(
            st.segmented_control,
            "Degree",
            "degree",
            view.degrees,
            1,
            format_func=lambda each: theme.DEGREE_PLURALS[each].capitalize(),
            label_visibility="collapsed",
        )
    settings.reset_when((view.key, degree), "summand", "place")
    with calm():
        usual = jobs.compute(
            "summands", (view.key, degree), partial(_opening, view, degree), "Splitting the module"
        )
        with controls:
            only = _pick_summand(view, degree)
        cell = betti.chosen_cell(
            "place", view, usual if only is None else summands.typical_cell(view, degree, only)
        )
        height = figures.fit(1, 325, 300)
        left, right = st.columns(2)
        with left, st.container(gap="xsmall"):
            figures.show(
                partial(plots.summand_regions, view, degree=degree, only=only),
                "summands",
                _title(view, degree),
                help=f"{define('summand')} They are numbered by the size of their regions.",
                height=height,
                tool=tools.cell(view.shape, cell, _choose, partial(follow, view, degree, only)),
                marks={"cells": (cell,)},
                name=f"summands H{degree}",
            )
        with right, st.container(gap="xsmall"):
            figures.show(
                _on_graph(view, degree, only, cell),
                "complex",
                help=f"The complex at the chosen cell, with each summand's {theme.DEGREE_PLURALS[degree]} in "
                "its color. They are one valid choice: others may stand for the same summand.",
                height=height,
            )
            words = _alive(view, degree, only, cell)
            frames.say("alive", words)
            shown.tell(words.bold.rstrip(":"), words.rest.strip())
    st.caption(_SENTENCE.format(noun=theme.DEGREE_NOUNS[degree]))


def follow(view: View, degree: int, only: int | None, cell: Cell) -> Frame:
    return {"complex": _on_graph(view, degree, only, cell), "alive": _alive(view, degree, only, cell)}


def _choose(cell: Cell) -> None:
    settings.put(place=cell)


def _opening(view: View, degree: int) -> Cell:
    if summands.leading(view, degree):
        return summands.typical_cell(view, degree, 0)
    return view.shape[0] - 1, view.shape[1] - 1


def _title(view: View, degree: int) -> str:
    parts = summands.decomposition(view, degree).summands
    intervals = sum(part.is_interval for part in parts)
    kinds = f", {intervals:,} of them intervals" if 0 < intervals < len(parts) else ""
    return f"{theme.DEGREE_NAMES[degree]}: {text.count(len(parts), 'summand')}{kinds}"


def _pick_summand(view: View, degree: int) -> int | None:
    """The list holds the most lasting, and after them the first that are no intervals."""
    parts = summands.decomposition(view, degree).summands
    unusual = [number for number, part in enumerate(parts) if not part.is_interval]
    linked = [number for number in [settings.get("summand", 0) - 1] if 0 <= number < len(parts)]
    listed = sorted({*range(min(len(parts), _LISTED)), *unusual[:_LISTED], *linked})
    names = {0: "The most lasting"} | {
        number + 1: f"Summand {number + 1}: {parts[number].kind}" for number in listed
    }
    by_name, chosen = {name: number for number, name in names.items()}, settings.chosen("summand", names)
    st.selectbox(
        "Summand",
        by_name,
        width=220,
        label_visibility="collapsed",
        disabled=not parts,
        **settings.bind(
            "summand", names[chosen], lambda name: settings.put(summand=by_name[name] or None, place=None)
        ),
    )
    return chosen - 1 if chosen else None


def _on_graph(view: View, degree: int, only: int | None, cell: Cell) -> Panel:
    call = partial(plots.summands_on_graph, view, degree=degree, cell=cell, only=only)
    return Panel(call, "On the graph", view.describe(cell))


def _alive(view: View, degree: int, only: int | None, cell: Cell) -> Words:
    counts = {
        number: summands.region(view, degree, number)[cell] for number in shown_numbers(view, degree, only)
    }
    parts = [f"{count:,} in summand {number + 1}" for number, count in counts.items() if count]
    total = view.betti(degree)[cell]
    if others := total - sum(counts.values()):
        parts.append(f"{others:,} in others")
    return Words(
        f"{text.count(total, theme.DEGREE_NOUNS[degree])} here{':' if parts else '.'}", f" {', '.join(parts)}"
    )
