"""Jobs whose results are saved with their data. `method` is a kind of run in emp_core/export/runs.py."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from emp_core import progress
from emp_core.errors import InputError
from emp_core.export import runs
from emp_core.export.parts import Part, name_for
from emp_core.learn.plain import Settings
from pages.session import jobs, navigation, places, settings, visitor
from pages.session.background import Job, Result, warn
from pages.session.messages import escape
from pages.session.source import Source

_OFFERED = 3


def link() -> dict[str, str]:
    """The settings on view, but for those that name the visitor's projects."""
    return {name: value for name, value in settings.changed().items() if name not in ("data", "model")}


def start(
    method: str, source: Source, given: Settings, work: Callable[[], Result], label: str, title: str
) -> Job[Result]:
    """`given` holds, as JSON, every setting that the result depends on. Lists show it under `title`."""
    place, save = places.of(source.key), places.saver(source)
    shown_by = link()

    def run_and_save() -> Result:
        result = work()
        progress.report(1.0, "Saving")
        try:
            save(runs.to_part(method, place.reading, given, result, title, shown_by))
        except InputError as error:
            warn(f"This result cannot be saved, and lasts only until the server stops. {error}")
        return result

    job = jobs.start(method, (source.key, name_for(given)), run_and_save, label)
    job.project = place.project
    return job


def find(method: str, source: Source, given: Settings) -> Job[Any] | None:
    """The job that was started with exactly these settings, or one that has ended with their saved result."""
    if job := jobs.find(method, (source.key, name_for(given))):
        if job.warning:
            st.warning(escape(job.warning))
        return job
    place = places.of(source.key)
    project = visitor.current().work.projects().get(place.project)
    for part in reversed(project.of_kind("run") if project else []):
        if runs.is_run_of(part, method, place.reading, given):
            return Job.ended_with(opened(place.project, part, source))
    return None


def opened(project: str, part: Part, source: Source | None = None) -> Any:
    """A saved result. Only a model opens without its data."""
    work = visitor.current().work

    def read() -> Any:
        assert source is not None or part.details["method"] == "model"
        return runs.opened(part, work.content(project, part), partial(getattr, source, "data"))

    # A sample's project has the same id for every visitor.
    key = (visitor.current().secret, project, part.name, part.saved)
    return jobs.compute("saved run", key, read, f"Opening {part.details['title']}")


def saved(method: str) -> list[tuple[str, Part]]:
    """The visitor's runs of one kind, each with its project's id, oldest first."""
    projects = visitor.current().work.projects()
    found = [(name, part) for name, project in projects.items() for part in project.of_kind("run")]
    return sorted((each for each in found if each[1].details["method"] == method), key=lambda e: e[1].saved)


def show(project: str, part: Part) -> None:
    """Go to the page of a saved result, with its settings. Works in callbacks."""
    forget_ended(project)
    details = part.details
    if details["method"] == "model":
        navigation.open_page(
            "classify", c_view="predict", c_predictor="saved", model=f"{project}-{part.name}"
        )
    else:
        chosen = details["link"] | {"data": places.key_of(project, details["reading"])}
        settings.put(**dict.fromkeys(settings.changed()) | chosen)
        navigation.open_afresh(details["method"], chosen)


def offer_earlier(method: str, source: Source) -> None:
    """Where the settings on view have no result: the latest ones that this data has under others."""
    own = places.project_of(source.key)
    earlier = [part for project, part in saved(method) if project == own][::-1]
    if earlier:
        st.caption("Saved earlier, with other settings. The Data page lists all.")
    for part in earlier[:_OFFERED]:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.button("Show", key=f"earlier-{part.name}", on_click=show, args=(own, part))
            st.markdown(f"**{escape(part.details['title'])}**. {escape(part.details['outcome'])}")


def forget_ended(project: str) -> None:
    """So that pages show what is saved: no deleted result, and no stopped try in place of a saved one."""
    own = visitor.current().jobs
    for name_and_key, job in list(own.items()):
        if job.project == project and not job.running:
            own.pop(name_and_key, None)
