"""Fitting a model on all graphs or opening a saved one, and predicting graphs that are dropped on it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import streamlit as st

from emp_core import progress, text
from emp_core.export.loadings import Files
from emp_core.export.parts import name_for, time_text
from pages.session import importing, jobs, places, runs, settings
from pages.session.background import Job
from pages.session.messages import calm, escape, numbered_if_repeated
from pages.session.source import Source
from pages.widgets import downloads, tables
from pages.widgets.dropping import drop_zone

if TYPE_CHECKING:
    import pandas as pd

    from emp_core.learn.model import Model
    from emp_core.learn.validation import Validation

MOST_ROWS = 2_000  # on the page; the download has all


@dataclass(frozen=True)
class Fittable:
    """A finished run. `given` holds all its settings, and `title` names its model."""

    source: Source
    given: dict[str, Any]
    title: str
    result: Validation
    fit: Callable[[], Model]


@dataclass(frozen=True, eq=False)
class _Ready:
    model: Model
    title: str
    token: str  # the key of its predictions
    project: str


@dataclass(frozen=True, eq=False)
class _Predictions:
    table: pd.DataFrame
    title: str  # of the files
    notes: list[str]  # on how they were read


def _predict(model: Model, files: Files) -> _Predictions:
    with progress.stage(0.0, 0.3):
        data = model.read(*files)
    with progress.stage(0.3, 1.0):
        return _Predictions(model.predict(data), data.name or files[0][0], data.notes)


def _describe(ready: _Ready) -> _Ready:
    st.markdown(escape(ready.model.description))
    help = "Plain data, to open on the Classify page, with `emp predict` or with `emp.load_model`."
    downloads.button(
        "Model (.emp)", ready.model.to_bytes, downloads.file_name(ready.title, "model.emp"), help
    )
    return ready


def _fitted_model(run: Fittable) -> _Ready | None:
    graphs = text.count(len(run.result.task.labeled), "graph")

    def fit() -> None:
        job = runs.start("model", run.source, run.given, run.fit, f"Fitting on all {graphs}", run.title)
        job.ended.wait(jobs.PATIENCE)  # quick work ends before the page is drawn, so no progress bar flashes

    job: Job[Model] | None = runs.find("model", run.source, run.given)
    if job is None or job.state in ("stopped", "failed"):
        help = "The model that was scored, now with no graph held out."
        st.button(f"Fit on all {graphs}", type="primary", help=help, on_click=fit)
    if (model := jobs.follow(job)) is None:
        return None
    token = name_for([run.source.key, run.given])
    return _describe(_Ready(model, run.title, token, places.project_of(run.source.key)))


def _saved_model() -> _Ready | None:
    models = {f"{project}-{part.name}": (project, part) for project, part in runs.saved("model")[::-1]}
    titles = {key: f"{part.details['title']} ({time_text(part)})" for key, (_, part) in models.items()}
    ready = None
    if models:
        key = settings.choose(
            st.selectbox, "Saved model", "model", models, format_func=numbered_if_repeated(titles)
        )
        project, part = models[key]
        with calm():
            ready = _describe(_Ready(runs.opened(project, part), part.details["title"], key, project))
    help = "A .emp file from this page, from Find pairs, or from the command. Nothing in it is run."
    with st.popover("Open another model", type="tertiary") if models else st.container():
        drop_zone("Open a saved model", "model-file", importing.receive, help=help)
    importing.follow()
    return ready


def _summary(table: pd.DataFrame) -> str:
    unlike = int(table["unlike_training"].sum())
    failed = int((table["note"] != "").sum()) - unlike
    sentences = [f"**{len(table) - failed:,} of {text.count(len(table), 'record')} predicted.**"]
    if failed:
        sentences.append(f"{text.count(failed, 'record')} could not be: see the note.")
    if unlike:
        are = "is" if unlike == 1 else "are"
        sentences.append(
            f"{unlike:,} {are} unlike all training graphs, so the held-out score may not hold there."
        )
    return " ".join(sentences)


def _show_table(table: pd.DataFrame) -> None:
    words = st.column_config.TextColumn
    formats = {}
    for name in table.select_dtypes("float"):
        if name.endswith("prediction"):
            formats[name] = st.column_config.NumberColumn(format="%.4g")
        else:
            help = "It is not calibrated. To find a rare class, sort by this column."
            formats[name] = st.column_config.NumberColumn(format="%.3f", help=help)
    formats["name"] = words(width=150)
    help = "No training graph is near it. The note says in what way."
    formats["unlike_training"] = words("unlike training", width=100, help=help)
    formats["note"] = words(width=400 if len(table.columns) > 4 else 590)
    flags = table["unlike_training"].map({True: "yes", False: ""})
    tables.show(table.assign(unlike_training=flags), "predictions", column_config=formats)


def _show_predictions(found: _Predictions, ready: _Ready) -> None:
    table = found.table
    st.markdown(_summary(table))
    with st.container(horizontal=True, vertical_alignment="center"):
        name = downloads.file_name(f"{found.title} by {ready.title}", "predictions.csv")
        help = "One row for each record of your files, in their order."
        downloads.button("Predictions (CSV)", partial(text.to_csv, table), name, help)
        are_some_noted = 0 < (table["note"] != "").sum() < len(table)
        if are_some_noted and st.toggle("Only rows with a note", key=f"noted-{ready.token}"):
            table = table[table["note"] != ""]
    _show_table(table.head(MOST_ROWS))
    notes = [f"The first {MOST_ROWS:,} rows are shown."] if len(table) > MOST_ROWS else []
    if notes := notes + found.notes:
        st.caption(escape(" ".join(notes)))


def show(run: Fittable | None) -> None:
    """With the model of `run`, or without one, with a saved model."""
    left, right = st.columns(2, gap="medium")
    with left:
        ready = _fitted_model(run) if run else _saved_model()

    def receive(files: Files) -> None:
        if ready:
            work = partial(_predict, ready.model, files)
            job = jobs.start("predict", ready.token, work, f"Predicting {files[0][0]}")
            job.project = ready.project
            job.ended.wait(jobs.PATIENCE)

    with right:
        label = "Drop the graphs to predict" if ready else "Then drop the graphs to predict"
        help = "Files like those that the model was trained on, read the same way. They need no target."
        drop_zone(label, "new-graphs", receive, help=help, disabled=ready is None)
    if ready and (found := jobs.follow(jobs.find("predict", ready.token))):
        _show_predictions(found, ready)
