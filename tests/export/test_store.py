"""Nothing that was saved is lost: to a kill, a full disk, a second server or the quota."""

import os
import signal
import sqlite3
import stat
import subprocess
import sys
import time
from contextlib import closing

import pytest

from emp_core.export import keeping, store
from emp_core.export.keeping import Work
from emp_core.export.parts import Part
from emp_core.export.policy import Policy
from emp_core.export.store import DAY, Shelf
from emp_core.locations import app_folder, store_folder

SECRET = b"patient 0042, positive\n"
PROGRAM = """
import os, sys
from pathlib import Path
from emp_core.export.parts import Part
from emp_core.export.store import Shelf

shelf = Shelf.of(Path(sys.argv[1]), "token")
"""


def work_in(folder, token="token", **policy):
    """As a server that has just started sees it."""
    return Work(Policy(folder, **policy), Shelf.of(folder, token))


def file(name, content=SECRET):
    return Part("file", name, {"name": name}, content)


def contents(work, project="one"):
    return {part.name: work.content(project, part) for part in work.projects()[project].of_kind("file")}


def on_disk(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


def other_process(folder, code, *words):
    environment = os.environ | {"PYTHONPATH": str(app_folder())}
    return subprocess.Popen([sys.executable, "-c", PROGRAM + code, str(folder), *words], env=environment)


@pytest.fixture
def folder(tmp_path):
    work_in(tmp_path / "work").put("one", [file("a")], "One")
    return tmp_path / "work"


def test_the_tests_never_use_the_users_own_store(monkeypatch, tmp_path):
    assert store_folder().name.startswith("emp-store-")
    monkeypatch.delenv("EMP_STORE_DIR")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    assert store_folder() == tmp_path / "emp-explorer" / "work"


def test_work_is_back_for_its_own_token_and_for_this_user_alone(folder):
    assert contents(work_in(folder)) == {"a": SECRET}
    assert work_in(folder, "another").projects() == {}
    for path in (folder, *folder.rglob("*")):
        assert stat.S_IMODE(path.stat().st_mode) == (0o700 if path.is_dir() else 0o600)
        assert "token" not in str(path.relative_to(folder))


@pytest.mark.parametrize("project", ["one", "new"])
def test_a_kill_in_the_middle_of_a_write_loses_only_that_write(folder, project):
    code = """
def parts():
    yield Part("about", "", {"title": "Half"})
    for name in "abc":  # more than SQLite holds in memory, so the file itself has been changed
        yield Part("file", name, {}, b"half" * 10**6)
    os.kill(os.getpid(), 9)

shelf.create(sys.argv[2])
shelf.change(sys.argv[2], parts())
"""
    assert other_process(folder, code, project).wait() == -signal.SIGKILL
    assert b"halfhalf" in on_disk(folder)
    work = work_in(folder)
    assert [each.title for each in work.projects().values()] == ["One"]
    assert (contents(work), work.unreadable) == ({"a": SECRET}, {})
    assert b"halfhalf" not in on_disk(folder)
    work.put(project, [file("b")], "Whole")
    assert contents(work_in(folder), project)["b"] == SECRET


def test_a_full_disk_is_told_and_the_work_is_saved_once_there_is_room(folder):
    import resource

    work, large = work_in(folder), os.urandom(3 * 10**6)
    work.put("old", [file("x", large)], "Old")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, before[1]))  # the system refuses every write past it
    try:
        work.put("one", [file("b", large)])
        assert "full" in work.problems["one"]
        assert contents(work) == {"a": SECRET, "b": large}
        assert contents(work_in(folder)) == {"a": SECRET}
        work.delete("old")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    work.save_again()
    assert (work.problems, work.unsaved) == ({}, {})
    assert list(work_in(folder).projects()) == ["one"]
    assert contents(work_in(folder)) == {"a": SECRET, "b": large}


def test_a_folder_that_cannot_be_made_leaves_the_work_in_memory(tmp_path):
    (tmp_path / "taken").touch()
    work = work_in(tmp_path / "taken" / "work")
    work.put("one", [file("a")], "One")
    assert (contents(work), list(work.problems)) == ({"a": SECRET}, ["one"])


