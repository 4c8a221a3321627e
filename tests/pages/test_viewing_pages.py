"""The careless user: every kind of data and every extreme setting, on every viewing page."""

import threading

import pytest
from streamlit.testing.v1 import AppTest

import emp_core as emp
from emp_core import limits
from emp_core.data.samples import BUILT_IN
from emp_core.progress import report
from pages.session import jobs, loading_plan
from pages.session.background import Job

VIEWS = [
    ("bifiltration", "grid", 4),
    ("bifiltration", "slice", 4),
    ("bifiltration", "algebra", 4),
    ("surfaces", "", 5),
    ("gril", "", 4),
]
NUMBERS = ["graph", "resolution", "angle", "offset", "step", "row", "order", "level", "ell", "k", "width"]
PAIRS = ["cell", "from", "to", "center", "bar"]


def script(name):
    import runpy
    from types import SimpleNamespace

    from pages.session import navigation
    from pages.widgets import shell

    shell.run(
        SimpleNamespace(run=lambda: runpy.run_path(navigation.script(name)), title=name, url_path=name), True
    )


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    monkeypatch.setattr(jobs, "PATIENCE", 300)


def opened(page, **settings):
    app = AppTest.from_function(script, args=(page,), default_timeout=300)
    app.query_params.update({name: str(value) for name, value in settings.items()})
    app.run()
    assert not app.exception
    assert not app.error
    return app


def everywhere(value):
    return dict.fromkeys(NUMBERS, value) | dict.fromkeys(PAIRS, f"{value}_{value}")


@pytest.mark.parametrize(("page", "view", "figures"), VIEWS)
@pytest.mark.parametrize(
    "settings",
    [
        *({"data": sample.key} for sample in BUILT_IN),
        {"data": "cores", **everywhere(-9999)},
        {"data": "cores", **everywhere(9999), "worm": "squares", "summary": "landscape"},
        {"data": "house", **everywhere(0), "degree": 0, "look": "3d"},
        {**everywhere("nan"), "first": "node:none", "second": "power:desc", "third": "?", "cliques": "inf"},
        {"first": "degree", "second": "degree", "third": "degree:desc", "cliques": 0},
        {"data": "karate", "first": "power:ollivier_ricci", "second": "hks:desc", "thresholds": "uniform"},
        {"data": "wheel", "first": "jaccard", "second": "core_number", "third": "core_number", "look": "3d"},
        {"data": "noisy_circle", "second": "rips", "bar": "1_0"},
        {"data": "noisy_circle", "first": "neighbors", "second": "rips", "resolution": 12, "bar": "1_0"},
        {"data": "karate", "second": "power", "degree": 2, "third": "closeness", "resolution": 8},
    ],
    ids=lambda settings: "-".join(map(str, list(settings.values())[:2])),
)
def test_every_figure_is_shown(page, view, figures, settings):
    app = opened(page, view=view, **settings)
    assert not app.main.warning  # the sidebar may say why a link's function is not used
    assert len(app.session_state["shown"].figures) == figures


@pytest.mark.parametrize(("page", "view"), [each[:2] for each in VIEWS if each[1] != "algebra"])
def test_h2_costs_nothing_until_it_is_chosen_and_a_refusal_leaves_the_way_back(page, view, monkeypatch):
    monkeypatch.setattr(limits, "CAVITY_NODES", 5)
    settings = {"view": view, "data": "karate", "first": "pagerank", "second": "power", "resolution": 7}
    assert not opened(page, **settings).warning
    app = opened(page, degree=2, **settings)
    assert "H2" in app.warning[0].value
    assert {each.key for each in [*app.button_group, *app.toggle]} & {"setting-degree", "setting-cavities"}


def test_h2_is_offered_only_where_there_can_be_a_cavity():
    def offered(**settings):
        return opened("gril", resolution=5, **settings).button_group(key="setting-degree").options

    assert offered(data="noisy_circle", degree=2) == ["H₀", "H₁"]
    assert offered(data="karate", second="power") == ["H₀", "H₁", "H₂"]


def test_an_unusable_pair_is_explained_and_the_sidebar_stays():
    app = opened("gril", first="jaccard", second="power")
    assert "do not combine" in app.warning[0].value
    app.selectbox(key="setting-first").select("degree").run()
    assert not app.warning
    assert len(app.session_state["shown"].figures) == 4


def test_new_data_leaves_no_choice_of_the_old():
    app = opened("bifiltration", data="cores", graph=7, first="closeness", cell="3_3")
    app.selectbox(key="setting-data").select("karate").run()
    assert app.session_state["settings"].values == {"data": "karate"}


