"""Work that outlives the server and the browser, and a tab whose server has gone."""

from pathlib import Path

from tests.browser.driver import Dashboard, serve
from tests.export.rings import rings_csv

GONE = "The server is not answering"


def test_a_tab_says_that_its_server_has_gone_and_picks_up_with_its_work(browser, tmp_path):
    (tmp_path / "rings.csv").write_bytes(rings_csv())
    with serve(tmp_path / "log") as server:
        app = Dashboard(browser, server.url).upload(tmp_path / "rings.csv")
        app.open("classify", data=app.settings["data"], resolution=4, c_trees=5, c_folds=3)
        app.page.locator(".st-key-start button").click()
        before, link = app.wait().text, app.settings
        assert "Held-out accuracy" in before
    app.page.get_by_text(GONE).wait_for()
    app.context.clear_cookies()  # as closing the browser does

    with serve(tmp_path / "log", port=server.port):
        app.page.get_by_text(GONE).wait_for(state="detached", timeout=app.patience)
        app.page.get_by_text("Held-out accuracy").first.wait_for(timeout=app.patience)
        assert (app.wait().text, app.settings) == (before, link)

        app.go("Data").page.get_by_role("link", name="Your work").first.click()
        assert app.wait().settings == link
        app.press("Rename").page.get_by_role("textbox", name="Name").fill("My *rings*")
        assert "My *rings*" in app.press("Save").widget("data").locator("input").input_value()
        with app.page.expect_download() as download:
            app.page.get_by_role("button", name="Download", exact=True).click()
        sent = tmp_path / download.value.suggested_filename
        sent.write_bytes(Path(download.value.path()).read_bytes())
        assert "Your work" not in app.press("Delete").press("Delete for good").text
        assert not list(tmp_path.glob("store/*/*.sqlite3*"))

        colleague = Dashboard(browser, server.url).upload(sent)
        assert "My *rings*" in colleague.text
        assert colleague.press("Show").text == before
        assert not app.problems() + colleague.problems()
        app.close()
        colleague.close()
