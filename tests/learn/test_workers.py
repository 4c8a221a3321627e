import warnings

import networkx as nx
from threadpoolctl import threadpool_info

import emp_core as emp
from emp_core.learn.workers import run_tasks


def test_tasks_leave_the_warning_filters_alone_and_pass_on_real_warnings():
    def work(data):
        warnings.resetwarnings()
        warnings.warn("`sklearn.utils.parallel.delayed` should be used with Parallel", stacklevel=1)
        warnings.warn("something else", stacklevel=1)

    shown = []
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *details: shown.append(str(message))
        before = list(warnings.filters)
        list(run_tasks(work, emp.Dataset.from_networkx([nx.path_graph(2)]), [((), ())], 1, ""))
        assert warnings.filters == before
    assert shown == ["something else"]


def test_overlapping_jobs_leave_the_process_as_it_was():
    data, show = emp.Dataset.from_networkx([nx.path_graph(2)]), warnings.showwarning

    def blas_threads(data=None):
        return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}

    before = blas_threads()
    first, second = (run_tasks(blas_threads, data, [((), ())] * 2, 1, "") for _ in range(2))
    assert [next(first), next(second), *first, *second] == [{1}] * 4
    assert (blas_threads(), warnings.showwarning) == (before, show)