@pytest.mark.parametrize("content", [b"source,target\na,b\n", b""])
def test_a_slow_upload_cannot_be_replaced_and_arrives_on_any_page(monkeypatch, content):
    def drop_and_visit(script, content):
        import streamlit as st

        from pages.session import uploads, visitor

        if "job" not in st.session_state:
            uploads.receive((("slow.csv", content),))
            st.session_state["job"] = list(visitor.current().jobs.values())[-1]
        script(st.session_state.get("page", "data"))

    opened("data")  # with no patience, the page would wait for its sample
    go_on, attempt = threading.Event(), loading_plan.attempt
    monkeypatch.setattr(
        loading_plan, "attempt", lambda *files, **more: go_on.wait(60) and attempt(*files, **more)
    )
    monkeypatch.setattr(jobs, "PATIENCE", 0)
    app = AppTest.from_function(drop_and_visit, args=(script, content), default_timeout=300).run()
    assert app.get("file_uploader")[0].proto.disabled

    go_on.set()
    assert app.session_state["job"].ended.wait(60)
    app.session_state["page"] = "bifiltration"
    app.run()
    if content:
        assert app.selectbox(key="setting-data").value.startswith("own-")
    else:
        assert "could not be loaded" in app.toast[0].value


def test_a_poll_with_old_widget_values_changes_no_setting(monkeypatch):
    app = opened("bifiltration", data="karate")
    with monkeypatch.context() as patch:
        patch.setattr("pages.session.settings._is_poll", lambda: True)
        app.selectbox(key="setting-first").select("closeness").run()
    assert app.session_state["settings"].values == {"data": "karate"}
    app.selectbox(key="setting-first").select("closeness").run()
    assert app.session_state["settings"].values["first"] == "closeness"


def test_the_datas_own_functions_are_offered_first():
    offered = opened("gril", data="hills").selectbox(key="setting-first").options
    assert offered[1].endswith("(node)")  # after the way to the gallery
    assert offered.index("minutes (edge)") < offered.index("Degree")


def test_gril_says_when_no_center_would_help():
    def advice(**settings):
        return opened("gril", **settings).session_state["shown"].figures["corners"].subtitle

    assert "no cycle anywhere" in advice(data="wheel", first="core_number", second="core_number")
    assert "move the center" in advice(data="hills", center="0_0")


def test_a_stopped_job_ends_at_its_next_report_and_gives_no_result():
    started = threading.Event()

    def work():
        while True:
            report(0.5, "halfway")
            started.set()

    job = Job(work, "Working")
    assert started.wait(30)
    assert (job.fraction, job.text) == (0.5, "halfway")
    job.stop()
    assert job.ended.wait(30)
    assert (job.state, job.result) == ("stopped", None)


def test_a_center_on_a_border_is_called_so():
    figures = opened("gril", data="hills", center="0.5_0.3").session_state["shown"].figures
    assert figures["ranks"].title.startswith("Rank 3")
    assert figures["corners"].title == "3 cycles at the center, a worm of width 0"
    assert "every wider worm has rank 0" in figures["corners"].subtitle


def test_triangles_that_were_switched_off_are_back_for_the_next_data():
    app = opened("bifiltration", data="karate", cliques=0, thresholds="uniform")
    app.selectbox(key="setting-data").select("digits").run()
    assert app.toggle(key="setting-cliques").value
    assert app.selectbox(key="setting-thresholds").value == "auto"


@pytest.mark.parametrize(("page", "view"), [("bifiltration", "slice"), ("surfaces", "")])
def test_a_links_bar_is_chosen_on_the_page_that_it_opens(page, view):
    assert opened(page, view=view, bar="1_0").selectbox(key="setting-bar").value == "H₁ bar 1"


def test_the_page_has_the_librarys_default_grid_and_opens_on_the_circle():
    figures = opened("bifiltration", data="noisy_circle").session_state["shown"].figures
    shown = figures["betti1"].source.args[0]
    features = emp.EMP(shown.grid.functions, flatten=False).fit_transform([shown.graph])
    assert (shown.betti(1) == features[0, 1]).all()
    assert figures["complex"].title.endswith(", 1 cycle")


def test_a_link_with_unusable_values_names_them_once_and_a_good_link_says_nothing():
    app = opened("gril", data="hills", first="nonsense", resolution="many", center="7_7", k=2)
    [said] = (toast.value.replace("\\", "") for toast in app.toast)
    assert said.endswith(": first=nonsense, resolution=many, center=7_7")
    assert not app.run().toast
    assert not opened("surfaces", data="hills", first="degree", row=1, bar="0_0", cell="2_2").toast


def test_a_value_that_the_browser_sent_before_the_page_replaced_it_is_not_a_choice():
    def page():
        import streamlit as st

        from pages.session import settings

        settings.choose(st.selectbox, "Data", "data", ["sample", "upload"])
        if st.session_state.get("ends", True):
            settings.write_url()

    app = AppTest.from_function(page).run()
    app.session_state["settings"].values["data"] = "upload"
    app.session_state["ends"] = False  # as when `st.rerun` cuts a run short
    app.run().session_state["ends"] = True
    assert app.selectbox[0].select("sample").run().selectbox[0].value == "upload"
    assert app.selectbox[0].select("sample").run().selectbox[0].value == "sample"


def test_a_request_that_left_before_the_address_changed_does_not_undo_the_change():
    app = opened("bifiltration", data="house")
    app.selectbox(key="setting-data").select("wheel").run()
    app.query_params = {"data": "house"}
    assert app.run().session_state["settings"].values["data"] == "wheel"
    app.query_params = {"data": "karate"}
    assert app.run().session_state["settings"].values["data"] == "karate"
