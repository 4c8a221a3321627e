"""Phones, tablets and fingers, the theme, and the Back button."""

from pathlib import Path

import pytest

from tests.browser.driver import Dashboard

PHONE, TABLET, PROJECTOR = (390, 720), (820, 1100), (1280, 720)
RINGS = Path(__file__).parents[1] / "analysis" / "shapes" / "rings.jpg"
PAGES = [
    "data",
    "",
    "?view=slice",
    "?view=algebra",
    "surfaces",
    "gril",
    "compare",
    "collection",
    "collection?view=distances",
    "classify",
    "pairs",
    "learn",
]

# What is cut off, runs off the window, is too narrow to read, or is printed over other text.
FAULTS = """() => {
    const main = document.querySelector('[data-testid=stMain]'), faults = [];
    const all = (selector, root = main) =>
        [...root.querySelectorAll(selector)].filter((each) => each.checkVisibility());
    const box = (each) => each.getBoundingClientRect();
    for (const each of all('.emp-title, .emp-note')) {
        if (each.scrollWidth > each.clientWidth + 1) faults.push(`cut: ${each.textContent}`);
    }
    for (const each of all('button, input, .emp-figure, [data-testid=stMarkdownContainer]')) {
        if (box(each).right > innerWidth + 1) faults.push(`runs off: ${each.textContent}`);
    }
    for (const each of all('[data-testid=stCaptionContainer], .emp-stage')) {
        if (each.textContent.length > 40 && box(each).width < 140) faults.push(`narrow: ${each.textContent}`);
    }
    for (const figure of all('.emp-figure')) {
        const texts = all('.xtick text, .annotation-text', figure);
        texts.forEach((one, i) => texts.slice(i + 1).forEach((other) => {
            const [a, b] = [box(one), box(other)];
            const apart = a.right <= b.left || b.right <= a.left || a.bottom <= b.top || b.bottom <= a.top;
            if (!apart) faults.push(`overprinted: ${one.textContent}, ${other.textContent}`);
        }));
    }
    for (const each of all('[aria-label*="\\\\\\\\"]', document)) faults.push(`backslash: ${each.ariaLabel}`);
    return faults;
}"""


@pytest.fixture
def screen(browser, server):
    """A new visitor with a window of some size. Those under a projector's width have fingers."""
    opened = []

    def screen(size):
        opened.append(Dashboard(browser, server, size, touch=size != PROJECTOR))
        return opened[-1]

    yield screen
    problems = [problem for dashboard in opened for problem in dashboard.problems()]
    for dashboard in opened:
        dashboard.close()
    assert not problems


@pytest.mark.parametrize("address", PAGES)
def test_every_page_is_legible_at_every_width(screen, address):
    page, _, view = address.partition("?view=")
    settings = {"view": view} if view else {}
    if page in ("compare", "collection", "classify", "pairs"):
        settings["data"] = "cores"
    app = screen(PROJECTOR).open(page, **settings)
    for width, height in (PROJECTOR, TABLET, PHONE):
        app.page.set_viewport_size({"width": width, "height": height})
        app.page.wait_for_timeout(400)  # the sidebar slides
        assert app.wait().page.evaluate(FAULTS) == [], width


def touch(app, *points):
    """One finger down at the first point, along the others, and up."""
    browser = app.context.new_cdp_session(app.page)
    for kind, (x, y) in zip(["touchStart", *["touchMove"] * len(points)], points, strict=False):
        browser.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    browser.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    return app.wait()


def test_a_phone_opens_on_the_grid_where_a_swipe_scrolls_and_a_tap_chooses(screen):
    app = screen(PHONE).open()
    grid = app.figure("grid").bounding_box()
    assert grid["y"] + grid["height"] < PHONE[1]

    x, y = app.pixel("grid", 0.1, 0.1)
    touch(app, *((x, y - 30 * step) for step in range(8)))
    assert "cell" not in app.settings
    assert app.figure("grid").bounding_box()["y"] < grid["y"] - 100

    app.page.wait_for_timeout(1000)  # the page glides on after a swipe
    assert touch(app, app.pixel("betti1", 0.55, 0.45)).settings["cell"] == "5_4"
    x, y = app.pixel("betti1", 0.55, 0.45)
    assert touch(app, (x, y), (x + 30, y), app.pixel("betti1", 0.85, 0.45)).settings["cell"] == "8_4"


def test_a_large_graphs_figure_waits_until_it_is_in_view(screen):
    app = screen(PHONE).upload(RINGS)
    app.open(data=app.settings["data"])
    assert app.figure("complex").locator(".emp-put-off").count() == 1
    app.figure("complex").scroll_into_view_if_needed()
    app.figure("complex").locator(".main-svg").first.wait_for(timeout=app.patience)
    assert "2 cycles" in app.wait().figure("complex").inner_text()


def test_the_theme_outlasts_another_page_and_a_reload(visit):
    def background():
        return app.page.get_by_test_id("stApp").evaluate("app => getComputedStyle(app).backgroundColor")

    app = visit()
    light = background()
    app.page.get_by_test_id("stMainMenuButton").click()
    app.page.get_by_role("menuitemradio", name="Dark").click()
    app.page.keyboard.press("Escape")
    dark = background()
    app.go("GRIL").reload()
    assert background() == dark != light


def test_back_takes_one_press(visit):
    app = visit().click("betti1", 0.55, 0.45).go("GRIL").go("EMP surfaces")
    for path, cell in (("/gril", "5_4"), ("/", "5_4"), ("/", None)):
        app.page.go_back()
        assert app.wait().page.url.startswith(f"{app.url}{path}?")
        assert app.settings.get("cell") == cell
    app.page.go_back()
    assert app.page.url == "about:blank"
