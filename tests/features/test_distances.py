"""The summed Wasserstein distance, against gudhi's bars and gudhi's matching."""

import gudhi.wasserstein
import networkx as nx
import numpy as np
import pytest

from emp_core import InputError
from emp_core.features.distances import Diagram, mean_diagrams, slice_distances, wasserstein
from emp_core.features.grid import Grid
from tests.references import AWKWARD_GRAPHS, clique_grades, gudhi_bars, random_graph

PAIRS = [("node:a", "edge:c"), ("edge:c:desc", "node:b"), ("node:a", "edge:d:desc"), ("node:a", "node:b")]


def literal_diagram(graph, grid, row, degree):
    """Whole-number values are their own thresholds, so only endless bars and early nodes need placing."""
    sweep = grid.oriented[1]
    end = sweep[-1] + (np.diff(sweep).mean() if len(sweep) > 1 else 1)
    grades = clique_grades(graph, grid.functions)
    times = {cell: max(y, sweep[0]) for cell, (x, y) in grades.items() if x <= grid.oriented[0][row]}
    return np.minimum(np.reshape(gudhi_bars(times, degree), (-1, 2)), end)


def gudhi_distance(first, second, order):
    return gudhi.wasserstein.wasserstein_distance(first, second, order=order, internal_p=np.inf)


def diagram(*points):
    return Diagram(
        np.reshape([point[:2] for point in points], (-1, 2)), np.array([p[2] for p in points], float)
    )


@pytest.mark.parametrize("seed", range(24))
def test_distances_between_graphs_are_gudhis(seed):
    graphs = [random_graph(seed), random_graph(100 + seed)]
    grid = Grid.fit(graphs, PAIRS[seed % len(PAIRS)])
    for degree in (0, 1):
        ours = [mean_diagrams([graph], grid, degree) for graph in graphs]
        theirs = [
            [literal_diagram(graph, grid, row, degree) for graph in graphs] for row in range(grid.shape[0])
        ]
        for order in (1, 2, 3):
            expected = [gudhi_distance(*pair, order) for pair in theirs]
            assert slice_distances(*ours, order) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("order", [1, 2])
def test_classes_of_different_sizes_are_compared_by_their_mean_diagrams(order):
    groups = [[random_graph(seed) for seed in seeds] for seeds in ((1, 2), (3, 4, 5))]
    grid = Grid.fit(groups[0] + groups[1], PAIRS[0])
    ours = slice_distances(*(mean_diagrams(group, grid, 0) for group in groups), order)
    # Three copies of two graphs and two copies of three are both six times the mean.
    expected = [
        gudhi_distance(
            *(
                np.concatenate([literal_diagram(g, grid, row, 0) for g in each * (6 // len(each))])
                for each in groups
            ),
            order,
        )
        / 6 ** (1 / order)
        for row in range(grid.shape[0])
    ]
    assert min(expected) > 0
    assert ours == pytest.approx(expected)


def test_the_mean_diagram_of_many_copies_is_the_graphs_own():
    graph = random_graph(7)
    grid = Grid.fit([graph], PAIRS[0])
    assert not slice_distances(
        mean_diagrams([graph] * 600, grid, 0), mean_diagrams([graph], grid, 0), 2
    ).any()


@pytest.mark.parametrize("unit", [1, 1e-12, 1e12])
def test_distances_worked_out_on_paper(unit):
    def scaled(*points):
        return diagram(*((birth * unit, death * unit, count) for birth, death, count in points))

    assert wasserstein(scaled((0, 4, 3)), scaled()) / unit == pytest.approx(6)
    assert wasserstein(scaled((0, 4, 3)), scaled((1, 4, 1))) / unit == pytest.approx(5)
    # At order 2 the shared bar moves too: two steps of 1 cost less than one of 2.
    chain = scaled((0, 20, 1), (1, 20, 1)), scaled((1, 20, 1), (2, 20, 1))
    assert wasserstein(*chain, order=2) / unit == pytest.approx(2**0.5)


@pytest.mark.parametrize("name", AWKWARD_GRAPHS)
def test_a_graph_is_at_distance_zero_from_itself_only(name):
    graphs = [AWKWARD_GRAPHS[name], nx.empty_graph(5)]
    grid = Grid.fit(graphs, ("degree", "forman_ricci"))
    own, other = (mean_diagrams([graph], grid, 0) for graph in graphs)
    assert slice_distances(own, own).sum() == 0
    assert slice_distances(own, other).sum() == pytest.approx(slice_distances(other, own).sum())
    assert slice_distances(own, other).sum() > 0


def test_unusable_requests_name_their_cause():
    graphs = [nx.cycle_graph(4)]
    with pytest.raises(InputError, match="no graphs"):
        mean_diagrams([], Grid.fit(graphs, ("degree", "jaccard")))
    with pytest.raises(InputError, match="two functions"):
        mean_diagrams(graphs, Grid.fit(graphs, ("degree",)))
    with pytest.raises(InputError, match="order"):
        wasserstein(diagram(), diagram(), 0)


def test_huge_multiplicities_only_scale_the_distance():
    random = np.random.default_rng(0)
    for _ in range(30):
        sides = [Diagram(np.sort(random.random((40, 2))), random.random(40)) for _ in range(2)]
        scaled = (Diagram(points, 1e7 * counts) for points, counts in sides)
        assert wasserstein(*scaled) == pytest.approx(1e7 * wasserstein(*sides))
