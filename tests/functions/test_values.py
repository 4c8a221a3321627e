import networkx as nx
import numpy as np
import ot
import pytest
from scipy.linalg import expm

import emp_core as emp
from emp_core import limits, parallel, progress
from emp_core.data.building import as_graph
from emp_core.functions import values as cache
from emp_core.functions.ollivier import transport_steps
from emp_core.functions.registry import FUNCTIONS
from emp_core.functions.suitable import available, label_functions, usual_pair
from emp_core.functions.ties import merge_ties
from emp_core.functions.values import collection_values
from tests.references import AWKWARD_GRAPHS, random_graph, renumbered


def adjacency(graph):
    return nx.to_numpy_array(graph, weight=None)


def katz(graph):
    alpha = min(0.1, 0.9 / max(np.linalg.eigvalsh(adjacency(graph))[-1], 1))
    return nx.katz_centrality(graph, alpha, tol=1e-13, weight=None)


def eigenvector(graph):
    values, largest = dict.fromkeys(graph, 0.0), max(np.linalg.eigvalsh(adjacency(graph))[-1], 1)
    for nodes in nx.connected_components(graph):
        part = graph.subgraph(nodes)
        eigenvalues, vectors = np.linalg.eigh(adjacency(part))
        values.update(zip(part, np.abs(vectors[:, -1]) * eigenvalues[-1] / largest, strict=True))
    return values


def hks(graph):
    heat = expm(-10 * nx.normalized_laplacian_matrix(graph, weight=None).toarray())
    return dict(zip(graph, np.diag(heat), strict=True))


def ollivier(graph):
    hops = dict(nx.all_pairs_shortest_path_length(graph, 3))

    def curvature(u, v):
        masses = [np.array([0.5] + [0.5 / len(graph[w])] * len(graph[w])) for w in (u, v)]
        return 1 - ot.emd2(
            *masses, np.array([[hops[a][b] for b in (v, *graph[v])] for a in (u, *graph[u])], float)
        )

    return {edge: curvature(*edge) for edge in graph.edges}


REFERENCES = {
    "degree": lambda g: dict(g.degree),
    "closeness": nx.closeness_centrality,
    "betweenness": nx.betweenness_centrality,
    "katz": katz,
    "pagerank": lambda g: nx.pagerank(g, weight=None, tol=1e-14, max_iter=1000),
    "eigenvector": eigenvector,
    "clustering": nx.clustering,
    "core_number": nx.core_number,
    "eccentricity": lambda g: {v: max(nx.shortest_path_length(g, v).values()) for v in g},
    "hks": hks,
    "edge_betweenness": nx.edge_betweenness_centrality,
    "forman_ricci": lambda g: {
        (u, v): 4 - g.degree[u] - g.degree[v] + 3 * len(set(g[u]) & set(g[v])) for u, v in g.edges
    },
    "ollivier_ricci": ollivier,
    "jaccard": lambda g: {(u, v): value for u, v, value in nx.jaccard_coefficient(g, g.edges)},
}
GRAPHS = [
    *(graph for graph in AWKWARD_GRAPHS.values() if graph),
    *(renumbered(random_graph(seed, 25), seed) for seed in range(12)),
    nx.les_miserables_graph(),
    nx.powerlaw_cluster_graph(160, 3, 0.4, seed=0),
    nx.gnm_random_graph(150, 130, seed=0),
]


@pytest.mark.parametrize("name", REFERENCES)
def test_functions_equal_their_references(name):
    for graph in GRAPHS:
        expected = REFERENCES[name](graph)
        keys = graph.nodes if FUNCTIONS[name].domain == "node" else graph.edges
        assert emp.function_values(graph, name) == pytest.approx([expected[key] for key in keys], abs=1e-8)


def test_ollivier_ricci_on_dense_communities_shared_among_threads(monkeypatch):
    monkeypatch.setattr(parallel, "_LARGE_CELLS", 0)
    monkeypatch.setattr(parallel, "CHUNK_SECONDS", 1e-3)
    graph = nx.planted_partition_graph(2, 45, 0.5, 0.1, seed=0)
    graph.add_edges_from((0, v) for v in range(1, 80))
    values = collection_values(emp.Dataset.from_networkx([graph]), "ollivier_ricci", n_jobs=2)
    assert values == pytest.approx(list(ollivier(graph).values()), abs=1e-8)


def test_ollivier_ricci_between_hubs_with_many_neighbors():
    graph = nx.gnm_random_graph(400, 500, seed=0)
    graph.add_edges_from([(0, v) for v in range(1, 220)] + [(1, v) for v in range(200, 400)])
    assert emp.function_values(graph, "ollivier_ricci") == pytest.approx(
        list(ollivier(graph).values()), abs=1e-8
    )


