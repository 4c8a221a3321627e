"""One browser's own work, open data and jobs. They outlive a reload, and no other browser can reach them."""

from __future__ import annotations

import secrets
import threading
import time
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st
from cachetools import TTLCache

from emp_core import sizes
from emp_core.export.keeping import Work
from emp_core.export.policy import IDLE_HOURS, Policy
from emp_core.export.store import Shelf
from pages.server import owner
from pages.server.tokens import visitor_token
from pages.session import settings
from pages.session.background import Job
from pages.session.loading_plan import LoadingPlan
from pages.session.source import Source

VISITORS = 500
UPLOAD_BYTES = 4 * 2**30  # of all visitors together; past it, some are forgotten
SHARE = UPLOAD_BYTES // 2  # of one visitor
IDLE_SECONDS = IDLE_HOURS * 3600
AWAY_SECONDS = 600


@dataclass
class Visitor:
    work: Work  # all else is in memory only
    sources: dict[str, Source] = field(default_factory=dict)  # those that are open, by key, oldest first
    plans: dict[str, LoadingPlan] = field(default_factory=dict)  # what gave them
    jobs: dict[tuple[str, Hashable], Job] = field(default_factory=dict)  # by name and key, oldest first
    kept: dict[str, Any] = field(default_factory=dict)  # whatever else a page wants to outlive a reload
    secret: str = field(default_factory=secrets.token_hex)  # for keys of the cache that all visitors share
    seen: float = 0.0  # on the monotonic clock
    nbytes: int = 0
    size: sizes.Size | None = None  # kept, so that the same data is not walked through again
    counted: tuple[int, ...] = ()  # the ids of what `nbytes` is the size of


def _charge(visitor: Visitor) -> int:
    """At least an even share, which bounds the number of visitors, and never so much as to push all out."""
    return min(max(visitor.nbytes, UPLOAD_BYTES // VISITORS), SHARE)


class _Visitors(TTLCache[str, Visitor]):
    def popitem(self) -> tuple[str, Visitor]:
        """Room is made first from those who are away and lose nothing, and then from the longest idle."""
        for key, visitor in list(self.items()):
            is_away = time.monotonic() - visitor.seen > AWAY_SECONDS
            is_busy = any(job.running for job in list(visitor.jobs.values()))
            if is_away and not is_busy and not visitor.work.unsaved:
                return key, self.pop(key)
        return super().popitem()


_visitors = _Visitors(UPLOAD_BYTES, IDLE_SECONDS, getsizeof=_charge)
_lock = threading.Lock()


def tab() -> str:
    """A token for this browser tab, until it is reloaded."""
    return st.session_state.setdefault("tab", secrets.token_urlsafe(24))


def current() -> Visitor:
    """The visitor of this session. In a frame, or where storage is blocked, each session has its own."""
    token = visitor_token()
    key = token or tab()
    with _lock:
        visitor = _visitors.get(key) or Visitor(_work_of(token))
        visitor.seen = time.monotonic()
        _visitors[key] = visitor
    return visitor


def _work_of(token: str | None) -> Work:
    """Without a token, nobody could ever come back for it."""
    policy = Policy.from_environment()
    if token is None or policy.days == 0:
        return Work(replace(policy, days=0))
    return Work(policy, Shelf.of(policy.folder, token))


def welcome_owner() -> None:
    """If the address has the code that `emp serve` made, this browser shares the owner's work."""
    code, token = settings.get(owner.SETTING, ""), visitor_token()
    settings.put(**{owner.SETTING: None})
    if code and (shelf := current().work.shelf) and token and owner.redeem(code):
        shelf.join_owner()
        current().work.shelf = Shelf.of(shelf.folder.parent, token)


def recount() -> None:
    """Measure the visitor's data and results if they are others. Past their share, the oldest are closed."""
    visitor = current()
    while True:
        ended = {key: job for key, job in list(visitor.jobs.items()) if not job.running}
        kept = (*visitor.sources.values(), *ended.values(), *visitor.kept.values())
        kept += tuple(visitor.work.unsaved.values())
        if (counted := tuple(map(id, kept))) == visitor.counted:
            return
        results = [(job.result, job.partial) for job in ended.values()]
        held = (visitor.sources, visitor.plans, visitor.kept, dict(visitor.work.unsaved), results)
        visitor.size, visitor.counted = sizes.measure(*held), counted
        visitor.nbytes = sizes.total(visitor.size)
        current()  # charges the new size
        if visitor.nbytes > SHARE and len(ended) > 1:
            visitor.jobs.pop(next(iter(ended)), None)


def forget_idle() -> None:
    with _lock:
        _visitors.expire()
