"""The controls that say what A and B are. They compute nothing, so they stay while the page waits."""

from typing import Any, NamedTuple

import streamlit as st

from emp_core.errors import InputError
from emp_core.functions.registry import title_of
from emp_core.functions.suitable import contrasting_pair
from emp_core.learn.task import make_task
from pages.session import settings, state
from pages.session.functions import chosen_function
from pages.widgets.pickers import function_picker

_TOGETHER = "Files that you drop on the Data page together become one collection."


class Pick(NamedTuple):
    """One side: its title, its pair, and its graph or class."""

    title: str
    functions: tuple[str, str]
    graph: int | None = None
    label: Any = None


Picks = tuple[Pick, Pick] | InputError  # or why this data has no such two


def _graphs(choice: state.Choice) -> Picks:
    data = choice.data
    if len(data) == 1:
        return InputError(f"This data is one graph, so try Pairs or Noise. {_TOGETHER}")

    def pick(index: int) -> Pick:
        return Pick(" · ".join([f"Graph {index}", *choice.about(index)]), choice.functions, index)

    settings.reset_when(choice.source.key, "v_graph")
    help = "The graph to compare with, counted from 0. A is the graph in the sidebar."
    unlike = [] if data.labels is None else (data.labels != data.labels[choice.index]).nonzero()[0].tolist()
    default = next(index for index in [*unlike, 0, 1] if index != choice.index)
    other = settings.number(
        st.number_input, "Graph B", "v_graph", default, 0, len(data) - 1, help=help, width=130
    )
    return pick(choice.index), pick(other)


def _classes(choice: state.Choice) -> Picks:
    if len(choice.data) == 1:
        return InputError(
            "Classes need a labeled collection, such as the sample Strong cores, and this data is one graph."
        )
    try:
        task = make_task(choice.data, as_classes=True)
    except InputError as error:
        return error
    classes, truth = task.targets[0].classes, task.truth[:, 0]
    assert classes is not None
    labels = classes.tolist()
    settings.reset_when(choice.source.key, "v_a", "v_b")

    def pick(name: str, default: int) -> Pick:
        position = settings.choose(
            st.selectbox,
            f"Class {name}",
            f"v_{name.lower()}",
            range(len(labels)),
            default,
            format_func=lambda each: str(labels[each]),
            help="Its graphs are averaged, on the grid of the whole collection.",
            width=140,
        )
        title = f"Class {labels[position]} (mean of {(truth == position).sum():,})"
        return Pick(title, choice.functions, label=labels[position])

    return pick("A", 0), pick("B", 1)


def _pairs(choice: state.Choice) -> Picks:
    settings.reset_when(choice.source.key, "v_first", "v_second")
    picked = []
    defaults = contrasting_pair(choice.functions, choice.source.usable)
    for name, default in zip(("first", "second"), defaults, strict=True):
        value = chosen_function(choice.source, f"v_{name}", default)
        with st.container(width=175):
            help = f"The {name} function of pair B. Pair A is the one in the sidebar."
            picked.append(function_picker(f"B: {name}", f"v_{name}", choice.source, value, help))
    a, b = (Pick(title_of(pair), pair, choice.index) for pair in (choice.functions, (picked[0], picked[1])))
    return a, b


MODES = {"graphs": _graphs, "pairs": _pairs, "classes": _classes}
