import io
from pathlib import Path

import numpy as np
import pandas as pd

import emp_core as emp
from emp_core.locations import app_folder

CORES = app_folder() / "sample_data" / "cores.zip"
QUICK = {"data": "cores", "c_folds": 3, "c_trees": 10, "resolution": 8}


def start(dashboard, label="Classify", jobs=True):
    dashboard.page.get_by_test_id("stMain").get_by_role("button", name=label, exact=True).click()
    return dashboard.wait(jobs)


def download(dashboard, label):
    with dashboard.page.expect_download() as started:
        dashboard.page.get_by_role("button", name=label).first.click()
    return Path(started.value.path()).read_bytes()


def downloaded_table(dashboard, label):
    return pd.read_csv(io.BytesIO(download(dashboard, label)))


def drop(dashboard, zone, name, content, then):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    dashboard.page.locator(f"[class*=st-key-{zone}] input[type=file]").set_input_files(file)
    dashboard.page.get_by_text(then).wait_for()
    return dashboard.wait()


def test_an_upload_is_classified_and_the_script_repeats_the_screen(visit, monkeypatch, capsys):
    dashboard = visit().upload(CORES)
    dashboard.open("classify", **QUICK | dashboard.settings, first="node:age", second="edge:weight")
    start(dashboard)
    transformer = emp.EMP(("node:age", "edge:weight"), resolution=8)
    expected = emp.classify(emp.load(CORES), transformer, 3, trees=10)
    assert f"{expected.accuracy:.1%}" in dashboard.text
    assert f"{expected.size_only:.1%}" in dashboard.text
    assert dashboard.traces("confusion")[0]["text"] == expected.confusion.astype(str).tolist()

    dashboard.press("Export")
    monkeypatch.chdir(CORES.parent)
    exec(download(dashboard, "Script").decode(), {"__name__": "__main__"})
    assert f"accuracy {expected.accuracy:.4f}" in capsys.readouterr().out
    features = np.load(io.BytesIO(download(dashboard, "Features (NPZ)")))["features"]
    np.testing.assert_array_equal(features, transformer.fit_transform(emp.load(CORES)))


def test_other_settings_never_show_an_old_result_and_runs_are_listed(visit):
    dashboard = start(visit("classify", **QUICK))
    assert "Confusion matrix" in dashboard.reload().text
    assert "Confusion matrix" not in dashboard.press("More").press("Linear").text
    start(dashboard.press("More")).press("Runs so far")
    assert downloaded_table(dashboard, "Runs (CSV)")["Model"].tolist() == ["linear", "forest"]
    assert "Runs so far" not in visit("classify", **QUICK).text


def test_a_surface_opens_a_typical_graph_at_that_cell(visit):
    dashboard = start(visit("classify", **QUICK, c_view="why", c_features="both"))
    dashboard.click("mean-second", 0.3, 0.8)
    assert dashboard.figure("confusion").count() == 0
    assert (dashboard.settings["cell"], dashboard.settings["view"]) == ("2_6", "grid")
    assert int(dashboard.settings["graph"]) >= 60


def test_a_model_of_a_number_is_saved_opened_by_another_visitor_and_predicts_every_record(visit, tmp_path):
    chains = [f"{'C' * length}{end},{length / 2}" for length in range(1, 9) for end in ("O", "N", "Cl")]
    (tmp_path / "train.csv").write_text("\n".join(["smiles,logS", *chains]))
    dashboard = visit().upload(tmp_path / "train.csv")
    dashboard.open("classify", **QUICK | dashboard.settings).press("Split by scaffold")
    start(start(dashboard, "Evaluate").press("Predict"), "Fit on all 24 graphs")
    saved = download(dashboard, "Model (.emp)")
    assert "hold out each scaffold whole" in emp.load_model(saved).description

    new = b"name,smiles\nplain,CCCCO\nbroken,C1CC\nstrange,C[Se]C\n"
    other = drop(visit("classify", c_view="predict"), "model-file", "mine.emp", saved[:-9], then="damaged")
    drop(other, "model-file", "mine.emp", saved, then="Fitted on 24 graphs")
    drop(other, "new-graphs", "new.csv", new, then="2 of 3 records predicted")
    table, model = downloaded_table(other, "Predictions (CSV)"), emp.load_model(saved)
    np.testing.assert_allclose(table["prediction"], model.predict(model.read(("new.csv", new)))["prediction"])
    assert table["name"].tolist() == ["plain", "broken", "strange"]
    assert table["unlike_training"].tolist() == [False, False, True]
    assert table["note"].notna().tolist() == [False, True, True]


def test_a_long_forest_survives_a_reload_and_stops(visit):
    dashboard = start(visit("classify", data="cores", c_trees=2000, c_repeats=20), jobs=False)
    dashboard.reload(jobs=False)
    start(dashboard, "Stop")
    assert "Stopped: Classifying" in dashboard.text


def test_unlabeled_data_gets_an_explanation(visit):
    dashboard = visit("classify", data="karate")
    assert "needs many labeled graphs" in dashboard.text
    assert "120 graphs" in dashboard.press("Try a labeled sample").text
