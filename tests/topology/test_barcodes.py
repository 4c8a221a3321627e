from itertools import combinations, product

import gudhi
import networkx as nx
import numpy as np
import pytest

import emp_core as emp
from emp_core import limits
from tests.references import (
    below,
    clique_grades,
    gudhi_bars,
    gudhi_betti,
    kernel,
    random_complex,
    random_graph,
    rank,
)

PAIRS = [("node:a", "node:b"), ("node:a", "edge:c"), ("edge:c", "node:b:desc"), ("edge:c:desc", "edge:d")]
LEVELS = np.arange(6.0)


def from_grades(grades):
    return emp.Bifiltration.from_simplices(grades, list(grades.values()))


def gudhi_grid(grades, xs, ys, degree):
    return [[gudhi_betti(below(grades, (x, y)), degree) for y in ys] for x in xs]


def cloud(points, **attributes):
    graph = nx.empty_graph(len(points))
    nx.set_node_attributes(graph, dict(enumerate(map(tuple, points))), "p")
    for name, values in attributes.items():
        nx.set_node_attributes(graph, dict(enumerate(values)), name)
    return graph


@pytest.mark.parametrize("names", PAIRS)
@pytest.mark.parametrize("degree", [0, 1])
def test_grids_and_barcodes_equal_gudhi(names, degree):
    for seed in range(15):
        graph = random_graph(seed)
        grid = emp.Grid.fit(
            [graph], names, thresholds=[LEVELS[:: -1 if "desc" in name else 1] for name in names]
        )
        grades, (xs, ys) = clique_grades(graph, names), grid.oriented
        assert grid.bifiltration(graph).betti(*grid.axes, degree).tolist() == gudhi_grid(
            grades, xs, ys, degree
        )
        for row, x in enumerate(xs):
            expected = gudhi_bars(
                {s: max(y, ys[0]) for s, (first, y) in grades.items() if first <= x}, degree
            )
            assert sorted(map(tuple, grid.barcode(graph, row, degree).intervals.tolist())) == expected


@pytest.mark.parametrize(("nodes", "density"), [(70, 0.9), (130, 0.15), (400, 0.035)])
def test_large_graphs_equal_gudhi_with_and_without_lunes(nodes, density):
    graph, random = nx.gnp_random_graph(nodes, density, seed=1), np.random.default_rng(1)
    for key in "cd":
        nx.set_edge_attributes(graph, {edge: random.random() for edge in graph.edges}, key)
    for x in (0.5, 1.0):
        tree = gudhi.SimplexTree()
        for u, v, record in graph.edges(data=True):
            if record["c"] <= x:
                tree.insert([u, v], record["d"])
        tree.expansion(2)
        tree.compute_persistence(2, persistence_dim_max=True)
        expected = tree.persistence_intervals_in_dimension(1)
        module = emp.bifiltration(graph, "edge:c", "edge:d")
        assert sorted(module.barcode((x, 0), (0, 1)).intervals.tolist()) == sorted(expected.tolist())
        ys = np.linspace(0, 1, 30)
        alive = [np.sum((expected[:, 0] <= y) & (y < expected[:, 1])) for y in ys]
        assert module.betti([0.2, x], ys)[1].tolist() == alive


def test_bifiltration_has_the_functions_own_units():
    graph = nx.Graph(
        [
            ("a", "b", {"weight": 5}),
            ("b", "c", {"weight": 2}),
            ("a", "c", {"weight": 3}),
            ("c", "d", {"weight": 9}),
        ]
    )
    module = emp.bifiltration(graph, "degree", "edge:weight:desc")
    grades = dict(zip(module.simplices, module.grades.tolist(), strict=True))
    assert (grades[3,], grades[0, 1], grades[0, 1, 2]) == ([1, 9], [2, 5], [3, 2])
    assert module.betti([3, 0, 2], [10, 9, 3, 2], 0).tolist() == [[0, 3, 1, 1], [0, 0, 0, 0], [0, 3, 2, 2]]
    assert module.betti([3], [2], 1).tolist() == [[0]]
    assert emp.bifiltration(graph, "degree", "edge:weight:desc", cliques=False).betti([3], [2]).tolist() == [
        [1]
    ]


def test_a_computed_value_enters_at_a_threshold_that_differs_by_rounding():
    module = emp.bifiltration(nx.star_graph(3), "closeness", "degree")
    assert module.betti([0.6 - 1e-6, 0.6 - 1e-13], [3], 0).tolist() == [[0], [3]]


@pytest.mark.parametrize("degree", [0, 1])
def test_lines_ranks_and_bigraded_numbers_of_imported_complexes(degree):
    for seed in range(25):
        grades, axis = random_complex(seed), range(9)
        module = from_grades(grades)
        grid = module.betti(axis, axis, degree)
        assert grid.tolist() == gudhi_grid(grades, axis, axis, degree)

        bars = module.barcode((1, -2), (0.5, 2), degree)
        times = {simplex: max((x - 1) / 0.5, (y + 2) / 2) for simplex, (x, y) in grades.items()}
        assert sorted(map(tuple, bars.intervals.tolist())) == gudhi_bars(times, degree)
        for (birth, death), creator, killer in zip(bars.intervals, bars.creators, bars.killers, strict=True):
            assert (times[tuple(creator)], times.get(tuple(killer), np.inf)) == (birth, death)

        times = dict.fromkeys(below(grades, (5, 7)), 1.0) | dict.fromkeys(below(grades, (4, 4)), 0.0)
        assert module.rank((4, 4), (5, 7), degree) == gudhi_bars(times, degree).count((0, np.inf))

        numbers = module.bigraded_betti(degree)
        for point in product(axis, axis):
            born, related, overlapping = ((each <= point).all(axis=1).sum() for each in numbers)
            assert born - related + overlapping == grid[point]


