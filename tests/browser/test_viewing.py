"""Every interaction of the three viewing pages, in Chromium."""

import io
import re

import numpy as np
import pandas as pd
import pytest

import emp_core as emp
from emp_core import plots
from emp_core.analysis import slices, worms
from emp_core.data.samples import samples


@pytest.fixture(scope="module")
def hills():
    sample = samples()["hills"]
    return plots.View.of(sample.load()[0], *sample.functions)


def caption(app, figure):
    return app.figure(figure).inner_text()


def test_it_opens_on_an_example_that_fits_a_projector(visit, hills):
    app = visit()
    assert np.array_equal(app.traces("betti1")[0]["z"], hills.betti(1).T)
    for figure in ("grid", "betti0", "betti1", "complex"):
        box = app.figure(figure).bounding_box()
        assert box["y"] + box["height"] <= 720


def test_clicks_and_keys_choose_a_cell_and_its_complex_follows(visit, hills):
    app = visit().click("betti1", *hills.point((5, 6)))
    assert app.settings["cell"] == "5_6"
    assert "1 component, 3 cycles" in caption(app, "complex")
    assert hills.describe((5, 6)) in caption(app, "complex")
    assert (
        "A5 → A6 → B6 → C6 → C5 → B4 → A5"
        in app.press("The nodes of each cycle").page.locator(".emp-cycles").inner_text()
    )

    app.figure("betti1").locator(".emp-stage").press("ArrowDown")
    assert app.wait().settings["cell"] == "5_5"
    app.click("grid", 0.05, 0.05)
    assert "5 components, 0 cycles" in caption(app, "complex")
    assert app.figure("complex").locator("path[style*='stroke: rgb(226, 104, 12)']").count() == 0


def test_hovering_over_a_node_gives_its_name_and_both_values(visit, hills):
    app = visit(cell="9_9")
    nodes = next(trace for trace in app.traces("complex") if len(trace["x"]) == hills.graph.n_nodes)
    app.page.mouse.move(*app.pixel("complex", nodes["x"][3], nodes["y"][3]))
    label = app.figure("complex").locator(".hovertext").text_content()
    assert label.startswith(hills.graph.nodes[3])
    assert f"altitude (node): {hills.graph.node_attributes['altitude'][3]:g}" in label
    assert "minutes" in label


def test_swap_and_direction_change_the_picture(visit, hills):
    app = visit().press("Swap")
    assert np.array_equal(app.traces("betti0")[0]["z"], hills.betti(0))
    app.page.locator(".st-key-direction-second button").first.click()
    falling = plots.View.of(hills.graph, "edge:minutes", "node:altitude:desc")
    assert np.array_equal(app.wait().traces("betti0")[0]["z"], falling.betti(0).T)


def test_a_figure_downloads_as_images_and_as_numbers(visit, hills):
    app = visit()
    assert app.download("betti1", "PNG").startswith(b"\x89PNG")
    assert b"altitude" in app.download("grid", "SVG")
    assert "Cycles (H₁)" in app.download("betti1", "SVG").decode()
    table = pd.read_csv(io.BytesIO(app.download("betti1", "CSV")))
    assert np.array_equal(table["betti 1"], hills.betti(1).ravel())


def bars_shown(app):
    return [len(trace["x"]) for trace in app.traces("barcode") if trace["type"] == "bar"]


def bars_along(view, along):
    counts = (len(slices.slice_of(view, along).ranked(degree)) for degree in (0, 1))
    return [count for count in counts if count]


def test_the_line_is_dragged_turned_and_typed(visit, hills):
    app = visit(view="slice").drag("plane", (0.5, 0.5), (0.6, 0.4))
    assert float(app.settings["offset"]) == pytest.approx(-0.141, abs=0.01)
    assert bars_shown(app) == bars_along(hills, plots.Line(45, float(app.settings["offset"])))

    app.drag("plane", (0.99, 0.79), (0.99, 0.3))
    line = plots.Line(float(app.settings["angle"]), float(app.settings["offset"]))
    assert line.ends() == pytest.approx(np.array([[0.2, 0], [1, 0.3]]), abs=0.02)

    app.press("Type the line").type("angle", 90).type("offset", -0.15)
    assert bars_shown(app) == bars_along(hills, plots.Row(6))


def test_the_line_is_redrawn_while_it_is_dragged(visit):
    app = visit(view="slice")
    line = app.figure("plane").locator(".emp-line")
    before = line.get_attribute("d")
    app.page.mouse.move(*app.pixel("plane", 0.5, 0.5))
    app.page.mouse.down()
    app.page.mouse.move(*app.pixel("plane", 0.3, 0.6))
    assert line.get_attribute("d") != before
    assert "offset" not in app.settings


