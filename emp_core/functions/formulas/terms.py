"""A formula as a tree of terms. It is made of plain tuples, so it can be digested and sent to workers."""

from typing import Any, Literal, NamedTuple

from emp_core.data.graph import Element

Kind = Literal["constant", "attribute", "input", "end", "pointwise", "graph", "neighbors", "within"]


class Term(NamedTuple):
    """One value for each node or edge. `detail` is the constant, the name or the position that it needs."""

    kind: Kind
    element: Element
    detail: Any
    parts: tuple["Term", ...] = ()

    def needs_edges(self) -> bool:
        return self.element == "edge" or self.kind == "neighbors" or any(map(Term.needs_edges, self.parts))
