"""Why a pair works. Every surface, point and row is one click from a graph's bifiltration."""

from __future__ import annotations

from collections.abc import Hashable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import streamlit as st

from emp_core.functions.registry import title_of
from emp_core.plots import explanations, theme
from pages.session import jobs, navigation, settings
from pages.session.source import Source
from pages.widgets import figures
from pages.widgets.prediction import tables

if TYPE_CHECKING:
    from emp_core.features.transformer import GridTransformer
    from emp_core.learn.explanation import Explanation

_SURFACE_HEIGHT = figures.fit(0.4, 140, 230)
_MAP_HEIGHT = 300


def open_with(transformer: GridTransformer, page: str, graph: int | None = None, **more: object) -> None:
    """Go to a page with a transformer's pair and grid in the sidebar."""
    grid = {name: getattr(transformer, name) for name in ("resolution", "thresholds", "cliques")}
    navigation.open_page(page, graph, tuple(transformer.functions), **grid, **more)


def _explain(source: Source, transformer: GridTransformer, seed: int) -> Explanation:
    from emp_core.learn.explanation import explain

    return explain(source.data, transformer, seed)


def _choices(why: Explanation) -> tuple[int, int, int]:
    """The degree, and the two classes to compare."""
    shares = dict(zip(why.degrees, why.importance.sum(axis=(1, 2)), strict=True))
    degree = settings.choose(
        st.segmented_control,
        "Degree",
        "c_why",
        why.degrees,
        why.strongest_degree,
        format_func=lambda each: f"{theme.DEGREE_NAMES[each]}: {shares[each]:.0%} of the importance",
        label_visibility="collapsed",
    )
    if len(why.classes) == 2:
        return degree, 0, 1
    first, second = (
        settings.choose(
            st.selectbox,
            f"{which} class",
            f"c_{which.lower()}",
            range(len(why.classes)),
            default,
            format_func=lambda position: f"Class {why.classes[position]}",
            label_visibility="collapsed",
            width=160,
        )
        for default, which in enumerate(("First", "Second"))
    )
    return degree, first, second


def _surfaces(why: Explanation, transformer: GridTransformer, degree: int, first: int, second: int) -> None:
    def opener(position: int) -> partial[None]:
        return partial(open_cell, int(why.typical[position]))

    def open_cell(graph: int, event: figures.Event) -> None:
        cell = explanations.cell_at(why, event["x"], event["y"])
        open_with(transformer, "bifiltration", graph, view="grid", cell=cell)

    click = "Click a cell to see that subcomplex of a typical graph."
    mean = (
        "The features of this class's graphs, averaged. Each is put at the threshold where it lies, such as "
        f"a pixel at its birth, so a threshold may have several or none. {click}"
    )
    one, other = why.classes[[first, second]].tolist()
    panels = [
        (explanations.class_mean(why, first, degree), "mean-first", f"Class {one}", mean, first),
        (explanations.class_mean(why, second, degree), "mean-second", f"Class {other}", mean, second),
        (
            explanations.class_difference(why, first, second, degree),
            "difference",
            "Difference",
            f"The mean of class {other} less that of class {one}, in the map's color of the larger. {click}",
            second,
        ),
        (
            explanations.importance(why, degree),
            "importance",
            "Importance",
            f"How much a forest grown on all graphs relies on each cell. Equal cells share it. {click}",
            first,
        ),
    ]
    for column, (figure, key, title, help, position) in zip(st.columns(4, gap="xsmall"), panels, strict=True):
        with column:
            figures.show(figure, key, title, help=help, height=_SURFACE_HEIGHT, on_click=opener(position))


def show(
    source: Source, transformer: GridTransformer, predicted: np.ndarray, seed: int, key: Hashable, model: str
) -> None:
    """`predicted` has the held-out class positions by `model`, and `key` stands for the transformer."""
    import pandas as pd

    work = partial(_explain, source, transformer, seed)
    why = jobs.compute("why", (source.key, key, seed), work, "Comparing the classes")
    wrong = np.flatnonzero(predicted != why.truth)
    settings.reset_when((source.key, key), "c_why")

    with st.container(horizontal=True, vertical_alignment="center"):
        choices = _choices(why)
        st.caption("Click a cell, a point or a row to open that graph's bifiltration.")
    _surfaces(why, transformer, *choices)

    def open_graph(graph: int) -> None:
        open_with(transformer, "bifiltration", int(graph))

    left, right = st.columns([1.2, 1])
    with left:
        pair = title_of(transformer.functions)
        figures.show(
            explanations.graph_map(why, wrong),
            "map",
            "Map of the graphs",
            help=f"Graphs with similar features of {pair} lie close together (kernel PCA, which uses no "
            "labels). Crosses are misclassified when held out. Equal graphs cover each other.",
            height=_MAP_HEIGHT,
            on_click=lambda event: open_graph(event["customdata"]),
        )
    with right:
        st.markdown(f"**Misclassified: {len(wrong):,} of {len(predicted):,}**, held out, by {model}")
        columns = {
            "Graph": wrong,
            "Name": [source.data[graph].name for graph in wrong.tolist()],
            "Class": why.classes[why.truth[wrong]].astype(str),
            "Predicted": why.classes[predicted[wrong]].astype(str),
            "Nodes": source.data.sizes[wrong, 0],
        }
        if all(name.isdigit() or not name for name in columns["Name"]):
            del columns["Name"]
        if len(wrong):
            tables.show(
                pd.DataFrame(columns),
                "misclassified",
                lambda row: open_graph(wrong[row]),
                height=_MAP_HEIGHT - 15,
            )
