"""Figures follow a drag, and a release shows what a reload does."""

import pytest

HOLD_BACK = """() => {
    const send = WebSocket.prototype.send;
    window.held = [];
    WebSocket.prototype.send = function (data) {
        if (!this.url.endsWith("/emp-live")) return send.call(this, data);
        held.push({ ...JSON.parse(data), send: () => send.call(this, data) });
    };
}"""
FOLLOWING = ".emp-painted, .emp-faded, .emp-covered"
# Headings, tools and the data of every figure.
SHOWN = """() => [...document.querySelectorAll('.emp-figure')].map((figure) => [
    figure.querySelector('.emp-title').textContent,
    figure.querySelector('.emp-subtitle').textContent,
    [...figure.querySelectorAll('.emp-overlay .emp-line')].map((p) => p.getAttribute('d').split('L').length),
    JSON.stringify(figure.querySelector('.emp-plot').data),
])"""
# How many of a canvas's columns have the color of H1.
CYCLES_SPAN = """canvas => {
    const { data, width } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    const columns = new Set();
    for (let i = 0; i < data.length; i += 4) {
        if (data[i] === 226 && data[i + 1] === 104) columns.add(i / 4 % width);
    }
    return columns.size;
}"""


def headings(app, *keys):
    return [app.figure(key).locator(".emp-title, .emp-subtitle").all_inner_texts() for key in keys]


@pytest.mark.parametrize(
    ("page", "settings", "figure", "end", "linked"),
    [
        ("", {"view": "slice"}, "plane", (0.7, 0.4), ["complex", "barcode", "diagram"]),
        ("", {}, "betti1", (0.95, 0.75), ["complex"]),
        ("", {"view": "algebra", "from": "4_4", "to": "9_9"}, "betti1", (0.65, 0.65), ["complex-p"]),
        ("surfaces", {}, "surface0", (0.5, 0.95), ["barcode", "diagram", "complex"]),
        ("gril", {}, "plane", (0.75, 0.7), ["ranks"]),
    ],
)
def test_the_linked_figures_follow_and_a_release_shows_what_a_reload_does(
    visit, page, settings, figure, end, linked
):
    app = visit(page, **settings)
    before, address = headings(app, *linked), app.page.url
    held = headings(app.hold(figure, (0.5, 0.5), end), *linked)
    assert held[0] != before[0]
    assert all(app.figure(key).locator(".emp-draft").is_visible() for key in linked)
    assert app.page.url == address

    assert headings(app.release(), *linked) == held
    assert app.page.locator(FOLLOWING).count() == 0
    released = app.page.evaluate(SHOWN)
    assert app.reload().page.evaluate(SHOWN) == released


def test_a_slow_server_gets_only_the_newest_position_and_its_bars_are_painted_in_place(visit):
    app = visit(view="slice")
    app.page.evaluate(HOLD_BACK)
    app.page.mouse.move(*app.pixel("plane", 0.5, 0.5))
    app.page.mouse.down()
    app.page.mouse.move(*app.pixel("plane", 0.6, 0.4), steps=12)
    app.page.wait_for_function("held.length == 1")
    app.page.wait_for_timeout(100)
    assert app.page.evaluate("held.length") == 1
    app.page.evaluate("held[0].send()")
    app.page.wait_for_function("held.length == 2")
    assert app.page.evaluate("held[1].value.offset") == pytest.approx(-0.141, abs=0.01)

    app.page.wait_for_selector(".emp-painted")
    app.page.evaluate("window.followed = false; addEventListener('emp-frame', () => (followed = true))")
    app.page.evaluate("held[1].send()")
    app.page.wait_for_function("followed")
    painted = app.figure("barcode").locator(".emp-draft").evaluate(CYCLES_SPAN)
    app.release()
    assert app.page.evaluate("held.length") == 2
    drawn = app.figure("barcode").locator(".barlayer .trace").last.bounding_box()["width"]
    assert painted == pytest.approx(drawn, abs=5)
