"""The data that a visitor can choose from, their own and the samples, and which of it is chosen."""

import secrets
from functools import partial
from typing import Any

import streamlit as st

from emp_core.data.dataset import Dataset
from emp_core.data.samples import DEFAULT_SAMPLE, samples
from emp_core.functions.suitable import available, usual_pair
from pages.session import jobs, lessons, settings, visitor
from pages.session.source import Source

_OF_THE_DATA = (
    "graph",
    "first",
    "second",
    "third",
    "thresholds",
    "cliques",
    "lesson_grid",
    "target",
    "also",
    "split",
    "metric",
)
KEPT_DATASETS = 30  # uploads per visitor, as long as they fit in `visitor.SHARE`


def source_titles() -> dict[str, str]:
    """What this visitor can choose from, by key: their own data, newest first, and then the samples."""
    own = {key: source.title for key, source in reversed(visitor.current().sources.items())}
    lesson = lessons.titles(settings.get("data", ""))  # an example is listed while it is chosen
    return own | lesson | {key: sample.title for key, sample in samples().items()}


def source_key() -> str:
    return settings.chosen("data", source_titles(), next(reversed(visitor.current().sources), DEFAULT_SAMPLE))


def current_source() -> Source:
    key = source_key()
    if own := visitor.current().sources.get(key):
        return own
    if lessons.titles(key):
        return jobs.compute("sample", key, partial(lessons.source, key), "Computing the example")
    sample = samples()[key]

    def read() -> Source:
        data = sample.load()
        usable = tuple(available(data))
        pair = sample.functions or usual_pair(data, usable)
        return Source(key, sample.title, data, usable, pair, sample, sample_key=key)

    return jobs.compute("sample", key, read, f"Reading {sample.title}")


def set_data(
    data: Dataset,
    functions: tuple[str, str] | None = None,
    replaces: str | None = None,
    **origin: Any,
) -> Source:
    """Keep a dataset for this visitor alone, and choose it. `replaces` is the key of an earlier reading.

    `origin` holds further fields of `Source`, such as its files. The sidebar is drawn before the
    page, so call this in a callback, or follow it with `st.rerun()`.
    """
    usable = tuple(available(data))
    pair = functions or usual_pair(data, usable)
    key = f"own-{secrets.token_hex(8)}"
    kept = visitor.current().sources
    source = kept[key] = Source(key, data.name or "My data", data, usable, pair, **origin)
    kept.pop(replaces or "", None)
    closed = []
    while len(kept) > KEPT_DATASETS or (
        len(kept) > 1 and sum(each.nbytes for each in kept.values()) > visitor.SHARE
    ):
        closed.append(kept.pop(next(iter(kept))).title)
    if closed:
        st.session_state["notice"] = f"Closed to make room for this upload: {', '.join(closed)}."
    choose_data(key)
    return source


def choose_data(key: str) -> None:
    """Choose a sample, or the visitor's own data, as it opens: what suited the last data may ruin this."""
    settings.put(data=key, **dict.fromkeys(_OF_THE_DATA))
