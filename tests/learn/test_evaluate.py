"""Experiments whose right answers are known."""

from itertools import product

import networkx as nx
import numpy as np
import pytest
from sklearn.model_selection import KFold, cross_val_score

import emp_core as emp
from emp_core import limits
from emp_core.learn.conclusion import is_ahead
from emp_core.learn.counts import Counts
from emp_core.learn.explanation import explain
from emp_core.learn.scoring import score_of
from emp_core.learn.splits import make_splits
from emp_core.learn.task import make_task
from emp_core.learn.usual import usual_features, weisfeiler_lehman
from tests.learn.collections import planted, rings, scans, table, with_table

QUICK = {"folds": 4, "trees": 15, "n_jobs": 1}
SMALL = emp.EMP(("degree", "edge:weight"), resolution=8)


def cycles(data):
    return data.sizes[:, 1] - data.sizes[:, 0] + 1.0


def test_four_scans_of_a_subject_with_a_random_label_are_chance_unless_the_split_parts_them():
    data = scans()
    honest = emp.evaluate(data, SMALL, **QUICK)
    leaky = emp.classify(data, SMALL, split="random", **QUICK)
    assert "hold out each subject" in honest.description
    assert honest.score < 0.65 < 0.9 < leaky.score
    assert honest.conclusion.startswith("No: ")
    assert not honest.verdict.startswith("Better")
    assert "The same subject is on both sides" in leaky.notes[0]


def test_a_linear_model_does_not_tune_itself_to_the_subjects():
    data = scans(30)
    data = with_table(data, y=np.repeat(np.random.default_rng(0).normal(size=30), 4))
    result = emp.evaluate(data, SMALL, "y", model="linear", baselines=False, **QUICK)
    naive = cross_val_score(result.pipeline, data, data.columns["y"], cv=result.splits.folds, scoring="r2")
    assert naive.mean() < result.score_by("r2") - 0.2
    assert result.score == pytest.approx(result.baselines["mean"], rel=0.05)


def test_copies_in_training_are_counted():
    data = rings(2, 6)
    twice = emp.Dataset([*data, *data[:3]], [*data.labels, *data.labels[:3]])
    plan = emp.plan(twice, split=[(range(10), range(10, 15))])
    assert (plan.copies, plan.notes) == (3, ("3 test graphs have an identical graph in training.",))
    assert plan.description == "Predicts label (2 classes) on 1 given split, scored by accuracy."


def test_a_rare_class_is_judged_by_its_ranking():
    rng, data = np.random.default_rng(0), planted(300)
    is_rare = (data.labels == "along") & (rng.random(300) < 0.3)
    result = emp.classify(
        emp.Dataset(data.graphs, is_rare), emp.EMP(("node:a", "node:b"), resolution=5), **QUICK
    )
    assert result.metric == "roc_auc"
    assert result.accuracy < result.majority + 0.02
    assert (result.baselines["majority"], result.score) == (0.5, result.roc_auc)
    assert result.verdict.startswith("Better")


def one_or_two_rings(count=48):
    """Degrees, sizes and counts say nothing: the light edges make one ring, or two."""
    rng, graphs = np.random.default_rng(0), []
    for number in range(count):
        size = int(rng.integers(8, 14))
        graph = nx.disjoint_union_all(map(nx.cycle_graph, [size, size] if number % 2 else [2 * size]))
        for edge in graph.edges:
            graph.edges[edge]["weight"] = rng.random()
        graphs.append(graph)
    return emp.Dataset.from_networkx(graphs, np.arange(count) % 2)


def test_the_sentence_is_yes_where_only_topology_sees_the_classes():
    result = emp.evaluate(one_or_two_rings(), SMALL, **QUICK)
    assert list(result.baselines) == [
        *("majority", "size_only", "counts", "alone:degree", "alone:edge:weight"),
        *("weisfeiler_lehman", "combined"),
    ]
    assert result.conclusion.startswith("Yes: topology (accuracy")
    assert "though not clearly" in result.conclusion  # either function alone counts the rings


