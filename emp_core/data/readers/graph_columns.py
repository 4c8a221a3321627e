"""The columns of a collection's table, with one value for each graph."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from emp_core.data.dataset import Dataset
from emp_core.data.readers.reading import some


def table_of(rows: Sequence[Mapping[str, Any]]) -> dict[str, np.ndarray]:
    names = dict.fromkeys(name for row in rows for name in row)
    return {name: _column([row.get(name) for row in rows]) for name in names}


def add_constant_attributes(data: Dataset) -> None:
    """Give a new collection a column for each attribute that describes whole graphs."""
    for function, values in data.constant_attributes.items():
        name = function.partition(":")[2]
        data.columns.setdefault(function if name in data.columns else name, values)
    if data.constant_attributes:
        names = some(list(data.constant_attributes), 8)
        data.notes.append(f"Constant within each graph, so columns of the table and not functions: {names}.")


def _column(values: Sequence[Any]) -> np.ndarray:
    """Numbers with NaN for a gap, or else text with `None` for a gap."""
    if not any(isinstance(value, str) for value in values):
        return np.array([np.nan if value is None else value for value in values])
    return np.array([_text(value) for value in values], object)


def _text(value: Any) -> str | None:
    if value is None or value != value:
        return None
    return f"{value:.15g}" if isinstance(value, float) else str(value)
