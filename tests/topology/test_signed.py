from itertools import product

import networkx as nx
import numpy as np
import pytest

import emp_core as emp
from emp_core.topology import signed
from tests.references import AWKWARD_GRAPHS, below, gudhi_bars, random_complex, random_graph, renumbered


def summed(bars, p, q, signs=1):
    inside = (bars.births * signs <= p * signs).all(axis=1) & (q * signs < bars.deaths * signs).all(axis=1)
    return bars.weights[inside].sum()


def comparable_pairs(values):
    points = np.array(list(product(values, values)), float)
    return [(p, q) for p, q in product(points, points) if (p <= q).all()]


def test_two_components_that_merge_at_their_join_need_a_negative_bar():
    module = emp.Bifiltration.from_simplices([[0], [1], [0, 1]], [[0, 1], [1, 0], [1, 1]])
    births, deaths, weights = module.signed_barcode(0)
    assert births.tolist() == [[0, 1], [1, 0], [1, 1]]
    assert np.isinf(deaths).all()
    assert weights.tolist() == [1, 1, -1]


@pytest.mark.parametrize("seed", range(12))
def test_rectangles_add_up_to_gudhis_ranks(seed):
    grades = random_complex(seed, top=4)
    module = emp.Bifiltration.from_simplices(grades, list(grades.values()))
    for degree in (0, 1):
        bars = module.signed_barcode(degree)
        for p, q in comparable_pairs(range(5)):
            times = dict.fromkeys(below(grades, q), 1.0) | dict.fromkeys(below(grades, p), 0.0)
            assert summed(bars, p, q) == gudhi_bars(times, degree).count((0.0, np.inf))


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("functions", [("node:a", "edge:c"), ("edge:c:desc", "edge:d"), ("node:a", "node:b")])
def test_rectangles_add_up_to_rank_whatever_the_numbering(seed, functions):
    graph, random = random_graph(seed, 30, 12), np.random.default_rng(seed)
    module, other = (emp.bifiltration(each, *functions) for each in (graph, renumbered(graph, seed)))
    for degree in (0, 1):
        bars = module.signed_barcode(degree)
        assert all(map(np.array_equal, bars, other.signed_barcode(degree)))
        assert bars.weights.all()
        assert len(np.unique(np.hstack(bars[:2]), axis=0)) == len(bars.weights)
        for points in random.integers(0, 13, (40, 2, 2)):
            p, q = np.sort(points * module.signs, axis=0) * module.signs
            assert summed(bars, p, q, module.signs) == module.rank(p, q, degree)


@pytest.mark.parametrize("name", AWKWARD_GRAPHS)
def test_endless_rectangles_count_the_last_betti_number(name):
    module = emp.bifiltration(AWKWARD_GRAPHS[name], "degree", "forman_ricci")
    for degree in (0, 1):
        bars = module.signed_barcode(degree)
        assert bars.births.shape == bars.deaths.shape == (len(bars.weights), 2)
        assert bars.weights[np.isinf(bars.deaths).all(axis=1)].sum() == module.betti([99], [99], degree)


@pytest.mark.parametrize("seed", range(5))
def test_the_quick_way_for_small_complexes_gives_the_same(seed):
    module = emp.bifiltration(random_graph(seed, 25, 30), "node:a:desc", "edge:c")
    for degree in (0, 1):
        in_steps = signed.signed_barcode(module.module(degree), module.signs)
        assert all(map(np.array_equal, module.signed_barcode(degree), in_steps))


@pytest.mark.parametrize(
    ("limit", "cause"), [("MOST_RECTANGLES", "more than 3"), ("MOST_STEPS", "many steps")]
)
def test_too_large_a_barcode_is_refused(monkeypatch, limit, cause):
    monkeypatch.setattr(signed, limit, 3)
    module = emp.bifiltration(nx.karate_club_graph(), "closeness", "edge:weight")
    with pytest.raises(emp.InputError, match=cause):
        signed.signed_barcode(module.module(0), module.signs)
