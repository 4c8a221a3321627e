"""What open pages hold in the cache, and what comes back when they go."""

import weakref

import pytest
from streamlit.testing.v1 import AppTest

from emp_core import cache, limits
from pages.session import jobs, tabs, visitor


def script():
    import numpy as np
    import streamlit as st

    from pages.session import jobs, tabs, visitor
    from pages.session.messages import calm

    def work():
        calls.append(1)
        return np.ones(2**20, np.uint8)

    calls = st.session_state.setdefault("calls", [])
    with tabs.showing_page(), calm():
        names = st.query_params["names"]
        st.session_state["shown"] = shown = [jobs.compute(name, visitor.tab(), work, name) for name in names]
        st.button("Refers to the results", on_click=print, args=(shown,))
        st.session_state["this_tab"] = tabs._current(visitor.tab())
        if "j" in names:
            jobs.start("asked", len(calls), work, "Asked for").ended.wait()


@pytest.fixture(autouse=True)
def small_cache(monkeypatch):
    monkeypatch.setattr(jobs, "PATIENCE", 300)
    monkeypatch.setattr(cache, "results", cache.Cache(2**20))


def shown(names, app=None):
    app = app or AppTest.from_function(script, default_timeout=300)
    app.query_params["names"] = names
    assert not app.run().exception
    return app


def test_pages_that_need_more_than_the_budget_compute_each_result_once():
    one, other = shown("abc"), shown("abc")
    for app in (one, other):
        assert len(shown("abc", app).session_state["calls"]) == 3
    shown("a", one)
    assert cache.results.nbytes == pytest.approx(4 * 2**20, rel=0.01)


def test_a_tab_that_has_gone_keeps_nothing_alive():
    app = shown("ab")
    results, tab = [*map(weakref.ref, app.session_state["shown"])], app.session_state["this_tab"]
    cache.results.close(tab.holder)
    tabs._give_back(tab)
    assert cache.results.nbytes == 0
    assert [result() for result in results] == [None, None]


def test_no_page_starts_work_while_open_pages_fill_the_memory(monkeypatch):
    monkeypatch.setattr(limits, "HELD_BYTES", 2**20)
    assert "memory" in shown("abc").warning[0].value


def test_a_visitors_oldest_results_go_past_their_share(monkeypatch):
    monkeypatch.setattr(visitor, "SHARE", 2.5 * 2**20)
    app = shown("j")
    for _ in range(3):
        shown("j", app)
    owner = app.session_state["this_tab"].owner
    assert [key for _, key in owner.jobs] == [3, 4]
    assert owner.nbytes == pytest.approx(2 * 2**20, rel=0.01)
