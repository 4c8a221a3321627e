"""Numbers as people write them: with decimal commas, grouped thousands and words for a missing value."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from emp_core.progress import pulsed

MISSING = frozenset(["", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "-", "–", "—", "?", "."])
_WORDS = {"true": 1.0, "false": 0.0, "inf": np.inf, "+inf": np.inf, "-inf": -np.inf}
_WORDS |= {"infinity": np.inf, "-infinity": -np.inf} | dict.fromkeys(MISSING, np.nan)


def _pattern(mark: str, group: str) -> re.Pattern[str]:
    whole = rf"(\d+|[1-9]\d{{0,2}}([{group} '’]\d{{3}})+)"
    return re.compile(rf"[-+]?({whole}([{mark}]\d*)?|[{mark}]\d+)(e[-+]?\d+)?", re.ASCII)


_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_FLOAT_SPELLING = re.compile(r"\d{1,15}\.0+|\d(\.\d*)?[eE]\+(0\d|1[0-4])", re.ASCII)
_PLAIN = {
    ".": str.maketrans("", "", ", '’"),
    ",": str.maketrans(",", ".", ". '’"),
}


def number(text: str, decimal: str = ".") -> float | None:
    """The value of one cell: NaN if it is missing, and `None` if it is not a number."""
    text = _normal(text)
    if text in _WORDS:
        return _WORDS[text]
    return float(text.translate(_PLAIN[decimal])) if _PATTERNS[decimal].fullmatch(text) else None


def is_number(text: str) -> bool:
    """Whether a cell is a number, with either decimal mark, and not a word for one that is missing."""
    text = _normal(text)
    return text in ("inf", "-inf") or any(pattern.fullmatch(text) for pattern in _PATTERNS.values())


def is_word(text: str) -> bool:
    """Neither a number nor the mark of a missing one."""
    return number(text) is None and not is_number(text)


def _normal(text: str) -> str:
    return (text if text.isascii() else unicodedata.normalize("NFKC", text).replace("−", "-")).strip().lower()


def is_whole_float(text: str) -> bool:
    """Whether a cell is a whole number as floats are written, such as 12.0 or 1.2e+01."""
    return _FLOAT_SPELLING.fullmatch(text) is not None and float(text).is_integer()


def is_missing(text: str) -> bool:
    return text.lower() in MISSING


def numbers(cells: np.ndarray, decimal: str = ".") -> np.ndarray | None:
    """An object array of text as floats, or `None` if a cell is not a number."""
    flat = cells.ravel()
    joined = "".join(flat)
    if "_" not in joined and (decimal == "." or "." not in joined):  # Python would take 1_2 for 12
        plain = (cell.replace(",", ".") for cell in flat) if decimal == "," else flat
        with suppress(ValueError):  # most tables need no more than float(), which is much faster
            return np.fromiter((float(cell or "nan") for cell in pulsed(plain)), float).reshape(cells.shape)
    values = {}
    for cell in pulsed(dict.fromkeys(flat)):
        values[cell] = number(cell, decimal)
        if values[cell] is None:
            return None
    return np.array([values[cell] for cell in pulsed(flat)], float).reshape(cells.shape)


def as_floats(values: Sequence[Any]) -> np.ndarray | None:
    """Python's numbers and numbers stored as text, with `None` for a gap. `None` if one is neither.

    Text with a comma is no number here, since nothing says whether 1,200 is a fraction or a list.
    """
    if not any(isinstance(value, str) for value in values):
        with suppress(TypeError, ValueError, OverflowError):
            return np.array([np.nan if value is None else float(value) for value in pulsed(values)])
        return None
    cells = np.array(["" if value is None else str(value) for value in pulsed(values)], object)
    return None if any("," in cell for cell in cells) else numbers(cells)
