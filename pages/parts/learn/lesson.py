"""What a lesson is made of, and the helpers that lessons draw with."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from emp_core.analysis.view import View
from emp_core.data.dataset import Dataset
from emp_core.lessons.example import Example
from emp_core.plots import lessons
from pages.session import jobs, settings
from pages.widgets import figures

_ABOVE_FIGURES = 200  # pixels of menus and controls
_PER_ROW = 36  # pixels of a figure's title and gap


@dataclass(frozen=True)
class Outcome:
    """The explanation of the example as it now stands, and how the explorer should open it."""

    explanation: str
    data: Dataset
    functions: Sequence[str]
    page: str = "bifiltration"
    settings: dict[str, Any] = field(default_factory=dict)
    cliques: bool = True
    as_asked: bool = True  # False once a change has made it another case than the question's

    @classmethod
    def of(
        cls, explanation: str, *views: View, page: str = "bifiltration", as_asked: bool = True, **more: Any
    ) -> "Outcome":
        data = Dataset(view.graph for view in views)
        return cls(explanation, data, views[0].grid.functions, page, more, views[0].cliques, as_asked)


@dataclass(frozen=True)
class Lesson:
    """`show(revealed)` draws the controls and figures."""

    title: str
    intro: str
    question: str
    answers: tuple[str, ...]
    right: int
    show: Callable[[bool], Outcome]


def computed(make: Callable[..., Any], *arguments: Hashable) -> Any:
    """`make(*arguments)`, cached for all visitors."""
    name = f"{make.__module__}.{make.__qualname__}"
    return jobs.compute(name, arguments, partial(make, *arguments), "Computing the example")


def _views(make: Callable[..., Any], swapped: bool, *arguments: Hashable) -> tuple[View, ...]:
    made = make(*arguments)
    examples = [made] if isinstance(made, Example) else made
    return tuple(View(*(example.swapped() if swapped else example)) for example in examples)


def views(make: Callable[..., Any], *arguments: Hashable, swapped: bool = False) -> tuple[View, ...]:
    """The example, or examples, of `make(*arguments)`, ready to draw."""
    return computed(_views, make, swapped, *arguments)


def controls() -> Any:
    return st.container(horizontal=True, vertical_alignment="center", gap="medium", key="lesson-controls")


def slider(label: str, name: str, default: Any, lowest: Any, highest: Any, help: str, **style: Any) -> Any:
    return settings.number(st.slider, label, name, default, lowest, highest, help=help, **style)


def redraw(name: str, help: str) -> int:
    """A button for another random draw, and that draw's number."""
    draw = settings.bounded(name, 0, 0, 10**6)
    st.button(
        "New draw", icon=":material/casino:", help=help, on_click=lambda: settings.put(**{name: draw + 1})
    )
    return draw


def height(share: float = 1.0, rows: int = 1) -> str:
    """For a figure in one of `rows` rows, all above the fold."""
    return figures.fit(share, _ABOVE_FIGURES + _PER_ROW * rows, least=int(380 * share))


def draw(plot: partial[go.Figure] | go.Figure, key: str, title: str, height: str, **options: Any) -> None:
    """`figures.show`, enlarged for a projector."""
    figures.show(plot, key, title, height=height, zoom=1.2, **options)


def draw_if(
    revealed: bool,
    plot: partial[go.Figure],
    key: str,
    title: str,
    height: str,
    result: str = "",
    **options: Any,
) -> None:
    """A figure, and a `result` after its title, that are veiled until the prediction is made."""
    if revealed:
        draw(plot, key, f"{title}: {result}" if result else title, height, **options)
    else:
        figures.show(partial(lessons.veil), key, title, height=height)
