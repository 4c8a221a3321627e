"""The signed bars and the summands, as they are dragged and clicked."""

import re

from emp_core.plots.summands import COLORS

PATH_COLORS = "plot => (plot.layout.shapes ?? []).map(shape => shape.line?.color)"


def test_the_bars_that_add_up_to_a_rank_light_up_during_a_drag(visit):
    app = visit(data="lesson_5c_0", view="algebra", show="signed", **{"from": "5_1", "to": "7_7"})
    assert "Rank p → q: 1 = 1 positive − 0 negative" in app.text
    overlay = app.figure("betti0").locator(".emp-overlay path")
    before = overlay.count()
    app.hold("betti0", (5.5 / 8, 1.5 / 8), (5.5 / 8, 4.5 / 8))
    assert overlay.count() > before
    assert "Rank p → q: 1 = 2 positive − 1 negative" in app.release().text


def test_a_click_shows_a_summand_on_the_graph(visit):
    app = visit(data="noisy_circle", view="algebra").press("Summands")
    assert "1 cycle here: 1 in summand 1" in app.text
    assert COLORS[0] in app.figure("complex").locator(".emp-plot").evaluate(PATH_COLORS)
    assert "0 cycles here" in app.click("summands", 0.01, 0.01).text
    assert COLORS[0] not in app.figure("complex").locator(".emp-plot").evaluate(PATH_COLORS)

    app.press("Components")
    unusual = next(each for each in app.options("summand") if each.endswith("no interval"))
    number = re.search(r"\d+", unusual)[0]
    assert re.search(rf"[2-9] in summand {number}\b", app.select("summand", unusual).text)
    assert "* no interval" in app.figure("summands").inner_text()
