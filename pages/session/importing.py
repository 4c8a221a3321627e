"""Opening a project file or a model file that is dropped on a page. Either becomes the visitor's own."""

import secrets
from functools import partial
from pathlib import PurePath
from typing import NamedTuple

import streamlit as st

from emp_core import progress, text
from emp_core.errors import InputError
from emp_core.export import archive, runs
from emp_core.export.keeping import Work
from emp_core.export.loadings import Files
from emp_core.export.projects import LONGEST_TITLE, load_project
from pages.session import jobs, places, settings, visitor


class _Opened(NamedTuple):
    project: str
    notice: str


def receive(files: Files) -> None:
    work = partial(_open, files, visitor.current().work)
    jobs.start("import", None, work, f"Opening {files[0][0]}").ended.wait(jobs.PATIENCE)
    finish()


def _open(files: Files, work: Work) -> _Opened:
    if len(files) > 1:
        raise InputError("Drop a project or a model (.emp) on its own, with no other file.")
    places.check_memory(work, files)
    if archive.kind_of(files[0], "project", "model") == "model":
        from emp_core.export.models import load_model

        name, title = secrets.token_hex(8), PurePath(files[0][0]).stem[:LONGEST_TITLE]
        work.put(name, [runs.to_part("model", None, {}, load_model(files[0]), title, {})], title)
        return _Opened(name, f"Opened the model {title}.")
    project = load_project(files[0]).checked()
    progress.report(1.0, "Saving")
    found = f", with {text.count(len(project.runs), 'result')} under Your work" if project.runs else ""
    return _Opened(work.adopt(project), f"Opened the project {project.title}{found}.")


def finish() -> bool:
    """Choose the data or the model of a file that has been opened. False if there is none."""
    job = jobs.find("import", None)
    if job is None or job.state != "done" or job.result is None:
        return False
    jobs.forget("import", None)
    name, st.session_state["notice"] = job.result
    if project := visitor.current().work.projects().get(name):
        if project.reading:
            settings.put(**dict.fromkeys(settings.changed()))
            settings.put(**project.settings | {"data": places.key_of(name, project.reading.name)})
            settings.keep_all()
        else:
            settings.put(model=None)  # the newest
    return True


def follow() -> None:
    """Show the progress of a slow opening, or once why it failed."""
    if finish():
        st.rerun()
    job = jobs.find("import", None)
    if job and job.state in ("failed", "stopped"):
        jobs.forget("import", None)
    jobs.follow(job)
