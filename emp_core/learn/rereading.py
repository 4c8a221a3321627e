"""Reading new files with the options that the training files were read with."""

import inspect
import os
from collections.abc import Mapping, Sequence
from dataclasses import fields
from pathlib import PurePath
from typing import Any

from emp_core.data import choosing
from emp_core.data.dataset import Dataset
from emp_core.data.loading import attempt, load, prepare
from emp_core.data.periods import Aligned
from emp_core.data.preparing import Preparation
from emp_core.data.steps import OUT_OF_ORDER, THRESHOLDS, check_repeatable
from emp_core.errors import InputError
from emp_core.learn.plain import Settings, require

_OPTIONAL_ROLES = ("label", "ignore", "id", "attribute")  # a file to predict on may well lack such columns


def to_plain(options: Mapping[str, Any]) -> Settings:
    """Roles become pairs, since JSON would turn a column's number into a name."""
    check_repeatable(options)
    plain = {name: value for name, value in _beside(options, {}).items() if value is not None}
    if "roles" in plain:
        plain["roles"] = list(plain["roles"].items())
    if "per_file" in plain:
        plain["per_file"] = {name: to_plain(each) for name, each in plain["per_file"].items()}
    return plain


def from_plain(plain: Settings) -> dict[str, Any]:
    options: dict[str, Any] = {}
    for name, value in plain.items():
        require(
            name != "sources" and name in inspect.signature(load).parameters,
            f"{name!r} is no reading option.",
        )
        if name == "roles":
            options[name] = {
                column if isinstance(column, int) else str(column): role for column, role in value
            }
        elif name == "per_file":
            options[name] = {file: from_plain(each) for file, each in value.items()}
        elif name == "points":
            options[name] = list(map(str, value))
        elif name == "missing" and isinstance(value, dict):
            options[name] = value
        else:
            require(isinstance(value, str | int | float), f"The reading option {name} is not a plain value.")
            options[name] = value
    return options


def _file_name(source: Any) -> str:
    if isinstance(source, tuple):
        source = source[0]
    return PurePath(source if isinstance(source, str | os.PathLike) else getattr(source, "name", "")).name


def _beside(saved: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """The saved options that apply to other files, and that the given ones leave open."""
    settled = {*given, *choosing.STEPS}
    if given.keys() & THRESHOLDS:  # there is only one way to thin the edges at a time
        settled |= {*THRESHOLDS, "absolute"}
    return {name: value for name, value in saved.items() if name not in settled}


def _for_new_data(saved: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    options = _beside(saved, given)
    return options | ({"start": Aligned(options["start"])} if "start" in options else {})


def read_alike(sources: Sequence[Any], saved: Mapping[str, Any], given: Mapping[str, Any]) -> Dataset:
    """`load`, with the saved options wherever none is given."""
    check_repeatable(saved)
    options = _for_new_data(saved, given)
    per_file, names = options.pop("per_file", {}), set(map(_file_name, sources))
    if len(per_file) == len(sources) == 1:  # one file takes the place of the other, whatever its name
        options |= next(iter(per_file.values()))
    elif same := {name: each for name, each in per_file.items() if name in names}:
        options["per_file"] = same
    options |= given
    found = attempt(*sources, **options)
    if found.data is not None:
        return found.data
    assert found.error is not None
    roles = {} if "roles" in given else options.get("roles", {})
    present = {column for reading in found.readings for column in reading.matched_columns}
    needed = {
        column: role for column, role in roles.items() if column in present or role not in _OPTIONAL_ROLES
    }
    if len(needed) == len(roles):
        raise found.error
    options["roles"] = needed
    return load(*sources, **options)


def prepared_alike(data: Dataset, saved: Mapping[str, Any]) -> Dataset:
    """Data that is already loaded, after the saved steps of preparation that it has not had."""
    steps = {field.name for field in fields(Preparation)}
    if "window" in data.options:  # the windows are cut already
        steps -= {"step", "time", "start"}
    wanted = {name: value for name, value in _for_new_data(saved, data.options).items() if name in steps}
    if wanted and len(data):
        check_repeatable(saved)
    prepared = prepare(data, **wanted) if wanted and len(data) else data
    if (order := prepared.options.get(OUT_OF_ORDER)) and order != saved.get(OUT_OF_ORDER):
        first, then = order
        if then in wanted:  # coming late does no harm if it finds nothing to change
            differs = prepare(data, **{then: wanted[then]}).fingerprint != data.fingerprint
        else:
            differs = first != then and {first, then} <= saved.keys()
        if differs:
            raise InputError(
                f"These graphs were prepared with {first}, and the model needs {then} before that. "
                "Give it the file, or the graphs as they were read."
            )
    return prepared
