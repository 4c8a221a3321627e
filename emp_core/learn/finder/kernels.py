"""How alike two graphs' features are. Everything is measured against landmarks, and no label is used."""

import numpy as np

from emp_core.learn.columns import signed_roots, spread_out

WIDTH = 1.5  # two graphs at the mean squared distance have the similarity exp(-1 / WIDTH)
COLUMNS = 1_000  # neighbors on a fine grid are so alike that these give nearly the same distances
_JITTER = 1e-4  # equal graphs make the landmarks' kernel singular
_ROWS = 128  # of a block that stays in the processor's cache


def _varying(features: np.ndarray, most: int) -> np.ndarray:
    return spread_out(np.flatnonzero((features != features[0]).any(axis=0)), most)


def _roots(features: np.ndarray, columns: np.ndarray, dtype: type = np.float32) -> np.ndarray:
    return signed_roots(features.take(columns, axis=1), dtype)


def _factors(features: np.ndarray, marks: np.ndarray, dtype: type) -> tuple[np.ndarray, np.ndarray]:
    """Two matrices whose product is minus the scaled squared distance from each graph to each landmark."""
    columns = _varying(marks, COLUMNS)
    known = _roots(marks, columns, dtype)
    center = known.mean(axis=0)
    known -= center
    points = known if features is marks else _roots(features, columns, dtype) - center
    squares, known_squares = (np.einsum("ij,ij->i", each, each) for each in (points, known))
    scale = 1 / (2 * WIDTH * float(known_squares.mean()) or 1.0)
    left = np.column_stack([points, squares, np.ones_like(squares)])
    right = np.column_stack([2 * scale * known, np.full_like(known_squares, -scale), -scale * known_squares])
    return left, right


def similarity(features: np.ndarray, marks: np.ndarray) -> np.ndarray:
    """(graphs, landmarks): a Gaussian of the distance between the features' square roots.

    In double precision, so that a graph's prediction does not depend on which others come with it.
    """
    left, right = _factors(features, marks, np.float64)
    exponents = left @ right.T
    return np.exp(exponents, out=exponents)


class KernelSum:
    """Adds up the similarities of a collection to some of its own graphs, given by ascending positions."""

    def __init__(self, n_graphs: int, landmarks: np.ndarray) -> None:
        self.landmarks = landmarks
        self._is_symmetric = len(landmarks) == n_graphs  # then half is enough
        self._total = np.zeros((n_graphs, len(landmarks)), np.float32)

    def add(self, features: np.ndarray) -> None:
        left, right = _factors(
            features, features if self._is_symmetric else features[self.landmarks], np.float32
        )
        for start in range(0, len(left), _ROWS):
            end = start + _ROWS if self._is_symmetric else len(right)
            block = left[start : start + _ROWS] @ right[:end].T
            self._total[start : start + _ROWS, :end] += np.exp(block, out=block)

    def total(self) -> np.ndarray:
        return np.tril(self._total) + np.tril(self._total, -1).T if self._is_symmetric else self._total


def coordinates(kernel: np.ndarray, landmarks: np.ndarray) -> np.ndarray:
    """Points whose inner products approximate a (graphs, landmarks) kernel, by Nyström's method."""
    root = np.linalg.cholesky(kernel[landmarks] + _JITTER * np.eye(len(landmarks)))
    return kernel @ np.linalg.inv(root).T


def embed(features: np.ndarray, landmarks: np.ndarray) -> np.ndarray:
    """The coordinates for one block of features. Its columns and its scale come from all graphs."""
    left, right = _factors(features, features, np.float32)
    return coordinates(np.exp(left @ right[landmarks].T), landmarks)


def byte_columns(features: np.ndarray, marks: np.ndarray, most: int) -> np.ndarray:
    """(columns, graphs): a few evenly spaced columns for the trees, with the landmarks' range as 0 to 255."""
    columns = _varying(marks, most)
    known = _roots(marks, columns, np.float64)
    span = np.maximum(np.ptp(known, axis=0), 1e-300)
    shares = np.clip(_roots(features, columns, np.float64) - known.min(axis=0), 0, span) / span
    return np.rint(255 * shares.T).astype(np.uint8)
