"""Choosing the target, the split and the metric on Classify and Find pairs, without a browser."""

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

import emp_core as emp
from pages.session import jobs, visitor
from tests.learn.collections import rings, scans, with_table

QUICK = {"resolution": 4, "c_trees": 5, "c_folds": 3, "p_budget": 0}
MOLECULES = [
    "CCO",
    "CCCO",
    "CCN",
    "OCC",
    "c1ccccc1",
    "Cc1ccccc1",
    "C1CCCCC1",
    "OC1CCCCC1",
    "c1ccncc1",
    "CC=O",
]


def script(page, data):
    import runpy
    import secrets
    from types import SimpleNamespace

    import streamlit as st

    from pages.session import navigation, open_data, places, settings, visitor
    from pages.session.loading_plan import LoadingPlan
    from pages.widgets import shell

    if not visitor.current().sources:
        settings.read_url()
        plan = LoadingPlan((("mine.zip", b""),), family=secrets.token_hex(8))
        file, reading = plan.to_parts()
        visitor.current().work.put(plan.family, [file, reading], "My data")
        open_data.keep(places.key_of(plan.family, reading.name), plan, data)
        st.rerun()
    run = SimpleNamespace(run=lambda: runpy.run_path(navigation.script(page)), title=page, url_path=page)
    shell.run(run, True)


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    def start_and_wait(*args, start=jobs.start):
        job = start(*args)
        job.ended.wait()
        return job

    monkeypatch.setattr(jobs, "PATIENCE", 300)
    monkeypatch.setattr(jobs, "start", start_and_wait)


def opened(page, data, **settings):
    app = AppTest.from_function(script, args=(page, data), default_timeout=300)
    app.query_params.update({name: str(value) for name, value in (QUICK | settings).items()})
    return checked(app.run())


def checked(app):
    assert not app.exception
    assert not app.error
    return app


def pressed(app, label):
    return checked(next(button for button in app.main.button if button.label == label).click().run())


def chosen(app, setting, value):
    return checked(app.selectbox(f"setting-{setting}").set_value(value).run())


def words(app):
    parts = [*app.main.markdown, *app.main.caption, *app.main.info, *app.main.warning]
    return " ".join(part.value for part in parts).replace("\\", "").replace("\u2060", "")


def figures(app):
    return set(app.session_state["shown"].figures)


def measured(**more):
    data = rings()
    cycles = data.sizes[:, 1] - data.sizes[:, 0] + 1.5
    return emp.Dataset(data.graphs, table={"cycles": cycles, **more})


def test_subjects_are_held_out_by_default_and_a_random_split_says_what_it_costs():
    app = opened("classify", scans(8))
    assert "Predicts label (2 classes) on 3 folds that hold out each subject whole" in words(app)
    assert "both sides" not in words(app)
    assert not app.multiselect  # the subject is no further target
    assert "The same subject is on both sides" in words(chosen(app, "split_kind", "random"))


def test_molecules_are_told_of_copies_and_offered_scaffolds():
    data = emp.Dataset.from_smiles(MOLECULES, table={"logS": np.arange(10) / 3})
    app = opened("pairs", data, c_folds=10)
    assert "2 test graphs have an identical graph in training" in words(app)
    assert "hold out each scaffold whole" in words(pressed(app, "Split by scaffold"))
    assert "identical" not in words(app)


def test_a_lone_numeric_column_takes_one_press_and_the_headline_follows_the_metric(monkeypatch):
    data = measured()
    app = pressed(opened("classify", data, first="degree", second="jaccard", metric="mae"), "Evaluate")
    features = emp.EMP(("degree", "jaccard"), resolution=4)
    expected = emp.evaluate(data, features, "cycles", metric="mae", folds=3, trees=5)
    assert app.metric[0].label == "Held-out MAE"
    assert app.metric[0].value.startswith(f"{expected.score:.3g} ±")
    assert expected.conclusion in words(app)
    assert figures(app) == {"comparison", "scatter", "folds"}

    app.query_params["c_view"] = "export"
    source, names = checked(app.run()).code[0].value, {"__name__": "__main__"}
    monkeypatch.setattr(emp, "load", {"mine.zip": data}.get)
    exec(source, names)
    assert names["result"].baselines == expected.baselines
    assert not chosen(app, "metric", "rmse").metric


