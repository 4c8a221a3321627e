import json
from itertools import product
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

import emp_core as emp
from emp_core import limits
from emp_core.analysis.survivors import survivors, worm_regions
from emp_core.topology.gril.worms import outline
from tests.references import clique_grades, limit_to_colimit_rank, random_complex, random_graph, worm_points

CASES = json.loads(Path(__file__).with_name("gril_cases.json").read_text())
WORMS = [("band", 1), ("band", 2), ("squares", 2), ("band", 3)]


def from_grades(grades):
    return emp.Bifiltration.from_simplices(grades, list(grades.values()))


@pytest.mark.parametrize("case", CASES)
def test_reference_cases(case):
    module = emp.Bifiltration.from_simplices(case["simplices"], case["grades"])
    for key, expected in case["exact"].items():
        worm, ell = key.split(",")
        np.testing.assert_allclose(
            module.gril(case["centers"], case["degree"], 3, int(ell), worm), expected, atol=1e-9
        )


@pytest.mark.parametrize(("worm", "ell"), WORMS)
@pytest.mark.parametrize("degree", [0, 1])
def test_ranks_and_landscapes_equal_the_literal_limit_to_colimit_rank(worm, ell, degree):
    positive = 0
    for seed in range(40):
        # Even coordinates keep the lattice fine enough to follow the band's slanted sides.
        grades = {simplex: (2 * x, 2 * y) for simplex, (x, y) in random_complex(seed, top=6).items()}
        module, center = from_grades(grades), tuple(2 * np.random.default_rng(seed).integers(3, 7, 2))
        widths = module.gril([center], degree, 25, ell, worm)[0]
        for width in (0, 1, 2):
            expected = limit_to_colimit_rank(grades, worm_points(center, width, ell, worm), degree)
            assert module.generalized_rank(center, width, degree, ell, worm) == expected
            assert np.sum(widths > width) <= expected <= np.sum(widths >= width)
            positive += width > 0 and expected > 0
    assert positive > 5


@pytest.mark.parametrize(("worm", "ell"), [*WORMS, ("band", 5)])
@pytest.mark.parametrize("degree", [0, 1])
def test_each_value_is_where_the_number_of_surviving_classes_falls(worm, ell, degree):
    """`survivors` works on the complex itself, and `gril` on its minimal presentation."""
    for seed in range(10):
        random = np.random.default_rng(seed)
        module = from_grades(random_complex(seed, 12, whole=seed % 2))
        centers = random.uniform(3, 9, (3, 2)).round(0 if seed % 2 else 9)
        for center, widths in zip(centers, module.gril(centers, degree, 4, ell, worm), strict=True):
            for k, width in enumerate(widths, 1):
                assert len(survivors(module, center, width + 1e-7, degree, ell, worm)) < k
                assert width == 0 or len(survivors(module, center, width - 1e-7, degree, ell, worm)) >= k


def test_blocks_of_many_tied_cycles():
    graph, random = nx.gnp_random_graph(60, 0.2, seed=0), np.random.default_rng(0)
    for key in "cd":
        nx.set_edge_attributes(graph, {edge: random.random() for edge in graph.edges}, key)
    module, centers = emp.bifiltration(graph, "edge:c", "edge:d"), random.uniform(0.6, 1, (6, 2))
    assert len(module.bigraded_betti().generators) > 200
    for center, widths in zip(centers, module.gril(centers, ranks=200), strict=True):
        for width in (0.01, 0.05, 0.1):
            assert np.sum(widths > width) == len(survivors(module, center, width))


@pytest.mark.parametrize("degree", [0, 1])
def test_removing_dominated_edges_changes_no_value(degree):
    names, centers = ("node:a", "edge:c"), list(product(range(7), repeat=2))
    for seed in range(20):
        graph = random_graph(seed, 16)
        lowest = min((c for _, _, c in graph.edges(data="c")), default=0)
        expected = from_grades(clique_grades(graph, names, lowest)).gril(centers, degree)
        np.testing.assert_array_equal(emp.bifiltration(graph, *names).gril(centers, degree), expected)


def test_worms_tell_apart_modules_with_equal_ranks():
    apart = {(0,): (0, 4), (1,): (4, 0)}
    joined = apart | {(2,): (4, 4), (0, 1): (4, 4)}
    assert [from_grades(each).gril([[7, 7]], 0, 1)[0, 0] for each in (apart, joined)] == [1.5, 3]


