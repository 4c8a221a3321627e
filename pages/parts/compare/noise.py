"""A graph against itself with noise: two bounds that hold, and a slice that jumps."""

from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from emp_core import plots
from emp_core.analysis import noise as probing
from emp_core.analysis.view import View
from emp_core.data.dataset import Dataset
from emp_core.features.noise import RANKS
from emp_core.functions.suitable import degrees_of
from emp_core.glossary import define
from pages.session import jobs, settings, state
from pages.session.messages import calm
from pages.widgets import figures
from pages.widgets.pickers import degree_picker

_QUICK_EDGES = 15_000
_PANELS = {
    "gril": (
        "GRIL: noise on both",
        f"{define('stability')} This is measured on the raw grades, with each function's range fixed as 1, "
        f"over the ranks 1 to {RANKS}. Moving grades to thresholds, as the GRIL page does, adds an "
        "error of its own.",
    ),
    "second": (
        "EMP landscape: on the second",
        "Noise on the swept function moves the ends of bars, and keeps each slice's nodes and edges. With "
        "the thresholds frozen, the landscape changes by at most the noise plus the widest step between two "
        "thresholds. Evenly spaced thresholds make that step smallest.",
    ),
    "first": (
        "EMP landscape: on the first",
        "Noise on the slicing function moves nodes or edges into or out of a slice. However small it is, a "
        "whole bar can appear or vanish, so that row jumps. The dotted line is no bound here.",
    ),
}


def _percent(share: float) -> str:
    return f"{100 * share:.3g}%"


def show(choice: state.Choice, controls: DeltaGenerator) -> None:
    with controls:
        degree = degree_picker(degrees_of(Dataset([choice.graph]), choice.functions, choice.cliques))
        st.space("xxsmall")
        noise = settings.choose(
            st.select_slider,
            "Noise",
            "v_noise",
            probing.NOISES,
            probing.USUAL,
            format_func=_percent,
            help="Each value of a function moves at random, by at most this share of the function's range. "
            "Changes are shares of the range too: for the EMP landscape, of the second function's.",
            width=280,
        )
        st.space("xxsmall")
    view = choice.view()
    first = jobs.compute(
        "draw", (view.key, degree), partial(probing.jumping_draw, view, degree), "Adding noise"
    )
    with controls:
        help = (
            "Another number gives other random moves. The bounds hold in every draw, but a row jumps only in "
            f"some, so the page opens on the first of {probing.TRIED_DRAWS} draws in which one does."
        )
        draw = settings.number(st.number_input, "Draw", "v_draw", first, 0, 9999, help=help, width=125)
    # The landscapes are quick, so they are drawn before GRIL is waited for.
    for column, probe in reversed(list(zip(st.columns(3, gap="small"), probing.PROBES, strict=True))):
        with column, st.container(gap="xsmall"), calm():
            _panel(view, probe, noise, degree, draw)


def _verdict(probe: str, found: probing.Outcome) -> str:
    change, bound = _percent(found.change), _percent(found.bound)
    if probing.PROBES[probe].is_bounded:
        return f"Moves by {change}. The bound is {bound}."
    if found.jumps:
        return f"A row jumps by {change}, past {bound}."
    return f"Moves by {change} here, but nothing bounds it."


def _is_wanted(view: View, title: str) -> bool:
    """GRIL on a large complex's raw grades is too slow to start unasked."""
    edges = len(view.module.edges)
    if edges <= _QUICK_EDGES or st.session_state.get("slow-noise") == view.key:
        return True
    st.markdown(f"**{title}**")
    st.caption(
        f"This complex has {edges:,} edges, and GRIL is computed on its raw grades at each of "
        f"{len(probing.NOISES)} amounts of noise. That can take minutes."
    )
    help = "Compute it now. You can stop it."
    st.button("Measure GRIL", help=help, on_click=st.session_state.update, args=({"slow-noise": view.key},))
    return False


def _panel(view: View, probe: str, noise: float, degree: int, draw: int) -> None:
    (title, help), axis = _PANELS[probe], probing.PROBES[probe].axis
    if axis is not None and view.functions[axis].counts_neighbors:
        st.markdown(f"**{title}**")
        st.caption("Neighbors has no values of its own to move. It is counted from the other function's.")
        return
    if probing.PROBES[probe].on_raw_grades and not _is_wanted(view, title):
        return
    work = partial(probing.response, view, probe, degree, draw)
    jobs.compute(f"noise-{probe}", (view.key, degree, draw), work, "Adding noise")
    options: dict[str, Any] = {"probe": probe, "noise": noise, "degree": degree, "draw": draw}
    found = probing.outcome(view, probe, noise, degree, draw)
    figures.show(
        partial(plots.noise_curve, view, **options),
        f"noise-{probe}",
        title,
        subtitle=_verdict(probe, found),
        help=f"{help} Click a point to choose that noise.",
        height=figures.fit(0.5, 255, 190),
        on_click=lambda event: settings.put(v_noise=float(event["x"])),
    )
    if not probing.PROBES[probe].is_bounded:
        plot, title, subtitle = plots.noisy_slice, "The row that moves most", view.bound(0, found.row)
        help = "One slice's landscape, which is a row of the EMP surface, without the noise and with it."
    else:
        plot, title, subtitle = plots.noise_map, "Where it moves", "Full color would be the bound"
        help = "Green where the noise raises the summary, and purple where it lowers it."
    figures.show(
        partial(plot, view, **options),
        f"moves-{probe}",
        title,
        subtitle=subtitle,
        help=help,
        height=figures.fit(0.5, 255, 190),
    )
