"""The Report and Python buttons: the report is opened offline, and the code is run."""

import json
import runpy
from pathlib import Path

import pytest

from tests.browser.driver import TIMEOUT, _unpack_array
from tests.browser.test_data import choose

NAME = "<img src=x onerror=alert(1)></script>"


def download(dashboard, label):
    with dashboard.page.expect_download() as pending:
        dashboard.page.get_by_role("button", name=label).last.click()
    return Path(pending.value.path()).read_text(encoding="utf-8")


def check_script(dashboard, folder):
    """The script's figures hold what the page's do."""
    shown = dashboard.page.locator(".emp-figure").count()
    (folder / "view.py").write_text(download(dashboard.press("Python"), "Download"), encoding="utf-8")
    dashboard.page.keyboard.press("Escape")
    figures = runpy.run_path(str(folder / "view.py"))["figures"]
    assert len(figures) == shown > 0
    for key, figure in figures.items():
        drawn = json.loads(figure.to_json(), object_hook=_unpack_array)["data"]
        for ours, theirs in zip(drawn, dashboard.traces(key), strict=True):
            for name in ("type", "x", "y", "z", "customdata", "text", "hovertext", "hovertemplate"):
                assert ours.get(name) == theirs.get(name), (key, name)


@pytest.fixture
def open_report(browser, tmp_path):
    """Opens a report from a file with the network off, and fails on any request, error or dialog."""
    context, problems = browser.new_context(offline=True), []

    def open_report(report):
        (tmp_path / "report.html").write_text(report, encoding="utf-8")
        page, address = context.new_page(), (tmp_path / "report.html").as_uri()
        page.on("request", lambda each: each.url.startswith((address, "blob:")) or problems.append(each.url))
        page.on("console", lambda message: message.type == "error" and problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
        page.goto(address, timeout=TIMEOUT)
        page.wait_for_selector("body[data-drawn=yes]", timeout=TIMEOUT)
        return page

    yield open_report
    context.close()
    assert not problems


def test_the_report_of_a_sample_holds_the_pages_seen_and_a_link_back(visit, open_report):
    dashboard = visit("surfaces", data="karate", look="3d").go("Compare")
    page = open_report(download(dashboard, "Report"))
    assert page.locator("h2").all_inner_texts() == ["Compare", "EMP surfaces"]
    assert page.locator(".js-plotly-plot").count() == 10
    assert page.locator("section dd").all_inner_texts()[:2] == ["Betti curve", "H₁"]
    assert ["Wasserstein" in each for each in page.locator("section").all_inner_texts()] == [True, False]
    assert page.locator(".gl-container canvas").count() == 2
    spec = page.locator(".plot").first.evaluate("plot => JSON.stringify(plot.data)")
    assert json.loads(spec, object_hook=_unpack_array)[0]["z"] == dashboard.traces("side-a")[0]["z"]

    other = visit()
    other.page.goto(page.get_by_role("link", name="Open this view").first.get_attribute("href"))
    assert other.wait().traces("difference") == dashboard.traces("difference")

    dashboard.select("data", "Wheel")
    assert open_report(download(dashboard, "Report")).locator("h2").all_inner_texts() == ["Compare"]


def test_an_upload_is_shared_with_its_options_and_nothing_private(visit, open_report, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [f"source,target,{NAME},mine", f"{NAME},b,1,4", "b,c,2,3", "c,d,3,2", f"d,{NAME},4,1"]
    (tmp_path / "it's <mine>.csv").write_text("\n".join(rows))
    dashboard = visit().upload(tmp_path / "it's <mine>.csv")
    dashboard.page.get_by_text("How it was read").click()
    choose(dashboard.wait(), "role-3", "weight")
    key = dashboard.settings["data"]
    dashboard.open("", data=key, first="edge:weight", second=f"edge:{NAME}")
    assert dashboard.settings["first"] == "edge:weight"
    check_script(dashboard, tmp_path)

    report = download(dashboard.wait(), "Report")
    for private in [key, dashboard.page.evaluate("localStorage.getItem('emp-token')")]:
        assert private not in report
    page = open_report(report)
    assert NAME in page.locator("header").inner_text()
    assert any(NAME in each for each in page.locator(".ytitle").all_text_contents())
    assert page.locator("img, section > p > a").count() == 0


def test_the_python_keeps_the_coordinates_chosen_for_a_sample(visit, tmp_path):
    dashboard = visit("data", data="hills")
    choose(dashboard, "coordinates", "altitude")
    check_script(dashboard.wait().select("color", "Codensity"), tmp_path)


def test_a_lesson_has_a_report_but_no_script(visit, open_report):
    dashboard = visit("learn")
    assert dashboard.page.get_by_role("button", name="Python").count() == 0
    page = open_report(download(dashboard, "Report"))
    assert page.locator(".js-plotly-plot").count() == dashboard.page.locator(".emp-figure").count()
