from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from scipy.spatial.distance import cdist

import emp_core as emp
from emp_core.data.building import as_graph
from emp_core.data.readers.points import point_cloud
from emp_core.functions.suitable import available, usual_pair

POINTS = np.random.default_rng(0).random((30, 2))
DISTANCES = cdist(POINTS, POINTS)


@pytest.mark.parametrize(
    "name", ["degree", "hks:1", "jaccard", "power", "weighted_degree", "formula:x + pagerank"]
)
def test_a_function_of_edges_is_refused_on_a_bare_cloud(name):
    with pytest.raises(emp.InputError, match="needs edges, and a point cloud has none"):
        emp.function_values(point_cloud(POINTS), name)


@pytest.mark.parametrize(("name", "count"), [("codensity", 5), ("codensity:15", 15), ("codensity:99", 29)])
def test_codensity_is_the_same_on_points_and_on_their_distances(name, count):
    expected, matrix = np.sort(DISTANCES)[:, 1 : count + 1].mean(axis=1), nx.from_numpy_array(DISTANCES)
    assert emp.function_values(point_cloud(POINTS), name) == pytest.approx(expected)
    assert emp.function_values(matrix, name) == pytest.approx(expected)
    assert "codensity" in available(emp.Dataset.from_networkx([matrix]))


def test_longitude_and_latitude_are_measured_along_the_globe():
    places = point_cloud(np.array([[179.5, 0], [-179.5, 0], [0, 90], [77, 90]]), ["lon", "lat"])
    degree = 111.195  # km
    distances = emp.function_values(places, "rips")
    assert distances[[0, 0, 2], [1, 2, 3]] == pytest.approx([degree, 90 * degree, 0], rel=1e-5)
    assert emp.function_values(places, "codensity:1") == pytest.approx([degree, degree, 0, 0], rel=1e-5)


@pytest.mark.parametrize("scale", [0.01, 0.5, 100])
@pytest.mark.parametrize("kind", [None, "distances"])
def test_distances_open_nearest_first_at_any_scale(scale, kind):
    graph = replace(as_graph(nx.from_numpy_array(scale * DISTANCES)), weight_kind=kind)
    assert usual_pair(emp.Dataset([graph])) == ("weighted_degree", "edge:weight")


@pytest.mark.parametrize(("scale", "kind"), [(1, None), (100, "similarities")])
def test_correlations_open_strongest_first(scale, kind):
    series = np.random.default_rng(0).normal(size=(12, 40))
    for correlations in (
        np.corrcoef(series),
        np.abs(np.corrcoef(series)),
        np.corrcoef(series + 9 * series[0]),
    ):
        graph = replace(as_graph(nx.from_numpy_array(scale * correlations)), weight_kind=kind)
        assert usual_pair(emp.Dataset([graph])) == ("weighted_degree", "edge:weight:desc")


def test_the_pair_that_a_file_asks_for_comes_first():
    cloud = point_cloud(POINTS, attributes={"function": DISTANCES[0]})
    pair = ("node:function:desc", "rips")
    assert usual_pair(emp.Dataset([replace(cloud, opening_pair=pair)])) == pair


def test_a_matrix_of_too_many_pairs_is_refused_at_once():
    with pytest.raises(emp.InputError, match="matrix of all pairs: 50,000"):
        emp.function_values(point_cloud(np.zeros((50_000, 2))), "alpha")
