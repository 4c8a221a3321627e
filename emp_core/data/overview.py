"""What a dataset holds: its classes and its attributes."""

from dataclasses import dataclass

import numpy as np

from emp_core.data.dataset import Dataset
from emp_core.data.graph import ELEMENTS, Element, is_numeric


@dataclass(frozen=True)
class AttributeSummary:
    element: Element
    name: str
    span: tuple[float, float] | None  # of the finite values; None for text
    examples: tuple[str, ...]  # of text
    gaps: int  # values that are missing or infinite


def class_counts(data: Dataset) -> dict[str, int]:
    if data.labels is None:
        return {}
    labels, counts = np.unique(data.labels, return_counts=True)
    return dict(zip(map(str, labels.tolist()), counts.tolist(), strict=True))


def attribute_summaries(data: Dataset) -> list[AttributeSummary]:
    summaries = []
    for element, total in zip(ELEMENTS, data.sizes.sum(axis=0).tolist(), strict=True):
        tables = [graph.attributes(element) for graph in data]
        for name in data.attribute_names(element):
            values = np.concatenate([table[name] for table in tables if name in table])
            summaries.append(_summary(element, name, values, total))
    return summaries


def _summary(element: Element, name: str, values: np.ndarray, total: int) -> AttributeSummary:
    if is_numeric(values):
        finite = values[np.isfinite(values)]
        span = (float(finite.min()), float(finite.max())) if len(finite) else (np.nan, np.nan)
        return AttributeSummary(element, name, span, (), total - len(finite))
    present = [value for value in values.tolist() if value is not None and value == value]
    examples = tuple(map(str, list(dict.fromkeys(present[:1000]))[:4]))
    return AttributeSummary(element, name, None, examples, total - len(present))
