"""The matching distance against gudhi's bottleneck distance on sampled lines, and against known values."""

import gudhi
import networkx as nx
import numpy as np
import pytest

import emp_core as emp
from emp_core import progress
from emp_core.topology.matching.distance import farthest_line, matching_distances
from emp_core.topology.matching.pairs import matched_bars
from tests.references import gudhi_bars, random_complex, random_graph, renumbered
from tests.shapes import ring


def built(grades):
    return emp.Bifiltration.from_simplices(list(grades), list(grades.values()))


def along(grades, other, degree, origin, direction, until=(np.inf, np.inf)):
    """The definition, on one line."""
    end, diagrams = np.min((np.array(until) - origin) / direction), []
    for each in (grades, other):
        times = {cell: np.max((np.array(grade) - origin) / direction) for cell, grade in each.items()}
        diagrams.append(np.minimum(np.reshape(gudhi_bars(times, degree), (-1, 2)), end))
    return min(direction) * gudhi.bottleneck_distance(*diagrams, 0)


def rectangle(birth, death):
    """One cycle, which is filled at the right edge and at the top."""
    cells = dict.fromkeys([(0,), (1,), (2,), (3,), (0, 1), (1, 2), (0, 2)], birth)
    top = dict.fromkeys([(0, 3), (1, 3), (2, 3), (0, 1, 3), (1, 2, 3), (0, 2, 3)], (birth[0], death[1]))
    return built(cells | top | {(0, 1, 2): (death[0], birth[1])})


POINT = built({(0,): (0, 0)})


@pytest.mark.parametrize("degree", [0, 1])
@pytest.mark.parametrize("seed", range(12))
def test_no_sampled_line_beats_the_line_that_attains_it(seed, degree):
    first, second = (random_complex(seed + shift, whole=seed % 2) for shift in (0, 100))
    until = (9, 10) if seed % 3 else None
    ends = () if until is None else (until,)
    exact, rough = (farthest_line(built(first), built(second), degree, error, until) for error in (0, 0.1))
    for line in (exact, rough):
        assert max(line.direction) == 1
        assert line.distance == pytest.approx(along(first, second, degree, *line[1:], *ends))
    assert exact.distance <= 1.1 * rough.distance + 1e-9
    random = np.random.default_rng(seed)
    for _ in range(100):
        direction = random.permutation([1, min(1, random.uniform(0.02, 1.3))])
        sampled = along(first, second, degree, random.uniform(0, 10, 2), direction, *ends)
        assert sampled <= exact.distance + 1e-9


@pytest.mark.parametrize(("first", "degree"), [("neighbors", 0), ("neighbors", 1), ("codensity", 2)])
def test_cavities_and_cells_of_several_grades(first, degree):
    points = np.random.default_rng(0).normal(size=(2, 25, 3))
    spheres = emp.Dataset.from_points(points / np.linalg.norm(points, axis=2, keepdims=True))
    modules = [emp.bifiltration(each, first, "rips") for each in spheres]
    distance, origin, direction = farthest_line(*modules, degree)
    bars = (each.barcode(origin * each.signs, direction, degree).intervals for each in modules)
    assert 0 < distance == pytest.approx(min(direction) * gudhi.bottleneck_distance(*bars, 0))


def test_a_rectangle_is_half_its_shorter_side_from_nothing():
    assert emp.matching_distance(rectangle((1, 2), (4, 9)), POINT, error=0) == pytest.approx(1.5)
    assert emp.matching_distance(POINT, POINT) == 0


def test_a_speck_that_few_lines_meet_is_found():
    wide = built({(0,): (0, 0), (1,): (0, 0), (0, 1): (1000, 1000)})
    speck = built({(0,): (0, 0), (1,): (0, 0), (0, 1): (1000, 1000), (2,): (7, 9), (0, 2): (7.001, 9.001)})
    assert emp.matching_distance(wide, speck, 0) == pytest.approx(0.0005, rel=0.01)


def test_modules_with_equal_ranks_are_at_zero_though_they_differ():
    """Two generators that merge, beside a third born there, have the ranks of two free generators."""
    free = {(0,): (0, 1), (1,): (1, 0)}
    assert emp.matching_distance(built(free), built(free | {(0, 1): (1, 1), (2,): (1, 1)}), 0) == 0


