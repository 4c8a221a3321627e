import re
from functools import partial
from pathlib import Path

import numpy as np

import emp_core as emp
from tests.browser.driver import Dashboard, serve
from tests.data.files import TU, written, zipped
from tests.data.mirror import mirror

TIES = "source,target,weight\nAnn,Bo,2\nBo,Cy,1\nCy,Ann,3\nCy,Di,1\nDi,Di,5\n"
FRIENDS = "Alice,Bob\nCarol,Dave\nDave,Erin\nErin,Carol\nErin,Frank\n"


def upload(dashboard, files, expected):
    payloads = [
        {
            "name": name,
            "mimeType": "application/octet-stream",
            "buffer": c if isinstance(c, bytes) else c.encode(),
        }
        for name, c in files.items()
    ]
    dashboard.page.locator("input[type=file]").set_input_files(payloads)
    dashboard.page.get_by_test_id("stMain").get_by_text(expected).first.wait_for()
    return dashboard.wait()


def choose(dashboard, key, option):
    field = dashboard.page.locator(f"[class*=st-key-{key}-] input")
    field.click()
    field.fill(option)  # the list closes if the click has scrolled the panel, and typing opens it again
    dashboard.page.get_by_role("option", name=option, exact=True).click()
    return dashboard.wait()


def test_an_upload_is_described_and_outlives_a_page_switch_and_a_reload(visit):
    page = upload(visit("data"), {"TOY.zip": zipped(TU)}, "2 graphs, labeled")
    assert "TU collection" in page.text
    assert "node:attr1" in page.text
    assert "2 graphs, labeled" in page.go("Bifiltration").go("Data").reload().text
    assert "TOY" not in visit("data", data=page.settings["data"]).text


def test_a_bad_file_keeps_the_data_and_can_be_read_another_way(visit):
    page = upload(visit("data"), {"ties.csv": TIES}, "4 nodes · 4 edges")
    assert "Self-loops dropped: 1" in page.text
    upload(page, {"bad.csv": "from,to,weight\na,b,strong\n"}, "bad.csv, line 2: 'strong'")
    assert "4 nodes · 4 edges" in page.text
    choose(page, "role-2", "attribute")
    assert "2 nodes · 1 edge" in page.text
    assert "line 2" not in page.text


def test_the_kind_and_the_roles_can_be_changed(visit):
    page = upload(visit("data"), {"pairs.csv": "1,2,7\n2,3,8\n3,4,7\n4,5,9\n"}, "5 nodes · 4 edges")
    page.page.get_by_text("How it was read").click()
    assert "7 nodes · 4 edges" in choose(page.wait(), "role-2", "target").text
    assert "4 points" in choose(page, "kind", "Point cloud").text
    assert "3 points" in choose(page, "header", "Names the columns").text


def test_a_doubtful_first_row_is_settled_by_a_click_or_by_its_control(visit):
    page = upload(visit("data"), {"friends.csv": FRIENDS}, "may be a header or an edge")
    assert "Carol,Dave" in page.text
    assert "6 nodes · 5 edges" in page.press("It is data").text
    for option, sizes in (("Is data", "6 nodes · 5 edges"), ("Names the columns", "4 nodes · 4 edges")):
        upload(page, {"friends.csv": FRIENDS}, "may be a header or an edge")
        assert sizes in choose(page, "header", option).text


def test_one_answer_serves_all_the_files_that_raise_the_question(visit):
    files = {f"day{i}.txt": "100 1 2\n120 1 3\n140 2 3\n" for i in range(4)}
    page = upload(visit("data"), files, "The answer holds for 4 files")
    assert "Each has 3 nodes and 3 edges" in page.press("Time, source, target").text


def test_a_corrected_node_table_replaces_the_old_one(visit):
    page = upload(visit("data"), {"ties.csv": TIES}, "4 nodes · 4 edges")
    for name, table, sizes in (
        ("people.csv", "id,agee\nAnn,31\nBo,28\nCy,45\nDi,50\nEdd,19\nFay,2\n", "6 nodes"),
        ("people.csv", "id,age\nAnn,31\nBo,28\nCy,45\nDi,50\nEd,19\n", "5 nodes"),
        ("fixed.csv", "id,age\nAnn,1\nBo,2\nCy,3\nDi,4\n", "4 nodes"),
    ):
        upload(page, {name: table}, "Load it together with")
        assert sizes in page.press("Load it together with ties.csv").text
    assert "agee" not in page.text
    assert "1 × Edge list, 1 × Node table" in page.text


def test_another_reading_keeps_valid_choices_and_back_undoes_it(visit):
    people = "id,a,b,c\nAnn,1,2,3\nBo,2,1,0\nCy,0,5,1\nDi,4,4,4\n"
    page = upload(visit("data"), {"ties.csv": TIES, "people.csv": people}, "4 nodes · 4 edges")
    page.page.locator("[class*=st-key-coordinates-]").get_by_role("button", name="c").last.click()
    page.wait().press("Swap")
    before, coordinates = page.settings, page.page.locator("[class*=st-key-coordinates-]").inner_text()
    page.page.get_by_text("How it was read").click()
    choose(page.wait(), "decimal", "Point: 1,234.5")
    assert page.settings | {"data": ""} == before | {"data": ""}
    assert page.page.locator("[class*=st-key-coordinates-]").inner_text() == coordinates
    assert "edge:weight" not in choose(page, "role-2", "ignore").text
    for _ in range(2):
        page.page.go_back()
        assert "edge:weight" in page.wait().text
        assert "not here" not in page.text
    assert page.settings == before
    assert sum("ties" in option for option in page.options("data")) == 1


