"""Changing one's mind in the middle of things, in Chromium."""

import signal
import sys
import threading

import pytest

from tests.browser.driver import Dashboard, serve
from tests.browser.test_classify import start
from tests.browser.test_data import upload


def test_six_uploads_in_a_row_are_all_kept(visit):
    app = visit("data")
    for number in range(6):
        upload(app, {f"ring{number}.csv": "source,target\na,b\nb,c\nc,a\n"}, f"ring{number}.csv:")
    assert app.reload().options("data")[:6] == [f"ring{number}" for number in reversed(range(6))]


def test_a_job_stays_with_its_data_through_a_switch_going_back_and_a_reload(visit):
    app = visit("classify", data="hourglass", c_repeats=20, c_trees=2000)
    start(app, "Classify", jobs=False)
    assert "Classifying" in app.text
    settings = app.settings
    for _ in range(3):  # the job's polls cross the answers at other moments each time
        assert "Classifying" not in app.select("data", "Karate club").text
        app.page.go_back()
        assert "Classifying" in app.wait(jobs=False).text
        assert app.settings == settings
    assert "Classifying" in app.reload(jobs=False).text
    assert "Stopped: Classifying" in app.press("Stop").text
    assert "Accuracy" not in app.text


def test_a_job_that_a_later_one_ended_says_that_it_was_stopped(visit):
    app = visit("classify", data="hourglass", c_repeats=20, c_trees=2000)
    start(app, "Classify", jobs=False)
    start(app.press("Swap", jobs=False), "Classify", jobs=False)
    assert "Stopped" not in app.text
    assert "Stopped: Classifying" in start(app, "Stop").press("Swap").text


def test_a_lessons_example_offers_a_report_and_a_script(visit):
    app = visit("learn").press("Open in the explorer")
    assert app.page.get_by_role("button", name="Report").count() == 1
    assert app.page.get_by_role("button", name="Python").count() == 1


@pytest.mark.skipif(sys.platform == "win32", reason="It pauses the server with a signal.")
def test_the_driver_waits_for_a_server_that_is_slow_to_begin(browser, tmp_path):
    with serve(tmp_path / "server.log") as server:
        app = Dashboard(browser, server.url).open()
        server.process.send_signal(signal.SIGSTOP)
        threading.Timer(2, server.process.send_signal, [signal.SIGCONT]).start()
        assert app.press("Slice").figure("barcode").count() == 1
        app.close()
