"""A slice's bars, and the chosen one on the graph."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from emp_core import plots
from emp_core.analysis import slices
from emp_core.analysis.slices import Bar, Line, Row, Slice
from emp_core.analysis.view import View
from emp_core.glossary import define
from emp_core.plots import theme
from pages.session import jobs, settings, shown
from pages.session.messages import escape
from pages.widgets import figures
from pages.widgets.frames import Panel

_LISTED_BARS = 40


def slice_of(view: View, along: Line | Row, cavities: bool) -> Slice:
    work = partial(slices.slice_of, view, along, cavities)
    return jobs.compute("slice", (view.key, along, cavities), work, "Computing the barcode")


def chosen_bar(cut: Slice, setting: str) -> Bar | None:
    """Each page keeps its bar in a `setting` of its own. A link's `bar` is for the page that it opens."""
    name = "bar" if "bar" in settings.changed() else setting
    degree, index = settings.get(name, (0, -1))
    bar = (degree, index) if 0 <= degree < len(cut.barcodes) and index in cut.ranked(degree) else None
    if bar is None:
        settings.refuse(name)
    settings.put(**{setting: bar}, bar=None)
    return bar


def bar_picker(cut: Slice, bar: Bar | None, on_change: Callable[[Bar | None], None]) -> None:
    """The keyboard's way to a bar, and the way to one that is too thin to click."""
    names: dict[Bar | None, str] = {None: "None"}
    for degree in reversed(range(len(cut.barcodes))):
        for place, index in enumerate(cut.ranked(degree).tolist()):
            if place < _LISTED_BARS or (degree, index) == bar:
                names[degree, index] = f"{theme.DEGREE_NAMES[degree]} bar {place + 1}"
    by_name = {name: each for each, name in names.items()}
    st.selectbox(
        "Bar",
        by_name,
        help="The bar to show on the graph, counted from the longest. Clicking a bar does the same.",
        width=130,
        **settings.bind("bar", names[bar], lambda name: on_change(by_name[name])),
    )


def panels(
    view: View,
    along: Line | Row,
    step: int,
    bar: Bar | None = None,
    cavities: bool = False,
    summands: int | None = None,
) -> dict[str, Panel]:
    """The barcode, the diagram, and the complex at a step of the slice with the chosen bar on it.

    `summands` is the degree whose classes take their summands' colors.
    """
    cut = slices.slice_of(view, along, cavities)
    shared = {"cavities": True} if cavities else {}
    diagram = partial(plots.diagram, view, along=along, bar=bar, **shared)
    graph, title = partial(plots.subcomplex, view, cell=cut.cells[step], **shared), "Complex"
    if summands is not None:
        diagram = partial(diagram, summands=summands)
        graph = partial(plots.summands_on_graph, view, degree=summands, cell=cut.cells[step])
    barcode = partial(plots.barcode, view, **diagram.keywords)
    if isinstance(along, Row):
        subtitle = view.bound(0, along.index)
    else:
        subtitle, barcode = "", partial(barcode, step=step)
    if bar:
        graph = partial(plots.bar_on_graph, view, along=along, bar=bar, step=step)
        noun, stage = theme.DEGREE_NOUNS[bar[0]], cut.stage(bar, step)
        title = f"The bar's {noun}" if stage == "alive" else f"{noun.capitalize()} {stage}"
    return {
        "barcode": Panel(barcode, "Barcode", subtitle),
        "diagram": Panel(diagram, "Diagram", subtitle),
        "complex": Panel(graph, title, view.describe(cut.cells[step])),
    }


def show_bars(panels: dict[str, Panel], key: str, on_pick: Callable[[Bar | None], None], height: str) -> None:
    """The "barcode" or the "diagram". Clicking the chosen bar again lets it go."""

    def clicked(event: figures.Event) -> None:
        degree, index = map(int, event["customdata"])
        on_pick(None if (degree, index) == panels[key].call.keywords["bar"] else (degree, index))

    help = f"{define(key)} Click one to see it on the graph."
    figures.show(panels[key], key, help=help, height=height, on_click=clicked)


def show_graph(panels: dict[str, Panel], height: str) -> bool:
    """False while it is not drawn yet."""
    return figures.show(
        panels["complex"],
        "complex",
        help="The complex at this point of the slice. Components are blue, cycles orange and cavities "
        "violet. For a chosen bar, green circles mark what creates it, and pink squares what kills it.",
        height=height,
    )


def tell_bar(view: View, along: Line | Row, bar: Bar) -> None:
    born, ends = slices.story(view, along, bar)
    nodes = slices.spell(view, bar[0], slices.members(view, along, bar), 40)
    shown.tell(f"The bar's {theme.DEGREE_NOUNS[bar[0]]}", f"{nodes}. {born}. {ends}.")
    st.caption(
        f"**{theme.DEGREE_NOUNS[bar[0]].capitalize()}:** {escape(nodes)}  \n{escape(born)}. {escape(ends)}."
    )
