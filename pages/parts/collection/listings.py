"""The tables round the map: the most unusual graphs, the clusters, and a graph's nearest neighbors."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from emp_core import plots, text
from emp_core.analysis.graph_map import GraphMap
from pages.parts.collection import lasso
from pages.session import jobs, settings, shown
from pages.session.state import Choice
from pages.widgets import figures, tables

TITLES = {"unusual": "Unusual graphs", "clusters": "Clusters"}
HEIGHT = figures.fit(0.7, 290, 260)
_MOST_ROWS = 5_000
_MOST_COLUMNS = 20
_UNUSUAL_HELP = (
    "A graph's distance to its peers, the graphs most like it, where the collection's mean is 1. Some graph "
    "always comes first: look for one that stands well clear of the next. Click a row to see it below, and a "
    "heading to sort."
)


def _rows(choice: Choice, graphs: np.ndarray, first: dict[str, Any], last: dict[str, Any]) -> pd.DataFrame:
    """The graphs' numbers and names, and the table's columns between the `first` and `last` ones."""
    names = [choice.data[graph].name for graph in graphs.tolist()]
    is_named = any(name and not name.isdigit() for name in names)
    first = {"Graph": graphs} | ({"Name": names} if is_named else {}) | first
    own = {
        f"{name} " if name in first | last else name: values[graphs]
        for name, values in list(choice.data.columns.items())[:_MOST_COLUMNS]
        if not is_named or values[graphs].tolist() != names
    }
    return pd.DataFrame(first | own | last)


def _show(table: pd.DataFrame, key: str, graph: int, formats: dict[str, str]) -> None:
    """A click on a row chooses its graph, and the row of the chosen `graph` is highlighted."""
    graphs = table["Graph"].tolist()
    tables.show(
        table,
        f"{key}-{hash(tuple(graphs))}",  # other rows are another table, or an old click would choose again
        lambda row: settings.put(graph=graphs[row]),
        graphs.index(graph) if graph in graphs else None,
        column_config={"Name": st.column_config.TextColumn(width=70)}
        | {name: st.column_config.NumberColumn(format=form) for name, form in formats.items()},
        height="stretch",
    )


def unusual(choice: Choice, atlas: GraphMap, graph: int, selected: tuple[int, ...]) -> None:
    among = atlas.order[np.isin(atlas.order, selected)] if selected else atlas.order
    graphs = among[:_MOST_ROWS]
    title = f"The {len(graphs):,} most unusual" if len(graphs) < len(among) else "Most unusual first"
    st.markdown(f"**{title}{', of those selected' if selected else ''}**", help=_UNUSUAL_HELP)
    first = {"Unusual": atlas.unusualness[graphs], "Differs most": atlas.reasons(graphs)}
    last = dict(zip(("Nodes", "Edges"), choice.data.sizes[graphs].T, strict=True))
    _show(_rows(choice, graphs, first, last), "unusual-graphs", graph, {"Unusual": "%.2f"})


def neighbors(choice: Choice, atlas: GraphMap, graph: int) -> None:
    graphs, distances = atlas.neighbors(graph)
    help = "By the distance between the square roots of the features, as on the map. Click one to see it."
    st.markdown("**Nearest neighbors**", help=help)
    _show(_rows(choice, graphs, {"Distance": distances}, {}), "nearest-graphs", graph, {"Distance": "%.3g"})


def cluster_count() -> int | None:
    from emp_core.learn.clusters import MOST

    count = settings.choose(
        st.selectbox,
        "Clusters",
        "clusters",
        (0, *range(2, MOST + 1)),
        format_func=lambda each: str(each or "Automatic"),
        help="How many k-means makes. Automatic takes the number with the best silhouette.",
        width=130,
    )
    return count or None


def clusters(choice: Choice, atlas: GraphMap, count: int | None) -> None:
    def select(cluster: int) -> None:
        lasso.select(choice, np.flatnonzero(found.labels == cluster))
        settings.put(graph=int(found.typical[cluster]))

    found = jobs.compute("clusters", (atlas.key, count), partial(atlas.clusters, count), "Finding clusters")
    shown.tell("Clusters", found.verdict)
    figures.show(
        partial(plots.typical_graphs, atlas, clusters=count),
        "typical",
        f"{text.count(len(found.typical), 'cluster')}, each with its typical graph",
        subtitle=found.verdict,
        help="The typical graph is the one nearest to the cluster's mean. Click it to select the cluster.",
        height=HEIGHT,
        on_click=lambda event: select(event["customdata"]),
    )
