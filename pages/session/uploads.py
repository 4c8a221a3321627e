"""A visitor's uploads: their bytes are kept, so that they can be read again with other options."""

from __future__ import annotations

import secrets
from dataclasses import replace
from typing import Any

import streamlit as st

from emp_core.data.dataset import Dataset
from pages.session import catalog, jobs, settings, state, visitor
from pages.session.background import Job
from pages.session.loading_plan import SIDE_KINDS, Files, LoadingPlan, PerFile
from pages.session.source import Source

UNDONE = 30  # earlier plans that the back button can return to
_READ_ALONE_AS = (*SIDE_KINDS, "points", None)  # what a node or labels table is taken for on its own


def _plans() -> dict[str, LoadingPlan]:
    """By the key of the data that each gave, oldest first. Those whose data was replaced stay for Back."""
    own = visitor.current()
    plans = own.kept.setdefault("plans", {})
    families = {plan.family for key, plan in plans.items() if key in own.sources}
    earlier = [key for key in plans if key not in own.sources]
    for key in earlier:
        if plans[key].family in families and key in earlier[-UNDONE:]:
            plans[key] = replace(plans[key], as_read=None)
        else:
            del plans[key]
    return plans


def _latest(family: str) -> str | None:
    """The key of the data that a family of plans gives now."""
    sources = visitor.current().sources
    return next((key for key, plan in _plans().items() if plan.family == family and key in sources), None)


def behind(source: Source) -> LoadingPlan:
    """The plan that gave this data. For a sample, it is one that changes nothing."""
    return _plans().get(source.key) or LoadingPlan(sample_key=source.sample_key, as_read=source.data)


def failed() -> LoadingPlan | None:
    pending = visitor.current().kept.get("pending-upload")
    return pending if pending and pending.error else None


def dismiss() -> None:
    visitor.current().kept.pop("pending-upload", None)


def receive(files: Files) -> None:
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
    follows = _plans().get(plan.follows or "")
    before = _plans().get(_latest(follows.family) or "") if follows else None
    if before is None or not before.files or len(plan.readings) != 1 or plan.readings[0].format != "table":
        return None
    [reading] = plan.readings
    lists_ids = next(iter(reading.roles), "").lower() in ("id", "name")
    has_owners = len(before.readings) > 1 or before.readings[0].kind != "points"
    return before if has_owners and (reading.kind in _READ_ALONE_AS or lists_ids) else None


def join(before: LoadingPlan, table: LoadingPlan) -> None:
    alone = _latest(table.family)
    _start(before.joined(table))
    if not failed():
        visitor.current().sources.pop(alone or "", None)


def _start(plan: LoadingPlan) -> None:
    token = secrets.token_hex(8)
    plan = visitor.current().kept["pending-upload"] = replace(
        plan, error=None, token=token, family=plan.family or token
    )
    jobs.start("upload", token, plan.run, _label(plan)).ended.wait(jobs.PATIENCE)
    _finish()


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
    if _finish() and failed():
        st.session_state["notice"] = "The data could not be loaded. The Data page says why."
    key = settings.get("data", "")
    if key not in visitor.current().sources and key in _plans():
        _return_to(key)


def _return_to(key: str) -> None:
    """Load an upload as it was before, under the key that the browser's history has."""
    plan, latest = _plans()[key], _plans()[str(_latest(_plans()[key].family))]
    if plan.files is latest.files and plan.per_file == latest.per_file:
        plan = replace(plan, as_read=latest.as_read)
    plan, data = jobs.compute("earlier reading", key, plan.run, _label(plan))
    if data is None:
        return
    chosen, sources = settings.changed(), visitor.current().sources
    source, plans = _keep(plan, data), _plans()
    sources[key], plans[key] = replace(sources.pop(source.key), key=key), plans.pop(source.key)
    settings.put(**chosen)


def _finish() -> bool:
    """Choose the data of a run that has ended, or keep its error. False if there is none."""
    pending, job = _pending()
    if pending is None or job is None or job.state != "done" or job.result is None:
        return False
    jobs.forget("upload", pending.token)
    plan, data = job.result
    if data is None:
        # The bytes are of use only if some option could give another result.
        is_hopeless = plan.as_read is None and not any(each.kinds or each.settings for each in plan.readings)
        visitor.current().kept["pending-upload"] = replace(plan, files=()) if is_hopeless else plan
        return True
    dismiss()
    shown, chosen = settings.get("data", ""), settings.changed()
    was_shown = shown in (_latest(plan.family), plan.sample_key)
    kind = catalog.current_source().data[0].kind if was_shown else None
    source = _keep(plan, data)
    if kind == data[0].kind:
        _keep_valid(chosen | {"data": source.key})
    return True


def _keep(plan: LoadingPlan, data: Dataset) -> Source:
    """Make it the visitor's data, in the place of what the same upload gave before."""
    if plan.sample_key and plan.as_read is not None:
        data.name = f"{catalog.source_titles().get(plan.sample_key, plan.as_read.name)}, changed"
    plans = _plans().copy()
    source = catalog.set_data(
        data,
        replaces=_latest(plan.family),
        files=plan.names,
        options=plan.options,
        file_bytes=plan.nbytes,
        sample_key=plan.sample_key,
    )
    visitor.current().kept["plans"] = plans | {source.key: plan}
    return source


def _keep_valid(chosen: dict[str, str]) -> None:
    """The settings from before a change. The pair stays only if the data still has both functions."""
    settings.put(**chosen)
    pair = dict(zip(("first", "second"), state.current().functions, strict=True))
    if any(chosen.get(setting, name) != name for setting, name in pair.items()):
        settings.put(first=None, second=None)
