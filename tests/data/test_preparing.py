"""Merging, missing values, thresholds, components, time series and dates."""

import json

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from emp_core import Dataset, InputError, load
from emp_core.cli import main
from emp_core.data.loading import prepare
from tests.data.files import edges, node_values, notes, read, written

TIES = ("ties.csv", "from,to,weight\na,b,1\nb,c,\nc,d,3\nd,a,inf\n")
PEOPLE = ("people.csv", "id,age\na,1\nb,2\nc,\nd,4\n")


def csv(array, **options):
    return pd.DataFrame(array).to_csv(index=False, **{"header": False} | options)


def series(seed, regions=8):
    return np.random.default_rng(seed).normal(size=(30, regions))


@pytest.mark.parametrize(("rule", "weight"), [(None, 3), ("min", 1), ("mean", 3), ("sum", 9), ("max", 6)])
def test_repeated_edges_merge_by_the_rule(rule, weight):
    assert edges(read("a,b,1\nb,a,2\na,b,6\n", merge=rule)[0], "weight") == {("a", "b"): weight}


def test_missing_values_drop_their_nodes_and_edges():
    data = load(TIES, PEOPLE, missing="drop")
    assert (data[0].nodes, edges(data[0], "weight")) == (["a", "b", "d"], {("a", "b"): 1})
    assert "not usable" not in notes(data)
    assert "Nodes with a missing value, dropped: 1" in notes(data)


def test_each_attribute_may_have_its_own_rule():
    data = load(TIES, PEOPLE, missing={"node:age": 0})
    assert node_values(data[0], "age") == {"a": 1, "b": 2, "c": 0, "d": 4}
    assert "edge:weight (2 of 4)" in notes(data)
    assert data.options == {"missing": {"node:age": 0}}


def test_a_dropped_graph_takes_its_label_and_row_and_is_listed():
    text = "graph,label,from,to,weight\ng1,x,a,b,1\ng2,y,a,b,\ng3,z,a,b,2\n"
    data = read(text, missing="drop_graph")
    assert (data.labels.tolist(), data.columns["graph"].tolist()) == (["x", "z"], ["g1", "g3"])
    assert ([record.name for record in data.left_out], data.positions.tolist()) == (["g2"], [0, 2])


@pytest.mark.parametrize("absolute", [False, True])
def test_subjects_get_equal_density(absolute):
    matrices = [np.corrcoef(series(seed).T) for seed in range(3)]
    matrices[0][0, 1:4] = matrices[0][1:4, 0] = 0  # which are no edges, and still pairs
    data = load(*((f"s{i}.csv", csv(m)) for i, m in enumerate(matrices)), density=0.25, absolute=absolute)
    for graph, matrix in zip(data, matrices, strict=True):
        expected = sorted(matrix[np.triu_indices(8, 1)], key=abs if absolute else None)[-7:]
        assert sorted(graph.edge_attributes["weight"]) == pytest.approx(sorted(expected))


def test_the_strongest_distances_are_the_shortest():
    [graph] = read("0,1,5,6\n1,0,4,3\n5,4,0,2\n6,3,2,0\n", strongest=0.5)
    assert sorted(graph.edge_attributes["weight"]) == [1, 2, 3]


@pytest.mark.parametrize("most", [1, 3])
def test_each_node_keeps_its_strongest(most):
    graph = nx.gnp_random_graph(20, 0.4, seed=1)
    nx.set_edge_attributes(
        graph, dict(zip(graph.edges, np.random.default_rng(0).random(200), strict=False)), "weight"
    )
    expected = {
        frozenset((node, other))
        for node in graph
        for other in sorted(graph[node], key=lambda other: -graph[node][other]["weight"])[:most]
    }
    assert set(map(frozenset, prepare(Dataset.from_networkx(graph), per_node=most)[0].edges)) == expected


def test_a_cut_among_equal_weights_is_noted():
    assert "equal weights" in notes(read("a,b,1\nb,c,1\n", strongest=0.5))


def test_the_largest_component_keeps_its_attributes():
    [graph] = read("from,to,weight\nx,y,9\na,b,1\nb,c,2\n", largest_component=True)
    assert edges(graph, "weight") == {("a", "b"): 1, ("b", "c"): 2}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"merge": "median"}, "merge must be one of"),
        ({"missing": "guess"}, "missing must be drop, drop_graph or a number"),
        ({"missing": {"age": 0}}, "missing names 'age'.* edge:weight"),
        ({"missing": "drop_graph"}, "none is left"),
        ({"strongest": 10}, "a share above 0 and up to 1"),
        ({"strongest": 0.1, "per_node": 2}, "not both"),
        ({"per_node": 2}, "edges without a weight"),
        ({"per_node": 2, "roles": {"weight": "ignore"}}, "no edge weights"),
    ],
)
def test_bad_steps_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        load(TIES, **options)


