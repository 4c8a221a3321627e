from itertools import product

import networkx as nx
import numpy as np
import pytest

import emp_core as emp
from emp_core.topology import signed
from tests.references import AWKWARD_GRAPHS, below, gudhi_bars, random_complex, random_graph, renumbered


def signed_barcode(module, degree):
    return signed.signed_barcode(module.module(degree), module.signs)


def summed(bars, p, q, signs=1):
    inside = (bars.births * signs <= p * signs).all(axis=1) & (q * signs < bars.deaths * signs).all(axis=1)
    return bars.weights[inside].sum()


def comparable_pairs(values):
    points = np.array(list(product(values, values)), float)
    return [(p, q) for p, q in product(points, points) if (p <= q).all()]


def test_two_components_that_merge_at_their_join_need_a_negative_bar():
    module = emp.Bifiltration.from_simplices([[0], [1], [0, 1]], [[0, 1], [1, 0], [1, 1]])
    births, deaths, weights = signed_barcode(module, 0)
    assert births.tolist() == [[0, 1], [1, 0], [1, 1]]
    assert np.isinf(deaths).all()
    assert weights.tolist() == [1, 1, -1]


@pytest.mark.parametrize("seed", range(12))
def test_rectangles_add_up_to_gudhis_ranks(seed):
    grades = random_complex(seed, top=4)
    module = emp.Bifiltration.from_simplices(grades, list(grades.values()))
    for degree in (0, 1):
        bars = signed_barcode(module, degree)
        for p, q in comparable_pairs(range(5)):
            times = dict.fromkeys(below(grades, q), 1.0) | dict.fromkeys(below(grades, p), 0.0)
            assert summed(bars, p, q) == gudhi_bars(times, degree).count((0.0, np.inf))


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("functions", [("node:a", "edge:c"), ("edge:c:desc", "edge:d"), ("node:a", "node:b")])
def test_rectangles_add_up_to_rank_whatever_the_numbering(seed, functions):
    graph, random = random_graph(seed, 30, 12), np.random.default_rng(seed)
    module, other = (emp.bifiltration(each, *functions) for each in (graph, renumbered(graph, seed)))
    for degree in (0, 1):
        bars = signed_barcode(module, degree)
        assert all(map(np.array_equal, bars, signed_barcode(other, degree)))
        assert bars.weights.all()
        assert len(np.unique(np.hstack(bars[:2]), axis=0)) == len(bars.weights)
        for points in random.integers(0, 13, (40, 2, 2)):
            p, q = np.sort(points * module.signs, axis=0) * module.signs
            assert summed(bars, p, q, module.signs) == module.rank(p, q, degree)


@pytest.mark.parametrize("name", AWKWARD_GRAPHS)
def test_endless_rectangles_count_the_last_betti_number(name):
    module = emp.bifiltration(AWKWARD_GRAPHS[name], "degree", "forman_ricci")
    for degree in (0, 1):
        bars = signed_barcode(module, degree)
        assert bars.births.shape == bars.deaths.shape == (len(bars.weights), 2)
        assert bars.weights[np.isinf(bars.deaths).all(axis=1)].sum() == module.betti([99], [99], degree)


def test_too_many_rectangles_are_refused(monkeypatch):
    monkeypatch.setattr(signed, "MOST_RECTANGLES", 3)
    with pytest.raises(emp.InputError, match="more than 3 rectangles"):
        signed_barcode(emp.bifiltration(nx.karate_club_graph(), "closeness", "edge:weight"), 0)
