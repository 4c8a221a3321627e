"""What the visitor's choices do to their projects: saving how one is shown, and erasing one."""

import streamlit as st

from emp_core.export.parts import Part
from pages.session import catalog, jobs, open_data, places, settings, visitor


def note_choice() -> None:
    """Save how the visitor's data is read and shown now, so that it opens that way next time."""
    if not settings.changed():
        catalog.choose_data(catalog.source_key())
    key, work = settings.get("data", ""), visitor.current().work
    place = places.of(key)
    project = work.projects().get(place.project) if key.startswith(places.OWN) else None
    if project is None or (reading := project.parts.get(("reading", place.reading))) is None:
        return
    chosen = {name: value for name, value in settings.changed().items() if name in catalog.REMEMBERED}
    parts = [] if chosen == project.settings else [Part("note", "settings", {"value": chosen})]
    if reading is not project.reading:
        parts.append(Part(*reading.key, reading.details))
    if parts:
        work.put(place.project, parts)


def delete(project: str) -> None:
    """Erase a project from the disk and from memory, and end its jobs."""
    own = visitor.current()
    own.work.delete(project)
    open_data.close(project)
    st.session_state.pop("analysis", None)  # what the report remembers of other pages
    for name_and_key, job in list(own.jobs.items()):
        if job.project == project:
            job.stop()
            own.jobs.pop(name_and_key, None)
    if (pending := own.kept.get("pending-upload")) and pending.family == project:
        jobs.stop("upload", own.kept.pop("pending-upload").token)
    if places.project_of(settings.get("data", "")) == project and not places.is_sample(project):
        settings.put(data=None)
        catalog.choose_data(catalog.source_key())
