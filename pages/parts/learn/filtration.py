"""Lesson 1. The misconception: every loop of edges is a hole, so that more edges make more holes."""

from functools import partial

import streamlit as st

from emp_core import plots, text
from emp_core.glossary import define
from emp_core.lessons import graphs
from emp_core.plots.blackboard import blackboard
from pages.parts.learn.lesson import Lesson, Opening, Outcome, controls, draw, draw_if, height, slider, views
from pages.session import settings


def show(revealed: bool) -> Outcome:
    with controls():
        help = "Edges up to this weight are in." if revealed else "Predict first, and it goes past 5."
        threshold = slider("Threshold", "l1_threshold", 5, 0, 7 if revealed else 5, help)
        cliques = settings.toggle("Fill triangles", "l1_fill", True, help=define("cliques"))
    [view], cell = views(graphs.house, cliques), (0, threshold)
    components, holes = (int(view.betti(degree)[cell]) for degree in (0, 1))
    left, right = st.columns(2)
    with left:
        title = f"At {threshold}: {text.count(components, 'component')}, {text.count(holes, 'hole')}"
        draw(
            partial(blackboard, view, cell, "names", size=1.3),
            "complex",
            title,
            height(),
            help=define("betti"),
        )
    with right:
        bars = partial(plots.barcode, view, plots.Row(0), step=threshold)
        draw_if(revealed, bars, "barcode", "The barcode", height(), help=define("barcode"))

    before, after = view.betti(1)[0, 5:7]
    closing = "two triangles, which fill the square" if cliques else "one more loop, and nothing is filled"
    return Outcome(
        f"The edge a–c completes {closing}: the holes go from {before} to {after}.\n\n"
        "The **barcode** gives each component (H₀, blue) and each hole (H₁, orange) a bar from birth to "
        "death. The bars that cross the dotted line are the **Betti numbers**. Now sweep the threshold, "
        "with and without filling.",
        Opening({"fill": cliques}, cell=cell),
        as_asked=cliques,
    )


LESSON = Lesson(
    "One filtration",
    "Raise a threshold, and the edges enter in order of weight. That is a **filtration**. Three nodes that "
    "are all joined get filled in. A **cycle** around what is not filled marks a hole.",
    "At 6 the edge a–c enters. With triangles filled, what happens to the number of holes?",
    ("It rises by one", "It stays the same", "It falls by one"),
    2,
    show,
)
