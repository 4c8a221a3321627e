"""The pair finder's mathematics, each part against something independent."""

import networkx as nx
import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold, ShuffleSplit, TimeSeriesSplit

import emp_core as emp
from emp_core.features.grid import Grid
from emp_core.learn.experiment import plan
from emp_core.learn.finder import kernels
from emp_core.learn.finder.levels import Levels
from emp_core.learn.finder.outputs import Layout
from emp_core.learn.finder.regression import FoldedRidge, kernel_ridge
from emp_core.learn.finder.training_sets import TrainingSet, training_sets
from emp_core.learn.finder.trees import grow_forest


def random_graphs(count=12):
    rng = np.random.default_rng(0)
    graphs = [nx.gnm_random_graph(n, int(rng.integers(3 * n)), seed=n) for n in range(1, count)]
    for graph in graphs:
        nx.set_node_attributes(graph, {node: str(rng.choice(["a", "b", "b"])) for node in graph}, "kind")
    return emp.Dataset.from_networkx([*graphs, nx.Graph()])


@pytest.mark.parametrize(
    "names",
    [("degree", "katz:desc"), ("near:kind=a", "jaccard"), ("forman_ricci", "jaccard:desc"), ("closeness",)],
)
def test_quick_grids_equal_those_from_barcodes(names):
    data = random_graphs()
    betti, counts = Levels.of(data, [Grid.fit(data, [name], 10) for name in names]).grids(names)
    np.testing.assert_array_equal(betti, emp.EMP(names, resolution=10, cliques=False).fit_transform(data))
    nodes, edges = counts.reshape(len(data), 2, -1).sum(axis=2).T
    np.testing.assert_array_equal(np.column_stack([nodes, edges]), data.sizes)


@pytest.mark.parametrize("n_landmarks", [300, 40])
def test_summed_kernels_are_gaussians_of_square_roots(n_landmarks):
    blocks, landmarks = np.random.default_rng(0).poisson(3, (2, 300, 7)), np.arange(n_landmarks)
    total, expected = kernels.KernelSum(300, landmarks), 0
    for block in blocks:
        total.add(block)
        squares = cdist(np.sqrt(block), np.sqrt(block[landmarks]), "sqeuclidean")
        own = np.exp(-squares / (kernels.WIDTH * squares[landmarks].mean()))
        np.testing.assert_allclose(kernels.similarity(block, block[landmarks]), own)
        expected += own
    np.testing.assert_allclose(total.total(), expected, atol=1e-5)


@pytest.mark.parametrize("splitter", [KFold(4), TimeSeriesSplit(3), ShuffleSplit(3, random_state=0)])
def test_folded_ridge_equals_a_fit_on_each_fold(splitter):
    rng = np.random.default_rng(0)
    points, outputs = rng.normal(size=(40, 5)), rng.normal(size=(40, 2))
    outputs[::3, 1] = np.nan
    lists = [list(splitter.split(points)), list(splitter.split(points[:30]))]
    for folds, found in zip(lists, FoldedRidge(outputs, lists).predict(points, [0.1, 2.0]), strict=True):
        for column, values in enumerate(outputs.T):
            expected = []
            for train, test in folds:
                known = train[~np.isnan(values[train])]
                mean = values[known].mean()
                model = Ridge(2.0, fit_intercept=False).fit(points[known], values[known] - mean)
                expected.append(model.predict(points[test]) + mean)
            np.testing.assert_allclose(found[1, :, column], np.concatenate(expected))


@pytest.mark.parametrize(("n_landmarks", "error"), [(200, 1e-9), (150, 0.02)])
def test_kernel_ridge_skips_gaps_and_needs_few_landmarks(n_landmarks, error):
    points, train = np.random.default_rng(0).normal(size=(200, 2)), np.arange(20, 200)
    kernel, outputs = np.exp(-cdist(points, points, "sqeuclidean") / 4), np.sin(points)
    outputs[::2, 1] = np.nan
    weights = kernel_ridge(kernel[:, :n_landmarks], np.arange(n_landmarks), outputs, train, 0.1)
    for column, values in enumerate(outputs.T):
        known = train[~np.isnan(values[train])]
        exact = KernelRidge(0.1, kernel="precomputed")
        exact.fit(kernel[np.ix_(known, known)], values[known] - values[known].mean())
        found = kernel[:20, :n_landmarks] @ weights[:, column]
        np.testing.assert_allclose(found, exact.predict(kernel[:20, known]), atol=error)


