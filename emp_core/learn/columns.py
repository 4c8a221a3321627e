"""Two small transformers that stand beside EMP and GRIL in a pipeline."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from emp_core.data.dataset import as_dataset
from emp_core.errors import InputError

CONSTANT = -1


def originals(features: np.ndarray) -> np.ndarray:
    """For each column, the first column that equals it, or `CONSTANT`."""
    found = np.full(features.shape[1], CONSTANT)
    first: dict[bytes, int] = {}
    varying = np.flatnonzero((features != features[:1]).any(axis=0))
    for column, values in zip(varying.tolist(), features.T[varying], strict=True):
        found[column] = first.setdefault(values.tobytes(), column)
    return found


def spread_out(items: np.ndarray, most: int | None) -> np.ndarray:
    """At most `most` of the items, evenly spaced."""
    return items if most is None or len(items) <= most else items[np.arange(most) * len(items) // most]


def signed_roots(features: np.ndarray, dtype: type = np.float64) -> np.ndarray:
    """Square roots keep the largest graphs' counts from drowning out the rest."""
    roots = np.sqrt(np.abs(features), dtype=dtype)
    return np.negative(roots, out=roots, where=features < 0) if features.min(initial=0) < 0 else roots


def dense(features: Any) -> np.ndarray:
    return np.asarray(features.toarray() if hasattr(features, "toarray") else features)


class DistinctColumns(TransformerMixin, BaseEstimator):
    """Drop the columns that are constant on the training graphs, and the copies of earlier ones.

    Neighboring cells of a fine grid often hold the same subcomplex in every graph. With `most`, only that
    many evenly spaced columns stay, and the `last` ones. One always stays, so that a model can be fitted.
    """

    def __init__(self, most: int | None = None, last: int = 0) -> None:
        self.most = most
        self.last = last

    def fit(self, X: Any, y: Any = None) -> Self:
        self.originals_ = originals(dense(X))
        self.n_features_in_ = len(self.originals_)
        distinct = np.flatnonzero(self.originals_ == np.arange(len(self.originals_)))
        wanted = np.intersect1d(distinct, self.originals_[::-1][: self.last])
        self.kept_ = (
            np.union1d(spread_out(distinct, self.most), wanted) if len(distinct) else np.zeros(1, int)
        )
        return self

    def transform(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        features = dense(X)
        if features.shape[1:] != (self.n_features_in_,):
            raise InputError(
                f"DistinctColumns was fitted on {self.n_features_in_:,} columns, and these features have "
                f"the shape {features.shape}. Make them with the same fitted transformer."
            )
        return features[:, self.kept_]

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        check_is_fitted(self)
        names = [f"x{i}" for i in range(len(self.originals_))] if input_features is None else input_features
        return np.asarray(names, dtype=object)[self.kept_]


class GraphSizes(TransformerMixin, BaseEstimator):
    """Each graph's numbers of nodes and edges."""

    def fit(self, X: Iterable[Any], y: Any = None) -> Self:
        self.fitted_ = True
        return self

    def transform(self, X: Iterable[Any]) -> np.ndarray:
        return as_dataset(X).sizes.astype(float)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        return np.array(["nodes", "edges"], dtype=object)
