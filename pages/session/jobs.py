"""A visitor's jobs, shown with their progress and a stop button.

A job is found by its name and its key, and the key holds the data and settings that it was started
with, so a page can never show a result of other settings.
"""

import time
from collections.abc import Callable, Hashable
from typing import Any, cast

import streamlit as st

from emp_core import cache, limits
from emp_core.errors import InputError
from pages.session import compiler, tabs, visitor
from pages.session.background import Job, Result
from pages.session.messages import Waiting, escape, show_error

KEPT_JOBS = 24  # per visitor
PATIENCE = 0.7  # seconds that a page waits before it shows a progress bar
POLL = 0.4
COMPILING = "The engine is being compiled for this computer. That happens only once, on the first start."


def find(name: str, key: Hashable) -> Job[Any] | None:
    """This visitor's job of that name, if it was started with exactly this key."""
    return visitor.current().jobs.get((name, key))


def start(name: str, key: Hashable, work: Callable[[], Result], label: str) -> Job[Result]:
    """Start work that the visitor asked for. It stops their running job of the same name."""
    return _register(name, key, Job(work, label, tabs.holder()))


def follow(job: Job[Result] | None, live: Callable[[Any], None] | None = None) -> Result | None:
    """A job's result, or `None` after showing its progress, its error or that it was stopped.

    `live` draws what the work last gave to `publish`: at every poll, and after a stop.
    """
    if job is None:
        return None
    if job.running:
        _poll(job, live)
    elif job.state == "done":
        return job.result
    elif job.error is not None:
        show_error(job.error)
    else:
        _say_stopped(job)
        if live and job.partial is not None:
            live(job.partial)
    return None


def compute(name: str, key: Hashable, work: Callable[[], Result], label: str) -> Result:
    """A result that the page needs now, cached for all visitors under `name` and `key`.

    Slow work shows progress and a stop button in place, and raises `Waiting`; the page runs again
    when it is done. The key must hold `Source.key`, or be made of public things only.
    """
    if (known := cache.results.get((name, key))) is not cache.MISSING:
        return known
    job = find(name, key) or _start_automatic(name, key, work, label)
    job.tab, job.holder = visitor.tab(), tabs.holder()
    job.ended.wait(max(0.0, job.started + PATIENCE - time.monotonic()))
    state = job.state
    if job.error is not None:
        if not isinstance(job.error, InputError):  # a slow refusal stays, and is not waited for again
            forget(name, key)
        raise job.error
    if state == "done":
        forget(name, key)
        with cache.used_by(job.holder):  # a fragment's run is outside `tabs.showing_page`
            return cache.results.put((name, key), cast(Result, job.result))
    if state == "running":
        _poll(job, None)
    else:
        _say_stopped(job)
        st.button("Start again", key=f"again-{id(job)}", on_click=forget, args=(name, key))
    raise Waiting


def running_elsewhere() -> list[Job[Any]]:
    """The running jobs that the visitor started with a button."""
    return [job for job in list(visitor.current().jobs.values()) if job.running and job.tab is None]


def stop_automatic() -> None:
    """End the work that pages started by themselves, once the data or the pair is another."""
    jobs = visitor.current().jobs
    for name_and_key, job in list(jobs.items()):
        if job.tab == visitor.tab():
            job.stop()
            jobs.pop(name_and_key, None)


def stop(name: str, key: Hashable) -> None:
    if job := visitor.current().jobs.pop((name, key), None):
        job.stop()


def forget(name: str, key: Hashable) -> None:
    visitor.current().jobs.pop((name, key), None)


def _start_automatic(name: str, key: Hashable, work: Callable[[], Result], label: str) -> Job[Result]:
    if cache.results.held_bytes > limits.HELD_BYTES:
        raise InputError("Open pages take up all of the server's memory. Close a tab, or try again later.")
    return _register(name, key, Job(work, label, tabs.holder(), visitor.tab()))


def _register(name: str, key: Hashable, job: Job[Result]) -> Job[Result]:
    jobs = visitor.current().jobs
    for (other_name, other_key), other in list(jobs.items()):
        if (other_name, other.tab) == (name, job.tab) and (other.state != "done" or other_key == key):
            other.stop()
            if job.tab is not None or other_key == key:  # one that was asked for stays, to say it stopped
                jobs.pop((other_name, other_key), None)
    jobs[name, key] = job
    for old in [old for old, other in list(jobs.items()) if not other.running][:-KEPT_JOBS]:
        jobs.pop(old, None)
    return job


def _say_stopped(job: Job[Any]) -> None:
    st.info(f"Stopped: {escape(job.label)}.", icon=":material/stop_circle:")


def _poll(job: Job[Any], live: Callable[[Any], None] | None) -> None:
    @st.fragment(run_every=POLL)
    def progress() -> None:
        if not job.running:
            st.rerun()
        seconds = time.monotonic() - job.started
        text = " · ".join(filter(None, [job.label, job.text, f"{seconds:.0f} s"]))
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.progress(job.fraction, escape(text))
            st.button("Stop", key=f"stop-{id(job)}", on_click=job.stop, help="End this computation.")
        if compiler.watcher.busy:
            st.caption(COMPILING)
        if live and job.partial is not None:
            live(job.partial)

    progress()
