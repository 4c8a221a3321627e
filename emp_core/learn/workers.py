"""Tasks over a whole collection, on threads or on a cluster's workers."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from joblib import parallel_config
from sklearn import config_context

from emp_core import parallel
from emp_core.data.dataset import Dataset
from emp_core.functions import values
from emp_core.functions.registry import Function, Named, parse
from emp_core.learn import process

Result = TypeVar("Result")
Task = tuple[
    Iterable[Named], tuple[Any, ...]
]  # the functions that it reads, and its arguments after the data


@dataclass(frozen=True)
class _Call:
    """One opaque object, since Dask would walk through every item of a list or a dict."""

    work: Callable[..., Any]
    data: Dataset
    known: list[tuple[Function, list[values.Computed]]]
    arguments: tuple[Any, ...]

    def run(self) -> Any:
        for function, entries in self.known:
            values.remember(self.data, function, entries)
        # Sequential, or a worker would send its chunks back to the cluster.
        with parallel_config(backend="sequential"), config_context(transform_output="default"):
            return self.work(self.data, *self.arguments)


def chunks_of(seconds: np.ndarray, n_jobs: int | None) -> list[slice]:
    """Short chunks for threads. A cluster gets few, since the whole collection travels with each."""
    if parallel.shares_memory():
        return parallel.split(seconds, n_jobs)
    count = min(len(seconds), 2 * parallel.count_workers(n_jobs))
    return [slice(len(seconds) * i // count, len(seconds) * (i + 1) // count) for i in range(count)]


def run_tasks(
    work: Callable[..., Result], data: Dataset, tasks: Sequence[Task], n_jobs: int | None, text: str
) -> Iterator[Result]:
    """`work(data, *arguments)` for each task, in order. A cluster is sent the functions' values too."""
    is_remote = not parallel.shares_memory()

    def known(names: Iterable[Named]) -> list[tuple[Function, list[values.Computed]]]:
        functions = {function.digest: function for function in (parse(name, data) for name in names)}
        return [(each, values.computed(data, each)) for each in functions.values() if not each.stored]

    calls = [(_Call(work, data, known(names) if is_remote else [], arguments),) for names, arguments in tasks]
    with process.prepared():
        yield from parallel.run(_Call.run, calls, len(calls), n_jobs, text)