def test_eigenvector_equals_networkx_on_a_connected_graph():
    graph = nx.karate_club_graph()
    expected = nx.eigenvector_centrality(graph, tol=1e-13, max_iter=10_000)
    assert emp.function_values(graph, "eigenvector") == pytest.approx(list(expected.values()))


@pytest.mark.parametrize("name", REFERENCES)
def test_symmetric_nodes_and_edges_get_identical_values(name):
    for graph in (nx.circulant_graph(31, [1]), nx.petersen_graph(), nx.hypercube_graph(7)):
        assert len(set(emp.function_values(renumbered(graph, 0), name))) == 1


@pytest.mark.parametrize("bridge", [20, 150])
def test_far_apart_twins_share_the_eigenvector(bridge):
    graph = renumbered(nx.barbell_graph(8, bridge), 1)
    values = dict(zip(graph, emp.function_values(graph, "eigenvector"), strict=True))
    assert values[0] == values[len(graph) - 1] > 0.2


def test_eigenvector_of_a_long_path_is_a_sine():
    expected = np.sin(np.pi * np.arange(1, 3001) / 3001)
    values = emp.function_values(nx.path_graph(3000), "eigenvector")
    np.testing.assert_allclose(values, expected / np.linalg.norm(expected), atol=1e-9)
    np.testing.assert_array_equal(values, values[::-1])


def test_attributes_come_back_untouched():
    graph = nx.Graph([("a", "b", {"weight": 1.0}), ("b", "c", {"weight": 1 + 1e-13})])
    assert emp.function_values(graph, "edge:weight").tolist() == [1.0, 1 + 1e-13]
    assert emp.function_values(graph, "edge:weight:desc").tolist() == [1.0, 1 + 1e-13]
    assert emp.function_values(graph, "weighted_degree") == pytest.approx([1, 2, 1])


def test_changing_the_result_does_not_change_the_cache():
    emp.function_values(nx.path_graph(3), "degree")[:] = 9
    assert emp.function_values(nx.path_graph(3), "degree").tolist() == [1, 2, 1]


def test_values_are_computed_once_for_equal_graphs():
    first, second = (emp.Dataset.from_networkx([nx.ladder_graph(17)]) for _ in range(2))
    cache.clear_cache()
    assert cache.missing(second, ["katz"])
    emp.function_values(first[0], "katz")
    assert not cache.missing(second, ["katz:desc"])


@pytest.mark.parametrize("length", [None, "edge:c", "ollivier_ricci", "edge_betweenness"])
def test_power_is_the_shortest_path_distance(length):
    for seed in range(8):
        graph = nx.disjoint_union(random_graph(seed), random_graph(seed + 50, 4))
        lengths = emp.function_values(graph, length) if length else np.ones(len(graph.edges))
        lengths = 1 - lengths if length == "ollivier_ricci" else lengths
        nx.set_edge_attributes(graph, dict(zip(graph.edges, lengths, strict=True)), "length")
        found = dict(nx.all_pairs_dijkstra_path_length(graph, weight="length"))
        expected = [[found[u].get(v, np.inf) for v in graph] for u in graph]
        np.testing.assert_allclose(
            emp.function_values(graph, f"power:{length}" if length else "power"), expected, atol=1e-8
        )


def test_codensity_is_the_mean_distance_to_five_neighbors():
    graph = nx.empty_graph(8)
    nx.set_node_attributes(graph, {v: {"x": 3 * v, "y": 4 * v, "label": v % 2} for v in graph})
    assert emp.function_values(graph, "codensity")[[0, 3]] == pytest.approx([15, 9])


def gappy_graph():
    graph = nx.path_graph(3)
    nx.set_node_attributes(graph, {0: {"age": 1, "town": "x", "n": 1}, 1: {"age": 2, "n": 0}, 2: {"n": 5}})
    nx.set_edge_attributes(graph, -1, "weight")
    return graph


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("degre", "Did you mean 'degree'"),
        ("node:size", "no node attribute 'size'"),
        ("node:age", "1 of 3 nodes whose 'age' is missing"),
        ("node:town", "holds text"),
        ("power:edge:weight", "lengths of 0 or more"),
        ("power:degree", "must be an edge function"),
        ("power:desc", "cannot run from high to low"),
        ("grade:x", "imported complex"),
        (3, "named by a string"),
    ],
)
def test_unusable_functions_are_refused_by_name(name, message):
    with pytest.raises(emp.InputError, match=message):
        emp.function_values(gappy_graph(), name)


