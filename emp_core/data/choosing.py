"""Graphs chosen by their `Dataset.positions`, as a lasso on the map does: named groups, or a subset."""

from collections.abc import Mapping, Sequence

import numpy as np

from emp_core.data.dataset import Dataset, LeftOut
from emp_core.errors import InputError

STEPS = ("groups", "only")  # the options of `prepare` that name graphs, and so mean nothing for other files
GROUP_COLUMN = "drawn group"
REST = "rest"


def _is_among(data: Dataset, positions: Sequence[int], option: str) -> np.ndarray:
    records = len(data) + len(data.left_out)
    is_list = isinstance(positions, list | tuple | range | np.ndarray) and np.iterable(positions)
    if not is_list or not all(_is_position(each, records) for each in positions):
        raise InputError(f"{option} must list positions of graphs: whole numbers from 0 to {records - 1:,}.")
    return np.isin(data.positions, np.asarray(positions))


def _is_position(value: object, records: int) -> bool:
    return isinstance(value, int | np.integer) and not isinstance(value, bool) and 0 <= int(value) < records


def with_groups(data: Dataset, groups: Mapping[str, Sequence[int]]) -> Dataset:
    """With a column that names each graph's group: the last that lists it. It labels unlabeled data."""
    if not isinstance(groups, Mapping):
        raise InputError("groups must give each group's name the positions of its graphs.")
    if GROUP_COLUMN in data.columns:
        raise InputError(f"The table already has a column {GROUP_COLUMN!r}. Rename it to add groups.")
    names = np.full(len(data), REST, object)
    for name, positions in groups.items():
        names[_is_among(data, positions, "Each of the groups")] = str(name)
    column = names.astype(str)
    labels = column if data.labels is None else data.labels
    table, label_column = data.columns | {GROUP_COLUMN: column}, data.label_column or GROUP_COLUMN
    grouped = Dataset(data, labels, data.notes, data.name, table, label_column, data.left_out)
    grouped.options = dict(data.options)
    grouped.notes.append(
        f"The column {GROUP_COLUMN!r} was chosen by hand. Groups that were drawn on the map differ in their "
        "features by construction, so a test or a score of them proves nothing."
    )
    return grouped


def subset(data: Dataset, only: Sequence[int]) -> Dataset:
    """The others go to `left_out`, so that every graph keeps its position."""
    is_kept = _is_among(data, only, "only")
    if not is_kept.any():
        raise InputError("only names none of the graphs.")
    others = [
        LeftOut(position, graph.name, "It is not in the subset.")
        for position, graph, kept in zip(data.positions.tolist(), data, is_kept, strict=True)
        if not kept
    ]
    part = data[is_kept]
    part.left_out = tuple(sorted([*data.left_out, *others], key=lambda record: record.position))
    part.notes.append(f"A subset: {len(part):,} of {len(data):,} graphs.")
    return part
