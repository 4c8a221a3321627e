"""EMP surfaces in both orders, and the barcode behind any of their rows."""

from functools import partial

import streamlit as st

from emp_core import plots, text
from emp_core.analysis.lasting import opening_cell
from emp_core.analysis.slices import Bar, Row, opening_step
from emp_core.analysis.view import View
from emp_core.features.summaries import SUMMARIES
from emp_core.functions.registry import parse
from emp_core.glossary import define
from pages.session import settings, state
from pages.session.functions import chosen_function
from pages.widgets import bars, betti, figures, frames, tools
from pages.widgets.frames import Frame, Panel, Tool
from pages.widgets.pickers import degree_picker, function_picker, level_picker, summary_picker

choice = state.current()
degrees = choice.view().degrees

with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
    summary = summary_picker(width=170)
    degree = degree_picker(degrees)
    look = settings.choose(
        st.segmented_control,
        "Show as",
        "look",
        ("heatmap", "3d"),
        format_func={"heatmap": "Heatmap", "3d": "3-D"}.get,
        help="The same numbers, as colors or as heights. Drag a 3-D surface to turn it.",
    )
    level = level_picker(width=120) if SUMMARIES[summary].has_levels else 1
    with st.container(width=215):
        third = function_picker(
            "Third function",
            "third",
            choice.source,
            chosen_function(choice.source, "third", None),
            "EMP can slice by two functions. The surfaces then come in layers, one per threshold of this.",
            optional=True,
        )
    extra, layer = (third,) if third else (), 0
    settings.reset_when((choice.key, third), "layer", "row", "order")
    if third:
        thresholds = choice.grid((third, *choice.functions)).axes[0]
        labels = text.numbers(thresholds.tolist())
        layer = (
            settings.choose(
                st.select_slider,
                "Layer: down to" if parse(third).descending else "Layer: up to",
                "layer",
                range(len(thresholds)),
                len(thresholds) - 1,
                format_func=labels.__getitem__,
                help="The layer: only what has entered by this threshold of the third function takes part.",
                width=150,
            )
            if len(thresholds) > 1
            else 0
        )

views = [choice.view(functions=(*extra, *choice.functions[::step]), layer=layer) for step in (1, -1)]
# The surface whose rows run along the lasting structure is chosen at first, unless a link names a row.
order = settings.chosen("order", (0, 1), 0 if "row" in settings.changed() else 1 - views[0].sweep)
view = views[order]
cavities = degree == 2
usual_row = betti.opening(view, partial(opening_cell, cavities=cavities), cavities)[0]
row = settings.bounded("row", usual_row, 0, view.shape[0] - 1)
settings.reset_when((choice.key, choice.index, third, layer, order, row), "row_bar")


def choose(place: int, new: int) -> None:
    settings.put(order=place, row=new)


def row_tool(place: int, chosen: int | None) -> Tool:
    return tools.row(views[place].shape[0], chosen, partial(choose, place), partial(follow, place))


def row_panels(view: View, row: int, step: int, bar: Bar | None = None) -> dict[str, Panel]:
    panels = bars.panels(view, Row(row), step, bar, cavities)
    if summary == "image":
        call = partial(plots.persistence_image, view, degree=degree, row=row)
        panels["image"] = Panel(call, "Image", view.bound(0, row))
    return panels


def follow(place: int, row: int) -> Frame:
    panels = row_panels(views[place], row, opening_step(views[place], Row(row), cavities))
    return {**panels, f"surface{1 - place}": row_tool(1 - place, None), "story": None}


def show_surface(place: int, view: View) -> None:
    rows, chosen = view.shape[0], row if place == order else None
    call = partial(plots.surface, view, summary=summary, degree=degree, level=level)
    flat = look == "heatmap"
    figures.show(
        call if flat else partial(call, relief=True, row=chosen),
        f"surface{place}",
        f"Slice by {view.functions[0].title}, sweep {view.functions[1].title}",
        help=f"Each row sums up the barcode of one slice. Click a row to see that barcode. On a heatmap, "
        f"drag it or use the up and down keys. {define('order')}",
        height=figures.fit(0.52, 290, 220),
        tool=row_tool(place, chosen) if flat else None,
        on_click=lambda event: choose(place, min(int(event["y"] * rows), rows - 1)),
        marks={"row": chosen},
    )


def pick(bar: Bar | None) -> None:
    settings.put(row_bar=bar)


with st.container(gap="xsmall"):
    for place, column in enumerate(st.columns(2)):
        with column:
            show_surface(place, views[place])
    cut = bars.slice_of(view, Row(row), cavities)
    bar, height = bars.chosen_bar(cut, "row_bar"), figures.fit(0.48, 320, 190)
    left, middle, *image, right = st.columns([1.3, 1, 1, 1.1] if summary == "image" else [1.3, 1, 1.1])
    step = cut.last_alive(bar) if bar else opening_step(view, Row(row), cavities)
    panels = row_panels(view, row, step, bar)
    with left:
        bars.show_bars(panels, "barcode", pick, height)
    with middle:
        bars.show_bars(panels, "diagram", pick, height)
    if image:
        with image[0]:
            figures.show(panels["image"], "image", help=SUMMARIES[summary].help, height=height)
    with right:
        drawn = bars.show_graph(panels, height)
    with st.container(horizontal=True):
        with st.container(key="hint"):
            if bar and drawn:
                with frames.area("story"):
                    bars.tell_bar(view, Row(row), bar)
            else:
                st.caption("Click or drag a row to see its barcode, and click a bar to see it on the graph.")
        help = "The chosen row of the surface, counted from 0 at the bottom."
        bound = settings.bind("row", row, lambda new: settings.put(order=order, row=new))
        st.number_input("Row", 0, view.shape[0] - 1, help=help, width=125, **bound)
        bars.bar_picker(cut, bar, pick)
