"""How far each graph lies from the graphs that are most like it, and in which feature."""

from typing import NamedTuple

import numpy as np

from emp_core import progress

PEERS = 10
CANDIDATES = 1_000  # graphs among which peers are sought, so that time grows only with the collection
_BLOCK = 256  # graphs


class Outliers(NamedTuple):
    """Each has a row for every graph."""

    peers: np.ndarray  # its nearest candidates
    scores: np.ndarray  # its mean distance to them, over the mean of that for all graphs
    columns: np.ndarray  # the feature in which it differs most from them


def find_outliers(points: np.ndarray, seed: int) -> Outliers:
    """`points` are centered, which keeps rounding from deciding who is near."""
    candidates = np.sort(np.random.default_rng(seed).permutation(len(points))[:CANDIDATES])
    among = points[candidates]
    squares, count = np.einsum("ij,ij->i", among, among), min(PEERS, len(points) // 2)
    peers, distances, columns = [], [], []
    for start in range(0, len(points), _BLOCK):
        progress.report(start / len(points), "Finding unusual graphs")
        block = points[start : start + _BLOCK]
        farness = squares - 2 * (block @ among.T)
        farness[np.arange(start, start + len(block))[:, None] == candidates] = np.inf
        nearest = np.argpartition(farness, count - 1, axis=1)[:, :count]
        gaps = among[nearest] - block[:, None]
        peers.append(candidates[nearest])
        distances.append(np.sqrt(np.einsum("ijk,ijk->ij", gaps, gaps)).mean(axis=1))
        columns.append(np.abs(gaps.sum(axis=1)).argmax(axis=1))
    scores = np.concatenate(distances).astype(float)
    return Outliers(np.concatenate(peers), scores / (scores.mean() or 1), np.concatenate(columns))
