import warnings

import networkx as nx
from threadpoolctl import threadpool_info

import emp_core as emp
from emp_core import progress
from emp_core.learn.workers import run_tasks
from tests.learn.collections import rings


def test_a_run_leaves_the_processs_warnings_alone_while_it_lasts():
    data, seen = rings(2), []
    emp.evaluate(data, folds=2, trees=2, n_jobs=1)  # imports add filters of their own
    before = (warnings.filters, warnings.showwarning)
    with progress.watch(
        lambda *_: seen.append(warnings.filters is before[0] and warnings.showwarning is before[1])
    ):
        emp.evaluate(data, folds=2, trees=2, n_jobs=1)
    assert set(seen) == {True}


def test_overlapping_jobs_leave_the_process_as_it_was():
    data = emp.Dataset.from_networkx([nx.path_graph(2)])

    def blas_threads(data=None):
        return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}

    before = blas_threads()
    first, second = (run_tasks(blas_threads, data, [((), ())] * 2, 1, "") for _ in range(2))
    assert [next(first), next(second), *first, *second] == [{1}] * 4
    assert blas_threads() == before
