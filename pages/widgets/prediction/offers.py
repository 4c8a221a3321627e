"""Which of a collection's columns can be a target, and which can split it."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import numpy as np

from emp_core.data.dataset import Dataset
from emp_core.errors import InputError
from emp_core.learn import groups
from emp_core.learn.defaults import MOST_FOLDS
from emp_core.learn.targets import Target, is_known, read_target, target_columns
from pages.session import jobs
from pages.session.source import Source

# A column with such a name is offered first for that kind of split.
_TELLING_NAMES = {
    "group": re.compile(r"subj|patient|participant|group|site|batch|family|cluster", re.IGNORECASE),
    "time": re.compile(r"time|date|year|day|week|month|visit|session", re.IGNORECASE),
    "given": re.compile(r"split|fold|train|test|(\b|_)set\b", re.IGNORECASE),
}


@dataclass(frozen=True)
class Offers:
    targets: dict[str, Target]
    usual_target: str | None  # the labels, or else the only column that could be meant
    splitters: dict[str, list[str]]  # the columns for "group", "time" and "given", likeliest first
    are_molecules: bool
    subjects: str | None  # the column that names them, if some have several graphs


def _splitters(data: Dataset) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {kind: [] for kind in _TELLING_NAMES}
    for name, values in data.columns.items():
        known = values[is_known(values)]
        distinct = len(set(known.tolist()))
        is_measurement = known.dtype.kind == "f" and bool((known != np.round(known)).any())
        is_telling = {kind: pattern.search(name) for kind, pattern in _TELLING_NAMES.items()}
        # Two values are classes, such as an assay's outcome, unless the name says otherwise.
        if distinct < 2 or (distinct == 2 and not any(is_telling.values())):
            continue
        if distinct < len(known) and not is_measurement:
            found["group"].append(name)
            if distinct <= MOST_FOLDS:
                found["given"].append(name)
        with suppress(InputError):
            groups.time_ranks(data, name)
            found["time"].append(name)
    return {
        kind: sorted(names, key=lambda name: not _TELLING_NAMES[kind].search(name))
        for kind, names in found.items()
    }


def _offers(data: Dataset) -> Offers:
    names = target_columns(data) if len(data) > 1 else []
    subjects = groups.subject_column(data)
    meant = [name for name in names if name != subjects and not _TELLING_NAMES["given"].fullmatch(name)]
    if len(names) == 1 and groups.are_molecules(data):
        meant = names  # as in the library
    usual = data.label_column or (meant[0] if len(meant) == 1 else None)
    targets = {name: read_target(data, name)[0] for name in names}
    usual = usual if usual in targets else None
    return Offers(targets, usual, _splitters(data), groups.are_molecules(data), subjects)


def of(source: Source) -> Offers:
    return jobs.compute("offers", source.key, partial(_offers, source.data), "Reading the table's columns")
