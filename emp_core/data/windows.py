"""A graph with timed edges as a collection: one graph for each window of time."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from emp_core import progress
from emp_core.data import periods
from emp_core.data.building import simple_graph, taken
from emp_core.data.dataset import Dataset, check_size
from emp_core.data.graph import Graph, is_numeric
from emp_core.data.merging import is_time, merged_edges
from emp_core.data.periods import Length
from emp_core.data.readers.dates import date_text, units_per_second
from emp_core.data.steps import with_steps
from emp_core.errors import InputError
from emp_core.text import count, number

_NEARLY_WHOLE = 0.8


@dataclass(frozen=True, eq=False, repr=False)
class Window(Graph):
    """The records from `start` up to, but not at, `end`. Tests and folds know a window by this class."""

    start: float = 0.0
    end: float = 0.0
    is_partial: bool = False  # the records end well before it does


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


def usual_length(graph: Graph, time: str) -> Length:
    times = _times(graph, time)
    times = times[np.isfinite(times)]
    return periods.usual_length(times, units_per_second(time, times))


def _with_dates_read(graph: Graph, time: str) -> Graph:
    """Dates that came as objects of another library are kept as text, and become Unix times here."""
    import pandas as pd

    records = graph.edge_records
    if not isinstance(time, str) or is_numeric(records.attributes.get(time, np.empty(0))):
        return graph
    try:
        dates = pd.to_datetime(records.attributes[time], format="ISO8601", utc=True)
    except ValueError:
        return graph
    seconds = (dates - pd.Timestamp(0, tz="UTC")).total_seconds().to_numpy()
    return replace(graph, records=replace(records, attributes={**records.attributes, time: seconds}))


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


def _named(borders: np.ndarray, unit: int | None) -> tuple[list[str], np.ndarray]:
    """The windows' names, and their borders as the table shows them."""
    if not unit:
        return [f"from {number(each, 10)}" for each in borders[:, 0]], borders
    dates = np.array([[date_text(each / unit) for each in span] for span in borders])
    days = [each[:10] for each in dates[:, 0].tolist()]
    return days if len(set(days)) == len(days) else dates[:, 0].tolist(), dates


def _left_out(times: np.ndarray, cuts: np.ndarray) -> list[str]:
    is_used = np.zeros(np.isfinite(times).sum(), bool)
    for low, high in cuts:
        is_used[low:high] = True
    left_out = {"without a time": len(times) - len(is_used), "outside every window": int((~is_used).sum())}
    return [f"Records {why}, left out: {amount:,}." for why, amount in left_out.items() if amount]


def cut(
    data: Dataset,
    time: str | None,
    length: Length | None,
    step: Length | None,
    start: Length | periods.Aligned | None,
) -> Dataset:
    """What `Dataset.windows` does."""
    if len(data) != 1:
        raise InputError(
            f"Windows are cut from one graph with timed edges, and this data has {count(len(data), 'graph')}."
        )
    time = time or next(iter(time_names(data)), None)
    if time is None:
        raise InputError("These edges have no times. Name the attribute, or give its column the role time.")
    whole = _with_dates_read(data[0], time)
    times = _times(whole, time)
    order = np.argsort(times, kind="stable")
    order = order[np.isfinite(times[order])]
    ascending, unit = times[order], units_per_second(time, times[order])
    length, step = periods.plain(length, time), periods.plain(step, time)
    length = periods.usual_length(ascending, unit) if length is None else length
    if isinstance(start, periods.Aligned):
        start = periods.aligned(start, ascending, unit, step or length)
    start = start if start is None or np.issubdtype(type(start), np.number) else str(start)  # a date object
    borders = periods.borders(ascending, unit, length, step, start)
    cuts = np.searchsorted(ascending, borders)
    check_size(edges=int(np.diff(cuts).sum()))

    (names, shown), last = _named(borders, unit), ascending[-1] + periods.resolution(ascending)
    graphs: list[Window] = []
    for name, span, (low, high) in zip(names, borders, cuts, strict=True):
        progress.report(len(graphs) / len(names), "Cutting windows")
        graphs.append(_window(whole, time, np.sort(order[low:high]), name, span, last))

    every = f", every {step}" if step else ""
    notes = [
        f"Cut by {time} into {count(len(graphs), 'window')} of {length}{every}.",
        *_left_out(times, cuts),
    ]
    if not unit and str(length).strip()[-1].isalpha():
        notes.append(f"The values of {time} are no dates, and were taken as seconds.")
    if graphs[-1].is_partial:
        notes.append("The records end partway through the last window.")
    columns = np.arange(len(graphs)), *shown.T, np.diff(cuts)[:, 0]
    table = dict(zip(("window", "start", "end", "records"), columns, strict=True))
    windows = Dataset(graphs, None, [*data.notes, *notes], data.name, table)
    windows.options = with_steps(data.options, {"time": time, "window": length, "step": step, "start": start})
    return windows.merged(data.options["merge"]) if "merge" in data.options else windows
