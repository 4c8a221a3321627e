"""Work in chunks, on threads or on whichever joblib back end is active, with progress."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
from joblib import Parallel, delayed
from joblib.parallel import get_active_backend

from emp_core import progress
from emp_core.errors import InputError

Result = TypeVar("Result")

CHUNK_SECONDS = 0.1  # short enough to stop promptly, long enough to hide the cost of a task
_WORTH_SHARING_SECONDS = 0.05  # joblib polls for results every 10 ms


def count_workers(n_jobs: int | None) -> int:
    if n_jobs is not None and (not isinstance(n_jobs, int | np.integer) or n_jobs == 0):
        raise InputError(f"n_jobs must be None, -1 for all cores, or a number of threads, not {n_jobs!r}.")
    backend, configured = get_active_backend(prefer="threads")
    return backend.effective_n_jobs(n_jobs or configured or backend.default_n_jobs)


def shares_memory() -> bool:
    """Whether tasks run in this process, so that they can write into the caller's arrays."""
    return getattr(get_active_backend(prefer="threads")[0], "supports_sharedmem", False)


def split(seconds: np.ndarray, n_jobs: int | None = 1) -> list[slice]:
    """Consecutive chunks of items, given a rough time for each item."""
    total = float(seconds.sum())
    workers = count_workers(n_jobs)
    chunks = int(total / CHUNK_SECONDS) + 1
    if workers > 1 and (total > _WORTH_SHARING_SECONDS or not shares_memory()):
        chunks = max(chunks, 4 * workers)
    if chunks == 1 or total == 0:
        return [slice(0, len(seconds))] if len(seconds) else []
    chunk_of = ((np.cumsum(seconds) - seconds) * (chunks / total)).astype(np.int64)
    cuts = [0, *(np.flatnonzero(np.diff(chunk_of)) + 1).tolist(), len(seconds)]
    return [slice(start, stop) for start, stop in pairwise(cuts)]


def run(
    task: Callable[..., Result],
    arguments: Iterable[tuple[Any, ...]],
    count: int,
    n_jobs: int | None,
    text: str,
) -> Iterator[Result]:
    """`task(*each)` for `count` tuples of arguments, in order."""
    if count <= 1 or count_workers(n_jobs) == 1:
        for done, each in enumerate(arguments):
            with progress.stage(done / count, (done + 1) / count, text):
                result = task(*each)
            yield result
        return

    done = 0
    listener = progress.current()

    def watched(task: Callable[..., Result], each: tuple[Any, ...]) -> Result:
        # Passing on a thread's reports lets the listener stop it in the middle of a long task.
        with progress.watch(lambda *_: listener(done / count, text)):
            return task(*each)

    # Arguments travel as one tuple. Dask would scatter large ones, and those are lost with their worker.
    call = delayed(watched if shares_memory() else _apply)
    streams = get_active_backend(prefer="threads")[0].supports_return_generator
    pool = Parallel(
        n_jobs=n_jobs, prefer="threads", return_as="generator" if streams else "list", batch_size=1
    )
    results = pool(call(task, each) for each in arguments)
    try:
        for result in results:
            done += 1
            listener(done / count, text)
            yield result
    except (progress.Stopped, GeneratorExit):
        if streams:
            with suppress(progress.Stopped):  # joblib then cancels the waiting tasks without a warning
                results.throw(progress.Stopped())
        raise


def _apply(task: Callable[..., Result], each: tuple[Any, ...]) -> Result:
    return task(*each)
