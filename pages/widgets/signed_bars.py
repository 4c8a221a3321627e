"""The signed bars that add up to the rank between two cells."""

from emp_core.analysis import ranks
from emp_core.analysis.view import Cell, View
from emp_core.plots.signed import NEGATIVE, segments
from pages.widgets.frames import Words
from pages.widgets.tools import Mark

NO_MAP = Words("No map:", " neither of p and q lies to the upper right of the other.")


def lit(view: View, degree: int, p: Cell, q: Cell) -> list[Mark]:
    """Marks for `tools.two_cells`."""
    if not (cells := ranks.in_order(p, q)):
        return []
    return [
        {"points": points, "color": sign.color, "width": 3, "dashed": sign == NEGATIVE}
        for sign, ends in segments(view, ranks.bars_across(view, degree, *cells)).items()
        for points in ends.round(4).tolist()
    ]


def as_a_sum(view: View, degree: int, early: Cell, late: Cell) -> str:
    positive, negative = ranks.totals(ranks.bars_across(view, degree, early, late))
    return f" = {positive:,} positive − {negative:,} negative"
