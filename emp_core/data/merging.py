"""From edge records, with their directions and repeats, to the edges of a simple graph."""

import re
from functools import partial

import numpy as np

from emp_core import parallel
from emp_core.data.graph import EdgeRecords, is_measurement
from emp_core.progress import pulse

RULES = ("min", "mean", "sum", "max")
TIME_NAME = re.compile(
    r"t|ts|(unix|date|start|first)?[ _-]?time([ _-]?stamp)?|(.*[ _-])?date|start|year|created([ _]at)?",
    re.IGNORECASE,
)
UNIX_SECONDS = (3e8, 2.3e9)  # from 1979 to 2042


def is_unix_time(values: np.ndarray) -> bool:
    """Whether all the numbers could be recent moments, in seconds or in milliseconds since 1970."""
    present = values[~np.isnan(values)]
    first, last = UNIX_SECONDS
    return len(present) > 0 and any(
        first * unit <= present.min() and present.max() <= last * unit for unit in (1, 1000)
    )


def is_time(name: str, values: np.ndarray) -> bool:
    """Whether an attribute says when something happened."""
    return is_measurement(name, values) and bool(TIME_NAME.fullmatch(name.strip()) or is_unix_time(values))


def merged_edges(
    records: EdgeRecords, n_nodes: int, rule: str | None = None
) -> tuple[np.ndarray, dict[str, np.ndarray], np.ndarray]:
    """The simple graph's `edge_index` and attributes, and how many records each edge stands for.

    Loops are dropped. Without a `rule`, times merge at the earliest and other measurements are averaged.
    Labels and text keep the first record's value.
    """
    lower, upper = np.minimum(*records.ends.T), np.maximum(*records.ends.T)
    proper = np.flatnonzero(lower != upper)
    keys = lower[proper].astype(np.int64) * n_nodes + upper[proper]
    unique = partial(np.unique, keys, return_index=True, return_inverse=True, return_counts=True)
    _, first, edge_of, count = parallel.aside(unique, len(keys))
    first = proper[first]
    attributes = {name: values[first] for name, values in records.attributes.items()}
    if len(first) < len(proper):
        for name, own_rule in _rules(records, rule).items():
            values = records.attributes[name][proper]
            attributes[name] = _combined(values, edge_of, attributes[name], own_rule)
        attributes.setdefault("count", count.astype(float))
    pulse()
    order = np.argsort(lower[first].astype(np.int64) << 32 | first)  # by the lower end, and then as listed
    edge_index = np.column_stack([lower[first[order]], upper[first[order]]])
    return edge_index, {name: values[order] for name, values in attributes.items()}, count[order]


def _rules(records: EdgeRecords, rule: str | None) -> dict[str, str]:
    """The rule for each measurement. Adding up the amounts on some edges leaves their times alone."""
    times = [name for name, values in records.attributes.items() if is_time(name, values)]
    amounts = [
        name
        for name, values in records.attributes.items()
        if is_measurement(name, values) and name not in times
    ]
    time_rule = "min" if rule is None or (rule == "sum" and amounts) else rule
    rules = dict.fromkeys(times, time_rule) | dict.fromkeys(amounts, rule or "mean")
    if "start" in times and "end" in rules:  # a period lasts from its first start to its last end
        rules["end"] = "max"
    return rules


def _combined(values: np.ndarray, edge_of: np.ndarray, first: np.ndarray, rule: str) -> np.ndarray:
    """One value for each edge, from the records in which it is not missing."""
    if rule in ("min", "max"):
        extremes = first.copy()
        (np.fmin if rule == "min" else np.fmax).at(extremes, edge_of, values)
        return extremes
    is_present = ~np.isnan(values)
    values, edge_of = values[is_present], edge_of[is_present]
    present = np.bincount(edge_of, minlength=len(first))
    if rule == "sum":
        return np.where(present > 0, np.bincount(edge_of, values, len(first)), np.nan)
    # Averaging the differences from the first record keeps equal values equal to the last digit.
    origin = np.where(np.isfinite(first), first, 0.0)
    with np.errstate(invalid="ignore"):
        return origin + np.bincount(edge_of, values - origin[edge_of], len(first)) / present
