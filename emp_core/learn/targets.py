"""A column of a collection's table as something to predict: classes or numbers, perhaps with gaps."""

import re
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from numbers import Real

import numpy as np

from emp_core.data.dataset import Dataset
from emp_core.errors import InputError
from emp_core.text import count

_ALWAYS_CLASSES = 5  # this many different whole numbers, or fewer
_USUALLY_CLASSES = 10
_LEAST_MEMBERS = 5  # a rounded measurement has thin tails, and numbered classes do not
_CLASS_NAMES = re.compile(r"class|label|categor|type", re.IGNORECASE)
_LARGEST_NUMBER = 1e30  # its square is summed


@dataclass(frozen=True, eq=False)
class Target:
    name: str
    classes: np.ndarray | None  # sorted, or None for numbers
    positive: int = 1  # of two classes, the one that a ranking puts first

    @property
    def width(self) -> int:
        """The columns of a prediction: a probability for each class, or the one number."""
        return 1 if self.classes is None else len(self.classes)


def column(data: Dataset, name: object) -> np.ndarray:
    if isinstance(name, str) and name in data.columns:
        return data.columns[name]
    names = list(data.columns)
    if not names:
        raise InputError(f"There is no column {name!r}: these graphs came with no table.")
    if close := get_close_matches(str(name), names, 1):
        raise InputError(f"There is no column {name!r}. Did you mean {close[0]!r}?")
    shown = ", ".join(names[:20]) + (" and more" if len(names) > 20 else "")
    raise InputError(f"There is no column {name!r}. The columns are {shown}.")


def is_known(values: np.ndarray) -> np.ndarray:
    import pandas as pd

    known = ~np.asarray(pd.isna(values))
    if values.dtype.kind in "OU":
        known[known] = values[known] != ""
    return known


def _plain(name: str, values: np.ndarray) -> np.ndarray:
    """Known values as an array of numbers, of truth values or of text."""
    if values.dtype.kind in "mM":
        raise InputError(f"{name!r} holds dates or times, which cannot be predicted. Give them as numbers.")
    if values.dtype.kind != "O":
        return values
    if all(isinstance(value, Real | np.bool_) for value in values):
        return np.array(values.tolist())
    if not all(isinstance(value, str) for value in values):
        raise InputError(f"The values of {name!r} mix text and numbers. Use one or the other.")
    return values


def _are_classes(name: str, distinct: np.ndarray, sizes: np.ndarray) -> bool:
    if distinct.dtype.kind not in "iuf" or len(distinct) <= 2:
        return True
    if (distinct != np.round(distinct)).any():
        return False
    if len(distinct) <= _ALWAYS_CLASSES:
        return True
    is_numbering = distinct[0] in (0, 1) and distinct[-1] - distinct[0] == len(distinct) - 1
    signs = (len(distinct) <= _USUALLY_CLASSES, sizes.min() >= _LEAST_MEMBERS, _CLASS_NAMES.search(name))
    return bool(is_numbering) and sum(map(bool, signs)) >= 2


def _numbers(name: str, values: np.ndarray) -> np.ndarray:
    if values.dtype.kind not in "biuf":
        raise InputError(f"{name!r} holds text, such as {values.tolist()[0]!r}, and not numbers.")
    if (np.abs(values.astype(float)) > _LARGEST_NUMBER).any():
        raise InputError(f"{name!r} has an infinite or huge value. Correct it, or leave its cell empty.")
    return values


def read_target(data: Dataset, name: str, as_classes: bool | None = None) -> tuple[Target, np.ndarray]:
    """The target, and each graph's class position or number, with NaN for a gap.

    Unless `as_classes` says, the values decide whether they are classes.
    """
    known = is_known(column(data, name))
    if not known.any():
        raise InputError(f"The column {name!r} is empty.")
    values = _plain(name, data.columns[name][known])
    distinct, codes, sizes = np.unique(values, return_inverse=True, return_counts=True)
    if len(distinct) == 1:
        only = distinct.tolist()[0]
        raise InputError(f"Every graph has the {name} {only!r}, so there is nothing to tell apart.")
    truth = np.full(len(data), np.nan)
    if not (_are_classes(name, distinct, sizes) if as_classes is None else as_classes):
        truth[known] = _numbers(name, values)
        return Target(name, None), truth

    is_numeric = distinct.dtype.kind in "biuf"
    if len(distinct) > max(_USUALLY_CLASSES, len(values) / 2):
        advice = "Score them as numbers, by rmse" if is_numeric else "Choose another target"
        raise InputError(
            f"{name!r} has {len(distinct):,} different values for {count(len(values), 'graph')}, so they "
            f"look like names or measurements. {advice}, or group them into a few classes."
        )
    if distinct.dtype.kind == "f" and (np.abs(distinct) < 2**53).all() and (distinct % 1 == 0).all():
        distinct = distinct.astype(np.int64)  # they were floats only to hold the gaps
    truth[known] = codes
    # Of 0 and 1, the 1 is what people look for. Names come in no such order, so there it is the rarer.
    positive = 0 if not is_numeric and sizes[0] < sizes[1] else 1
    return Target(name, distinct, positive), truth


def target_columns(data: Dataset) -> list[str]:
    """The columns that can be predicted."""
    usable = []
    for name in data.columns:
        with suppress(InputError):
            usable.append(read_target(data, name)[0].name)
    return usable
