"""Fitted transformers as data that JSON can hold."""

import math
from collections.abc import Iterable
from typing import Any

from emp_core import limits
from emp_core.errors import InputError
from emp_core.features import families
from emp_core.features.emp import EMP
from emp_core.features.grid import Grid
from emp_core.features.gril import GRIL
from emp_core.features.signed import EulerSurface, SignedMeasure
from emp_core.functions.registry import FUNCTIONS, Named, parse
from emp_core.learn.columns import GraphSizes
from emp_core.learn.counts import Counts
from emp_core.learn.plain import Settings, require

_MOST_TRANSFORMERS = 1_000


def check_portable(functions: Iterable[Named]) -> None:
    """Refuse a function that its name would not find in another program."""
    for function in map(parse, functions):
        if function.is_custom and function.base not in FUNCTIONS:
            raise InputError(
                f"{function.base} is your own Python code, which a file cannot hold. Write it as a formula, "
                "or store its values as an attribute."
            )


def to_plain(fitted: Any) -> Settings:
    if type(fitted) is GraphSizes:
        return {"family": "sizes"}
    if type(fitted) not in (EMP, GRIL, EulerSurface, SignedMeasure, Counts):
        raise InputError(f"Only this library's own features can be saved, and not {type(fitted).__name__}.")
    check_portable(fitted.grid_.functions)
    if type(fitted) is Counts:
        return {"family": "counts", "cumulative": bool(fitted.cumulative), "grid": fitted.grid_.to_dict()}
    return families.to_dict(fitted)


def from_plain(saved: Settings) -> Any:
    """A fitted transformer."""
    if saved["family"] == "sizes":
        return GraphSizes().fit([])
    if saved["family"] == "counts":
        grid = Grid.from_dict(saved["grid"])
        return Counts(grid.functions, scale=grid.scale, cumulative=bool(saved["cumulative"])).use_grid(grid)
    return families.from_dict(saved)


def all_from_plain(saved: list[Settings]) -> list[Any]:
    require(0 < len(saved) <= _MOST_TRANSFORMERS, "It has no features, or too many kinds.")
    transformers = list(map(from_plain, saved))
    require(
        8 * sum(map(width_of, transformers)) <= limits.FEATURE_BYTES, "One graph's features are too large."
    )
    return transformers


def width_of(fitted: Any) -> int:
    """How many columns a transformer that can be saved gives."""
    return 2 if type(fitted) is GraphSizes else math.prod(fitted.features_.shape)
