"""What follows a tool while it is dragged.

A page gives its tool a function `follow`, from the tool's value to a `Frame`, and builds its own run from
the same parts, so that a frame shows what a release there would. `follow` runs beside Streamlit, on
`pages.server.live`'s threads: it calls the library directly, and neither `st.*`, `settings` nor `jobs`.
"""

from __future__ import annotations

import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import plotly.graph_objects as go
import streamlit as st
from plotly.io.json import to_json_plotly
from streamlit.delta_generator import DeltaGenerator

from emp_core import progress
from emp_core.analysis.memory import in_passing
from emp_core.errors import InputError
from emp_core.plots import drafts
from pages.server import live, web
from pages.session import shown
from pages.session.messages import escape

Event = dict[str, Any]


@dataclass(frozen=True)
class Tool:
    """Something to drag over a figure, and what to call on release. `pages.widgets.tools` makes them."""

    state: dict[str, Any]
    on_event: Callable[[Event], None]
    follow: Callable[[Event], Frame] | None = None


@dataclass(frozen=True)
class Panel:
    """A figure with its heading, for `figures.show`. `call` ends in `theme.figure`, with no later edits."""

    call: partial[go.Figure]
    title: str
    subtitle: str = ""


@dataclass(frozen=True)
class Words:
    """A line of plain text that starts in bold, for `say`."""

    bold: str
    rest: str = ""


# By the key of a figure or an `area`. `None` fades one that is out of date until the release.
Frame = Mapping[str, Panel | Tool | Words | None]


def area(key: str, **layout: Any) -> DeltaGenerator:
    """A container that a frame can fade, or cover with `Words`. The run after the release uncovers it."""
    return st.container(key=f"live-{key}--{last_drag()}", **layout)


def say(key: str, words: Words) -> None:
    area(key).markdown(f"**{escape(words.bold)}**{' ' if words.rest[:1] == ' ' else ''}{escape(words.rest)}")


def last_drag() -> int:
    """The browser's number for the last drag whose release the page has heard of."""
    return st.session_state.get("last drag", 0)


def hear(event: Event) -> None:
    st.session_state["last drag"] = int(event.get("drag", last_drag()))


def call_key(call: partial[go.Figure]) -> tuple[Any, ...]:
    values = [getattr(value, "key", value) for value in (*call.args, *call.keywords.values())]
    return (call.func.__module__, call.func.__qualname__, *call.keywords, *values)


def offer(key: str, follow: Callable[[Event], Frame]) -> dict[str, str]:
    """Let this tab, and no other, ask for frames while it drags on the figure `key`."""
    ticket = f"{st.session_state.setdefault('frames secret', secrets.token_urlsafe(24))}.{key}"
    follower = live.followers[ticket] = live.Follower(partial(answer, follow))
    shown.so_far().followers.append(follower)
    return {"url": web.live_url(), "ticket": ticket}


def answer(follow: Callable[[Event], Frame], asked: dict[str, Any]) -> str:
    """The frame at the tool's `value`, without the figures whose stamps say that the browser `has` them."""
    value, has = asked.get("value"), asked.get("has")
    if not isinstance(value, dict) or not isinstance(has, list):
        raise InputError("A request for a frame needs the tool's value and the figures that it has.")
    with in_passing():
        return to_json_plotly({key: _part(part, has) for key, part in follow(value).items()})


def _part(part: Panel | Tool | Words | None, has: list[str]) -> dict[str, Any]:
    if part is None:
        return {"faded": True}
    if isinstance(part, Tool):
        return {"tool": part.state}
    if isinstance(part, Words):
        return {"words": [part.bold, part.rest]}
    stamp = str(hash(repr(call_key(part.call))))
    progress.report(0.0)  # the drag may be over
    figure = {} if stamp in has else {"stamp": stamp, "spec": drafts.draft(part.call)}
    return {"title": part.title, "subtitle": part.subtitle, **figure}
