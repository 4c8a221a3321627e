"""Links, reloads, privacy and long work, in Chromium."""

import networkx as nx
import numpy as np
import pytest

AWKWARD = ["![x](y)", "<b>bold", "=1+1", ":smile:"]


@pytest.fixture
def ring(tmp_path):
    path = tmp_path / "my ring.graphml"
    nx.write_graphml(nx.cycle_graph(AWKWARD), path)
    return path


def test_a_view_of_a_sample_is_a_link_without_the_token(visit):
    app = visit().select("data", "Karate club").select("first", "Closeness").click("betti1", 0.8, 0.9)
    other = visit("bifiltration", **app.settings)
    assert other.page.get_by_text("Page not found").count() == 0
    assert other.figure("complex").inner_text() == app.figure("complex").inner_text()
    assert "Closeness ≤" in other.text
    assert app.page.evaluate("localStorage.getItem('emp-token')") not in app.page.url


def test_settings_survive_page_switches_and_the_back_button_undoes(visit):
    app = visit(data="karate").select("first", "Closeness").go("GRIL").go("Bifiltration")
    assert "Closeness ≤" in app.text
    app.click("betti1", 0.01, 0.01).select("first", "PageRank")
    assert "cell" not in app.settings
    app.page.go_back()
    assert "Closeness ≤" in app.wait().text
    assert app.settings["cell"] == "0_0"
    assert app.widget("first").locator("input").input_value() == "Closeness"


def test_an_upload_survives_a_reload_and_stays_private(visit, ring):
    app = visit().upload(ring).go("Bifiltration").reload()
    assert "1 component, 1 cycle" in app.text
    other = visit(**app.settings)
    assert "This link names data that is not here" in other.text
    assert not any("ring" in option.split() for option in other.options("data"))
    assert "1 component, 1 cycle" in app.open().text
    assert "so my ring is shown instead" in app.open(data="own-gone").text


def test_names_stay_text(visit, ring):
    app = visit().upload(ring).open(view="slice", bar="1_0")
    story = app.page.get_by_test_id("stCaptionContainer").filter(has_text="Cycle:")
    for name in AWKWARD:
        assert name in story.inner_text().replace("\u2060", "")
        assert name in app.figure("complex").text_content()
    assert story.locator("img, a, b").count() == 0
    assert b"'=1+1" in app.download("complex", "CSV")


def test_slow_work_shows_progress_survives_a_reload_and_stops(visit, tmp_path):
    path = tmp_path / "large.csv"
    edges = np.random.default_rng(0).integers(30_000, size=(150_000, 2))
    np.savetxt(path, edges, "%d", ",", header="source,target", comments="")
    app = visit().upload(path)
    app.page.goto(f"{app.url}/?data={app.settings['data']}&first=betweenness")
    progress = app.page.get_by_test_id("stProgress").filter(has_text="Betweenness")
    progress.wait_for()
    app.page.reload()
    progress.wait_for()
    assert "Subcomplexes" in visit().text
    app.page.get_by_role("button", name="Stop").first.click()
    app.page.get_by_text("Stopped: Computing").wait_for()
    app.page.get_by_role("button", name="Start again").click()
    progress.wait_for()
    assert "Subcomplexes" in app.select("data", "House").text
