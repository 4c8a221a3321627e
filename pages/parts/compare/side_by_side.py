"""A, B and their difference, over the distance between them."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from emp_core import text
from emp_core.analysis.groups import Groups
from emp_core.analysis.sides import Comparison, Side
from emp_core.errors import InputError
from emp_core.features.families import FAMILIES
from emp_core.functions.suitable import degrees_of
from emp_core.glossary import define
from emp_core.plots import comparison as drawn
from pages.parts.compare import matching
from pages.parts.compare.choosing import Pick, Picks
from pages.session import jobs, settings, shown, state
from pages.session.messages import calm, escape
from pages.widgets import figures, group_test, tools
from pages.widgets.pickers import degree_picker, level_picker

_DISTANCES = {"1": "Slices, p = 1", "2": "Slices, p = 2", "matching": "Matching"}
_DIFFERENCE = "Green where B is larger, and purple where A is."
_OUTLINES = "Outlined cells differ by more than chance, after correcting for all cells."
_MEANS = "A class's diagram holds the bars of all its graphs, divided by their number."
_STRETCHED = "Where the pairs differ, each function's thresholds are spread evenly from 0 to 1."


def show(choice: state.Choice, picks: Picks, controls: DeltaGenerator) -> None:
    if isinstance(picks, InputError):
        raise picks
    with controls:
        about = FAMILIES[settings.chosen("v_summary", FAMILIES)]
        help = f"What the heatmaps show. **{about.title}**: {about.help}"
        summary = settings.choose(
            st.selectbox,
            "Summary",
            "v_summary",
            FAMILIES,
            format_func=lambda name: FAMILIES[name].title,
            help=help,
            width=135,
        )
        degree = degree_picker(_degrees(choice, picks))
        level = level_picker(width=70) if FAMILIES[summary].has_levels else 1

    a, b = (Side(choice.data, choice.grid(pick.functions), pick.graph, pick.label) for pick in picks)
    key = (choice.key, picks)
    comparison = jobs.compute("comparison", key, partial(Comparison, a, b, choice.cliques), "Comparing")
    settings.reset_when((key, degree), "v_slice")
    options: dict[str, Any] = {"summary": summary, "degree": degree, "level": level}
    work = partial(comparison.values, summary, degree, level)
    jobs.compute("compared", (comparison.key, summary, degree, level), work, "Computing both sides")

    with st.container(gap="xsmall"):
        height, columns = (
            figures.fit(0.56, 240 if a.label == b.label else 285, 210),
            st.columns(3, gap="xsmall"),
        )
        for side, (name, pick) in enumerate(zip(drawn.NAMES, picks, strict=True)):
            with columns[side]:
                figures.show(
                    partial(drawn.compared, comparison, side=side, **options),
                    f"side-{name.lower()}",
                    f"{name}: {pick.title}",
                    help="A and B share one grid and one color scale. Hover for exact values. A column "
                    "is one slice: a row of the EMP surface.",
                    height=height,
                )
        notes = [_DIFFERENCE]
        if not all(comparison.same_axes):
            notes.append(_STRETCHED)
        if a.label != b.label:
            groups = _test(choice, (a.label, b.label), **options)
            if groups:
                options["groups"] = groups
                notes.append(_OUTLINES)
        with columns[2]:
            plot = partial(drawn.difference, comparison, **options)
            figures.show(plot, "difference", "Difference: B − A", help=" ".join(notes), height=height)
        _distance(comparison, degree)


def _degrees(choice: state.Choice, picks: Sequence[Pick]) -> tuple[int, ...]:
    """Those that apply to either side."""
    members = (choice.data if pick.graph is None else choice.data[[pick.graph]] for pick in picks)
    return max(
        degrees_of(data, pick.functions, choice.cliques) for data, pick in zip(members, picks, strict=True)
    )


def _test(
    choice: state.Choice, labels: tuple[Any, Any], summary: str, degree: int, level: int
) -> Groups | None:
    """Whether two classes differ by more than chance. The page goes on without it while it runs or fails."""
    with calm():
        stack = group_test.stack_of(choice, summary, degree, level)
        try:
            groups = group_test.run(choice, stack, str(choice.data.label_column), labels)
        except InputError as error:
            st.caption(escape(f"The classes were not tested. {error}"))
            return None
        st.caption(
            escape(groups.test.headline), help=f"{_OUTLINES} The Collection page has the test's settings."
        )
        shown.tell("Test", " ".join(str(groups.test).splitlines()))
        return groups
    return None


def _distance(comparison: Comparison, degree: int) -> None:
    height = figures.fit(0.44, 250, 170)
    left, middle, right = st.columns([1.45, 1, 0.5], gap="xsmall")
    with right:
        kinds = [kind for kind in _DISTANCES if kind != "matching" or not comparison.has_means]
        help = (
            "**Slices**: the summed Wasserstein distance, in which each move costs its length to the power "
            "p. With 2, a few long moves outweigh many short ones.\n\n"
            f"{define('matching_distance')} It is for two graphs, and not for means."
        )
        kind = settings.choose(st.radio, "Distance", "v_order", kinds, format_func=_DISTANCES.get, help=help)
    if kind == "matching":
        matching.show(comparison, degree, left, middle, height)
    else:
        _slices(comparison, degree, int(kind), (left, middle, right), height)


def _slices(
    comparison: Comparison, degree: int, order: int, columns: Sequence[DeltaGenerator], height: str
) -> None:
    (left, middle, right), rows, means = columns, comparison.shape[0], comparison.has_means
    work = partial(comparison.distances, degree, order)
    with left:
        distances = jobs.compute("distances", (comparison.key, degree, order), work, "Measuring the distance")
    row = settings.bounded("v_slice", int(distances.argmax()), 0, rows - 1)
    unit = "in the second function's units" if comparison.same_axes[1] else "with the second axis as 1"
    what = f"{text.count(rows, 'slice')}{' of mean diagrams' if means else ''}, {unit}"
    shown.tell(f"Summed Wasserstein distance (p = {order})", f"{distances.sum():.6g}, over {what}")

    with left:
        figures.show(
            partial(drawn.slice_distances, comparison, degree=degree, order=order),
            "distances",
            f"Summed Wasserstein distance: {text.number(distances.sum())}",
            subtitle=f"Over {what}",
            help="The EMP paper's distance: in each slice, the cost of the cheapest matching of A's bars "
            "with B's or with the diagonal, summed over the slices. More slices give a larger sum. Click a "
            "slice, or use the left and right keys, to see its diagrams.",
            height=height,
            tool=tools.cell((rows, 1), (row, 0), lambda cell: settings.put(v_slice=cell[0])),
            marks={"row": row},
        )
    with middle:
        figures.show(
            partial(drawn.slice_diagrams, comparison, row=row, degree=degree),
            "diagrams",
            f"This slice: {text.number(distances[row])}",
            subtitle=comparison.slice_name(row),
            help=f"{define('diagram')} A larger mark is more bars. Endless bars end on the dotted line, one "
            f"step past the last threshold. {_MEANS if means else ''}",
            height=height,
        )
    with right:
        help = "The slice whose diagrams are shown, counted from 0. It starts at the one that differs most."
        settings.number(st.number_input, "Slice", "v_slice", row, 0, rows - 1, help=help)
