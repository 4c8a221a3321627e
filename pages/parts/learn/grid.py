"""Lesson 2. The misconception: an edge enters as soon as its own value allows."""

from functools import partial

import streamlit as st

from emp_core import plots
from emp_core.analysis.view import Cell
from emp_core.glossary import define
from emp_core.lessons import graphs
from emp_core.lessons.example import read_sketch, write_sketch
from emp_core.plots.blackboard import blackboard
from pages.parts.learn.lesson import (
    Lesson,
    Opening,
    Outcome,
    computed,
    controls,
    draw,
    draw_if,
    height,
    views,
)
from pages.session import settings
from pages.widgets import figures, tools
from pages.widgets.frames import Panel

_LAST = graphs.LEVELS - 1


def show(revealed: bool) -> Outcome:
    written = settings.get("l2_graph", graphs.EDITABLE)
    with controls():
        st.text_input(
            "The graph: click its numbers, or write it here",
            max_chars=200,
            help="`c2` is a node c with value 2, and `cd3` an edge from c to d with weight 3. "
            "Nodes are a to h, and numbers 1 to 4.",
            **settings.bind("l2_graph", written[:200]),
        )
    sketch = read_sketch(written, graphs.LEVELS)
    [view] = views(graphs.editable, write_sketch(sketch))
    x, y = settings.point("l2_cell", (_LAST, _LAST), (_LAST, _LAST))

    def edit(event: figures.Event) -> None:
        if event.get("customdata") in graphs.editable_parts(sketch):
            settings.put(l2_graph=write_sketch(graphs.raised(sketch, event["customdata"])))

    def graph(cell: Cell) -> Panel:
        gaps = tuple(part for part in graphs.editable_parts(sketch) if part not in sketch)
        title = f"Values up to {cell[0] + 1}, weights up to {cell[1] + 1}"
        return Panel(partial(blackboard, view, cell, "both", gaps, size=1.3), title)

    left, right = st.columns([0.44, 0.56])
    with left:
        draw(
            graph((x, y)).call,
            "graph",
            graph((x, y)).title,
            height(),
            help="Click a number to raise it, or a plus to add an edge. Past 4, an edge goes.",
            on_click=edit,
        )
    with right:
        draw_if(
            revealed,
            partial(plots.subcomplex_grid, view),
            "grid",
            "The grid",
            height(),
            "components in blue, holes in orange",
            help=f"{define('bifiltration')} Click a cell to see it large.",
            tool=tools.cell(
                view.shape, (x, y), lambda new: settings.put(l2_cell=new), lambda new: {"graph": graph(new)}
            ),
        )
    cells = computed(graphs.cells_holding, "cd")
    return Outcome(
        f"That edge, c–d in the first example, is in {cells} cells. It waits for its weight "
        "and for both ends, so it enters at (3, 2), and stays in every cell above and to the right.\n\n"
        "Click numbers on the graph, and the grid follows. Can you make a hole that lives in one cell only?",
        Opening({"graph": written}, cell=(x, y)),
    )


LESSON = Lesson(
    "Two functions make a grid",
    "Now nodes have values and edges have weights, each with its own threshold. Every pair of thresholds "
    "keeps a part of the graph. This grid of parts is a **bifiltration**.",
    "An edge of weight 2 joins nodes with values 2 and 3. In how many of the 4 × 4 cells is it?",
    ("1 cell", "6 cells", "9 cells", "12 cells"),
    1,
    show,
)
