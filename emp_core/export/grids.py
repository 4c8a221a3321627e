"""Fitted features as a file, so that other graphs get columns that mean the same."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from emp_core.export import archive
from emp_core.learn import rereading, saved_features
from emp_core.learn.plain import Arrays, Settings


class SavedGrid(NamedTuple):
    transformers: list[Any]  # fitted
    options: Mapping[str, Any]  # those of `load` that the graphs behind them were read with

    def to_bytes(self) -> bytes:
        features = list(map(saved_features.to_plain, self.transformers))
        return archive.pack("grid", {"features": features, "reading": rereading.to_plain(self.options)}, {})


def _grid(settings: Settings, _: Arrays) -> SavedGrid:
    return SavedGrid(
        saved_features.all_from_plain(settings["features"]), rereading.from_plain(settings["reading"])
    )


def load_grid(source: Any) -> SavedGrid:
    return archive.unpack(source, "grid", _grid)
