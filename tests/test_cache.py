import gc
import threading
import tracemalloc
import weakref
from concurrent.futures import ThreadPoolExecutor

import networkx as nx
import numpy as np
import pytest

import emp_core as emp
from emp_core import cache, plots, progress
from emp_core.cache import MISSING, Cache, Holder, used_by
from emp_core.functions.adjacency import adjacency
from emp_core.functions.values import collection_values
from emp_core.sizes import bytes_of

MB = 2**20


def megabytes(count=1):
    return np.ones(count * MB, np.uint8)


def allocated_by(work):
    """The result, and the bytes that stay allocated for it."""
    gc.collect()
    tracemalloc.start()
    try:
        result = work()
        gc.collect()
        return result, tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()


def grown_view():
    view = plots.View.of(nx.gnm_random_graph(2000, 9000, seed=0), "degree", "jaccard")
    view.module.bigraded_betti(1)
    cache.results.clear()
    return view


@pytest.mark.parametrize(
    "make",
    [
        lambda: {f"name {i}": [i + 0.5, (str(i), None)] for i in range(3000)},
        lambda: megabytes()[:10],
        lambda: np.array([f"text {i}" for i in range(9000)], object),
        lambda: adjacency(50_000, np.arange(50_000, dtype=np.int32).reshape(-1, 2)),
        lambda: emp.Dataset.from_networkx([nx.cycle_graph(f"n{j}" for j in range(300)) for _ in range(20)]),
        grown_view,
    ],
    ids=["containers", "view", "text", "kernel", "collection", "bifiltration"],
)
def test_sizes_are_what_is_allocated(make):
    make()  # loads the kernels
    value, allocated = allocated_by(make)
    assert bytes_of(value) == pytest.approx(allocated, rel=0.1)


def test_the_values_of_many_small_graphs_are_counted_with_their_overhead():
    data = emp.Dataset.from_networkx([nx.gnm_random_graph(9, 14, seed=seed) for seed in range(500)])
    collection_values(data, "degree")
    cache.results.clear()
    before = cache.results.nbytes
    _, allocated = allocated_by(lambda: len(collection_values(data, "degree")))
    assert cache.results.nbytes - before == pytest.approx(allocated, rel=0.2)


def test_a_shared_array_counts_once_and_until_its_last_user_goes():
    results, shared = Cache(3.5 * MB), megabytes(2)
    results.put("a", [shared])
    results.put("b", {"part": shared[:5]})
    assert results.nbytes == pytest.approx(2 * MB, rel=0.01)
    results.put("c", megabytes(2))
    assert [key in results for key in "abc"] == [False, False, True]


def test_a_result_that_grows_pushes_out_the_oldest():
    results = Cache(3.5 * MB)
    results.put("old", megabytes())
    results.put("growing", [])
    assert results.nbytes < 1.1 * MB
    results.get("growing").append(megabytes(3))
    assert results.nbytes == pytest.approx(3 * MB, rel=0.01)
    assert "old" not in results


def test_a_collection_that_grows_is_measured_again():
    results, data = Cache(), emp.Dataset.from_networkx([nx.complete_graph(100)] * 5)
    results.put("data", data)
    before = results.nbytes
    assert results.get("data").edge_index.nbytes == pytest.approx(results.nbytes - before, rel=0.05)


def test_a_result_past_the_budget_pushes_out_nothing():
    results = Cache(2 * MB)
    results.put("small", 1)
    results.put("huge", megabytes(3))
    assert (results.get("small"), results.get("huge")) == (1, MISSING)


def test_what_a_page_uses_stays_until_a_run_ends_without_it():
    results, page = Cache(MB), Holder()
    with used_by(page):
        for key in "ab":
            results.put(key, megabytes(2))
    results.renew(page)
    for key in range(20):
        results.put(key, np.ones(MB // 80))
    assert all(key in results for key in ("a", "b", 19))
    assert results.nbytes < 4.3 * MB
    with used_by(page):
        results.get("b")
    results.renew(page)
    assert [key in results for key in "ab"] == [False, True]


def test_a_page_that_leaves_frees_all_but_what_others_hold():
    results, leaving, staying = Cache(), Holder(), Holder()
    with used_by(staying):
        results.put("both", megabytes())
    with used_by(leaving):
        results.get("both")
        own = weakref.ref(results.put("own", megabytes()))
    with used_by(leaving, hold=False):
        results.put_many(["a job's"], [megabytes()])
    results.close(leaving)
    assert "own" in results
    results.forget(leaving)
    assert own() is None
    assert results.nbytes == results.held_bytes == pytest.approx(MB, rel=0.01)
    results.close(staying)
    results.clear()
    assert results.nbytes == results.held_bytes == 0


def test_threads_that_want_one_result_compute_it_once():
    results, calls, everyone = Cache(), [], threading.Barrier(4)

    def ask(_):
        everyone.wait()
        return results.remember("key", lambda: calls.append(1) or megabytes())

    with ThreadPoolExecutor(4) as pool:
        assert len(set(map(id, pool.map(ask, range(4))))) == len(calls) == 1


def test_stopped_work_leaves_the_key_free():
    def stopped():
        raise progress.Stopped

    results = Cache()
    with pytest.raises(progress.Stopped):
        results.remember("key", stopped)
    assert results.remember("key", lambda: 5) == 5


def test_names_that_many_graphs_slice_from_one_array_count_once():
    names = np.array([f"name {number}" for number in range(2_000)], object)
    no_edges = np.empty((0, 2), np.int32)
    graphs = [emp.Graph(range(10), no_edges, {"label": part}) for part in np.split(names, 200)]
    assert bytes_of(names) < bytes_of(graphs) < 5 * bytes_of(names)
