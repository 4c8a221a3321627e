"""Why a pair works. Every surface, point and row is one click from a graph's bifiltration."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from emp_core.functions.registry import names_of, title_of
from emp_core.plots import explanations, theme
from pages.session import jobs, navigation, settings
from pages.session.source import Source
from pages.widgets import figures
from pages.widgets.prediction import misses, results
from pages.widgets.prediction.design import Design

if TYPE_CHECKING:
    from emp_core.features.transformer import GridTransformer
    from emp_core.learn.explanation import Explanation

_SURFACE_HEIGHT = f"min(340px, {figures.fit(0.4, 140, 230)})"
_MAP_HEIGHT = 300
_CLICK = "Click a cell to see that subcomplex of a typical graph."


@dataclass(frozen=True)
class Features:
    """A transformer, with a `key` that stands for it in caches, and its `name` in downloads."""

    transformer: GridTransformer
    key: Hashable
    name: str


@dataclass(frozen=True)
class _Panel:
    figure: go.Figure
    key: str
    title: str
    subtitle: str
    help: str
    typical_of: int  # the class whose typical graph a click opens


def open_with(transformer: GridTransformer, page: str, graph: int | None = None, **more: object) -> None:
    """Go to a page with a transformer's pair and grid in the sidebar."""
    grid = {name: getattr(transformer, name) for name in ("resolution", "thresholds", "cliques")}
    navigation.open_page(page, graph, names_of(transformer.functions), **grid, **more)


def _degree(why: Explanation) -> int:
    if len(why.degrees) == 1:
        return why.degrees[0]
    shares = dict(zip(why.degrees, why.importance.sum(axis=(1, 2)), strict=True))
    return settings.choose(
        st.segmented_control,
        "Degree",
        "c_why",
        why.degrees,
        why.strongest_degree,
        format_func=lambda each: f"{theme.DEGREE_NAMES[each]}: {shares[each]:.0%} of the importance",
        label_visibility="collapsed",
    )


def _choices(why: Explanation) -> tuple[int, int, int]:
    """The degree, and the two classes to compare. Of numbers, those are the lowest and the highest third."""
    degree = _degree(why)
    if len(why.classes) == 2 or why.numbers is not None:
        return degree, 0, len(why.classes) - 1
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


def _mean(why: Explanation, position: int, degree: int, key: str) -> _Panel:
    help = (
        "The features of these graphs, averaged. Each is put at the threshold where it lies, such as a pixel "
        "at its birth, so a threshold may have several or none."
    )
    title, subtitle = "Class mean", f"{why.target}: {why.classes[position]}"
    if why.numbers is not None:
        title = "Lowest third" if position == 0 else "Highest third"
    return _Panel(explanations.class_mean(why, position, degree), key, title, subtitle, help, position)


def _contrast(why: Explanation, degree: int, first: int, second: int) -> _Panel:
    if why.numbers is not None:
        help = (
            "Spearman's rank correlation of each cell with the target. In green cells the two rise together."
        )
        figure = explanations.correlation(why, degree)
        return _Panel(figure, "correlation", "Correlation", f"With {why.target}", help, second)
    subtitle = f"{why.target}: {why.classes[second]} less {why.classes[first]}"
    help = "One class's mean less the other's, in the map's color of the larger."
    figure = explanations.class_difference(why, first, second, degree)
    return _Panel(figure, "difference", "Difference", subtitle, help, second)


def _surfaces(why: Explanation, features: Features, degree: int, first: int, second: int) -> None:
    def open_cell(position: int, event: figures.Event) -> None:
        cell = why.places.cell_at(event["x"], event["y"])
        open_with(features.transformer, "bifiltration", int(why.typical[position]), view="grid", cell=cell)

    help = "How much a forest grown on all graphs relies on each cell. Equal cells share it."
    panels = [
        _mean(why, first, degree, "mean-first"),
        _mean(why, second, degree, "mean-second"),
        _contrast(why, degree, first, second),
        _Panel(
            explanations.importance(why, degree), "importance", "Importance", f"For {why.target}", help, first
        ),
    ]
    layer = why.places.layer_names[why.degrees.index(degree)]
    for column, panel in zip(st.columns(4, gap="xsmall"), panels, strict=True):
        with column:
            figures.show(
                panel.figure,
                panel.key,
                panel.title,
                subtitle=panel.subtitle,
                help=f"{panel.help} {_CLICK}",
                name=f"{layer} {panel.title} {panel.subtitle} {features.name}",
                height=_SURFACE_HEIGHT,
                on_click=partial(open_cell, panel.typical_of),
            )


def _explain(source: Source, features: Features, design: Design, target: str) -> Explanation:
    from emp_core.learn.explanation import explain

    return explain(source.data, features.transformer, design.seed, target=target, metric=design.metric)


def show(
    source: Source, design: Design, features: Features, predicted: np.ndarray | None, model: str
) -> None:
    """`predicted` has `model`'s held-out class positions or numbers for the shown target, if known."""
    with st.container(horizontal=True, vertical_alignment="center"):
        target = results.target_picker(design.targets)
        beside = st.container(horizontal=True, vertical_alignment="center")
    key = (source.key, features.key, target, design.is_numbers)
    work = partial(_explain, source, features, design, target)
    why = jobs.compute("why", (key, design.seed), work, "Comparing the features with the target")
    settings.reset_when(key, "c_why")
    with beside:
        choices = _choices(why)
        st.caption("Click a cell, a point or a row to open that graph's bifiltration.")
    _surfaces(why, features, *choices)

    def open_graph(graph: int) -> None:
        open_with(features.transformer, "bifiltration", int(graph))

    wrong, colors = None, "The color is the target."
    if predicted is not None and why.numbers is None:
        wrong, colors = misses.misclassified(why.truth, predicted), "Crosses are misclassified when held out."
    left, right = st.columns([1.2, 1])
    with left:
        pair = title_of(features.transformer.functions)
        figures.show(
            explanations.graph_map(why, wrong),
            "map",
            "Map of the graphs",
            help=f"Graphs with similar features of {pair} lie close together (PCA, which does not see "
            f"the target). {colors} Equal graphs cover each other.",
            name=f"{target} map of {features.name}",
            height=_MAP_HEIGHT,
            on_click=lambda event: open_graph(event["customdata"]),
        )
    if predicted is None:
        return
    with right:
        if why.numbers is None:
            misses.show_classes(source.data, why.classes, why.truth, predicted, model, open_graph)
        else:
            misses.show_numbers(source.data, why.numbers, predicted, model, open_graph)
