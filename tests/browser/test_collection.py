import io
from pathlib import Path

import numpy as np


def points(app):
    """Each graph's place on the map, by its number."""
    return {
        graph: (x, y)
        for trace in app.traces("map")
        for graph, x, y in zip(trace["customdata"], trace["x"], trace["y"], strict=True)
    }


def lasso(app, *corners):
    app.page.mouse.move(*app.pixel("map", *corners[0]))
    app.page.mouse.down()
    for corner in corners[1:]:
        app.page.mouse.move(*app.pixel("map", *corner), steps=3)
    app.page.mouse.up()
    return app.wait()


def test_the_map_previews_selects_and_opens_graphs(visit):
    app = visit("collection", data="subjects", resolution=10)
    places = points(app)
    xs, ys = np.array(list(places.values())).T
    alone = list(places)[np.sort(np.hypot(xs - xs[:, None], ys - ys[:, None]))[:, 1].argmax()]
    app.page.mouse.move(*app.pixel("map", *places[alone]))
    app.page.locator(".emp-preview .main-svg").first.wait_for()
    assert app.page.locator(".emp-preview-title").inner_text().startswith(f"{alone} · s{alone + 1:02}")

    for table in ("unusual", "unusual", "nearest"):
        before = app.figure("chosen").inner_text()
        row = 5 if "graph" in app.settings else 3
        app.page.locator(f"[class*=st-key-{table}-graphs] .dvn-scroller").click(
            position={"x": 70, "y": 28 * row}
        )
        assert app.wait().figure("chosen").inner_text() != before
    chosen = app.settings["graph"]

    ordered = np.sort(xs)[30:60]
    cut = ordered[np.diff(ordered).argmax() :][:2].mean()
    low, high, end, count = ys.min() - 0.2, ys.max() + 0.2, xs.max() + 0.2, (xs > cut).sum()
    right_side = [(cut, low), (cut, high), (end, high), (end, low)]
    assert f"{count} of 90 selected" in lasso(app, *right_side).text
    assert app.press("Make a group").settings["graph"] == chosen  # no earlier click counts again
    group = next(trace for trace in app.traces("map") if trace["name"] == "group 1")
    assert set(group["customdata"]) == {graph for graph, (x, _) in places.items() if x > cut}

    lasso(app, *right_side).press("Leave these out").reload()
    assert len(points(app)) == 90 - count
    assert len(points(app.press("Use all"))) == 90

    app.click("map", *places[alone])
    assert app.settings["graph"] == str(alone)
    assert app.figure("grid").is_visible()


def test_distances_are_downloaded_and_open_in_compare(visit):
    app = visit("collection", data="subjects", resolution=10, view="distances")
    [cells] = app.traces("all-distances")
    with app.page.expect_download() as download:
        app.page.get_by_role("button", name="NumPy").click()
    matrix, order = np.load(io.BytesIO(Path(download.value.path()).read_bytes())), list(map(int, cells["x"]))
    np.testing.assert_allclose(cells["z"], matrix[np.ix_(order, order)], rtol=1e-6)

    app.click("all-distances", 10, 60)
    assert (app.settings["graph"], app.settings["v_graph"]) == (cells["y"][60], cells["x"][10])
