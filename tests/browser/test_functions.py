"""Choosing a function in the gallery, and typing a formula."""


def type_in(app, setting, text):
    box = app.widget(setting).locator("input")
    box.click()
    box.fill(text)
    box.press("Enter")
    return app.wait()


def browse(app, setting):
    app.select(setting, "▦ See them all…")
    app.page.locator(".card canvas").first.wait_for(timeout=120_000)
    return app.wait()


def test_a_typed_formula_is_drawn_and_travels_in_the_link(visit):
    app = type_in(visit(data="hills"), "second", "abs(u.altitude - v.altitude) / minutes")
    assert app.settings["second"] == "formula:abs(u.altitude - v.altitude) / minutes"
    other = visit(**app.settings)
    assert other.widget("second").locator("input").input_value().startswith("= abs(u.altitude")
    assert other.traces("betti1")[0]["z"] == app.traces("betti1")[0]["z"]


def test_a_mistyped_formula_is_kept_for_mending(visit):
    app = type_in(visit(data="hills"), "first", "log(minuts)")
    dialog = app.page.get_by_role("dialog")
    assert "did you mean minutes?" in dialog.get_by_test_id("stAlert").inner_text()
    field = dialog.get_by_role("textbox", name="Formula")
    assert field.input_value() == "log(minuts)"
    field.fill("log(minutes)")
    field.press("Enter")
    app.wait().press("Use")
    assert app.settings["first"] == "formula:log(edge.minutes)"
    assert dialog.count() == 0


def test_the_gallery_is_searched_and_a_card_is_chosen(visit):
    app = browse(visit(data="karate"), "first")
    assert app.widget("first").locator("input").input_value() != "▦ See them all…"
    app.page.get_by_label("Search the functions").fill("near officer")
    cards = app.page.locator(".card").filter(visible=True)
    assert [text.split("\n") for text in cards.all_inner_texts()] == [["Near club = Officer", "0 to 3"]]
    cards.click()
    assert app.wait().settings["first"] == "near:club=Officer"
