"""The panel that prepares graphs. It shows only the steps that would change this data."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from emp_core.data.dataset import Dataset
from emp_core.data.overview import attribute_summaries
from emp_core.data.readers.options import SERIES_KINDS
from emp_core.data.steps import THRESHOLDS
from pages.parts.data.controls import Change, select, when_changed
from pages.session import jobs, uploads
from pages.session.loading_plan import LoadingPlan
from pages.session.source import Source
from pages.widgets import windowing

ROWS = {"points": "Points", "series": "Time points", "row_series": "Time series"}
MERGING = {
    None: "Earliest time, mean of the rest",
    "min": "Smallest value",
    "mean": "Mean",
    "sum": "Sum",
    "max": "Largest value",
}
MISSING = {
    None: "Leave them missing",
    "drop": "Drop the node or edge",
    "drop_graph": "Drop the graph",
    "value": "Take a stated value",
}
KEEPING = {
    None: "All",
    "strongest": "The strongest share",
    "density": "The strongest, to a density",
    "per_node": "Each node’s strongest",
}
FIRST_AMOUNTS = {"strongest": 0.2, "density": 0.1, "per_node": 5}
AMOUNT_LABELS = {"strongest": "% of the edges", "density": "% of all pairs", "per_node": "Edges a node"}


@dataclass(frozen=True)
class Needs:
    has_repeats: bool
    gaps: list[str]  # the attributes that lack values
    has_weights: bool
    has_negative_weights: bool


def show(source: Source) -> None:
    plan = uploads.behind(source)
    data, kind = plan.as_read, source.data[0].kind
    tables = [reading for reading in plan.readings if reading.kind in ROWS and "series" in reading.kinds]
    may_be_series = bool(tables) and (kind == "graph" or len(source.data[0].coordinate_names) > 3)
    if data is None or not source.is_loadable or not (kind == "graph" or may_be_series):
        return
    panel = st.expander("Prepare graphs", icon=":material/tune:", key="prepare", on_change="rerun")
    if not panel.open:
        return
    failed = uploads.failed()
    prefix = f"{source.key}-{failed.token if failed else ''}"  # a refused step goes back to what it was
    change = partial(uploads.prepare, source)
    with panel:
        if may_be_series:
            _series(plan, str(tables[0].kind), prefix)
        if kind != "graph":
            return
        windowing.controls(source)
        needs = jobs.compute("needs", source.key, partial(_needs, data), "Counting")
        if needs.has_repeats:
            help = "How the values of repeated and reciprocal edges become one."
            merge = plan.steps.get("merge")
            select(
                "Repeated edges", MERGING, merge, f"merge-{prefix}", lambda new: change(merge=new), help=help
            )
        if needs.gaps:
            _missing(plan.steps.get("missing"), needs.gaps, len(data) > 1, prefix, change)
        if needs.has_weights:
            _keeping(plan.steps, needs.has_negative_weights, prefix, change)
        _switch("Largest component only", "largest_component", plan.steps, prefix, change)


def _needs(data: Dataset) -> Needs:
    summaries = {f"{each.element}:{each.name}": each for each in attribute_summaries(data)}
    measured = {name: each.span for name, each in summaries.items() if each.span is not None}
    on_edges = {name for name in measured if name.startswith("edge:")} - {"edge:label"}
    return Needs(
        has_repeats="edge:count" in on_edges and len(on_edges) > 1,
        gaps=[name for name in measured if summaries[name].gaps],
        has_weights=bool(on_edges & {"edge:weight", "edge:count"}),
        has_negative_weights=measured.get("edge:weight", (0, 0))[0] < 0,
    )


def _series(plan: LoadingPlan, kind: str, prefix: str) -> None:
    def read_as(new: str) -> None:
        files = [reading.file for reading in plan.readings if reading.kind == kind]
        uploads.read_again(plan, plan.with_options(files, kind=new))

    help = "Time series become their correlations: each series is a node, and each pair an edge."
    titles = {
        name: f"{title}: correlate the series" if name in SERIES_KINDS else title
        for name, title in ROWS.items()
    }
    select("The rows are", titles, kind, f"rows-{prefix}", read_as, help=help)


def _missing(
    rules: dict[str, Any] | None, gaps: list[str], is_collection: bool, prefix: str, change: Change
) -> None:
    names, rule = list(rules or gaps), next(iter((rules or {}).values()), None)

    def set_rule(new: Any, chosen: list[str] = names) -> None:
        new = 0.0 if new == "value" else new
        change(missing=None if new is None else dict.fromkeys(chosen, new) or None)

    options = {name: title for name, title in MISSING.items() if is_collection or name != "drop_graph"}
    with st.container(horizontal=True):
        is_value = isinstance(rule, float)
        select("Missing values", options, "value" if is_value else rule, f"missing-{prefix}", set_rule)
        if is_value:
            st.number_input(
                "Value", value=rule, format="%g", width=130, **when_changed(f"fill-{prefix}", rule, set_rule)
            )
    if rule is not None and len(gaps) > 1:
        st.multiselect("In", gaps, names, **when_changed(f"gaps-{prefix}", names, partial(set_rule, rule)))


def _keeping(steps: dict[str, Any], has_negative_weights: bool, prefix: str, change: Change) -> None:
    rule = next((name for name in THRESHOLDS if name in steps), None)

    def set_rule(new: str | None) -> None:
        amounts = {new: FIRST_AMOUNTS[new]} if new else {"absolute": None}
        change(**dict.fromkeys(THRESHOLDS) | amounts)

    help = "The largest weights are the strongest, or the shortest distances."
    with st.container(horizontal=True):
        select("Edges to keep", KEEPING, rule, f"keep-{prefix}", set_rule, help=help)
        if rule == "per_node":
            handling = when_changed(f"amount-{prefix}", steps[rule], lambda new: change(per_node=new))
            st.number_input(AMOUNT_LABELS[rule], 1, 10_000, steps[rule], width=130, **handling)
        elif rule:
            percent = round(100 * steps[rule], 6)
            handling = when_changed(f"amount-{prefix}", percent, lambda new: change(**{rule: new / 100}))
            st.number_input(AMOUNT_LABELS[rule], 0.01, 100.0, percent, 5.0, "%g", width=130, **handling)
    if rule and has_negative_weights:
        _switch("Negative weights count by their size", "absolute", steps, prefix, change)


def _switch(label: str, step: str, steps: dict[str, Any], prefix: str, change: Change) -> None:
    is_on = step in steps
    st.checkbox(
        label, is_on, **when_changed(f"{step}-{prefix}", is_on, lambda on: change(**{step: on or None}))
    )
