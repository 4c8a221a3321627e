"""The data that a visitor can choose from, their own and the samples, and which of it is chosen."""

import secrets
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from emp_core.data.dataset import Dataset
from emp_core.data.samples import DEFAULT_SAMPLE, samples
from emp_core.export.parts import Part
from emp_core.functions.suitable import available, usual_pair
from pages.session import jobs, lessons, places, settings, visitor
from pages.session.loading_plan import LoadingPlan
from pages.session.source import Source

_OF_THE_DATA = (
    "graph",
    "first",
    "second",
    "third",
    "thresholds",
    "cliques",
    "lesson_grid",
    "target",
    "also",
    "split",
    "metric",
    "by",
    "adjust",
    "subjects",
    "beyond_size",
)
_REMEMBERED = (*_OF_THE_DATA[1:], "resolution")  # of a visitor's own data
OPEN_DATASETS = 30  # in memory, as long as they fit in `visitor.SHARE`. Others are read again when chosen.


def _own_titles() -> dict[str, str]:
    """Oldest first. Each upload is listed once: as the link has it, or else as it was last read."""
    own, linked, titles = visitor.current(), settings.get("data", ""), {}
    place = places.of(linked)
    for name, project in own.work.projects().items():
        if project.reading and not places.is_sample(name):
            is_linked = place.project == name and ("reading", place.reading) in project.parts
            titles[linked if is_linked else places.key_of(name, project.reading.name)] = project.title
    return {key: each.title for key, each in own.sources.items() if key not in own.plans} | titles


def source_titles() -> dict[str, str]:
    """What this visitor can choose from, by key: their own data, newest first, and then the samples."""
    lesson = lessons.titles(settings.get("data", ""))  # an example is listed while it is chosen
    own = dict(reversed(_own_titles().items()))
    return own | lesson | {key: sample.title for key, sample in samples().items()}


def source_key() -> str:
    titles = source_titles()
    newest = next(iter(titles))
    return settings.chosen("data", titles, newest if newest.startswith(places.OWN) else DEFAULT_SAMPLE)


def current_source() -> Source:
    key = source_key()
    if key.startswith(places.OWN):
        return _own_source(key)
    if lessons.titles(key):
        return jobs.compute("sample", key, partial(lessons.source, key), "Computing the example")
    sample = samples()[key]

    def read() -> Source:
        data = sample.load()
        usable = tuple(available(data))
        pair = sample.functions or usual_pair(data, usable)
        return Source(key, sample.title, data, usable, pair, sample, sample_key=key)

    return jobs.compute("sample", key, read, f"Reading {sample.title}")


def _own_source(key: str) -> Source:
    sources, title = visitor.current().sources, _own_titles()[key]
    if key not in sources:
        read = partial(places.read_stored, visitor.current().work, key)
        keep_open(key, *jobs.compute("saved data", key, read, f"Reading {title}"))
    if sources[key].title != title:
        sources[key] = replace(sources[key], title=title)
    return sources[key]


def _source(key: str, data: Dataset, **origin: Any) -> Source:
    usable = tuple(available(data))
    return Source(key, data.name or "My data", data, usable, usual_pair(data, usable), **origin)


def keep_open(key: str, plan: LoadingPlan, data: Dataset) -> None:
    """Hold a project's data in memory, in the place of its other readings and of what was opened long ago."""
    own = visitor.current()
    _close(plan.family)
    origin = {"files": plan.names, "options": plan.options, "sample_key": plan.sample_key}
    own.plans[key], own.sources[key] = plan, _source(key, data, file_bytes=plan.nbytes, **origin)
    while len(own.plans) > OPEN_DATASETS or (
        len(own.plans) > 1 and sum(each.nbytes for each in own.sources.values()) > visitor.SHARE
    ):
        _close(next(iter(own.plans.values())).family)


def _close(project: str) -> None:
    own = visitor.current()
    for key in [key for key, plan in own.plans.items() if plan.family == project]:
        own.sources.pop(key, None)
        own.plans.pop(key, None)


def set_data(data: Dataset, **origin: Any) -> Source:
    """Choose data that a program made. It has no files to be read from, so it lasts only in memory."""
    key = places.key_of(secrets.token_hex(8), "0")
    source = visitor.current().sources[key] = _source(key, data, **origin)
    choose_data(key)
    return source


def choose_data(key: str) -> None:
    """Choose a sample as it opens, or the visitor's data as they left it: another's settings may ruin it."""
    forget_settings()
    project = visitor.current().work.projects().get(places.project_of(key))
    if project and key.startswith(places.OWN):
        settings.put(**{name: value for name, value in project.settings.items() if name in _REMEMBERED})
    settings.put(data=key)


def forget_settings() -> None:
    settings.put(**dict.fromkeys(_OF_THE_DATA))


def note_choice() -> None:
    """Save how the visitor's data is read and shown now, so that it opens that way next time."""
    if not settings.changed():
        choose_data(source_key())
    key, work = settings.get("data", ""), visitor.current().work
    place = places.of(key)
    project = work.projects().get(place.project) if key.startswith(places.OWN) else None
    if project is None or (reading := project.parts.get(("reading", place.reading))) is None:
        return
    chosen = {name: value for name, value in settings.changed().items() if name in _REMEMBERED}
    parts = [] if chosen == project.settings else [Part("note", "settings", {"value": chosen})]
    if reading is not project.reading:
        parts.append(Part(*reading.key, reading.details))
    if parts:
        work.put(place.project, parts)


def delete(project: str) -> None:
    """Erase a project from the disk and from memory, and end its jobs."""
    own = visitor.current()
    own.work.delete(project)
    _close(project)
    st.session_state.pop("analysis", None)  # what the report remembers of other pages
    for name_and_key, job in list(own.jobs.items()):
        if job.project == project:
            job.stop()
            own.jobs.pop(name_and_key, None)
    if (pending := own.kept.get("pending-upload")) and pending.family == project:
        jobs.stop("upload", own.kept.pop("pending-upload").token)
    if places.project_of(settings.get("data", "")) == project and not places.is_sample(project):
        settings.put(data=None)
        choose_data(source_key())
