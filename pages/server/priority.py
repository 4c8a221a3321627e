"""Clicks and drags come first: a search or a training run stands still while one is being answered."""

import time
from dataclasses import dataclass

CLICK_SECONDS = 0.3  # long enough for a browser on the same computer to draw, too
FRAME_SECONDS = 0.1
_LONGEST_PAUSE = 2.0
_WORK_PER_PAUSE = 0.5  # so that jobs keep a third of the time, however many visitors click


@dataclass
class _Pause:
    start: float = 0.0
    end: float = 0.0


_pause = _Pause()


def claim(seconds: float) -> None:
    """Ask the jobs that visitors have started to stand still for this long."""
    now = time.monotonic()
    if now > _pause.end + _WORK_PER_PAUSE * (_pause.end - _pause.start):
        _pause.start = now
    elif now > _pause.end:
        return
    _pause.end = min(max(_pause.end, now + seconds), _pause.start + _LONGEST_PAUSE)


def give_way() -> None:
    """For a job's threads, between two chunks of work."""
    while (left := _pause.end - time.monotonic()) > 0:
        time.sleep(left)
