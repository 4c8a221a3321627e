"""The model's extremely randomized trees, with predictions for the inner folds that cost no extra tree."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from emp_core import progress
from emp_core.learn.finder.growing import COLUMN, LEAF, LEFT, THRESHOLD, grow
from emp_core.learn.finder.outputs import spreads
from emp_core.learn.finder.training_sets import TrainingSet
from emp_core.learn.forest import Trees

_MOST_LEAVES = 1_000  # in a tree: larger collections get larger leaves
_WORTH_KEEPING = 0.75  # of the training set, that an inner fold's trees must have seen to join the forest


class Tree(NamedTuple):
    nodes: np.ndarray
    means: np.ndarray


def joined(forests: Sequence[Sequence[Tree]], n_columns: Sequence[int]) -> Trees:
    """One forest, on the given forests' columns side by side."""
    trees = [tree for forest in forests for tree in forest]
    sizes = [len(tree.nodes) for tree in trees]
    roots = np.cumsum([0, *sizes[:-1]], dtype=np.int32)
    first_columns = np.repeat(np.cumsum([0, *n_columns[:-1]]), [len(forest) for forest in forests])
    nodes, means = (np.concatenate(each) for each in zip(*trees, strict=True))
    is_leaf = nodes[:, COLUMN] == LEAF
    children = ((nodes[:, LEFT] + np.repeat(roots, sizes))[:, None] + [0, 1]).astype(np.int32)
    children[is_leaf, 0], children[is_leaf, 1] = LEAF, np.arange(is_leaf.sum())
    columns = np.where(is_leaf, 0, nodes[:, COLUMN] + np.repeat(first_columns, sizes)).astype(np.int32)
    return Trees(roots, children, columns, nodes[:, THRESHOLD].astype(float), means[is_leaf].astype(float))


class Forest(NamedTuple):
    trees: list[Tree]
    inner: np.ndarray  # estimates for the training set's `scored` graphs, by trees that never saw them
    held_out: np.ndarray


def grow_forest(
    columns: np.ndarray, outputs: np.ndarray, own: TrainingSet, count: int, rng: np.random.Generator
) -> Forest:
    """About `count` trees on (columns, graphs) bytes. The inner folds share them out."""
    scale = spreads(outputs[own.train])
    scaled = np.ascontiguousarray((outputs / scale).T)
    tries, least = math.ceil(math.sqrt(len(columns))), math.ceil(len(own.train) / (2 * _MOST_LEAVES))

    def grown(train: np.ndarray, count: int) -> list[Tree]:
        trees, rows = [], train.astype(np.uint32)
        for seed in rng.integers(2**31, size=count).tolist():
            progress.report(0.0)
            nodes, means = grow(columns, scaled, rows, tries, least, seed)
            trees.append(Tree(nodes, means * scale))
        return trees

    def estimates(trees: list[Tree], rows: np.ndarray) -> np.ndarray:
        return joined([trees], [len(columns)]).predict(columns[:, rows].T)

    kept, inner = [], []
    for train, test in own.inner:
        trees = grown(train, math.ceil(count / len(own.inner)))
        inner.append(estimates(trees, test))
        if len(train) >= _WORTH_KEEPING * len(own.train):
            kept += trees
    kept += grown(own.train, max(count - len(kept), 0))
    return Forest(kept, np.concatenate(inner), estimates(kept, own.test))
