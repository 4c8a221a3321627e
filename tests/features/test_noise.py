"""Noise against its bounds. Noisy graphs are rebuilt by hand, and measured with gudhi or from simplices."""

import networkx as nx
import numpy as np
import pytest

from emp_core import Bifiltration, InputError
from emp_core.data.samples import samples
from emp_core.features import noise
from emp_core.features.grid import Grid
from emp_core.features.landscapes import lattice
from tests.references import AWKWARD_GRAPHS, clique_grades, gudhi_bars, random_graph

PAIRS = [("node:a", "edge:c"), ("edge:c:desc", "node:b"), ("node:a", "edge:d:desc"), ("node:a", "node:b")]
NOISES = (0.0, 0.001, 0.03, 0.1, 0.4)
ROUNDING = 1e-9


def with_noise(graph, grid, amounts, draw):
    """The graph with the perturbed values as its attributes."""
    cells, noisy = noise.perturbed(graph, grid, amounts, draw), graph.copy()
    for axis, name in enumerate(grid.functions):
        domain, key = name.split(":")[:2]
        records = (
            [noisy.nodes[v] for v in noisy] if domain == "node" else [noisy.edges[e] for e in noisy.edges]
        )
        values = cells.grades[domain == "edge"][:, axis] * grid.signs[axis]
        for record, value in zip(records, values, strict=True):
            assert abs(record[key] - value) <= amounts[axis] * noise.ranges(grid)[axis] + ROUNDING
            record[key] = value
    return noisy


def literal_landscape(graph, grid, degree):
    held, sweep = grid.oriented
    end = sweep[-1] + (np.diff(sweep).mean() if len(sweep) > 1 else 1)
    points, rows = np.union1d(sweep, (sweep[1:] + sweep[:-1]) / 2), []
    grades = clique_grades(graph, grid.functions)
    for threshold in [*held[:-1], np.inf]:
        times = {
            cell: min([*sweep[sweep >= y], sweep[-1]]) for cell, (x, y) in grades.items() if x <= threshold
        }
        tents = [np.minimum(points - b, min(d, end) - points) for b, d in gudhi_bars(times, degree)]
        highest = np.sort([*tents, 0 * points, 0 * points], axis=0)[::-1]
        rows.append(highest[1 - degree])  # in H0, the oldest bar is left out
    return np.array(rows) / noise.ranges(grid)[1]


@pytest.mark.parametrize("seed", range(16))
@pytest.mark.parametrize("axis", [0, 1])
def test_noisy_landscapes_are_gudhis(seed, axis):
    graph, degree = random_graph(seed), seed // 4 % 2
    grid = Grid.fit([graph], PAIRS[seed % 4], 9, "uniform")
    response = noise.landscape_response(graph, grid, NOISES, axis, degree, seed)
    assert response.clean == pytest.approx(literal_landscape(graph, grid, degree))
    for amount, values in zip(NOISES, response.noisy, strict=True):
        noisy = with_noise(graph, grid, np.eye(2)[axis] * amount, seed)
        assert values == pytest.approx(literal_landscape(noisy, grid, degree))


@pytest.mark.parametrize("seed", range(8))
def test_noisy_gril_is_that_of_the_noisy_simplices(seed):
    graph, degree = random_graph(seed, 9), seed % 2
    grid = Grid.fit([graph], ("node:a", "node:b:desc"))
    grades = clique_grades(with_noise(graph, grid, (0.1, 0.1), seed), grid.functions)
    scaled = (np.array(list(grades.values())) - [axis[0] for axis in grid.oriented]) / noise.ranges(grid)
    expected = Bifiltration.from_simplices(grades, scaled).gril(lattice(noise.CENTERS), degree)
    found = noise.gril_response(graph, grid, [0.1], degree, seed).noisy[0]
    assert found.reshape(expected.shape) == pytest.approx(expected)


