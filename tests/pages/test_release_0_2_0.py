"""Scripts and links that release 0.2.0 wrote still give what they gave there."""

from pathlib import Path

import numpy as np
import pytest

from emp_core import plots
from tests.pages.test_predicting_pages import patient, pressed  # noqa: F401
from tests.pages.test_viewing_pages import opened

SCRIPTS = Path(__file__).with_name("release_0_2_0")


def followed(link):
    page, _, query = link.partition("?")
    app = opened(page, **dict(setting.split("=") for setting in query.split("&")))
    assert not app.toast  # it would name a value that cannot be used
    return app


def run(name, module="view"):
    names = {"__name__": module}
    exec((SCRIPTS / f"{name}.txt").read_text(encoding="utf-8"), names)
    return names


@pytest.mark.parametrize(
    ("name", "key", "total"),
    [
        ("grid", "betti0", 279),
        ("slice", "plane", 137),
        ("algebra", "betti1", 15),
        ("surfaces_image", "surface0", 442.205),
        ("surfaces_3d", "surface0", 161.455),
        ("gril", "landscape", 63.85),
        ("compare_classes", "difference", -32.4),
        ("compare_noise", "moves-second", -0.889328),
    ],
)
def test_a_views_script_draws_the_same_heatmap(name, key, total):
    figures = run(name)["figures"]
    assert all(len(plots.figure_table(figure)) for figure in figures.values())
    assert np.nansum(np.array(figures[key].data[0].z, float)) == pytest.approx(total, rel=1e-4)


def test_the_data_pages_script_draws_its_graph():
    names = run("data")
    assert len(plots.figure_table(names["figures"]["graph"])) >= names["data"][0].n_nodes


def test_a_classifications_script_gets_the_same_accuracy():
    assert run("classify_both", "__main__")["scores"].mean() == pytest.approx(0.875, abs=0.03)


def test_a_pair_searchs_script_fits_and_searches():
    names = run("pairs", "__main__")
    assert names["pipeline"].score(names["data"], names["labels"]) > 0.9
    assert names["ranking"].accuracy > 0.8


@pytest.mark.parametrize(
    ("link", "key", "words"),
    [
        (
            "bifiltration?data=cores&graph=5&resolution=7&thresholds=uniform&cliques=0&cell=3_4",
            "complex",
            "3 components, 0 cycles age (node) ≤ 48.5, weight (edge) ≤ 13.6667",
        ),
        (
            "bifiltration?data=hills&resolution=12&view=slice&angle=30&offset=0.1&bar=1_0&step=9",
            "complex",
            "The bar's cycle altitude (node) ≤ 700, minutes (edge) ≤ 40",
        ),
        ("bifiltration?data=complex&view=algebra&from=1_1&to=2_2", "complex-q", "Grade x ≤ 2, Grade y ≤ 2"),
        (
            "surfaces?data=karate&resolution=12&summary=landscape&look=3d&third=closeness&layer=9&order=1&row=8",
            "barcode",
            "Forman-Ricci curvature ≤ -2",
        ),
        ("gril?data=hills&resolution=12&center=0.7_0.6&k=2&width=0.02", "corners", "k = 1, 2: 0.15"),
        ("compare?data=cores&resolution=12&v_graph=3&v_summary=gril&v_order=2", "distances", "41.82"),
        ("compare?data=karate&resolution=12&v_first=closeness&v_slice=2", "diagrams", "Closeness ≤ 0.375"),
        ("compare?data=cores&resolution=12&compare=classes", "distances", "46.77"),
        ("compare?data=teams&resolution=12&compare=noise&v_draw=2", "noise-first", "jumps by 24.7%"),
        ("learn?lesson=7&l7_guess=1&l7_noise=0.05", "betti-noisy", "off by up to 9"),
    ],
)
def test_a_link_shows_the_same(link, key, words):
    figure = followed(link).session_state["shown"].figures[key]
    assert words in f"{figure.title} {figure.subtitle}"


def test_a_classify_link_runs_the_same_experiment():
    features = "data=cores&resolution=6&c_model=linear&c_degrees=0&c_orders=1&c_sizes=1"
    app = pressed(followed(f"classify?{features}&c_folds=3&c_repeats=2&c_seed=4&c_view=export"), "Classify")
    assert [each.value.split()[0] for each in app.metric] == ["96.7%", "47.1%", "50.0%"]
    for words in ("functions=('edge:weight', 'node:age')", "GraphSizes()", "n_repeats=2, random_state=4"):
        assert words in app.code[0].value


def test_a_classify_link_explains_the_same_features():
    features = "data=cores&first=degree&resolution=6&summary=silhouette&c_features=both&c_centers=3&c_ranks=2"
    shown = "degree x edge:weight, gril, H0+H1, grid 6"
    link = f"classify?{features}&c_trees=7&c_folds=3&c_view=why&c_why=1&c_shown={shown}"
    app = pressed(followed(link), "Classify")
    assert [app.session_state[f"setting-{name}"] for name in ("c_shown", "c_why", "c_ranks")] == [shown, 1, 2]
    assert float(app.metric[0].value.split("%")[0]) == pytest.approx(56.7, abs=8)  # it is near chance


def test_a_find_pairs_link_searches_with_its_budget_and_seed():
    app = pressed(followed("pairs?data=cores&p_budget=0&p_seed=3&p_row=2&first=degree"), "Find pairs")
    assert set(app.dataframe[0].value.loc[0, ["First", "Second"]].str.rstrip(" ↓")) == {
        "age (node)",
        "weight (edge)",
    }
    assert all(words in app.code[0].value for words in ("'seed': 3", "budget=0.0"))