def test_exactly_the_usable_attributes_are_offered():
    data = emp.Dataset.from_networkx([gappy_graph()])
    names = available(data)
    assert [name for name in names if name.startswith(("node:", "edge:", "power:edge:"))] == [
        "node:n",
        "edge:weight",
    ]
    for name in names:
        assert np.isfinite(emp.function_values(data[0], name)).all()


def test_too_many_pairs_are_refused_and_not_offered():
    data = emp.Dataset.from_networkx([nx.path_graph(limits.PAIRED_NODES + 1)])
    assert "power" not in available(data)
    with pytest.raises(emp.InputError, match="Too many nodes in one graph"):
        emp.function_values(data[0], "power")


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_a_long_function_can_be_stopped_part_way(n_jobs):
    data, seen = emp.Dataset.from_networkx([nx.cycle_graph(4000 + i) for i in range(3)]), []

    def stop_soon(fraction, text):
        seen.append(text)
        if len(seen) > 2:
            raise progress.Stopped

    with progress.watch(stop_soon), pytest.raises(progress.Stopped):
        cache.collection_values(data, "betweenness", n_jobs)
    assert seen[-1] == "Computing betweenness"
    assert cache.missing(data, ["betweenness"])


def test_a_single_graph_opens_on_its_own_measurements():
    graph = nx.path_graph(5)
    nx.set_node_attributes(graph, {node: 5 - node for node in graph}, "Nr")
    for name in ("x", "rent"):
        nx.set_node_attributes(graph, {node: 2.5 * node for node in graph}, name)
    nx.set_edge_attributes(graph, {edge: sum(edge) for edge in graph.edges}, "hours")
    one, many = (emp.Dataset.from_networkx([graph] * count) for count in (1, 2))
    assert usual_pair(one, available(one)) == ("node:rent", "edge:hours")
    assert usual_pair(many, available(many)) == ("degree", "forman_ricci")


def test_merging_ties_moves_no_value_far_however_densely_they_lie():
    spread = np.random.default_rng(0).random(20_000)
    values = np.concatenate([spread, spread * (1 + 1e-15)])
    merged = merge_ties(values, 1e-3)
    assert np.abs(merged - values).max() <= 1e-3
    assert np.array_equal(merged[:20_000], merged[20_000:])


@pytest.mark.parametrize("angle", [0, 0.5, 1.1])
def test_turning_a_ring_of_lattice_points_keeps_its_alpha_holes(angle):
    points = np.array([(x, y) for x in range(12) for y in range(12) if min(x, y, 11 - x, 11 - y) < 2])
    turned = points @ [[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]
    graph = nx.empty_graph(len(points))
    nx.set_node_attributes(graph, dict(enumerate(turned)), "p")
    holes = emp.bifiltration(graph, "codensity", "alpha").betti([99], [0.4, 0.5, 1, 3, 5])
    assert holes.tolist() == [[0, 41, 1, 1, 0]]  # 40 unit squares around the large hole


@pytest.mark.parametrize("time", [0.01, 1, 10, 300, 10_000])
def test_hks_at_any_time(time):
    graph = nx.lollipop_graph(5, 40)
    expected = np.diag(expm(-time * nx.normalized_laplacian_matrix(graph).toarray()))
    assert emp.function_values(graph, f"hks:{time}") == pytest.approx(expected, abs=1e-9)


def test_ollivier_ricci_needs_no_flows_on_stars_and_cliques_and_refuses_what_is_too_dense():
    assert set(emp.function_values(nx.star_graph(20_000), "ollivier_ricci")) == {1 / 20_000}
    assert not transport_steps(300, as_graph(nx.complete_graph(300)).edge_index).any()
    pairs = np.argwhere(np.triu(np.random.default_rng(0).random((1000, 1000)) < 0.5, 1))
    with pytest.raises(emp.InputError, match="Use forman_ricci"):
        emp.function_values(emp.Graph(range(1000), pairs.astype(np.int32, order="C")), "ollivier_ricci")


def test_an_attribute_of_whole_graphs_is_no_function():
    graphs = [nx.path_graph(4), nx.path_graph(5)]
    for site, graph in enumerate(graphs):
        nx.set_node_attributes(graph, site, "label")
    data = emp.Dataset.from_networkx(graphs)
    assert "node:label" not in available(data)
    assert label_functions(data) == []


def test_ollivier_ricci_refuses_two_hubs_whose_flows_would_not_fit():
    edges = [(0, 1), *((leaf % 2, leaf) for leaf in range(2, 40_000))]
    with pytest.raises(emp.InputError, match="between two hubs"):
        emp.function_values(nx.Graph(edges), "ollivier_ricci")
