"""Lesson 6, third part. The misconception: ignoring outliers takes a density that is tuned just right."""

from functools import partial

import streamlit as st

from emp_core import plots, text
from emp_core.analysis.view import Cell, View
from emp_core.glossary import define
from emp_core.lessons import clouds, neighbors
from emp_core.plots import lessons
from pages.parts.learn.lesson import (
    Lesson,
    Opening,
    Outcome,
    controls,
    draw,
    draw_if,
    example_slider,
    height,
    views,
)
from pages.session import jobs, settings
from pages.widgets import tools
from pages.widgets.frames import Panel


def _cloud(view: View, cell: Cell) -> Panel:
    counts = f"{text.count(view.betti(0)[cell], 'piece')}, {text.count(view.betti(1)[cell], 'hole')}"
    place = f"k = {neighbors.NEIGHBORS[cell[0]]}, scale {neighbors.SCALES[cell[1]]:g}"
    kept = f"{clouds.points_in(view, cell)} of {view.graph.n_nodes} points are in"
    return Panel(partial(lessons.held_back, view, cell), f"{place}: {counts}", kept)


def show(revealed: bool) -> Outcome:
    with controls():
        outliers = example_slider(
            "Outliers", "l6c_outliers", "Stray points in and around the circle.", step=10
        )
    [view] = views(neighbors.buried_circle, outliers)
    ranges = jobs.compute("ranges", view.key, partial(neighbors.circle_ranges, view), "Computing the example")
    cell = neighbors.PLAIN_CELL
    if revealed:
        cell = settings.point("l6c_cell", neighbors.CIRCLE_CELL, [size - 1 for size in view.shape])
    left, right = st.columns(2)
    with left:
        cloud, help = _cloud(view, cell), "Crosses are the points that are not in yet."
        draw(cloud.call, "cloud", cloud.title, height(1, 2), subtitle=cloud.subtitle, help=help)
    with right, st.container(gap="xsmall"):
        draw_if(
            revealed,
            partial(plots.betti_heatmap, view, 1),
            "plane",
            "Holes: drag a cell",
            height(0.6, 2),
            help=define("degree_rips"),
            tool=tools.cell(
                view.shape,
                cell,
                lambda new: settings.put(l6c_cell=new),
                lambda new: {"cloud": _cloud(view, new)},
            ),
        )
        columns = partial(lessons.lengths_by_row, view, tuple(ranges.tolist()))
        draw_if(revealed, columns, "ranges", "Scales with one piece and one hole", height(0.4, 2))
    fewest, most = neighbors.good_run(ranges)
    return Outcome(
        f"With k = 0, the scales that show just the circle add up to **{ranges[-1]:g}**. For **every k from "
        f"{fewest} to {most}**, they add up to {neighbors.WIDE:g} or more: a stray has few neighbors, so it "
        "comes late.\n\nCodensity needs a chosen number of points. Here that number is an axis, and all "
        "its values are seen at once.",
        Opening({"outliers": outliers}, cell=cell),
        as_asked=ranges[-1] < neighbors.WIDE,
    )


LESSON = Lesson(
    "No density to tune",
    "Among many strays, Rips shows false pieces or holes at almost every scale. **Degree-Rips** lets a "
    "point in only once it has k neighbors within the scale. Plain Rips is k = 0.",
    "For which k do many scales show just the circle?",
    ("For none", "For one k, which must be tuned", "For a wide range of k"),
    2,
    show,
    telling=("l6c_cell",),
)
