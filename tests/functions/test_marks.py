import networkx as nx
import numpy as np
import pytest
from scipy.spatial.distance import cdist

import emp_core as emp
from emp_core.data.readers.points import point_cloud
from emp_core.functions.suitable import label_functions
from emp_core.functions.values import collection_values
from tests.references import random_graph, renumbered


def labeled(graph, seed=0):
    labels = np.random.default_rng(seed).integers(4, size=len(graph)).tolist()
    nx.set_node_attributes(graph, dict(zip(graph, labels, strict=True)), "label")
    nx.set_node_attributes(graph, {node: "CNOS"[label] for node, label in graph.nodes("label")}, "atom")
    return graph


def of_distances(points):
    return nx.from_numpy_array(cdist(points, points))


def marked(graph):
    return np.array([label == 3 for _, label in graph.nodes("label")])


def lazy_walk(chances):
    chances = chances + np.diag(chances.sum(axis=1) == 0)
    return (np.eye(len(chances)) + chances / chances.sum(axis=1, keepdims=True)) / 2


GRAPHS = [labeled(nx.disjoint_union(random_graph(seed), nx.path_graph(2)), seed) for seed in range(10)]
POINTS = np.random.default_rng(1).random((14, 3))


@pytest.mark.parametrize("label", ["label=3", "label=3.0", "atom=S"])
def test_near_counts_hops_and_puts_the_unreached_last(label):
    expected = []
    for graph in GRAPHS:
        sources = {node for node, value in graph.nodes("label") if value == 3}
        hops = nx.multi_source_dijkstra_path_length(graph, sources, weight=lambda *_: 1) if sources else {}
        expected += [hops.get(node, len(graph)) for node in graph]
    assert collection_values(emp.Dataset.from_networkx(GRAPHS), f"near:{label}").tolist() == expected


def test_share_is_two_steps_of_the_lazy_walk():
    walks = [lazy_walk(nx.to_numpy_array(graph, weight=None)) for graph in GRAPHS]
    expected = np.concatenate([walk @ walk @ marked(g) for walk, g in zip(walks, GRAPHS, strict=True)])
    assert collection_values(emp.Dataset.from_networkx(GRAPHS), "share:atom=S") == pytest.approx(expected)


@pytest.mark.parametrize("scale", [1e-3, 1, 1e4])
def test_a_distance_matrix_and_its_cloud_go_by_length(scale):
    graph, lengths = labeled(of_distances(scale * POINTS)), scale * cdist(POINTS, POINTS)
    cloud = point_cloud(scale * POINTS, attributes={"label": 3.0 * marked(graph)})
    nearest = np.sort(lengths)[:, 1]
    walk = lazy_walk(np.exp(-lengths / nearest.mean()) - np.eye(len(POINTS)))
    for each in (graph, cloud):
        assert emp.function_values(each, "near:label=3") == pytest.approx(lengths[marked(graph)].min(axis=0))
        assert emp.function_values(each, "share:label=3") == pytest.approx(walk @ walk @ marked(graph))
        assert emp.function_values(each, "from:2") == pytest.approx(lengths[2])
        assert emp.function_values(each, "near:label=9").min() > lengths.max()


@pytest.mark.parametrize("name", ["near:label=3", "share:label=3"])
def test_a_graphs_values_do_not_depend_on_its_collection(name):
    graphs = [labeled(nx.cycle_graph(9), 5), labeled(of_distances(2 * POINTS)), labeled(nx.empty_graph(3))]
    together = collection_values(emp.Dataset.from_networkx([*graphs, nx.Graph()]), name)
    for graph in graphs:
        graph.nodes[0]["other"] = 1  # so that the cache cannot answer
    assert together.tolist() == [value for graph in graphs for value in emp.function_values(graph, name)]


def test_symmetric_nodes_have_the_same_share():
    graph = nx.hypercube_graph(5)
    nx.set_node_attributes(graph, {node: sum(node) % 3 for node in graph}, "label")
    assert len(set(emp.function_values(renumbered(graph, 0), "share:label=1"))) <= 6


def test_graphs_that_differ_only_in_text_or_names_have_their_own_values():
    for towns, expected in (("abb", [0, 1, 2]), ("bba", [2, 1, 0])):
        graph = nx.path_graph(3)
        nx.set_node_attributes(graph, dict(enumerate(towns)), "town")
        assert emp.function_values(graph, "near:town=a").tolist() == expected
    assert emp.function_values(nx.path_graph("xyz"), "from:x").tolist() == [0, 1, 2]
    assert emp.function_values(nx.path_graph("zyx"), "from:x").tolist() == [2, 1, 0]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("near:label", "as in near:label=3"),
        ("share:size=1", "no node attribute"),
        ("from:Ann", "no node 'Ann'"),
    ],
)
def test_a_mark_that_cannot_be_found_is_refused(name, message):
    with pytest.raises(emp.InputError, match=message):
        emp.function_values(GRAPHS[0], name)


def test_common_labels_are_listed_once_and_the_commonest_first():
    graph = nx.path_graph(78)
    labels = [label for label in range(12) for _ in range(label + 1)]
    for node, label in enumerate(labels):
        graph.add_node(node, label=label, symbol=f"s{label}", name=f"n{node}", age=node % 3)
    expected = [f"{family}:symbol=s{label}" for label in range(11, 3, -1) for family in ("near", "share")]
    assert label_functions(emp.Dataset.from_networkx([graph])) == expected
    assert label_functions(emp.Dataset.from_networkx([nx.path_graph(5)])) == []


def test_a_small_graph_without_the_label_enters_after_a_large_ones_farthest_node():
    large, small = nx.path_graph(9), nx.path_graph(3)
    for graph in (large, small):
        nx.set_node_attributes(graph, 0, "label")
    large.nodes[0]["label"] = 1
    curves = emp.EMP(("near:label=1",), degrees=(0,)).fit_transform([large, small])
    assert curves.tolist() == [[1] * 9, [0] * 8 + [1]]


def test_a_bifiltration_finds_an_edge_attribute_in_a_formula():
    graph = nx.cycle_graph(4)
    nx.set_edge_attributes(graph, dict(zip(graph.edges, [1, -2, 3, -4], strict=True)), "flow")
    assert emp.bifiltration(graph, "from:0", "formula:abs(flow)").betti([2], [3, 4], 1).tolist() == [[0, 1]]