def test_two_servers_on_one_folder_lose_none_of_each_others_writes(folder):
    code = """
for number in range(25):
    for project in ("one", f"new{number % 5}"):
        shelf.create(project)
        own = Part("file", f"{sys.argv[2]}{number}", {}, sys.argv[2].encode() * 9000)
        shelf.change(project, [Part("about", "", {"title": project}), own])
"""
    watcher, writers = work_in(folder), [other_process(folder, code, name) for name in "xy"]
    while any(each.poll() is None for each in writers):
        assert contents(watcher)["a"] == SECRET
        time.sleep(0.05)
    assert [each.returncode for each in writers] == [0, 0]
    written = {f"{name}{number}": name.encode() * 9000 for name in "xy" for number in range(25)}
    assert contents(watcher) == {"a": SECRET} | written
    assert [len(contents(watcher, f"new{number}")) for number in range(5)] == [10] * 5


def test_a_late_result_does_not_bring_back_what_another_server_deleted(folder):
    slow = work_in(folder)
    assert slow.projects()
    work_in(folder).delete("one")
    slow.put("one", [file("late")])
    assert (slow.projects(), on_disk(folder)) == ({}, b"")


def test_deleting_leaves_no_byte_behind(folder):
    work = work_in(folder)
    work.put("one", [file("b", b"result" * 10**5), file("c", b"small result")])
    work.amend("one", ("about", ""), title="Renamed")
    work.remove("one", ("file", "b"))
    work.remove("one", ("file", "c"))
    assert not any(gone in on_disk(folder) for gone in (b"result", b"One"))
    assert SECRET in on_disk(folder)
    assert work.nbytes("one") < 30_000
    work.delete("one")
    assert on_disk(folder) == b""


def test_at_the_quota_nothing_goes_until_the_visitor_chooses(tmp_path):
    work = work_in(tmp_path, quota=10**6)
    for name in ("one", "two"):
        work.put(name, [file("a", bytes(600_000))], name)
    assert "600 kB" in work.problems["two"]
    assert "of your 1 MB" in work.problems["two"]
    assert (list(work.projects()), list(work_in(tmp_path).projects())) == (["one", "two"], ["one"])
    work.delete("one")
    assert (work.problems, list(work_in(tmp_path).projects())) == ({}, ["two"])


def test_new_browsers_cannot_fill_the_disk(tmp_path, monkeypatch):
    monkeypatch.setattr(keeping, "SHARES", 2)
    works = [work_in(tmp_path, token, quota=10**6) for token in "abc"]
    for work in works:
        work.put("one", [file("a", bytes(900_000))], "One")
    assert [bool(work.problems) for work in works] == [False, False, True]


def test_work_expires_as_it_was_promised_and_a_visit_starts_the_time_anew(folder):
    for token in ("token", "pupil", "returning"):
        work_in(folder, token, days=7).put("week", [file("a")], "Week")
    work_in(folder, days=30).put("month", [file("a")], "Month")
    for shelf in store.shelves(folder):
        os.utime(shelf.folder / "visited", (time.time() - 8 * DAY,) * 2)
    Shelf.of(folder, "returning").note_visit()
    for shelf in store.shelves(folder):
        shelf.expire()
    assert set(work_in(folder).projects()) == {"one", "month"}
    assert set(work_in(folder, "returning").projects()) == {"week"}
    assert not Shelf.of(folder, "pupil").folder.exists()


def test_a_damaged_or_newer_file_is_named_and_left_alone(folder):
    work = work_in(folder)
    for name in ("damaged", "newer"):
        work.put(name, [file("a")], name)
    work.shelf.path("damaged").write_bytes(b"no database" * 1000)
    with closing(sqlite3.connect(work.shelf.path("newer"))) as database:
        database.execute(f"PRAGMA user_version = {store.VERSION + 1}")
    before = on_disk(folder)
    work.put("newer", [file("b")])
    assert list(work.projects()) == ["one"]
    assert "damaged" in work.unreadable["damaged"]
    assert "Upgrade" in work.unreadable["newer"]
    assert on_disk(folder) == before
