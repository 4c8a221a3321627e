"""Work in chunks, on threads or on whichever joblib back end is active, with progress."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager, suppress
from contextvars import ContextVar, copy_context
from functools import partial
from itertools import islice, pairwise
from threading import Event, Thread
from typing import Any, TypeVar

import numpy as np
from joblib import Parallel, cpu_count, delayed
from joblib.parallel import get_active_backend

from emp_core import progress
from emp_core.errors import InputError

Result = TypeVar("Result")

CHUNK_SECONDS = 0.1  # short enough to stop promptly, long enough to hide the cost of a task
_WORTH_SHARING_SECONDS = 0.01
_POLL_SECONDS = 0.05
_LARGE_FOR_NUMPY = 500_000
_LARGE_CELLS = 20_000  # from which a kernel's work hides the cost of a thread

_cores: ContextVar[int | None] = ContextVar("cores", default=None)  # that one task may use; None for all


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


@contextmanager
def _on_cores(count: int) -> Iterator[None]:
    token = _cores.set(count)
    try:
        yield
    finally:
        _cores.reset(token)


def _start(work: Callable[[], Result]) -> Future[Result]:
    """On a thread that Python waits for at its exit. One that ran on inside a library could crash it."""
    future: Future[Result] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    Thread(target=copy_context().run, args=(run,), daemon=False).start()
    return future


def _on_threads(
    works: Iterable[Callable[[], Result]], workers: int, report: Callable[[int], None]
) -> Iterator[Result]:
    """The results in order. `report` hears how many are done, many times a second, and may raise."""
    waiting, running, done = iter(works), set[Future[Result]](), 0
    started: deque[Future[Result]] = deque()
    while True:
        for work in islice(waiting, workers - len(running)):
            started.append(_start(work))
            running.add(started[-1])
        while started and started[0] not in running:
            yield started.popleft().result()
        if not started:
            return
        ended, running = wait(running, _POLL_SECONDS, FIRST_COMPLETED)
        for future in ended:
            future.result()  # an error should not wait for its turn
        done += len(ended)
        report(done)


def run(
    task: Callable[..., Result],
    arguments: Iterable[tuple[Any, ...]],
    count: int,
    n_jobs: int | None,
    text: str,
) -> Iterator[Result]:
    """`task(*each)` for `count` tuples of arguments, in order. Tasks get the cores that are left over."""
    workers, listener = count_workers(n_jobs), progress.current()
    if count <= 1 or workers == 1:
        cores = workers if shares_memory() else 1
        for done, each in enumerate(arguments):
            with progress.stage(done / count, (done + 1) / count, text), _on_cores(cores):
                result = task(*each)
            yield result
    elif shares_memory():
        abandoned = Event()

        def heed(fraction: float, text: str) -> None:
            if abandoned.is_set():
                raise progress.Stopped

        def work(each: tuple[Any, ...]) -> Result:
            with progress.watch(heed):
                return _apply(task, each, max(1, workers // count))

        try:
            works = (partial(work, each) for each in arguments)
            yield from _on_threads(works, workers, lambda done: listener(done / count, text))
        finally:
            abandoned.set()
    else:
        yield from _on_processes(task, arguments, n_jobs, lambda done: listener(done / count, text))


def _on_processes(
    task: Callable[..., Result],
    arguments: Iterable[tuple[Any, ...]],
    n_jobs: int | None,
    report: Callable[[int], None],
) -> Iterator[Result]:
    streams = get_active_backend(prefer="threads")[0].supports_return_generator
    pool = Parallel(n_jobs=n_jobs, return_as="generator" if streams else "list", batch_size=1)
    # Arguments travel as one tuple. Dask would scatter large ones, and those are lost with their worker.
    results = pool(delayed(_apply)(task, each, 1) for each in arguments)
    try:
        for done, result in enumerate(results, 1):
            report(done)
            yield result
    except (progress.Stopped, GeneratorExit):
        if streams:
            with suppress(progress.Stopped):  # joblib then cancels the waiting tasks without a warning
                results.throw(progress.Stopped())
        raise


def _apply(task: Callable[..., Result], each: tuple[Any, ...], cores: int) -> Result:
    with _on_cores(cores):
        return task(*each)


def cores_for(size: float) -> int:
    """Among how many threads to share one kernel's work on `size` cells."""
    return 1 if size < _LARGE_CELLS else _cores.get() or cpu_count()


def kernels(calls: Sequence[Callable[[np.ndarray], Result]], size: float) -> list[Result]:
    """Call kernels, which cannot report, in such a way that Stop and Ctrl-C still end them.

    Each gets an array `stop`, and must return soon, with anything, once `stop[0]` is set. On work of a
    large `size` they run on other threads, while this one listens.
    """
    stop = np.zeros(1, np.int8)
    if size < _LARGE_CELLS:
        return [call(stop) for call in calls]
    try:
        works = (partial(call, stop) for call in calls)
        return list(_on_threads(works, cores_for(size), lambda done: progress.report(done / len(calls))))
    finally:
        stop[0] = 1


def stoppable(kernel: Callable[..., Result], *arguments: Any, size: float) -> Result:
    """`kernel(*arguments, stop)`, called by `kernels`."""
    return kernels([partial(kernel, *arguments)], size)[0]


def aside(call: Callable[[], Result], size: float) -> Result:
    """A call into a library that frees the GIL, but cannot be stopped.

    On a large `size` it runs on another thread. Stop and Ctrl-C then leave it behind, to end by itself.
    """
    if size < _LARGE_FOR_NUMPY:
        return call()
    [result] = _on_threads([call], 1, lambda done: progress.pulse())
    return result
