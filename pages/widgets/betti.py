"""The Betti heatmaps that the viewing pages share, and the cell chosen on them."""

from functools import partial
from typing import Any

from emp_core import plots
from emp_core.analysis.cells import richest_tile
from emp_core.analysis.view import Cell, View
from emp_core.glossary import define
from emp_core.plots import theme
from pages.session import jobs, settings
from pages.widgets import figures

TITLES = ("Components (H₀)", "Cycles (H₁)")


def show(view: View, degree: int, key: str, bigraded: bool = False, **options: Any) -> None:
    """`options` are those of `figures.show`."""
    help = f"{define(theme.DEGREE_NOUNS[degree])} Hover for a cell's exact count and thresholds. Gray is 0."
    call = partial(plots.betti_heatmap, view, degree=degree, bigraded=bigraded)
    if bigraded:
        help += " A larger mark stands for several."
    figures.show(call, key, TITLES[degree], help=help, **options)


def richest_cell(view: View) -> Cell:
    return jobs.compute("betti", view.key, partial(richest_tile, view), "Counting components and cycles")


def chosen_cell(setting: str, view: View, default: Cell) -> Cell:
    return settings.point(setting, default, [size - 1 for size in view.shape])