def test_the_sentence_is_no_where_counts_or_size_do_as_well():
    coupled = emp.evaluate(planted(), emp.EMP(("node:a", "node:b"), resolution=8), **QUICK)
    assert coupled.score > 0.9
    assert coupled.conclusion.startswith("No: ")
    assert "plain counts" in coupled.conclusion
    data = rings(4, 20)
    sized = emp.evaluate(with_table(data, nodes=data.sizes[:, 0] + 0.5), target="nodes", **QUICK)
    assert sized.baselines["size_only"] < sized.score < sized.baselines["mean"]
    assert sized.conclusion.startswith("No: topology (RMSE")


@pytest.mark.parametrize("model", ["forest", "linear"])
def test_a_number_with_gaps_is_scored_as_scikit_learn_would(model):
    data = rings(4, 15)
    values = cycles(data) + np.random.default_rng(0).normal(0, 0.3, len(data))
    values[:5] = np.nan
    result = emp.evaluate(with_table(data, y=values), emp.EMP(resolution=5), "y", model=model, **QUICK)
    folds, scoring = result.splits.folds, "neg_root_mean_squared_error"
    expected = -cross_val_score(result.pipeline, list(data), values, cv=folds, scoring=scoring)
    np.testing.assert_allclose(result.fold_scores, expected)
    assert (result.metric, result.accuracy) == ("rmse", None)
    assert result.score < result.baselines["mean"] * 0.7
    assert np.isnan(result.predictions).tolist() == np.isnan(values).tolist()
    assert result.misses["graph"][0] == np.nanargmax(np.abs(result.predictions - values))


def test_several_targets_with_gaps():
    data, rng = planted(80), np.random.default_rng(0)
    real, noise = np.where(rng.random((2, 80)) < 0.3, np.nan, [data.labels == "along", rng.random(80) < 0.5])
    features = emp.EMP(("node:a", "node:b"), resolution=5)
    result = emp.classify(
        with_table(data, real=real, noise=noise), features, target=["real", "noise"], **QUICK
    )
    assert result.target_scores["noise"] < 0.7 < 0.85 < result.target_scores["real"]
    assert result.score == pytest.approx(np.mean(list(result.target_scores.values())))
    assert result.of_target("real").confusion.sum() == np.isfinite(real).sum()
    assert "target_scores" in result.to_dict()


@pytest.mark.parametrize("model", ["forest", "linear"])
def test_a_folds_labels_change_none_of_its_predictions(model):
    data, split = scans(12), [(np.arange(36), np.arange(36, 48))]
    labels = np.where(np.arange(48) < 36, data.labels, 1 - data.labels)
    flipped = emp.Dataset(data.graphs, labels, table={"subject": data.columns["subject"]})
    one, other = (emp.evaluate(each, SMALL, split=split, model=model, trees=5) for each in (data, flipped))
    assert len(one.outputs) == 8
    np.testing.assert_equal(one.outputs, other.outputs)


@pytest.mark.parametrize("sites", [2, 3, 30])
def test_of_two_useless_predictors_one_seldom_leads_clearly_however_few_the_groups(sites):
    rng, site, leads = np.random.default_rng(0), np.arange(120) % sites, []
    for _ in range(150):
        data = table(y=rng.normal(size=sites)[site] + rng.normal(size=120), site=site)
        task = make_task(data, "y")
        splits = make_splits(data, task, "group:site")
        guesses = rng.normal(size=(2, sites, 1))[:, site] + rng.normal(size=(2, 120, 1))
        one, other = (
            score_of(task, splits, [each[test] for _, test in splits.folds], task.metric) for each in guesses
        )
        leads.append(is_ahead(one, other, task.metric))
    assert np.mean(leads) <= 0.05


def test_folds_that_hold_one_class_each_are_pooled():
    result = emp.classify(scans(12), SMALL, folds=12, metric="roc_auc", trees=5)
    assert np.isnan(result.fold_scores).all()
    assert result.baselines["majority"] == 0.5
    assert 0 <= result.score <= 1


@pytest.mark.parametrize("names", [("b",), ("a", "b"), ("noise", "a", "b")])
def test_counts_are_the_nodes_and_edges_that_have_entered(names):
    data = planted(2)
    counts = Counts([f"node:{name}:desc" for name in names], 3).fit(data)
    for graph, found in zip(data, counts.transform(data), strict=True):
        values = np.column_stack([graph.node_attributes[name] for name in names])
        entered = [np.flatnonzero((values >= cell).all(axis=1)) for cell in product(*counts.grid_.axes)]
        parts = [graph.to_networkx().subgraph(nodes.tolist()) for nodes in entered]
        assert found.tolist() == [len(part) for part in parts] + [len(part.edges) for part in parts]


