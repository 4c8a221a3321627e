"""One piece of work on a thread of its own.

Work makes no `st.*` call. It reports, and is stopped, through `emp_core.progress`.
"""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from typing import Any, Generic, Literal, TypeVar

from emp_core import cache
from emp_core.errors import InputError
from emp_core.progress import Stopped, pausing, watch
from pages.server import closing, priority
from pages.session import heap

Result = TypeVar("Result")

_LONG_SECONDS = 0.5

# Jobs that visitors start take turns, so that a whole class pressing one button leaves room for clicks.
_turns = threading.Semaphore(max(3, os.cpu_count() or 1))
_job: ContextVar["Job[Any]"] = ContextVar("job")


class Job(Generic[Result]):
    def __init__(
        self,
        work: Callable[[], Result] | None,
        label: str,
        holder: cache.Holder | None = None,
        tab: str | None = None,
    ) -> None:
        self.label, self.holder = label, holder or cache.Holder()
        self.tab = tab  # the tab that waits for it, if a page started it by itself
        self.state: Literal["running", "done", "stopped", "failed"] = "running"
        self.project: str | None = None  # the one that its result belongs to
        self.fraction, self.text = 0.0, ""
        self.partial: Any = None
        self.warning = ""
        self.result: Result | None = None
        self.error: Exception | None = None
        self.started = time.monotonic()
        self.ended = threading.Event()
        if work is not None:
            threading.Thread(target=self._run, args=(work,), daemon=False).start()

    @classmethod
    def ended_with(cls, result: Result) -> "Job[Result]":
        job = cls(None, "")
        job.result, job.state = result, "done"
        job.ended.set()
        return job

    @property
    def running(self) -> bool:
        return self.state == "running"

    def stop(self) -> None:
        """The page is free at once; the thread ends at its next report."""
        if self.running:
            self.state = "stopped"

    def _listen(self, fraction: float, text: str) -> None:
        if self.state == "stopped" or closing.is_closing():
            raise Stopped
        self.fraction, self.text = min(max(fraction, 0.0), 1.0), text

    @contextmanager
    def _turn(self) -> Iterator[None]:
        while not _turns.acquire(timeout=0.2):
            self._listen(0.0, "waiting for other jobs to end")
        try:
            self._listen(0.0, "")
            with pausing(priority.give_way):
                yield
        finally:
            _turns.release()

    def _run(self, work: Callable[[], Result]) -> None:
        _job.set(self)
        try:
            # Work that a button started may pass through any amount of results, so it holds none of them.
            using = cache.used_by(self.holder, hold=self.tab is not None)
            with self._turn() if self.tab is None else nullcontext(), watch(self._listen), using:
                self.result = work()
            if self.running:
                self.state = "done"
        except Stopped:
            self.state = "stopped"
        except Exception as error:
            if isinstance(error, InputError):
                error.__traceback__ = None  # its frames would keep the work's arrays alive
            self.error, self.state = error, "failed"
        finally:
            if time.monotonic() - self.started > _LONG_SECONDS:
                heap.trim()  # or each long job would leave its working memory with the server
            self.ended.set()


def publish(partial: object) -> None:
    """From inside a job's work: hand the page a result so far."""
    _job.get().partial = partial


def warn(text: str) -> None:
    """From inside a job's work: say what a page should show with the result."""
    _job.get().warning = text
