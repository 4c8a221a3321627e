"""Lesson 6, second part: the GRIL paper's Figure 4. The misconception: the second landscape counts pieces."""

from functools import partial

import streamlit as st

from emp_core.analysis.worms import landscape_peaks
from emp_core.functions.distances import coordinates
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

_LITTLE_NOISE = 0.1


def show(revealed: bool) -> Outcome:
    with controls():
        noise = round(example_slider("Noise", "l6b_noise", "How far each point is shaken.", step=0.01), 2)
    shapes = views(clouds.three_shapes, noise)
    peaks = [computed(landscape_peaks, view) for view in shapes]
    highest, tall = max(map(max, peaks)), height(0.4, 3)
    for index, (column, view, peak) in enumerate(zip(st.columns(3), shapes, peaks, strict=True)):
        with column, st.container(gap="xsmall"):
            cloud = lessons.cloud(coordinates(view.graph), (2.6, 1.1), size=3)
            draw(cloud, f"cloud-{index}", view.graph.name, height(0.2, 3))
            for k, name in enumerate(("λ₁", "λ₂"), 1):
                plot, result = (
                    partial(lessons.landscape_on_scale, view, k, highest),
                    f"peak {peak[k - 1]:.2f}",
                )
                draw_if(revealed or k == 1, plot, f"k{k}-{index}", name, tall, result, help=define("gril"))
    one, two, with_disk = (f"{peak[1]:.2f}" for peak in peaks)
    return Outcome(
        f"λ₂ peaks at **{two}** for two circles, against {one} for one circle and {with_disk} for the "
        "circle and disk, with the plane's side as 1. It needs two holes that last together, and a disk has "
        "only brief ones.\n\n"
        "This is Figure 4 of the GRIL paper (Xin et al. 2023). How much noise does the difference survive?",
        Opening({"noise": noise}, "gril", graph=1, k=2, center=computed(clouds.peak_center, shapes[1], 2)),
        as_asked=noise <= _LITTLE_NOISE,
    )


LESSON = Lesson(
    "Three clouds, two landscapes",
    "Put a worm at every point of the codensity × scale plane. The landscape **λ₁** is the width up to which "
    "one hole lives across it, and **λ₂** the width up to which two do.",
    "All three clouds have a high λ₁. Which have a high\u00a0λ₂?",
    ("Only the two circles", "Both clouds with two pieces", "All three"),
    0,
    show,
)
