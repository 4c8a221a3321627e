"""The undocumented parts of Streamlit and plotly.js that the pages use. Each test fails if its part goes."""

import pytest

from tests.browser.driver import Dashboard, serve

BOX = "each => each.getBoundingClientRect().toJSON()"
POLLING_PAGE = """
import streamlit as st
from pages.session.settings import _is_poll

st.text(f"whole run: {_is_poll()}")
st.fragment(lambda: st.text(f"fragment: {_is_poll()}"), run_every=0.2)()
"""


def test_streamlit_tells_a_fragments_run_from_a_whole_one(browser, tmp_path):
    (tmp_path / "polling.py").write_text(POLLING_PAGE)
    with serve(tmp_path / "log", tmp_path / "polling.py") as server:
        app = Dashboard(browser, server.url)
        app.page.goto(server.url)
        app.page.get_by_text("fragment: True").wait_for(timeout=app.patience)
        assert "whole run: False" in app.text
        app.close()


def test_plotly_tells_where_its_axes_are(visit):
    plot = visit().figure("betti1").locator(".emp-plot")
    told, middle = plot.evaluate("""({ _fullLayout: { xaxis, yaxis, _size } }) => [
        [xaxis._offset, yaxis._offset, xaxis._length, yaxis._length, _size.t],
        [xaxis.p2l(xaxis._length / 2), yaxis.l2p(0.5) / yaxis._length],
    ]""")
    whole, drawn = plot.evaluate(BOX), plot.locator(".nsewdrag").evaluate(BOX)
    top = drawn["y"] - whole["y"]
    seen = [drawn["x"] - whole["x"], top, drawn["width"], drawn["height"], top]
    assert told == pytest.approx(seen, abs=1)
    assert middle == pytest.approx([0.5, 0.5])