def test_many_patterns_of_gaps_are_solved_at_once_without_shrinking():
    rng = np.random.default_rng(0)
    points, rows = rng.normal(size=(400, 2)), np.arange(400)
    truth = points @ rng.normal(size=(2, 40))
    outputs, kernel = np.where(rng.random(truth.shape) < 0.5, truth, np.nan), points @ points.T
    [[quick]] = FoldedRidge(outputs, [[(rows, rows)]]).predict(points, [0.01])
    for found in (quick, kernel @ kernel_ridge(kernel, rows, outputs, rows, 0.01)):
        assert (found * truth).sum() / (truth**2).sum() == pytest.approx(1, abs=0.05)


def test_the_trees_do_as_well_as_scikit_learns_and_take_gaps():
    rng = np.random.default_rng(0)
    columns = rng.integers(256, size=(9, 600), dtype=np.uint8)
    truth = np.column_stack([1.0 * ((columns[0] > 100) & (columns[1] > 80)), 50.0 * columns[2]])
    outputs, train, test = truth.copy(), np.arange(400), np.arange(400, 600)
    outputs[::3, 0] = outputs[test] = np.nan
    forest = grow_forest(columns, outputs, TrainingSet(train, test, list(KFold(5).split(train))), 60, rng)
    theirs = ExtraTreesRegressor(60, max_features="sqrt", random_state=0)
    theirs.fit(columns.T[train], truth[train] / truth.std(axis=0))
    their_error = ((theirs.predict(columns.T[test]) - truth[test] / truth.std(axis=0)) ** 2).mean()
    assert (((forest.held_out - truth[test]) / truth.std(axis=0)) ** 2).mean() < 1.6 * their_error < 0.3


def test_probabilities_keep_the_order_of_estimates_below_zero():
    estimates = np.array([[-0.3], [-0.1], [0.4], [1.2]])
    probabilities = Layout((2,), np.ones(2)).predictions(estimates)
    assert (np.diff(probabilities[:, 1]) > 0).all()
    assert probabilities.min() > 0
    np.testing.assert_allclose(probabilities[2], [0.6, 0.4])


def sets_for(split, **settings):
    rows = np.arange(60)
    table = {"y": rows / 7, "site": rows % 15, "day": rows // 2, "part": np.where(rows < 45, "train", "test")}
    experiment = plan(emp.Dataset.from_networkx([nx.path_graph(2)] * 60, table=table), "y", split, **settings)
    return training_sets(experiment.task, experiment.splits)


OWN_GROUP_FOLDS = [(np.flatnonzero(np.arange(60) % 15 != k), np.arange(k, 60, 15)) for k in range(15)]


@pytest.mark.parametrize(("split", "folds"), [("group:site", 10), ("group:site", 2), (OWN_GROUP_FOLDS, None)])
def test_inner_folds_hold_out_the_same_groups_even_unnamed_ones(split, folds):
    for own in sets_for(split, folds=folds):
        assert sorted(own.scored) == sorted(own.train)
        for train, test in own.inner:
            assert set(train) <= set(own.train)
            assert not set(train % 15) & set(test % 15)


def test_inner_folds_go_forward_in_time():
    for own in sets_for("time:day"):
        for train, test in own.inner:
            assert train.max() // 2 < test.min() // 2
            assert set(test) <= set(own.train)


def test_a_single_test_set_stays_out_of_the_leaderboard():
    leaderboard, _ = sets_for("given:part")
    assert max(np.concatenate(fold).max() for fold in leaderboard.inner) == 44
    assert len(leaderboard.train) == 60
