import pytest

from pages.session import jobs
from tests.pages.test_viewing_pages import opened


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    monkeypatch.setattr(jobs, "PATIENCE", 300)


def shown(app):
    return app.session_state["shown"].figures


def test_a_single_graph_is_explained():
    assert "single graph" in opened("collection", data="karate").info[0].value


@pytest.mark.parametrize("data", ["subjects", "digits", "lesson_8_3_0_0"])
def test_the_table_starts_with_the_graph_that_is_shown_in_detail(data):
    app = opened("collection", data=data, resolution=6, color="nothing", clusters=99)
    table = app.dataframe[0].value
    assert table["Unusual"].is_monotonic_decreasing
    assert shown(app)["chosen"].title == f"Graph {table['Graph'][0]}"
    assert not app.warning


def test_the_chosen_graph_is_not_its_own_neighbor():
    app = opened("collection", data="subjects", resolution=6, graph=5, list="clusters", clusters=3)
    assert shown(app)["typical"].title.startswith("3 clusters")
    assert shown(app)["chosen"].title == "Graph 5"
    assert 5 not in app.dataframe[0].value["Graph"].tolist()


def test_a_costly_distance_is_refused_with_a_way_out():
    app = opened("collection", data="digits", view="distances", distance="matching")
    assert "up to 500 graphs" in app.warning[0].value
