"""From what pages have shown to a script and to an HTML report."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import Any

from emp_core import text
from emp_core.errors import InputError
from emp_core.export.figures import view_script
from emp_core.features.families import FAMILIES
from emp_core.functions.registry import parse
from emp_core.plots.report import Panel, Section, html_report
from emp_core.plots.theme import DEGREE_NAMES
from pages.session import state
from pages.session.shown import Figure, Shown

# A sentence of a figure's help that is about the dashboard's controls, which a report lacks.
_INSTRUCTION = re.compile(r"\b(click|drag|keys?)\b", re.IGNORECASE)


@dataclass(frozen=True)
class SeenPage:
    """What a page showed when it last ran. `choice` is None for one that brings its own examples."""

    title: str
    shown: Shown
    link: str
    choice: state.Choice | None

    @property
    def subject(self) -> str:
        return self.choice.source.title if self.choice else self.title

    @property
    def file_title(self) -> str:
        """What a download's name says: the data, the page and the pair."""
        if self.choice is None:
            return self.title
        pair = " x ".join(parse(name).short_title for name in self.choice.functions)
        return f"{self.subject} {self.title} {pair}"

    @property
    def calls(self) -> dict[str, partial[Any]]:
        return {
            key: each.source for key, each in self.shown.figures.items() if isinstance(each.source, partial)
        }

    @property
    def has_script(self) -> bool:
        return self.choice is not None and len(self.calls) == len(self.shown.figures)


def script(page: SeenPage) -> str:
    assert page.choice is not None
    choice = page.choice
    return view_script(
        page.calls,
        choice.source.origin,
        choice.data,
        resolution=choice.resolution,
        thresholds=choice.thresholds,
        lesson_thresholds=choice.lesson_grid,
    )


def _facts(choice: state.Choice) -> dict[str, str]:
    data, graph, source = choice.data, choice.graph, choice.source
    sizes = f"{text.count(graph.n_nodes, 'node')}, {text.count(graph.n_edges, 'edge')}"
    which = []
    if len(data) > 1:
        which.append(f"number {choice.index} of {len(data):,}, counted from 0")
    if data.labels is not None:
        which.append(f"class {data.labels[choice.index]}")
    thresholds = f"at most {choice.resolution} thresholds on each axis ({choice.thresholds})"
    if choice.lesson_grid:
        thresholds = "the lesson's thresholds"
    first, second = (
        f"{function.title}, {'high to low' if function.descending else 'low to high'}. {function.help}"
        for function in map(parse, choice.functions)
    )
    return {
        "Data": source.sample.description if source.sample else ", ".join(source.files),
        "Notes on reading it": "\n".join(data.notes),
        "Graph": "; ".join([*which, sizes]),
        "First function": first,
        "Second function": second,
        "Grid": f"{thresholds}; triangles {'' if choice.cliques else 'not '}filled",
    }


def _options(page: SeenPage) -> dict[str, str]:
    """The page's own settings, such as its summary: each argument that has one value in all its figures."""
    spellings: dict[str, Callable[[Any], str]] = {
        "summary": lambda name: FAMILIES[name].title,
        "level": lambda level: str(level) if level > 1 else "",
        "degree": DEGREE_NAMES.__getitem__,
        "noise": lambda noise: f"{100 * noise:g}% of the range",
        "draw": str,
    }
    options = {}
    for name, spell in spellings.items():
        values = {call.keywords[name] for call in page.calls.values() if name in call.keywords}
        if len(values) == 1 and page.choice is not None:
            options[name.capitalize()] = spell(values.pop())
    return options


def report(pages: list[SeenPage]) -> bytes:
    """Runs on a thread of its own, when the button is pressed, so it makes no `st.*` call."""

    def panel(shown: Figure) -> Panel:
        sentences = [each for each in re.split(r"(?<=\.) ", shown.help) if not _INSTRUCTION.search(each)]
        figure = shown.source() if isinstance(shown.source, partial) else shown.source
        return Panel(figure, shown.title, shown.subtitle, " ".join(sentences))

    def section(page: SeenPage) -> Section:
        try:
            code = script(page) if page.has_script else ""
        except InputError:  # the figures are worth having without it
            code = ""
        panels = list(map(panel, page.shown.figures.values()))
        return Section(page.title, panels, _options(page) | page.shown.facts, code, page.link)

    choice = pages[0].choice
    facts = (_facts(choice) if choice else {}) | {"Made on": date.today().isoformat()}
    return html_report(pages[0].subject, list(map(section, pages)), facts).encode(errors="replace")
