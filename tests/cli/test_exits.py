"""Python must not unload a library under a thread that is still inside it: that aborts the process."""

import os
import signal
import subprocess
import sys

import pytest

from emp_core.locations import app_folder
from tests.browser.driver import serve

pytestmark = pytest.mark.skipif(os.name != "posix", reason="sends signals")

# Work that cannot be stopped, and that is interrupted while it runs.
INTERRUPTED_WORK = """
import os, signal, sys, time
from emp_core import parallel

def call(seconds):
    time.sleep(0.2)
    os.kill(os.getpid(), signal.SIGINT)
    time.sleep(seconds)
    print("ended")

def work(seconds):
    signal.signal(signal.SIGINT, signal.default_int_handler)
    parallel.aside(lambda: call(seconds), 10**9)
"""


def run(code):
    return subprocess.run(
        [sys.executable, "-c", code], cwd=app_folder(), capture_output=True, text=True, timeout=300
    )


def test_an_interrupted_script_waits_for_the_work_that_it_left():
    ended = run(INTERRUPTED_WORK + "work(2)")
    assert (ended.returncode, ended.stdout) == (-signal.SIGINT, "ended\n")


def test_an_interrupted_command_leaves_at_once_and_keeps_what_it_printed():
    ended = run(
        INTERRUPTED_WORK
        + "from emp_core import cli\n"
        + "from emp_core.commands import info\n"
        + "info.run = lambda options: (print('so far'), work(3600))\n"
        + "sys.argv[1:] = ['info', 'edges.csv']\n"
        + "cli.start()"
    )
    assert (ended.returncode, ended.stdout, ended.stderr) == (130, "so far\n", "emp: interrupted.\n")


def test_a_job_is_stopped_and_waited_for_when_the_server_ends():
    ended = run(
        "import atexit, time\n"
        "from emp_core import progress\n"
        "from pages.session.background import Job\n"
        "def work():\n"
        "    while True: progress.report(0.5); time.sleep(0.1)\n"
        "job = Job(work, 'Working')\n"
        "atexit.register(lambda: print(job.state))"
    )
    assert (ended.returncode, ended.stdout) == (0, "stopped\n")


def test_a_server_that_is_ended_while_it_warms_up_ends_cleanly(tmp_path):
    with serve(tmp_path / "log") as server:
        server.process.terminate()
        assert server.process.wait(300) in (0, -signal.SIGTERM)
    assert "Traceback" not in (tmp_path / "log").read_text()
