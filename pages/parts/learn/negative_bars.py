"""Lesson 5, third part. The misconception: ordinary bars can count every rank."""

from functools import partial
from typing import Any

import streamlit as st

from emp_core import plots
from emp_core.analysis import ranks as view_ranks
from emp_core.analysis.view import Cell, View
from emp_core.glossary import define
from emp_core.lessons import ranks
from emp_core.plots import lessons
from emp_core.plots.blackboard import blackboard
from pages.parts.learn.lesson import Lesson, Opening, Outcome, controls, draw, example_slider, height, views
from pages.session import settings
from pages.widgets import frames, signed_bars, tools
from pages.widgets.frames import Frame, Panel, Tool, Words

_LAST = (ranks.CORNER_SIDE - 1, ranks.CORNER_SIDE - 1)


def _tool(view: View, p: Cell, q: Cell) -> Tool:
    def follow(p: Cell, q: Cell) -> Frame:
        return {"plane": _tool(view, p, q), "sum": _sum(view, p, q), **_graphs(view, p, q)}

    marks = signed_bars.lit(view, 0, p, q)
    return tools.two_cells(view.shape, p, q, lambda p, q: settings.put(l5c_p=p, l5c_q=q), follow, marks)


def _graphs(view: View, p: Cell, q: Cell) -> dict[str, Panel]:
    return {
        f"graph-{name}": Panel(partial(blackboard, view, cell), f"At {name} = ({cell[0]}, {cell[1]})")
        for name, cell in (("p", p), ("q", q))
    }


def _sum(view: View, p: Cell, q: Cell) -> Words:
    if not (cells := view_ranks.in_order(p, q)):
        return signed_bars.NO_MAP
    return Words(f"Rank {view_ranks.rank(view, 0, *cells)}", signed_bars.as_a_sum(view, 0, *cells))


def show(revealed: bool) -> Outcome:
    with controls():
        delay = example_slider(
            "Delay of w", "l5c_delay", "How long after u and v the node that joins them enters."
        )
    [view] = views(ranks.corner, delay)
    p, q = settings.point("l5c_p", (5, 3), _LAST), settings.point("l5c_q", (7, 5), _LAST)
    left, right = st.columns([0.38, 0.62])
    with left, st.container(gap="xsmall"):
        for key, panel in _graphs(view, p, q).items():
            draw(panel.call, key, panel.title, height(0.5, 2), help=define("grade"))
    with right, st.container(gap="xsmall"):
        if revealed:
            plot = partial(plots.signed_bars, view, 0, boxes=True)
            draw(
                plot,
                "plane",
                "Signed bars: drag p or q",
                height(1, 2),
                help=define("signed"),
                tool=_tool(view, p, q),
            )
            frames.say("sum", _sum(view, p, q))
        else:
            draw(
                partial(lessons.betti_table, view, 0, 2),
                "components",
                "Components",
                height(1, 2),
                help=define("rank"),
            )

    cells: dict[str, Any] = {"from": p, "to": q}
    positive, negative = view_ranks.totals(view_ranks.signed_bars(view, 0))
    later = "Delay w, and more bars mark where u and v are still apart."
    if delay:
        later = f"With w delayed, it takes **{positive} positive** and **{negative} negative** ones."
    return Outcome(
        "The ends of the L force one rectangle from u and one from v. Where they overlap "
        f"they count 2, but there is 1 component. Only a bar that counts **−1** mends that. {later}\n\n"
        "With both signs, every module has exactly one such barcode in which no two bars cancel.",
        Opening({"delay": delay}, view="algebra", show="signed", **cells),
        as_asked=not delay,
    )


LESSON = Lesson(
    "Why negative bars?",
    "In a barcode, the rank from p to q is the number of bars that hold both. With two parameters, let a "
    "bar be a rectangle. Here u and v enter apart, and w joins them as soon as both are in: one component, "
    "on an L.",
    "Which rectangles count all of its ranks?",
    ("One large one", "Two that do not overlap", "Two that overlap", "None, unless one counts against"),
    3,
    show,
)
