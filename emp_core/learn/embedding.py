"""The map of a collection: principal components of the square roots of its features. No label is used."""

import numpy as np
from sklearn.utils.extmath import randomized_svd

from emp_core.learn.columns import signed_roots

COMPONENTS = 10  # two are drawn, and all serve to find clusters and typical graphs
_KEPT_VALUES, _LEAST_COLUMNS = 5_000_000, 500
_BLOCK = 1_000  # graphs
_FLAT = 1e-5  # of the first component; less is rounding, which must not be drawn as an axis


def kept_columns(n_graphs: int, n_features: int, seed: int) -> np.ndarray:
    """All, or for a large collection a sample: cells of a fine grid are so alike that distances stay."""
    most = max(_LEAST_COLUMNS, _KEPT_VALUES // n_graphs)
    return np.sort(np.random.default_rng(seed).permutation(n_features)[:most])


def centered_roots(features: np.ndarray) -> tuple[np.ndarray, float]:
    """In single precision, which is twice as quick, and the unit that keeps them within its range."""
    unit = float(np.sqrt(max(features.max(), -features.min()))) or 1.0
    points = np.empty(features.shape, np.float32)
    for start in range(0, len(points), _BLOCK):
        points[start : start + _BLOCK] = signed_roots(features[start : start + _BLOCK]) / unit
    points -= points.mean(axis=0, dtype=float).astype(np.float32)
    return points, unit


def principal_components(points: np.ndarray, seed: int) -> np.ndarray:
    """(graphs, COMPONENTS), of centered points."""
    _, strengths, axes = randomized_svd(points, min(COMPONENTS, *points.shape), random_state=seed)
    axes = axes[strengths > _FLAT * strengths[0]]
    return np.pad((points @ axes.T).astype(float), ((0, 0), (0, COMPONENTS - len(axes))))


def most_typical(points: np.ndarray, members: np.ndarray) -> int:
    """The member nearest to their mean."""
    own = points[members]
    return int(members[((own - own.mean(axis=0)) ** 2).sum(axis=1).argmin()])
