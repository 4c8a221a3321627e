"""Lesson 6. The misconception: a barcode is stable, so that a few outliers can do it little harm."""

from functools import partial

import streamlit as st

from emp_core import plots
from emp_core.analysis.view import Cell, View
from emp_core.glossary import define
from emp_core.lessons import clouds
from emp_core.plots import lessons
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
from pages.session import settings
from pages.widgets import tools
from pages.widgets.frames import Frame, Panel


def _threshold(label: str, name: str, values: list[float], default: int, term: str) -> int:
    style = {"format_func": lambda index: f"{values[index]:g}", "help": define(term)}
    return settings.choose(st.select_slider, label, name, range(len(values)), default, **style)


def _cloud(view: View, cell: Cell) -> Panel:
    title = f"{clouds.points_in(view, cell)} of {view.graph.n_nodes} points are dense enough"
    return Panel(partial(lessons.held_back, view, cell), title)


def _follow(view: View, cell: Cell) -> Frame:
    return {"cloud": _cloud(view, cell), "dense-points": None}


def show(revealed: bool) -> Outcome:
    with controls():
        outliers = example_slider("Outliers", "l6_outliers", "Stray points inside the circle.")
        row = _threshold(
            "Codensity up to", "l6_row", clouds.CODENSITIES.tolist(), clouds.DENSE_ROW, "codensity"
        )
        column = _threshold("Scale", "l6_scale", clouds.SCALES.tolist(), 8, "rips")
    [clean], [view] = views(clouds.circle_with_outliers, 0), views(clouds.circle_with_outliers, outliers)
    lengths, everything = computed(clouds.measure_outliers, outliers, row), plots.Row(view.shape[0] - 1)
    left, right = st.columns(2)
    with left:
        cloud = _cloud(view, (row, column))
        title = cloud.title if revealed else "Circle and strays"
        draw(cloud.call, "cloud", title, height(0.67, 2), help="Crosses are the points that are not in yet.")
    with right:
        draw_if(
            revealed,
            partial(plots.betti_heatmap, view, 1),
            "plane",
            "Holes by codensity and scale",
            height(0.67, 2),
            help=f"{define('betti')} Click a cell to see its complex.",
            tool=tools.cell(
                view.shape,
                (row, column),
                lambda new: settings.put(l6_row=new[0], l6_scale=new[1]),
                partial(_follow, view),
            ),
        )
    barcodes = {"No outliers": (clean, everything), "All points": (view, everything)}
    barcodes["Dense points"] = (view, plots.Row(row))
    for place, (title, sliced), length in zip(st.columns(3), barcodes.items(), lengths, strict=True):
        with place:
            bars, key = partial(lessons.hole_bars, *sliced), title.lower().replace(" ", "-")
            shown = revealed or title == "No outliers"
            draw_if(shown, bars, key, title, height(0.33, 2), f"longest bar {length:.2f}")
    change = (
        f"With {outliers} added, the bar goes from {lengths[0]:.2f} to **{lengths[1]:.2f}**."
        if outliers
        else f"With none added, the bar is **{lengths[0]:.2f}**."
    )
    return Outcome(
        f"A barcode is stable when points move a little, but not when new ones appear. {change}\n\n"
        "**Codensity**, the distance to a point's neighbors, is a second function that lets lonely points in "
        f"last. At this cut the bar is **{lengths[2]:.2f}**, and the heatmap shows every cut at once.",
        Opening({"outliers": outliers}, cell=(row, column)),
        as_asked=outliers >= clouds.OUTLIERS,
    )


LESSON = Lesson(
    "A few outliers",
    "The **Rips** filtration joins points that are within a growing scale. On a circle of "
    f"{clouds.CIRCLE_POINTS} points, one hole lasts for a long bar.",
    f"Drop {clouds.OUTLIERS} stray points inside. What happens to that bar?",
    ("It loses more than half", "It loses about a tenth", "It hardly changes"),
    0,
    show,
)
