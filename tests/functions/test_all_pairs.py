"""Functions of all pairs, which are stored and graded sparingly, against the plain way."""

import networkx as nx
import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

import emp_core as emp
from emp_core import progress
from emp_core.functions.ties import distinct, merge_ties


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(progress, "_STEPS_PER_BLOCK", 5000)


@pytest.mark.parametrize(
    "values",
    [
        np.random.default_rng(0).random(2000),
        np.random.default_rng(1).random(2000).round(3) - 0.5,
        np.arange(500) * 9e-5,  # one chain, which is cut everywhere
        np.array([-0.0, 5e-5, 0.0, 1.0]),
        np.empty(0),
    ],
)
def test_each_value_becomes_the_last_of_its_run(values):
    kept = distinct(np.sort(values), 1e-4)
    assert np.array_equal(merge_ties(values, 1e-4), kept[np.searchsorted(kept, values)])


def test_rips_in_blocks_of_rows_is_the_matrix_of_distances():
    points = np.random.default_rng(0).random((90, 3))
    [cloud] = emp.Dataset.from_points([points])
    assert np.allclose(emp.function_values(cloud, "rips"), squareform(pdist(points)), rtol=0, atol=1e-8)


@pytest.mark.parametrize(
    ("data", "functions", "thresholds"),
    [
        (
            emp.Dataset.from_points([np.random.default_rng(n).random((n, 2)) for n in (40, 1, 2, 25)]),
            ("codensity", "rips"),
            [[0.15, 0.2, 0.9], [0.1, 0.2, 0.3]],
        ),
        (
            emp.Dataset.from_networkx([nx.cycle_graph(12), nx.gnm_random_graph(30, 28, seed=1)]),
            ("degree", "power"),
            [[1, 2, 9], [0, 1, 2, 3]],
        ),
    ],
)
def test_pairs_past_the_grid_are_left_out_and_change_nothing(data, functions, thresholds):
    model = emp.EMP(functions, thresholds=thresholds, flatten=False)
    for graph, surfaces in zip(data, model.fit_transform(data), strict=True):
        whole = emp.bifiltration(graph, *functions)
        assert np.array_equal(surfaces, [whole.betti(*thresholds, degree) for degree in (0, 1)])
        entering = np.count_nonzero(whole.edge_grades[:, 1] <= thresholds[1][-1])
        assert len(model.grid_.bifiltration(graph).edges) == entering
