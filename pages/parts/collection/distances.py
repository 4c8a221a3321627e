"""The distances between all graphs, as a heatmap and as files."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from emp_core import plots
from emp_core.analysis.distances import KINDS, Distances
from emp_core.errors import InputError
from emp_core.export import distances as files
from emp_core.plots.theme import DEGREE_NAMES
from pages.parts.collection import features
from pages.session import jobs, navigation, settings
from pages.session.state import Choice
from pages.widgets import downloads, figures
from pages.widgets.pickers import degree_picker

HELP = "how far each graph is from every other."

_MOST_GRAPHS = {"features": 5_000, "wasserstein": 2_000, "matching": 500}  # minutes, for small graphs
_MOST_IN_CSV = 1_500
_USAGE = """\
import numpy as np
from sklearn.cluster import HDBSCAN

d = np.load("distances.npy")
HDBSCAN(metric="precomputed").fit(d)"""


def applies(choice: Choice) -> bool:
    return len(choice.data) > 1


def _kind_picker() -> str:
    return settings.choose(
        st.selectbox,
        "Distance",
        "distance",
        KINDS,
        format_func=lambda name: KINDS[name].title,
        help="\n\n".join(f"**{kind.title}**: {kind.help}" for kind in KINDS.values()),
        width=195,
    )


def _order_picker(choice: Choice) -> str | None:
    column = settings.choose(
        st.selectbox,
        "Order by",
        "order_by",
        dict.fromkeys(["", *choice.data.columns]),
        format_func=lambda name: name or "Similarity alone",
        help="A column's classes become blocks, and within each, similar graphs are put side by side.",
        width=160,
    )
    return column or None


def show(choice: Choice, toolbar: DeltaGenerator) -> None:
    with toolbar:
        name = _kind_picker()
        kind = KINDS[name]
        degree = degree_picker(features.offered_degrees(choice)) if kind.has_degree else 1
        summary = "betti" if kind.has_degree else features.pick(choice)
        by = _order_picker(choice)
        degrees = (degree,) if kind.has_degree else features.pick_degrees(choice)
    if len(choice.data) > _MOST_GRAPHS[name]:
        raise InputError(
            f"This distance is computed here for up to {_MOST_GRAPHS[name]:,} graphs, and there are "
            f"{len(choice.data):,}. Drag round some on the map and keep only those, or use emp distances."
        )
    choice.grid()  # slow functions get their own progress bar

    def compare(event: figures.Event) -> None:
        first, second = int(event["y"]), int(event["x"])
        navigation.open_page("compare", first, compare="graphs", v_graph=second, v_summary=summary)

    measure = partial(Distances, choice.data, features.transformer(choice, summary, degrees), name, degree)
    found = jobs.compute(
        "all distances", (choice.key, summary, name, degrees), measure, "Measuring distances"
    )
    title = (
        f"{kind.title} distance in {DEGREE_NAMES[degree]}" if kind.has_degree else "Distance between features"
    )
    left, right = st.columns([1.8, 1])
    with left:
        figures.show(
            partial(plots.distance_heatmap, found, by=by),
            "all-distances",
            title,
            subtitle="Dark is near. Click a cell to compare its two graphs.",
            help=kind.help,
            height=figures.fit(1, 225, 300),
            on_click=compare,
        )
    with right:
        _take_home(found, choice.source.title, name)


def _take_home(found: Distances, title: str, kind: str) -> None:
    count = len(found.matrix)
    st.markdown(f"**All {count:,} × {count:,} distances**")
    st.caption(f"{KINDS[kind].help} Rows are in the order of the graphs' numbers.")
    with st.container(horizontal=True):
        name = partial(downloads.file_name, f"{title} {kind} distances")
        downloads.button("NumPy", partial(files.as_npy, found.matrix), name(".npy"), "The bare matrix.")
        if count <= _MOST_IN_CSV:
            as_csv = partial(files.as_csv, found.matrix, found.data)
            downloads.button("CSV", as_csv, name(".csv"), "With the graphs' names.")
    st.caption("scikit-learn takes them as they are:")
    st.code(_USAGE, wrap_lines=True)
