"""The Betti heatmaps that the viewing pages share, and the cell chosen on them."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from emp_core import plots
from emp_core.analysis.lasting import opening_cell
from emp_core.analysis.view import Cell, View
from emp_core.glossary import define
from emp_core.plots import theme
from pages.session import jobs, settings
from pages.widgets import figures

Result = TypeVar("Result")

TITLES = ("Components (H₀)", "Cycles (H₁)", "Cavities (H₂)")


def show(view: View, degree: int, key: str, bigraded: bool = False, **options: Any) -> None:
    """`options` are those of `figures.show`."""
    help = f"{define(theme.DEGREE_NOUNS[degree])} Hover for a cell's exact count and thresholds. Gray is 0."
    call = partial(plots.betti_heatmap, view, degree=degree, bigraded=bigraded)
    if bigraded:
        help += " A larger mark stands for several."
    figures.show(call, key, TITLES[degree], help=help, **options)


def opening(view: View, choose: Callable[[View], Result], cavities: bool = False) -> Result:
    """What a page opens on: `choose` is one of the `opening_` functions of `emp_core.analysis`."""
    jobs.compute("lasting", view.key, partial(opening_cell, view), "Counting components and cycles")
    if cavities:
        jobs.compute("cavities", view.key, partial(opening_cell, view, True), "Counting cavities")
    return choose(view)


def chosen_cell(setting: str, view: View, default: Cell) -> Cell:
    return settings.point(setting, default, [size - 1 for size in view.shape])
