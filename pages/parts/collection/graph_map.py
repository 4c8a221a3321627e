"""The map, with the most unusual graphs or the clusters beside it, and one graph in detail below."""

from __future__ import annotations

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from emp_core import plots
from emp_core.analysis.graph_map import GraphMap
from emp_core.plots.maps import MEASURES
from pages.parts.collection import features, lasso, listings
from pages.session import jobs, navigation, settings
from pages.session.messages import calm
from pages.session.state import Choice
from pages.widgets import figures

HELP = "one point for each graph, near those with similar features."

_MAP_HELP = (
    "Graphs with similar features lie close together (PCA, which sees no column of the table). "
    "Equal graphs cover each other. Point at a graph to see it, and click to open it. Drag round several "
    "to make a group or a subset."
)


def applies(choice: Choice) -> bool:
    return len(choice.data) > 1


def _color_picker(choice: Choice, default: str) -> str:
    return settings.choose(
        st.selectbox,
        "Color by",
        "color",
        dict.fromkeys([*choice.data.columns, *MEASURES]),
        default,
        help="A column of the table, or something that is measured here.",
        width=170,
    )


def show(choice: Choice, toolbar: DeltaGenerator) -> None:
    beside = settings.chosen("list", listings.TITLES)
    settings.reset_when(beside, "color")
    with toolbar:
        summary = features.pick(choice)
        usual = "cluster" if beside == "clusters" else choice.data.label_column or MEASURES[0]
        color = _color_picker(choice, usual)
        settings.choose(
            st.segmented_control, "List", "list", listings.TITLES, format_func=listings.TITLES.get
        )
        count = listings.cluster_count() if "cluster" in (color, usual) else None
        degrees = features.pick_degrees(choice)
    choice.grid()  # slow functions get their own progress bar
    place = partial(GraphMap, choice.data, features.transformer(choice, summary, degrees))
    atlas = jobs.compute("map", (choice.key, summary, degrees), place, "Placing the graphs")
    graph = choice.index if "graph" in settings.changed() else int(atlas.order[0])
    selected = lasso.selected(choice)
    with st.container(gap="xsmall"):
        left, right = st.columns([1, 1.1])
        with left, st.container(gap=None):
            figures.show(
                partial(
                    plots.collection_map, atlas, color=color, graph=graph, selected=selected, clusters=count
                ),
                "map",
                "Map of the graphs",
                subtitle="Click a point to open it. Drag round some to select them.",
                help=_MAP_HELP,
                height=listings.HEIGHT,
                on_click=lambda event: navigation.open_page("bifiltration", event["customdata"]),
            )
            lasso.listen(choice, "map")
        with right, calm():
            if beside == "clusters":
                listings.clusters(choice, atlas, count)
            else:
                listings.unusual(choice, atlas, graph, selected)
        lasso.offer(choice)
        _details(choice, atlas, graph)


def _details(choice: Choice, atlas: GraphMap, graph: int) -> None:
    def open_cell(event: figures.Event) -> None:
        cell = atlas.places.cell_at(event["x"], event["y"])
        navigation.open_page("bifiltration", graph, view="grid", cell=cell)

    drawn, *surfaces, near = st.columns([0.9, *[1] * len(atlas.places.degrees), 1.1])
    height = figures.fit(0.3, 160, 170)
    with drawn:
        call = partial(plots.thumbnail, choice.data[graph])
        figures.show(
            call, "chosen", f"Graph {graph}", subtitle=" · ".join(choice.about(graph)), height=height
        )
    for column, degree, layer in zip(surfaces, atlas.places.degrees, atlas.places.layer_names, strict=True):
        with column:
            figures.show(
                partial(plots.unusual_cells, atlas, graph=graph, degree=degree),
                f"unusual{degree}",
                f"{layer} against its peers",
                help=f"This graph against the {atlas.peers.shape[1]} graphs most like it. The ringed cell "
                "is the one that the list names. Click a cell to see the graph there.",
                height=height,
                on_click=open_cell,
            )
    with near:
        listings.neighbors(choice, atlas, graph)
