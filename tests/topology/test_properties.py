"""Seeded properties of the whole engine, on clique complexes that are sparse, dense and full of ties."""

from itertools import combinations

import networkx as nx
import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

import emp_core as emp
from emp_core.features.landscapes import lattice
from tests.references import below, clique_grades, gudhi_betti, limit_to_colimit_rank, renumbered, worm_points

TOP = 5
LEVELS = np.arange(TOP + 1.0)
CENTERS = [(x + 0.5, y + 0.25) for x in LEVELS for y in LEVELS]
pairs = st.sampled_from(
    [("node:a", "node:b"), ("node:a", "edge:c"), ("edge:c", "node:a"), ("edge:c", "edge:d")]
)
degrees = st.integers(0, 1)


@st.composite
def graphs(draw, fewest=1, most=16):
    """With whole numbers as the node attributes a, b and the edge attributes c, d."""
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    graph, density = (
        nx.empty_graph(draw(st.integers(fewest, most))),
        draw(st.sampled_from([1, 0.8, 0.5, 0.2])),
    )
    for node in graph:
        graph.nodes[node].update(a=random.integers(TOP + 1), b=random.integers(TOP + 1))
    for u, v in combinations(graph, 2):
        if (u, v) == (0, 1) or random.random() < density:
            graph.add_edge(u, v, c=random.integers(TOP + 1), d=random.integers(TOP + 1))
    return graph


def on_levels(graph, names):
    return emp.Grid.fit([graph], names, thresholds=[LEVELS, LEVELS]).bifiltration(graph)


def resolution(module, degree):
    return [sorted(grades.tolist()) for grades in module.bigraded_betti(degree)]


@given(graphs(2), pairs, degrees)
def test_betti_numbers_and_the_resolution_agree_with_gudhi(graph, names, degree):
    module, grades = on_levels(graph, names), clique_grades(graph, names)
    expected = [[gudhi_betti(below(grades, (x, y)), degree) for y in LEVELS] for x in LEVELS]
    assert module.betti(LEVELS, LEVELS, degree).tolist() == expected
    counts = [np.histogram2d(*each.T, [np.arange(TOP + 2)] * 2)[0] for each in module.bigraded_betti(degree)]
    assert (counts[0] - counts[1] + counts[2]).cumsum(0).cumsum(1).tolist() == expected


@given(graphs(8, 70), pairs)
@settings(max_examples=40)
def test_the_few_triangles_of_lunes_give_the_module_of_all_triangles(graph, names):
    module = on_levels(graph, names)
    whole = emp.Bifiltration(module.with_all_triangles())
    assert resolution(module, 1) == resolution(whole, 1)
    np.testing.assert_allclose(module.gril(CENTERS), whole.gril(CENTERS))


@given(graphs(2), pairs, degrees, st.integers(0, 99))
def test_renumbering_changes_nothing(graph, names, degree, seed):
    module, other = on_levels(graph, names), on_levels(renumbered(graph, seed), names)
    assert resolution(module, degree) == resolution(other, degree)
    np.testing.assert_allclose(module.gril(CENTERS, degree, ell=3), other.gril(CENTERS, degree, ell=3))


@given(graphs(2), pairs, degrees, st.integers(1, 4))
def test_swapping_the_functions_mirrors_gril(graph, names, degree, ell):
    module, swapped = on_levels(graph, names), on_levels(graph, names[::-1])
    mirrored = swapped.gril(np.fliplr(CENTERS), degree, ell=ell)
    np.testing.assert_allclose(module.gril(CENTERS, degree, ell=ell), mirrored)


@given(graphs(5, 11), pairs, degrees, st.integers(1, 3), st.tuples(st.integers(2, 6), st.integers(2, 6)))
@settings(max_examples=60)
def test_gril_counts_the_literal_rank_over_a_worm(graph, names, degree, ell, center):
    module = on_levels(graph, names)
    doubled = {
        simplex: tuple(2 * grade) for simplex, grade in zip(module.simplices, module.grades, strict=True)
    }
    literal = limit_to_colimit_rank(doubled, worm_points(2 * np.array(center) + 1, 1, ell, "band"), degree)
    middle = np.add(center, 0.5) + 0.01  # off the grades, so that no value ties with the width
    assert np.count_nonzero(module.gril([middle], degree, ranks=60, ell=ell) > 0.5) == literal


@given(graphs(2), pairs)
@settings(max_examples=30)
def test_a_fine_lattice_of_squares_has_the_values_of_each_center_alone(graph, names):
    model = emp.GRIL(names, ell=1, centers=24, resolution=7, flatten=False)
    found, module = model.fit_transform([graph])[0], model.grid_.unit_bifiltration(graph)
    expected = [module.gril(lattice(24), degree, ell=1) for degree in (0, 1)]
    np.testing.assert_allclose(found.reshape(2, -1, 5), expected, atol=1e-12)
