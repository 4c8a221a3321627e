import networkx as nx
import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from scipy.spatial.distance import cdist, pdist
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score

import emp_core as emp
from emp_core import plots
from emp_core.analysis.graph_map import GraphMap
from emp_core.features.families import FAMILIES
from emp_core.learn import embedding, outliers
from emp_core.learn.clusters import find_clusters
from emp_core.learn.explanation import explain
from tests.learn.collections import planted, with_table

PAIR = ("node:a", "edge:w")
FEATURES = emp.EMP(PAIR, resolution=8)


def tree(rng, cycles=0):
    """Of 20 nodes. The edges that close cycles come last, with a weight of 1."""
    graph = nx.random_labeled_tree(20, seed=int(rng.integers(2**31)))
    nx.set_node_attributes(graph, dict(enumerate(rng.permutation(20).tolist())), "a")
    nx.set_edge_attributes(graph, dict(zip(graph.edges, rng.uniform(0, 0.9, 19), strict=True)), "w")
    while graph.number_of_edges() < 19 + cycles:
        u, v = rng.choice(20, 2, replace=False).tolist()
        if nx.shortest_path_length(graph, u, v) > 2:
            graph.add_edge(u, v, w=1.0)
    return graph


def trees(cycles, seed=0):
    rng = np.random.default_rng(seed)
    return emp.Dataset.from_networkx([tree(rng, each) for each in cycles])


def test_positions_and_neighbors_are_those_of_the_features_square_roots():
    data = trees([0, 3] * 15)
    atlas, roots = GraphMap(data, FEATURES), np.sqrt(FEATURES.fit_transform(data))
    expected = PCA(2, svd_solver="full").fit(roots)
    np.testing.assert_allclose(pdist(atlas.positions), pdist(expected.transform(roots)), atol=0.01)
    np.testing.assert_allclose(atlas.shares, expected.explained_variance_ratio_, atol=1e-3)
    distances = cdist(roots, roots)
    graphs, found = atlas.neighbors(4, 5)
    assert graphs.tolist() == np.argsort(distances[4])[1:6].tolist()
    np.testing.assert_allclose(found, distances[4, graphs], rtol=1e-5)
    to_peers = np.sort(distances, axis=1)[:, 1:11].mean(axis=1)
    np.testing.assert_allclose(atlas.unusualness, to_peers / to_peers.mean(), rtol=1e-5)


def test_why_it_works_shows_the_same_map():
    data, features = planted(20), emp.EMP(("node:a", "node:b"), resolution=6)
    np.testing.assert_allclose(
        explain(data, features).positions, GraphMap(data, features).positions, atol=1e-4
    )


