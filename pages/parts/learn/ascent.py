"""Lesson 9: the GRIL paper's Figure 6. The misconception: topology is discrete, and so has no gradient."""

import time

import streamlit as st

from emp_core.lessons import ascent
from emp_core.plots import lessons
from pages.parts.learn.lesson import (
    Lesson,
    Opening,
    Outcome,
    computed,
    controls,
    draw,
    example_slider,
    height,
    redraw,
)
from pages.session import settings

_STEPS_PER_SECOND = 25
_FRAME_SECONDS = 0.12
_CLOCK = "lesson-clock"  # while playing: the time at which step 0 was, or would have been, shown


def _step() -> int:
    return settings.bounded("l9_step", 0, 0, ascent.STEPS)


def _play() -> None:
    st.session_state[_CLOCK] = time.monotonic() - _step() % ascent.STEPS / _STEPS_PER_SECOND


def _stop() -> None:
    st.session_state.pop(_CLOCK, None)


def _draw(strays: int, number: int) -> None:
    if _CLOCK in st.session_state:
        settings.put(l9_step=int((time.monotonic() - st.session_state[_CLOCK]) * _STEPS_PER_SECOND))
        if _step() == ascent.STEPS:
            settings.put(l9_step=ascent.STEPS)
            _stop()
            st.rerun()
    step = _step()
    # The start needs no ascent, so a new example is on screen while its steps are still being computed.
    points = (
        computed(ascent.from_circles, strays, number).points[step]
        if step
        else ascent.noisy_circles(strays, number)
    )
    cloud = lessons.cloud(points, (2.05, 0.98), strays, size=7)
    draw(cloud, "points", f"Step {step}", height(0.74, 2), help="The diamonds began as strays.")
    run = computed(ascent.from_circles, strays, number)
    draw(
        lessons.objective_curve(run.objective, step),
        "objective",
        f"The objective, step by step: {run.objective[step]:.3f}",
        height(0.26, 2),
        help="The sum of λ₁² and λ₂² at 10 × 10 centers, for codensity × length on the Delaunay triangles.",
    )


def _opening(strays: int, number: int) -> Opening:
    step = _step()
    shown = 1 if step else 0  # the start is the first graph
    return Opening({"strays": strays, "draw": number, "step": step}, "gril", graph=shown, k=2)


def show(revealed: bool) -> Outcome:
    if not revealed:
        _stop()
        settings.put(l9_step=None)  # a later step shows the answer
    playing = _CLOCK in st.session_state
    with controls():
        if playing:
            st.button("Stop", icon=":material/stop:", type="primary", on_click=_stop)
        else:
            help = None if revealed else "Predict first."
            st.button("Play", icon=":material/play_arrow:", help=help, disabled=not revealed, on_click=_play)
        # A frame still on its way would report the slider's old value, so there is none while playing.
        if playing:
            st.caption("Playing. Stop to look at one step.")
        else:
            example_slider("Step", "l9_step", "Any step of the ascent.", disabled=not revealed)
        strays = example_slider("Stray points", "l9_strays", f"How many of the {ascent.POINTS} start inside.")
        number = redraw("l9_draw", "Other random points.")
    if not playing:
        with st.container():  # where the fragment has one, so that the figures stay mounted
            _draw(strays, number)
    run = computed(ascent.from_circles, strays, number)
    if playing:
        st.fragment(_draw, run_every=_FRAME_SECONDS)(strays, number)
    return Outcome(
        f"Press **Play**. In {ascent.STEPS} steps the objective goes from {run.objective[0]:.3f} to "
        f"{run.objective[-1]:.3f}. Each value is set by the one simplex that stops its worm, so moving that "
        "simplex's points changes it: the gradient is exact.\n\n"
        "This is Figure 6 of the GRIL paper. Ascent finds a nearby peak, so with many strays it may settle "
        "on other loops.",
        None if playing else _opening(strays, number),
    )


LESSON = Lesson(
    "Moving points with GRIL",
    "Two rough circles, with stray points inside. Nudge every point, again and again, so as to raise "
    "λ₁² + λ₂², summed over the plane: a reward for two lasting holes.",
    "What do the stray points do?",
    (
        "Nothing: counts of holes have no slope",
        "They gather in the middle",
        "They move out and join the circles",
    ),
    2,
    show,
    telling=("l9_step",),
)
