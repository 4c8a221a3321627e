"""The columns of a collection's table, with one value for each graph."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np


def table_of(rows: Sequence[Mapping[str, Any]]) -> dict[str, np.ndarray]:
    names = dict.fromkeys(name for row in rows for name in row)
    return {name: _column([row.get(name) for row in rows]) for name in names}


def _column(values: Sequence[Any]) -> np.ndarray:
    """Numbers with NaN for a gap, or else text with `None` for a gap."""
    if not any(isinstance(value, str) for value in values):
        return np.array([np.nan if value is None else value for value in values])
    return np.array([_text(value) for value in values], object)


def _text(value: Any) -> str | None:
    if value is None or value != value:
        return None
    return f"{value:.15g}" if isinstance(value, float) else str(value)
