"""Inputs large enough for threads, radix sorts and growing pools, and stopping their kernels."""

import threading

import networkx as nx
import numpy as np
import pytest

import emp_core as emp
from benchmarks.families import WEIGHTS, correlations, noise_image
from emp_core import parallel, progress
from emp_core.functions.ties import distinct, merge_ties


@pytest.mark.parametrize("kind", [emp.EMP, emp.GRIL])
@pytest.mark.parametrize(
    ("data", "functions"),
    [(correlations(220, signal=0), WEIGHTS), (noise_image(80), ("node:red", "node:blue"))],
)
def test_threads_share_one_large_input_and_change_nothing(kind, data, functions):
    alone, shared = (kind(functions, n_jobs=n_jobs).fit_transform(data) for n_jobs in (1, 3))
    assert alone.any()
    assert np.array_equal(alone, shared)


@pytest.mark.parametrize("ell", [1, 2, 3])
def test_gril_on_a_large_block_is_where_the_rank_over_the_worm_falls(ell):
    data = correlations(120, signal=0)
    module = emp.Grid.fit(data, WEIGHTS, 400).unit_bifiltration(data[0])
    for center in [(0.3, 0.2), (0.6, 0.12), (0.9, 0.08)]:
        widths = module.gril([center], ranks=20, ell=ell)[0]
        assert widths[0] > 0
        for width in widths[widths > 0]:
            inside, outside = (module.generalized_rank(center, width + gap, ell=ell) for gap in (-1e-7, 1e-7))
            assert min(inside, 20) == np.count_nonzero(widths > width - 1e-7)
            assert outside == np.count_nonzero(widths > width + 1e-7)


def test_a_thousand_regions_are_accepted():
    betti = emp.EMP(WEIGHTS, resolution=5, flatten=False).fit_transform(correlations(1000, signal=1))[0]
    assert betti[:, -1, -1].tolist() == [1, 0]


@pytest.mark.parametrize("error", [progress.Stopped, KeyboardInterrupt])
def test_a_listener_ends_a_running_kernel(error):
    ended = threading.Event()

    def kernel(stop):
        while not stop[0]:
            ended.wait(0.001)
        ended.set()

    def listener(fraction, text):
        raise error

    with progress.watch(listener), pytest.raises(error):
        parallel.stoppable(kernel, size=10**6)
    assert ended.wait(60)


def test_kernels_that_are_stopped_from_the_start_return_safely(monkeypatch):
    monkeypatch.setattr(
        parallel, "kernels", lambda calls, size: [call(np.ones(1, np.int8)) for call in calls]
    )
    module = emp.bifiltration(correlations(40)[0], *WEIGHTS)
    assert not module.betti([99], [0.2], degree=0).any()
    assert not module.gril([[99, 0.2]], ell=3).any()


def test_many_values_merge_as_few_do():
    random = np.random.default_rng(0)
    values = random.random(150_000)
    values[:5000] = values[-5000:] * (1 + 1e-13)
    kept = distinct(np.sort(values), 1e-9)
    assert np.array_equal(merge_ties(values, 1e-9), kept[np.searchsorted(kept, values)])


def test_a_bifiltration_goes_to_gudhi_and_back():
    module = emp.bifiltration(nx.karate_club_graph(), "degree", "forman_ricci")
    first, second = module.to_gudhi()
    assert (first.filtration([0, 1]), second.num_simplices()) == (16, 34 + 78 + 45)
    back = emp.Bifiltration.from_gudhi(first, second)
    assert sorted(zip(back.simplices, back.grades.tolist(), strict=True)) == sorted(
        zip(module.simplices, module.grades.tolist(), strict=True)
    )
    second.insert([99])
    with pytest.raises(emp.InputError, match="the same simplices"):
        emp.Bifiltration.from_gudhi(first, second)
    with pytest.raises(emp.InputError, match="two parameters"):
        emp.Bifiltration.from_multipers(first)
