"""The rank of the map between two cells, over the bigraded Betti numbers or the signed barcode."""

from functools import partial
from typing import Any, NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from emp_core import plots, text
from emp_core.analysis import ranks
from emp_core.analysis.cells import opening_cells
from emp_core.analysis.view import Cell, View
from emp_core.glossary import define
from emp_core.plots import theme
from pages.session import jobs, settings, shown
from pages.session.messages import calm
from pages.widgets import betti, figures, frames, signed_bars, tools
from pages.widgets.frames import Frame, Panel, Tool, Words
from pages.widgets.pickers import cavities_switch

_KEYS = "The arrow keys move the cell that you touched last."
_MARKS = (
    "**Drag p or q** to see how many classes last from one to the other. The shading counts those **alive "
    "in** a cell. The marks count what **happens at** it: a generator starts a class, a relation ends one or "
    "merges two, and a second syzygy corrects for two relations that say the same thing."
)
_SIGNED = (
    "As in a barcode, the bars that span both p and q count the classes that last from one to the other, but "
    "here dashed bars count against, to undo double counting. Each bar is the diagonal of a rectangle. "
    "**Drag p or q**, and the rectangles that hold both light up."
)


class Layer(NamedTuple):
    """Two degrees of a view, with their signed bars or else their bigraded Betti numbers."""

    view: View
    signed: bool
    cavities: bool

    @property
    def degrees(self) -> tuple[int, int]:
        return (1, 2) if self.cavities else (0, 1)


def show(view: View, controls: DeltaGenerator, signed: bool) -> None:
    with controls:
        layer = Layer(view, signed, cavities_switch(view))
    early, late = betti.opening(view, partial(opening_cells, cavities=layer.cavities), layer.cavities)
    p, q = betti.chosen_cell("from", view, early), betti.chosen_cell("to", view, late)
    planes, side = st.columns([2.5, 1])
    with planes:
        for degree, column in zip(layer.degrees, st.columns(2), strict=True):
            with column, st.container(gap="xsmall"), calm():
                _show_plane(layer, degree, p, q)
                _tell_rank(layer, degree, p, q)
        st.caption(
            _SIGNED if signed else _MARKS,
            help=f"{define('signed' if signed else 'bigraded', 'rank')} {_KEYS}",
        )
    with side, st.container(gap="xsmall"):
        for key, panel in _complexes(layer, p, q).items():
            figures.show(panel, key, height=figures.fit(0.5, 300, 170))


def follow(layer: Layer, p: Cell, q: Cell) -> Frame:
    return {
        **{f"betti{degree}": _tool(layer, degree, p, q) for degree in layer.degrees},
        **{f"rank{degree}": _rank_words(layer, degree, p, q) for degree in layer.degrees},
        **_complexes(layer, p, q),
    }


def _move(p: Cell, q: Cell) -> None:
    settings.put(**{"from": p, "to": q})


def _tool(layer: Layer, degree: int, p: Cell, q: Cell) -> Tool:
    marks = signed_bars.lit(layer.view, degree, p, q) if layer.signed else []
    return tools.two_cells(layer.view.shape, p, q, _move, partial(follow, layer), marks)


def _complexes(layer: Layer, p: Cell, q: Cell) -> dict[str, Panel]:
    view, more = layer.view, {"cavities": True} if layer.cavities else {}
    return {
        f"complex-{name}": Panel(
            partial(plots.subcomplex, view, cell=cell, **more), f"At {name}", view.describe(cell)
        )
        for name, cell in (("p", p), ("q", q))
    }


def _show_plane(layer: Layer, degree: int, p: Cell, q: Cell) -> None:
    view, signed, _ = layer
    if signed:
        work = partial(ranks.signed_bars, view, degree)
        jobs.compute(f"signed{degree}", view.key, work, "Computing the signed barcode")
    key, height = f"betti{degree}", figures.fit(0.82, 275, 280)
    options: dict[str, Any] = {
        "height": height,
        "tool": _tool(layer, degree, p, q),
        "marks": {"cells": (p, q)},
    }
    if signed:
        help = f"{define('signed')} Hover over a bar's lower end for its weight and its death."
        call = partial(plots.signed_bars, view, degree=degree)
        figures.show(call, key, betti.TITLES[degree], help=help, name=f"signed bars H{degree}", **options)
    else:
        betti.show(view, degree, key, bigraded=True, **options)


def _direction(p: Cell, q: Cell) -> tuple[str, str]:
    return ("p", "q") if p <= q else ("q", "p")


def _rank_words(layer: Layer, degree: int, p: Cell, q: Cell) -> Words:
    view, signed, _ = layer
    if not (cells := ranks.in_order(p, q)):
        return signed_bars.NO_MAP
    start, end = _direction(p, q)
    rank = f"Rank {start} → {end}: {ranks.rank(view, degree, *cells):,}"
    if signed:
        return Words(rank, signed_bars.as_a_sum(view, degree, *cells))
    before, after = (view.betti(degree)[cell] for cell in cells)
    return Words(
        rank, f", from {text.count(before, theme.DEGREE_NOUNS[degree])} at {start} to {after:,} at {end}"
    )


def _tell_rank(layer: Layer, degree: int, p: Cell, q: Cell) -> None:
    view = layer.view
    if cells := ranks.in_order(p, q):
        work = partial(ranks.rank, view, degree, *cells)
        rank = jobs.compute(f"rank{degree}", (view.key, cells), work, "Computing the rank")
        shown.tell(f"Rank in {theme.DEGREE_NAMES[degree]} from {' to '.join(_direction(p, q))}", f"{rank:,}")
    frames.say(f"rank{degree}", _rank_words(layer, degree, p, q))
