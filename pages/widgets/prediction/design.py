"""Choosing the target, the split and the metric. Both pages share these settings, through the URL."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import streamlit as st

from emp_core.data.dataset import Dataset
from emp_core.errors import InputError
from emp_core.glossary import define
from emp_core.learn import defaults
from emp_core.learn.groups import subject_column
from emp_core.learn.metrics import METRICS
from emp_core.learn.task import Task, make_task
from pages.session import jobs, settings, shown
from pages.session.messages import escape
from pages.session.source import Source
from pages.widgets.prediction.offers import Offers

if TYPE_CHECKING:
    from emp_core.learn.experiment import Experiment

_SPLITS = {
    "random": ("Random", "Shuffled folds. Near copies of a test graph may be in training."),
    "scaffold": ("By scaffold", "Molecules with one ring framework stay on one side."),
    "blocks": (
        "Blocks of time",
        "Runs of consecutive windows. Those that overlap a tested one do not train.",
    ),
    "group": ("By group", "Graphs with one value of a column, such as a subject's, stay on one side."),
    "time": ("Forward in time", "Each period is tested after training on those before it."),
    "given": ("Given in a column", "It says train and test, or names each graph's fold."),
}
_SHUFFLED = ("random", "scaffold", "group")


@dataclass(frozen=True)
class Design:
    """The arguments of `emp.plan`. Without targets, nothing is chosen yet, or there is nothing to choose."""

    targets: tuple[str, ...] = ()
    split: str | None = None
    metric: str | None = None
    folds: int | None = None
    seed: int = 0
    repeats: int = 1

    @property
    def arguments(self) -> dict[str, Any]:
        """Those that `plan` and `rank_pairs` share."""
        target = list(self.targets) or None
        return {
            "target": target,
            **{name: getattr(self, name) for name in ("split", "metric", "folds", "seed")},
        }

    @property
    def is_numbers(self) -> bool:
        return self.metric is not None and not METRICS[self.metric].for_classes

    def plan(self, data: Dataset) -> Experiment:
        from emp_core.learn.experiment import plan

        return plan(data, **self.arguments, repeats=self.repeats)


def capitalized(words: str) -> str:
    """Unlike `str.capitalize`, it leaves RMSE as it is."""
    return words[:1].upper() + words[1:]


def _quoted(name: str) -> str:
    """A column's name, fit for a list that commas separate."""
    return name.replace("%", "%25").replace(",", "%2C")


def _put_target(name: str | None) -> None:
    settings.put(target=name, also=None, metric=None)


def _first_target(offers: Offers) -> str | None:
    named = settings.get("target", "")
    return named if named in offers.targets else offers.usual_target


def _target_picker(offers: Offers, **style: Any) -> None:
    def title(name: str) -> str:
        target = offers.targets[name]
        return f"{name} ({'a number' if target.classes is None else f'{target.width} classes'})"

    st.selectbox(
        "Target",
        list(offers.targets),
        format_func=title,
        placeholder="Choose a column",
        help="The column to predict. A graph with an empty cell is left out.",
        **settings.bind("target", _first_target(offers), _put_target),
        **style,
    )


def _targets(offers: Offers, first: str) -> tuple[str, ...]:
    def put(names: list[str]) -> None:
        settings.put(also=",".join(map(_quoted, names)) or None)

    if len(offers.targets) > 1:
        _target_picker(offers)
    is_numbers = offers.targets[first].classes is None
    # As a target, the subjects' column would no longer keep each subject on one side.
    alike = [
        name
        for name, each in offers.targets.items()
        if name not in (first, offers.subjects) and (each.classes is None) == is_numbers
    ]
    named = settings.get("also", "").split(",")
    more = [name for name in alike if _quoted(name) in named]
    if alike:
        help = "Several tasks at once, such as a panel of assays. The score is the mean of theirs."
        st.multiselect(
            "Also predict", alike, placeholder="No others", help=help, **settings.bind("also", more, put)
        )
    return (first, *more)


