"""From a table of features to predictions: a forest or a linear model, as plain arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.base import clone
from sklearn.linear_model import Ridge, RidgeCV
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

from emp_core import progress
from emp_core.errors import InputError
from emp_core.learn import forest
from emp_core.learn.folds import Split
from emp_core.learn.models import is_linear
from emp_core.learn.plain import Arrays, array
from emp_core.learn.task import Task

_JOINT_LEAF = 3  # graphs: with many targets, hardly any two agree on all


@dataclass(frozen=True, eq=False)
class Linear:
    weights: np.ndarray  # (columns, width)
    offsets: np.ndarray

    @property
    def width(self) -> int:
        return len(self.offsets)

    def predict(self, features: np.ndarray) -> np.ndarray:
        return features @ self.weights + self.offsets

    def to_plain(self) -> Arrays:
        return dict(vars(self))

    @classmethod
    def from_plain(cls, arrays: Mapping[str, np.ndarray], n_columns: int, width: int) -> Self:
        return cls(array(arrays, "weights", "f", (n_columns, width)), array(arrays, "offsets", "f", (width,)))


Head = forest.Trees | Linear
HEADS: dict[str, type[Head]] = {"forest": forest.Trees, "linear": Linear}


def _penalty_by_folds(
    features: np.ndarray, outputs: np.ndarray, penalties: tuple[float, ...], folds: Sequence[Split]
) -> float:
    """Leaving out one scan of a subject would favor a penalty so low that the model learns the subjects."""
    each_penalty = Ridge(np.repeat(penalties, outputs.shape[1]), solver="svd")
    tiled, errors = np.tile(outputs, len(penalties)), np.zeros(len(penalties))
    for train, test in folds:
        progress.report(0.0)
        misses = each_penalty.fit(features[train], tiled[train]).predict(features[test]) - tiled[test]
        errors += (misses**2).sum(axis=0).reshape(len(penalties), -1).sum(axis=1)
    return penalties[errors.argmin()]


def _among(rows: np.ndarray, folds: Sequence[Split]) -> list[Split]:
    """The folds as positions in `rows`, without those that this leaves empty."""
    found = [
        (np.flatnonzero(np.isin(rows, train)), np.flatnonzero(np.isin(rows, test))) for train, test in folds
    ]
    return [(train, test) for train, test in found if len(train) and len(test)]


def _ridge(
    features: np.ndarray, outputs: np.ndarray, penalties: tuple[float, ...], inner: Sequence[Split]
) -> Linear:
    """Ridge regression on standardized columns, with the scaling folded into its weights."""
    if not np.isfinite(features).all():
        raise InputError("The linear model cannot take missing or infinite features. Use the forest.")
    if len(features) < 2:
        return Linear(np.zeros((features.shape[1], outputs.shape[1])), outputs[0])
    scaler = StandardScaler()
    scaled = scaler.fit_transform(features.astype(float))
    ridge = Ridge(_penalty_by_folds(scaled, outputs, penalties, inner)) if inner else RidgeCV(penalties)
    ridge.fit(scaled, outputs)
    weights = np.atleast_2d(ridge.coef_).T / scaler.scale_[:, None]
    return Linear(weights, ridge.intercept_ - scaler.mean_ @ weights)


def fit_heads(
    pipeline: Pipeline, features: np.ndarray, task: Task, rows: np.ndarray, inner: Sequence[Split]
) -> tuple[np.ndarray, list[Head]]:
    """The pipeline's steps after the features: the columns that it keeps, and the models on those.

    Each target has a model, but several targets of classes share one forest. A linear model chooses its
    penalty on the `inner` folds, and without any by leaving one graph out.
    """
    kept, model = clone(pipeline["distinct"]).fit(features).kept_, pipeline["model"]
    features, outputs = features[:, kept], task.outputs[rows]
    if is_linear(pipeline):
        return kept, [
            _ridge(features[has], outputs[has, block], model.alphas, _among(rows[has], inner))
            for _, block, has, _ in task.known(rows)
        ]
    settings = {"trees": model.n_estimators, "seed": model.random_state, "max_features": model.max_features}
    if task.is_classes and len(task.targets) > 1:
        # A target's first class follows from its others.
        guides = np.delete(np.arange(outputs.shape[1]), [block.start for block in task.blocks])
        return kept, [
            forest.grow_jointly(features, outputs, guides, min_samples_leaf=_JOINT_LEAF, **settings)
        ]
    heads: list[Head] = []
    for done, (target, _, has, truth) in enumerate(task.known(rows)):
        with progress.stage(done / len(task.targets), (done + 1) / len(task.targets)):
            own = features if has.all() else features[has]
            heads.append(forest.grow(own, truth, target.width if task.is_classes else None, **settings))
    return kept, heads


def predict(heads: list[Head], features: np.ndarray) -> np.ndarray:
    return np.hstack([head.predict(features) for head in heads])