def test_find_pairs_ranks_a_number_lowest_error_first():
    app = pressed(opened("pairs", measured()[::2]), "Find pairs")
    assert "pairs, by RMSE" in words(app)
    assert app.dataframe[0].value["Score"].is_monotonic_increasing
    assert [metric.label for metric in app.metric][:2] == ["Held-out RMSE, all pairs", "Best pair"]
    assert figures(app) >= {"pairs", "comparison", "scatter", "correlation"}


def test_of_several_columns_none_is_guessed_and_several_tasks_keep_their_names():
    rare = (np.arange(36) % 5 == 0).astype(float)
    data = measured(**{"a,b": rare, "50%": np.where(np.arange(36) < 3, np.nan, rare[::-1]), "c": rare})
    app = opened("classify", data)
    assert app.button("start").disabled
    chosen(app, "target", "c")
    assert app.multiselect("setting-also").options == ["a,b", "50%"]
    app.multiselect("setting-also").set_value(["a,b", "50%"]).run()
    assert "Predicts 3 targets (c, a,b, 50%) on 3 random folds, scored by ROC AUC." in words(app)
    assert figures(pressed(app, "Classify")) == {"comparison", "targets", "curve", "confusion", "folds"}
    assert "Predicts cycles (a number)" in words(chosen(app, "target", "cycles"))


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"split": "time:year"}, "3 steps forward in year"),
        ({"split": "given:part"}, "the test set given in part"),
        ({"split": "group:year", "metric": "r2"}, "label (a number) on 3 folds that hold out each year"),
        (
            {"split": "group:gone", "metric": "x", "target": "x", "also": "x,"},
            "label (3 classes) on 3 random",
        ),
        ({"split": "scaffold", "c_folds": 99}, "on 12 random folds"),
    ],
)
def test_a_link_sets_the_experiment_and_what_the_data_lacks_is_ignored(settings, said):
    data = with_table(rings(), year=2000 + np.arange(36) % 6, part=np.tile(["train", "train", "test"], 12))
    assert said in words(opened("classify", data, **settings))


def test_a_class_of_one_graph_is_named_and_leaves_a_ranking_by_novelty():
    data = emp.Dataset(rings()[:8].graphs, ["a"] * 7 + ["b"])
    assert "Class 'b' has only 1 graph" in words(opened("classify", data))
    assert "by novelty" in words(pressed(opened("pairs", data), "Find pairs"))


def test_a_formula_from_the_sidebar_joins_the_next_search_and_hides_no_result():
    app = pressed(opened("pairs", emp.Dataset(rings()[-1:].graphs)), "Find pairs")
    app.query_params["first"] = "formula:degree - closeness"
    assert "again to include degree - closeness" in words(checked(app.run()))
    assert "by novelty" in words(app)
    table = pressed(app, "Find pairs").dataframe[0].value
    assert "degree - closeness" in {*table["First"], *table["Second"]}
    assert "again" not in words(app)


@pytest.mark.parametrize(("page", "button"), [("classify", "Classify"), ("pairs", "Find pairs")])
def test_graphs_without_a_label_or_a_test_are_not_counted_as_misclassified(page, button):
    data = rings(2, 9)
    gappy = np.where(np.arange(18) == 17, np.nan, data.labels)
    data = with_table(data, gappy=gappy, year=np.arange(18) % 3)
    app = pressed(opened(page, data, target="gappy", also="label", split="time:year", c_view="why"), button)
    assert " of 11**, held out" in words(app)  # the first year's six only train, and one has no label
    assert "map" in figures(chosen(app, "shown_target", "label"))


@pytest.mark.parametrize(
    "settings",
    [
        {"c_features": "other", "c_model": "linear", "split": "given:part"},
        {"c_features": "both", "c_centers": 2, "split": "time:year", "target": "size", "also": "year_too"},
        {"first": "neighbors", "second": "power", "c_degrees": "1_2", "c_repeats": 2, "split": "group:year"},
    ],
)
def test_a_saved_run_of_any_kind_shows_what_the_run_itself_did(settings):
    data, rows = rings(2, 9), np.arange(18)
    part, size = np.where(rows % 3, "train", "test"), data.sizes[:, 0] + 0.5
    app = opened(
        "classify", with_table(data, part=part, year=rows % 6, size=size, year_too=rows / 7), **settings
    )
    fresh = words(pressed(app, "Classify" if "target" not in settings else "Evaluate"))
    visitor._visitors[app.session_state["tab"]].jobs.clear()
    assert "Does topology add anything?" in fresh
    assert words(checked(app.run())) == fresh
