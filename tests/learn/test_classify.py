import io
import runpy

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_predict, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import emp_core as emp
from emp_core.export.tables import feature_table
from emp_core.learn.columns import DistinctColumns
from emp_core.learn.recipes import Recipe
from emp_core.locations import app_folder
from tests.learn.collections import planted, relabeled, rings

QUICK = {"folds": 3, "trees": 12}
CORES = app_folder() / "sample_data" / "cores.zip"


@pytest.mark.parametrize(("classes", "area"), [(2, "roc_auc"), (3, "roc_auc_ovr")])
def test_scores_and_baselines_equal_scikit_learns(classes, area):
    data = rings(classes)[2:]
    result = emp.classify(data, emp.EMP(resolution=6), seed=4, **QUICK)
    folds = StratifiedKFold(3, shuffle=True, random_state=4)
    scoring = ["accuracy", "balanced_accuracy", area]
    references = {
        "model": (result.pipeline, list(data)),
        "size_only": (RandomForestClassifier(12, random_state=4), data.sizes),
        "majority": (DummyClassifier(), data.sizes),
    }
    for name, (model, inputs) in references.items():
        expected = cross_validate(model, inputs, data.labels, cv=folds, scoring=scoring)
        np.testing.assert_allclose(result.scores[name].T[:3], [expected[f"test_{each}"] for each in scoring])
    predictions = cross_val_predict(result.pipeline, list(data), data.labels, cv=folds)
    np.testing.assert_array_equal(result.confusion, confusion_matrix(data.labels, predictions))
    np.testing.assert_array_equal(result.misclassified, np.flatnonzero(predictions != data.labels))


@pytest.mark.parametrize("model", ["forest", "linear"])
def test_a_pair_succeeds_where_each_function_and_the_sizes_fail(model):
    data = planted()
    pair = emp.classify(data, emp.EMP(("node:a", "node:b"), resolution=8), model=model, **QUICK)
    apart = emp.classify(data, [emp.EMP(("node:a",)), emp.EMP(("node:b",))], model=model, **QUICK)
    assert pair.accuracy > 0.9
    assert max(apart.accuracy, pair.size_only, pair.majority) < 0.7
    assert pair.gain[0] > 2 * pair.gain[1]


def test_thresholds_are_fitted_on_training_graphs_only(monkeypatch):
    seen, fit = [], emp.Grid.fit
    monkeypatch.setattr(emp.Grid, "fit", lambda data, *rest: seen.append(data) or fit(data, *rest))
    emp.classify(rings(2), emp.EMP(), **QUICK)
    assert [(len(data), data.labels) for data in seen] == [(16, None)] * 3


def test_the_seed_alone_decides_the_result():
    data = rings()
    one, same, other = (
        emp.classify(data, seed=seed, repeats=2, n_jobs=n_jobs, **QUICK)
        for seed, n_jobs in [(1, 1), (1, 2), (2, 1)]
    )
    pd.testing.assert_frame_equal(one.table, same.table, check_exact=True)
    assert not one.table.equals(other.table)
    assert one.confusion.sum() == 2 * len(data)


def test_any_transformer_will_do():
    cycles = FunctionTransformer(lambda graphs: np.array([[g.n_edges - g.n_nodes] for g in graphs]))
    result = emp.classify(rings(2, 20), [cycles, make_pipeline(emp.GRIL(centers=2))], **QUICK)
    assert result.accuracy > 0.6
    with pytest.raises(emp.InputError, match="cannot spell out"):
        result.script("graphs.zip")


def test_constant_features_fall_back_to_chance():
    nothing = emp.EMP(degrees=(1,), thresholds=[[-2, -1], [0]])
    for model in ("forest", "linear"):
        assert emp.classify(rings(2), nothing, model=model, **QUICK).accuracy == 0.5


def test_distinct_columns():
    features = np.array([[1, 5, 1, 0, 3], [2, 5, 2, 1, 4.0]])
    distinct = DistinctColumns().fit(features)
    assert distinct.get_feature_names_out(list("abcde")).tolist() == ["a", "d", "e"]
    assert DistinctColumns(most=2).fit_transform(features).tolist() == [[1, 0], [2, 1]]
    with pytest.raises(emp.InputError, match="fitted on 5 columns"):
        distinct.transform(np.ones((2, 6)))


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (None, "no class labels"),
        (["a"] * 24, "Every graph has the label 'a'"),
        (["a"] * 23 + ["b"], "Class 'b' has only 1 graph"),
        (["a"] * 20 + ["b"] * 4, "Use at most 4 folds"),
        (np.linspace(0, 1, 24), "names or measurements"),
        (np.array([1, "a"] * 12, object), "mix text and numbers"),
    ],
)
def test_unusable_labels_are_explained(labels, message):
    with pytest.raises(emp.InputError, match=message):
        emp.classify(relabeled(rings(2), labels), folds=10)


