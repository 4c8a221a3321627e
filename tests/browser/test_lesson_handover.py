"""Open in the explorer: each lesson arrives as it was, whatever was chosen before, and its script runs."""

import numpy as np
import pytest

from tests.browser.test_sharing import check_script

# What a visitor may have chosen for other data before coming to a lesson.
STALE = {
    "data": "cores",
    "graph": 7,
    "first": "degree",
    "second": "jaccard",
    "third": "degree",
    "resolution": 3,
    "thresholds": "uniform",
    "cliques": 0,
    "lesson_grid": 0,
    "view": "algebra",
    "cell": "0_0",
    "degree": 0,
    "summary": "entropy",
    "level": 4,
    "look": "3d",
    "order": 1,
    "worm": "squares",
    "k": 9,
    "center": "0.1_0.1",
    "compare": "noise",
    "v_summary": "entropy",
    "v_graph": 0,
}


@pytest.fixture
def learn(visit):
    def learn(number, **controls):
        own = {f"l{number}_{name}": value for name, value in {"guess": -1, **controls}.items()}
        return visit("learn", lesson=number, **own, **STALE)

    return learn


@pytest.fixture
def explore(tmp_path):
    def explore(app):
        number = app.settings["lesson"]
        app.press("Open in the explorer")
        assert app.widget("data").locator("input").input_value().startswith(f"Lesson {number}:")
        assert app.page.get_by_test_id("stAlert").count() == 0
        check_script(app, tmp_path)
        app.wait()

    return explore


def heatmap(app, key):
    return np.array(app.traces(key)[0]["z"], float)


@pytest.mark.parametrize(
    ("number", "controls", "cell", "counts"),
    [
        ("1", {"threshold": 6, "fill": 0}, "weight (edge) ≤ 6", "1 component, 3 cycles"),
        (
            "2",
            {"graph": "a1 b1 c2 d2 e1 ab1 bc1 cd3 ad2", "cell": "1_2"},
            "value (node) ≤ 2, weight (edge) ≤ 3",
            "2 components, 1 cycle",
        ),
        ("5b", {"third": 0, "cell": "2_1"}, "f (edge) ≤ 2, g (edge) ≤ 1", "2 components, 0 cycles"),
        ("6", {"outliers": 8, "scale": 20}, "Codensity ≤ 0.275, Rips distance ≤ 1", "1 component, 1 cycle"),
    ],
)
def test_the_chosen_cell_arrives(learn, explore, number, controls, cell, counts):
    app = learn(number, **controls)
    explore(app)
    assert cell in app.figure("complex").inner_text()
    assert counts in app.figure("complex").inner_text()


@pytest.mark.parametrize(
    ("number", "controls", "keys"),
    [
        ("3", {"late": 2}, ("both-A", "both-B")),
        ("7", {"noise": 0.02, "draw": 3}, ("betti-clean", "betti-noisy")),
    ],
)
def test_two_graphs_arrive_side_by_side(learn, explore, number, controls, keys):
    app = learn(number, **controls)
    one, other = (heatmap(app, key) for key in keys)
    explore(app)
    assert (one != other).any()
    assert np.array_equal(heatmap(app, "side-a"), one)
    assert np.array_equal(heatmap(app, "side-b"), other)
    if number == "7":
        assert 0 < np.abs(heatmap(app.select("v_summary", "GRIL"), "difference")).max() <= 0.02 + 1e-6


def test_both_landscapes_and_the_slice_arrive(learn, explore):
    app = learn("4", hub=4, slice=5)
    surfaces = [heatmap(app, key) for key in ("landscape", "landscape-swapped")]
    explore(app)
    for place, surface in enumerate(surfaces):
        assert surface.max() > 0
        assert np.array_equal(heatmap(app, f"surface{place}"), surface)
    assert "value (node) ≤ 5" in app.figure("complex").inner_text()


def test_the_worm_arrives(learn, explore):
    app = learn("5", center="8_7.5", width=1.25, ell=3)
    rank = app.page.locator("[class*=st-key-live-rank-Joined]").inner_text().split()[1]
    explore(app)
    assert f"Rank {rank} at this width" in app.text
    assert "ℓ = 3" in app.figure("landscape").inner_text()
    assert float(app.settings["width"]) == 1.25 / 14
    assert app.settings["center"] == f"{8 / 14}_{7.5 / 14}"


def test_the_second_landscape_of_two_circles_arrives(learn, explore):
    app = learn("6b", noise=0.05)
    landscape = heatmap(app, "k2-1")
    explore(app)
    assert np.array_equal(heatmap(app, "landscape"), landscape)
    assert "2 cycles survive" in app.text


def test_the_moved_points_arrive_with_two_cycles_that_last_longer(learn, explore):
    app = learn("9", step=200)
    explore(app)
    assert "2 cycles survive" in app.text
    after = heatmap(app, "landscape").max()
    assert after > 2 * heatmap(app.select("graph", "0 · Step 0"), "landscape").max()


def test_the_random_rings_arrive_with_their_winner(learn):
    app = learn("8", functions=3, signal=1)
    assert "Here a × b wins" in app.text
    app.press("Open in the explorer")
    assert "3 of them its own attributes" in app.text
    assert [app.settings[name] for name in ("first", "second")] == ["node:a", "node:b"]


def test_the_explorers_address_is_a_link_to_the_example(learn, visit):
    teacher = learn("3", heavy=4).press("Open in the explorer")
    pupil = visit("compare", **teacher.settings)
    assert pupil.traces("difference") == teacher.traces("difference")
    assert heatmap(pupil, "difference").shape == (4, 4)
    assert heatmap(pupil.press("The lesson's grid"), "difference").shape == (2, 2)