def test_the_band_is_one_lipschitz_in_the_grades():
    centers = np.random.default_rng(0).uniform(2, 9, (30, 2))
    for seed, degree, ell in product(range(8), (0, 1), (1, 2, 3)):
        grades, random = random_complex(seed), np.random.default_rng(seed)
        noisy = {s: grade + random.uniform(-0.3, 0.3, 2) for s, grade in grades.items()}
        noisy = {s: np.max([noisy[face] for face in noisy if set(face) <= set(s)], axis=0) for s in noisy}
        change = from_grades(grades).gril(centers, degree, 3, ell) - from_grades(noisy).gril(
            centers, degree, 3, ell
        )
        assert np.abs(change).max() <= 0.3


@pytest.mark.parametrize(("worm", "ell"), WORMS)
@pytest.mark.parametrize("degree", [0, 1])
def test_gradient_equals_finite_differences(worm, ell, degree):
    moved = 0
    for seed in range(10):
        random = np.random.default_rng(seed)
        grades = {
            s: np.add(g, len(s) * 0.02 + random.uniform(0, 0.02, 2))
            for s, g in random_complex(seed, whole=False).items()
        }
        module, centers = from_grades(grades), random.uniform(3, 9, (12, 2))
        gradient = module.gril_gradient(centers, degree, 3, ell, worm)
        step, weights = random.normal(size=module.grades.shape), random.normal(size=(12, 3))
        shifted = emp.Bifiltration.from_simplices(module.simplices, module.grades + 1e-7 * step)
        change = (shifted.gril(centers, degree, 3, ell, worm) - gradient.values) / 1e-7
        assert np.sum(gradient.pull_back(weights, len(step)) * step) == pytest.approx(
            np.sum(weights * change), abs=1e-5
        )
        moved += np.count_nonzero(change)
    assert moved > 30


def test_gradient_of_a_clique_complex_goes_to_the_nodes_that_set_the_grades():
    random = np.random.default_rng(0)
    graph, centers = nx.gnp_random_graph(14, 0.45, seed=2), random.uniform(0.5, 1.1, (40, 2)) * [1, -1]
    values, step = random.random((14, 2)) * [1, -1], random.normal(size=(14, 2))

    def module(table):
        nx.set_node_attributes(graph, {v: {"a": a, "b": b} for v, (a, b) in enumerate(table)})
        return emp.bifiltration(graph, "node:a", "node:b:desc")

    for degree in (0, 1):
        gradient = module(values).gril_gradient(centers, degree)
        change = (module(values + 1e-7 * step).gril(centers, degree) - gradient.values) / 1e-7
        assert change.any()
        np.testing.assert_allclose(
            (gradient.slopes * step[gradient.cells, [0, 1]]).sum(axis=2), change, atol=1e-5
        )


def test_the_stopping_simplex_is_the_one_that_matters_among_ties():
    hollow = dict.fromkeys([(0,), (1,), (2,), (0, 1), (0, 2), (1, 2)], (0, 0))
    module = from_grades(hollow | {(3,): (11, 11), (0, 1, 2): (11, 11), (4,): (11, 11)})
    gradient = module.gril_gradient([[10, 10]], ranks=2)
    assert gradient.values.tolist() == [[1, 0]]
    assert [[module.names[v] for v in gradient.stoppers[0, 0]], gradient.stoppers[0, 1].tolist()] == [
        [0, 1, 2],
        [-1] * 3,
    ]
    assert [len(part.triangles) for part in worm_regions(module, (10, 10), 1)] == [0, 0, 0, 1]


@pytest.mark.parametrize(
    ("worm", "ell", "area"), [("band", 1, 4), ("band", 2, 12), ("squares", 2, 10), ("band", 3, 20)]
)
def test_outline_has_the_area_of_its_squares(worm, ell, area):
    x, y = outline((3, 4), 1, ell, worm).T
    assert (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2 == area


@pytest.mark.parametrize(
    "settings",
    [
        {"ell": 0},
        {"ell": 3, "worm": "squares"},
        {"worm": "x"},
        {"ranks": 0},
        {"degree": 3},
        {"centers": [1, 2]},
    ],
)
def test_bad_settings_are_refused(settings):
    with pytest.raises(emp.InputError, match=next(iter(settings))):
        from_grades({(0,): (0, 0)}).gril(**{"centers": [[1, 1]], **settings})


@pytest.mark.parametrize("ell", [2, 3])
def test_running_out_of_memory_is_a_refusal_and_not_a_wrong_value(ell, monkeypatch):
    module = emp.bifiltration(nx.karate_club_graph(), "degree", "forman_ricci")
    assert module.betti([17], [0]).all()
    monkeypatch.setattr(limits, "GRIL_BYTES", 32)
    with pytest.raises(emp.InputError, match="Leave the triangles out"):
        module.gril([[17, 0]], ell=ell)
    with pytest.raises(emp.InputError, match="Leave the triangles out"):
        module.generalized_rank([20, 9], 1, ell=ell)
