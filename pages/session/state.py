"""What every page works on: the data, one of its graphs, the pair of functions and the grid."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from functools import partial

from emp_core.analysis.view import View
from emp_core.data.dataset import Dataset
from emp_core.data.graph import Graph
from emp_core.features.grid import RULES, Grid
from emp_core.functions.registry import check_combination, parse
from pages.session import jobs, settings
from pages.session.catalog import current_source
from pages.session.functions import chosen_function
from pages.session.source import Source

RESOLUTIONS = (2, 100)
_NAME_LETTERS = 48  # a molecule's name may be a SMILES of hundreds


@dataclass(frozen=True)
class Choice:
    """The sidebar's settings, checked against the data."""

    source: Source
    index: int
    functions: tuple[str, str]
    resolution: int
    thresholds: str
    cliques: bool
    lesson_grid: bool = False  # whether a lesson's example keeps the lesson's thresholds

    @property
    def data(self) -> Dataset:
        return self.source.data

    @property
    def graph(self) -> Graph:
        return self.data[self.index]

    @property
    def key(self) -> Hashable:
        """Everything but the chosen graph: the key for results over the whole collection."""
        return (self.source.key, self.functions, self._grid_key, self.cliques)

    @property
    def _grid_key(self) -> Hashable:
        return (self.resolution, self.thresholds, self.lesson_grid)

    def about(self, index: int) -> list[str]:
        """A graph's name, unless it is only a number, and its class."""
        name, labels = self.data[index].name, self.data.labels
        name = name if len(name) <= _NAME_LETTERS else f"{name[: _NAME_LETTERS - 1]}…"
        parts = ["" if name.isdigit() else name, "" if labels is None else f"class {labels[index]}"]
        return list(filter(None, parts))

    def describe(self, index: int) -> str:
        return " · ".join([str(index), *self.about(index)])

    def grid(self, functions: tuple[str, ...] | None = None) -> Grid:
        """The thresholds, fitted on the collection. It waits for slow functions, through `jobs.compute`."""
        functions = functions or self.functions
        check_combination(functions)
        lesson = self.source.lesson if self.lesson_grid else None
        thresholds = lesson.thresholds(functions, self.thresholds) if lesson else self.thresholds
        fit = partial(Grid.fit, self.data, functions, self.resolution, thresholds)
        label = "Computing " + " and ".join(parse(name).title for name in functions)
        return jobs.compute("grid", (self.source.key, functions, self._grid_key), fit, label)

    def view(
        self, index: int | None = None, functions: tuple[str, ...] | None = None, layer: int = 0
    ) -> View:
        """A graph on the grid, ready for `emp_core.plots`: by default the chosen graph and pair."""
        index, functions = self.index if index is None else index, functions or self.functions
        work = partial(View, self.data[index], self.grid(functions), self.cliques, layer)
        key = (self.source.key, functions, self._grid_key, self.cliques, index, layer)
        return jobs.compute("view", key, work, "Building the bifiltration")


def current() -> Choice:
    source = current_source()
    first, second = map(partial(chosen_function, source), ("first", "second"), source.functions)
    for setting, name, usual in zip(("first", "second"), (first, second), source.functions, strict=True):
        if name == usual != settings.get(setting, usual):
            settings.refuse(setting)
    return Choice(
        source,
        settings.bounded("graph", 0, 0, len(source.data) - 1),
        (first, second),
        settings.bounded("resolution", 50, *RESOLUTIONS),
        settings.chosen("thresholds", RULES),
        settings.get("cliques", source.cliques),
        bool(source.lesson and source.lesson.axes) and settings.get("lesson_grid", True),
    )
