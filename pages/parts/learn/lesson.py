"""What a lesson is made of, and the helpers that lessons draw with."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from emp_core.analysis.view import View
from emp_core.lessons.example import Example
from emp_core.lessons.examples import EXAMPLES, Number
from emp_core.plots import lessons
from pages.session import jobs, settings
from pages.widgets import figures

_ABOVE_FIGURES = 200  # pixels of menus and controls
_PER_ROW = 36  # pixels of a figure's title and gap


class Opening:
    """How the explorer opens an example: the lesson's controls, a page, a notice, and the page's settings."""

    def __init__(
        self, controls: Mapping[str, Any], page: str = "bifiltration", notice: str = "", **settings: Any
    ) -> None:
        self.controls, self.page, self.notice, self.settings = controls, page, notice, settings


@dataclass(frozen=True)
class Outcome:
    """The explanation of the example as it now stands, and its way into the explorer."""

    explanation: str
    opening: Opening | None  # None while the example is moving
    as_asked: bool = True  # False once a change has made it another case than the question's


@dataclass(frozen=True)
class Lesson:
    """`show(revealed)` draws the controls and figures."""

    title: str
    intro: str
    question: str
    answers: tuple[str, ...]
    right: int
    show: Callable[[bool], Outcome]
    telling: tuple[str, ...] = ()  # settings that give the answer away, which a link therefore leaves out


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


def _range_of(name: str) -> Number:
    """The setting `l4_hub` is the control `hub` of lesson 4."""
    number, control = name.removeprefix("l").split("_")
    return EXAMPLES[number].controls[control]


def example_slider(label: str, name: str, help: str, **style: Any) -> Any:
    """A slider that changes the example itself, over the range that `emp.lesson` takes."""
    return slider(label, name, *_range_of(name), help, **style)


def redraw(name: str, help: str) -> int:
    """A button for another random draw, and that draw's number."""
    draw = settings.bounded(name, *_range_of(name))
    st.button(
        "New draw", icon=":material/casino:", help=help, on_click=lambda: settings.put(**{name: draw + 1})
    )
    return draw


def height(share: float = 1.0, rows: int = 1) -> str:
    """For a figure in one of `rows` rows, all above the fold. On a phone, the width limits it."""
    fitted = figures.fit(share, _ABOVE_FIGURES + _PER_ROW * rows, least=int(380 * share))
    return f"min({fitted}, {100 * share:g}vw)"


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
