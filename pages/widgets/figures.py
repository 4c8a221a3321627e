"""Showing a Plotly figure, with downloads of its image and its numbers, clicks, and tools to drag.

The component (static/figure.js) updates a figure in place, where `st.plotly_chart` mounts it anew:
that is several times faster, keeps a 3-D camera, and reports clicks on heatmaps.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from emp_core import cache, text
from emp_core.plots import theme
from emp_core.plots.tables import figure_table
from pages.server import web
from pages.session import jobs, settings, shown
from pages.session.messages import Waiting, calm
from pages.widgets import downloads, frames
from pages.widgets.frames import Event, Panel, Tool

_component = st.components.v2.component(
    "emp_figure", js=(web.STATIC / "loader.js").read_text(encoding="utf-8"), isolate_styles=False
)


def fit(share: float = 1.0, reserved: int = 200, least: int = 200) -> str:
    """A height: `share` of what the window has left after `reserved` pixels."""
    return f"max({least}px, calc((100vh - {reserved}px) * {share}))"


def show(
    source: go.Figure | partial[go.Figure] | Panel,
    key: str,
    title: str = "",
    *,
    subtitle: str = "",
    help: str = "",
    height: int | str | None = None,
    on_click: Callable[[Event], None] | None = None,
    tool: Tool | None = None,
    marks: dict[str, Any] | None = None,
    zoom: float = 1.0,
    name: str = "",
) -> bool:
    """Show a figure, or say False while it is not ready. Texts are plain.

    source: a figure, or a `partial` of a plot function. A partial runs as a job and is cached, so its
        arguments must be hashable, or have a `key` as a View does. A `Panel` brings its heading too.
    on_click: called before the next run, with the point's `x`, `y`, `customdata`, `trace` and `index`.
    marks: further arguments of the partial that draw the tool, for copies outside the dashboard.
    zoom: of text, markers and lines. They also grow with the window.
    name: what a download's name says after the data's, where the title is not enough.
    """
    if isinstance(source, Panel):
        title, subtitle, source = source.title, source.subtitle, source.call
    with st.container(key=f"figure-{key}"), calm():
        copy = partial(source, **marks or {}) if isinstance(source, partial) else source
        drawn = _computed(key, source) if isinstance(source, partial) else _serialize(source)
        shown.so_far().figures[key] = shown.Figure(title, subtitle, help, copy)
        height = height or drawn.height or 340
        data = {
            "assets": web.static_url(),
            "key": key,
            "spec": drawn.spec,
            "note": drawn.note,
            "ink": theme.INK,
            "title": title,
            "subtitle": subtitle,
            "help": help,
            "file": downloads.figure_name(name or title, source),
            "height": height if isinstance(height, str) else f"{height}px",
            "zoom": zoom,
            "hidden": _is_hidden(key),
            "clickable": on_click is not None,
            "tool": tool and tool.state,
            "route": frames.offer(key, tool.follow) if tool and tool.follow else None,
            "lastDrag": frames.last_drag(),
        }
        if request := st.session_state.pop(f"csv-{key}", None):
            table = figure_table(source() if callable(source) else source)
            data["csv"] = {"request": request, "text": text.to_csv(table)}
        handler = tool.on_event if tool else on_click
        _component(
            key=f"plot-{key}",
            data=data,
            on_event_change=partial(_dispatch, key, handler),
            on_hidden_change=lambda: None,  # declares the state that the browser sets
        )
        return drawn is not _PUT_OFF
    return False


@dataclass(frozen=True)
class _Drawn:
    spec: str | None
    note: str = ""
    height: int | None = None


_PUT_OFF = _Drawn(None)


def _is_hidden(key: str) -> bool | None:
    """Whether a figure that was put off is out of view, or `None` until the browser has said."""
    return st.session_state.get(f"plot-{key}", {}).get("hidden")


def _computed(key: str, call: partial[go.Figure]) -> _Drawn:
    """The figures of a large graph are made one at a time, and only once they are in view."""
    name, call_key = f"figure-{key}", frames.call_key(call)
    label = f"Drawing the {call.func.__name__.replace('_', ' ')}"  # a heading would read like a result
    compute = partial(jobs.compute, name, call_key, lambda: _serialize(call()), label)
    is_large = any(getattr(argument, "is_large", False) for argument in call.args)
    if not is_large or (name, call_key) in cache.results:
        return compute()
    run, is_hidden = shown.so_far(), _is_hidden(key)
    # A run's first figure starts at once. The others wait to hear from the browser.
    is_wanted = not run.has_drawn if is_hidden is None else not is_hidden
    if jobs.find(name, call_key) is None and (run.is_drawing or not is_wanted):
        return _PUT_OFF
    run.has_drawn = True
    _leave_earlier_page(name, call_key)
    try:
        return compute()
    except Waiting:
        job = jobs.find(name, call_key)
        run.is_drawing |= job is not None and job.state != "stopped"
        raise


def _leave_earlier_page(name: str, call_key: Hashable) -> None:
    """Stop the large figure that another page, or another of this page's views, was still waiting for."""
    place = st.context.url, settings.get("view", "")
    earlier_place, earlier = st.session_state.get("large figure", (place, None))
    st.session_state["large figure"] = place, (name, call_key)
    if earlier_place != place and earlier != (name, call_key) and (job := jobs.find(*earlier)):
        job.stop()
        jobs.forget(*earlier)


def _serialize(figure: go.Figure) -> _Drawn:
    spec = figure.to_json(validate=False)
    return _Drawn(spec, theme.note_of(figure), figure.layout.height)


def _dispatch(key: str, handler: Callable[[Event], None] | None) -> None:
    event = st.session_state[f"plot-{key}"].get("event")
    if event and "csv" in event:
        st.session_state[f"csv-{key}"] = event["csv"]
    elif event and handler:
        frames.hear(event)
        handler(event)
