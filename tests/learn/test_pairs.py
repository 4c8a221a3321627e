import runpy
from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr
from sklearn import config_context
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_score

import emp_core as emp
from emp_core import limits, progress
from emp_core.learn import labels, ridge
from emp_core.learn.explanation import explain
from emp_core.learn.finder import runs
from emp_core.learn.finder.leaderboard import shared_ranks
from emp_core.learn.finder.novelty import unseen_share
from emp_core.locations import app_folder
from tests.learn.collections import planted, relabeled, rings

FEW = {"functions": ["degree", "node:a", "node:b", "node:noise"], "folds": 3, "trees": 15}
SAMPLES = app_folder() / "sample_data"


@pytest.fixture(scope="module")
def ranking():
    return emp.rank_pairs(planted(), folds=3, trees=30)


def test_the_planted_pair_is_found_among_all(ranking):
    best = ranking.table.iloc[0]
    assert ranking.entries[0].candidate.bases == {"node:a", "node:b"}
    assert best["score"] > 0.95
    assert best["gain"] > 2 * best["gain_error"] > 0
    assert ranking.accuracy > 0.9
    assert max(ranking.majority, ranking.size_only) < 0.6


def test_the_table_has_every_usable_pair_once_best_first(ranking):
    table, names = ranking.table, list(ranking.matrix.index)
    powers = sum(name.startswith(("power", "rips", "alpha")) for name in names)
    edges = sum(name in ("edge_betweenness", "forman_ricci", "ollivier_ricci", "jaccard") for name in names)
    plain = len(names) - powers
    assert powers >= 4
    assert len({entry.candidate.bases for entry in ranking.entries}) == len(table)
    assert len(table) == plain * (plain - 1) // 2 + powers * (plain - edges)
    assert table["score"].is_monotonic_decreasing
    assert table["rank"].is_monotonic_increasing
    assert table["refined"].sum() == 5
    assert (table["seconds"] > 0).all()
    assert ranking.row_of("node:b:desc", "node:a") == 0


def test_shuffled_labels_fall_to_chance_although_the_winner_looks_good():
    data, rng = planted(80), np.random.default_rng(0)
    functions = [*FEW["functions"], "katz", "jaccard"]
    runs = [
        emp.rank_pairs(relabeled(data, rng.permutation(data.labels)), **FEW | {"functions": functions})
        for _ in range(3)
    ]
    assert np.mean([run.accuracy for run in runs]) == pytest.approx(0.5, abs=0.07)
    assert np.mean([run.table["score"][0] for run in runs]) > 0.6


def test_a_folds_labels_change_neither_its_choice_nor_its_predictions(monkeypatch):
    data = planted(36)
    folds = labels.split(data, 3, 1, 0)
    monkeypatch.setattr(labels, "split", lambda *_: folds)
    held_out, changed = folds[0][1], data.labels.copy()
    changed[held_out] = np.where(changed[held_out] == "along", "against", "along")
    before, after = (emp.rank_pairs(each, **FEW) for each in (data, relabeled(data, changed)))
    assert before.choices[0] == after.choices[0]
    assert before.choices[1:] != after.choices[1:]
    np.testing.assert_array_equal(before.nested.predicted[0, held_out], after.nested.predicted[0, held_out])


def test_closed_form_equals_leaving_each_graph_out():
    rng = np.random.default_rng(0)
    truth = np.arange(30) % 3
    points, train = ridge.embed(rng.random((30, 6)) + 0.3 * truth[:, None], 0), np.arange(23)
    fit = ridge.leave_one_out(points, truth, [(train, np.arange(23, 30))])
    targets = np.eye(3)[truth[train]]
    centered, model = targets - targets.mean(axis=0), Ridge(ridge.PENALTY, fit_intercept=False)
    guesses = np.array(
        [model.fit(points[train][train != i], centered[train != i]).predict(points[[i]])[0] for i in train]
    )
    assert fit.loss[0] == pytest.approx(((guesses - centered) ** 2).mean())
    np.testing.assert_array_equal(fit.predicted, (guesses + targets.mean(axis=0)).argmax(axis=1))


def test_results_repeat_on_any_number_of_threads():
    one, two = (emp.rank_pairs(planted(30), 5, n_jobs=n_jobs, **FEW) for n_jobs in (1, 2))
    pd.testing.assert_frame_equal(one.table, two.table, check_exact=True)
    assert (one.accuracy, one.choices) == (two.accuracy, two.choices)


def test_ties_follow_paired_differences():
    best = np.arange(200) < 160
    reshuffled, always_behind = np.roll(best, 20) & (np.arange(200) > 29), np.arange(200) < 148
    assert shared_ranks(np.array([best, reshuffled, always_behind, always_behind], float)).tolist() == [
        1,
        1,
        3,
        3,
    ]


def test_left_out_functions_come_with_their_reasons():
    def with_extras(graph):
        a = graph.node_attributes["a"]
        extras = {"copy": np.exp(a), "mirror": -a, "same": 0 * a + 7, "gaps": np.where(a > 3, a, np.nan)}
        return replace(graph, node_attributes={"a": a, **extras})

    reasons = emp.rank_pairs(emp.Dataset(map(with_extras, planted(6))), budget=0).left_out
    assert reasons["node:copy"] == "duplicate of node:a: its values are in the same order"
    assert reasons["node:mirror"] == "duplicate of node:a: its values are in reverse order"
    assert reasons["node:same"] == "constant: always 7"
    assert "missing values" in reasons["node:gaps"]
    assert "over the time budget" in reasons["power"]


