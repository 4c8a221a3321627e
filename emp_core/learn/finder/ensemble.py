"""The model over all pairs: a kernel of all of them, a kernel of the leaders, and trees, weighted."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.optimize import nnls

from emp_core import progress
from emp_core.learn.finder import kernels
from emp_core.learn.finder.candidates import Candidate
from emp_core.learn.finder.describing import Describer, Workshop
from emp_core.learn.finder.outputs import known_mean, spreads
from emp_core.learn.finder.regression import FoldedRidge, kernel_ridge
from emp_core.learn.finder.training_sets import TrainingSet
from emp_core.learn.finder.trees import Forest, grow_forest

BETTI, COUNTS = 0, 1
LEADERS = 20  # pairs in the leaders' kernel
REFINED_WEIGHT = 4  # of the best pair, refined, in that kernel. Another leader's Betti numbers have 1.
TREE_COLUMNS = 6_000
PENALTIES = (0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0)
KERNEL_ENTRIES = 10_000_000  # past this, only some of the graphs are landmarks
_FEWEST_LANDMARKS = 300
_INNER_LANDMARKS = 256  # enough to choose a penalty and weights
_EVEN_WEIGHTS = 30  # the pull toward equal weights, as in so many graphs
_TREES_TIMES_GRAPHS = 600_000  # a large collection gets fewer trees
_FEWEST_TREES = 60
_CHUNKS = 8  # fixed, so that sums round alike on any number of workers


class Choice(NamedTuple):
    """What one training set chose."""

    leaders: list[Candidate]
    best: Candidate  # refined
    alone: Candidate | None = None  # the best single function, refined


@dataclass(frozen=True, eq=False)
class AllPairs:
    """What all training sets share. It holds no label. The lists are indexed by BETTI and COUNTS."""

    landmarks: np.ndarray
    kernels: list[np.ndarray]  # (graphs, landmarks): the mean over the pairs
    columns: list[np.ndarray]  # (columns, graphs), for the trees


def columns_per_block(n_pairs: int) -> int:
    return math.ceil(TREE_COLUMNS / (2 * n_pairs))


def _sum_over(
    describer: Describer, pairs: Sequence[Candidate], landmarks: np.ndarray, most_columns: int
) -> tuple[list[np.ndarray], list[list[np.ndarray]]]:
    """The pairs' summed kernels, and each pair's columns for the trees."""
    sums = [kernels.KernelSum(len(describer.data), landmarks) for _ in (BETTI, COUNTS)]
    columns: list[list[np.ndarray]] = [[], []]
    for done, pair in enumerate(pairs):
        with progress.stage(done / len(pairs), (done + 1) / len(pairs)):
            blocks = describer.betti_and_counts(pair)
        for kind, features in enumerate(blocks):
            sums[kind].add(features)
            if most_columns:
                columns[kind].append(kernels.byte_columns(features, features[landmarks], most_columns))
    return [each.total() for each in sums], columns


def all_pairs(workshop: Workshop, pairs: Sequence[Candidate], rows: np.ndarray, seed: int) -> AllPairs:
    """The landmarks are `rows`, or in a large collection a sample of them."""
    n_graphs = len(workshop.data)
    most = max(_FEWEST_LANDMARKS, KERNEL_ENTRIES // n_graphs)
    landmarks = np.sort(np.random.default_rng(seed).permutation(rows)[:most])
    chunks = [pairs[first::_CHUNKS] for first in range(min(_CHUNKS, len(pairs)))]
    tasks = [(chunk, (chunk, landmarks, columns_per_block(len(pairs)))) for chunk in chunks]
    means = [np.zeros((n_graphs, len(landmarks)), np.float32) for _ in (BETTI, COUNTS)]
    columns = [[np.empty(0)] * len(pairs) for _ in (BETTI, COUNTS)]
    for first, (sums, own) in enumerate(workshop.run(_sum_over, tasks, "Combining all pairs")):
        for kind in (BETTI, COUNTS):
            means[kind] += sums[kind] / len(pairs)
            columns[kind][first::_CHUNKS] = own[kind]
    return AllPairs(landmarks, means, [np.concatenate(each) for each in columns])


class Ridge(NamedTuple):
    weights: np.ndarray  # (landmarks, outputs)
    inner: np.ndarray  # estimates for the training set's `scored` graphs, from its inner folds
    held_out: np.ndarray


class Blend(NamedTuple):
    """A weighted mean of the two kernels' regressions and the forests' mean."""

    shares: np.ndarray
    ridges: tuple[Ridge, Ridge]  # of all pairs, and of the leaders
    forests: Sequence[Forest]

    @property
    def held_out(self) -> np.ndarray:
        of_trees = np.mean([forest.held_out for forest in self.forests], axis=0)
        return np.tensordot(self.shares, [*(ridge.held_out for ridge in self.ridges), of_trees], 1)


class Learner:
    """Fits on one training set. It is given no output outside that set."""

    def __init__(self, shared: AllPairs, outputs: np.ndarray, own: TrainingSet, seed: int) -> None:
        self.shared, self.own, self.rng = shared, own, np.random.default_rng(seed)
        self.outputs = np.full_like(outputs, np.nan)
        self.outputs[own.train] = outputs[own.train]
        self.mean, self.spreads = known_mean(self.outputs), spreads(self.outputs)
        self.folded = FoldedRidge(self.outputs, [own.inner])
        self.few = np.sort(self.rng.permutation(len(shared.landmarks))[:_INNER_LANDMARKS])

    def _errors(self, inner: Sequence[np.ndarray] | np.ndarray) -> np.ndarray:
        """(estimates, known outputs), each in units of its spread."""
        truth = self.outputs[self.own.scored]
        return ((np.asarray(inner) - truth) / self.spreads)[:, ~np.isnan(truth)]

    def ridge(self, kernel: np.ndarray, is_one_block: bool = False) -> Ridge:
        """With the penalty that does best on the inner folds. For one block, a few landmarks will do."""
        progress.report(0.0)
        landmarks = self.shared.landmarks
        [inner] = self.folded.predict(
            kernels.coordinates(kernel[:, self.few], landmarks[self.few]), PENALTIES
        )
        best = int((self._errors(inner) ** 2).sum(axis=1).argmin())
        if is_one_block and not np.isin(self.own.train, landmarks).all():
            kernel, landmarks = kernel[:, self.few], landmarks[self.few]
        weights = kernel_ridge(kernel, landmarks, self.outputs, self.own.train, PENALTIES[best])
        return Ridge(weights, inner[best], kernel[self.own.test] @ weights + self.mean)

    def kernel_of(self, features: np.ndarray) -> np.ndarray:
        kernel = kernels.KernelSum(len(features), self.shared.landmarks)
        kernel.add(features)
        return kernel.total()

    def forests(self, trees: int) -> list[Forest]:
        """Half of the trees on the Betti numbers, and half on the counts."""
        affordable = max(_FEWEST_TREES, _TREES_TIMES_GRAPHS // len(self.own.train))
        count = math.ceil(min(trees, affordable) / 2)
        return [grow_forest(each, self.outputs, self.own, count, self.rng) for each in self.shared.columns]

    def blend(self, of_all: np.ndarray, of_leaders: np.ndarray, forests: Sequence[Forest]) -> Blend:
        """Shares of 0 or more that add up to 1, and lower the inner folds' squared error."""
        ridges = self.ridge(of_all), self.ridge(of_leaders)
        of_trees = np.mean([forest.inner for forest in forests], axis=0)
        errors = self._errors([*(ridge.inner for ridge in ridges), of_trees]).T
        # The leaders were chosen on these very folds and look too good there, so equal shares get a say.
        pull = np.sqrt(_EVEN_WEIGHTS * (errors.mean(axis=1) ** 2).sum() / len(self.own.scored)) + 1e-6
        away_from_even = pull * (np.eye(3) - 1 / 3)
        system = np.vstack([errors, away_from_even, np.ones(3)])
        shares = nnls(system, np.append(np.zeros(len(system) - 1), 1.0))[0]
        return Blend(shares / shares.sum(), ridges, forests)


