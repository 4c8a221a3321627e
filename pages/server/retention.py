"""Deleting the work whose stated time is over, from the server's start and then every hour."""

import threading
import time

_HOUR = 3600


def _expire_hourly() -> None:
    from emp_core.export.policy import Policy
    from emp_core.export.store import shelves

    while True:
        for shelf in shelves(Policy.from_environment().folder):
            shelf.expire()
        time.sleep(_HOUR)


def start() -> None:
    threading.Thread(target=_expire_hourly, daemon=True).start()
