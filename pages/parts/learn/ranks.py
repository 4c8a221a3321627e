"""Lesson 5. The misconception: ranks determine a module, as they do with one parameter."""

from functools import partial

import streamlit as st

from emp_core import text
from emp_core.glossary import define
from emp_core.lessons import ranks
from emp_core.plots import lessons
from emp_core.plots.blackboard import blackboard
from emp_core.topology.gril.worms import outline
from pages.parts.learn.lesson import Lesson, Opening, Outcome, computed, controls, draw, height, slider, views
from pages.session import settings
from pages.widgets import frames, tools
from pages.widgets.frames import Frame, Tool, Words
from pages.widgets.tools import Point

_UNITS = f"Here the grid's side is 1, so the lesson's centers and widths are divided by {ranks.SIDE}."
_LABELED_CELLS = ((1, 12), (12, 1), (11, 12))  # one in each region where the complex is not empty


def _snapped(center: Point) -> Point:
    """From the unit square to the nearest half step of the lesson's grid."""
    return round(2 * ranks.SIDE * center[0]) / 2, round(2 * ranks.SIDE * center[1]) / 2


def _told(rank: int) -> Words:
    return Words(f"Rank {rank}", " over the worm")


def show(revealed: bool) -> Outcome:
    with controls():
        width = slider(
            "Worm's width d", "l5_width", 2.0, 0.0, 4.0, define("worm"), step=0.25, disabled=not revealed
        )
        ell = slider("Worm's length ℓ", "l5_ell", 2, 1, 3, define("ell"), disabled=not revealed)
    x, y = settings.point("l5_center", ranks.CENTER, (ranks.SIDE, ranks.SIDE))
    pair, measured = views(ranks.lookalikes), computed(ranks.measure_worm, (x, y), width, ell)
    mark = {"points": outline((0, 0), width / ranks.SIDE, ell).tolist(), "closed": True, "filled": True}
    center = (x / ranks.SIDE, y / ranks.SIDE)

    def worm(center: Point) -> Tool:
        return tools.worm(center, [mark], lambda new: settings.put(l5_center=_snapped(new)), follow)

    def follow(center: Point) -> Frame:
        found = ranks.measure_worm(_snapped(center), width, ell)
        words = {f"rank-{view.graph.name}": _told(rank) for view, (rank, _) in zip(pair, found, strict=True)}
        return {**words, **{f"plane-{view.graph.name}": worm(center) for view in pair}}

    for column, view, (rank, _) in zip(st.columns(2), pair, measured, strict=True):
        name = view.graph.name
        with column, st.container(gap="xsmall"):
            draw(partial(blackboard, view), f"graph-{name}", name, height(0.27, 3), help=define("grade"))
            draw(
                partial(lessons.module_plane, view, _LABELED_CELLS, revealed),
                f"plane-{name}",
                "Components",
                height(0.73, 3),
                help=f"{define('generalized_rank')} Drag the worm, or use the arrow keys.",
                tool=worm(center) if revealed else None,
            )
            if revealed:
                frames.say(f"rank-{name}", _told(rank))

    (agreeing, checked), widths = computed(ranks.rank_agreement), [text.number(each) for _, each in measured]
    overhang = " This worm reaches below 0, where nothing is in." if min(x, y) < ell * width else ""
    return Outcome(
        f"Of {checked} ranks checked, {agreeing} agree. But a **worm** asks for one component that lives "
        "across all of it. A wide one has u at one end and v at the other, and only the edge makes them one."
        f"\n\n**GRIL** is the largest width that has such a component: at ({x:g}, {y:g}), **{widths[0]}** "
        f"against **{widths[1]}**. Try ℓ = 1, which sees only ranks.{overhang}",
        Opening({}, "gril", _UNITS, graph=1, degree=0, center=center, ell=ell, width=width / ranks.SIDE),
    )


LESSON = Lesson(
    "What ranks can see",
    "The **rank** from p to a later q counts the components at p, with those that merge by q as one. "
    "With one parameter, ranks determine the barcode. These two graphs have the same rank for "
    "every p and q.",
    "Do their components behave alike in every way?",
    ("Yes, ranks say it all", "No, and a region can show it", "No, but no number can show it"),
    1,
    show,
)
