"""The user's own node and edge attributes as functions. They are never rounded or filled in."""

import numpy as np

from emp_core.data.graph import Element, Graph, is_numeric, role_name
from emp_core.errors import InputError

LARGEST = 1e150  # programs write the largest float for infinity, and its square overflows


def stored(graph: Graph, element: Element, name: str) -> np.ndarray:
    """An attribute as it is stored, which may be text or have gaps."""
    attributes = graph.attributes(element)
    if name in attributes:
        return attributes[name]
    if role_name(name) in attributes:
        return attributes[role_name(name)]
    count = graph.n_nodes if element == "node" else graph.n_edges
    if count == 0 or (element, name) == ("edge", "count"):
        return np.ones(count)
    known = ", ".join(map(repr, attributes)) or "none"
    raise InputError(f"{subject(graph)} has no {element} attribute {name!r}. It has: {known}.")


def is_usable(values: np.ndarray) -> bool:
    return is_numeric(values) and bool((np.abs(values) < LARGEST).all())


def attribute(graph: Graph, element: Element, name: str) -> np.ndarray:
    """An attribute that is a finite number on every node or edge."""
    values = stored(graph, element, name)
    check(graph, element, name, values)
    return values


def check(graph: Graph, element: Element, name: str, values: np.ndarray) -> None:
    if not is_numeric(values):
        raise InputError(f"The {element} attribute {name!r} holds text, and a function needs numbers.")
    if not is_usable(values):
        gaps = np.flatnonzero(~(np.abs(values) < LARGEST))
        example = graph.nodes[gaps[0]] if element == "node" else graph.edges[gaps[0]]
        raise InputError(
            f"{subject(graph)} has {len(gaps):,} of {len(values):,} {element}s whose {name!r} is missing or "
            f"infinite, such as {example!r}. Fill them in, or choose another function."
        )


def subject(graph: Graph) -> str:
    return f"Graph {graph.name!r}" if graph.name else "A graph"
