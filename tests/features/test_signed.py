"""The Euler surface and the signed measures, against their definitions."""

from itertools import product

import networkx as nx
import numpy as np
import pytest

import emp_core as emp
from emp_core.features.families import FAMILIES
from tests.references import below, clique_grades, random_graph

PAIR = ("node:a", "edge:c")
GRAPHS = [random_graph(seed, 9, levels=4) for seed in range(6)]


def bump(level, size, pixels, sigma):
    at = min((level + 0.5) / size, 1)
    return np.exp(-0.5 * ((at * pixels - np.arange(pixels) - 0.5) / sigma) ** 2)


@pytest.mark.parametrize("cliques", [False, True])
def test_the_euler_surface_counts_the_cells_where_there_is_no_cavity(cliques):
    graph = nx.convert_node_labels_to_integers(nx.triangular_lattice_graph(4, 6))
    random = np.random.default_rng(0)
    for values, name in ((graph.nodes, "a"), (graph.edges, "c")):
        for each in values:
            values[each][name] = int(random.integers(5))
    euler = emp.EulerSurface(PAIR, cliques=cliques, flatten=False)
    [[surface]] = euler.fit_transform([graph])
    grades = {cell: grade for cell, grade in clique_grades(graph, PAIR).items() if cliques or len(cell) < 3}
    expected = [
        sum((-1) ** (len(cell) - 1) for cell in below(grades, at)) for at in product(*euler.grid_.axes)
    ]
    assert surface.ravel().tolist() == expected
    assert euler.get_feature_names_out()[1] == "euler node:a<=0 edge:c=1"


def test_a_clique_has_the_characteristic_of_a_point_whichever_degrees_are_asked_for():
    for degrees in ((0,), (1,), (0, 1)):
        euler = FAMILIES["euler"].transformer(("degree", "jaccard"), degrees=degrees)
        assert euler.fit_transform([nx.complete_graph(30)]).tolist() == [[1]]


def test_an_octahedron_has_the_characteristic_of_a_sphere_once_its_cavity_counts():
    for functions in (("degree", "jaccard"), ("neighbors", "jaccard")):
        euler = (FAMILIES["euler"].transformer(functions, degrees=degrees) for degrees in ((0, 1), (0, 2)))
        assert [each.fit_transform([nx.octahedral_graph()])[0, -1] for each in euler] == [1, 2]


@pytest.mark.parametrize("functions", [PAIR[:1], ("node:b", *PAIR)])
def test_the_euler_surface_takes_one_function_or_three(functions):
    betti = emp.EMP(functions, flatten=False).fit_transform(GRAPHS)
    euler = emp.EulerSurface(functions, flatten=False).fit_transform(GRAPHS)
    assert np.array_equal(euler[:, 0], betti[:, 0] - betti[:, 1])


def test_the_betti_measure_smooths_generators_less_relations_plus_syzygies():
    measure = emp.SignedMeasure(PAIR, pixels=3, sigma=0.7, flatten=False)
    values, grid = measure.fit_transform(GRAPHS), measure.grid_
    for (index, graph), degree in product(enumerate(GRAPHS), (0, 1)):
        expected = np.zeros((3, 3))
        for sign, grades in zip((1, -1, 1), grid.bifiltration(graph).bigraded_betti(degree), strict=True):
            for grade in grades:
                levels = map(np.searchsorted, grid.axes, grade)
                expected += sign * np.outer(*map(bump, levels, grid.shape, (3, 3), (0.7, 0.7)))
        assert values[index, degree] == pytest.approx(expected)


@pytest.mark.parametrize("pair", [PAIR, ("neighbors", "edge:c")])
def test_the_rank_measure_smooths_the_moebius_inversion_of_the_ranks(pair):
    measure = emp.SignedMeasure(pair, "rank", pixels=3, sigma=0.7, resolution=(3, 4), flatten=False)
    values, grid = measure.fit_transform(GRAPHS[:3]), measure.grid_
    (xs, ys), (born, dead) = grid.axes, np.triu_indices(3)
    spans = [[(i, j) for i in range(size) for j in range(i, size)] for size in grid.shape]
    for (index, graph), degree in product(enumerate(GRAPHS[:3]), (0, 1)):
        b, expected = grid.bifiltration(graph), np.zeros((6, 6))
        ranks = {
            (i, k, j, m): b.rank((xs[i], ys[j]), (xs[k], ys[m]), degree) for (i, k), (j, m) in product(*spans)
        }
        for i, k, j, m in ranks:
            steps = product((0, 1), repeat=4)
            weight = sum(
                (-1) ** sum(s) * ranks.get((i - s[0], k + s[1], j - s[2], m + s[3]), 0) for s in steps
            )
            across = bump(i, len(xs), 3, 0.7)[born] * bump(k + 1, len(xs), 3, 0.7)[dead]
            up = bump(j, len(ys), 3, 0.7)[born] * bump(m + 1, len(ys), 3, 0.7)[dead]
            expected += weight * np.outer(across, up)
        assert values[index, degree] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("features", "message"),
    [
        (emp.SignedMeasure(PAIR, "euler"), "invariant must be"),
        (emp.SignedMeasure(PAIR, pixels=0), "pixels"),
        (emp.SignedMeasure(PAIR, sigma=0), "sigma"),
        (emp.SignedMeasure(PAIR[:1]), "exactly two"),
        (emp.SignedMeasure(PAIR, "rank", pixels=1000), "bytes of features"),
        (emp.EulerSurface(PAIR, 9), "degree"),
    ],
)
def test_bad_settings_are_named(features, message):
    with pytest.raises(emp.InputError, match=message):
        features.fit_transform(GRAPHS)


def test_a_model_is_saved_and_scripted_with_them(tmp_path):
    data = emp.load("sample_data/cores.zip")
    features = [
        FAMILIES[name].transformer(("node:age", "edge:weight")) for name in FAMILIES if FAMILIES[name].signed
    ]
    result = emp.classify(data, features, folds=2, trees=5)
    model, names = result.fit(), {"__name__": "imported"}
    model.save(tmp_path / "model.emp")
    assert emp.load_model(tmp_path / "model.emp").predict(data).equals(model.predict(data))
    exec(result.script("sample_data/cores.zip"), names)
    assert repr(names["pipeline"]["features"]) == repr(result.pipeline["features"])
