"""What the transformers share: a fitted grid, and features filled in chunk by chunk."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from emp_core import progress
from emp_core.data.dataset import as_dataset
from emp_core.features.filling import Features, fill
from emp_core.features.grid import Grid, Thresholds
from emp_core.functions.registry import Named


class GridTransformer(TransformerMixin, BaseEstimator, ABC):
    functions: Sequence[Named]
    degrees: Sequence[int]
    resolution: int | Sequence[int]
    thresholds: Thresholds
    scale: str
    cliques: bool
    flatten: bool
    n_jobs: int | None

    @property
    @abstractmethod
    def family(self) -> str:
        """Its name in `FAMILIES`."""

    @abstractmethod
    def _features(self, grid: Grid) -> Features:
        """What to compute for each graph on this grid."""

    def fit(self, X: Iterable[Any], y: Any = None) -> Self:
        """Fit the thresholds on the graphs `X`. Labels are never looked at."""
        return self.use_grid(
            Grid.fit(X, self.functions, self.resolution, self.thresholds, self.scale, self.n_jobs)
        )

    def use_grid(self, grid: Grid) -> Self:
        """Take thresholds that were fitted before, in place of `fit`."""
        self.features_ = self._features(grid)
        self.grid_ = grid
        return self

    def transform(self, X: Iterable[Any]) -> np.ndarray:
        check_is_fitted(self)
        return self._transform(X)

    def _transform(self, X: Iterable[Any]) -> np.ndarray:
        """`set_output` wraps `transform`, and would give a frame made there the index of a Dataset."""
        features = fill(as_dataset(X), self.features_, self.n_jobs)
        return features.reshape(len(features), math.prod(self.features_.shape)) if self.flatten else features

    def fit_transform(self, X: Iterable[Any], y: Any = None) -> np.ndarray:
        data = as_dataset(X)
        with progress.stage(0.0, 0.5):
            self.fit(data)
        with progress.stage(0.5, 1.0):
            return self._transform(data)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """One name per flattened feature, with its degree and its place on the grid."""
        check_is_fitted(self)
        return np.array(self.features_.names(), dtype=object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        return tags