@pytest.mark.parametrize(
    "settings",
    [
        *({"folds": 1}, {"seed": -1}, {"repeats": 0}, {"trees": 0}, {"model": "svm"}, {"n_jobs": 0}),
        *(
            {"features": each}
            for each in ("betti", [], emp.EMP, emp.EMP(("nope", "degree")), emp.EMP(summary="x"))
        ),
    ],
)
def test_unusable_settings_are_refused(settings):
    with pytest.raises(emp.InputError):
        emp.classify(rings(2), **settings)


@pytest.mark.parametrize("model", ["forest", "linear"])
def test_the_script_repeats_the_run(model, tmp_path):
    pair = ("node:age:desc", "edge:weight")
    features = Recipe((pair,), ("entropy", "gril"), resolution=5, both_orders=True, sizes=True, centers=2)
    explicit = emp.EMP(pair, thresholds=[np.array([60.0, 30.0]), [5, 10]])
    result = emp.classify(
        emp.load(CORES), [*features.transformers(), explicit], seed=3, repeats=2, model=model, **QUICK
    )
    (tmp_path / "run.py").write_text(result.script(CORES))
    scores = runpy.run_path(tmp_path / "run.py", run_name="__main__")["scores"]
    np.testing.assert_array_equal(scores, result.fold_accuracies)


def test_the_script_of_a_slice_takes_that_slice(tmp_path):
    part = emp.load(CORES, only=range(10, 120))[::2][5:45]
    (tmp_path / "run.py").write_text(emp.classify(part, emp.EMP(resolution=5), **QUICK).script(CORES))
    defined = runpy.run_path(tmp_path / "run.py")
    assert [graph.name for graph in defined["data"]] == [graph.name for graph in part]


def test_the_script_keeps_users_text_as_text_and_takes_fractional_labels(monkeypatch):
    data, name = relabeled(rings(2), [0.5] * 12 + [1.5] * 12), "a'\"\n);raise SystemExit#.csv"
    calls = []
    monkeypatch.setattr(
        emp, "load", lambda *files, **options: calls.append((files, options)) or data, raising=False
    )
    result, names = emp.classify(data, **QUICK), {"__name__": "__main__"}
    exec(result.script(name, roles={name: "source"}, kind=None), names)
    assert calls == [((name,), {"roles": {name: "source"}})]
    assert names["scores"].mean() == result.accuracy


def test_the_scripts_pipeline_goes_into_a_grid_search():
    data = emp.load(CORES)
    names = {"__name__": "imported"}
    exec(emp.classify(data, emp.EMP(("node:age", "edge:weight")), **QUICK).script(sample="cores"), names)
    search = GridSearchCV(names["pipeline"], {"features__emp__resolution": [1, 8]}, cv=3)
    assert search.fit(names["data"], names["labels"]).best_params_ == {"features__emp__resolution": 8}


def test_exported_features_read_back_exactly():
    data = relabeled(rings(2, 3), ["=1+1"] * 3 + ["é,\n"] * 3)
    transformer = emp.EMP(("katz", "jaccard"), "silhouette", resolution=3)
    table, expected = feature_table(data, transformer), transformer.fit_transform(data)
    frame = pd.read_csv(io.BytesIO(table.to_bytes("csv")))
    assert list(frame) == ["graph", "label", *transformer.get_feature_names_out()]
    assert frame["label"].tolist() == ["'=1+1"] * 3 + ["é,\n"] * 3
    np.testing.assert_allclose(frame.iloc[:, 2:], expected, rtol=1e-12)
    arrays = np.load(io.BytesIO(table.to_bytes("npz")), allow_pickle=False)
    np.testing.assert_array_equal(arrays["features"], expected)
    assert arrays["labels"].tolist() == data.labels.tolist()
    assert arrays["columns"].tolist() == list(frame)[2:]
