"""The function that somebody means by what they type into a picker."""

from collections.abc import Sequence

from emp_core.data.dataset import Dataset
from emp_core.data.graph import ELEMENTS
from emp_core.errors import InputError
from emp_core.functions import attributes, marks
from emp_core.functions.families import FAMILIES, ON_EDGE_FUNCTIONS
from emp_core.functions.function import Function
from emp_core.functions.registry import parse


def is_made_to_order(name: str) -> bool:
    """Whether a name has a parameter or a formula, so that no list could hold all like it."""
    prefix, colon, _ = name.partition(":")
    return (
        bool(colon)
        and prefix in ("formula", *FAMILIES, *ON_EDGE_FUNCTIONS)
        and prefix not in (*ELEMENTS, "grade")
    )


def typed_function(text: str, data: Dataset, offered: Sequence[str]) -> Function:
    """An offered function by its name, title or attribute, one with a parameter, or else a formula."""
    text = text.strip().removeprefix("=").strip()
    for function in map(parse, offered):
        names = [
            function.base,
            function.title,
            *([function.base.partition(":")[2]] if function.stored else []),
        ]
        if text.lower() in map(str.lower, names):
            return function
    if ":" not in text.partition("(")[0].partition("[")[0].partition("==")[0]:
        return parse(f"formula:{text}", data)
    function = parse(text, data)
    prefix, _, rest = function.base.partition(":")
    if prefix in ELEMENTS and function.base not in offered:
        for graph in data:  # names the cause, if the attribute is absent or has gaps
            attributes.attribute(graph, "node" if prefix == "node" else "edge", rest)
    if function.base not in offered and not is_made_to_order(function.base):
        raise InputError(f"{function.base} does not apply to this data.")
    if prefix in ("near", "share"):
        column, _, value = rest.partition("=")
        if not marks.with_value(data, column, value).any():
            raise InputError(f"No node's {column} is {value!r}.")
    return function