def test_a_bar_shows_its_cycle_with_what_creates_and_kills_it(visit, hills):
    app = visit(view="slice")
    cycles = [trace for trace in app.traces("barcode") if trace["type"] == "bar"][1]
    app.click("barcode", cycles["base"][0] + 0.1, cycles["y"][0])
    bar = tuple(cycles["customdata"][0])
    assert slices.spell(hills, 1, slices.members(hills, plots.Line(), bar)) in app.text
    assert {"Creates it", "Kills it"} <= {trace.get("name") for trace in app.traces("complex")}

    components = app.traces("diagram")[0]
    app.click("diagram", components["x"][0], components["y"][0])
    assert "The bar's component" in app.text
    assert "The bar's" not in app.select("bar", "None").text


def test_stepping_and_playing_walk_along_the_line(visit, hills):
    app = visit(view="slice").slide("step", "Home")
    assert hills.describe((0, 0)) in caption(app, "complex")
    app.page.get_by_role("button", name="Play").first.click()
    app.page.wait_for_url("**step=9**")
    assert hills.describe((9, 9)) in caption(app.wait(), "complex")


def test_two_cells_give_the_rank_between_them(visit, hills):
    app = visit(view="algebra", **{"from": "3_3", "to": "9_9"})
    assert [trace["name"] for trace in app.traces("betti0")[1:]] == [
        "Generators",
        "Relations",
        "Second syzygies",
    ]
    app.drag("betti1", hills.point((9, 9)), hills.point((6, 7)))
    exact = emp.bifiltration(hills.graph, *hills.grid.functions)
    rank = exact.rank((hills.axes[0][3], hills.axes[1][3]), (hills.axes[0][6], hills.axes[1][7]), 1)
    assert f"Rank p → q: {rank}, from 1 cycle at p to 3 at q" in app.text
    assert "No map" in app.drag("betti1", hills.point((6, 7)), hills.point((1, 7))).text


def test_a_row_of_either_order_shows_its_barcode(visit, hills):
    app = visit("surfaces").select("summary", "Silhouette")
    for place, pair in enumerate([hills.grid.functions, hills.grid.functions[::-1]]):
        rows = emp.EMP(pair, "silhouette", flatten=False).fit_transform([hills.graph])[0, 1]
        assert np.allclose(app.traces(f"surface{place}")[0]["z"], rows)
        view = plots.View.of(hills.graph, *pair)
        app.click(f"surface{place}", 0.5, 0.45)
        assert view.bound(0, 4) in caption(app, "barcode")
        assert bars_shown(app) == bars_along(view, plots.Row(4))


def test_a_turned_surface_keeps_its_camera(visit):
    app = visit("surfaces", look="3d")
    plot = app.figure("surface0").locator(".emp-plot")
    box, camera = plot.bounding_box(), "plot => plot._fullLayout.scene.camera.eye"
    start = plot.evaluate(camera)
    app.page.mouse.move(box["x"] + 20, box["y"] + 20)
    app.page.mouse.down()
    app.page.mouse.move(box["x"] + 120, box["y"] + 40, steps=3)
    app.page.mouse.up()
    turned = app.wait().figure("surface0").locator(".emp-plot").evaluate(camera)
    assert turned != start
    assert app.press("H₀").traces("surface0")[0]["type"] == "surface"
    assert plot.evaluate(camera) == pytest.approx(turned, abs=0.05)


def test_a_surface_tells_the_value_under_the_pointer_and_a_click_picks_its_row(visit, hills):
    app = visit("surfaces", look="3d", degree=0, summary="landscape")
    box = app.figure("surface0").locator(".emp-plot").bounding_box()
    app.page.mouse.move(box["x"] + 0.45 * box["width"], box["y"] + 0.55 * box["height"], steps=2)
    label = app.figure("surface0").locator(".hovertext").text_content()
    value, held, swept = map(float, re.findall(r"[\d.]+", label))
    row, column = hills.axes[0].tolist().index(held), round((swept - 5) / 2.5)
    assert value == pytest.approx(app.traces("surface0")[0]["z"][row][column])
    app.page.mouse.down()
    app.page.wait_for_url(f"**row={row}**")


def test_a_third_function_adds_a_slider_of_layers(visit, hills):
    app = visit("surfaces").select("third", "Degree").slide("layer", "ArrowLeft")
    layers = emp.EMP(("degree", *hills.grid.functions), flatten=False).fit_transform([hills.graph])[0, 1]
    assert np.array_equal(app.traces("surface0")[0]["z"], layers[-2])


