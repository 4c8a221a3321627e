from dataclasses import replace

import networkx as nx
import numpy as np
import ot
import pytest

import emp_core as emp
from emp_core.data.building import as_graph
from emp_core.functions.registry import FUNCTIONS
from emp_core.functions.suitable import available, variants
from tests.references import random_graph


def weighted(graph, weights):
    nx.set_edge_attributes(graph, dict(zip(graph.edges, weights, strict=False)), "weight")
    return graph


def forman(graph):
    def curvature(u, v):
        touching = [graph[a][c]["weight"] for a, b in ((u, v), (v, u)) for c in graph[a] if c != b]
        weight = graph[u][v]["weight"]
        return weight * (2 / weight - sum((weight * other) ** -0.5 for other in touching))

    return {edge: curvature(*edge) for edge in graph.edges}


def ollivier(graph):
    apart = dict(nx.all_pairs_dijkstra_path_length(graph))

    def curvature(u, v):
        masses = [np.array([0.5] + [0.5 / len(graph[w])] * len(graph[w])) for w in (u, v)]
        costs = np.array([[apart[a][b] for b in (v, *graph[v])] for a in (u, *graph[u])], float)
        return 1 - ot.emd2(*masses, costs) / apart[u][v]

    return {edge: curvature(*edge) for edge in graph.edges}


REFERENCES = {
    "weighted_closeness": lambda g: nx.closeness_centrality(g, distance="weight"),
    "weighted_betweenness": lambda g: nx.betweenness_centrality(g, weight="weight"),
    "weighted_pagerank": lambda g: nx.pagerank(g, tol=1e-14, max_iter=1000),
    "weighted_edge_betweenness": lambda g: nx.edge_betweenness_centrality(g, weight="weight"),
    "weighted_forman_ricci": forman,
    "weighted_ollivier_ricci": ollivier,
}
RANDOM = np.random.default_rng(0)
GRAPHS = [
    *(weighted(random_graph(seed, 15), RANDOM.integers(1, 4, 200).tolist()) for seed in range(4)),
    weighted(nx.gnm_random_graph(30, 35, seed=0), 1e-12 * RANDOM.random(35)),
    nx.karate_club_graph(),
    nx.empty_graph(2),
]


@pytest.mark.parametrize("name", REFERENCES)
def test_weighted_functions_equal_their_references(name):
    for graph in GRAPHS:
        expected = REFERENCES[name](graph)
        keys = graph.nodes if FUNCTIONS[name].domain == "node" else graph.edges
        assert emp.function_values(graph, name) == pytest.approx([expected[key] for key in keys], 1e-9, 1e-8)


@pytest.mark.parametrize(
    "name", ["closeness", "betweenness", "pagerank", "edge_betweenness", "ollivier_ricci"]
)
def test_weights_of_one_change_nothing(name):
    graph = nx.karate_club_graph()
    assert emp.function_values(graph, f"weighted_{name}:formula:1") == pytest.approx(
        emp.function_values(graph, name)
    )


def test_betweenness_adds_up_over_blocks_of_sources(monkeypatch):
    monkeypatch.setattr("emp_core.progress._STEPS_PER_BLOCK", 5_000)
    graph = weighted(nx.gnm_random_graph(20, 40, seed=1), RANDOM.random(40))
    expected = nx.betweenness_centrality(graph, weight="weight")
    assert emp.function_values(graph, "weighted_betweenness") == pytest.approx(list(expected.values()))


def test_strong_correlations_are_short_and_short_distances_are_strong():
    signed = as_graph(weighted(nx.complete_graph(6), RANDOM.uniform(-1, 1, 15)))
    with pytest.raises(emp.InputError, match="need weights above 0"):
        emp.function_values(signed, "weighted_closeness")
    assert emp.function_values(
        replace(signed, weight_kind="similarities"), "weighted_closeness"
    ) == pytest.approx(emp.function_values(signed, "weighted_closeness:formula:1 / abs(weight)"))
    lengths = replace(as_graph(GRAPHS[0]), weight_kind="distances")
    assert emp.function_values(lengths, "weighted_pagerank") == pytest.approx(
        emp.function_values(lengths, "weighted_pagerank:formula:1 / weight")
    )


def test_in_and_out_degree_count_the_records():
    graph = nx.MultiDiGraph([(0, 1), (0, 1), (1, 0), (2, 1), (2, 2)])
    graph.add_node(3)
    assert emp.function_values(graph, "in_degree").tolist() == [count for _, count in graph.in_degree]
    assert emp.function_values(graph, "out_degree").tolist() == [count for _, count in graph.out_degree]
    with pytest.raises(emp.InputError, match="without a direction"):
        emp.function_values(nx.path_graph(3), "in_degree")


@pytest.mark.parametrize(
    ("graph", "expected"),
    [
        (nx.path_graph(3), set()),
        (nx.path_graph(3).to_directed(), set()),
        (nx.path_graph(3, nx.DiGraph), {"in_degree", "out_degree"}),
        (weighted(nx.path_graph(3), [1, 2]), set(REFERENCES)),
        (weighted(nx.path_graph(3), [1, -2]), set()),
    ],
)
def test_variants_are_offered_where_they_apply_and_kept_from_the_finder(graph, expected):
    data = emp.Dataset.from_networkx([graph])
    offered = set(variants(data, available(data)))
    assert offered == expected | {"hks:1", "hks:100", "neighbors"}
    assert not offered & set(available(data))
