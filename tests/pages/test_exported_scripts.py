"""The Python button of every view: its script draws the page's figures, from paths that stay."""

import ast

import pytest

from pages.session import jobs
from tests.pages.test_viewing_pages import opened

# Exported scripts outlive the release that wrote them, so they import from these modules only.
PATHS_THAT_STAY = {
    "emp_core",
    "emp_core.data.loading",
    "emp_core.data.samples",
    "emp_core.learn.columns",
    "emp_core.plots",
}
SUMMARIES = ("betti", "landscape", "silhouette", "entropy", "image")
VIEWS = [
    ("data", {"data": "hills"}),
    ("data", {"data": "noisy_circle"}),
    ("data", {"data": "lesson_8_3_0_0", "graph": 4}),
    ("bifiltration", {"data": "cores", "graph": 5, "thresholds": "uniform", "cliques": 0, "cell": "3_4"}),
    ("bifiltration", {"data": "noisy_circle"}),
    ("bifiltration", {"data": "digits", "graph": 8}),
    ("bifiltration", {"data": "lesson_6_6", "first": "node:x:desc"}),
    ("bifiltration", {"data": "lesson_6_6", "lesson_grid": 0}),
    ("bifiltration", {"data": "teams", "view": "slice", "degree": 0}),
    ("bifiltration", {"data": "hills", "view": "slice", "angle": 30, "bar": "1_0"}),
    ("bifiltration", {"data": "complex", "view": "algebra", "from": "1_1", "to": "2_2"}),
    ("bifiltration", {"data": "lesson_5b_1", "view": "algebra"}),
    ("bifiltration", {"data": "hills", "view": "slice", "summands": 1}),
    ("bifiltration", {"data": "karate", "second": "power", "degree": 2}),
    ("bifiltration", {"data": "karate", "second": "power", "degree": 2, "view": "algebra", "show": "signed"}),
    ("surfaces", {"data": "karate", "second": "power", "degree": 2}),
    ("bifiltration", {"data": "lesson_5c_1", "view": "algebra", "show": "signed"}),
    ("bifiltration", {"data": "hills", "view": "algebra", "show": "summands"}),
    (
        "bifiltration",
        {"data": "lesson_5b_1", "view": "algebra", "show": "summands", "degree": 0, "summand": 2},
    ),
    *(("surfaces", {"data": "karate", "summary": each, "row": 3, "bar": "0_0"}) for each in SUMMARIES),
    ("surfaces", {"data": "karate", "summary": "landscape", "look": "3d", "third": "closeness", "layer": 4}),
    ("surfaces", {"data": "lesson_4_3_5", "third": "degree", "order": 1}),
    ("gril", {"data": "hills", "center": "0.7_0.6", "k": 2, "width": 0.02}),
    ("gril", {"data": "two_rings", "worm": "squares", "degree": 0, "ell": 1}),
    ("collection", {"data": "subjects", "color": "site"}),
    ("collection", {"data": "cores", "list": "clusters", "summary": "gril"}),
    ("collection", {"data": "subjects", "view": "distances", "distance": "wasserstein", "order_by": "age"}),
    ("compare", {"data": "cores", "v_graph": 3, "v_summary": "gril", "v_order": 2}),
    ("compare", {"data": "cores", "v_order": "matching", "v_summary": "rank_measure"}),
    ("compare", {"data": "cores", "compare": "classes"}),
    ("collection", {"data": "subjects", "view": "groups", "by": "age", "adjust": "site,group"}),
    ("compare", {"data": "karate", "v_first": "closeness", "v_summary": "landscape"}),
    ("compare", {"data": "lesson_3_3_3", "compare": "pairs"}),
    ("compare", {"data": "teams", "compare": "noise", "v_draw": 2}),
]


def imported(script):
    modules = set()
    for node in ast.walk(ast.parse(script)):
        if isinstance(node, ast.ImportFrom):
            modules.add(node.module)
        elif isinstance(node, ast.Import):
            modules.update(alias.name for alias in node.names)
    return modules


@pytest.mark.parametrize(("page", "settings"), VIEWS, ids=str)
def test_the_script_draws_what_the_page_shows(page, settings, monkeypatch):
    monkeypatch.setattr(jobs, "PATIENCE", 300)
    app = opened(page, resolution=8, **settings)
    next(button for button in app.button if button.label == "Python").click().run()
    script, shown, names = app.code[-1].value, app.session_state["shown"].figures, {"__name__": "view"}
    assert imported(script) <= PATHS_THAT_STAY

    exec(script, names)
    assert list(names["figures"]) == list(shown) != []
    for key, figure in names["figures"].items():
        assert figure.to_json() == shown[key].source().to_json(), key
