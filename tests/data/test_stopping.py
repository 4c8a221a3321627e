"""Stop reaches into every parser."""

import gc
import threading

import pytest

import emp_core as emp
from benchmarks.files import FILES
from emp_core import parallel, progress

READ_AT_ONCE = {"picture.png", "points.npy"}


def load_until(name, content, last_report):
    heard = []

    def listen(fraction, text):
        heard.append(text)
        if len(heard) == last_report:
            raise progress.Stopped

    with progress.watch(listen):
        emp.load((name, content))
    return heard


@pytest.mark.parametrize("name", sorted(FILES.keys() - READ_AT_ONCE))
def test_a_stop_at_any_point_is_not_taken_for_damage(name, monkeypatch):
    monkeypatch.setattr(progress, "_PULSE_SECONDS", 0)
    content, thresholds = FILES[name](5000), gc.get_threshold()
    heard = load_until(name, content, None)
    assert len(heard) >= 8
    assert all(heard)
    for report in range(2, len(heard), len(heard) // 6):
        with pytest.raises(progress.Stopped):
            load_until(name, content, report)
    assert gc.get_threshold() == thresholds


def test_a_call_that_cannot_be_stopped_is_left_behind():
    def stop(fraction, text):
        raise progress.Stopped

    released = threading.Event()
    with progress.watch(stop), pytest.raises(progress.Stopped):
        parallel.aside(lambda: released.wait(60), size=10**9)
    released.set()
    assert parallel.aside(lambda: 7, size=10**9) == 7
