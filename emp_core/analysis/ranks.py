"""The signed bars of a View, and those of them that add up to one rank."""

import numpy as np

from emp_core.analysis.memory import remembered
from emp_core.analysis.view import Cell, View
from emp_core.topology.signed import SignedBarcode, signed_barcode


def in_cells(view: View, bars: SignedBarcode) -> SignedBarcode:
    """From the unit square to cells' indices. What never dies ends at the number of thresholds."""
    births, deaths = (np.rint(np.minimum(ends, 1) * view.shape).astype(int) for ends in bars[:2])
    return SignedBarcode(births, deaths, bars.weights)


@remembered
def signed_bars(view: View, degree: int) -> SignedBarcode:
    """In cells, those of the largest rectangles first."""
    bars = in_cells(view, signed_barcode(view.module.module(degree), view.module.signs))
    return _picked(bars, np.argsort(-(bars.deaths - bars.births).prod(axis=1), kind="stable"))


def _picked(bars: SignedBarcode, which: np.ndarray) -> SignedBarcode:
    return SignedBarcode(*(each[which] for each in bars))


def in_order(p: Cell, q: Cell) -> tuple[Cell, Cell] | None:
    """The earlier cell and the later one, or None if there is no map between them."""
    early, late = sorted((p, q))
    return (early, late) if early[1] <= late[1] else None


def bars_across(view: View, degree: int, early: Cell, late: Cell) -> SignedBarcode:
    """Those that hold both cells. Their weights add up to the rank."""
    bars = signed_bars(view, degree)
    return _picked(bars, np.flatnonzero(((bars.births <= early) & (bars.deaths > late)).all(axis=1)))


def totals(bars: SignedBarcode) -> tuple[int, int]:
    """The numbers of positive and of negative bars."""
    return int(bars.weights.clip(min=0).sum()), int(-bars.weights.clip(max=0).sum())


@remembered
def rank(view: View, degree: int, early: Cell, late: Cell) -> int:
    """On a large graph, one rank takes less time than the bars that give them all."""
    if view.is_large:
        return view.module.rank(view.point(early), view.point(late), degree)
    return int(bars_across(view, degree, early, late).weights.sum())
