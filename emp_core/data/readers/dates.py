"""Dates as people write them, as Unix times."""

import re
from collections.abc import Sequence

import numpy as np

from emp_core.data.merging import is_time
from emp_core.data.numbers import is_missing
from emp_core.data.readers.reading import Reading, quote
from emp_core.progress import pieces, pulsed

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_CLOCK = r"(?:[T, ]+\d\d?:\d\d.*)?"
YEAR_FIRST = re.compile(rf"\d{{4}}([-/.])\d\d?\1\d\d?{_CLOCK}")
YEAR_LAST = re.compile(rf"(\d\d?)([-/.])(\d\d?)\2(?:\d{{4}}|(?<=/)\d\d){_CLOCK}")
IN_WORDS = re.compile(rf"(?:[a-z]+,? )?(?:\d\d?[ -]{_MONTH}|{_MONTH} \d\d?),?[ -]\d{{2,4}}{_CLOCK}", re.I)


def are_dates(cells: Sequence[str]) -> bool:
    forms = (YEAR_FIRST, YEAR_LAST, IN_WORDS)
    return len(cells) > 0 and any(all(map(form.fullmatch, cells[:20])) for form in forms)


def unix_times(cells: np.ndarray, name: str, reading: Reading) -> np.ndarray | None:
    """Seconds since 1970, in UTC unless a cell names its zone. `None`, with a note, if that takes a guess."""
    import pandas as pd

    positions, distinct = pd.factorize(cells)
    texts = [None if is_missing(text) else text for text in pulsed(distinct)]
    day_first: bool | None = False
    if year_last := [found for text in pulsed(texts) if (found := YEAR_LAST.fullmatch(text or ""))]:
        reading.settings.add("day_first")
        day_first = (
            _is_day_first(year_last) if reading.options.day_first is None else reading.options.day_first
        )
    if day_first is None:
        reading.notes.append(
            f"{quote(name)} is kept as text, since {quote(year_last[0][0])} may start with the day or with "
            "the month. For dates, set day_first."
        )
        return None
    is_iso = all(text[4:5] == "-" == text[7:8] for text in texts if text)  # which is much quicker to parse
    form = "ISO8601" if is_iso else "mixed"
    seconds = np.empty(len(texts))
    for piece in pieces(len(texts), 4000):
        times = pd.to_datetime(texts[piece], format=form, dayfirst=day_first, utc=True, errors="coerce")
        seconds[piece] = (times - pd.Timestamp(0, tz="UTC")).total_seconds()
    if wrong := [texts[i] for i in np.flatnonzero(np.isnan(seconds)) if texts[i]]:
        reading.notes.append(f"{quote(name)} is kept as text: {quote(wrong[0])} is not a date.")
        return None
    return seconds[positions]


def _is_day_first(dates: list[re.Match[str]]) -> bool | None:
    """A number above 12 is a day, and dots follow the day."""
    starts_with_day = any(int(date[1]) > 12 or date[2] == "." for date in dates)
    starts_with_month = any(int(date[3]) > 12 for date in dates)
    return starts_with_day if starts_with_day != starts_with_month else None


def date_text(seconds: float) -> str:
    """Such as 2024-03-05, or 2024-03-05 14:30:00."""
    return str(np.datetime64(round(seconds), "s")).replace("T", " ").removesuffix(" 00:00:00")


def units_per_second(name: str, values: np.ndarray) -> int | None:
    """1 or 1000 if an attribute holds Unix times, and not, say, years or seconds from a start."""
    largest = np.abs(values).max(initial=0)
    if not (1e8 < largest < 1e13 and name not in ("weight", "count") and is_time(name, values)):
        return None
    return 1000 if largest > 1e11 else 1


def as_dates(name: str, values: np.ndarray) -> list[str] | None:
    unit = units_per_second(name, values)
    return [date_text(value / unit) for value in values] if unit else None
