"""Features of a whole collection, computed in chunks. Nothing here waits for scikit-learn to import."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from emp_core import limits, parallel, progress, text
from emp_core.data.dataset import Dataset
from emp_core.errors import check_degrees
from emp_core.features.grid import Grid
from emp_core.functions.registry import parse
from emp_core.functions.values import compute_ahead, missing
from emp_core.topology.complexes import Complex


class Heatmap(NamedTuple):
    """(across, up) values, and where they lie, counted in the grid's thresholds."""

    values: np.ndarray
    across: np.ndarray
    up: np.ndarray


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

    @property
    def layer_shape(self) -> tuple[int, ...]:
        """The same with the first of three functions held at one threshold. Its axis follows the degrees."""
        return (self.shape[0], *self.shape[2:]) if len(self.grid.functions) == 3 else self.shape

    @abstractmethod
    def names(self) -> list[str]:
        """Of one graph's features, flattened."""

    @abstractmethod
    def seconds(self, n_cells: np.ndarray) -> np.ndarray:
        """Rough time for graphs with these numbers of vertices and edges."""

    @abstractmethod
    def write(self, batch: Complex, offsets: np.ndarray, out: np.ndarray) -> None:
        """Write the features of a leveled batch, which with three functions is one layer, into `out`."""


class PlacedFeatures(Features):
    """Features that each belong to a place on a grid of two functions, and so can be drawn on it."""

    @abstractmethod
    def places(self) -> tuple[np.ndarray, np.ndarray]:
        """The threshold numbers, on each axis, of every feature of one degree, flattened."""

    @abstractmethod
    def heatmap(self, values: np.ndarray) -> Heatmap:
        """One graph's features, in the first degree and at the last level."""


def distinct_labels(values: np.ndarray) -> list[str]:
    return text.numbers(values.tolist(), form=lambda value, digits: f"{value + 0.0:.{digits}g}")


def _write_chunk(features: Features, batch: Complex, offsets: np.ndarray, out: np.ndarray | None) -> Any:
    target = np.empty((len(offsets) - 1, *features.layer_shape)) if out is None else out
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

    layers = range(features.grid.shape[0] if len(features.grid.functions) == 3 else 1)
    by_layer = out.reshape(len(out), features.shape[0], len(layers), *features.layer_shape[1:])
    targets = [by_layer[chunk, :, layer] for chunk in chunks for layer in layers]

    def tasks() -> Iterator[tuple[Any, ...]]:
        parts = [data] if len(chunks) == 1 else (data[chunk] for chunk in chunks)
        batches = (
            each
            for part in parts
            for each in features.grid.layers(part, features.cliques, layers, max(features.degrees))
        )
        for (batch, offsets), target in zip(batches, targets, strict=True):
            yield features, batch, offsets, target if in_place else None

    with progress.stage(share, 1.0):
        results = parallel.run(_write_chunk, tasks(), len(targets), n_jobs, "Computing features")
        for target, result in zip(targets, results, strict=True):
            if result is not None:
                target[...] = result
    return out