def test_the_worm_is_dragged_and_its_rank_falls_as_it_grows(visit, hills):
    app = visit("gril").drag("plane", (0.3, 0.3), (0.66, 0.6))
    center = tuple(map(float, app.settings["center"].split("_")))
    assert center == pytest.approx((0.66, 0.6), abs=0.011)
    widest = worms.widths(hills, plots.Worm(center))[0]
    assert f"Worm 1 stops at width {widest:.4g}" in app.text
    assert f"Rank {hills.betti(1)[hills.cell_at(center)]} at this width" in app.slide("width", "Home").text
    assert "0 cycles survive" in app.slide("width", "End").text


def test_the_landscape_follows_k_ell_and_degree(visit, hills):
    app = visit().go("EMP surfaces").press("H₀").go("GRIL").type("k", 2).type("ell", 3).type("center-x", 0.2)
    assert app.widget("degree").get_by_role("radio", name="H₀").is_checked()
    assert app.settings["center"].startswith("0.2_")
    assert np.allclose(
        app.traces("landscape")[0]["z"], worms.landscape_values(hills, 0, 3, "band", 5)[..., 1].T
    )
    assert "ℓ = 2" in caption(app.press("Squares"), "landscape")


def test_the_surfaces_controls_fit_a_projector(visit):
    box = visit("surfaces").widget("bar").bounding_box()
    assert box["y"] + box["height"] <= 720


def test_a_bars_label_is_level_and_inside_its_figure(visit):
    from playwright.sync_api import expect

    app = visit(view="slice")
    stage = app.figure("barcode").locator(".emp-stage").bounding_box()
    for bars in (trace for trace in app.traces("barcode") if trace["type"] == "bar"):
        app.page.mouse.move(*app.pixel("barcode", 1.3, bars["y"][-1]), steps=2)
        label = app.figure("barcode").locator(".hovertext")
        expect(label).to_contain_text("Killed by triangle" if bars["name"] == "H₁" else "Killed by edge")
        assert "rotate" not in label.get_attribute("transform")
        box = app.page.evaluate("document.querySelector('.hovertext').getBoundingClientRect().toJSON()")
        assert stage["x"] <= box["x"] < box["x"] + box["width"] <= stage["x"] + stage["width"]


def test_each_page_keeps_its_own_bar(visit):
    app = visit(view="slice").select("bar", "H₁ bar 2").go("EMP surfaces")
    assert "The bar's" not in app.text
    app.select("bar", "H₀ bar 3").go("Bifiltration")
    assert app.widget("bar").locator("input").input_value() == "H₁ bar 2"
    assert "Cycle not born yet" in app.slide("step", "Home").text
    assert app.reload().go("EMP surfaces").widget("bar").locator("input").input_value() == "H₀ bar 3"


def test_a_downloads_name_says_what_it_is(visit):
    app = visit("surfaces", data="cores", graph=7, summary="silhouette")

    def name(figure):
        with app.page.expect_download() as download:
            app.figure(figure).get_by_role("button", name="CSV").click()
        app.wait()
        return download.value.suggested_filename.removeprefix("Strong_cores_labeled_collection_graph_7_")

    assert name("surface0") == "surface_age_x_weight_silhouette_H1.csv"
    assert name("surface1") == "surface_weight_x_age_silhouette_H1.csv"
    assert re.fullmatch(r"barcode_age_x_weight_row_\d+\.csv", name("barcode"))


def test_a_cloud_in_space_is_turned_and_stays_so(visit, tmp_path):
    turns = np.linspace(0, 2 * np.pi, 40, endpoint=False)
    saddle = pd.DataFrame({"x": np.cos(turns), "y": np.sin(turns), "z": 0.4 * np.sin(2 * turns)})
    saddle.to_csv(tmp_path / "saddle.csv", index=False)
    app = visit().upload(tmp_path / "saddle.csv").go("Bifiltration")
    plot, camera = app.figure("complex").locator(".emp-plot"), "plot => plot.layout.scene.camera.eye"
    box, start = plot.bounding_box(), plot.evaluate(camera)
    app.page.mouse.move(box["x"] + 20, box["y"] + 20)
    app.page.mouse.down()
    app.page.mouse.move(box["x"] + 120, box["y"] + 40, steps=3)
    app.page.mouse.up()
    app.wait().click("betti1", 0.9, 0.2)
    assert plot.evaluate(camera) != pytest.approx(start, abs=0.1)
