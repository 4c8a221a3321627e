"""Why a pair works: its features by class on the grid, their importance, and a map of the graphs.

Everything here is fitted on all graphs. It describes, and is no estimate of accuracy.
"""

from dataclasses import dataclass

import numpy as np
from sklearn.base import clone
from sklearn.decomposition import PCA
from sklearn.ensemble import RandomForestClassifier

from emp_core import progress
from emp_core.data.dataset import Dataset
from emp_core.errors import InputError
from emp_core.features.grid import Grid
from emp_core.features.landscapes import Landscapes, lattice_cells
from emp_core.features.surfaces import Surfaces
from emp_core.features.transformer import GridTransformer
from emp_core.learn import ridge
from emp_core.learn.columns import CONSTANT, DistinctColumns
from emp_core.learn.labels import encode
from emp_core.learn.models import fit_model

_TREES = 100


@dataclass(frozen=True, eq=False)
class Explanation:
    """Surfaces are (degrees, len(cells[0]), len(cells[1])), over the thresholds that features lie at."""

    grid: Grid
    degrees: tuple[int, ...]
    cells: tuple[np.ndarray, np.ndarray]  # those thresholds' numbers on each of the grid's axes
    classes: np.ndarray
    truth: np.ndarray  # each graph's position in `classes`
    means: np.ndarray  # a surface for each class
    importance: np.ndarray  # a surface that sums to 1, or to 0 if no feature varies
    positions: np.ndarray  # (graphs, 2): near for graphs with similar features
    typical: np.ndarray  # for each class, the graph nearest to its mean

    @property
    def axes(self) -> list[np.ndarray]:
        return [axis[cells] for axis, cells in zip(self.grid.axes, self.cells, strict=True)]

    @property
    def strongest_degree(self) -> int:
        return self.degrees[int(self.importance.sum(axis=(1, 2)).argmax())]

    @property
    def nbytes(self) -> int:
        return self.means.nbytes + self.positions.nbytes


def _places(features: Surfaces | Landscapes) -> tuple[np.ndarray, np.ndarray]:
    """The threshold numbers, on each axis, of every feature of one degree, flattened."""
    if isinstance(features, Landscapes):
        i, j = lattice_cells(features.centers, features.grid.shape)
        j = np.repeat(j, features.ranks)
    else:
        along = features.positions * features.grid.signs[1]
        i = np.arange(features.grid.shape[0])
        j = np.searchsorted(features.grid.oriented[1], along, side="right") - 1
    return np.repeat(i, len(j)), np.tile(j, len(i))


def _importance(values: np.ndarray, truth: np.ndarray, seed: int) -> np.ndarray:
    """A forest's impurity-based importance. Equal columns share theirs."""
    distinct, forest = DistinctColumns().fit(values), RandomForestClassifier(_TREES, random_state=seed)
    fit_model(forest, values[:, distinct.kept_], truth)
    of_original = np.zeros(values.shape[1])
    of_original[distinct.kept_] = forest.feature_importances_
    varies, importance = distinct.originals_ != CONSTANT, np.zeros(values.shape[1])
    originals = distinct.originals_[varies]
    importance[varies] = of_original[originals] / np.bincount(originals)[originals]
    return importance


def _principal_plane(points: np.ndarray) -> np.ndarray:
    is_flat = points.shape[1] < 2 or not np.ptp(points, axis=0).any()  # no feature varies
    return (
        np.zeros((len(points), 2))
        if is_flat
        else np.asarray(PCA(2, svd_solver="covariance_eigh").fit_transform(points))
    )


def explain(
    data: Dataset, transformer: GridTransformer, seed: int = 0, n_jobs: int | None = -1
) -> Explanation:
    """Describe how an EMP or GRIL transformer of two functions sees a labeled collection."""
    classes, truth = encode(data, folds=1)
    if not isinstance(transformer, GridTransformer) or len(transformer.functions) != 2:
        raise InputError("Only EMP or GRIL features of two functions can be drawn on a grid.")
    transformer = clone(transformer).set_params(flatten=True, n_jobs=n_jobs)
    with progress.stage(0.0, 0.4):
        values = np.asarray(transformer.fit_transform(data))
    with progress.stage(0.4, 1.0, "Growing a forest"):
        importance = _importance(values, truth, seed)

    assert isinstance(transformer.features_, Surfaces | Landscapes)
    (rows, i), (columns, j) = (
        np.unique(each, return_inverse=True) for each in _places(transformer.features_)
    )
    cell, shape = i * len(columns) + j, (len(transformer.degrees), len(rows), len(columns))

    def summed(vector: np.ndarray) -> np.ndarray:
        return np.reshape([np.bincount(cell, each) for each in vector.reshape(shape[0], -1)], shape)

    members = [np.flatnonzero(truth == position) for position in range(len(classes))]
    features_at = summed(np.ones(values.shape[1]))
    means = np.array([summed(values[each].mean(axis=0)) / features_at for each in members])
    points = ridge.embed(values, seed)
    typical = [
        each[((points[each] - points[each].mean(axis=0)) ** 2).sum(axis=1).argmin()] for each in members
    ]
    return Explanation(
        transformer.grid_,
        tuple(transformer.degrees),
        (rows, columns),
        classes,
        truth,
        means,
        summed(importance),
        _principal_plane(points),
        np.array(typical),
    )
