"""A function's values as people read them: numbers, or dates where an attribute holds times."""

import numpy as np
from numpy.typing import ArrayLike

from emp_core import text
from emp_core.data.readers.dates import as_dates
from emp_core.functions.registry import Function


def dates(function: Function | None, values: ArrayLike) -> list[str] | None:
    if function is None or not function.stored:
        return None
    return as_dates(function.base.partition(":")[2], np.asarray(values, float))


def exactly(function: Function | None, values: ArrayLike) -> list[str]:
    """For captions and hover labels."""
    return dates(function, values) or [f"{value:.6g}" for value in np.asarray(values).tolist()]


def briefly(function: Function | None, values: ArrayLike) -> list[str]:
    """For ticks: no longer than it takes to tell the values apart."""
    moments = dates(function, values)
    if moments is None:
        return text.numbers(np.asarray(values).tolist(), 3)
    days = [moment.partition(" ")[0] for moment in moments]
    return days if len(set(days)) == len(set(moments)) else [each.replace(" ", "<br>") for each in moments]
