"""The Groups and Time views, under the mouse."""


def test_a_cell_shows_its_graphs_and_a_dot_opens_one(visit):
    dashboard = visit("collection", data="subjects", view="groups", by="age", resolution=10)
    dashboard.click("group-difference", 0.95, 0.45)
    assert dashboard.settings["g_cell"] == "9_4"
    dots = dashboard.traces("group-values")[0]
    oldest = dots["x"].index(max(dots["x"]))
    dashboard.click("group-values", dots["x"][oldest], dots["y"][oldest])
    assert dashboard.settings["cell"] == "9_4"
    assert dots["x"][int(dashboard.settings["graph"])] == dots["x"][oldest]


def test_windows_are_cut_played_and_opened(visit):
    dashboard = visit("collection", data="messages").press("Cut into windows")
    dashboard.page.get_by_text("1 cycle:").wait_for()
    assert dashboard.settings["graph"] == "10"
    dashboard.press("Play", jobs=False).page.wait_for_url("**graph=15**", timeout=dashboard.patience)
    dashboard.wait().click("timeline", 12.5 / 16, 0.5)
    assert "in window 12" in dashboard.text
    dashboard.press("Open").press("The nodes of each cycle")
    assert "Cleo" in dashboard.page.locator(".emp-cycles").inner_text()
