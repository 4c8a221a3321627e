"""A visitor's work across restarts, and in a colleague's hands, without a browser."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

import emp_core as emp
from emp_core import cache
from emp_core.export.keeping import Work
from emp_core.export.policy import Policy
from emp_core.export.store import Shelf
from emp_core.learn.columns import GraphSizes
from pages.session import catalog, jobs, open_data, projects, uploads, visitor
from pages.session.background import Job
from pages.session.loading_plan import LoadingPlan
from tests.export.rings import rings_csv
from tests.learn.collections import planted
from tests.pages.test_predicting_pages import checked, patient, pressed  # noqa: F401

SAVED = Path(__file__).parents[1] / "export" / "saved"
QUICK = {"resolution": 4, "c_trees": 5, "c_folds": 3, "p_budget": 0}
FORMULA = "formula:abs(weight - 4)"
RINGS = (("rings.csv", rings_csv()),)


def script(page):
    import runpy
    from types import SimpleNamespace

    import streamlit as st

    from pages.session import navigation, settings
    from pages.widgets import shell

    if action := st.session_state.pop("action", None):
        settings.read_url()
        action()
    run = SimpleNamespace(run=lambda: runpy.run_path(navigation.script(page)), title=page, url_path=page)
    shell.run(run, True)


class Server:
    """Stands for a server and a browser. All that outlives `restart` is on the disk."""

    def __init__(self, folder, monkeypatch):
        self.folder, self.token = folder, "first browser"
        monkeypatch.setenv("EMP_STORE_DIR", str(folder))
        monkeypatch.setattr(visitor, "visitor_token", lambda: self.token)
        self.restart()

    def restart(self):
        visitor._visitors.clear()
        cache.results = cache.Cache()

    def open(self, page, action=None, **settings):
        app = AppTest.from_function(script, args=(page,), default_timeout=300)
        app.query_params.update({name: str(value) for name, value in settings.items()})
        app.session_state["action"] = action
        return checked(app.run())

    def upload(self, files=RINGS, **options):
        def drop():
            uploads.receive(files)
            if options:
                plan = uploads.behind(catalog.current_source())
                uploads.read_again(plan, plan.with_options([files[0][0]], **options))

        return self.open("data", drop)

    @property
    def work(self):
        return Work(Policy(self.folder), Shelf.of(self.folder, self.token))

    @property
    def titles(self):
        return [project.title for project in self.work.projects().values()]


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "results", cache.results)
    return Server(tmp_path / "store", monkeypatch)


def key_of(app):
    return app.selectbox(key="setting-data").value


def words(app):
    found = (*app.markdown, *app.caption, *app.info, *app.warning, *app.metric)
    return " ".join(each.value for each in found).replace("\\", "").replace("\u2060", "")


def do_a_days_work(server):
    """Returns the links to a run, a search and a model, with the scores that they showed."""
    key = key_of(server.upload(roles={"strength": "weight"}))
    link = QUICK | {"data": key, "first": "degree", "second": FORMULA}
    run = pressed(server.open("classify", **link), "Classify")
    pressed(server.open("classify", **link, c_view="predict"), "Fit on all 18 graphs")
    search = pressed(server.open("pairs", **link), "Find pairs")
    return link, [[each.value for each in app.metric] for app in (run, search)]


def shows_the_days_work(server, link, scores):
    run, search = server.open("classify", **link), server.open("pairs", **link)
    assert [[each.value for each in app.metric] for app in (run, search)] == scores
    assert scores[1][0].startswith("100")
    assert len(search.dataframe[0].value) > 20
    assert "Fitted on 18 graphs" in words(server.open("classify", **link, c_view="predict"))
    assert len(server.open("classify", **link, c_view="runs").dataframe[0].value) == 1
    assert "rings.csv · 3 results · 1 function" in words(server.open("data", **link))


def test_a_days_work_is_back_after_a_restart_and_opens_for_a_colleague(server, monkeypatch):
    link, scores = do_a_days_work(server)
    [project] = server.work.projects()
    sent = server.work.whole(project).to_bytes()
    server.restart()
    monkeypatch.setattr(
        jobs, "start", lambda name, *rest, start=jobs.start: name == "import" and start(name, *rest)
    )
    shows_the_days_work(server, link, scores)
    home = server.open("data")
    assert (key_of(home), home.session_state["settings"].values["second"]) == (link["data"], FORMULA)

    server.token = "a colleague's browser"
    stranger = server.open("pairs", data=link["data"])
    assert ("not here" in words(stranger), len(stranger.toast)) == (True, 0)
    theirs = server.upload((("rings_project.emp", sent),))
    assert key_of(theirs) != link["data"]
    assert theirs.session_state["settings"].values["second"] == FORMULA
    shows_the_days_work(server, link | {"data": key_of(theirs)}, scores)


def test_a_version_1_store_and_project_file_open(server):
    shutil.copytree(SAVED / "store.v1", server.folder)
    for files in ((), (("project.v1.emp", (SAVED / "project.v1.emp").read_bytes()),)):
        key = key_of(server.upload(files) if files else server.open("data"))
        saved = list(server.work.projects().values())[-1]
        assert (saved.title, saved.formulas, len(saved.runs)) == ("rings", [FORMULA], 3)
        links = [run.details["link"] | {"data": key} for run in saved.of_kind("run")]
        assert server.open("classify", **links[0]).metric[0].value.startswith("83.3%")
        assert "Fitted on 18 graphs" in words(server.open("classify", **links[1]))
        assert server.open("pairs", **links[2]).metric[0].value.startswith("100.0%")
    assert server.titles == ["rings", "rings"]


def test_work_on_a_sample_lasts_for_its_own_visitor(server):
    link = QUICK | {"data": "cores"}
    score = pressed(server.open("classify", **link), "Classify").metric[0].value
    server.restart()
    assert server.open("classify", **link).metric[0].value == score
    other = server.open("classify", **link | {"c_seed": 1})
    assert (len(other.metric), f"Held-out accuracy {score}" in words(other)) == (0, True)
    [project] = server.work.projects()
    sent = emp.load_project(server.work.whole(project).to_bytes())
    assert (len(sent.data), f"{sent.runs[0].open().score:.1%}") == (120, score.split()[0])
    server.token = "another browser"
    assert not server.open("classify", **link).metric


def test_a_link_to_an_earlier_reading_opens_that_reading(server):
    first = key_of(server.upload(roles={"strength": "weight"}))
    thin = key_of(
        server.open("data", lambda: uploads.prepare(catalog.current_source(), per_node=1), data=first)
    )
    server.restart()
    assert key_of(server.open("data")) == thin
    assert "too weak" in words(server.open("data", data=thin))
    assert "too weak" not in words(server.open("data", data=first))
    assert (key_of(server.open("data")), server.titles) == (first, ["rings"])


def test_a_subset_is_undone_by_a_reading_that_moves_the_graphs():
    files = (("clouds.csv", b"graph,batch,x,y\na,p,0,1\na,p,1,1\nb,p,2,0\nb,p,2,5\nc,q,3,3\nc,q,4,3\n"),)
    options = {"kind": "points", "roles": {"graph": "graph", "batch": "ignore"}}
    plan, data = LoadingPlan(files, {"clouds.csv": options}, {"only": [1]}).run()
    assert [graph.name for graph in data] == ["b"]
    for changed, steps in [
        ({"decimal": "."}, {"only": [1]}),
        ({"roles": {"graph": "ignore", "batch": "graph"}}, {}),
    ]:
        again, _ = replace(plan, per_file={"clouds.csv": options | changed}, as_read=None).run()
        assert (again.error, again.steps) == (None, steps)


def test_room_is_made_first_from_visitors_who_lose_nothing(monkeypatch, tmp_path):
    monkeypatch.setattr(visitor, "AWAY_SECONDS", -1)
    visitors = visitor._Visitors(2, 3600)
    for name in ("unsaved", "saved", "new"):
        visitors[name] = visitor.Visitor(Work(Policy(tmp_path)))
        if name == "unsaved":
            visitors[name].work.put("project", [], "In memory")
    assert list(visitors) == ["unsaved", "new"]


def test_two_models_of_one_name_can_be_told_apart(server):
    model = emp.evaluate(planted(8), GraphSizes(), folds=2, trees=2, baselines=False, n_jobs=1).fit()
    for _ in range(2):
        server.open("data", lambda: uploads.receive((("model.emp", model.to_bytes()),)))
    app = server.open("classify", data="subjects", c_view="predict", c_predictor="saved")
    assert len(set(app.selectbox(key="setting-model").options)) == 2


def test_data_that_is_closed_to_free_memory_is_read_again(server, monkeypatch):
    monkeypatch.setattr(open_data, "MOST", 1)
    keys = [key_of(server.upload(((f"{size}.csv", rings_csv(size)),))) for size in (4, 6)]
    assert list(visitor._visitors[server.token].sources) == keys[1:]
    assert "4 graphs" in words(server.open("data", data=keys[0]))


def test_the_quota_is_told_on_every_page_and_deleting_makes_room(server, monkeypatch):
    monkeypatch.setenv("EMP_QUOTA_MB", "1")
    large = rings_csv() + b"\n" * 600_000
    for name in ("old", "new"):
        key = key_of(server.upload(((f"{name}.csv", large),)))
    assert "work on new is not saved" in words(server.open("classify", data=key))
    [old] = server.work.projects()
    app = server.open("data", lambda: projects.delete(old), data=key)
    assert ("not saved" in words(app), server.titles, key_of(app)) == (False, ["new"], key)


def test_a_server_that_keeps_nothing_writes_nothing(server, monkeypatch):
    monkeypatch.setenv("EMP_KEEP_DAYS", "0")
    link = QUICK | {"data": key_of(server.upload())}
    pressed(server.open("classify", **link), "Classify")
    assert all(each in words(server.open("data", **link)) for each in ("Nothing is saved", "1 result"))
    assert not server.folder.exists()
    server.restart()
    assert "not here" in words(server.open("data", **link))


def test_a_damaged_project_is_refused_whole(server):
    key, whole = key_of(server.upload()), (SAVED / "project.v1.emp").read_bytes()
    app = server.upload((("cut.emp", whole[:-200]),))
    assert "cut.emp is damaged or cut off" in words(app)
    assert (key_of(app), server.titles) == (key, ["rings"])


def test_the_owners_link_leads_one_more_browser_to_the_same_work(server, monkeypatch):
    def on_new_port(token, code):
        server.restart()
        server.token = token
        monkeypatch.setenv("EMP_OWNER_CODE", code)

    on_new_port("at 8501", "monday")
    key = key_of(server.upload())
    server.open("data", owner="monday")
    on_new_port("at 8502", "tuesday")
    assert "not here" in words(server.open("data", data=key, owner="monday"))
    app = server.open("data", owner="tuesday")
    assert (key_of(app), "owner" in app.query_params) == (key, False)
    server.token = "someone who saw the link"
    assert "not here" in words(server.open("data", data=key, owner="tuesday"))
    on_new_port("at 8501", "wednesday")
    assert key_of(server.open("data")) == key


@pytest.mark.parametrize("outcome", ["saved", "slow and failed", "past the quota"])
def test_a_tables_own_project_goes_only_once_the_joined_data_is_saved(server, monkeypatch, outcome):
    monkeypatch.setenv("EMP_QUOTA_MB", "1")
    padding = b"\n" * (600_000 if outcome == "past the quota" else 0)
    ties = key_of(server.upload((("ties.csv", b"source,target\n1,2\n2,3\n3,1\n"),)))
    table = (("people.csv", b"id,x,y\n1,0.5,1.5\n2,1.5,2.5\n3,0.1,0.7\n" + padding),)
    people = key_of(server.open("data", lambda: uploads.receive(table), data=ties))
    assert sorted(server.titles) == ["people", "ties"]

    def join():
        plan = uploads.behind(catalog.current_source())
        uploads.join(uploads.earlier(plan), plan)

    if outcome == "slow and failed":  # its job is still running when the click has been answered
        monkeypatch.setattr(jobs, "start", lambda *arguments: Job.ended_with(None))
    server.open("data", join, data=people)
    assert ("people" in server.titles) == (outcome != "saved")
