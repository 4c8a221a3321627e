"""Lengths of time as people write them, and the borders of the windows that they give.

A `unit` is how many of the times' units make a second, or `None` where the times are no dates.
"""

import math
import re
from datetime import timedelta
from typing import NamedTuple

import numpy as np

from emp_core.errors import InputError
from emp_core.limits import WINDOWS, check_limit

Length = str | float  # "7D", or a number in the times' own unit

_DAY = 86_400
_SECONDS = {"s|secs?|seconds?": 1, "mins?|minutes?": 60, "h|hours?": 3600, "d|days?": _DAY}
_SECONDS["w|weeks?"] = 7 * _DAY
_MONTHS = {"mo|months?": 1, "y|years?": 12}
_USUAL = ("1s", "10s", "1min", "10min", "1h", "6h", "1D", "7D", "1 month", "3 months", "1 year")
_USUAL_COUNT = 60  # windows, at most


class _Length(NamedTuple):
    amount: float
    in_months: bool = False


class Aligned(NamedTuple):
    """The start of another log's windows. This log's begin a whole number of steps from it."""

    start: Length


def resolution(times: np.ndarray) -> float:
    return float(min(np.diff(np.unique(times)), default=0.0))


def plain(length: Length | timedelta | None, time: str) -> Length | None:
    """As text or a number. Years in a column of years are its own unit."""
    if isinstance(length, timedelta):
        return f"{length.total_seconds():.15g}s"
    is_in_years = isinstance(length, str) and time.strip().lower() == "year"
    return re.sub(r" *y(ears?)?$", "", str(length), flags=re.IGNORECASE) if is_in_years else length


def _length(name: str, given: object, unit: int | None) -> _Length:
    found = re.fullmatch(r"(\d*\.?\d*(?:e[-+]?\d+)?) *([a-z]*)", str(given).strip().lower())
    amount, word = found.groups() if found and found[0] else ("0", "")
    try:
        size = float(amount or 1)
    except ValueError:
        size = 0.0
    if 1e-100 < size < 1e100:
        if not word:
            return _Length(size)
        for spelling, seconds in _SECONDS.items():
            if re.fullmatch(spelling, word):
                return _Length(size * seconds * (unit or 1))
        for spelling, months in _MONTHS.items():
            if re.fullmatch(spelling, word) and unit and (size * months).is_integer() and size < 1e4:
                return _Length(size * months, in_months=True)
    such = "30min, 12h, 7D, 2 weeks or 1 month" if unit else "30min or 7D, if the times are seconds"
    raise InputError(f"{name} must be a number above 0, or a length of time such as {such}. Got {given!r}.")


def _origin(start: Length, unit: int | None) -> float:
    import pandas as pd

    if unit and re.fullmatch(r"\d{4}", str(start)):  # a year, and not a second of 1970
        start = f"{start}-01-01"
    try:
        origin = float(start)
    except (TypeError, ValueError):
        moment = pd.to_datetime(str(start), format="ISO8601", utc=True, errors="coerce")
        origin = moment.timestamp() * unit if unit and not pd.isna(moment) else math.nan
    if not math.isfinite(origin):
        such = "a date such as 2024-03-04" if unit else "a number, as the times are"
        raise InputError(f"start must be {such}, not {start!r}.")
    return origin


def _months(times: np.ndarray, unit: int) -> list[int]:
    """Counted from January 1970."""
    return (times // unit).astype("datetime64[s]").astype("datetime64[M]").astype(int).tolist()


def _borders(first: float, last: float, length: _Length, step: _Length, unit: int) -> np.ndarray:
    """(windows, 2), from `first` until one holds `last`. Months are those of the calendar."""
    if length.in_months != step.in_months:
        raise InputError("Give both the length and the step in months or years, or neither.")
    if length.in_months:
        first, last = _months(np.array([first, last]), unit)
    most = (last - first) / step.amount + 2
    check_limit("windows", most - 2, WINDOWS, "Make them longer, or the step between them.")
    offsets = step.amount * np.arange(int(most))[:, None] + [0, length.amount]
    if (offsets % 1).any():  # three steps of 0.1 must end at 0.3
        offsets = offsets.round(9 - math.floor(math.log10(min(step.amount, length.amount))))
    spans = first + offsets
    spans = spans[(spans[:, 0] <= last) & (np.append(-np.inf, spans[:-1, 1]) <= last)]
    if length.in_months:
        return spans.astype(int).astype("datetime64[M]").astype("datetime64[s]").astype(float) * unit
    return spans


def usual_length(times: np.ndarray, unit: int | None) -> Length:
    """A round length that cuts the times into a few dozen windows."""
    least = np.ptp(times) / _USUAL_COUNT
    if unit:
        for text in _USUAL:
            length = _length("length", text, unit)
            if length.amount * (30 * _DAY * unit if length.in_months else 1) >= least:
                break
        return text
    least = max(least, resolution(times)) or 1.0
    power = 10.0 ** math.floor(math.log10(least))
    return next(float(f"{each * power:g}") for each in (1, 2, 5, 10) if each * power >= least)


def aligned(start: Aligned, times: np.ndarray, unit: int | None, step: Length) -> Length:
    """The last such start by the first of the sorted times. One that lies among them stays."""
    origin, stride = _origin(start.start, unit), _length("step", step, unit)
    if times[0] <= origin <= times[-1]:
        return start.start
    if not stride.in_months:
        return float(origin + (times[0] - origin) // stride.amount * stride.amount)
    month, first = _months(np.array([origin, times[0]]), unit or 1)
    return str(np.datetime64(int(first - (first - month) % stride.amount), "M"))


def borders(
    times: np.ndarray, unit: int | None, length: Length, step: Length | None, start: Length | None
) -> np.ndarray:
    """(windows, 2): where each starts and ends, for sorted times."""
    first = times[0] if start is None else _origin(start, unit)
    if first > times[-1]:
        raise InputError(f"start is {start!r}, which is after the last record.")
    lengths = _length("The length", length, unit), _length("step", length if step is None else step, unit)
    return _borders(first, times[-1], *lengths, unit or 1)
