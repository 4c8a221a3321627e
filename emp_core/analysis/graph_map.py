"""A collection as a map: where each graph lies, which are unusual and why, and which are alike.

scikit-learn is imported only once a map is made, since every page imports this file through `plots`.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from emp_core import progress, text
from emp_core.analysis import spelling
from emp_core.analysis.collection import fitted_on, several
from emp_core.analysis.memory import Remembering, remembered
from emp_core.data.dataset import Dataset
from emp_core.errors import check_whole
from emp_core.features.filling import Features, fill
from emp_core.features.places import Places
from emp_core.functions.registry import parse

if TYPE_CHECKING:
    import pandas as pd

    from emp_core.features.transformer import GridTransformer
    from emp_core.learn.clusters import Clusters

_VALUES_AT_ONCE = 10_000_000
_SIZE_SPREAD = 0.05  # below it, sizes are all but equal
_FOLLOWS = 0.8  # Spearman's correlation from which an axis is said to follow the graphs' size


class Departure(NamedTuple):
    """One graph against its peers, as surfaces over `GraphMap.places`."""

    own: np.ndarray
    peers: np.ndarray  # their mean
    gaps: np.ndarray  # between square roots, as the map measures


def _kept_values(data: Dataset, features: Features, columns: np.ndarray, n_jobs: int | None) -> np.ndarray:
    """A few graphs at a time, since all features of a large collection would take gigabytes."""
    values = np.empty((len(data), len(columns)))
    size = max(1, _VALUES_AT_ONCE // math.prod(features.shape))
    for start in range(0, len(data), size):
        part = Dataset(data.graphs[start : start + size])
        with progress.stage(start / len(data), (start + len(part)) / len(data)):
            values[start : start + size] = fill(part, features, n_jobs).reshape(len(part), -1)[:, columns]
    return values


class GraphMap(Remembering):
    """The graphs, placed by PCA of the square roots of their features. No column of the table is used.

    `features` is a transformer of two functions, by default Betti numbers of the data's usual pair.
    `positions` is (graphs, 2), and `shares` says how much of the variance each axis shows. `unusualness` is
    each graph's mean distance to its `peers`, the 10 graphs most like it, where the collection's mean is 1.
    """

    def __init__(
        self,
        data: Iterable[Any],
        features: GridTransformer | None = None,
        seed: int = 0,
        n_jobs: int | None = -1,
    ) -> None:
        from emp_core.learn import embedding
        from emp_core.learn.outliers import find_outliers

        super().__init__()
        check_whole("seed", seed, 0, 2**32 - 1)
        self.data, self.seed = several(data, "A map"), seed
        with progress.stage(0.0, 0.3):
            self.features = fitted_on(self.data, features, n_jobs)
        self.places = Places(self.features.features_, self.features.family)
        columns = embedding.kept_columns(len(self.data), len(self.places.of_feature), seed)
        with progress.stage(0.3, 0.8):
            values = _kept_values(self.data, self.features.features_, columns, n_jobs)
        self._points, unit = embedding.centered_roots(values)
        self._unit = unit * math.sqrt(len(self.places.of_feature) / len(columns))
        self._components = self._unit * embedding.principal_components(self._points, seed)
        self.positions = self._components[:, :2]
        variance = self._unit**2 * float(np.einsum("ij,ij->", self._points, self._points, dtype=float))
        self.shares = (self.positions**2).sum(axis=0) / (variance or 1)

        with progress.stage(0.85, 1.0):
            self.peers, self.unusualness, odd = find_outliers(self._points, seed)
        self.order = np.argsort(-self.unusualness, kind="stable")  # the most unusual first
        self._odd_features, self._odd_values = columns[odd], values[np.arange(len(values)), odd]
        self._usual_values = values[self.peers, odd[:, None]].mean(axis=1)

    def __repr__(self) -> str:
        return f"GraphMap({self.data!r}, {' x '.join(self.places.grid.functions)})"

    @cached_property
    def notes(self) -> list[str]:
        """What could mislead a reader of this map."""
        from scipy.stats import spearmanr

        if not self.positions.any():
            return ["All graphs have the same features, so they lie on one point. Try another pair."]
        for noun, sizes in zip(("nodes", "edges"), self.data.sizes.T, strict=True):
            if len(sizes) >= 10 and sizes.std() > _SIZE_SPREAD * sizes.mean():
                strength = abs(spearmanr(sizes, self.positions[:, 0]).statistic)
                if strength >= _FOLLOWS:
                    return [f"Left to right mostly follows the number of {noun} (r = {strength:.2f})."]
        return []

    def odd_place(self, graph: Any) -> tuple[Any, ...]:
        """Where a graph, or each of an array, differs most from its peers: indices into a surface."""
        return np.unravel_index(self.places.of_feature[self._odd_features[graph]], self.places.shape)

    def reasons(self, graphs: np.ndarray) -> list[str]:
        """For each of these graphs, such as `H1 is 4, not 1.2, at Degree ≤ 3, Weight ≥ 0.5`."""
        own, peers = self._odd_values[graphs], self._usual_values[graphs]
        across, up = (
            [f"{function.condition} {each}" for each in spelling.briefly(function, axis)]
            for function, axis in zip(map(parse, self.places.grid.functions), self.places.axes, strict=True)
        )
        rows = zip(
            self.unusualness[graphs], own.tolist(), peers.tolist(), *self.odd_place(graphs), strict=True
        )
        return [
            f"{self.places.layer_names[layer]} is {text.number(value, 3)}, not {text.number(usual, 3)}, "
            f"at {across[i]}, {up[j]}".replace("<br>", " ")
            if score
            else "The same as its peers"
            for score, value, usual, layer, i, j in rows
        ]

    @property
    def table(self) -> pd.DataFrame:
        """A row for each graph, indexed by its number, with the most unusual first."""
        import pandas as pd

        columns = {"unusualness": self.unusualness[self.order], "differs most": self.reasons(self.order)}
        columns |= dict(zip(("nodes", "edges"), self.data.sizes[self.order].T, strict=True))
        columns |= dict(zip(("map x", "map y"), self.positions[self.order].T, strict=True))
        return pd.DataFrame(columns, pd.Index(self.order, name="graph"))

    def _check(self, graph: int) -> None:
        check_whole("graph", graph, 0, len(self.data) - 1)

    @remembered
    def departure(self, graph: int) -> Departure:
        """The cells that make a graph unusual."""
        from emp_core.learn.columns import signed_roots

        self._check(graph)
        graphs = Dataset(self.data[int(each)] for each in (graph, *self.peers[graph]))
        values = fill(graphs, self.features.features_).reshape(len(graphs), -1)
        gaps = signed_roots(values[0]) - signed_roots(values[1:]).mean(axis=0)
        return Departure(*map(self.places.mean, (values[0], values[1:].mean(axis=0), gaps)))

    def neighbors(self, graph: int, count: int = 10) -> tuple[np.ndarray, np.ndarray]:
        """The graphs most like this one, nearest first, and the distances between their features' roots."""
        self._check(graph)
        check_whole("count", count, 1, 2**31)
        distances = self._distances_from(graph)
        nearest = np.argsort(distances, kind="stable")
        nearest = nearest[nearest != graph][:count]
        return nearest, distances[nearest]

    @remembered
    def _distances_from(self, graph: int) -> np.ndarray:
        gaps = self._points - self._points[graph]
        return self._unit * np.sqrt(np.einsum("ij,ij->i", gaps, gaps).astype(float))

    def clusters(self, count: int | None = None) -> Clusters:
        """By k-means on the ten first components. Without a `count`, the best of 2 to 8."""
        return self._clusters(count)

    @remembered
    def _clusters(self, count: int | None) -> Clusters:
        from emp_core.learn.clusters import find_clusters

        return find_clusters(self._components, count, self.seed)
