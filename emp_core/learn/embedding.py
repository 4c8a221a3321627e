"""Coordinates in which graphs with similar features lie close. No label is used."""

import numpy as np

from emp_core.learn.columns import spread_out

LANDMARKS = 128
COLUMNS = 1_000  # neighbors on a fine grid are so alike that these give nearly the same distances
_JITTER = 1e-4  # equal graphs make the landmarks' kernel singular


def roots(features: np.ndarray) -> np.ndarray:
    """Square roots keep the largest graphs' counts from drowning out the rest."""
    sizes = np.abs(features)
    return np.copysign(np.sqrt(sizes, out=sizes), features, out=sizes)


def embed(features: np.ndarray, seed: int) -> np.ndarray:
    """Centered coordinates whose inner products approximate exp(-distance), by Nyström's method."""
    varying = np.flatnonzero((features != features[0]).any(axis=0))
    points = roots(features.take(spread_out(varying, COLUMNS), axis=1).astype(float, copy=False))
    if points.size == 0:
        return np.zeros((len(features), 1))
    points -= points.mean(axis=0)
    squares = np.einsum("ij,ij->i", points, points)
    marks = np.random.default_rng(seed).permutation(len(points))[:LANDMARKS]
    distances = np.maximum(squares[:, None] + squares[marks] - 2 * (points @ points[marks].T), 0)
    kernel = np.exp(-np.sqrt(distances / (2 * squares.mean() or 1.0)))
    root = np.linalg.cholesky(kernel[marks] + _JITTER * np.eye(len(marks)))
    return (kernel - kernel.mean(axis=0)) @ np.linalg.inv(root).T


def principal_components(points: np.ndarray, count: int) -> np.ndarray:
    """(graphs, count), from what `embed` gives. Each points to the side of its farthest graph."""
    axes = np.linalg.eigh(points.T @ points)[1][:, ::-1][:, :count]
    components = np.pad(points @ axes, ((0, 0), (0, count - axes.shape[1])))
    components[:, np.ptp(components, axis=0) < 1e-6] = 0  # or rounding would be drawn as an axis
    return components * np.sign(components[np.abs(components).argmax(axis=0), range(count)])


def most_typical(points: np.ndarray, members: np.ndarray) -> int:
    """The member nearest to their mean."""
    own = points[members]
    return int(members[((own - own.mean(axis=0)) ** 2).sum(axis=1).argmin()])
