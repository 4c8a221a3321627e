"""A collection's features as a table with named columns, and as CSV or NPZ."""

import csv
import io
from dataclasses import dataclass
from typing import Any, BinaryIO

import numpy as np

from emp_core import progress, text
from emp_core.data.dataset import Dataset
from emp_core.features.transformer import GridTransformer
from emp_core.learn.models import union_of


@dataclass(frozen=True, eq=False)
class FeatureTable:
    values: np.ndarray  # (graphs, columns)
    columns: list[str]
    graphs: list[str]
    labels: np.ndarray | None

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


def feature_table(data: Dataset, features: Any, n_jobs: int | None = -1) -> FeatureTable:
    """One transformer's features, or those of a list side by side, with thresholds fitted on all graphs."""
    parts = union_of(features).transformer_list
    blocks, columns = [], []
    for done, (name, transformer) in enumerate(parts):
        if isinstance(transformer, GridTransformer):
            transformer.set_params(n_jobs=n_jobs)
        with progress.stage(done / len(parts), (done + 1) / len(parts)):
            blocks.append(np.asarray(transformer.fit_transform(data)))
        prefix = f"{name}__" * (len(parts) > 1)  # as the pipeline's FeatureUnion names them
        columns += [prefix + column for column in transformer.get_feature_names_out()]
    graphs = [graph.name or str(position) for position, graph in enumerate(data)]
    return FeatureTable(blocks[0] if len(blocks) == 1 else np.hstack(blocks), columns, graphs, data.labels)