def test_the_full_budget_covers_every_function():
    data = relabeled(rings(2, 3), None)
    short = emp.rank_pairs(data, budget=0)
    full = emp.rank_pairs(data, budget=short.full_budget)
    assert "power" in full.matrix
    assert "power" not in short.matrix
    assert not any("budget" in reason for reason in full.left_out.values())


def test_a_pair_past_a_limit_is_named_and_the_search_goes_on(monkeypatch):
    monkeypatch.setattr(limits, "FEATURE_BYTES", 8 * 2 * 60)
    found = emp.rank_pairs([nx.karate_club_graph()], functions=["core_number", "katz", "closeness"])
    assert len(found.table) == 2
    assert "bytes of features" in found.left_out["closeness x katz"]


def test_results_stream_cheap_pairs_first_and_can_be_stopped():
    updates = []

    def stop_once_refined(fraction, text):
        if updates and updates[-1].is_refined:
            raise progress.Stopped

    with progress.watch(stop_once_refined), pytest.raises(progress.Stopped):
        emp.rank_pairs(rings(), functions=["power", "degree", "katz"], on_update=updates.append)
    assert len(updates[-1].table) == 3
    assert next(each for each in updates if each.entries).entries[0].candidate.bases == {"degree", "katz"}
    assert all(each.accuracy is None for each in updates)


def test_without_labels_the_noisy_circle_needs_density_and_scale():
    data = emp.load(SAMPLES / "noisy_circle.csv")
    found = emp.rank_pairs(data)
    assert (found.measure, found.accuracy) == ("novelty", None)
    assert found.best.functions == ("codensity", "rips")
    expected = spearmanr(*(emp.function_values(data[0], name) for name in ("node:x", "codensity")))
    assert found.correlations.loc["node:x", "codensity"] == pytest.approx(expected.statistic)
    with pytest.raises(emp.InputError, match="needs class labels"):
        found.script("points.csv")


def test_the_label_free_measure():
    twice = emp.EMP(("katz", "katz"), flatten=False).fit_transform(rings())
    assert not unseen_share(twice).any()
    only_together = np.array([[[[1, 1], [1, 1]], [[1, 0], [0, 0]]]])
    assert unseen_share(only_together).tolist() == [1 / 8]


def test_a_tiny_class_falls_back_with_a_note_and_a_small_one_lowers_the_folds():
    data, options = rings(2), {"functions": ["degree", "katz"], "trees": 5}
    tiny = emp.rank_pairs(data[:14], **options)
    assert tiny.measure == "novelty"
    assert "Class 1 has fewer than 3 graphs" in tiny.notes[0]
    assert len(emp.rank_pairs(data[:15], **options).nested.fold_accuracies) == 3


@pytest.mark.parametrize(
    ("graphs", "settings", "message"),
    [
        ([], {}, "no graphs"),
        ([nx.empty_graph(3)], {}, "no pair to rank"),
        ([nx.complete_graph(4), nx.Graph()], {}, r"closeness \(constant: always 1\)"),
        ([nx.path_graph(5)], {"functions": ["degree", "kats"]}, "Did you mean 'katz'"),
        ([nx.path_graph(5)], {"functions": "degree"}, "list of names"),
        ([nx.path_graph(5)], {"functions": ["degree", "node:age"]}, "no node attribute"),
        ([nx.path_graph(5)], {"budget": -1}, "budget"),
    ],
)
def test_unusable_input_is_explained(graphs, settings, message):
    with pytest.raises(emp.InputError, match=message):
        emp.rank_pairs(graphs, **settings)


def test_the_script_repeats_the_search(tmp_path):
    data = emp.load(SAMPLES / "cores.zip")
    found = emp.rank_pairs(data, 2, functions=["node:age", "edge:weight", "degree"], folds=3, trees=10)
    (tmp_path / "run.py").write_text(found.script(SAMPLES / "cores.zip"))
    names = runpy.run_path(tmp_path / "run.py", run_name="__main__")
    assert names["ranking"].accuracy == found.accuracy
    expected = found.pipeline.fit(data, data.labels).predict_proba(data)
    np.testing.assert_array_equal(names["pipeline"].predict_proba(data), expected)
    assert cross_val_score(names["pipeline"], data, data.labels, cv=names["folds"]).shape == (3,)


def test_thinning_keeps_the_graphs_sizes(monkeypatch):
    monkeypatch.setattr(runs, "FOREST_COLUMNS", 3)
    data = rings()
    pipeline = emp.rank_pairs(data, functions=["degree", "katz", "hks"], nested=False).pipeline
    kept = pipeline[:-1].fit_transform(data)
    assert kept.shape[1] <= 5
    assert all((kept == sizes[:, None]).all(axis=0).any() for sizes in data.sizes.T)


def test_scikit_learn_set_to_pandas_output_changes_nothing():
    plain = emp.rank_pairs(planted(), **FEW, n_jobs=1)
    with config_context(transform_output="pandas"):
        framed = emp.rank_pairs(planted(), **FEW, n_jobs=1)
        assert explain(planted(), framed.best).importance.sum() == pytest.approx(1)
    pd.testing.assert_frame_equal(framed.table, plain.table)
    assert framed.accuracy == plain.accuracy


def test_alpha_is_screened_on_quantiles():
    found = emp.rank_pairs(emp.load(SAMPLES / "noisy_circle.csv"), functions=["codensity", "alpha"])
    assert found.best.thresholds == "quantile"
