"""The distances between all graphs of a collection."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from emp_core import limits, progress
from emp_core.analysis.collection import fitted_on, several
from emp_core.analysis.memory import Remembering
from emp_core.data.dataset import Dataset
from emp_core.errors import InputError, check_choice, check_degrees
from emp_core.features.filling import Features, fill

if TYPE_CHECKING:
    from emp_core.features.transformer import GridTransformer

MOST_GRAPHS = 10_000  # their matrix takes 800 MB
MATCHING_ERROR = 0.01


def _between_features(data: Dataset, features: Features, degree: int, n_jobs: int | None) -> np.ndarray:
    from sklearn.metrics import euclidean_distances

    values = fill(data, features, n_jobs).reshape(len(data), -1)
    values -= values[0].copy()  # small numbers round less, and counts stay whole
    first: dict[bytes, int] = {}  # equal graphs share a row, or rounding would part them
    twins = [first.setdefault(hashlib.sha256(row.data).digest(), graph) for graph, row in enumerate(values)]
    distinct, rows = np.unique(twins, return_inverse=True)
    distances = euclidean_distances(values[distinct])
    return np.maximum(distances, distances.T, out=distances)[np.ix_(rows, rows)]


def _wasserstein(data: Dataset, features: Features, degree: int, n_jobs: int | None) -> np.ndarray:
    from emp_core.features.all_pairs import summed_wasserstein

    return summed_wasserstein(data, features.grid, degree, features.cliques, n_jobs)


def _matching(data: Dataset, features: Features, degree: int, n_jobs: int | None) -> np.ndarray:
    from emp_core.topology.matching.distance import matching_distances

    on_grid = []
    for done, graph in enumerate(data):
        progress.report(0.05 * done / len(data), "Building the bifiltrations")
        on_grid.append(features.grid.unit_bifiltration(graph, features.cliques))
    with progress.stage(0.05, 1.0):
        return matching_distances(on_grid, degree, error=MATCHING_ERROR, until=(1, 1), n_jobs=n_jobs)


class Kind(NamedTuple):
    title: str
    help: str
    compute: Callable[[Dataset, Features, int, int | None], np.ndarray]
    has_degree: bool = True  # it takes the features' grid alone, and one degree


KINDS = {
    "features": Kind(
        "Between features", "The Euclidean distance between the graphs' features.", _between_features, False
    ),
    "wasserstein": Kind(
        "Summed Wasserstein",
        "The EMP paper's distance: the cost of matching two graphs' bars in each slice, summed over the "
        "slices, in the second function's units.",
        _wasserstein,
    ),
    "matching": Kind(
        "Matching",
        "The largest bottleneck distance along any line, to within 1%. It is measured with each side of the "
        "grid as 1, and with all bars ended at the grid's edge.",
        _matching,
    ),
}


class Distances(Remembering):
    """What `distance_matrix` gives, as `matrix`, with all that a figure needs to say of it."""

    def __init__(
        self,
        data: Iterable[Any],
        features: GridTransformer | None = None,
        kind: str = "features",
        degree: int | None = None,
        n_jobs: int | None = -1,
    ) -> None:
        super().__init__()
        check_choice("kind", kind, KINDS)
        if degree is not None:
            check_degrees([degree])
        self.data, self.kind = several(data, "A matrix of distances"), kind
        advice = "Take a subset, such as data[::10]."
        limits.check_limit("graphs for all their distances", len(self.data), MOST_GRAPHS, advice)
        with progress.stage(0.0, 0.1):
            self.features = fitted_on(self.data, features, n_jobs)
        self.degree = max(self.features.features_.degrees) if degree is None else degree
        if KINDS[kind].has_degree and len(self.features.functions) != 2:
            raise InputError(f"The {kind} distance needs two functions, not {len(self.features.functions)}.")
        with progress.stage(0.1, 1.0):
            self.matrix = KINDS[kind].compute(self.data, self.features.features_, self.degree, n_jobs)


def distance_matrix(
    data: Iterable[Any],
    features: GridTransformer | None = None,
    kind: str = "features",
    degree: int | None = None,
    n_jobs: int | None = -1,
) -> np.ndarray:
    """(graphs, graphs), symmetric and 0 on its diagonal, as scikit-learn's `metric="precomputed"` takes it.

    features: a transformer, by default Betti numbers of the data's usual pair.
    kind: "features" for the Euclidean distance between them. "wasserstein" (the EMP paper's) and
        "matching" take only their grid, and compare the homology of one `degree`: by default their highest.
    """
    return Distances(data, features, kind, degree, n_jobs).matrix
