"""The record of a Dataset's preparation in its `options`, from which scripts and models repeat it."""

from collections.abc import Mapping
from typing import Any

from emp_core.errors import InputError

THRESHOLDS = ("strongest", "density", "per_node")
OUT_OF_ORDER = "out_of_order"  # in the options of data that no one call of `load` gives: two steps' names

_THINNING = (*THRESHOLDS, "largest_component")
# For each step, those after which it gives other graphs than `load` would with both options.
_NOT_AFTER = {
    "window": ("window", "missing", *_THINNING, "groups", "only"),
    "merge": ("missing", *THRESHOLDS),
    "missing": ("missing", *_THINNING),
    **dict.fromkeys(THRESHOLDS, _THINNING),
    "only": ("only",),
}


def with_steps(
    options: Mapping[str, Any], steps: Mapping[str, Any], is_slice: bool = False
) -> dict[str, Any]:
    """The options of data that has had these steps too."""
    taken = {name: step for name, step in steps.items() if step is not None and step is not False}
    clashes = [(first, then) for then in taken for first in _NOT_AFTER.get(then, ()) if first in options]
    if is_slice:  # a script takes the slice last, and these steps count the graphs
        clashes += [("a slice", then) for then in ("window", "groups", "only") if then in taken]
    return ({OUT_OF_ORDER: clashes[0]} if clashes else {}) | dict(options) | taken


def check_repeatable(options: Mapping[str, Any]) -> None:
    if OUT_OF_ORDER in options:
        first, then = options[OUT_OF_ORDER]
        raise InputError(
            f"The graphs were prepared with {first} and then with {then}, which scripts and models cannot "
            "repeat. Give all steps to one call of load or prepare, which takes each once, in a fixed order."
        )
