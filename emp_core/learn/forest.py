"""Forests as plain arrays. scikit-learn grows the trees, and plays no part in a prediction.

The trees are grown one by one, from the seeds that scikit-learn's own forest would give them. That forest
cannot be stopped halfway, and resets the process's warning filters for each tree, which is not thread-safe.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from emp_core import progress
from emp_core.jit import kernel
from emp_core.learn.plain import Arrays, array, positions, require

LEAF = -1
_LOWEST = float(np.finfo(np.float32).min)


def _single(features: np.ndarray, order: Any) -> np.ndarray:
    """Trees work in single precision. A missing value counts as the lowest."""
    features = np.asarray(features, np.float32, order=order)
    return features if np.isfinite(features).all() else np.nan_to_num(features, nan=_LOWEST)


@kernel
def _add_leaves(
    features: np.ndarray,
    roots: np.ndarray,
    children: np.ndarray,
    columns: np.ndarray,
    thresholds: np.ndarray,
    values: np.ndarray,
    out: np.ndarray,
) -> None:
    for root in roots:
        for row in range(len(features)):
            node = root
            while children[node, 0] != LEAF:
                side = 0 if features[row, columns[node]] <= thresholds[node] else 1
                node = children[node, side]
            for output in range(values.shape[1]):
                out[row, output] += values[children[node, 1], output]


@dataclass(frozen=True, eq=False)
class Trees:
    """The nodes of all trees, end to end. A child comes after its parent."""

    roots: np.ndarray
    children: np.ndarray  # (nodes, 2): left and right. For a leaf, LEAF and its row of `values`.
    columns: np.ndarray
    thresholds: np.ndarray  # a value at or below it goes left
    values: np.ndarray  # (leaves, width)

    @property
    def width(self) -> int:
        return self.values.shape[1]

    def predict(self, features: np.ndarray) -> np.ndarray:
        """The mean over the trees."""
        out = np.zeros((len(features), self.width))
        arrays = (self.roots, self.children, self.columns, self.thresholds, self.values)
        _add_leaves(_single(features, "C"), *arrays, out)
        return out / len(self.roots)

    def to_plain(self) -> Arrays:
        return dict(vars(self))

    @classmethod
    def from_plain(cls, arrays: Mapping[str, np.ndarray], n_columns: int, width: int) -> Self:
        columns = positions(arrays, "columns", n_columns)
        count = len(columns)
        roots, children = positions(arrays, "roots", count), array(arrays, "children", "i", (count, 2))
        thresholds, values = (
            array(arrays, "thresholds", "f", (count,)),
            array(arrays, "values", "f", (None, width)),
        )
        require(len(roots) and roots[0] == 0 and (np.diff(roots) > 0).all(), "The trees overlap.")
        ends = np.append(roots[1:], count)
        nodes, ends = np.arange(count)[:, None], np.repeat(ends, ends - roots)[:, None]
        leads_down = ((children > nodes) & (children < ends)).all(axis=1)
        has_value = (children[:, 1] >= 0) & (children[:, 1] < len(values))
        require(np.where(children[:, 0] == LEAF, has_value, leads_down).all(), "A tree is not a tree.")
        roots, children, columns = (
            np.ascontiguousarray(each, np.int32) for each in (roots, children, columns)
        )
        return cls(roots, children, columns, thresholds.astype(float), values.astype(float, order="C"))


def _joined(grown: list[Any], values: np.ndarray) -> Trees:
    sizes = [tree.tree_.node_count for tree in grown]
    roots = np.cumsum([0, *sizes[:-1]], dtype=np.int32)
    left, right, columns, thresholds = (
        np.concatenate([getattr(tree.tree_, name) for tree in grown])
        for name in ("children_left", "children_right", "feature", "threshold")
    )
    is_leaf = left == LEAF
    children = (np.column_stack([left, right]) + np.repeat(roots, sizes)[:, None]).astype(np.int32)
    children[is_leaf, 0], children[is_leaf, 1] = LEAF, np.arange(is_leaf.sum())
    return Trees(roots, children, np.where(is_leaf, 0, columns).astype(np.int32), thresholds, values)


def grow_trees(
    features: np.ndarray,
    truth: np.ndarray,
    n_classes: int | None,
    trees: int,
    seed: int,
    extra: bool = False,
    **settings: Any,
) -> list[Any]:
    """The fitted trees of a random forest, or with `extra` of extremely randomized trees."""
    from sklearn import config_context
    from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

    kind = DecisionTreeRegressor if n_classes is None else DecisionTreeClassifier
    truth = truth if n_classes is None else truth.astype(int)
    settings = {"max_features": "sqrt", "splitter": "random" if extra else "best"} | settings
    features, count, grown = _single(features, "F"), len(features), []
    rng = np.random.RandomState(seed)
    seeds = [rng.randint(np.iinfo(np.int32).max) for _ in range(trees)]
    with config_context(skip_parameter_validation=True, assume_finite=True):
        for done, own_seed in enumerate(seeds):
            progress.report(done / trees)
            rng.seed(own_seed)
            draws = None if extra else np.bincount(rng.randint(0, count, count), minlength=count)
            rng.seed(own_seed)
            tree = kind(random_state=rng, **settings)
            grown.append(tree.fit(features, truth, sample_weight=draws, check_input=False))
    return grown


def grow(
    features: np.ndarray,
    truth: np.ndarray,
    n_classes: int | None,
    trees: int,
    seed: int,
    extra: bool = False,
    **settings: Any,
) -> Trees:
    """A forest on class positions, or without `n_classes` on one or several columns of numbers.

    `settings` go to scikit-learn's trees.
    """
    grown = grow_trees(features, truth, n_classes, trees, seed, extra, **settings)
    values = np.concatenate([tree.tree_.value[tree.tree_.children_left == LEAF] for tree in grown])
    values = values.reshape(len(values), -1)
    if n_classes is not None:  # a class that these graphs lack gets a column of zeros
        values = values @ np.eye(n_classes)[np.unique(truth).astype(int)]
    return _joined(grown, values)


@kernel
def _fill_gaps(children: np.ndarray, sums: np.ndarray, counts: np.ndarray) -> None:
    """From the leaves' sums of known values to their means. A leaf with none takes its nearest ancestor's."""
    for node in range(len(children) - 1, -1, -1):
        left, right = children[node]
        for output in range(sums.shape[1] if left != LEAF else 0):
            sums[node, output] = sums[left, output] + sums[right, output]
            counts[node, output] = counts[left, output] + counts[right, output]
    for node in range(len(children)):
        for output in range(sums.shape[1]):
            if counts[node, output] > 0:
                sums[node, output] /= counts[node, output]
            for side in range(2 if children[node, 0] != LEAF else 0):
                if counts[children[node, side], output] == 0:
                    sums[children[node, side], output] = sums[node, output]


def grow_jointly(
    features: np.ndarray, outputs: np.ndarray, guides: np.ndarray, trees: int, seed: int, **settings: Any
) -> Trees:
    """One forest for several outputs with gaps. Its splits follow the columns `guides` of the outputs.

    Related targets then share their evidence, and a dozen take little longer than one.
    """
    features, known = _single(features, "F"), ~np.isnan(outputs)
    filled = np.where(known, outputs, np.nanmean(outputs, axis=0))
    grown = grow_trees(features, filled[:, guides], None, trees, seed, **settings)
    values, both = [], np.hstack([np.where(known, outputs, 0.0), known])
    for fitted in grown:
        leaves, tree = fitted.apply(features, check_input=False), fitted.tree_
        sums, counts = np.hsplit(
            np.column_stack([np.bincount(leaves, c, tree.node_count) for c in both.T]), 2
        )
        sums, counts = sums.copy(), counts.copy()
        _fill_gaps(np.column_stack([tree.children_left, tree.children_right]), sums, counts)
        values.append(sums[tree.children_left == LEAF])
    return _joined(grown, np.concatenate(values))
