"""A command never replaces its input, and a write that fails or is stopped leaves nothing behind."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from emp_core import InputError, cli
from emp_core.commands.outputs import check_outputs
from emp_core.files import replacing

pytestmark = pytest.mark.skipif(os.name != "posix", reason="uses links, signals and /dev")
ROOT = Path(__file__).parents[2]
TRIANGLE = "source,target\na,b\nb,c\nc,a\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """A folder of graphs, one of them a link to a file outside it, and other names for the first."""
    monkeypatch.chdir(tmp_path)
    Path("graphs/more").mkdir(parents=True)
    for name in ("graphs/g1.csv", "graphs/more/g2.csv", "outside.csv"):
        Path(name).write_text(TRIANGLE)
    Path("graphs/g3.csv").symlink_to("../outside.csv")
    Path("soft.csv").symlink_to("graphs/g1.csv")
    Path("hard.csv").hardlink_to("graphs/g1.csv")
    Path("shortcut").symlink_to("graphs")


@pytest.mark.parametrize(
    ("source", "output"),
    [
        ("graphs", "graphs/g1.csv"),
        ("graphs", "graphs/more/g2.csv"),
        ("graphs", "outside.csv"),
        ("graphs", "shortcut/more/../g1.csv"),
        ("shortcut", "graphs/g1.csv"),
        ("graphs", "hard.csv"),
        ("graphs/g1.csv", "soft.csv"),
        ("hard.csv", "graphs/g1.csv"),
        ("~/graphs/g1.csv", "graphs/g1.csv"),
    ],
)
def test_an_input_is_never_replaced_under_any_of_its_names(source, output, capsys, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    assert cli.main(["features", source, "-o", output]) == 2
    assert f"{output} is also an input" in capsys.readouterr().err
    assert Path(output).read_text() == TRIANGLE


@pytest.mark.parametrize("other", ["shortcut/new.csv", "graphs/NEW.csv"])
def test_two_outputs_are_never_one_file(other):
    with pytest.raises(InputError, match="another output"):
        check_outputs(["graphs/new.csv", other], [])


def test_an_old_result_is_replaced_and_a_new_one_may_lie_beside_the_data():
    Path("old.csv").write_text("old")
    for output in ("old.csv", "graphs/new.csv"):
        assert cli.main(["features", "graphs", "--resolution", "2", "-o", output]) == 0
    assert Path("old.csv").read_text() == Path("graphs/new.csv").read_text() != "old"


def in_a_process(code):
    start = "import os, resource, sys; from emp_core.files import replacing\n"
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    return subprocess.run(
        [sys.executable, "-c", start + code], env=environment, capture_output=True, text=True
    )


def test_a_failed_write_names_its_file_and_keeps_the_old_one():
    ended = in_a_process(
        "resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))\n"
        "with replacing('outside.csv') as file: file.write(bytes(1000))"
    )
    assert ended.stderr.endswith("File too large: 'outside.csv'\n")
    assert Path("outside.csv").read_text() == TRIANGLE
    assert not list(Path().glob(".*.part"))


@pytest.mark.parametrize("name", ["SIGTERM", "SIGINT"])
def test_a_signal_during_a_write_leaves_no_draft(name):
    number = signal.Signals[name].value
    ended = in_a_process(
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        f"with replacing('outside.csv') as file: file.write(b'half'); os.kill(os.getpid(), {number})"
    )
    assert ended.returncode == -number
    assert Path("outside.csv").read_text() == TRIANGLE
    assert not list(Path().glob(".*.part"))


def test_a_write_leaves_the_signals_as_they_were():
    before = signal.getsignal(signal.SIGTERM)
    with replacing("new.csv") as file:
        file.write(b"new")
    assert signal.getsignal(signal.SIGTERM) == before
