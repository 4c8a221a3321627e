"""GRIL: the landscape, the worms at one center, and why they stop growing."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import TypeVar

import streamlit as st

from emp_core import limits, plots, text
from emp_core.analysis import worms
from emp_core.glossary import define
from emp_core.plots import theme
from emp_core.topology.gril.worms import WORMS
from pages.session import jobs, settings, shown, state
from pages.session.messages import Waiting, calm, escape
from pages.widgets import betti, figures, frames, tools
from pages.widgets.frames import Frame, Panel, Tool
from pages.widgets.pickers import degree_picker

Result = TypeVar("Result")

choice = state.current()
view = choice.view()

controls = st.container(horizontal=True, vertical_alignment="bottom")
with controls:
    degree = degree_picker(view.degrees)
    shape = settings.choose(
        st.segmented_control,
        "Worm",
        "worm",
        WORMS,
        format_func=str.capitalize,
        help=f"{define('worm')} The band is from the paper, and the squares from its authors' program.",
    )
    longest = 2 if shape == "squares" else 10
    ell = settings.number(st.number_input, "Length ℓ", "ell", 2, 1, longest, help=define("ell"), width=125)
    help = f"How many independent classes must last across the worm. {define('gril')}"
    k = settings.number(st.number_input, "Rank k", "k", 1, 1, min(100, limits.RANKS), help=help, width=125)

settings.reset_when(choice.key, "center")
options = (degree, ell, shape)
height = figures.fit(0.58, 240, 240)
columns = [1.15, 1.05, 0.9]


def move(center: tuple[float, float]) -> None:
    settings.put(center=center)


def waited(name: str, key: Hashable, work: Callable[[], Result], label: str) -> Result:
    """A result that the whole page needs. Until it is there, the heatmap alone is shown."""
    try:
        return jobs.compute(name, (view.key, key), work, label)
    except Waiting:
        with st.columns(columns)[0]:
            call, tool = partial(plots.worm_plane, view, degree=degree), tools.worm(center, [], move)
            figures.show(call, "plane", betti.TITLES[degree], height=height, tool=tool)
        raise


def opening_width(worm: plots.Worm, held: int) -> float:
    return worms.step_inside(worms.maximal_width(view, worm, held) or worms.maximal_width(view, worm, k))


def worm_tools(worm: plots.Worm, width: float) -> dict[str, Tool]:
    marks = tools.worm_marks(worm, width, worms.maximal_worms(view, worm, k))
    return {
        "plane": tools.worm(worm.center, marks, move, follow),
        "landscape": tools.worm(worm.center, [], move, follow),
    }


def curve_panel(worm: plots.Worm, width: float, rank: int) -> Panel:
    return Panel(partial(plots.rank_curve, view, worm=worm, width=width), f"Rank {rank:,} at this width")


def follow(center: tuple[float, float]) -> Frame:
    worm = plots.Worm(center, *options)
    width = opening_width(worm, k)
    curve = curve_panel(worm, width, worms.rank_at(view, worm, width))
    return {**worm_tools(worm, width), "ranks": curve, "corners": None, "stop": None}


def widths_in_words() -> str:
    if groups := worms.maximal_worms(view, worm, k):
        listed = (f"k = {', '.join(map(str, ranks))}: {text.number(each)}" for each, ranks in groups.items())
        return f"Maximal widths: {' · '.join(listed)}"
    if worms.rank_at(view, worm, 0):
        return "The center is on the colored area's border, so every wider worm has rank 0: move it inward."
    if view.betti(degree).any():
        return "No worm fits here: move the center to a colored area."
    return f"This graph has no {theme.DEGREE_NOUNS[degree]} anywhere on the grid: try another degree or pair."


center = settings.point("center", (0.5, 0.5), (1.0, 1.0))
worm, held = plots.Worm(center, *options), k  # the solid worm is at first the widest of rank `held`
if "center" not in settings.changed():
    worm, lasting = waited(
        "opening worm", options, partial(worms.opening_worm, view, *options), "Computing GRIL"
    )
    center, held = worm.center, k if "k" in settings.changed() else lasting
x, y = center
settings.reset_when((choice.key, choice.index, worm, k), "width")

with controls:
    for name, at, moved in (("x", x, lambda new: move((new, y))), ("y", y, lambda new: move((x, new)))):
        help = "The worm's center, from 0 to 1 across the grid. You can also click or drag it on a heatmap."
        bound = settings.bind(f"center-{name}", at, moved)
        st.number_input(f"Center {name}", 0.0, 1.0, step=0.02, help=help, width=130, **bound)

maximal = waited("widths", (worm, k), partial(worms.maximal_width, view, worm, k), "Growing the worms")

with st.container(gap="xsmall"):
    left, middle, right = st.columns(columns)
    with right, st.container(gap="xxsmall"):
        curve = st.container()
        width = settings.number(
            st.slider,
            "Width",
            "width",
            opening_width(worm, held),
            0.0,
            worms.widest_shown(view, worm),
            step=1 / worms.WIDTH_STEPS,
            format="%.3f",
            help="The solid worm's width, with the grid's side as 1. It starts just short of a limit.",
        )
        work = partial(worms.rank_at, view, worm, width)
        rank = jobs.compute("rank", (view.key, worm, width), work, "Computing the rank")
        with curve:
            figures.show(
                curve_panel(worm, width, rank),
                "ranks",
                help=f"{define('generalized_rank')} It can only fall as the worm grows.",
                height=f"calc({height} - 72px)",
            )
    movers = worm_tools(worm, width)
    with left:
        figures.show(
            partial(plots.worm_plane, view, degree=degree, beyond=worms.reach(view, worm)),
            "plane",
            f"Worms on the {theme.DEGREE_NAMES[degree]} heatmap",
            help="Click or drag the center, or use the arrow keys. Each dashed outline is the widest worm "
            "whose rank is at least its number. Past the dotted frame nothing more enters, so the last "
            "row and column go on for ever.",
            height=height,
            tool=movers["plane"],
            marks={"worm": worm, "width": width},
        )
    with middle:
        figures.show(
            partial(plots.gril_landscape, view, degree=degree, k=k, ell=ell, shape=shape),
            "landscape",
            f"Landscape, k = {k}, ℓ = {ell}",
            help=f"{define('gril')} Click to move the center.",
            height=height,
            tool=movers["landscape"],
        )

    noun = theme.DEGREE_NOUNS[degree]
    classes = text.count(rank, noun)
    if width > 0:
        heading = f"{classes} {'survives' if rank == 1 else 'survive'} across the solid worm"
    else:
        heading = f"{classes} at the center, a worm of width 0"
    drawn = figures.show(
        partial(plots.worm_corners, view, worm=worm, width=width, k=k),
        "corners",
        heading,
        subtitle=widths_in_words(),
        help=f"A {noun} survives if it is there in both lowest corners, A and B, is the same {noun} in the "
        "complex under the worm's lower edge, and is still there, apart from the others, in the complex "
        "under its upper edge. Pink squares mark the simplex that stops worm k from growing.",
        height=figures.fit(0.42, 300, 160),
    )
    if drawn and maximal and worms.has_stopper(view):
        with frames.area("stop"), calm():
            simplex, above = worms.stopper(view, worm, k)
            event = "upper edge takes in" if above else "lower edge loses"
            shown.tell(f"Worm {k} stops where its {event}", f"the {view.simplex(simplex)}")
            st.markdown(
                f"Worm {k} stops at width {text.number(maximal)}, where its {event} "
                f"the **{escape(view.simplex(simplex))}** (pink squares)."
            )
