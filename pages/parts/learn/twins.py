"""Lesson 3. The misconception: a bifiltration holds no more than its two filtrations."""

from functools import partial

import streamlit as st

from emp_core import plots, text
from emp_core.glossary import define
from emp_core.lessons import graphs
from emp_core.plots import lessons
from emp_core.plots.blackboard import blackboard
from pages.parts.learn.lesson import (
    Lesson,
    Opening,
    Outcome,
    computed,
    controls,
    draw,
    draw_if,
    example_slider,
    height,
    views,
)


def show(revealed: bool) -> Outcome:
    with controls():
        late = example_slider("Late value", "l3_late", "The value of the right square's nodes.")
        heavy = example_slider("Heavy weight", "l3_heavy", "The weight of one square's edges.")
    twins, swapped = views(graphs.twins, late, heavy), views(graphs.twins, late, heavy, swapped=True)
    everything, tall = plots.Row(graphs.LEVELS - 1), height(0.5, 2)
    for by_weight, by_value in zip(twins, swapped, strict=True):
        name, columns = by_weight.graph.name, st.columns([1.6, 0.9, 0.9, 1.1])
        with columns[0]:
            draw(partial(blackboard, by_weight), f"graph-{name}", f"Graph {name}", tall)
        for column, view, alone in zip(columns[1:3], (by_value, by_weight), ("Value", "Weight"), strict=True):
            with column:
                bars = partial(plots.barcode, view, everything)
                draw(bars, f"{alone.lower()}-{name}", f"{alone} alone", tall, help=define("barcode"))
        with columns[3]:
            holes = partial(lessons.betti_table, by_weight, 1, 2)
            draw_if(revealed, holes, f"both-{name}", "Both", tall, "holes", help=define("betti"))

    same, cells = computed(graphs.compare_twins, late, heavy)
    return Outcome(
        f"Here the barcodes {'agree' if same else 'differ'}, and the grids differ in "
        f"{text.count(cells, 'cell')}.\n\n"
        "Each function alone sees one early hole and one late hole. Only the pair sees whether the *same* "
        "hole is early in both. The single filtrations are just the grid's top row and right column.",
        Opening({"late": late, "heavy": heavy}, "compare", compare="graphs"),
    )


LESSON = Lesson(
    "One function or two",
    "In graph A the light edges join the early nodes. In graph B they join the late ones. Filter by value "
    "alone, or by weight alone, and A and B have the same barcodes.",
    "Neither function tells A from B. Can the two together?",
    (
        "No, the pair holds nothing new",
        "Yes, by counting holes in each cell",
        "Only with more than Betti numbers",
    ),
    1,
    show,
)