def test_a_baseline_past_a_limit_becomes_a_note(monkeypatch):
    monkeypatch.setattr(limits, "FEATURE_BYTES", 8 * 100 * 12)
    result = emp.evaluate(
        planted(12), emp.EMP(("node:a", "node:b"), degrees=(0,), resolution=10), folds=6, trees=2
    )
    assert "counts" not in result.baselines
    assert result.notes[0].startswith("There is no score for plain counts")


def test_point_clouds_get_a_pair_that_suits_them():
    angles = np.random.default_rng(0).random((12, 20, 1)) * 2 * np.pi
    arcs = [
        np.hstack([np.cos(each / (1 + i % 2)), np.sin(each / (1 + i % 2))]) for i, each in enumerate(angles)
    ]
    result = emp.evaluate(emp.Dataset.from_points(arcs, [0, 1] * 6), folds=2, trees=5)
    assert result.score > 0.8
    assert "counts" in result.baselines


def test_weisfeiler_lehman_counts_are_those_of_networkxs_hashes():
    data = rings(2, 4)
    hashes = []
    for graph in data:
        graph = graph.to_networkx()
        nx.set_node_attributes(graph, "x", "same")
        found = nx.weisfeiler_lehman_subgraph_hashes(graph, node_attr="same", include_initial_labels=True)
        hashes.append([each for node in found.values() for each in node])
    columns = [[own.count(each) for own in hashes] for each in {each for own in hashes for each in own}]
    expected = [column for column in columns if np.count_nonzero(column) > 1]
    assert sorted(weisfeiler_lehman(data).toarray().T.tolist()) == sorted(expected)


def test_each_field_has_its_usual_features():
    matrices = [np.corrcoef(each) for each in np.random.default_rng(0).random((3, 5, 20))]
    name, table = usual_features(emp.Dataset.from_matrices(matrices))
    assert name == "edges"
    np.testing.assert_allclose(table, [each[np.triu_indices(5, 1)] for each in matrices], rtol=1e-6)
    assert usual_features(planted(20))[0] == "weisfeiler_lehman"  # the same numbers, but not the same nodes
    assert usual_features(emp.Dataset.from_points([np.eye(3)] * 2)) is None
    pytest.importorskip("rdkit")
    assert usual_features(emp.Dataset.from_smiles(["CCO", "c1ccccc1"]))[0] == "morgan"


def test_how_each_cell_goes_with_a_number():
    data = rings(4, 8)
    values = np.append(np.nan, cycles(data)[1:] / 3)
    why = explain(with_table(data, y=values), emp.EMP(resolution=5, cliques=False), target="y")
    assert why.correlation[1, -1, -1] == pytest.approx(1)  # the last cell's H1 is the number of cycles
    assert why.correlation[0, -1, -1] == 0
    assert (len(why.classes), why.truth[0]) == (3, -1)
    assert (np.diff(why.means[:, 1, -1, -1]) > 0).all()


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"target": "score", "split": "time:visit", "metric": "mae", "model": "linear"},
        {"target": ["label", "sex"], "split": "given:set"},
        {"target": "sex", "split": "random", "metric": "average_precision", "baselines": False},
        {"target": "score", "split": KFold(3, shuffle=True)},
    ],
)
def test_scripts_repeat_the_target_the_split_and_the_baselines(settings, monkeypatch):
    data = scans(6)
    columns = {
        "visit": np.tile(range(4), 6),
        "score": np.linspace(0, 1, 24),
        "set": ["train"] * 16 + ["test"] * 8,
    }
    data = with_table(data, sex=np.array(["f", "m", "m", None] * 6), **columns)
    monkeypatch.setattr(emp, "load", lambda *files: data, raising=False)
    result, names = emp.evaluate(data, SMALL, folds=3, trees=3, **settings), {"__name__": "__main__"}
    exec(result.script("scans.zip"), names)
    assert names["result"].comparison.equals(result.comparison)
    cross_val_score(names["pipeline"], data, names["labels"], cv=names["folds"], error_score="raise")
