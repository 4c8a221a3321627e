"""A browser tab's share of the server: it holds what its page shows, and gives all back once it has gone."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import ScriptRunContext, get_script_run_ctx

from emp_core import cache
from pages.server import garbage, priority
from pages.session import heap, visitor

GRACE_SECONDS = 15  # in which a tab that was only reloaded finds its results and its jobs again


@dataclass(frozen=True)
class _Tab:
    context: ScriptRunContext | None
    owner: visitor.Visitor
    holder: cache.Holder = field(default_factory=cache.Holder)


def _end_session(context: ScriptRunContext) -> None:
    """Streamlit keeps a lost session, whose widgets refer to its Views, until some later visitor comes."""
    if runtime.exists():
        if runtime.get_instance().is_active_session(context.session_id):  # the connection is back
            return
        runtime.get_instance().close_session(context.session_id)
    # Even a closed session stays in a variable of Streamlit's loop, so it is emptied too.
    state = context.session_state._state
    type(state).__init__(state)
    context.fragment_storage.clear()


def _give_back(tab: _Tab) -> None:
    for name_and_key, job in list(tab.owner.jobs.items()):
        if job.holder is tab.holder and job.tab is not None:
            job.stop()
            tab.owner.jobs.pop(name_and_key, None)
    if tab.context:
        _end_session(tab.context)
    cache.results.forget(tab.holder)
    visitor.forget_idle()
    garbage.collect()
    heap.trim()


def _leave(tab: _Tab) -> None:
    cache.results.close(tab.holder)
    try:
        asyncio.get_running_loop().call_later(GRACE_SECONDS, _give_back, tab)
    except RuntimeError:  # only a lost connection is reported on the server's own thread
        cache.results.forget(tab.holder)


@st.cache_resource(scope="session", on_release=_leave, show_spinner=False)
def _current(token: str) -> _Tab:
    return _Tab(get_script_run_ctx(), visitor.current())


def holder() -> cache.Holder:
    return _current(visitor.tab()).holder


@contextmanager
def showing_page() -> Iterator[None]:
    """Around one run of a page. What it uses stays in the cache until a later run ends without it."""
    priority.claim(priority.CLICK_SECONDS)
    with cache.used_by(holder()):
        yield
    cache.results.renew(holder())
    visitor.recount()
    if shelf := visitor.current().work.shelf:
        shelf.note_visit()