class Kernels(NamedTuple):
    """Those that depend on a training set's choice."""

    leaders: np.ndarray
    leaders_counts: np.ndarray
    best: np.ndarray


def leaders_weight(choice: Choice) -> int:
    return 2 * len(choice.leaders) + REFINED_WEIGHT


def _chosen_kernels(describer: Describer, learner: Learner, choice: Choice) -> Kernels:
    with progress.stage(0.0, 0.0):
        (betti, counts), _ = _sum_over(describer, choice.leaders, learner.shared.landmarks, 0)
        best = learner.kernel_of(describer.features(choice.best, keep=True))
    leaders = (betti + counts + REFINED_WEIGHT * best) / leaders_weight(choice)
    return Kernels(leaders, counts / len(choice.leaders), best)


def train(
    describer: Describer,
    shared: AllPairs,
    outputs: np.ndarray,
    own: TrainingSet,
    choice: Choice,
    trees: int,
    seed: int,
) -> Blend:
    learner = Learner(shared, outputs, own, seed)
    leaders = _chosen_kernels(describer, learner, choice).leaders
    return learner.blend(np.mean(shared.kernels, axis=0), leaders, learner.forests(trees))


def held_out(
    describer: Describer,
    shared: AllPairs,
    outputs: np.ndarray,
    own: TrainingSet,
    choice: Choice,
    trees: int,
    seed: int,
) -> dict[str, np.ndarray]:
    """Estimates for the test graphs: by the model, by its counts alone, and by one pair or function."""
    learner = Learner(shared, outputs, own, seed)
    chosen, forests = _chosen_kernels(describer, learner, choice), learner.forests(trees)
    found = {
        "model": learner.blend(np.mean(shared.kernels, axis=0), chosen.leaders, forests).held_out,
        "best_pair": learner.ridge(chosen.best, is_one_block=True).held_out,
        "counts": learner.blend(shared.kernels[COUNTS], chosen.leaders_counts, [forests[COUNTS]]).held_out,
    }
    if choice.alone is not None:
        with progress.stage(0.0, 0.0):
            features = describer.features(choice.alone, keep=True)
        found["alone"] = learner.ridge(learner.kernel_of(features), is_one_block=True).held_out
    return found
