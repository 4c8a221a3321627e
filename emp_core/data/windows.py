"""A graph with timed edges as a collection: one graph for each window of time."""

from __future__ import annotations

import math
import re
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from emp_core import progress
from emp_core.data.building import simple_graph, taken
from emp_core.data.dataset import Dataset, check_size
from emp_core.data.graph import Graph, is_numeric
from emp_core.data.merging import is_time, merged_edges
from emp_core.data.readers.dates import date_text, units_per_second
from emp_core.errors import InputError
from emp_core.limits import WINDOWS, check_limit
from emp_core.text import count, number

Length = str | float  # "7D", or a number in the times' own unit

_DAY = 86_400
_SECONDS = {"s|secs?|seconds?": 1, "mins?|minutes?": 60, "h|hours?": 3600, "d|days?": _DAY}
_SECONDS["w|weeks?"] = 7 * _DAY
_MONTHS = {"mo|months?": 1, "y|years?": 12}
_USUAL = ("1s", "10s", "1min", "10min", "1h", "6h", "1D", "7D", "1 month", "3 months", "1 year")
_USUAL_COUNT = 60  # windows, at most
_NEARLY_WHOLE = 0.8


@dataclass(frozen=True, eq=False, repr=False)
class Window(Graph):
    """The records from `start` up to, but not at, `end`. Tests and folds know a window by this class."""

    start: float = 0.0
    end: float = 0.0
    is_partial: bool = False  # the records end well before it does


class _Length(NamedTuple):
    amount: float
    in_months: bool = False


def spans(data: Dataset) -> np.ndarray | None:
    """(graphs, 2): where each starts and ends, if all are windows."""
    found = [(graph.start, graph.end) for graph in data if isinstance(graph, Window)]
    return np.array(found) if found and len(found) == len(data) else None


def overlap(spans: np.ndarray) -> int:
    """The most later windows with which one shares time."""
    starts, ends = spans[np.argsort(spans[:, 0], kind="stable")].T
    return int((np.searchsorted(starts, ends) - np.arange(len(starts)) - 1).max())


def time_names(data: Dataset) -> list[str]:
    """The edge attributes of a single graph that say when."""
    if len(data) != 1 or isinstance(data[0], Window):
        return []
    attributes = data[0].edge_records.attributes
    return [
        name for name, values in attributes.items() if is_time(name, values) and np.isfinite(values).any()
    ]


def usual_length(data: Dataset, time: str) -> Length:
    """A round length that cuts the records into a few dozen windows."""
    times = _times(data[0], time)
    times = times[np.isfinite(times)]
    least = np.ptp(times) / _USUAL_COUNT
    if unit := units_per_second(time, times):
        lengths = {text: _length("length", text, unit) for text in _USUAL}
        sizes = {
            text: each.amount * (30 * _DAY * unit if each.in_months else 1) for text, each in lengths.items()
        }
        return next((text for text, size in sizes.items() if size >= least), _USUAL[-1])
    least = max(least, _resolution(times)) or 1.0
    power = 10.0 ** math.floor(math.log10(least))
    return next(float(f"{each * power:g}") for each in (1, 2, 5, 10) if each * power >= least)


def _resolution(times: np.ndarray) -> float:
    return float(min(np.diff(np.unique(times)), default=0.0))


def _times(graph: Graph, time: str) -> np.ndarray:
    attributes = graph.edge_records.attributes
    if not isinstance(time, str) or time not in attributes:
        usable = ", ".join(name for name, values in attributes.items() if is_numeric(values)) or "none"
        raise InputError(f"The edges have no attribute {time!r}. Those that hold numbers or dates: {usable}.")
    if not is_numeric(attributes[time]) or not np.isfinite(attributes[time]).any():
        raise InputError(
            f"The edges' {time!r} holds no numbers or dates. If it has dates such as 03/04/2024, "
            "set day_first when you load the file."
        )
    return attributes[time]


def _length(name: str, given: object, unit: int | None) -> _Length:
    """`unit` is how many of the times' units make a second, if they are dates."""
    found = re.fullmatch(r"(\d*\.?\d*(?:e[-+]?\d+)?) *([a-z]*)", str(given).strip().lower())
    amount, word = found.groups() if found and found[0] else ("0", "")
    try:
        size = float(amount or 1)
    except ValueError:
        size = 0.0
    if 0 < size < math.inf:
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

    try:
        origin = float(start)
    except (TypeError, ValueError):
        moment = pd.to_datetime(str(start), format="ISO8601", utc=True, errors="coerce")
        origin = moment.timestamp() * unit if unit and not pd.isna(moment) else math.nan
    if not math.isfinite(origin):
        such = "a date such as 2024-03-04" if unit else "a number, as the times are"
        raise InputError(f"start must be {such}, not {start!r}.")
    return origin


