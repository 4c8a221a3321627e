import shutil

import networkx as nx

from tests.browser.test_classify import download, downloaded_table, start
from tests.learn.collections import planted


def click_row(dashboard, key, row):
    table = dashboard.page.locator(f".st-key-{key}")
    table.scroll_into_view_if_needed()
    box = table.bounding_box()
    before = dashboard.page.url
    dashboard.page.mouse.move(box["x"] + 110, box["y"] + 35 + 28 * row + 14)
    dashboard.page.wait_for_timeout(200)  # the table is a canvas, which takes a click only where it hovers
    dashboard.page.mouse.down()
    dashboard.page.mouse.up()
    dashboard.page.wait_for_url(lambda url: url != before)
    return dashboard.wait()


def test_the_planted_pair_is_found_explained_and_opened(visit, tmp_path):
    data = planted(24)
    for number, (graph, label) in enumerate(zip(data, data.labels, strict=True)):
        (tmp_path / "graphs" / label).mkdir(parents=True, exist_ok=True)
        nx.write_graphml(graph.to_networkx(), tmp_path / "graphs" / label / f"{number}.graphml")
    dashboard = visit().upload(shutil.make_archive(tmp_path / "planted", "zip", tmp_path / "graphs"))
    start(dashboard.open("pairs", **dashboard.settings, p_budget=0), "Find pairs", jobs=False)
    dashboard.go("Data", jobs=False).go("Find pairs", jobs=False).reload()

    assert "Held-out accuracy" in dashboard.text
    assert "left out, some for time" in dashboard.text
    table = downloaded_table(dashboard, "Leaderboard (CSV)")
    assert {table[side][0].removesuffix(":desc") for side in ("first", "second")} == {"node:a", "node:b"}
    assert b"emp.load('planted.zip')" in download(dashboard, "Script")
    assert "Held-out accuracy" not in visit("pairs", **dashboard.settings).text

    click_row(dashboard, "leaderboard", 7)
    assert [dashboard.settings[side] for side in ("first", "second")] == [
        table["first"][7],
        table["second"][7],
    ]
    point = dashboard.traces("map")[2]
    dashboard.click("map", point["x"][0], point["y"][0])
    assert dashboard.settings["graph"] == str(point["customdata"][0])
    assert dashboard.figure("map").count() == 0

    click_row(dashboard.go("Find pairs"), "misclassified", 0)
    assert dashboard.figure("map").count() == 0


def test_a_single_graph_is_ranked_without_labels(visit):
    dashboard = start(visit("pairs", data="noisy_circle"), "Find pairs")
    assert "neither function shows alone" in dashboard.text
    assert "How the functions correlate" in dashboard.text
    dashboard.click("pairs", 0, 1)
    assert {dashboard.settings["first"], dashboard.settings["second"]} == {"node:x", "node:y"}
    assert "by novelty" not in dashboard.select("data", "House").text


def test_the_highlight_follows_the_chosen_pair_whether_a_row_or_a_cell_chose_it(visit):
    def wait_until(row, is_highlighted):
        # The canvas's table for screen readers follows it with a delay, and counts the header as row 1.
        found = f"tr[aria-rowindex='{row + 2}'][aria-selected={str(is_highlighted).lower()}]"
        dashboard.page.locator(f".st-key-leaderboard {found}").wait_for(state="attached")

    dashboard = start(visit("pairs", data="karate", p_budget=0), "Find pairs")
    wait_until(0, True)
    assert "first" not in dashboard.settings
    third = click_row(dashboard, "leaderboard", 2).settings
    assert dashboard.click("pairs", 0, 1).settings["p_row"] != third["p_row"] == "2"
    wait_until(2, False)
    assert click_row(dashboard, "leaderboard", 2).settings == third
    wait_until(2, True)
    dashboard.page.get_by_role("button", name="left out").click()  # with the table's toolbar showing
    dashboard.page.get_by_role("button", name="Raise the budget").wait_for()


def test_a_stopped_search_keeps_its_rows_and_has_no_headline(visit):
    dashboard = start(visit("pairs", data="cores"), "Find pairs", jobs=False)
    dashboard.figure("pairs").wait_for(timeout=120_000)
    start(dashboard, "Stop")
    assert "Stopped: Finding pairs" in dashboard.text
    assert "by accuracy" in dashboard.text
    assert "Held-out accuracy" not in dashboard.text
