"""Numbers as short text, and users' text made safe for Plotly labels and for spreadsheets."""

from __future__ import annotations

import html
import re
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def label(text: object) -> str:
    """`text` as Plotly shows it literally: in titles, ticks, legends, hover text and hover templates."""
    return html.escape(str(text), quote=False).replace("%{", "%&#123;").replace("$", "&#36;")


def number(value: float, digits: int = 4) -> str:
    """A short form of a threshold or a function value."""
    if value == 0:
        return "0"
    return f"{value:.0f}" if 10**digits - 0.5 <= abs(value) < 1e7 else f"{value:.{digits}g}"


def numbers(values: list[float], digits: int = 4, form: Callable[[float, int], str] = number) -> list[str]:
    """Short forms with enough digits that different values read differently."""
    for enough in range(digits, 18):
        texts = [form(value, enough) for value in values]
        if len(set(texts)) == len(set(values)):
            break
    return texts


def degrees(chosen: Iterable[int]) -> str:
    """`H0+H1`."""
    return "+".join(f"H{degree}" for degree in chosen)


def count(amount: int, noun: str) -> str:
    """`1 node`, `1,200 nodes`, `2 cavities`."""
    plural = re.sub(r"(?<=[^aeiou])y$", "ie", noun) + "s"
    return f"{amount:,} {noun if amount == 1 else plural}"


def listed(words: Iterable[str]) -> str:
    """`age, sex and site`."""
    *first, last = list(words) or [""]
    return f"{', '.join(first)} and {last}" if first else last


def cell(value: object) -> object:
    """`value` as a CSV cell. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    if not isinstance(value, str) or not value.lstrip(" ").startswith(_FORMULA_STARTS):
        return value
    try:
        float(value)
    except ValueError:
        return f"'{value}"
    return value


def to_csv(table: pd.DataFrame, index: bool = False) -> str:
    """A table as CSV text in which no cell or heading is a formula."""
    safe = table.reset_index() if index else table.copy(deep=False)
    for position, dtype in enumerate(safe.dtypes):
        if dtype.kind not in "biufc":
            safe.isetitem(position, safe.iloc[:, position].astype(object).map(cell))
    return safe.rename(columns=cell).to_csv(index=False, lineterminator="\n")