def test_time_series_of_subjects_become_their_correlations():
    names = [f"region {letter}" for letter in "ABCDEFGH"]
    files = [
        (f"s{i}.csv", pd.DataFrame(series(i), columns=names).rename_axis("time").to_csv()) for i in range(3)
    ]
    data = load(*files, ("people.csv", "subject,group\ns0,ill\ns1,well\ns2,ill\n"), kind="series")
    assert (data.labels.tolist(), data[2].nodes, data[2].weight_kind) == (
        ["ill", "well", "ill"],
        names,
        "similarities",
    )
    assert data[2].edge_attributes["weight"] == pytest.approx(np.corrcoef(series(2).T)[np.triu_indices(8, 1)])


def test_time_series_may_be_rows_with_names():
    text = pd.DataFrame(series(0, 3).T, index=["left", "right", "top"]).to_csv(header=False)
    weights = edges(read(text, kind="row_series")[0], "weight")
    assert weights["left", "top"] == pytest.approx(np.corrcoef(series(0, 3).T)[0, 2])


def test_a_flat_series_is_an_isolated_node_and_a_gap_drops_its_time_point():
    values = series(0, 4)
    values[:, 1], values[3, 2] = 7, np.nan
    data = read(csv(values), kind="series")
    expected = pd.DataFrame(values).dropna().corr()
    assert edges(data[0], "weight") == pytest.approx(
        {(str(u), str(v)): expected[u][v] for u, v in [(0, 2), (0, 3), (2, 3)]}
    )
    assert data[0].n_nodes == 4


@pytest.mark.parametrize(
    "days",
    [
        ("2024-03-25", "2024-03-02"),
        ("2024-03-25T01:00:00+01:00", "2024-03-02 00:00"),
        ("2024/3/25", "2024/3/2"),
        ("25/03/2024", "02/03/2024"),
        ("3/25/24", "3/2/24"),
        ("3/25/2024 12:00 AM", "3/2/2024 12:00 AM"),
        ("25.03.2024", "02.03.2024"),
        ("25-Mar-2024", "2-Mar-2024"),
        ('"March 25, 2024"', '"March 2, 2024"'),
        ("1711324800", "1709337600"),
    ],
)
def test_dates_are_times_and_merge_at_the_earliest(days):
    [graph] = read("from,to,met\na,b,{0}\nb,a,{1}\nb,c,{0}\n".format(*days))
    assert edges(graph, "met") == {("a", "b"): 1709337600, ("b", "c"): 1711324800}


def test_a_date_that_may_start_with_day_or_month_is_not_guessed():
    text = "from,to,met\na,b,02/03/2024\n"
    assert "set day_first" in notes(read(text))
    assert [read(text, day_first=first)[0].edge_attributes["met"][0] for first in (True, False)] == [
        1709337600,
        1706918400,
    ]


def test_unix_times_without_a_header_are_no_weights():
    [graph] = read("a b 1082040961\nb c 1082155839\na b 1092040961\n")
    assert edges(graph, "time")["a", "b"] == 1082040961
    assert "weight" not in graph.edge_attributes


def test_the_dates_of_graphs_sort_as_text():
    data = load(
        ("p.csv", TIES[1]),
        ("q.csv", TIES[1]),
        ("labels.csv", "file,label,seen\np,0,25.03.2024\nq,1,1.4.2024\n"),
    )
    assert data.columns["seen"].tolist() == ["2024-03-25", "2024-04-01"]


def test_parquet_reads_like_the_same_table_as_text():
    table = pd.DataFrame({"source": ["007", "7"], "target": ["NA", "007"], "weight": [0.1 + 0.2, None]})
    table["met"] = pd.to_datetime(["2024-03-02", "2024-03-25"])
    table["nothing"], table["flag"] = None, [True, False]
    table["kind"] = pd.Categorical(["x", "y"])
    assert (
        read(written(table.to_parquet), "a.parquet").fingerprint
        == read(table.to_csv(index=False)).fingerprint
    )


def test_a_parquet_matrix_keeps_its_row_names():
    table = pd.DataFrame(series(0, 3), columns=["p", "q", "r"]).corr()
    [graph] = read(written(table.to_parquet), "a.parquet")
    assert edges(graph, "weight")["p", "r"] == table["p"]["r"]


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"PAR1 cut", "damaged"), (written(pd.DataFrame({"ends": [[1, 2]]}).to_parquet), "'ends' holds lists")],
    ids=["cut", "lists"],
)
def test_unusable_parquet_is_refused(content, message):
    with pytest.raises(InputError, match=message):
        read(content, "a.parquet")


def test_the_command_takes_the_same_steps_and_words_a_question_in_flags(tmp_path, capsys):
    (tmp_path / "ties.csv").write_text(TIES[1])
    (tmp_path / "contacts.dat").write_text("100 11 12\n120 11 13\n140 12 13\n")
    main(["info", str(tmp_path / "ties.csv"), "--json", "--missing", "edge:weight=0", "--strongest", "0.5"])
    assert json.loads(capsys.readouterr().out)["edges"] == 2
    assert main(["info", str(tmp_path / "contacts.dat")]) == 2
    assert "(--role 1=time --role 2=source --role 3=target)" in capsys.readouterr().err
