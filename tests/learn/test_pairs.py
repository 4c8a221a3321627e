import runpy
from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr
from sklearn import config_context
from sklearn.model_selection import cross_val_score

import emp_core as emp
from emp_core import limits, progress
from emp_core.learn.experiment import plan
from emp_core.learn.explanation import explain
from emp_core.learn.finder import ensemble, runs
from emp_core.learn.finder.describing import Workshop
from emp_core.learn.finder.leaderboard import shared_ranks
from emp_core.learn.finder.novelty import unseen_share
from emp_core.learn.finder.training_sets import training_sets
from emp_core.locations import app_folder
from tests.learn.collections import planted, relabeled, rings

FEW = {"functions": ["degree", "node:a", "node:b", "node:noise"], "folds": 3, "trees": 16}
SAMPLES = app_folder() / "sample_data"


@pytest.fixture(scope="module")
def ranking():
    return emp.rank_pairs(planted(), folds=3, trees=30, budget=20)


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


def measured(data, seed=0):
    """The planted classes as two numbers and as two tasks, the second of each with gaps."""
    rng, is_along = np.random.default_rng(seed), data.labels == "along"
    height = 100 + 20 * is_along + rng.normal(0, 3, len(data))
    gaps = np.where(np.arange(len(data)) % 5 == 0, np.nan, 0)
    table = {
        "height": height,
        "width": -height / 50 + gaps,
        "along": 1.0 * is_along,
        "against": ~is_along + gaps,
    }
    return emp.Dataset(
        data.graphs, table=table | {"day": np.arange(len(data)), "site": np.arange(len(data)) % 7}
    )


@pytest.mark.parametrize(
    ("target", "metric", "split"),
    [
        (["along"], "balanced_accuracy", "random"),
        (["along", "against"], "roc_auc", "group:site"),
        (["height", "width"], "rmse", "time:day"),
    ],
)
def test_a_folds_labels_change_neither_its_choice_nor_its_predictions(target, metric, split):
    data = measured(planted(40))
    folds = plan(data, target, split, folds=3).splits.folds
    table, (train, _) = data.table, folds[0]
    outside = ~np.isin(np.arange(len(data)), train)
    table.loc[outside, target] = np.random.default_rng(0).permutation(table.loc[outside, target])
    settings = FEW | {"target": target, "metric": metric, "split": folds if split != "time:day" else split}
    before, after = (
        emp.rank_pairs(each, **settings) for each in (data, emp.Dataset(data.graphs, table=table))
    )
    assert before.choices[0] == after.choices[0]
    assert before.choices[1:] != after.choices[1:]
    assert {"model", "best_pair", "counts", "alone", "combined"} < before.nested.outputs.keys()
    for name, outputs in before.nested.outputs.items():
        np.testing.assert_array_equal(outputs[0], after.nested.outputs[name][0])


def test_near_copies_with_random_labels_are_at_chance_once_subjects_are_held_out():
    rng, scans = np.random.default_rng(0), []
    for graph in planted(40):
        for _ in range(3):
            noisy = {name: each + rng.normal(0, 0.01, 14) for name, each in graph.node_attributes.items()}
            scans.append(replace(graph, node_attributes=noisy))
    labels = np.repeat(rng.permutation(40) % 2, 3)
    data = emp.Dataset(scans, labels, table={"subject": np.repeat(np.arange(40), 3)})
    honest, leaky = (emp.rank_pairs(data, split=split, **FEW | {"folds": 5}) for split in (None, "random"))
    assert min(leaky.score, leaky.table["score"].median()) > 0.85
    assert any("both sides" in note for note in leaky.notes)
    assert max(honest.score, honest.table["score"].median(), *honest.baselines.values()) < 0.68
    assert honest.conclusion.startswith("No")
    assert honest.table["error"].min() > 0.055  # that of 40 subjects, and not of 120 scans


def test_numbers_are_ranked_lowest_error_first():
    found = emp.rank_pairs(measured(planted()), target="height", **FEW)
    assert (found.metric, found.measure, found.accuracy) == ("rmse", "rmse", None)
    assert found.entries[0].candidate.bases == {"node:a", "node:b"}
    assert found.table["score"].is_monotonic_increasing
    assert found.n_first == 1
    assert found.table["gain"][0] > 2 * found.table["gain_error"][0] > 0
    assert found.score < 0.7 * min(found.baselines["mean"], found.baselines["alone"])
    misses = found.entries[0].predicted - found.nested.truth
    assert found.table["score"][0] == pytest.approx(np.sqrt((misses**2).mean()))


def test_a_rare_class_is_ranked_by_the_area_under_the_curve():
    data = planted(120)
    data = data[(data.labels == "along") | (np.arange(120) < 16)]
    found = emp.rank_pairs(data, **FEW)
    assert (found.metric, found.baselines["majority"]) == ("roc_auc", 0.5)
    assert found.score > 0.95
    assert found.table["score"].iloc[-1] < 0.75 < found.majority
    assert found.verdict.startswith("Better")