def _split(data: Dataset, offers: Offers, targets: tuple[str, ...]) -> str:
    """Each kind is offered only if the data has what it takes."""
    from emp_core.learn.splits import usual_split

    subjects, usual = subject_column(data, targets), usual_split(data, targets)
    splits = {"random": ["random"], "scaffold": ["scaffold"] if offers.are_molecules else []}
    splits["blocks"] = ["blocks"] if usual == "blocks" else []
    for kind, columns in offers.splitters.items():
        splits[kind] = [f"{kind}:{name}" for name in columns if name not in targets]
    if subjects is not None:
        splits["group"] = list(dict.fromkeys([f"group:{subjects}", *splits["group"]]))
    # A link may name a column that is not among the likely ones.
    kind, _, column = (named := settings.get("split", usual)).partition(":")
    if kind in offers.splitters and column in data.columns and column not in targets:
        splits[kind] = list(dict.fromkeys([*splits[kind], named]))
    split = named if named in splits.get(kind, []) else usual

    kinds, kind = [kind for kind, each in splits.items() if each], split.partition(":")[0]
    if len(kinds) > 1:
        st.selectbox(
            "Split",
            kinds,
            format_func=lambda kind: _SPLITS[kind][0],
            help="\n\n".join("**{}**: {}".format(*_SPLITS[kind]) for kind in kinds),
            **settings.bind("split_kind", kind, lambda kind: settings.put(split=splits[kind][0])),
        )
    if kind in offers.splitters:
        shown_as = {each: each.partition(":")[2] for each in splits[kind]}
        st.selectbox(
            "Column", splits[kind], format_func=shown_as.__getitem__, **settings.bind("split", split)
        )
    return split


def _task(data: Dataset, targets: tuple[str, ...]) -> Task:
    """Whole numbers may be scored as classes or as numbers, so the metric decides which they are."""
    usual = make_task(data, targets)
    tasks = {usual.is_classes: usual}
    if not usual.is_classes or any(each.width > 2 for each in usual.targets):
        with suppress(InputError):
            if (np.nan_to_num(usual.truth) % 1 == 0).all():
                tasks[not usual.is_classes] = make_task(data, targets, as_classes=not usual.is_classes)
    metrics = [metric for task in tasks.values() for metric in task.metrics]
    titles = {metric.name: capitalized(metric.title) for metric in metrics}
    for metric in metrics:
        if metric.for_classes != usual.is_classes:
            titles[metric.name] += ", as classes" if metric.for_classes else ", as numbers"
    help = "\n\n".join(f"**{capitalized(each.title)}**: {each.help}" for each in metrics)
    name = settings.choose(
        st.selectbox, "Metric", "metric", titles, usual.metric.name, format_func=titles.get, help=help
    )
    return replace(tasks[METRICS[name].for_classes], metric=METRICS[name])


def _number(label: str, name: str, default: int, lowest: int, highest: int, help: str) -> int:
    return settings.number(st.number_input, label, name, default, lowest, highest, help=help, width=100)


def _folds(task: Task, split: str) -> int:
    most, help = defaults.MOST_FOLDS, define("cross_validation")
    if split == "random":
        smallest = np.nansum(task.outputs, axis=0).min() if task.is_classes else len(task.labeled)
        most = int(np.clip(smallest, 2, most))
        help += " Each needs a graph of every class." if task.is_classes else ""
    return _number("Folds", "c_folds", defaults.FOLDS, 2, most, help)


def choose(source: Source, offers: Offers, seed_setting: str, with_repeats: bool = False) -> Design:
    """One button that unfolds the settings. While no target is chosen, its list stands in the open."""
    first = _first_target(offers)
    if first is None:
        if offers.targets:
            _target_picker(offers, width=220)
        return Design()
    label = "Target, split, metric"
    with st.popover(label), st.container(width=330):
        targets = _targets(offers, first)
        split, task = _split(source.data, offers, targets), _task(source.data, targets)
        kind, repeats = split.partition(":")[0], 1
        with st.container(horizontal=True, gap="xsmall"):
            folds = None if kind == "given" else _folds(task, split)
            if with_repeats and kind in _SHUFFLED:
                repeats = _number("Repeats", "c_repeats", 1, 1, 20, "How often the folds are dealt anew.")
            seed = _number(
                "Seed", seed_setting, 0, 0, 10**6, "The same settings and seed give the same result."
            )
    return Design(targets, split, task.metric.name, folds, seed, repeats)


def announce(source: Source, offers: Offers, design: Design) -> None:
    """Say in one line what a run does, and under it what may flatter its score."""
    work = partial(design.plan, source.data)
    experiment = jobs.compute("plan", (source.key, design), work, "Making the folds")
    shown.tell("Experiment", " ".join([experiment.description, *experiment.notes]))
    with st.container(gap=None):
        st.markdown(escape(experiment.description))
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="experiment-notes"):
            if experiment.notes:
                st.caption(escape(" ".join(experiment.notes)), width="content")
            if offers.are_molecules and design.split == "random":
                st.button(
                    "Split by scaffold", type="tertiary", on_click=partial(settings.put, split="scaffold")
                )
