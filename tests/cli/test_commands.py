import io
import json
import os
import signal
import socket
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import emp_core as emp
from emp_core import cli, progress
from emp_core.commands import serve, terminal
from emp_core.features.families import FAMILIES
from emp_core.files import replacing
from emp_core.locations import app_folder

SAMPLES = app_folder() / "sample_data"
CORES, TEAMS = str(SAMPLES / "cores.zip"), str(SAMPLES / "teams.csv")
PAIR = ["-f", "node:age", "edge:weight"]
QUICK = ["--folds", "3", "--trees", "10"]
COMMAND = [sys.executable, "-m", "emp_core.cli"]
ENVIRONMENT = os.environ | {"PYTHONPATH": str(app_folder())}


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Runs the command in an empty folder, checks its exit code, and gives what it printed."""
    monkeypatch.chdir(tmp_path)

    def run(*words, code=0):
        try:
            returned = cli.main(list(map(str, words)))
        except SystemExit as stop:
            returned = stop.code
        printed = capsys.readouterr()
        assert returned == code, printed.err
        return printed

    return run


def test_help_imports_nothing_heavy():
    program = "import sys, emp_core.cli; emp_core.cli.build_parser(); print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], env=ENVIRONMENT, text=True) == "False\n"


@pytest.mark.parametrize("command", ["serve", "info", "features", "evaluate", "classify", "pairs", "predict"])
def test_every_command_has_help(run, command):
    assert command in run("--help").out
    text = run(command, "--help").out
    assert text.startswith(f"usage: emp {command}")
    assert "--summary" not in text or all(name in text for name in FAMILIES)


def test_info(run):
    facts = json.loads(run("info", CORES, "--json").out)
    assert (facts["graphs"], facts["classes"]) == (120, {"old core": 60, "young core": 60})
    assert "node:age" in facts["functions"]
    assert "source=source, target=target, weight=weight" in run("info", TEAMS).out


def test_reading_options_reach_the_reader(run, tmp_path):
    (tmp_path / "t.csv").write_text("1,5;a;b\n2,5;b;c\n")
    options = ["--no-header", "--decimal", ",", "--kind", "edges", "--role", "1=weight", "--role", "2=source"]
    facts = json.loads(run("info", "t.csv", "--json", *options, "--role", "3=target").out)
    assert (facts["nodes"], facts["edges"], facts["edge_attributes"]) == (3, 2, ["weight"])


def test_names_from_a_file_cannot_steer_the_terminal(run, tmp_path):
    (tmp_path / "t.json").write_text(
        json.dumps(
            {
                "nodes": [{"id": 0, "a\x1b[2J": 1}, {"id": 1, "a\x1b[2J": 2}],
                "links": [{"source": 0, "target": 1}],
            }
        )
    )
    printed = run("info", "t.json").out
    assert "a\\x1b[2J" in printed
    assert "\x1b" not in printed


def test_features_equal_the_librarys_in_every_form(run):
    options = [CORES, *PAIR, "--summary", "entropy", "--resolution", 4, "--degrees", 1]
    expected = emp.EMP(PAIR[1:], "entropy", (1,), 4).fit_transform(emp.load(CORES))
    run("features", *options, "-o", "f.npz")
    run("features", *options, "-o", "f.csv")
    forms = [np.load("f.npz")["features"], json.loads(run("features", *options, "--json").out)["features"]]
    for source in ("f.csv", io.StringIO(run("features", *options).out)):
        forms.append(pd.read_csv(source).iloc[:, 2:])
    for form in forms:
        np.testing.assert_allclose(form, expected, rtol=1e-12)
    assert sorted(os.listdir()) == ["f.csv", "f.npz"]


def test_classify_equals_the_library_and_its_script(run):
    expected = emp.classify(emp.load(CORES), emp.EMP(PAIR[1:], resolution=6), 3, trees=10)
    options = ["classify", CORES, *PAIR, *QUICK, "--resolution", 6]
    assert json.loads(run(*options, "--json").out)["accuracy"] == expected.accuracy
    assert f"{expected.accuracy:.1%}" in run(*options, "--script", "run.py").out
    printed = subprocess.check_output([sys.executable, "run.py"], env=ENVIRONMENT, text=True)
    assert printed.startswith(f"accuracy {expected.accuracy:.4f}")


def write_paths(name, lengths):
    """A long table of weighted paths, with two for each subject, whose score is their length."""
    rows = [
        f"g{g},{node},{node + 1},{(g + node) % 5},s{g // 2},{length + 0.5}\n"
        for g, length in enumerate(lengths)
        for node in range(length)
    ]
    Path(name).write_text("graph,source,target,weight,subject,score\n" + "".join(rows))


def test_evaluate_saves_a_model_that_predict_applies(run):
    write_paths("old.csv", [3, 4, 5, 6, 7, 8] * 3)
    write_paths("new.csv", [3, 8, 60])
    options = ["evaluate", "old.csv", "-f", "degree", "edge:weight", *QUICK, "--target", "score"]
    printed = run(*options, "--metric", "mae", "--save", "model.emp").out
    assert "Predicts score (a number) on 3 folds that hold out each subject whole" in printed
    assert "Does topology add anything? No: topology (MAE" in printed
    found = json.loads(run(*options, "--split", "random", "--no-baselines", "--json").out)
    assert (found["metric"], list(found["baselines"])) == ("rmse", ["mean", "size_only"])

    table = pd.read_csv(io.StringIO(run("predict", "model.emp", "new.csv").out))
    assert table["name"].tolist() == ["g0", "g1", "g2"]
    assert table["prediction"][:2].tolist() == pytest.approx([3.5, 8.5], abs=1)
    assert table["unlike_training"].tolist() == [False, False, True]
    assert "3 rows" in run("predict", "model.emp", "new.csv", "-o", "out.csv").out
    assert pd.read_csv("out.csv").equals(table)
    assert "also an input" in run("predict", "model.emp", "new.csv", "-o", "model.emp", code=2).err
    assert "not a model" in run("predict", "old.csv", "new.csv", code=2).err


def test_a_saved_grid_gives_other_files_the_same_columns(run):
    write_paths("old.csv", [3, 9, 5])
    write_paths("new.csv", [3, 9])
    options = ["-f", "katz", "edge:weight", "--summary", "betti", "gril", "--centers", 2, "--sizes"]
    old = run("features", "old.csv", *options, "--save-grid", "grid.emp").out.splitlines()
    assert run("features", "new.csv", "--grid", "grid.emp").out.splitlines() == old[:3]
    assert run("features", "new.csv", *options).out.splitlines()[0] != old[0]
    assert "--resolution" in run("features", "new.csv", "--grid", "grid.emp", "--resolution", 3, code=2).err


def test_pairs(run):
    options = ["pairs", CORES, *PAIR, "degree", *QUICK]
    found = json.loads(run(*options, "--json", "-o", "table.csv", "--script", "run.py").out)
    assert {found["table"][0][side].removesuffix(":desc") for side in ("first", "second")} == set(PAIR[1:])
    assert found["accuracy"] > 0.8 > found["size_only"]
    assert len(pd.read_csv("table.csv")) == 3
    assert "Held out" in run(*options).out


def test_pairs_without_labels_gives_strict_json(run):
    found = json.loads(run("pairs", TEAMS, "--json", "--budget", 0).out, parse_constant=pytest.fail)
    assert (found["measure"], found["accuracy"], found["table"][0]["gain"]) == ("novelty", None, None)
    assert "would cover every function" in run("pairs", TEAMS, "--budget", 0).out


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["info", "missing.csv"], "missing.csv"),
        (["info", TEAMS, "--role", "source"], "COLUMN=ROLE"),
        (["classify", TEAMS], "labeled graphs"),
        (["classify", CORES, "-f", "degre"], "Did you mean 'degree'"),
        (["classify", CORES, "--ranks", 3], "--summary gril"),
        (["features", TEAMS, "-o", TEAMS], "also an input"),
        (["features", TEAMS, "-o", "no/f.csv"], "no folder"),
        (["features", TEAMS, "-o", "f.xlsx"], ".csv or .npz"),
        (["pairs", TEAMS, "--script", "run.py"], "labeled graphs"),
        (["serve", "--port", 70000], "--port"),
    ],
)
def test_unusable_input_exits_with_2_and_a_message(run, words, message):
    printed = run(*words, code=2)
    assert message in printed.err
    assert not printed.out


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "f.csv").write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(tmp_path / "f.csv"):
        raise KeyboardInterrupt
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("f.csv", "old")]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such permissions")
def test_a_private_file_stays_private_when_it_is_replaced(tmp_path):
    path = tmp_path / "private.csv"
    path.touch(0o600)
    with replacing(path) as file:
        file.write(b"new")
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"new", 0o600)


def test_a_terminal_gets_a_progress_bar(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    with terminal.progress_bar(quiet=False):
        time.sleep(0.35)
        progress.report(0.5, "Halfway")
    assert " 50% " in capsys.readouterr().err


@pytest.mark.skipif(os.name != "posix", reason="sends SIGINT")
def test_an_interrupt_ends_a_long_run_without_a_traceback():
    words = [*COMMAND, "classify", CORES, "--trees", "10000"]
    with subprocess.Popen(words, env=ENVIRONMENT, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert any(line.startswith("Predicts") for line in iter(process.stderr.readline, ""))
            time.sleep(1)
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == 130
            assert process.stderr.read() == "emp: interrupted.\n"
        finally:
            process.kill()


def flags(*words):
    return serve.streamlit_arguments(cli.build_parser().parse_args(["serve", *words]))


def test_the_server_is_private_unless_a_host_is_named():
    assert {"--server.address=127.0.0.1", "--browser.gatherUsageStats=false"} <= set(flags())
    with pytest.raises(emp.InputError, match="--allow-host"):
        flags("--address", "0.0.0.0")
    assert "--server.allowedHosts=lab.example" in flags("--address", "0.0.0.0", "--allow-host", "lab.example")


def test_the_bare_command_serves_from_any_folder(tmp_path):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    words = [*COMMAND, "--port", str(port), "--no-browser"]
    with subprocess.Popen(words, cwd=tmp_path, env=ENVIRONMENT, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert any(f"URL: http://127.0.0.1:{port}" in line for line in process.stdout)
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            assert direct.open(f"http://127.0.0.1:{port}/emp-static/style.css", timeout=60).status == 200
        finally:
            process.kill()
