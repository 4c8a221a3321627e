"""Every filtering function by name. A new one is one entry in `FUNCTIONS`, or is passed as a `Function`."""

from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches
from functools import lru_cache

import numpy as np

from emp_core.data.dataset import Dataset
from emp_core.errors import InputError
from emp_core.functions.builtin import BUILT_IN, WEIGHTED
from emp_core.functions.families import FAMILIES, ON_EDGE_FUNCTIONS
from emp_core.functions.formulas.reading import formula
from emp_core.functions.function import Domain as Domain
from emp_core.functions.function import Function, Name

Named = str | Function  # what users may give wherever a function goes

FUNCTIONS = {function.base: function for function in (*BUILT_IN, *WEIGHTED)}
GRADES = ("grade:x", "grade:y")

_FORMS = (
    "node:NAME, edge:NAME, power:EDGE_FUNCTION, near:NAME=VALUE, share:NAME=VALUE, from:NODE and formula:TEXT"
)
_MOST_DEPTH = 3  # of edge functions inside each other
_NAMED_DESC = ("node:desc", "edge:desc", "power:edge:desc", "from:desc", "formula:desc")


@lru_cache(maxsize=1024)
def _member(family: str, parameter: str) -> Function:
    return FAMILIES[family](parameter)


def _parse_base(base: str, data: Dataset | None, depth: int = 0) -> Function:
    if base in FUNCTIONS:
        return FUNCTIONS[base]
    prefix, colon, rest = base.partition(":")
    if prefix == "formula" and colon:
        return formula(rest, FUNCTIONS, parse, data, "edge" if depth else "node")
    if prefix in ON_EDGE_FUNCTIONS and rest and depth < _MOST_DEPTH:
        inner = _parse_base(rest, data, depth + 1)
        if inner.domain != "edge":
            raise InputError(f"{base!r}: what follows {prefix}: must be an edge function.")
        return ON_EDGE_FUNCTIONS[prefix](inner)
    if prefix in FAMILIES and rest:
        return _member(prefix, rest)
    close = get_close_matches(base.lower(), FUNCTIONS, n=1)
    hint = f"Did you mean {close[0]!r}? " if close else ""
    raise InputError(f"Unknown function {base!r}. {hint}The functions are {', '.join(FUNCTIONS)}, {_FORMS}.")


def parse(name: Named, data: Dataset | None = None) -> Function:
    """The function of a name.

    `data` tells a formula whether its attributes are on the nodes or the edges. Its name then says so.
    """
    if isinstance(name, Function | Name):
        return name if isinstance(name, Function) else name.function
    if not isinstance(name, str):
        raise InputError(f"A function is named by a string such as 'degree', or is a Function, not {name!r}.")
    if not name.endswith(":desc") or name in _NAMED_DESC:
        return _parse_base(name, data)
    return _parse_base(name.removesuffix(":desc"), data).facing(descending=True)


def names_of(functions: Sequence[Named], data: Dataset | None = None) -> tuple[str, ...]:
    """Names that `parse` turns back into these functions, without the data."""
    return tuple(parse(function, data).name for function in functions)


def title_of(names: Sequence[Named]) -> str:
    """The functions' titles with their directions, as one heading."""
    return " × ".join(each.title + each.arrow for each in map(parse, names))


def in_order(functions: Sequence[Function]) -> tuple[Function, ...]:
    """The functions of one filtration, with `alpha` told to follow the last node function."""
    order = next((each for each in reversed(functions) if each.domain == "node"), None)
    return tuple(replace(each, order=order) if each.follows_order else each for each in functions)


def check_combination(names: Sequence[Named], data: Dataset | None = None) -> tuple[Function, ...]:
    """The functions of one filtration, if they can be used together."""
    if isinstance(names, str) or not np.iterable(names) or not 1 <= len(names) <= 3:
        raise InputError(f"functions must be one to three names, as in ('degree', 'jaccard'), not {names!r}.")
    functions = tuple(parse(name, data) for name in names)
    domains = [function.domain for function in functions]
    listed = " and ".join(function.base for function in functions)
    if any(function.counts_neighbors for function in functions):
        partners = [each for each in functions if each.domain in ("edge", "pair") and not each.follows_order]
        if len(functions) != 2 or not partners:
            raise InputError(
                "neighbors needs one other function, to give it edges: rips, power, delaunay or one on edges."
            )
    if "pair" in domains and domains.count("node") != len(domains) - 1:
        raise InputError(
            f"{listed} do not combine: power, rips, alpha and delaunay go only with node functions."
        )
    if "cell" in domains and set(domains) != {"cell"}:
        raise InputError(f"{listed} do not combine: an imported complex's grades go only with each other.")
    if len(functions) == 3 and functions[0].follows_order:
        raise InputError(f"Of three functions, {functions[0].base} must be the second or the last.")
    return in_order(functions)
