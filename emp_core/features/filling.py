"""Features of a whole collection, computed in chunks. Nothing here waits for scikit-learn to import."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from emp_core import limits, parallel, progress, text
from emp_core.data.dataset import Dataset
from emp_core.errors import check_degrees
from emp_core.features.grid import Grid
from emp_core.functions.registry import parse
from emp_core.functions.values import compute_ahead, missing
from emp_core.topology.complexes import Complex


@dataclass(frozen=True, eq=False)
class Features(ABC):
    """One kind of feature on one fitted grid."""

    grid: Grid
    degrees: Sequence[int] = (0, 1)
    cliques: bool = True

    def __post_init__(self) -> None:
        check_degrees(self.degrees)

    @property
    @abstractmethod
    def shape(self) -> tuple[int, ...]:
        """Of one graph's features."""

    @abstractmethod
    def names(self) -> list[str]:
        """Of one graph's features, flattened."""

    @abstractmethod
    def seconds(self, n_cells: np.ndarray) -> np.ndarray:
        """Rough time for graphs with these numbers of vertices and edges."""

    @abstractmethod
    def write(self, batch: Complex, offsets: np.ndarray, out: np.ndarray) -> None:
        """Write the features of a leveled batch into `out`."""


def distinct_labels(values: np.ndarray) -> list[str]:
    return text.numbers(values.tolist(), form=lambda value, digits: f"{value + 0.0:.{digits}g}")


def _write_chunk(features: Features, batch: Complex, offsets: np.ndarray, out: np.ndarray | None) -> Any:
    target = np.empty((len(offsets) - 1, *features.shape)) if out is None else out
    features.write(batch, offsets, target)
    return target if out is None else None


def fill(data: Dataset, features: Features, n_jobs: int | None = None) -> np.ndarray:
    """(graphs, *features.shape)."""
    advice = "Use a lower resolution, fewer centers or degrees, or transform the graphs in parts."
    limits.check_limit(
        "bytes of features", 8 * len(data) * math.prod(features.shape), limits.FEATURE_BYTES, advice
    )
    pending = missing(data, features.grid.functions)
    share = len(pending) / (len(pending) + 1)
    with progress.stage(0.0, share):
        compute_ahead(data, pending, n_jobs)

    nodes, edges = data.sizes.T
    is_complete = any(parse(name).joins_all_pairs for name in features.grid.functions)
    n_cells = nodes + (nodes**2 / 2 if is_complete else edges)
    chunks = parallel.split(features.seconds(n_cells), n_jobs)
    out, in_place = np.empty((len(data), *features.shape)), parallel.shares_memory()

    def tasks() -> Iterator[tuple[Any, ...]]:
        for chunk in chunks:
            batch, offsets = features.grid.leveled(
                data if len(chunks) == 1 else data[chunk], features.cliques
            )
            yield features, batch, offsets, out[chunk] if in_place else None

    with progress.stage(share, 1.0):
        results = parallel.run(_write_chunk, tasks(), len(chunks), n_jobs, "Computing features")
        for chunk, result in zip(chunks, results, strict=True):
            if result is not None:
                out[chunk] = result
    return out
