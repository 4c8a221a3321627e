"""What every page works on: the data, one of its graphs, the pair of functions and the grid."""

from __future__ import annotations

import secrets
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import streamlit as st

from emp_core.data.dataset import Dataset
from emp_core.data.graph import Graph
from emp_core.data.samples import DEFAULT_SAMPLE, Sample, samples
from emp_core.features.grid import Grid
from emp_core.functions.registry import check_combination, parse
from emp_core.functions.suitable import available, usual_pair
from emp_core.plots.view import View
from pages.common import jobs, settings, shell, visitor

KEPT_DATASETS = 30  # uploads per visitor, as long as they fit in `visitor.SHARE`
RESOLUTIONS = (2, 100)
# Settings that are chosen within one grid.
SELECTIONS = ("cell", "from", "to", "bar", "step", "row", "order", "layer", "center", "width")
RULES = ("auto", "quantile", "uniform")


@dataclass(frozen=True, eq=False)
class Source:
    """A dataset and where it came from. `key` names it in URLs, caches and job keys."""

    key: str
    title: str
    data: Dataset
    usable: tuple[str, ...]  # the names of its functions
    functions: tuple[str, str]  # the pair that it opens with
    sample: Sample | None = None
    files: tuple[str, ...] = ()  # an upload's file names, and the options that `load` was given
    options: dict[str, Any] = field(default_factory=dict)
    file_bytes: int = 0  # of the upload, which is kept so that it can be read again
    sample_key: str | None = None  # of the sample that it is, or that was given other coordinates to make it

    @property
    def nbytes(self) -> int:
        return 64 * int(self.data.sizes.sum()) + self.file_bytes

    @property
    def is_loadable(self) -> bool:
        """Whether a script can load it. A lesson's example is in no file."""
        return bool(self.files or self.sample_key)


@dataclass(frozen=True)
class Choice:
    """The sidebar's settings, checked against the data."""

    source: Source
    index: int
    functions: tuple[str, str]
    resolution: int
    thresholds: str
    cliques: bool

    @property
    def data(self) -> Dataset:
        return self.source.data

    @property
    def graph(self) -> Graph:
        return self.data[self.index]

    @property
    def key(self) -> Hashable:
        """Everything but the chosen graph: the key for results over the whole collection."""
        return (self.source.key, self.functions, self.resolution, self.thresholds, self.cliques)

    def about(self, index: int) -> list[str]:
        """A graph's name, unless it is only a number, and its class."""
        name, labels = self.data[index].name, self.data.labels
        parts = ["" if name.isdigit() else name, "" if labels is None else f"class {labels[index]}"]
        return list(filter(None, parts))

    def grid(self, functions: tuple[str, ...] | None = None) -> Grid:
        """The thresholds, fitted on the collection. It waits for slow functions, through `jobs.compute`."""
        functions = functions or self.functions
        check_combination(functions)
        options = (functions, self.resolution, self.thresholds)
        label = "Computing " + " and ".join(parse(name).title for name in functions)
        return jobs.compute("grid", (self.source.key, options), partial(Grid.fit, self.data, *options), label)

    def view(
        self, index: int | None = None, functions: tuple[str, ...] | None = None, layer: int = 0
    ) -> View:
        """A graph on the grid, ready for `emp_core.plots`: by default the chosen graph and pair."""
        index, functions = self.index if index is None else index, functions or self.functions
        work = partial(View, self.data[index], self.grid(functions), self.cliques, layer)
        key = (self.source.key, functions, self.resolution, self.thresholds, self.cliques, index, layer)
        return jobs.compute("view", key, work, "Building the bifiltration")


def current() -> Choice:
    source = current_source()
    first, second = map(partial(chosen_function, source), ("first", "second"), source.functions)
    return Choice(
        source,
        settings.bounded("graph", 0, 0, len(source.data) - 1),
        (first, second),
        settings.bounded("resolution", 50, *RESOLUTIONS),
        # Slivers on an alpha complex's hull have huge radii, and even steps up to them show nothing.
        settings.chosen("thresholds", RULES, "quantile" if "alpha" in (first, second) else "auto"),
        settings.get("cliques", True),
    )


def chosen_function(source: Source, setting: str, default: str | None) -> str:
    """The function that a setting names, if the data has it. With no default, it may be empty."""
    reversible = [name for name in source.usable if parse(name).domain in ("node", "edge")]
    names = [""] * (default is None) + [*source.usable, *(f"{name}:desc" for name in reversible)]
    return settings.chosen(setting, names, default)


def source_titles() -> dict[str, str]:
    """What this visitor can choose from, by key: their own data, newest first, and then the samples."""
    own = {key: source.title for key, source in reversed(visitor.current().sources.items())}
    return own | {key: sample.title for key, sample in samples().items()}


def source_key() -> str:
    return settings.chosen("data", source_titles(), next(reversed(visitor.current().sources), DEFAULT_SAMPLE))


def current_source() -> Source:
    key = source_key()
    if own := visitor.current().sources.get(key):
        return own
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

    `origin` holds the fields of `Source` that say where it came from. The sidebar is drawn before the
    page, so call this in a callback, or follow it with `st.rerun()`.
    """
    usable = tuple(available(data))
    pair = functions or usual_pair(data, usable)
    key = f"own-{secrets.token_hex(8)}"
    sources = visitor.current().sources
    source = sources[key] = Source(key, data.name or "My data", data, usable, pair, **origin)
    sources.pop(replaces or "", None)
    # Uploads and the data that lessons make are counted apart, so that an example never costs an upload.
    alike = [other for other in sources.values() if bool(other.files) == bool(source.files)]
    closed = []
    while len(alike) > KEPT_DATASETS or (alike[1:] and sum(each.nbytes for each in alike) > visitor.SHARE):
        closed.append(sources.pop(alike.pop(0).key).title)
    if closed and source.files:
        st.session_state["notice"] = f"Closed to make room for this upload: {', '.join(closed)}."
    choose_data(key)
    return source


def choose_data(key: str) -> None:
    """Choose a sample, or the visitor's own data, with its first graph and its own pair."""
    settings.put(data=key, graph=None, first=None, second=None, third=None)


def open_page(page: str, graph: int | None = None, functions: tuple[str, ...] = (), **more: object) -> None:
    """Go to a page, such as "bifiltration", with a graph, a pair and other settings. Works in callbacks."""
    more |= dict(zip(("first", "second"), functions, strict=False))
    settings.put(**dict.fromkeys(SELECTIONS) | more, **({} if graph is None else {"graph": int(graph)}))
    settings.keep_all()
    st.switch_page(shell.script(page), query_params=settings.changed())