def test_streamlit_keeps_no_upload(visit):
    def held():
        metrics = page.page.request.get(f"{page.url}/_stcore/metrics").text()
        return sum(map(int, re.findall(r'cache_type="UploadedFileManager".*?(\d+)$', metrics, re.MULTILINE)))

    page = upload(visit("data"), {"ties.csv": TIES}, "4 nodes · 4 edges")
    upload(page, {"paper.pdf": "%PDF-" + "x" * 100_000}, "this is a PDF")
    assert "st_session_state" in page.page.request.get(f"{page.url}/_stcore/metrics").text()
    assert held() == 0


def test_time_series_are_correlated_and_thinned_in_the_panel(visit):
    values = np.random.default_rng(0).normal(size=(3, 20, 5))
    files = {f"s{i}.txt": written(partial(np.savetxt, X=each)) for i, each in enumerate(values)}
    page = upload(visit("data"), files, "3 point clouds").press("Prepare graphs")
    assert "5 nodes and 10 edges" in choose(page, "rows", "Time points: correlate the series").text
    assert "5 nodes and 2 edges" in choose(page, "keep", "The strongest share").text
    page.page.get_by_label("% of the edges").fill("50")
    page.page.keyboard.press("Enter")
    assert "5 nodes and 5 edges" in page.wait().text


def test_a_step_that_fails_leaves_the_data(visit):
    page = upload(visit("data"), {"gaps.csv": "from,to,weight\na,b,1\nb,c,\nx,y,2\n"}, "5 nodes · 3 edges")
    assert (
        "edges without a weight" in choose(page.press("Prepare graphs"), "keep", "The strongest share").text
    )
    assert "5 nodes · 2 edges" in choose(page, "missing", "Drop the node or edge").text
    assert "2 nodes · 1 edge" in page.press("Largest component only").text


def test_a_node_table_can_follow_its_edge_list(visit):
    page = upload(visit("data"), {"ties.csv": TIES}, "4 nodes · 4 edges")
    upload(page, {"people.csv": "id,age\nAnn,31\nBo,28\nCy,45\nDi,50\nEd,19\n"}, "Load it together with")
    assert "5 nodes · 4 edges" in page.press("Load it together with ties.csv").text
    page.select("color", "age (node)")
    assert page.traces("graph")[0]["marker"]["color"] == [31, 28, 45, 50, 19]


def test_names_stay_text(visit):
    table = "graph,label,source,target,<b>c</b>\n1,![x](http://127.0.0.1:1/y),=1+1,<b>,1\n2,a|b,u,v,2\n"
    page = upload(visit("data"), {"**bold**.csv": table}, "2 graphs")
    shown = page.text.replace("\u2060", "")
    for name in ("**bold**", "![x](http://127.0.0.1:1/y)", "edge:<b>c</b>", "a|b"):
        assert name in shown
    assert b"'=1+1" in page.download("graph", "CSV")


def test_a_sample_can_be_chosen_and_exported(visit):
    page = visit("data").press("Samples").press("House")
    assert "5 nodes · 6 edges" in page.text
    page.press("Export")
    with page.page.expect_download() as download:
        page.page.get_by_test_id("stDownloadButton").get_by_test_id("stBaseButton-primary").click()
    [house] = emp.load(Path(download.value.path()))
    assert (house.n_nodes, house.n_edges, len(house.cells.triangles)) == (5, 6, 1)


def test_an_export_can_hold_the_tetrahedra(visit):
    page = visit("data", data="karate", second="power").press("Export")
    page.page.get_by_text("With tetrahedra").click()
    with page.wait().page.expect_download() as download:
        page.page.get_by_test_id("stDownloadButton").get_by_test_id("stBaseButton-primary").click()
    assert len(emp.load(Path(download.value.path()))[0].cells.tetrahedra) == 34 * 33 * 32 * 31 // 24


def test_the_coordinates_can_be_chosen(visit):
    page = visit("data", data="hills").select("color", "Codensity")
    assert max(page.traces("graph")[0]["marker"]["color"]) < 3
    choose(page, "coordinates", "altitude").select("color", "Codensity")
    assert max(page.traces("graph")[0]["marker"]["color"]) > 10  # altitudes are hundreds apart


def test_a_tu_collection_is_fetched_by_name(browser, tmp_path):
    # A server of its own, since the shared one is not pointed at a mirror.
    with mirror() as tu, serve(tmp_path / "log", EMP_DATA_DIR=str(tmp_path), **tu.environment) as server:
        page = Dashboard(browser, server.url).open("data")
        for name, expected in (("CUT", "was cut off"), ("TOY", "2 graphs, labeled")):
            page.press("Samples").page.get_by_role("textbox", name="TU collection").fill(name)
            assert expected in page.press("Fetch").text
        assert (page.settings["data"], page.problems()) == ("tu:TOY", [])
        page.close()
