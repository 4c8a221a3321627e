"""Functions that are made from what follows the colon in their name, such as `hks:1` or `near:label=3`."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from emp_core.data.graph import Element, Graph
from emp_core.errors import InputError
from emp_core.functions import attributes, costs, distances, marks, spectral
from emp_core.functions.builtin import BUILT_IN, WEIGHTED
from emp_core.functions.function import Function

FROM_THE_DATA = "From the data"
OF_LABELS = "Labels"
MOST_NEIGHBORS = 1_000
_USUAL = {function.base: function for function in BUILT_IN}
_of_marks = partial(Function, seconds=costs.per_cell(2e-7, call=1e-5), needs="nothing", batched=True)


def _attribute(element: Element, name: str) -> Function:
    compute = partial(attributes.stored, element=element, name=name)
    title, help = f"{name} ({element})", f"An attribute of the {element}s in the data."
    return Function(
        f"{element}:{name}", element, compute, title, help, needs="nothing", stored=True, group=FROM_THE_DATA
    )


def _own_grades(graph: Graph, axis: int) -> np.ndarray:
    if graph.cells is None:
        raise InputError("grade:x and grade:y are the grades of an imported complex, and this data has none.")
    return graph.cells.grades[:, axis]


def _grade(axis: str) -> Function:
    if axis not in ("x", "y"):
        raise InputError(f"An imported complex has grade:x and grade:y, and no grade:{axis}.")
    compute = partial(_own_grades, axis="xy".index(axis))
    title, help = f"Grade {axis}", "The grade that the imported complex gives each simplex."
    return Function(
        f"grade:{axis}", "cell", compute, title, help, needs="nothing", stored=True, group=FROM_THE_DATA
    )


def _hks(text: str) -> Function:
    time = marks.as_number(text)
    if not 0 < time <= spectral.LONGEST_HEAT_TIME:
        raise InputError(f"hks takes a time above 0 and up to {spectral.LONGEST_HEAT_TIME:,}, not {text!r}.")
    return replace(
        _USUAL["hks"],
        base=f"hks:{text}",
        compute=partial(spectral.hks, time=time),
        title=f"Heat kernel, t = {text}",
        help=f"How much of the heat put on a node is there again after spreading for the time {text}.",
        seconds=costs.per_source(5e-10 * spectral.heat_terms(time)),
    )


def _codensity(text: str) -> Function:
    count = marks.as_number(text)
    if not 1 <= count <= MOST_NEIGHBORS or count % 1:
        raise InputError(f"codensity takes a number of neighbors from 1 to {MOST_NEIGHBORS:,}, not {text!r}.")
    return replace(
        _USUAL["codensity"],
        base=f"codensity:{text}",
        compute=partial(distances.codensity, count=int(count)),
        title=f"Codensity, k = {text}",
        help=f"The mean distance to the {text} nearest points. More of them make it smoother.",
        seconds=costs.nearest(int(count)),
    )


def _label(family: str, text: str) -> tuple[str, str]:
    column, equals, value = text.partition("=")
    if not (column and equals):
        raise InputError(
            f"{family} takes a node attribute and a value, as in {family}:label=3, not {text!r}."
        )
    return column, value


def _near(text: str) -> Function:
    column, value = _label("near", text)
    compute = partial(marks.near, column=column, value=value)
    help = (
        f"The distance to the nearest node whose {column} is {value}. With none in reach, a node enters last."
    )
    return _of_marks(
        f"near:{text}",
        "node",
        compute,
        f"Near {column} = {value}",
        help,
        group=OF_LABELS,
        exact=True,
        unreached=marks.unreached,
    )


def _share(text: str) -> Function:
    column, value = _label("share", text)
    compute = partial(marks.share, column=column, value=value)
    help = f"The share of a node's surroundings, two steps of a random walk wide, whose {column} is {value}."
    return _of_marks(f"share:{text}", "node", compute, f"Share of {column} = {value}", help, group=OF_LABELS)


def _from(name: str) -> Function:
    compute = partial(marks.from_node, name=name)
    help = f"The distance from the node {name}. A node that it cannot reach enters last."
    return _of_marks(
        f"from:{name}",
        "node",
        compute,
        f"Distance from {name}",
        help,
        group=_USUAL["power"].group,
        exact=True,
        unreached=marks.unreached,
    )


def _power_on(length: Function) -> Function:
    return replace(
        _USUAL["power"],
        base=f"power:{length.base}",
        compute=partial(distances.power_on, name=str(length.base)),
        title=f"Power on {length.title}",
        help="Joins two nodes at the length of the shortest path, with this edge function as the length.",
        inputs=(length,),
    )


def _weighted_by(usual: Function, weight: Function) -> Function:
    base, title = f"{usual.base}:{weight.base}", f"{usual.title} by {weight.title}"
    return replace(usual, base=base, title=title, needs="edges", inputs=(weight,))


# These are made from an edge function, and the others from text.
ON_EDGE_FUNCTIONS: dict[str, Callable[[Function], Function]] = {
    "power": _power_on,
    **{usual.base: partial(_weighted_by, usual) for usual in WEIGHTED},
}
FAMILIES: dict[str, Callable[[str], Function]] = {
    "node": partial(_attribute, "node"),
    "edge": partial(_attribute, "edge"),
    "grade": _grade,
    "hks": _hks,
    "codensity": _codensity,
    "near": _near,
    "share": _share,
    "from": _from,
}
