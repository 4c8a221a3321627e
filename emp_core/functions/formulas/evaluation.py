"""A formula's values on a whole collection at once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from emp_core import progress
from emp_core.data.dataset import Dataset
from emp_core.data.graph import ELEMENTS, Element, is_numeric
from emp_core.errors import InputError
from emp_core.functions import attributes
from emp_core.functions.formulas import operations
from emp_core.functions.formulas.operations import Groups
from emp_core.functions.formulas.terms import Term

_ROUNDING = 1e-9


@dataclass
class _Evaluation:
    """A term that reads an edge's ends has two rows of values: one for each end in the place of `u`."""

    text: str
    data: Dataset
    inputs: tuple[np.ndarray, ...]

    @cached_property
    def graph_of(self) -> dict[Element, np.ndarray]:
        counts = zip(ELEMENTS, self.data.sizes.T, strict=True)
        return {element: np.arange(len(self.data)).repeat(each) for element, each in counts}

    @cached_property
    def ends(self) -> np.ndarray:
        """(2, edges) positions among all nodes."""
        return self.data.edge_index.T + self.data.node_offsets[self.graph_of["edge"]]

    def values(self, term: Term) -> np.ndarray:
        progress.report(0.0)
        match term.kind:
            case "constant":
                return np.array(term.detail, object if isinstance(term.detail, str) else float)
            case "attribute":
                return np.concatenate([attributes.stored(g, term.element, term.detail) for g in self.data])
            case "input":
                return self.inputs[term.detail]
            case "end":
                return self.values(term.parts[0])[self.ends if term.detail == "u" else self.ends[::-1]]
            case "pointwise":
                operation = operations.OPERATORS.get(term.detail) or operations.POINTWISE[term.detail]
                return operation.apply(
                    *map(self.values if operation.takes_text else self.numbers, term.parts)
                )
            case "graph":
                return operations.OF_GRAPH[term.detail](self._by_graph(term))[self.graph_of[term.element]]
            case "within":
                return operations.WITHIN_GRAPH[term.detail](self._by_graph(term))
            case "neighbors":
                return operations.OF_NEIGHBORS[term.detail](self._by_node(term))

    def numbers(self, term: Term) -> np.ndarray:
        values = self.values(term)
        if not is_numeric(values):
            name = term.parts[0].detail if term.kind == "end" else term.detail
            raise self.error(f"{name!r} is text, which can only be compared, with ==, != or in")
        return values

    def one_each(self, term: Term) -> np.ndarray:
        """One number per node or edge, which must be the same whichever end is `u`."""
        values = self.numbers(term)
        if values.ndim < 2:
            return np.broadcast_to(values, len(self.graph_of[term.element]))
        rounding = _ROUNDING * Groups(np.abs(values[0]), self.graph_of["edge"], len(self.data)).median()
        differ = ~np.isclose(values[0], values[1], _ROUNDING, rounding[self.graph_of["edge"]], equal_nan=True)
        if differ.any():
            edge = int(differ.argmax())
            raise self.error(
                f"the result depends on which end is u: {self.place('edge', edge)} gets "
                f"{values[0, edge]:.6g} or {values[1, edge]:.6g}. Edges have no direction, so use a form "
                "such as abs(u.x - v.x), u.x + v.x or max(u.x, v.x)"
            )
        return values.max(axis=0)

    def _by_graph(self, term: Term) -> Groups:
        (part,) = term.parts
        return Groups(self.one_each(part), self.graph_of[part.element], len(self.data))

    def _by_node(self, term: Term) -> Groups:
        """The values at each node's neighbors, or on its edges with the node itself as `u`."""
        (part,) = term.parts
        values = self.one_each(part)[self.ends[::-1]] if part.element == "node" else self.numbers(part)
        around = np.broadcast_to(values, self.ends.shape).ravel()
        return Groups(around, self.ends.ravel(), len(self.graph_of["node"]))

    def place(self, element: Element, position: int) -> str:
        """A node or an edge in words."""
        index = self.graph_of[element][position]
        graph = self.data[index]
        if element == "node":
            nodes = [position - self.data.node_offsets[index]]
        else:
            nodes = self.data.edge_index[position].tolist()
        names = " – ".join(repr(str(graph.captions[node])) for node in nodes)
        return f"the {element} {names}" + (f" of graph {graph.name!r}" if graph.name else "")

    def error(self, problem: str) -> InputError:
        return InputError(f"In the formula {self.text!r}, {problem}.")


def evaluate(data: Dataset, *inputs: np.ndarray, text: str, term: Term) -> np.ndarray:
    evaluation = _Evaluation(text, data, inputs)
    with np.errstate(all="ignore"):
        values = evaluation.one_each(term) + 0.0
    unusable = np.flatnonzero(~(np.abs(values) < attributes.LARGEST))
    if len(unusable):
        value = values[unusable[0]]
        result = "no number" if np.isnan(value) else f"{value:g}"
        raise evaluation.error(
            f"{evaluation.place(term.element, unusable[0])} gets {result}, and every value must be finite. "
            "fill(x, 0) puts 0 wherever x is missing or infinite"
        )
    return values
