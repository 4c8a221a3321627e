"""The edges as they were read, and the rules that merge them."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import emp_core as emp
from emp_core.data.building import subgraph
from tests.data.files import TU, edges, notes, read, zipped


def multigraph(seed):
    rng = np.random.default_rng(seed)
    rows = pd.DataFrame(rng.integers(6, size=(40, 2)), columns=["source", "target"])
    rows["weight"] = np.where(rng.random(40) < 0.2, np.nan, rng.normal(size=40))
    rows["time"] = rng.integers(100, size=40).astype(float)
    graph = nx.from_pandas_edgelist(rows, edge_attr=True, create_using=nx.MultiDiGraph)
    rows = rows[rows.source != rows.target]
    pairs = [tuple(sorted(map(str, pair))) for pair in zip(rows.source, rows.target, strict=True)]
    return emp.Dataset.from_networkx(graph), graph, rows.groupby(pd.Series(pairs, rows.index))


@pytest.mark.parametrize("rule", ["min", "mean", "sum", "max"])
def test_a_rule_merges_as_pandas_does(rule):
    data, _, groups = multigraph(0)
    weights = groups["weight"].sum(min_count=1) if rule == "sum" else groups["weight"].agg(rule)
    merged = data.merged(rule)
    assert edges(merged[0], "weight") == pytest.approx(weights.to_dict(), nan_ok=True)
    assert edges(merged[0], "time") == pytest.approx(groups["time"].agg(rule.replace("sum", "min")).to_dict())
    assert f"take their {rule}" in notes(merged)


def test_without_a_rule_times_merge_at_the_earliest():
    data, _, groups = multigraph(1)
    assert edges(data[0], "time") == groups["time"].min().to_dict()
    assert edges(data[0], "weight") == pytest.approx(groups["weight"].mean().to_dict(), nan_ok=True)


def test_unix_times_are_times_under_any_name():
    graph = nx.MultiGraph([(0, 1, {"sent": 1092040961}), (1, 0, {"sent": 1082040961})])
    assert emp.function_values(graph, "edge:sent").tolist() == [1082040961]


def test_the_records_keep_directions_and_follow_a_subgraph():
    [graph], whole, _ = multigraph(2)
    kept_nodes, kept_edges = np.arange(graph.n_nodes) != 1, np.arange(graph.n_edges) != graph.n_edges - 1
    part = subgraph(graph, kept_nodes, kept_edges)
    listed = [
        sorted((each.nodes[u], each.nodes[v]) for u, v in each.edge_records.ends) for each in (graph, part)
    ]
    assert listed[0] == sorted(whole.edges())
    assert listed[1] == [
        pair for pair in listed[0] if graph.nodes[1] not in pair and set(pair) != set(graph.edges[-1])
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "a.graphml",
            '<graphml><graph edgedefault="directed"><edge source="2" target="1"/></graph></graphml>',
        ),
        (
            "a.gexf",
            '<gexf><graph defaultedgetype="directed"><edge source="2" target="1"/></graph></gexf>',
        ),
        ("a.gml", "graph [ directed 1 node [ id 1 ] node [ id 2 ] edge [ source 2 target 1 ] ]"),
        ("a.net", "*Vertices 2\n*Arcs\n2 1\n"),
        ("a.json", '{"directed": true, "nodes": [1, 2], "links": [{"source": 2, "target": 1}]}'),
        ("a.mtx", "%%MatrixMarket matrix coordinate pattern general\n2 2 1\n2 1\n"),
    ],
)
def test_a_file_says_whether_its_edges_have_a_direction(name, text):
    [graph] = read(text, name)
    assert graph.edge_records.is_directed
    assert [graph.nodes[end] for end in graph.edge_records.ends[0]] == ["2", "1"]
    for one_way, both_ways in [
        ('"directed">', '"undirected">'),
        ("directed 1", ""),
        ("Arcs", "Edges"),
        ("true", "false"),
        ("general", "symmetric"),
    ]:
        text = text.replace(one_way, both_ways)
    assert not read(text, name)[0].edge_records.is_directed


def test_a_temporal_tu_collection_has_label_histories_and_times():
    parts = {
        "T_A.txt": "1, 2\n2, 1\n1, 2\n2, 1\n3, 4\n4, 3\n",
        "T_graph_indicator.txt": "1\n1\n2\n2\n",
        "T_node_labels.txt": "0, 0, 7, 1\n0, 1\n0, 0\n0, 0, 3, 1\n",
        "T_edge_attributes.txt": "9\n9\n5\n5\n2\n2\n",
    }
    first, second = data = read(zipped(parts), "T.zip")
    assert (first.node_attributes["label"].tolist(), second.node_attributes["label"].tolist()) == (
        [1, 1],
        [0, 1],
    )
    np.testing.assert_equal(first.node_attributes["changed"], [7, np.nan])
    assert (first.edge_attributes["time"].tolist(), first.edge_attributes["count"].tolist()) == ([5], [2])
    assert [graph.edge_attributes["time"].tolist() for graph in data.merged("max")] == [[9], [2]]


def test_the_two_directions_of_a_tu_edge_are_not_added_up():
    assert read(zipped(TU), "T.zip").merged("sum")[0].edge_attributes["weight"].tolist() == [0.5, 1.5]
