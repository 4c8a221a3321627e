"""The Groups and Time views of the Collection page."""

import numpy as np
import pytest

import emp_core as emp
from emp_core import plots
from emp_core.data.samples import samples
from emp_core.features.families import FAMILIES
from emp_core.plots.groups import outlines
from pages.session import jobs
from tests.pages.test_viewing_pages import opened


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    monkeypatch.setattr(jobs, "PATIENCE", 300)


def words(app):
    assert not app.exception
    assert not app.error
    return " ".join(each.value for each in (*app.markdown, *app.caption, *app.warning)).replace("\\", "")


def press(app, label):
    return next(button for button in app.button if button.label == label).click().run()


def test_the_page_gives_the_librarys_test_and_counts_the_pairs():
    app = opened("collection", data="subjects", view="groups", adjust="age", resolution=10)
    features = emp.EMP(("weighted_degree", "edge:weight:desc"), resolution=10)
    test = emp.compare_groups(samples()["subjects"].load(), features, adjust="age")
    assert all(sentence in words(app) for sentence in (test.headline, *test.findings))
    assert "Corrected for" not in words(press(app, "Swap"))
    assert "Corrected for 2 pairs" in words(app.selectbox("setting-first").set_value("degree").run())
    assert "Corrected for" not in words(press(app, "Start a new count"))


@pytest.mark.parametrize("summary", FAMILIES)
def test_every_summary_can_be_tested_and_timed(summary):
    app = opened("collection", data="subjects", view="groups", by="site", summary=summary, resolution=6)
    assert "the groups of site differ" in words(app)
    assert len(app.session_state["shown"].figures) == 2
    app = press(opened("collection", data="messages", summary=summary), "Cut into windows")
    assert "Change 1 of" in words(app)
    assert len(app.session_state["shown"].figures) == 4


def test_a_log_leads_to_the_week_and_the_people():
    app = opened("collection", data="messages")
    next(box for box in app.text_input if box.label == "Length").set_value("1M")
    assert "such as 30min" in words(press(app, "Cut into windows"))
    next(box for box in app.text_input if box.label == "Length").set_value("7D")
    text = words(press(app, "Cut into windows"))
    assert "At window 10 (2024-03-18)" in text
    assert all(name in text for name in ("Ada", "Ben", "Cleo", "Dev", "Eva", "Finn"))

    shown, names = app.session_state["shown"].figures, {"__name__": "view"}
    exec(press(app, "Python").code[-1].value, names)
    assert list(names["figures"]) == list(shown)
    assert all(figure.to_json() == shown[key].source().to_json() for key, figure in names["figures"].items())


def test_outlines_enclose_exactly_the_cells_that_hold_up():
    data = samples()["subjects"].load()
    groups = plots.Groups(
        plots.Stack(data, emp.Grid.fit(data, ("weighted_degree", "edge:weight:desc"), 12)), "group"
    )
    held = groups.test.significant[1]
    crossings = np.zeros((held.shape[0] + 1, held.shape[1]), int)
    for segment in outlines(groups, 1)[0]["path"].split("M")[1:]:
        if "V" in segment:
            i, j = np.rint(np.array(segment.split("V")[0].split(","), float) * held.shape).astype(int)
            crossings[i, j] += 1
    assert held.any()
    assert np.array_equal(crossings.cumsum(axis=0)[:-1] % 2, held)
