"""Lesson 8: the pair finder's quick score on a few graphs, against the accuracy on new ones."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from emp_core import progress
from emp_core.data.dataset import Dataset
from emp_core.data.graph import Graph
from emp_core.features.filling import fill
from emp_core.features.grid import Grid
from emp_core.features.surfaces import Surfaces
from emp_core.learn import ridge

NAMES = "abcdefghij"  # of the node functions
KNOWN, NEW = 40, 200  # graphs to choose on, and graphs to test the choice on
_NODES = 16
RESOLUTION = 5


class Score(NamedTuple):
    pair: tuple[str, str]
    known: float  # leave-one-out accuracy among the known graphs
    new: float  # of the model that they train, on the new graphs


def collection(signal: bool = False, draw: int = 0, functions: int = len(NAMES)) -> Dataset:
    """Rings with random node values, the known ones first. The two classes alternate, and mean nothing.

    With `signal`, b rises with a in one class and falls with it in the other. Neither says anything alone.
    """
    random, labels = np.random.default_rng(draw), np.arange(KNOWN + NEW) % 2
    values = random.normal(size=(len(labels), len(NAMES), _NODES))
    if signal:
        values[:, 1] = 0.6 * values[:, 1] + 0.8 * values[:, 0] * (2 * labels[:, None] - 1)
    edges = np.array([(0, _NODES - 1), *((node, node + 1) for node in range(_NODES - 1))], np.int32)
    on_nodes = (dict(zip(NAMES[:functions], each, strict=False)) for each in values)
    graphs = [Graph(range(_NODES), edges, each, point_columns=()) for each in on_nodes]  # no coordinates
    return Dataset(graphs, labels, name="Random rings")


def _score(data: Dataset, grid: Grid) -> tuple[float, float]:
    truth, known, new = np.asarray(data.labels), np.arange(KNOWN), np.arange(KNOWN, len(data))
    points = ridge.embed(fill(data, Surfaces(grid)).reshape(len(data), -1), seed=0)
    gram = points[known] @ points[known].T + ridge.PENALTY * np.eye(KNOWN)
    guesses = points[new] @ points[known].T @ np.linalg.solve(gram, truth[known] - 0.5) > 0
    left_out = ridge.leave_one_out(points, truth, [(known, new)]).accuracy[0]
    return float(left_out), float((guesses == truth[new]).mean())


def scores(signal: bool = False, draw: int = 0) -> list[Score]:
    """Of every pair's Betti grids."""
    data, pairs, found = collection(signal, draw), list(combinations(NAMES, 2)), []
    for done, pair in enumerate(pairs):
        with progress.stage(done / len(pairs), (done + 1) / len(pairs), "Scoring pairs"):
            grid = Grid.fit(data[:KNOWN], [f"node:{name}" for name in pair], RESOLUTION)
            found.append(Score(pair, *_score(data, grid)))
    return found


def leaderboard(found: list[Score], functions: int) -> tuple[Score, ...]:
    """The pairs among the first `functions` functions, best first by the known graphs alone."""
    tried = [score for score in found if set(score.pair) <= set(NAMES[:functions])]
    return tuple(sorted(tried, key=lambda score: -score.known))
