"""From a table of features to predictions: a forest or a linear model, as plain arrays."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.base import clone
from sklearn.linear_model import RidgeCV
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

from emp_core import progress
from emp_core.errors import InputError
from emp_core.learn import forest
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


def _ridge(features: np.ndarray, outputs: np.ndarray, penalties: tuple[float, ...]) -> Linear:
    """Ridge regression on standardized columns, with the scaling folded into its weights."""
    if not np.isfinite(features).all():
        raise InputError("The linear model cannot take missing or infinite features. Use the forest.")
    if len(features) < 2:
        return Linear(np.zeros((features.shape[1], outputs.shape[1])), outputs[0])
    scaler = StandardScaler()
    ridge = RidgeCV(alphas=penalties).fit(scaler.fit_transform(features.astype(float)), outputs)
    weights = np.atleast_2d(ridge.coef_).T / scaler.scale_[:, None]
    return Linear(weights, ridge.intercept_ - scaler.mean_ @ weights)


def fit_heads(
    pipeline: Pipeline, features: np.ndarray, task: Task, rows: np.ndarray
) -> tuple[np.ndarray, list[Head]]:
    """The pipeline's steps after the features: the columns that it keeps, and the models on those.

    Each target has a model, but several targets of classes share one forest.
    """
    kept, model = clone(pipeline["distinct"]).fit(features).kept_, pipeline["model"]
    features, outputs = features[:, kept], task.outputs[rows]
    if hasattr(model, "alphas"):
        return kept, [
            _ridge(features[has], outputs[has, block], model.alphas) for _, block, has, _ in task.known(rows)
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
