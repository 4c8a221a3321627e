"""BLAS's number of threads belongs to the whole process, so it is held at one while any job runs."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

_lock = threading.Lock()
_undo = ExitStack()
_jobs = 0


@cache
def _native_threads() -> ThreadpoolController:
    return ThreadpoolController()


@contextmanager
def prepared() -> Iterator[None]:
    """More for each task would fight over the cores, and round differently on each machine."""
    global _jobs
    with _lock:
        if _jobs == 0:
            _undo.enter_context(_native_threads().limit(limits=1, user_api="blas"))
        _jobs += 1
    try:
        yield
    finally:
        with _lock:
            _jobs -= 1
            if _jobs == 0:
                _undo.close()
