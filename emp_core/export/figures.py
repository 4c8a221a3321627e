"""Python that draws figures again, written from the calls that drew them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import MISSING, fields, is_dataclass
from functools import partial
from typing import Any

import plotly.graph_objects as go

from emp_core import plots
from emp_core.analysis.distances import Distances
from emp_core.analysis.graph_map import GraphMap
from emp_core.analysis.sides import Comparison
from emp_core.analysis.view import View
from emp_core.data.dataset import Dataset
from emp_core.data.graph import Graph
from emp_core.errors import InputError
from emp_core.export.script import Code, Origin, Script
from emp_core.features.grid import Grid


class _ViewScript(Script):
    """Also spells out graphs of the data, and the grids, views and comparisons that are made of them."""

    def __init__(self, origin: Origin, data: Dataset, grid_options: Mapping[str, Any]) -> None:
        super().__init__(origin)
        self.data, self.grid_options = data, grid_options
        self.variables: dict[str, dict[str, str]] = {}  # for each kind, names by the source of their value

    def expression(self, value: Any, indent: int = 0) -> str:
        if isinstance(value, Dataset) and value.fingerprint == self.data.fingerprint:
            return "data"
        if isinstance(value, Graph):
            return f"data[{self._position(value)}]"
        if isinstance(value, Grid):
            return self._variable("grid", self._fitting(value.functions))
        if isinstance(value, View):
            options = {"cliques": value.cliques} | ({"layer": value.layer} if value.layer else {})
            return self._variable("view", self.call(self.name_of(View), (value.graph, value.grid), options))
        if isinstance(value, Comparison):
            both = self.call(self.name_of(Comparison), value.sides, {"cliques": value.cliques})
            return self._variable("comparison", both)
        if isinstance(value, GraphMap):
            return self._variable(
                "atlas", self.call(self.name_of(GraphMap), (value.data, value.features), {})
            )
        if isinstance(value, Distances):
            arguments = (value.data, value.features, value.kind, value.degree)
            return self._variable("distances", self.call(self.name_of(Distances), arguments, {}))
        if is_dataclass(value) and not isinstance(value, type):
            given = [(field, getattr(value, field.name)) for field in fields(value)]
            required = [each for field, each in given if field.default is MISSING]
            optional = {field.name: each for field, each in given[len(required) :] if each is not None}
            if isinstance(value, plots.Stack | plots.Groups | plots.Timeline):
                made = self.call(self.name_of(type(value)), required, optional)
                return self._variable(type(value).__name__.lower(), made)
            return self.call(self.name_of(type(value)), required, optional, indent)
        return super().expression(value, indent)

    def _fitting(self, functions: tuple[str, ...]) -> Code:
        options = dict(self.grid_options)
        if options.pop("lesson_thresholds", False):
            options["thresholds"] = self.call("lesson.thresholds", [functions, options["thresholds"]], {})
        return self.call("emp.Grid.fit", (Code("data"), functions), options)

    def name_of(self, function: Callable[..., Any]) -> str:
        if function.__name__ in plots.__all__ and getattr(plots, function.__name__) is function:
            return f"{self.use('emp_core', 'plots')}.{function.__name__}"
        if not function.__module__.startswith("emp_core.") or not function.__qualname__.isidentifier():
            raise InputError(f"A script cannot call {function.__qualname__}, which is no part of emp_core.")
        return self.use(function.__module__, function.__name__)

    def _position(self, graph: Graph) -> int:
        """The graph may be from an earlier reading of the same data."""
        if graph in self.data.graphs:
            return self.data.graphs.index(graph)
        for position, other in enumerate(self.data):
            if (other.name, other.fingerprint) == (graph.name, graph.fingerprint):
                return position
        raise InputError("A script can draw only the graphs of the data that it loads.")

    def _variable(self, kind: str, source: str) -> str:
        names = self.variables.setdefault(kind, {})
        if source not in names:
            names[source] = f"{kind}_{len(names) + 1}" if names else kind
            self.lines.append(f"{names[source]} = {source}")
        return names[source]


def view_script(
    calls: Mapping[str, partial[go.Figure]], origin: Origin, data: Dataset, **grid_options: Any
) -> str:
    """A script whose dict `figures` holds the result of each call.

    `data` comes from `origin`, and every grid in the calls was fitted on it with `grid_options`.
    With `lesson_thresholds` among them, the data is a lesson's, and its own thresholds came first.
    """
    script = _ViewScript(origin, data, grid_options)
    entries = [
        f"    {script.call(f'{name!r}: {script.name_of(call.func)}', call.args, call.keywords, 4)},"
        for name, call in calls.items()
    ]
    script.lines += [
        "",
        "figures = {",
        *entries,
        "}",
        "",
        "if __name__ == '__main__':",
        "    for figure in figures.values():",
        "        figure.show()  # plots.figure_table(figure) has its numbers",
    ]
    return script.text("Draws a view of EMP Explorer again.")
