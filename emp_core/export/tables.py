"""A collection's features as a table with named columns, and as CSV or NPZ."""

import csv
import io
from dataclasses import dataclass
from typing import Any, BinaryIO

import numpy as np

from emp_core import progress, text
from emp_core.data.dataset import Dataset
from emp_core.export.grids import SavedGrid
from emp_core.features.transformer import GridTransformer
from emp_core.learn.models import name_functions, names_in_union, union_of


@dataclass(frozen=True, eq=False)
class FeatureTable:
    values: np.ndarray  # (graphs, columns)
    columns: list[str]
    graphs: list[str]
    labels: np.ndarray | None
    grid: SavedGrid

    def write_csv(self, file: BinaryIO) -> None:
        """UTF-8, with every number exact. No cell is a formula to a spreadsheet."""
        leading = {"graph": self.graphs} | ({} if self.labels is None else {"label": self.labels.tolist()})
        is_whole = bool((np.abs(self.values) < 2**53).all() and (self.values == self.values.round()).all())
        stream = io.TextIOWrapper(file, "utf-8", newline="")
        writer = csv.writer(stream, lineterminator="\n")
        writer.writerow(map(text.cell, [*leading, *self.columns]))
        for done, (row, *first) in enumerate(zip(self.values, *leading.values(), strict=True)):
            progress.report(done / len(self.values), "Writing")
            writer.writerow([*map(text.cell, first), *(row.astype(int) if is_whole else row).tolist()])
        stream.detach()

    def write_npz(self, file: BinaryIO) -> None:
        """The arrays features, columns, graphs and labels, none of which needs pickle."""
        arrays: dict[str, Any] = {"features": self.values, "columns": self.columns, "graphs": self.graphs}
        if self.labels is not None:
            arrays["labels"] = self.labels.astype(str) if self.labels.dtype == object else self.labels
        np.savez_compressed(file, **arrays)

    def to_bytes(self, suffix: str) -> bytes:
        file = io.BytesIO()
        (self.write_npz if suffix == "npz" else self.write_csv)(file)
        return file.getvalue()


def _table(data: Dataset, transformers: list[Any], fit: bool, n_jobs: int | None) -> FeatureTable:
    blocks, columns = [], []
    for done, (name, transformer) in enumerate(zip(names_in_union(transformers), transformers, strict=True)):
        if isinstance(transformer, GridTransformer):
            transformer.set_params(n_jobs=n_jobs)
        with progress.stage(done / len(transformers), (done + 1) / len(transformers)):
            blocks.append(np.asarray(transformer.fit_transform(data) if fit else transformer.transform(data)))
        prefix = f"{name}__" if len(transformers) > 1 else ""  # as the pipeline's FeatureUnion names them
        columns += [prefix + column for column in transformer.get_feature_names_out()]
    graphs = [graph.name or str(position) for position, graph in zip(data.positions, data, strict=True)]
    values = blocks[0] if len(blocks) == 1 else np.hstack(blocks)
    return FeatureTable(values, columns, graphs, data.labels, SavedGrid(transformers, data.options))


def feature_table(data: Dataset, features: Any, n_jobs: int | None = -1) -> FeatureTable:
    """One transformer's features, or those of a list side by side, with thresholds fitted on all graphs."""
    transformers = [transformer for _, transformer in union_of(features).transformer_list]
    name_functions(transformers, data)
    return _table(data, transformers, True, n_jobs)


def table_on_grid(data: Dataset, grid: SavedGrid, n_jobs: int | None = -1) -> FeatureTable:
    """The same columns as the table that the grid was fitted for."""
    return _table(data, grid.transformers, False, n_jobs)
