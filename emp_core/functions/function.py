"""A filtering function as an object, with a digest of its definition."""

from __future__ import annotations

import hashlib
import re
import secrets
from collections.abc import Callable
from copy import copy
from dataclasses import KW_ONLY, dataclass, field
from functools import partial
from typing import Any, Literal, get_args

import numpy as np

from emp_core.data.dataset import Dataset
from emp_core.errors import InputError, check_choice
from emp_core.functions import ties
from emp_core.functions.costs import Cost, per_cell

Domain = Literal["node", "edge", "pair", "cell"]
Needs = Literal["edges", "weights", "directions", "points", "distances", "nothing"]

_GENERIC_ENDING = re.compile(r"(-Ricci)? (curvature|centrality|similarity|signature)$")


class Name(str):
    """The name of a function that the text alone would not find. It carries the function along.

    Grids, rankings and tasks hold names, so this is how a user's function gets into them, and to workers.
    """

    function: Function

    __hash__ = str.__hash__

    def __eq__(self, other: object) -> bool:
        """Two functions of one name must not pass for each other in a key."""
        if isinstance(other, Name) and other.function.digest != self.function.digest:
            return False
        return str.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        return not self == other


@dataclass(frozen=True, eq=False, repr=False)
class Function:
    """A filtering function: `compute(graph)` gives one finite number per node or per edge.

    A pair function gives a (nodes, nodes) matrix, or its values and their `Joins`. Values are cached under
    `digest`. Outside code can read anything, so each Function that is made from it has a digest of its own.
    """

    base: str
    domain: Domain
    compute: Callable[..., Any]
    title: str = ""
    help: str = ""
    seconds: Cost = per_cell(5e-8)  # noqa: RUF009
    needs: Needs = "edges"
    stored: bool = False  # the values are in the data, so they are neither rounded nor cached
    _: KW_ONLY
    group: str = "Your own"  # its heading in lists
    is_variant: bool = False  # offered in lists, but tried by the pair finder only if it is asked for
    exact: bool = False  # close values are not merged
    batched: bool = False  # `compute` takes a Dataset, and gives all graphs' values end to end
    inputs: tuple[Function, ...] = ()  # the functions whose values `compute` takes after the graph
    unreached: Callable[[Dataset], np.ndarray] | None = None  # each graph's value for "enters last"
    triangulates: bool = False  # a pair function that joins few pairs, and brings its own triangles
    follows_order: bool = False  # its complex depends on the order in which the nodes enter
    order: Function | None = None  # the node function that gives that order; see `in_order`
    counts_neighbors: bool = False  # in the other function's graph, anew at each of its thresholds
    descending: bool = False
    digest: bytes = field(init=False)
    is_custom: bool = field(init=False)  # it runs outside code, so its name means nothing elsewhere

    def __post_init__(self) -> None:
        if not isinstance(self.base, str) or not self.base or not callable(self.compute):
            raise InputError("A Function takes a name, a domain and a Python function of a graph.")
        check_choice("A function's domain", self.domain, get_args(Domain))
        check_choice("needs", self.needs, get_args(Needs))
        code = _describe(self.compute)
        definition = (
            code or secrets.token_hex(),
            (self.domain, self.stored, self.exact, self.batched),
            [each.digest for each in self.inputs],
            self.order and (self.order.digest, self.order.descending),
        )
        assign = partial(object.__setattr__, self)
        assign("digest", hashlib.sha256(repr(definition).encode()).digest())
        assign("is_custom", code is None or any(each.is_custom for each in self.inputs))
        assign("title", self.title or str(self.base))
        ascending = self.facing(descending=False)
        object.__setattr__(ascending, "base", ascending._named(self.base))
        assign("base", ascending.base)

    def __repr__(self) -> str:
        return f"Function({self.name!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Function) and (self.digest, self.name) == (other.digest, other.name)

    def __hash__(self) -> int:
        return hash(self.digest)

    def _named(self, text: str) -> str:
        if not self.is_custom:
            return str(text)
        name = Name(text)
        name.function = self
        return name

    def facing(self, descending: bool) -> Function:
        """The same function, swept from high to low or from low to high."""
        if descending == self.descending or self.counts_neighbors:
            return self
        if descending and not self.can_descend:
            raise InputError(
                f"{self.base} cannot run from high to low: edges would enter before their nodes."
            )
        turned = copy(self)
        object.__setattr__(turned, "descending", descending)
        return turned

    @property
    def name(self) -> str:
        """With its direction, which `base` leaves out. `parse` gives the function back from either."""
        return self._named(f"{self.base}:desc") if self.descending and self.can_descend else self.base

    @property
    def sign(self) -> int:
        return -1 if self.descending else 1

    @property
    def joins_all_pairs(self) -> bool:
        return self.domain == "pair" and not self.triangulates

    @property
    def length(self) -> Function | None:
        """The edge function that a power filtration measures paths with."""
        return self.inputs[0] if self.domain == "pair" and self.inputs else None

    @property
    def can_descend(self) -> bool:
        """Whether its direction can be chosen."""
        return self.domain in ("node", "edge") and not self.counts_neighbors

    @property
    def arrow(self) -> str:
        """What follows a title to show the direction."""
        return " ↓" if self.descending else ""

    @property
    def short_title(self) -> str:
        """With its direction, and without a last generic word, for crowded axes and tables."""
        is_users = any(each.stored for each in (self, *self.inputs))
        return (self.title if is_users else _GENERIC_ENDING.sub("", self.title)) + self.arrow

    @property
    def condition(self) -> str:
        """What comes before a threshold, such as `Degree ≤`."""
        return f"{self.title} {'≥' if self.descending else '≤'}"

    def tolerance(self, values: np.ndarray) -> float:
        """How far apart two of these values may be and still count as equal."""
        return 0.0 if self.stored or self.exact else ties.tolerance(values)

    def unreached_at_end(self, data: Dataset, oriented: np.ndarray, axis: np.ndarray) -> np.ndarray:
        """The oriented values, with the nodes that no path reaches at the far end of an oriented axis.

        A graph's own value for them is its largest, but a larger graph may have real distances beyond it.
        """
        if self.unreached is None or len(oriented) == 0:
            return oriented
        is_unreached = np.abs(oriented) == self.unreached(data).repeat(data.sizes[:, 0])
        return np.where(is_unreached, axis.min() if self.descending else axis.max(), oriented)

    def costs(self, data: Dataset) -> np.ndarray:
        """Rough seconds to compute the function on each graph."""
        return sum((each.costs(data) for each in self.inputs if not each.stored), self.seconds(data))

    def cost(self, data: Dataset) -> float:
        return float(self.costs(data).sum())


def _describe(part: object) -> str | None:
    """Text that pins down a function of this library or a plain argument of one. Else None."""
    if part is None or isinstance(part, str | int | float):
        return repr(part)
    if isinstance(part, partial):
        part = (part.func, part.args, tuple(sorted(part.keywords.items())))
    if isinstance(part, tuple):
        parts = [_describe(each) for each in part]
        return None if None in parts else f"({', '.join(map(str, parts))})"
    path = f"{getattr(part, '__module__', '')}.{getattr(part, '__qualname__', '<object>')}"
    is_plain = "<" not in path and not hasattr(part, "__wrapped__") and not hasattr(part, "__self__")
    return path if path.startswith("emp_core.") and is_plain else None
