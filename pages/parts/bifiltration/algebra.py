"""The bigraded Betti numbers, and the rank of the map between two cells."""

from functools import partial

import streamlit as st

from emp_core import plots, text
from emp_core.analysis.cells import opening_cells
from emp_core.analysis.view import Cell, View
from emp_core.glossary import define
from emp_core.plots import theme
from pages.session import jobs, settings, shown
from pages.session.messages import calm
from pages.widgets import betti, figures, tools

HINT = (
    "The marks show where classes are born and die. Drag p or q to see how many last from one to the other."
)
HELP = f"{define('bigraded', 'rank')} The arrow keys move the cell that you touched last."

_DIFFERENCE = (
    "The shading counts the classes **alive in** a cell. The marks count what **happens at** it: a generator "
    "starts a class, a relation ends one or merges two, and a second syzygy corrects for two relations "
    "that say the same thing. Over all cells left of and below a cell, generators − relations + second "
    "syzygies add up to its shading."
)


def show(view: View) -> None:
    early, late = betti.opening(view, opening_cells)
    p, q = betti.chosen_cell("from", view, early), betti.chosen_cell("to", view, late)

    def move(p: Cell, q: Cell) -> None:
        settings.put(**{"from": p, "to": q})

    planes, side = st.columns([2.5, 1])
    with planes:
        for degree, column in enumerate(st.columns(2)):
            with column, st.container(gap="xsmall"):
                betti.show(
                    view,
                    degree,
                    f"betti{degree}",
                    settings.get("algebra", True),
                    height=figures.fit(0.82, 210, 300),
                    tool=tools.two_cells(view.shape, p, q, move),
                    marks={"cells": (p, q)},
                )
                with calm():
                    _tell_rank(view, degree, p, q)
        st.caption(_DIFFERENCE)
    with side, st.container(gap="xsmall"):
        settings.toggle("Bigraded Betti numbers", "algebra", True, help=define("bigraded"))
        for name, cell in (("p", p), ("q", q)):
            figures.show(
                partial(plots.subcomplex, view, cell=cell),
                f"complex-{name}",
                f"At {name}",
                subtitle=view.describe(cell),
                height=figures.fit(0.5, 275, 170),
            )


def _tell_rank(view: View, degree: int, p: Cell, q: Cell) -> None:
    (early, late), names = sorted((p, q)), "pq" if p <= q else "qp"
    if early[1] > late[1]:
        st.markdown("**No map:** neither of p and q lies to the upper right of the other.")
        return
    work = partial(view.module.rank, view.point(early), view.point(late), degree)
    rank = jobs.compute(f"rank{degree}", (view.key, early, late), work, "Computing the rank")
    shown.tell(f"Rank in {theme.DEGREE_NAMES[degree]} from {names[0]} to {names[1]}", f"{rank:,}")
    before, after = (view.betti(degree)[cell] for cell in (early, late))
    st.markdown(
        f"**Rank {names[0]} → {names[1]}: {rank:,}**, from "
        f"{text.count(before, theme.DEGREE_NOUNS[degree])} at {names[0]} to {after:,} at {names[1]}"
    )
