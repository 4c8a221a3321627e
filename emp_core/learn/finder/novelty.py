"""A measure of a pair that needs no labels: how much of its module neither function shows alone."""

from typing import NamedTuple

import numpy as np
from scipy.stats import rankdata

from emp_core.data.dataset import Dataset
from emp_core.functions import ties
from emp_core.functions.registry import parse
from emp_core.learn.columns import spread_out
from emp_core.learn.finder.candidates import Candidate
from emp_core.learn.finder.describing import Describer
from emp_core.topology.grading import graded

_SAMPLE = 20_000  # cells, for a correlation


class Novelty(NamedTuple):
    shares: np.ndarray  # one per graph
    correlation: float


def unseen_share(betti: np.ndarray) -> np.ndarray:
    """From (graphs, degrees, rows, columns) Betti numbers, a share from 0 to 1 for each graph.

    At a cell, each function alone shows the Betti number at the end of that row or column. What is new is
    how far the cell's own number lies outside the range of those two, relative to the largest of the
    three. H0 and H1 count equally, but as at least one class per cell, or a single short cycle would score
    in full. A function paired with itself, or with a constant, gets 0.
    """
    first, second = betti[..., -1:], betti[..., -1:, :]
    low, high = np.minimum(first, second), np.maximum(first, second)
    outside = np.abs(betti - np.clip(betti, low, high)).sum(axis=(2, 3))
    whole = np.maximum(betti, high).sum(axis=(2, 3))
    return (outside / np.maximum(whole, betti[0, 0].size)).mean(axis=1)


def _correlation(data: Dataset, names: tuple[str, ...]) -> float:
    """Spearman's, of the two grades: on the nodes for two node functions, and otherwise on the edges."""
    functions = [parse(name) for name in names]
    if any(each.counts_neighbors for each in functions):  # a node has no one value of it
        return np.nan
    cells, _ = graded(data, functions, cliques=False)
    grades = cells.grades[0] if {each.domain for each in functions} == {"node"} else cells.grades[1]
    columns = spread_out(grades, _SAMPLE).T
    ranks = [
        rankdata(ties.merge_ties(each, function.tolerance(each)))
        for function, each in zip(functions, columns, strict=True)
    ]
    return float(np.corrcoef(ranks)[0, 1]) if all(len(each) and np.ptp(each) for each in ranks) else np.nan


def novelty(describer: Describer, candidate: Candidate) -> Novelty:
    data = describer.data
    betti = candidate.transformer().set_params(flatten=False).fit_transform(data)
    return Novelty(unseen_share(betti), _correlation(data, candidate.functions))
