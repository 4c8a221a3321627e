"""Project files in the library and the command: what comes back, and what a stranger's file cannot do."""

import copy
import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import emp_core as emp
from emp_core import cli
from emp_core.export import archive, runs
from emp_core.export.loadings import Loading
from emp_core.export.parts import Part
from emp_core.export.projects import Project
from tests.export.rings import rings_csv
from tests.learn.collections import scans, with_table

SAVED = Path(__file__).with_name("saved")
FILE = SAVED / "project.v1.emp"


def test_a_version_1_file_gives_its_data_its_results_and_its_model():
    project = emp.load_project(FILE)
    assert (project.title, project.formulas) == ("rings", ["formula:abs(weight - 4)"])
    assert project.settings["second"] == project.formulas[0]
    given = emp.load(("rings.csv", rings_csv()), roles={"strength": "weight"})
    assert project.data.fingerprint == given.fingerprint
    result, model, ranking = (run.open() for run in project.runs)
    assert (result.score, result.baselines["majority"], ranking.score) == pytest.approx((5 / 6, 0.5, 1.0))
    new = ("new.csv", rings_csv(24))
    for each in (model, ranking.fit()):
        data = each.read(new)
        assert (each.predict(data)["prediction"] == data.labels).mean() > 0.9


@pytest.mark.parametrize("target", ["label", "height", None])
def test_a_ranking_comes_back_exactly(target):
    data = with_table(scans(8), height=np.linspace(1, 2, 32)) if target else emp.Dataset(scans(2).graphs)
    ranking = emp.rank_pairs(
        data, target=target, folds=3, functions=["degree", "edge:weight", "closeness"], trees=5
    )
    part = runs.to_part("pairs", "reading", {}, ranking, "Pairs", {})
    back = runs.opened(part, part.content, lambda: data)
    assert json.dumps(back.to_dict()) == json.dumps(ranking.to_dict())
    pd.testing.assert_frame_equal(back.matrix, ranking.matrix)
    if target:
        assert back.script("x.zip") == ranking.script("x.zip")
        assert back.fit().to_bytes() == ranking.fit().to_bytes()


def test_a_run_is_not_shown_for_data_that_reads_differently():
    project = emp.load_project(FILE)
    run = project.of_kind("run")[0]
    with pytest.raises(emp.InputError, match="Run it again"):
        runs.opened(run, run.content, lambda: project.data[::-1])


def test_a_file_leaves_out_what_was_only_tried_and_a_table_that_was_corrected():
    edges, wrong, right = (
        ("e.csv", rings_csv(1)),
        ("n.csv", b"id,age\nn0,999\n"),
        ("n.csv", b"id,age\nn0,9\n"),
    )
    parts = [part for nodes in (wrong, right) for part in Loading((edges, nodes)).to_parts()]
    back = emp.load_project(Project([Part("about", "", {"title": "T"}), *parts]).to_bytes())
    assert [part.content for part in back.of_kind("file")] == [edges[1], right[1]]


def test_a_run_cannot_claim_a_score_that_it_does_not_hold():
    project = emp.load_project(FILE)
    run = project.of_kind("run")[0]
    project.parts[run.key] = run._replace(details=run.details | {"outcome": "Perfect", "figures": None})
    assert emp.load_project(project.to_bytes()).checked().parts[run.key].details == run.details


def places_in(value, path=()):
    items = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for name, each in items:
        yield (*path, name)
        if not isinstance(name, int) or name < 8 - 6 * (len(path) > 2):
            yield from places_in(each, (*path, name))


def spoiled(settings, count):
    """Copies with one value replaced by a wrong one."""
    rng, places = np.random.default_rng(0), list(places_in(settings))
    wrong = [None, -1, 10**30, "../x", "\ud800", [], {}, [[]], {"a": 1}, True, 0.5]
    for _ in range(count):
        changed = inner = copy.deepcopy(settings)
        *path, last = places[rng.integers(len(places))]
        for name in path:
            inner = inner[name]
        inner[last] = wrong[rng.integers(len(wrong))]
        yield changed


def is_refused(work, *arguments):
    try:
        work(*arguments)
    except emp.InputError:
        return True
    return False


def test_wrong_values_anywhere_get_a_message():
    project = emp.load_project(FILE)
    search = project.of_kind("run")[2]

    def open_search(content):
        runs.opened(search, content, lambda: project.data).to_dict()

    settings, arrays = archive.unpack(search.content, "run", lambda *both: both)
    refused = [is_refused(open_search, archive.pack("run", each, arrays)) for each in spoiled(settings, 60)]
    del project.parts[search.key]
    settings, arrays = archive.unpack(project.to_bytes(), "project", lambda *both: both)
    for each in spoiled(settings, 150):
        refused.append(
            is_refused(lambda it: emp.load_project(it).checked(), archive.pack("project", each, arrays))
        )
    assert np.mean(refused) > 0.5


def test_other_files_are_named_for_what_they_are(monkeypatch):
    model = emp.load_project(FILE).of_kind("run")[1].content
    monkeypatch.setattr(archive, "VERSION", 2)
    newer = emp.load_project(FILE).to_bytes()
    monkeypatch.undo()
    for content, words in ((pickle.dumps({}), "not a project"), (model, "holds a model"), (newer, "newer")):
        with pytest.raises(emp.InputError, match=words):
            emp.load_project(content)


def test_the_command_lists_writes_unpacks_and_deletes(tmp_path, capsys, monkeypatch):
    def emp_projects(*words):
        assert cli.main(["projects", "--store", "store", *words]) == 0
        return capsys.readouterr().out

    monkeypatch.chdir(tmp_path)
    shutil.copytree(SAVED / "store.v1", "store")
    short = emp_projects().splitlines()[-1].split()[0]
    assert "Held-out accuracy 83.3%" in emp_projects(short, "-o", "copy.emp", "--delete")
    assert emp_projects().startswith("Nothing is saved")
    emp_projects("copy.emp", "--extract", "out", "--add")
    assert emp_projects().splitlines()[-1].split()[-2:] == ["3", "rings"]
    [model] = Path("out").glob("*.emp")
    assert Path("out/rings.csv").read_bytes() == rings_csv()
    assert cli.main(["predict", str(model), "out/rings.csv", "-o", "p.csv"]) == 0
    assert cli.main(["projects", "copy.emp", "--delete"]) == cli.UNUSABLE


def test_unpacking_stays_in_its_folder(tmp_path):
    names = ("../up.csv", str(tmp_path / "root.csv"), "..\\up.csv", "..")
    parts = Loading(tuple((name, b"a,b\n") for name in names)).to_parts()
    Project([Part("about", "", {"title": "T"}), *parts]).save(tmp_path / "p.emp")
    assert cli.main(["projects", str(tmp_path / "p.emp"), "--extract", str(tmp_path / "out")]) == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out", "p.emp"]
    assert len(list((tmp_path / "out").iterdir())) == len(names)
