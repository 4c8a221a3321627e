"""A visitor's uploads: their bytes are kept, so that they can be read again with other options."""

from __future__ import annotations

import secrets
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import streamlit as st

from emp_core.data.loading import attempt, with_points
from emp_core.data.readers.reading import Reading
from emp_core.errors import InputError
from pages.session import catalog, jobs, state, visitor
from pages.session.background import Job
from pages.session.source import Source

Files = tuple[tuple[str, bytes], ...]

_SIDE_KINDS = ("nodes", "labels", "points", None)  # what a node or labels table is taken for on its own


@dataclass(frozen=True)
class Upload:
    files: Files
    per_file: dict[str, dict[str, Any]] = field(default_factory=dict)
    replaces: str | None = None  # the key of the data that these files gave before
    follows: str | None = None  # the key of the upload that was shown when this one came
    readings: tuple[Reading, ...] = ()
    error: InputError | None = None
    token: str = ""

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(name for name, _ in self.files)

    @property
    def options(self) -> dict[str, Any]:
        """The arguments of `load` that read the files this way."""
        if len(self.readings) == 1:
            return dict(self.per_file.get(self.readings[0].file, {}))
        return {"per_file": self.per_file} if self.per_file else {}


def _loaded() -> dict[str, Upload]:
    """The uploads behind the visitor's data, by its key."""
    own = visitor.current()
    loaded = own.kept.setdefault("uploads", {})
    for key in loaded.keys() - own.sources.keys():
        del loaded[key]
    return loaded


def behind(source: Source) -> Upload | None:
    return _loaded().get(source.key)


def failed() -> Upload | None:
    pending = visitor.current().kept.get("pending-upload")
    return pending if pending and pending.error else None


def dismiss() -> None:
    visitor.current().kept.pop("pending-upload", None)


def receive(files: Files) -> None:
    _start(Upload(files, follows=catalog.source_key()))


def read_again(upload: Upload, per_file: dict[str, dict[str, Any]]) -> None:
    _start(replace(upload, per_file=per_file))


def earlier(upload: Upload) -> Upload | None:
    """The upload before this one, if this one may be its node table or its labels."""
    before = _loaded().get(upload.follows or "")
    is_side_table = len(upload.readings) == 1 and upload.readings[0].kind in _SIDE_KINDS
    has_graphs = before is not None and all(reading.kind != "points" for reading in before.readings)
    return before if is_side_table and has_graphs and upload.readings[0].format == "table" else None


def join(before: Upload, upload: Upload) -> None:
    _start(Upload(before.files + upload.files, before.per_file | upload.per_file, replaces=before.replaces))


def _start(upload: Upload) -> None:
    upload = replace(upload, error=None, token=secrets.token_hex(8))
    visitor.current().kept["pending-upload"] = upload
    label = f"Reading {upload.names[0]}" if len(upload.files) == 1 else f"Reading {len(upload.files):,} files"
    job = jobs.start("upload", upload.token, partial(attempt, *upload.files, per_file=upload.per_file), label)
    job.ended.wait(jobs.PATIENCE)
    _finish()


def _pending() -> tuple[Upload | None, Job[Any] | None]:
    """The upload that is not loaded yet, and the job that reads it."""
    upload = visitor.current().kept.get("pending-upload")
    return upload, jobs.find("upload", upload.token) if upload else None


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
    """Before the sidebar of any page, since a slow reading may end after the visitor has left Data."""
    if _finish() and (upload := failed()):
        st.session_state["notice"] = f"{upload.names[0]} could not be read. The Data page says why."


def _finish() -> bool:
    """Choose the data of a reading that has ended, or keep its error. False if there is none."""
    pending, job = _pending()
    if pending is None or job is None or job.state != "done" or job.result is None:
        return False
    jobs.forget("upload", pending.token)
    upload = replace(pending, readings=tuple(job.result.readings), error=job.result.error)
    if upload.error:
        visitor.current().kept["pending-upload"] = upload
    else:
        dismiss()
        source = catalog.set_data(
            job.result.data,
            replaces=upload.replaces,
            files=upload.names,
            options=upload.options,
            file_bytes=sum(len(content) for _, content in upload.files),
        )
        _loaded()[source.key] = replace(upload, replaces=source.key)
    return True


def choose_points(source: Source, names: list[str]) -> None:
    """Make other node attributes the coordinates. A sample becomes the visitor's own copy."""
    upload, options = behind(source), source.options | {"points": names}
    data = with_points(source.data, names)
    if source.sample:
        data.name = f"{source.title}, other coordinates"
    origin = {name: getattr(source, name) for name in ("files", "file_bytes", "sample_key")}
    chosen = catalog.set_data(data, state.current().functions, source.key, options=options, **origin)
    if upload:
        _loaded()[chosen.key] = replace(upload, replaces=chosen.key)
