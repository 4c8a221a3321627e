"""Lesson 5, second part. The misconception: a module has a barcode whose bars are regions."""

from functools import partial

import streamlit as st

from emp_core.glossary import define
from emp_core.lessons import ranks
from emp_core.plots import lessons
from emp_core.plots.blackboard import blackboard
from pages.parts.learn.lesson import Lesson, Opening, Outcome, computed, controls, draw, height, views
from pages.session import settings
from pages.widgets import tools


def show(revealed: bool) -> Outcome:
    with controls():
        third = settings.toggle("The third edge, a–c", "l5b_third", True, help="It enters at (2, 0).")
    edges = 3 if third else 2
    [view], (dying, dimension) = views(ranks.three_merges, edges), computed(ranks.dying_classes, edges)
    sums = ["\u00a0+\u00a0".join(vertices) for vertices in dying]
    x, y = settings.point("l5b_cell", (1, 1), (2, 2))
    left, right = st.columns(2)
    with left:
        draw(
            partial(blackboard, view, (x, y), size=1.3),
            "graph",
            f"At ({x}, {y})",
            height(),
            help=define("grade"),
        )
    with right:
        draw(
            partial(lessons.betti_table, view, 0, 3),
            "components",
            "Components: click a cell",
            height(),
            help=define("interval"),
            tool=tools.cell(view.shape, (x, y), lambda cell: settings.put(l5b_cell=cell)),
        )

    if dimension < len(sums):
        verdict = f"But they add up to 0, and span only {dimension} dimensions. No basis holds all three."
    else:
        verdict = "Without the third edge they are independent, and with **a** they make three bars."
    return Outcome(
        "Bars would be a basis at (0, 0), and a sum of bars dies only when all of them have ended. Each edge "
        f"kills just one class, so each of **{'**, **'.join(sums)}** would have to be a bar.\n\n{verdict}",
        Opening({"third": third}, cell=(x, y), degree=0),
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
