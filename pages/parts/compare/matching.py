"""The matching distance between two graphs: the barcodes matched, beside their line."""

from functools import partial

from streamlit.delta_generator import DeltaGenerator

from emp_core import plots
from emp_core.analysis.sides import Comparison
from emp_core.glossary import define
from pages.session import jobs, navigation, shown
from pages.widgets import figures
from pages.widgets.frames import Event

_UNITS = "It is right to 1%, with each side of the grid as 1 and endless bars ended at its edge."


def show(
    comparison: Comparison, degree: int, left: DeltaGenerator, right: DeltaGenerator, height: str
) -> None:
    with left:
        work = partial(comparison.matched, degree)
        line = jobs.compute("matching", (comparison.key, degree), work, "Searching all lines").line
        shown.tell("Matching distance", f"{line.distance:.3g}. {_UNITS}")
        figures.show(
            partial(plots.matched_bars, comparison, degree=degree),
            "matched",
            f"Matching distance: {line.distance:.3g}",
            subtitle="On the worst line, a bar must move this far to turn A's barcode into B's"
            if line.distance
            else "A and B have the same barcode on every line",
            help=f"{define('matching_distance')} {_UNITS} A bar with no partner shrinks to its middle. The "
            "bracket is the longest move. Click a bar to see it on its graph.",
            height=height,
            on_click=partial(_open_bar, comparison, degree),
        )
    with right:
        figures.show(
            partial(plots.matching_line, comparison, degree=degree),
            "matching-line",
            "The worst line" if line.distance else "No line differs",
            subtitle=f"Weight {line.direction.min():.2g}, over Betti B − A"
            if line.distance
            else "Betti B − A",
            help="A diagonal line has the weight 1. A flat or steep one stretches its bars, so it has less.",
            height=height,
        )


def _open_bar(comparison: Comparison, degree: int, event: Event) -> None:
    side, row = event["customdata"]
    own, line = comparison.sides[side], comparison.matching_line(degree)
    place = {"angle": line.angle, "offset": line.offset, "degree": degree}
    found = comparison.bar_on_own_grid(degree, side, row)
    navigation.open_page("bifiltration", own.graph, own.grid.functions, view="slice", line_bar=found, **place)
