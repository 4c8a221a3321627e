"""Clusters of graphs by k-means, and whether there are gaps between them."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.special import bdtr
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score

from emp_core import progress
from emp_core.errors import InputError, check_whole
from emp_core.learn.embedding import most_typical

MOST = 8  # as many as there are colors to tell them apart
_FITTED, _SCORED = 5_000, 1_000  # graphs
_GAP_CHANCE = 0.01


@dataclass(frozen=True, eq=False)
class Clusters:
    """They are numbered from 0, the largest first."""

    labels: np.ndarray  # each graph's cluster
    typical: np.ndarray  # for each cluster, the graph nearest to its mean
    is_apart: np.ndarray  # for each cluster, whether a gap parts it from every other

    @property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.labels)

    @property
    def verdict(self) -> str:
        if self.is_apart.all():
            return f"Clear gaps part all {len(self.typical)} clusters."
        if not self.is_apart.any():
            return "No cluster stands clearly apart: they may only cut one cloud of graphs into pieces."
        apart = ", ".join(map(str, np.flatnonzero(self.is_apart)))
        return f"Clearly apart: cluster {apart}. The others may only cut one cloud of graphs into pieces."


def _has_gap(one: np.ndarray, other: np.ndarray) -> bool:
    """Whether, along the line through both means, clearly fewer graphs lie midway than at either mean.

    A silhouette cannot tell: the halves of an even spread along a line score as well as real clusters.
    """
    start, step = one.mean(axis=0), other.mean(axis=0) - one.mean(axis=0)
    along = (np.concatenate([one, other]) - start) @ step / (step @ step)
    first, midway, last = np.histogram(along, [-0.25, 0.25, 0.75, 1.25])[0].tolist()
    fewer = min(first, last)
    return 2 * midway < fewer and bool(bdtr(midway, midway + fewer, 0.5) < _GAP_CHANCE)


def find_clusters(points: np.ndarray, count: int | None = None, seed: int = 0) -> Clusters:
    """Without a `count`, it is the one from 2 to 8 with the best silhouette."""
    if count is not None:
        check_whole("The number of clusters", count, 2, MOST)
    points = (points / (np.abs(points).max() or 1)).round(5)  # equal graphs differ by rounding
    sample = points[np.random.default_rng(seed).permutation(len(points))[:_FITTED]]
    most = min(MOST, len(np.unique(sample, axis=0)), len(points) - 1)
    if most < (count or 2):
        raise InputError(f"There are too few different graphs for {count or 2} clusters.")

    def scored(count: int) -> tuple[float, KMeans]:
        progress.report(count / most, "Finding clusters")
        model = KMeans(count, n_init=4, random_state=seed).fit(sample)
        labels = model.labels_[:_SCORED]
        return silhouette_score(sample[:_SCORED], labels) if np.ptp(labels) else -1.0, model

    _, model = max(map(scored, [count] if count else range(2, most + 1)), key=lambda each: each[0])
    found = model.predict(points)
    labels = np.argsort(np.argsort(-np.bincount(found), kind="stable"))[found]
    members = [np.flatnonzero(labels == label) for label in range(labels.max() + 1)]
    is_apart = np.ones(len(members), bool)
    for one, other in combinations(range(len(members)), 2):
        is_apart[[one, other]] &= _has_gap(points[members[one]], points[members[other]])
    return Clusters(labels, np.array([most_typical(points, each) for each in members]), is_apart)
