"""The server's end. Python waits for the threads that compute, so these must hear of it."""

import threading
import time
from collections.abc import Callable

from emp_core.progress import Stopped


def is_closing() -> bool:
    return not threading.main_thread().is_alive()


def stop_if_closing() -> None:
    if is_closing():
        raise Stopped


def wait(seconds: float, is_over: Callable[[], bool] = lambda: False) -> None:
    """Sleep until the time is up or `is_over()`, without holding the server's end back."""
    end = time.monotonic() + seconds
    while time.monotonic() < end and not is_over():
        stop_if_closing()
        time.sleep(0.05)