def _borders(first: float, last: float, length: _Length, step: _Length, unit: int) -> np.ndarray:
    """(windows, 2), from `first` until one holds `last`. Months are those of the calendar."""
    if length.in_months != step.in_months:
        raise InputError("Give both the length and the step in months or years, or neither.")
    if length.in_months:
        moments = np.array([first // unit, last // unit]).astype("datetime64[s]")
        first, last = moments.astype("datetime64[M]").astype(int).tolist()
    most = (last - first) / step.amount + 2
    check_limit("windows", most - 2, WINDOWS, "Make them longer, or the step between them.")
    starts = first + step.amount * np.arange(int(most))
    # Sums that are taken in one way leave neither a gap nor an overlap where a window ends at a start.
    ends = first + step.amount * (np.arange(int(most)) + round(length.amount / step.amount, 9))
    is_needed = (starts <= last) & (np.append(-np.inf, ends[:-1]) <= last)
    borders = np.column_stack([starts, ends])[is_needed]
    if length.in_months:
        return borders.astype(int).astype("datetime64[M]").astype("datetime64[s]").astype(float) * unit
    return borders


def _window(whole: Graph, time: str, rows: np.ndarray, name: str, span: np.ndarray, last: float) -> Window:
    records, (start, end) = whole.edge_records, span.tolist()
    rows = rows[records.ends[rows, 0] != records.ends[rows, 1]]
    present, ends = np.unique(records.ends[rows], return_inverse=True)
    nodes, attributes = [whole.nodes[each] for each in present.tolist()], taken(records.attributes, rows)
    graph = simple_graph(nodes, ends, {}, attributes, Counter(), is_directed=records.is_directed)
    edge_attributes = dict(graph.edge_attributes)
    edge_attributes.setdefault("count", np.ones(graph.n_edges))
    earliest = merged_edges(graph.edge_records, len(nodes), "min")[1][time]
    edge_attributes.setdefault("elapsed", earliest - start)
    has_repeats = whole.n_edges < len(records.ends) and "weight" not in attributes
    return Window(
        nodes,
        graph.edge_index,
        taken(whole.node_attributes, present),
        edge_attributes,
        name,
        point_columns=whole.point_columns,
        records=graph.records,
        weight_kind=whole.weight_kind,
        opening_pair=("degree:desc", "edge:count:desc") if has_repeats else None,
        start=start,
        end=end,
        is_partial=last - start < _NEARLY_WHOLE * (end - start),
    )


def cut(
    data: Dataset, time: str | None, length: Length | None, step: Length | None, start: Length | None
) -> Dataset:
    """What `Dataset.windows` does."""
    if len(data) != 1:
        raise InputError(
            f"Windows are cut from one graph with timed edges, and this data has {count(len(data), 'graph')}."
        )
    whole, time = data[0], time or next(iter(time_names(data)), None)
    if time is None:
        raise InputError("These edges have no times. Name the attribute, or give its column the role time.")
    times = _times(whole, time)
    order = np.argsort(times, kind="stable")
    order = order[np.isfinite(times[order])]
    unit, length = (
        units_per_second(time, times[order]),
        usual_length(data, time) if length is None else length,
    )
    first, last = times[order[0]] if start is None else _origin(start, unit), times[order[-1]]
    if first > last:
        raise InputError(f"start is {start!r}, which is after the last record.")
    lengths = _length("The length", length, unit), _length("step", length if step is None else step, unit)
    borders = _borders(first, last, *lengths, unit or 1)
    cuts = np.searchsorted(times[order], borders)
    check_size(edges=int(np.diff(cuts).sum()))

    columns = {"start": borders[:, 0], "end": borders[:, 1]}
    names = [f"from {number(each, 10)}" for each in borders[:, 0]]
    if unit:
        columns = {name: np.array([date_text(each / unit) for each in at]) for name, at in columns.items()}
        days = [each[:10] for each in columns["start"].tolist()]
        names = days if len(set(days)) == len(days) else columns["start"].tolist()
    graphs: list[Window] = []
    covered = last + _resolution(times[order])
    for name, span, (low, high) in zip(names, borders, cuts, strict=True):
        progress.report(len(graphs) / len(names), "Cutting windows")
        graphs.append(_window(whole, time, np.sort(order[low:high]), name, span, covered))

    is_used = np.zeros(len(order), bool)
    for low, high in cuts:
        is_used[low:high] = True
    notes = [
        f"Cut by {time} into {count(len(graphs), 'window')} of {length}"
        + (f", every {step}." if step else ".")
    ]
    if not unit and re.search("[a-z]$", f"{length}", re.IGNORECASE):
        notes.append(f"The values of {time} are no dates, and were taken as seconds.")
    left_out = {"without a time": len(times) - len(order), "outside every window": int((~is_used).sum())}
    notes += [f"Records {why}, left out: {amount:,}." for why, amount in left_out.items() if amount]
    if graphs[-1].is_partial:
        notes.append("The records end partway through the last window.")
    table = {"window": np.arange(len(graphs)), **columns, "records": np.diff(cuts)[:, 0]}
    windows = Dataset(graphs, None, [*data.notes, *notes], data.name, table)
    given = {"time": time, "window": length, "step": step, "start": start}
    windows.options = data.options | {name: each for name, each in given.items() if each is not None}
    return windows.merged(data.options["merge"]) if "merge" in data.options else windows
