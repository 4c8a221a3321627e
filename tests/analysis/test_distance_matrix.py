import io

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier

import emp_core as emp
from emp_core import plots
from emp_core.analysis.distances import KINDS, distance_matrix
from emp_core.export.distances import as_csv
from emp_core.features.distances import mean_diagrams, slice_distances
from tests.learn.collections import planted

PAIR = ("node:a", "node:b")


def test_the_distance_between_features_is_euclidean_and_0_between_equal_graphs():
    data, features = planted(8)[[*range(8), 3]], emp.EMP(PAIR, "silhouette", resolution=6)
    values, found = features.fit_transform(data), distance_matrix(data, features)
    np.testing.assert_allclose(found, cdist(values, values))


@pytest.mark.parametrize("degree", [0, 1])
@pytest.mark.parametrize("resolution", [1, 4, 25])
def test_the_summed_wasserstein_distance_is_that_of_an_exact_solver(degree, resolution):
    rng, graphs = np.random.default_rng(resolution), [nx.empty_graph(1)]
    graphs += [nx.random_geometric_graph(size, 0.25, seed=size) for size in (15, 40, 41, 60, 90)]
    for graph in graphs:
        nx.set_node_attributes(graph, {node: {"a": rng.random(), "b": rng.normal()} for node in graph})
        nx.set_edge_attributes(graph, {edge: rng.normal() for edge in graph.edges}, "w")
    for second in ("node:b:desc", "edge:w"):
        features = emp.EMP(("node:a", second), resolution=(3, resolution))
        diagrams = [mean_diagrams([graph], features.fit(graphs).grid_, degree) for graph in graphs]
        expected = [[slice_distances(one, other).sum() for other in diagrams] for one in diagrams]
        np.testing.assert_allclose(
            distance_matrix(graphs, features, "wasserstein", degree), expected, atol=1e-9
        )


@pytest.mark.parametrize("kind", KINDS)
def test_scikit_learn_takes_each_kind_and_finds_planted_classes(kind):
    data = planted(30)
    found = distance_matrix(data, emp.EMP(PAIR, resolution=8), kind, degree=0)
    assert np.array_equal(found, found.T)
    assert not found.diagonal().any()
    model = KNeighborsClassifier(3, metric="precomputed")
    assert cross_val_score(model, found, data.labels, cv=3).mean() > 0.7


def test_the_heatmap_and_the_file_name_the_right_graphs():
    data = planted(10)
    distances = plots.Distances(data, emp.EMP(PAIR, resolution=4))
    figure = plots.distance_heatmap(distances, "label")
    order = np.array(figure.data[0].x, int)
    assert data.labels[order].tolist() == ["against"] * 5 + ["along"] * 5
    ticks = figure.layout.xaxis.tickvals
    assert ticks == pytest.approx([2, 7], abs=0.01)
    assert not np.isin(ticks, order).any()  # Plotly looks a tick up among the graphs' numbers first
    np.testing.assert_allclose(figure.data[0].z, distances.matrix[np.ix_(order, order)], rtol=1e-6)
    written = pd.read_csv(io.BytesIO(as_csv(distances.matrix, data)), index_col=0)
    np.testing.assert_allclose(written, distances.matrix)


@pytest.mark.parametrize("degrees", [(0,), (0, 1), (2,)])
def test_the_usual_degree_is_the_highest_of_the_features(degrees):
    data, features = planted(4), emp.EMP(PAIR, degrees=degrees, resolution=4)
    expected = distance_matrix(data, features, "wasserstein", degrees[-1])
    np.testing.assert_array_equal(distance_matrix(data, features, "wasserstein"), expected)


def test_what_has_no_distances_is_refused():
    edge = emp.Dataset.from_networkx(nx.path_graph(2))[0]
    for data, options, message in [
        ([edge], {}, "has 1 graph"),
        ([edge] * 10_001, {}, "Too many graphs"),
        ([edge] * 2, {"kind": "near"}, "kind must be"),
        ([edge] * 2, {"features": "betti"}, "one transformer"),
        ([edge] * 2, {"features": emp.EMP(("degree",)), "kind": "wasserstein"}, "two functions"),
    ]:
        with pytest.raises(emp.InputError, match=message):
            distance_matrix(emp.Dataset(data), **options)


@pytest.mark.parametrize("kind", KINDS)
def test_cavities_part_spheres_from_bowls(kind):
    points = np.random.default_rng(0).normal(size=(6, 100, 3))
    points[3:, :, 2] = np.abs(points[3:, :, 2])
    data = emp.Dataset.from_points(points / np.linalg.norm(points, axis=2, keepdims=True))
    features = emp.EMP(("node:x", "alpha"), degrees=(2,), resolution=(3, 20), thresholds="uniform")
    found = distance_matrix(data, features, kind, degree=2)
    assert found[:3, 3:].min() > max(found[:3, :3].max(), found[3:, 3:].max())