@pytest.mark.parametrize("is_sampled", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_planted_outliers_come_first_and_their_cells_say_why(seed, is_sampled, monkeypatch):
    if is_sampled:  # as in a large collection
        monkeypatch.setattr(outliers, "CANDIDATES", 30)
        monkeypatch.setattr(embedding, "_KEPT_VALUES", 0)
        monkeypatch.setattr(embedding, "_LEAST_COLUMNS", 100)
    odd = [7, 30, 71]
    data = trees([25 if graph in odd else 0 for graph in range(80)], seed)
    atlas = GraphMap(data, emp.EMP(PAIR, resolution=8, thresholds="uniform"), seed)
    assert sorted(atlas.table.index[:3]) == odd
    for graph in odd:
        assert atlas.table.loc[graph, "differs most"].startswith("H1 is ")
        layer, _, weight = atlas.odd_place(graph)
        assert (layer, weight) == (1, 7)
        own, peers, gaps = atlas.departure(graph)
        assert own[1, -1, -1] > 15 > 6 > peers[1, -1, -1]
        assert not gaps[1, :, :-1].any()


def test_planted_clusters_are_found_with_their_typical_graphs():
    kinds = np.repeat([0, 1], [30, 20])
    atlas = GraphMap(trees(25 * kinds), emp.EMP(PAIR, degrees=(1,), resolution=8))
    found = atlas.clusters()
    assert found.labels.tolist() == kinds.tolist()
    assert kinds[found.typical].tolist() == [0, 1]
    assert found.verdict == "Clear gaps part all 2 clusters."
    assert len(atlas.clusters(3).sizes) == 3


def test_gaps_are_claimed_between_blobs_and_hardly_ever_within_one_cloud():
    rng, truth = np.random.default_rng(0), np.arange(120) % 4
    found = find_clusters(rng.normal(size=(120, 10)) + 8 * np.eye(10)[truth])
    assert (adjusted_rand_score(found.labels, truth), found.is_apart.all()) == (1, True)
    clouds = [rng.normal(size=(size, 10)) for size in (15, 40, 200) for _ in range(4)]
    clouds += [rng.uniform(size=(size, 10)) * [30, *[1] * 9] for size in (15, 40, 200) for _ in range(4)]
    assert sum(find_clusters(cloud).is_apart.any() for cloud in clouds) <= 1


def test_a_map_of_sizes_says_so():
    assert GraphMap(trees([0] * 20), FEATURES).notes == []
    stars = GraphMap([nx.star_graph(size) for size in range(4, 30)], emp.EMP(("degree", "jaccard")))
    assert "follows the number of nodes" in stars.notes[0]


def test_one_graph_and_equal_graphs_are_explained():
    with pytest.raises(emp.InputError, match="this data has 1 graph"):
        GraphMap([nx.path_graph(3)])
    atlas = GraphMap([nx.wheel_graph(7)] * 7)
    assert "the same features" in atlas.notes[0]
    assert set(atlas.table["differs most"]) == {"The same as its peers"}
    with pytest.raises(emp.InputError, match="too few different graphs"):
        atlas.clusters()


@pytest.mark.parametrize("family", FAMILIES)
def test_every_family_is_drawn_even_for_three_graphs(family):
    atlas = GraphMap(trees([0, 2, 9]), FAMILIES[family].transformer(PAIR, resolution=5))
    assert np.isfinite(atlas.positions).all()
    cells = plots.unusual_cells(atlas, 2, atlas.places.degrees[-1])
    for figure in (plots.collection_map(atlas, graph=1, selected=[0]), plots.typical_graphs(atlas), cells):
        go.Figure(figure.to_dict())
        assert len(plots.figure_table(figure)) >= 2


@pytest.mark.parametrize(
    ("column", "legend", "note"),
    [
        (["b", "<a>"] * 10, ["&lt;a&gt;", "b"], ""),
        ([10, 2] * 10, ["2", "10"], ""),
        ([True, None] * 10, ["missing", "True"], "only one value"),
        ([np.nan, np.inf, *np.arange(18) / 7], ["missing"], "missing for 2 graphs"),
        ([1.5] * 20, ["1.5"], "only one value"),
        ([""] * 20, ["missing"], "missing for 20 graphs"),
        ([f"s{i:02}" for i in range(20)], [*(f"s0{i}" for i in range(7)), "others"], "20 different values"),
        (np.array(["a", 1] * 10, object), ["1", "a"], ""),
        (pd.date_range("2020-01-01", periods=20), [], ""),
    ],
)
def test_any_column_colors_the_map_and_orders_the_distances(column, legend, note):
    data = with_table(trees(range(20)), c=column)
    figure = go.Figure(plots.collection_map(GraphMap(data, FEATURES), "c").to_dict())
    assert [trace.name for trace in figure.data if trace.showlegend] == legend
    assert note in figure.layout.meta["note"]
    assert sum(len(trace.x) for trace in plots.collection_map(GraphMap(data, FEATURES), "c").data) == 20
    heatmap = plots.distance_heatmap(plots.Distances(data, FEATURES), "c")
    assert sorted(map(int, heatmap.data[0].x)) == list(range(20))
