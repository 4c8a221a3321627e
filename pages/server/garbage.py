"""Keeping Python's collector from stopping every visitor."""

import gc


def collect() -> None:
    """Collect everything, and leave what survives out of the automatic passes until the next call.

    Most of it is the libraries' own. Looking through it takes 0.2 s, and a drag would meet that every second.
    """
    gc.unfreeze()
    gc.collect()
    gc.freeze()
