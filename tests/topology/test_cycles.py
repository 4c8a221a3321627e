from itertools import combinations

import networkx as nx
import numpy as np
import pytest

import emp_core as emp
from emp_core.analysis.survivors import survivors, worm_regions
from emp_core.data.readers.images import image_graph
from emp_core.topology.cycles import components, cycle_basis, representative
from tests.references import random_complex, random_graph, rank


def modules():
    for seed in range(15):
        yield emp.bifiltration(random_graph(seed, 18), "node:a", "edge:c")
        grades = random_complex(seed, 10, top=6)
        yield emp.Bifiltration.from_simplices(grades, list(grades.values()))


def vector(rows):
    return sum(1 << int(row) for row in rows)


def independent(module, cycles, part):
    """How many of the cycles are independent modulo the triangles of a subcomplex that holds them."""
    row = {tuple(edge): i for i, edge in enumerate(module.edges.tolist())}
    for cycle in cycles:
        assert set(cycle) <= set(part.edges)
        assert not (np.bincount(module.edges[cycle].ravel()) % 2).any()
    boundaries = [vector(row[side] for side in combinations(t, 2)) for t in part.triangles.tolist()]
    return rank(boundaries + [vector(cycle) for cycle in cycles]) - rank(boundaries)


@pytest.mark.parametrize("point", [(3, 2), (4, 4), (6, 3)])
def test_cycles_form_a_basis_and_components_are_networkx_s(point):
    for module in modules():
        part, cycles = module.subcomplex(*point), cycle_basis(module, *point)
        assert independent(module, cycles, part) == len(cycles) == module.betti(point[:1], point[1:])[0, 0]
        graph = nx.empty_graph(part.vertices.tolist())
        graph.add_edges_from(module.edges[part.edges].tolist())
        labels = components(module, *point)
        found = [np.flatnonzero(labels == label).tolist() for label in range(labels.max() + 1)]
        assert sorted(found) == sorted(map(sorted, nx.connected_components(graph)))
        assert list(map(len, found)) == sorted(map(len, found), reverse=True)


def test_a_small_basis_is_the_shortest():
    graph = nx.gnm_random_graph(25, 40, seed=3)
    module = emp.bifiltration(graph, "degree", "degree", cliques=False)
    assert [len(cycle) for cycle in cycle_basis(module, 99, 99)] == sorted(
        map(len, nx.minimum_cycle_basis(graph))
    )
    assert len(cycle_basis(module, 99, 99, most=3)) == 3


def test_a_bars_cycle_lives_exactly_as_long_as_the_bar():
    checked = 0
    for module in modules():
        bars = module.barcode((0, 0), (1, 1))
        for index, (birth, death) in enumerate(bars.intervals):
            cycle, last = representative(bars, index), min(death, 99) - 0.5
            assert module.edge_grades[cycle].max() == birth
            assert independent(module, [cycle], module.subcomplex(last, last)) == 1
            if death < np.inf:
                assert independent(module, [cycle], module.subcomplex(death, death)) == 0
                checked += 1
    assert checked > 10


def test_a_bars_component_is_what_merges_into_an_older_one():
    grades = {(0,): (0, 0), (1,): (0, 1), (2,): (0, 2), (1, 2): (0, 2), (0, 2): (0, 5)}
    bars = emp.Bifiltration.from_simplices(grades, list(grades.values())).barcode((0, 0), (0, 1), 0)
    assert bars.intervals.tolist() == [[0, np.inf], [1, 5]]
    assert [representative(bars, i).tolist() for i in (0, 1)] == [[0, 1, 2], [1, 2]]


def test_survivors_are_the_same_classes_at_both_ends_of_the_worm():
    total = 0
    for module in modules():
        found, parts = survivors(module, (5, 4), 0.5), worm_regions(module, (5, 4), 0.5)
        from_a, from_b = [each.in_a for each in found], [each.in_b for each in found]
        for cycles, part in [
            (from_a, parts.a),
            (from_b, parts.b),
            (from_a + from_b, parts.lower),
            (from_a, parts.upper),
        ]:
            assert independent(module, cycles, part) == len(found)
        total += len(found)
    assert total > 10


def test_a_complex_too_large_to_search_from_every_root_still_gets_a_basis():
    module = emp.bifiltration(
        image_graph(np.random.default_rng(0).random((90, 90))), "node:intensity", "node:y"
    )
    cycles, betti = cycle_basis(module, 0.7, 99), module.betti([0.7], [99])[0, 0]
    assert independent(module, cycles, module.subcomplex(0.7, 99)) == len(cycles) == betti > 100
    assert len(cycles[0]) == 6  # around one missing pixel