def test_the_presentation_of_a_graph_with_no_two_grades_alike_has_its_ranks():
    graph, random = nx.triangular_lattice_graph(14, 28), np.random.default_rng(0)
    nx.set_node_attributes(graph, {node: random.random() / 2 for node in graph}, "a")
    nx.set_edge_attributes(graph, {edge: random.random() for edge in graph.edges}, "c")
    module = emp.bifiltration(graph, "node:a", "edge:c")
    grades, ranks = dict(zip(module.simplices, map(tuple, module.grades), strict=True)), []
    for center in random.uniform((0.3, 0.5), (0.6, 1), (30, 2)):
        early, late = below(grades, center - 0.03), below(grades, center + 0.03)
        bars = gudhi_bars(dict.fromkeys(late, 1.0) | dict.fromkeys(early, 0.0), 1)
        ranks.append(module.generalized_rank(center, 0.03, ell=1))
        assert ranks[-1] == bars.count((0, np.inf))
    assert max(ranks) > 10


def test_generators_are_exactly_the_classes_that_come_from_nowhere_earlier():
    for seed, degree in product(range(12), (0, 1)):
        grades = random_complex(seed)
        generators = from_grades(grades).bigraded_betti(degree).generators.tolist()
        for x, y in product(range(9), repeat=2):
            earlier = below(grades, (x - 1, y)), below(grades, (x, y - 1))
            assert generators.count([x, y]) == new_classes(below(grades, (x, y)), earlier, degree)


def new_classes(present, earlier, degree):
    bit = {simplex: 1 << i for i, simplex in enumerate(present)}

    def boundary(simplex):
        return sum(bit[face] for face in combinations(simplex, len(simplex) - 1) if face)

    def cycles(simplices):
        return kernel((boundary(s), bit[s]) for s in simplices if len(s) == degree + 1)

    old = [z for side in earlier for z in cycles(side)] + [
        boundary(s) for s in present if len(s) == degree + 2
    ]
    return rank(cycles(present)) - rank(old)


def test_bigraded_numbers_of_a_class_that_dies_both_ways():
    grades = {(0,): (0, 0), (1,): (0, 0), (2,): (0, 3), (0, 1): (3, 0), (0, 2): (0, 3), (1, 2): (0, 3)}
    numbers = from_grades(grades).bigraded_betti(0)
    assert [sorted(each.tolist()) for each in numbers] == [[[0, 0], [0, 0]], [[0, 3], [3, 0]], [[3, 3]]]


@pytest.mark.parametrize("degree", [0, 1])
def test_power_and_rips_equal_the_full_clique_complex(degree):
    points = np.random.default_rng(0).random((16, 2))
    for graph, first, second in [
        (cloud(points), "codensity", "rips"),
        (nx.disjoint_union(nx.cycle_graph(9), nx.grid_2d_graph(3, 3)), "closeness", "power"),
        (random_graph(3), "node:a", "power:edge:c"),
    ]:
        values, distances = emp.function_values(graph, first), emp.function_values(graph, second)
        simplices = [s for k in (1, 2, 3) for s in combinations(range(len(graph)), k)]
        grades = {s: (values[list(s)].max(), distances[np.ix_(s, s)].max()) for s in simplices}
        xs, ys = np.unique(values)[::2], np.unique(distances[np.isfinite(distances)])[:60:2]
        assert emp.bifiltration(graph, first, second).betti(xs, ys, degree).tolist() == gudhi_grid(
            grades, xs, ys, degree
        )
        assert emp.bifiltration(graph, second, first).betti(ys, xs, degree).T.tolist() == gudhi_grid(
            grades, xs, ys, degree
        )


@pytest.mark.parametrize(
    ("simplices", "grades", "message"),
    [
        ([[0], [0, 1]], [[0, 0], [1, 1]], r"lacks its face \[1\]"),
        ([[0], [1], [0, 1]], [[0, 0], [2, 0], [1, 1]], r"\[0, 1\] enters before its face \[1\]"),
        ([[0], [1], [2], [3], [0, 1, 2, 3]], [[0, 0]] * 5, r"lacks its face \[0, 1, 2\]"),
        ([[0, 0]], [[0, 0]], "repeats a vertex"),
        ([[0]], [[0, np.nan]], "missing or infinite"),
        ([[0]], [0, 0], "shape"),
        ([0], [[0, 0]], "lists of vertices"),
    ],
)
def test_broken_complexes_are_refused_by_name(simplices, grades, message):
    with pytest.raises(emp.InputError, match=message):
        emp.Bifiltration.from_simplices(simplices, grades)


def test_simplices_may_come_in_any_order_with_any_names():
    simplices = [s for k in (4, 3, 2, 1) for s in combinations("dcba", k)]
    module = emp.Bifiltration.from_simplices(simplices, [[len(s), 0] for s in simplices])
    assert module.betti([1, 2, 3], [0], 1).tolist() == [[0], [3], [0]]
    assert sorted(map(sorted, module.simplices)) == sorted(map(sorted, simplices[1:]))


def test_too_many_triangles_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "TRIANGLES", 3)
    with pytest.raises(emp.InputError, match="Too many triangles: 6, and the limit is 3"):
        emp.EMP().fit_transform([nx.wheel_graph(7)])