def check_bounds(graph, grid, draw=0, cliques=True):
    for degree in (0, 1):
        gril = noise.gril_response(graph, grid, NOISES, degree, draw, cliques).changes
        landscape = noise.landscape_response(graph, grid, NOISES, 1, degree, draw, cliques).changes
        assert gril[0] == landscape[0] == 0
        assert (gril <= np.add(NOISES, ROUNDING)).all()
        assert (landscape <= np.add(NOISES, noise.widest_step(grid) + ROUNDING)).all()


@pytest.mark.parametrize("seed", range(40))
def test_both_bounds_hold_on_random_graphs(seed):
    graph = random_graph(seed, levels=6 if seed % 3 else 1000)
    rule = "uniform" if seed % 5 else "quantile"
    check_bounds(graph, Grid.fit([graph], PAIRS[seed % 4], 10 + seed, rule), seed, cliques=seed % 7 > 0)


@pytest.mark.parametrize(
    ("sample", "pair"),
    [
        ("hills", None),
        ("noisy_circle", None),
        ("noisy_circle", ("codensity", "delaunay")),
        ("complex", None),
        ("karate", ("degree", "power")),
    ],
)
def test_both_bounds_hold_on_every_kind_of_complex(sample, pair):
    data = samples()[sample].load()
    grid = Grid.fit(data, pair or samples()[sample].functions)
    check_bounds(data[0], grid)
    clean, noisy = (noise.perturbed(data[0], grid, (amount, amount)) for amount in (0, 0.1))
    assert (noisy.grades[1][:, None] >= noisy.grades[0][noisy.edges]).all()
    assert (noisy.grades[2][:, None] >= noisy.grades[1][noisy.sides]).all()
    if "alpha" in grid.functions:  # it has other edges once its points come in another order
        return
    moves = np.abs(noisy.grades[1] - clean.grades[1]).max(axis=0) / noise.ranges(grid)
    assert ((moves > 0.03) & (moves <= 0.1)).all()


@pytest.mark.parametrize("name", AWKWARD_GRAPHS)
def test_both_bounds_hold_on_awkward_graphs(name):
    check_bounds(AWKWARD_GRAPHS[name], Grid.fit([AWKWARD_GRAPHS[name]], ("degree", "forman_ricci")))


def ring():
    """A ring that is there from the first cell of an 11 x 11 grid on."""
    graph = nx.cycle_graph(12)
    nx.set_node_attributes(graph, 0.0, "a")
    nx.set_node_attributes(graph, 0.0, "b")
    return graph, Grid.fit([graph], ("node:a", "node:b"), thresholds=[np.linspace(0, 1, 11)] * 2)


def test_the_gril_bound_is_nearly_reached():
    assert 0.025 < noise.gril_response(*ring(), [0.1]).changes[0] <= 0.1
    graph = samples()["hills"].load()[0]
    grid = Grid.fit([graph], samples()["hills"].functions)
    assert noise.gril_response(graph, grid, [0.001], degree=0).changes[0] > 0.0009


def test_the_landscape_bound_needs_its_grid_step():
    graph, grid = ring()
    assert noise.landscape_response(graph, grid, [1e-6]).changes[0] == pytest.approx(noise.widest_step(grid))


def test_the_least_noise_on_the_first_function_makes_a_row_jump():
    response = noise.landscape_response(*ring(), [1e-6], axis=0)
    assert response.changes[0] == pytest.approx(0.55)  # the whole tent on the bar from 0 to 1.1
    assert not response.noisy[0, 0].any()
    assert response.noisy[0, 1:] == pytest.approx(response.clean[1:])


def test_noise_leaves_the_graph_and_its_cached_values_alone():
    graph = samples()["karate"].load()[0]
    grid = Grid.fit([graph], ("closeness", "power"))
    before = noise.perturbed(graph, grid, (0, 0)).grades[1].copy()
    noise.perturbed(graph, grid, (0.5, 0.5))
    assert np.array_equal(noise.perturbed(graph, grid, (0, 0)).grades[1], before)


def test_negative_noise_is_refused():
    with pytest.raises(InputError, match="negative"):
        noise.gril_response(*ring(), [-0.1])
