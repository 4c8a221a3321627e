"""Lesson 7. The misconception: a little noise makes a little change in any summary."""

from functools import partial

import streamlit as st

from emp_core import plots
from emp_core.analysis.worms import landscape_peaks
from emp_core.glossary import define
from emp_core.lessons import stability
from emp_core.plots import lessons
from pages.parts.learn.lesson import (
    Lesson,
    Opening,
    Outcome,
    computed,
    controls,
    draw_if,
    example_slider,
    height,
    redraw,
    views,
)


def show(revealed: bool) -> Outcome:
    with controls():
        help = "No node's value moves by more than this."
        noise = round(example_slider("Noise ε", "l7_noise", help, step=0.01), 2)
        draw = redraw("l7_draw", "Other random noise of the same size.")
    [clean], [noisy] = views(stability.noisy_ring, 0), views(stability.noisy_ring, noise, draw)
    change = computed(stability.change, noise, draw)
    highest = max(computed(landscape_peaks, view)[0] for view in (clean, noisy))
    cell = change.cell if noise and revealed else (50, 50)  # the ring alone
    where, tall = f"({cell[0] / 100:g}, {cell[1] / 100:g})", height(0.5, 2)
    for view, name in ((clean, "clean"), (noisy, "noisy")):
        shown, is_noisy = revealed or name == "clean", name == "noisy"
        left, middle, right = st.columns([0.8, 1, 1])
        with left:
            title = f"{name.capitalize()}, at {where}"
            help = "Once there is noise, this is the cell where it changes the number of holes most."
            draw_if(shown, partial(plots.subcomplex, view, cell), f"graph-{name}", title, tall, help=help)
        with middle:
            holes = partial(lessons.holes_on_scale, view, int(noisy.betti(1).max()) if revealed else 1)
            result = f"off by up to {change.betti}" if is_noisy else ""
            draw_if(shown, holes, f"betti-{name}", "Holes", tall, result, help=define("betti"))
        with right:
            plot = partial(lessons.landscape_on_scale, view, 1, highest)
            result = f"off by up to {change.gril:.3g}" if is_noisy else ""
            draw_if(shown, plot, f"gril-{name}", "GRIL", tall, result, help=define("stability"))
    cause = (
        "The late nodes no longer enter together, so brief holes can open among them. A Betti number counts "
        "each in full, but only a thin worm fits inside one. The bound is a theorem for GRIL's band worm."
        if noise
        else "The late nodes all enter together, and fill the square at once."
    )
    return Outcome(
        f"With ε = {noise:g}, a Betti number is off by **{change.betti}**, and no GRIL value by more than "
        f"**{change.gril:.3g}**.\n\n{cause} Try ε\u00a0=\u00a00.01.",
        Opening({"noise": noise, "draw": draw}, "compare", compare="graphs", cell=cell, v_slice=cell[0]),
    )


LESSON = Lesson(
    "What noise does",
    "A ring of nodes enters early under both functions, and the rest of a triangulated square enters late "
    "and fills it. Now move each node's two values at random, by at most ε.",
    "Which can change a lot, however small ε is?",
    ("Neither Betti numbers nor GRIL", "Betti numbers, but not GRIL", "GRIL, but not Betti numbers", "Both"),
    1,
    show,
)
