"""The grid of subcomplexes, the Betti heatmaps, and one cell's complex."""

import html
import itertools
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from emp_core import plots, text
from emp_core.analysis import slices
from emp_core.analysis.cells import cycles_at, meaning, tiles
from emp_core.analysis.lasting import opening_cell
from emp_core.analysis.view import Cell, View
from emp_core.glossary import define
from emp_core.plots import theme
from pages.session import settings
from pages.widgets import betti, figures, frames, tools
from pages.widgets.frames import Frame, Panel, Tool, Words
from pages.widgets.pickers import cavities_switch

HINT = "Each cell keeps the part of the graph that is within two limits. Click one, or drag across them."
HELP = f"{define('bifiltration')} The arrow keys move the chosen cell."


def show(view: View, toolbar: DeltaGenerator) -> None:
    with toolbar:
        cavities = cavities_switch(view)
    left, right = st.columns([1.04, 1])
    usual = betti.opening(view, partial(opening_cell, cavities=cavities), cavities)
    cell = betti.chosen_cell("cell", view, usual)
    choosers = _tools(view, cell, cavities)
    with left:
        figures.show(
            partial(plots.subcomplex_grid, view),
            "grid",
            "Subcomplexes",
            subtitle="The graph grows to the right and upward. Blue counts its pieces, and orange its holes.",
            help=f"{define('component', 'cycle')} Filled triangles are gray.",
            height=figures.fit(1, 186, 380),
            tool=choosers["grid"],
            marks={"cell": cell},
        )
    with right, st.container(gap="xsmall"):
        for degree, column in enumerate(st.columns(2, gap="xsmall"), int(cavities)):
            with column:
                betti.show(
                    view,
                    degree,
                    f"betti{degree}",
                    height=figures.fit(0.39, 215, 170),
                    tool=choosers[f"betti{degree}"],
                    marks={"cells": (cell,)},
                )
        drawn = figures.show(
            _complex(view, cell, cavities),
            "complex",
            help="The complex of the chosen cell. Each component has a shade of blue, and a short cycle in a "
            "shade of orange runs around each independent hole. Hover over a node or an edge for its "
            "values. Drag to zoom, and double-click to zoom out.",
            height=figures.fit(0.61, 305, 240),
        )
        if drawn:
            frames.say("meaning", _meaning(view, cell, cavities))
    if drawn and cycles_at(view, cell):
        with toolbar:
            _list_cycles(view, cell)


def follow(view: View, cell: Cell, cavities: bool = False) -> Frame:
    return {
        "complex": _complex(view, cell, cavities),
        "meaning": _meaning(view, cell, cavities),
        **_tools(view, cell, cavities),
    }


def _meaning(view: View, cell: Cell, cavities: bool) -> Words:
    return Words("This cell", f" {meaning(view, cell, cavities)}")


def _complex(view: View, cell: Cell, cavities: bool) -> Panel:
    degrees = (0, 1, 2) if cavities else (0, 1)
    counts = (text.count(view.betti(degree)[cell], theme.DEGREE_NOUNS[degree]) for degree in degrees)
    call = partial(plots.subcomplex, view, cell=cell)
    return Panel(partial(call, cavities=True) if cavities else call, ", ".join(counts), view.describe(cell))


def _tools(view: View, cell: Cell, cavities: bool) -> dict[str, Tool]:
    xs, ys = tiles(view)
    tile = (xs.index(cell[0]), ys.index(cell[1])) if cell[0] in xs and cell[1] in ys else None
    on_tiles = tools.cell(
        (len(xs), len(ys)),
        tile,
        lambda new: _choose((xs[new[0]], ys[new[1]])),
        lambda new: follow(view, (xs[new[0]], ys[new[1]]), cavities),
    )
    on_cells = tools.cell(view.shape, cell, _choose, partial(follow, view, cavities=cavities))
    return {"grid": on_tiles, **{f"betti{degree}": on_cells for degree in view.degrees}}


def _choose(cell: Cell) -> None:
    settings.put(cell=cell)


def _list_cycles(view: View, cell: Cell) -> None:
    listing = st.popover("The nodes of each cycle", key="cycle-listing", on_change="rerun")
    if listing.open:
        items = [
            f'<li style="--shade: {shade}">{html.escape(slices.spell(view, 1, edges, 60))}</li>'
            for edges, shade in zip(cycles_at(view, cell), itertools.cycle(theme.DEGREE_SHADES[1]))
        ]
        listing.html(f'<ol class="emp-cycles">{"".join(items)}</ol>')