def test_the_sentence_tells_topology_from_plain_counts():
    """One ring of eight and two rings of four have the same counts, and other Betti numbers."""
    rng, graphs = np.random.default_rng(0), []
    for pieces in [1, 2] * 20:
        graph = nx.disjoint_union_all(nx.cycle_graph(8 // pieces) for _ in range(pieces))
        graph = nx.relabel_nodes(graph, {node: f"{len(graphs)}.{node}" for node in graph})
        for name in "ab":
            nx.set_node_attributes(graph, dict(zip(graph, rng.random(8), strict=True)), name)
        graphs.append(graph)
    data = emp.Dataset.from_networkx(graphs, [1, 2] * 20)
    assert emp.rank_pairs(data, **FEW | {"functions": ["node:a", "node:b"]}).conclusion.startswith("Yes")
    assert "plain counts" in emp.rank_pairs(planted(), **FEW).conclusion


@pytest.mark.parametrize("landmarks", [48, 20])
def test_the_fitted_model_is_the_one_that_was_scored(monkeypatch, tmp_path, landmarks):
    monkeypatch.setattr(ensemble, "KERNEL_ENTRIES", 48 * landmarks)
    monkeypatch.setattr(ensemble, "_FEWEST_LANDMARKS", 1)
    data, train, test = measured(planted(48)), np.arange(36), np.arange(36, 48)
    settings = {"functions": ["node:a", "node:b", "power"], "split": [(train, test)], "trees": 10}
    found = emp.rank_pairs(data, target=["height", "width"], **settings)
    own = training_sets(found.experiment.task, found.experiment.splits)[1]
    trainer = replace(found.trainer, whole=replace(own, test=test[:0]))
    scored = trainer.held_out(Workshop(data, 1), [own], found.choices)["model"][0]
    fitted = trainer.fit(found.choices[0])
    np.testing.assert_allclose(fitted.outputs(data[test]), scored, rtol=1e-4)
    np.testing.assert_allclose(fitted.outputs(data[test[:1]]), fitted.outputs(data[test])[:1], rtol=1e-10)


def correlations(zeros, count=8):
    rng, matrices = np.random.default_rng(0), []
    for _ in range(count):
        matrix = np.corrcoef(rng.normal(size=(16, 40)))
        for row, column in rng.integers(16, size=(zeros, 2)):
            matrix[row, column] = matrix[column, row] = float(row == column)
        matrices.append(matrix)
    return emp.Dataset.from_matrices(matrices)


def test_a_few_exact_zeros_do_not_make_a_function_vary():
    found = emp.rank_pairs(correlations(zeros=3))
    assert all("exactly 0" in found.left_out[name] for name in ("hks", "degree", "jaccard", "power"))
    assert {"weighted_degree", "edge:weight"} <= set(found.matrix)
    assert "hks" in emp.rank_pairs(correlations(zeros=60), functions=["hks", "edge:weight"]).matrix


def test_correlations_enter_strongest_first_and_also_by_size():
    data = correlations(zeros=0)
    updates = []
    emp.rank_pairs(relabeled(data, [0, 1] * 4), nested=False, on_update=updates.append)
    pairs = {entry.candidate.functions for each in updates for entry in each.entries if not entry.refined}
    assert {("weighted_degree", "edge:weight:desc"), ("weighted_degree", "formula:abs(weight):desc")} <= pairs


def test_progress_never_goes_back_and_the_leaderboard_needs_no_held_out_score():
    fractions = []
    with progress.watch(lambda fraction, text: fractions.append(fraction)):
        whole = emp.rank_pairs(planted(24), n_jobs=1, **FEW)
    assert np.diff(fractions).min() > -0.01
    pd.testing.assert_frame_equal(whole.table, emp.rank_pairs(planted(24), nested=False, **FEW).table)


def test_added_functions_join_the_usual_ones():
    found = emp.rank_pairs(correlations(zeros=3), also=["formula:abs(weight - 0.1)", "node:age"], budget=0)
    assert found.row_of("weighted_degree", "formula:abs(weight - 0.1)") is not None
    assert "no node attribute" in found.left_out["node:age"]


def test_identical_graphs_give_a_model_that_guesses():
    data = emp.Dataset([planted(1)[0]] * 8, [0, 0, 0, 0, 0, 1, 1, 1])
    model = emp.rank_pairs(data, nested=False, **FEW).fit()
    assert model.predict(data[:1])["probability 1"][0] == pytest.approx(3 / 8, abs=0.03)


def test_a_copy_of_the_label_on_the_nodes_is_no_candidate():
    data = planted(20)
    copies = [
        replace(graph, node_attributes={"copy": np.full(14, 1.0 * i), "kind": np.full(14, label, object)})
        for graph, label, i in zip(data, data.labels, data.labels == "along", strict=True)
    ]
    found = emp.rank_pairs(data.with_graphs(copies), budget=0, nested=False)
    assert not [name for name in found.matrix if "copy" in name or "kind" in name]
    assert "constant within each graph" in found.left_out["node:copy"]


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
    np.testing.assert_array_equal(names["pipeline"].fit(data, data.labels).predict_proba(data), expected)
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


def test_a_cloud_always_gets_its_distances_but_not_delaunay():
    found = emp.rank_pairs(emp.load(SAMPLES / "noisy_circle.csv"), budget=0)
    assert {"rips", "alpha"} <= set(found.matrix)
    assert "delaunay" not in found.matrix


def test_neighbors_is_tried_on_request_with_every_function_that_gives_edges():
    data = emp.load("sample_data/cores.zip")[::5]
    ranking = emp.rank_pairs(
        data, functions=["node:age", "edge:weight"], also=["neighbors"], folds=2, trees=4
    )
    assert {entry.candidate.bases for entry in ranking.entries} == {
        frozenset({"node:age", "edge:weight"}),
        frozenset({"neighbors", "edge:weight"}),
    }
    assert len(ranking.fit().predict(data[:3])) == 3
