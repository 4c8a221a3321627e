"""The Compare page in Chromium."""

import io

import numpy as np
import pandas as pd
import pytest

import emp_core as emp
from emp_core.data.samples import samples


def heights(dashboard, key):
    return np.transpose(dashboard.traces(key)[0]["z"])


def bottom(dashboard, key):
    box = dashboard.figure(key).bounding_box()
    return box["y"] + box["height"]


def test_two_graphs_then_two_classes(visit):
    data = samples()["cores"].load()
    betti = emp.EMP(samples()["cores"].functions, flatten=False).fit_transform(data)[:, 1]
    dashboard = visit("compare", data="cores", graph=4).type("v_graph", 9)
    assert np.array_equal(heights(dashboard, "side-a"), betti[4])
    assert np.array_equal(heights(dashboard, "difference"), betti[9] - betti[4])
    assert dashboard.traces("side-a")[0]["zmax"] == dashboard.traces("side-b")[0]["zmax"]
    assert bottom(dashboard, "distances") <= 720

    bars = dashboard.press("Matching").traces("matched")[0]
    assert "Matching distance: 0." in dashboard.text
    dashboard.click("matched", bars["base"][0] + bars["x"][0] / 2, bars["y"][0])
    assert "The bar's cycle" in dashboard.text
    assert dashboard.settings["graph"] == "4"

    dashboard.go("Compare").press("Classes").reload()
    old, young = (betti[data.labels == label].mean(axis=0) for label in np.unique(data.labels))
    assert heights(dashboard, "difference") == pytest.approx(young - old)
    assert dashboard.figure("difference").locator(".shapelayer path").count() == 1  # the cells that hold up
    dashboard.select("v_b", "old core")
    assert "Summed Wasserstein distance: 0\n" in dashboard.text


def test_two_pairs_and_their_slices(visit):
    dashboard = visit("compare", data="hills")
    table = pd.read_csv(io.BytesIO(dashboard.download("distances", "CSV")))
    distances = table.iloc[:, 1]
    assert f"Summed Wasserstein distance: {distances.sum():.4g}" in dashboard.text
    dashboard.click("distances", 0.35, 0.9)
    assert f"This slice: {distances[3]:.4g}" in dashboard.text
    dashboard.page.keyboard.press("ArrowRight")
    assert dashboard.wait().settings["v_slice"] == "4"
    assert f"This slice: {distances[7]:.4g}" in dashboard.type("v_slice", 7).text
    assert sum(dashboard.press("Slices, p = 2").traces("distances")[0]["y"]) < distances.sum()

    dashboard.select("v_summary", "GRIL")
    assert heights(dashboard, "difference").any()
    dashboard.select("v_first", "altitude (node)")
    assert not heights(dashboard, "difference").any()


def test_noise_stays_under_both_bounds_and_makes_a_row_jump(visit):
    dashboard = visit("compare", data="hills", compare="noise")
    for key in ("noise-gril", "noise-second"):
        bound, change, _ = dashboard.traces(key)
        assert max(change["y"]) > 0
        assert (np.array(change["y"]) <= np.array(bound["y"]) + 1e-9).all()
    assert "A row jumps" in dashboard.text
    assert bottom(dashboard, "moves-first") <= 720
    assert "The bound is 10%" in dashboard.slide("v_noise", "End").text
    change = dashboard.traces("noise-gril")[1]
    assert "The bound is 4%" in dashboard.click("noise-gril", change["x"][4], change["y"][4]).text
    assert dashboard.type("v_draw", 77).traces("noise-gril")[1]["y"] != change["y"]


def test_a_large_complex_waits_to_be_asked_for_gril(visit, tmp_path):
    (tmp_path / "path.csv").write_text("source,target\n" + "".join(f"{i},{i + 1}\n" for i in range(16_000)))
    dashboard = visit().upload(tmp_path / "path.csv").go("Compare").press("Noise")
    assert dashboard.figure("noise-second").count() == 1
    assert dashboard.figure("noise-gril").count() == 0
    assert dashboard.press("Measure GRIL").figure("noise-gril").count() == 1


@pytest.mark.parametrize("data", ["noisy_circle", "digits", "complex"])
def test_other_kinds_of_data(visit, data):
    dashboard = visit("compare", data=data, compare="pairs")
    assert "Summed Wasserstein distance" in dashboard.text
    assert dashboard.press("Noise").text.count("The bound is") == 2


def test_what_cannot_be_compared_is_explained(visit):
    dashboard = visit("compare", data="karate", compare="graphs")
    assert "This data is one graph" in dashboard.text
    assert "labeled collection" in dashboard.press("Classes").text
    dashboard.open("compare", data="karate", v_first="jaccard", v_second="power")
    assert "do not combine" in dashboard.text
    assert "Summed Wasserstein distance" in dashboard.select("v_first", "Degree").text
