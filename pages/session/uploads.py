"""A visitor's uploads: their bytes are kept, so that they can be read again with other options."""

from __future__ import annotations

import secrets
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from emp_core import progress
from emp_core.data.dataset import Dataset
from emp_core.errors import InputError
from emp_core.export.keeping import Work
from emp_core.export.loadings import Files, PerFile
from pages.session import (
    catalog,
    importing,
    jobs,
    open_data,
    places,
    projects,
    settings,
    state,
    unsaved,
    visitor,
)
from pages.session.background import Job
from pages.session.loading_plan import SIDE_KINDS, LoadingPlan
from pages.session.source import Source

_READ_ALONE_AS = (*SIDE_KINDS, "points", None)  # what a node or labels table is taken for on its own


def behind(source: Source) -> LoadingPlan:
    """The plan that gave this data. For a sample, it is one that changes nothing."""
    own = visitor.current()
    plan = own.plans.get(source.key) or places.stored_plan(own.work, source.key)
    return plan or LoadingPlan(sample_key=source.sample_key, as_read=source.data)


def failed() -> LoadingPlan | None:
    pending = visitor.current().kept.get("pending-upload")
    return pending if pending and pending.error else None


def dismiss() -> None:
    visitor.current().kept.pop("pending-upload", None)


def receive(files: Files) -> None:
    if any(name.lower().endswith(".emp") for name, _ in files):
        dismiss()
        importing.receive(files)
    else:
        _start(LoadingPlan(files, follows=catalog.source_key()))


def read_again(plan: LoadingPlan, per_file: PerFile) -> None:
    _start(replace(plan, per_file=per_file, as_read=None))


def prepare(source: Source, **steps: Any) -> None:
    """Change some steps; `None` takes one away. A sample becomes the visitor's own copy."""
    plan = behind(source)
    _start(
        replace(plan, steps={name: step for name, step in (plan.steps | steps).items() if step is not None})
    )


def earlier(plan: LoadingPlan) -> LoadingPlan | None:
    """The upload before this one, if this one may be its node table or its labels."""
    before = visitor.current().plans.get(places.latest(plan.follows or "") or "")
    if before is None or not before.files or len(plan.readings) != 1 or plan.readings[0].format != "table":
        return None
    [reading] = plan.readings
    lists_ids = next(iter(reading.roles), "").lower() in ("id", "name")
    has_owners = len(before.readings) > 1 or before.readings[0].kind != "points"
    return before if has_owners and (reading.kind in _READ_ALONE_AS or lists_ids) else None


def join(before: LoadingPlan, table: LoadingPlan) -> None:
    _start(before.joined(table))


def _start(plan: LoadingPlan) -> None:
    token = secrets.token_hex(8)
    plan = visitor.current().kept["pending-upload"] = replace(
        plan, error=None, token=token, family=plan.family or token
    )
    sample = catalog.source_titles().get(plan.sample_key or "")
    work = partial(_read_and_save, plan, visitor.current().work, sample and f"{sample}, changed")
    jobs.start("upload", token, work, _label(plan)).ended.wait(jobs.PATIENCE)
    _finish()


def _read_and_save(
    plan: LoadingPlan, work: Work, title: str | None
) -> tuple[LoadingPlan, Dataset | None, str]:
    """On the job's thread, so that it is saved even if the tab has gone. Last comes the data's key."""
    try:
        places.check_memory(work, plan.files)
    except InputError as error:
        return replace(plan, files=(), error=error), None, ""
    plan, data = plan.run()
    if data is None:
        return plan, None, ""
    progress.report(1.0, "Saving")
    *files, reading = plan.to_parts()
    title = title or data.name or "My data"
    work.put(plan.family, [*files, reading], title)
    project = work.projects().get(plan.family)
    if project and plan.files and project.title != title and not project.about.details.get("renamed"):
        work.amend(plan.family, project.about.key, title=title)
    return plan, data, places.key_of(plan.family, reading.name)


def _label(plan: LoadingPlan) -> str:
    if plan.as_read is not None:
        return "Preparing graphs"
    return f"Reading {plan.names[0]}" if len(plan.files) == 1 else f"Reading {len(plan.files):,} files"


def _pending() -> tuple[LoadingPlan | None, Job[Any] | None]:
    """The plan that has given no data yet, and the job that runs it."""
    plan = visitor.current().kept.get("pending-upload")
    return plan, jobs.find("upload", plan.token) if plan else None


def is_reading() -> bool:
    _, job = _pending()
    return job is not None and job.running


def follow() -> None:
    """Show the progress of a slow reading, and choose its data when it ends."""
    if _finish():
        st.rerun()
    pending, job = _pending()
    if pending and not pending.error:
        if job is None or job.state in ("stopped", "failed"):
            dismiss()
        if jobs.follow(job):
            st.rerun()


def arrive() -> None:
    """Before the sidebar of any page: a slow reading may have ended, or the visitor may have gone back."""
    visitor.welcome_owner()
    if _finish() and failed():
        st.session_state["notice"] = "The data could not be loaded. The Data page says why."
    importing.finish()
    if not is_reading():
        projects.note_choice()
    unsaved.show()


def _finish() -> bool:
    """Choose the data of a run that has ended, or keep its error. False if there is none."""
    pending, job = _pending()
    if pending is None or job is None or job.state != "done" or job.result is None:
        return False
    jobs.forget("upload", pending.token)
    plan, data, key = job.result
    if data is None:
        # The bytes are of use only if some option could give another result.
        is_hopeless = plan.as_read is None and not any(each.kinds or each.settings for each in plan.readings)
        visitor.current().kept["pending-upload"] = replace(plan, files=()) if is_hopeless else plan
        return True
    dismiss()
    if (
        plan.absorbs and plan.family not in visitor.current().work.problems
    ):  # only once its file is saved here
        projects.delete(plan.absorbs)
    if lost := pending.steps.keys() - plan.steps.keys():
        st.session_state["notice"] = f"Undone, as this reading rules them out: {', '.join(sorted(lost))}."
    shown, chosen = settings.get("data", ""), settings.changed()
    before = visitor.current().sources.get(shown) if places.project_of(shown) == plan.family else None
    if shown == plan.sample_key:
        before = catalog.current_source()
    open_data.keep(key, plan, data)
    catalog.choose_data(key)
    if before and before.data[0].kind == data[0].kind:
        settings.put(**dict.fromkeys(settings.changed()))
        _keep_valid(chosen | {"data": key})
    elif before:
        catalog.forget_settings()
    return True


def _keep_valid(chosen: dict[str, str]) -> None:
    """The settings from before a change. The pair stays only if the data still has both functions."""
    settings.put(**chosen)
    pair = dict(zip(("first", "second"), state.current().functions, strict=True))
    if any(chosen.get(setting, name) != name for setting, name in pair.items()):
        settings.put(first=None, second=None)
