"""Lesson 5, second part. The misconception: a module has a barcode whose bars are regions."""

from functools import partial

import streamlit as st

from emp_core.analysis.summands import decomposition
from emp_core.analysis.view import Cell, View
from emp_core.glossary import define
from emp_core.lessons import ranks
from emp_core.plots import lessons
from emp_core.plots.blackboard import blackboard
from pages.parts.learn.lesson import Lesson, Opening, Outcome, computed, controls, draw, height, views
from pages.session import jobs, settings
from pages.widgets import tools
from pages.widgets.frames import Panel


def _graph(view: View, cell: Cell) -> Panel:
    return Panel(partial(blackboard, view, cell, size=1.3), f"At ({cell[0]}, {cell[1]})")


def _show_summands(view: View, revealed: bool) -> None:
    if not revealed:
        draw(partial(lessons.veil), "summand-0", "Summands", height(0.44, 2))
        return
    parts = jobs.compute(
        "summands", view.key, partial(decomposition, view, 0), "Splitting the module"
    ).summands
    for number, (place, part) in enumerate(zip(st.columns(len(parts)), parts, strict=True)):
        with place:
            table, title = (
                partial(lessons.summand_table, view, 0, number),
                f"Summand {number + 1}: {part.kind}",
            )
            draw(table, f"summand-{number}", title, height(0.44, 2), help=define("summand"))


def show(revealed: bool) -> Outcome:
    with controls():
        third = settings.toggle("The third edge, a–c", "l5b_third", True, help="It enters at (2, 0).")
    edges = 3 if third else 2
    [view], (dying, dimension) = views(ranks.three_merges, edges), computed(ranks.dying_classes, edges)
    sums = ["\u00a0+\u00a0".join(vertices) for vertices in dying]
    x, y = settings.point("l5b_cell", (1, 1), (2, 2))
    left, right = st.columns(2)
    with left:
        graph = _graph(view, (x, y))
        draw(graph.call, "graph", graph.title, height(0.56, 2), help=define("grade"))
    with right:
        draw(
            partial(lessons.betti_table, view, 0, 3),
            "components",
            "Components: click a cell",
            height(0.56, 2),
            help=define("interval"),
            tool=tools.cell(
                view.shape,
                (x, y),
                lambda new: settings.put(l5b_cell=new),
                lambda new: {"graph": _graph(view, new)},
            ),
        )
    _show_summands(view, revealed)

    if dimension < len(sums):
        verdict = (
            f"But they add up to 0, and span only {dimension} dimensions. They stay together, in a "
            "**summand** that is no interval."
        )
    else:
        verdict = "Without the third edge they are independent, and with **a** they make three bars."
    return Outcome(
        "Bars would be a basis at (0, 0), and a sum of bars dies only when all of them have ended. Each edge "
        f"kills just one class, so each of **{'**, **'.join(sums)}** would have to be a bar.\n\n{verdict}",
        Opening({"third": third}, cell=(x, y), degree=0, show="summands"),
        as_asked=third,
    )


LESSON = Lesson(
    "A barcode for two parameters?",
    "With two parameters, a bar would be a region: an **interval**. Here three nodes are in from the "
    "start, and each edge has a cell to itself. Joining a to b makes them equal, so mod 2 it kills a + b.",
    "With all three edges, into how many bars do the components split?",
    ("Three, one for each node", "Two", "They do not split into bars"),
    2,
    show,
)
