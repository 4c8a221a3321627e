"""Settings of the whole process that tasks need. They hold for as long as any job runs."""

import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from typing import Any

from threadpoolctl import ThreadpoolController

_lock = threading.Lock()
_undo = ExitStack()
_jobs = 0


@cache
def _native_threads() -> ThreadpoolController:
    return ThreadpoolController()


def _show_unless_about_filters(show: Callable[..., None], message: Warning | str, *details: Any) -> None:
    if "sklearn.utils.parallel.delayed" not in str(message):
        show(message, *details)


def _prepare() -> None:
    # One BLAS thread per task: more would fight over the cores, and round differently on each machine.
    _undo.enter_context(_native_threads().limit(limits=1, user_api="blas"))
    # Forests empty and refill the warning filters for each tree, which races between threads. So the
    # caller's filters are put back, and scikit-learn's complaint on finding none is not shown.
    _undo.enter_context(warnings.catch_warnings())
    warnings.showwarning = partial(_show_unless_about_filters, warnings.showwarning)


@contextmanager
def prepared() -> Iterator[None]:
    global _jobs
    with _lock:
        if _jobs == 0:
            _prepare()
        _jobs += 1
    try:
        yield
    finally:
        with _lock:
            _jobs -= 1
            if _jobs == 0:
                _undo.close()