@pytest.mark.parametrize("degree", [0, 1])
def test_renumbering_gives_zero_and_a_shift_gives_its_size(degree):
    graph = random_graph(3)
    b, same = (emp.bifiltration(each, "node:a", "edge:c") for each in (graph, renumbered(graph, 0)))
    assert emp.matching_distance(b, same, degree) == 0
    [cloud] = emp.Dataset.from_points([ring(np.random.default_rng(0), 200, noise=0.1)])
    b = emp.bifiltration(cloud, "codensity", "alpha")
    shifted = emp.Bifiltration.from_simplices(b.simplices, b.grades + 1e-6)
    assert emp.matching_distance(b, shifted, degree) == pytest.approx(1e-6, rel=0.01)


def test_a_turned_and_renumbered_cloud_is_at_zero_without_a_long_search():
    points = ring(np.random.default_rng(0), 300, noise=0.15)
    clouds, reports = emp.Dataset.from_points([points, points[::-1] @ [[0.6, 0.8], [-0.8, 0.6]]]), []
    with progress.watch(lambda _, text: reports.append(text)):
        assert emp.matching_distance(*(emp.bifiltration(each, "codensity", "alpha") for each in clouds)) == 0
    assert "Searching the lines" not in reports


def test_different_numbers_of_endless_bars_are_infinitely_far_unless_they_are_ended():
    two = built({(0,): (0, 0), (1,): (1, 1)})
    assert emp.matching_distance(POINT, two, 0) == np.inf
    assert emp.matching_distance(POINT, two, 0, 0, until=(5, 7)) == pytest.approx(2)


def test_descending_axes_are_negated_and_must_agree():
    graphs = [nx.path_graph(5), nx.path_graph(5)]
    for graph, values in zip(graphs, ([0, 3, 1, 4, 2], [5, 0, 2, 1, 1]), strict=True):
        for node, value in enumerate(values):
            graph.add_node(node, a=value, negated=-value)
    down, negated = (
        [emp.bifiltration(g, f, "degree") for g in graphs] for f in ("node:a:desc", "node:negated")
    )
    assert (
        emp.matching_distance(*down, 0, until=(-1, 9)) == emp.matching_distance(*negated, 0, until=(1, 9)) > 0
    )
    with pytest.raises(emp.InputError, match="upward in one"):
        emp.matching_distance(down[0], negated[1])


def test_all_distances_of_a_collection_are_a_metric():
    modules = [built(random_complex(seed)) for seed in range(8)]
    distances = matching_distances(modules, 0, 0, until=(9, 9), n_jobs=2)
    assert distances[5, 2] == pytest.approx(emp.matching_distance(modules[5], modules[2], 0, 0, (9, 9)))
    assert (distances[:, None, :] <= distances[:, :, None] + distances + 1e-9).all()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((nx.path_graph(2),), "between bifiltrations"),
        ((POINT, 7), "degree"),
        ((POINT, 0, -0.1), "share of the distance"),
        ((POINT, 0, np.nan), "error"),
        ((POINT, 0, 0.1, 3), "until"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(emp.InputError, match=message):
        emp.matching_distance(POINT, *arguments)


def test_a_long_search_can_be_stopped():
    random = np.random.default_rng(0)
    points = ring(random, 500, noise=0.1)
    clouds = emp.Dataset.from_points([points, points + random.normal(0, 1e-4, points.shape)])
    modules = [emp.bifiltration(cloud, "codensity", "alpha") for cloud in clouds]

    def stop(fraction, text):
        if "lines" in text:
            raise progress.Stopped

    with progress.watch(stop), pytest.raises(progress.Stopped):
        emp.matching_distance(*modules)


@pytest.mark.parametrize("seed", range(10))
def test_the_matched_bars_are_both_barcodes_and_their_longest_move_is_the_distance(seed):
    modules = [built(random_complex(seed + shift)) for shift in (0, 50)]
    line, ends, costs, _ = matched_bars(*modules, seed % 2, until=(9, 9))
    assert costs.max(initial=0) == pytest.approx(line.distance)
    last = np.min((9 - line.origin) / line.direction)
    for side, b in enumerate(modules):
        bars = np.minimum(b.barcode(line.origin, line.direction, seed % 2).intervals, last)
        assert np.nansum(np.diff(ends[:, side])) == pytest.approx(min(line.direction) * np.diff(bars).sum())


def test_grades_that_differ_by_rounding_alone_are_at_no_distance():
    for grade in np.random.default_rng(0).random((300, 2)) / 100:
        modules = [
            emp.Bifiltration.from_simplices([[0], [1], [0, 1]], [[-1, -1], grade + gap, [1, 1]])
            for gap in (0, 3e-17)
        ]
        assert emp.matching_distance(*modules, degree=0) == 0
