"""Lesson 4. The misconception: the order of the two functions cannot matter."""

from functools import partial

import streamlit as st

from emp_core import plots, text
from emp_core.analysis.surfaces import surface_values
from emp_core.glossary import define
from emp_core.lessons import graphs
from emp_core.plots import lessons
from emp_core.plots.blackboard import blackboard
from pages.parts.learn.lesson import (
    Lesson,
    Opening,
    Outcome,
    controls,
    draw,
    draw_if,
    example_slider,
    height,
    slider,
    views,
)
from pages.session import settings
from pages.widgets import tools


def show(revealed: bool) -> Outcome:
    with controls():
        row = slider("Slice: values up to", "l4_slice", 3, 1, 6, "The row whose barcode is shown.") - 1
        hub = example_slider("Hub's value", "l4_hub", "When the middle node enters.")
        spokes = example_slider("Spokes' weight", "l4_spokes", "When the edges to the hub enter.")
    [view], [swapped] = views(graphs.wheel, hub, spokes), views(graphs.wheel, hub, spokes, swapped=True)
    peaks = [float(surface_values(each, "landscape", 1, 1).max()) for each in (view, swapped)]
    pick = tools.row(view.shape[0], row, lambda new: settings.put(l4_slice=new + 1))
    tall, (left, middle, right) = height(0.5, 2), st.columns([0.9, 1, 1])
    with left, st.container(gap="xsmall"):
        draw(partial(blackboard, view, (row, view.shape[1] - 1)), "graph", "A wheel", tall)
        bars = partial(lessons.hole_bars, view, plots.Row(row))
        draw(bars, "barcode", f"Holes of slice {row + 1}", tall, help=define("slice"))
    first, second = middle.container(gap="xsmall"), right.container(gap="xsmall")
    for summary, highest, term in (("betti", 1, "emp"), ("landscape", max(peaks), "landscape")):
        results = [f"peak {text.number(peak)}" if summary == "landscape" else "" for peak in peaks]
        with first:
            plot = partial(lessons.surface_on_scale, view, summary, highest)
            draw_if(True, plot, summary, summary.capitalize(), tall, results[0], help=define(term), tool=pick)
        with second:
            plot = partial(lessons.surface_on_scale, swapped, summary, highest)
            draw_if(revealed, plot, f"{summary}-swapped", "Swapped", tall, results[1], help=define("order"))
    found = (
        f"Here the landscape peaks at {text.number(peaks[0])} in one order and at {text.number(peaks[1])} in "
        "the other. A bar that never dies counts as ending at 7."
        if any(peaks)
        else "Here the wheel is filled before its rim closes. For a hole, raise the hub or the spokes."
    )
    return Outcome(
        "A Betti number belongs to one cell, however you reach it. A tent measures how long a bar lasts "
        f"*along the sweep*, and the swap sweeps the other way. {found}",
        Opening({"hub": hub, "spokes": spokes}, "surfaces", summary="landscape", row=row),
    )


LESSON = Lesson(
    "From slices to EMP",
    "Hold the value and sweep the weight: that **slice** has a barcode. Turn it into a row of numbers, by "
    "counting its bars (Betti) or by putting a tent on each (landscape). **EMP** stacks the rows.",
    "Now swap the two functions. Which surface is always just transposed?",
    ("Both", "Only the Betti surface", "Only the landscape", "Neither"),
    1,
    show,
)
