import numpy as np
import pytest

from emp_core import InputError, load
from tests.data.files import TU, edges, node_values, notes, read, zipped

PATH = "source,target\na,b\nb,c\n"
PAIR = "source,target\na,b\n"


def summary(data):
    return [
        (graph.name, graph.n_edges, label) for graph, label in zip(data, data.labels.tolist(), strict=True)
    ]


def test_a_tu_zip_a_folder_and_loose_files_are_the_same(tmp_path):
    (tmp_path / "TOY").mkdir()
    for name, text in TU.items():
        (tmp_path / name).write_text(text)
    data = read(zipped(TU), "TOY.zip")
    assert (data.name, data.notes, data.labels.tolist()) == ("TOY", [], [1, -1])
    assert data.sizes.tolist() == [[3, 2], [3, 1]]
    assert edges(data[1], "weight") == {("0", "1"): 2}
    attributes = {name: values.tolist() for name, values in data[1].node_attributes.items()}
    assert attributes == {"label": [2, 2, 1], "attr1": [3.5, 4.5, 5.5], "attr2": [-3, -4, -5]}
    assert load(tmp_path).fingerprint == load(*(tmp_path / "TOY").iterdir()).fingerprint == data.fingerprint


def test_tu_nodes_need_not_be_in_the_order_of_their_graphs():
    parts = {"T_A.txt": "1, 3\n", "T_graph_indicator.txt": "2\n1\n2\n", "T_node_labels.txt": "5\n6\n7\n"}
    data = read(zipped(parts), "T.zip")
    assert [graph.node_attributes["label"].tolist() for graph in data] == [[6], [5, 7]]
    assert data.sizes[:, 1].tolist() == [0, 1]


@pytest.mark.parametrize(
    ("part", "text", "message"),
    [
        ("A", "1, 2\n3, 4\n", "TOY_A.txt, line 2: the edge joins two different graphs"),
        ("A", "1, 2\n2, 9\n", "TOY_A.txt, line 2: nodes are numbered from 1 to 6"),
        ("A", "1, 2\n2, x\n", "TOY_A.txt, line 2: '2, x'"),
        ("A", "edges\n1, 2\n", "TOY_A.txt, line 1: 'edges' is not a row of 2 whole numbers"),
        ("graph_labels", "1\n", "1 rows for 2 graphs"),
        ("node_labels", "1\n", "needs 6"),
        ("graph_indicator", None, "no TOY_graph_indicator.txt"),
    ],
)
def test_a_damaged_tu_collection_is_refused(part, text, message):
    parts = TU | {f"TOY/TOY_{part}.txt": text}
    with pytest.raises(InputError, match=message):
        read(zipped({name: text for name, text in parts.items() if text}), "TOY.zip")


def test_folders_are_classes_and_clutter_is_passed_over():
    members = {"set/train/dog/g10.csv": PATH, "set/train/dog/g2.csv": PAIR, "set/test/cat/g1.csv": PATH}
    clutter = {
        "__MACOSX/set/._g1.csv": "\0",
        "set/.DS_Store": "\0",
        "set/README.txt": "Hi",
        "set/plot.py": "1",
    }
    data = read(zipped(members | clutter), "set.zip")
    assert summary(data) == [("g1", 2, "cat"), ("g2", 1, "dog"), ("g10", 2, "dog")]
    assert "not read: set.zip/set/plot.py." in notes(data)


@pytest.mark.parametrize(
    "labels", ["file,label\nb.csv,1\nA.csv,0\nz.csv,1\n", "b;1\na;0\nz;1\n", "Class,Graph\n1,b\n0,a\n1,z\n"]
)
def test_a_labels_table_stays_aligned(labels):
    data = read(zipped({"a.csv": PATH, "ab.csv": PATH, "b.csv": PAIR, "labels.csv": labels}), "set.zip")
    assert summary(data) == [("a", 2, 0), ("b", 1, 1)]
    assert "without a class label, dropped: 1" in notes(data)
    assert "name no graph: 1" in notes(data)


def test_a_damaged_member_is_named():
    with pytest.raises(InputError, match=r"set.zip/dog/b.graphml: the XML is damaged"):
        read(zipped({"cat/a.csv": PATH, "dog/b.graphml": "<graphml>"}), "set.zip")


def test_kinds_do_not_mix():
    with pytest.raises(InputError, match="cannot mix"):
        load(("a.csv", PATH), ("b.txt", "--datatype bifiltration\n0 ; 0 0\n"))


def test_a_long_table_with_its_node_table():
    ties = "Graph ID,Label,Source,Target\ng2,x,a,b\ng1,y,a,b\ng2,x,b,c\ng3,,a,b\n"
    people = "graph,node,age\ng1,a,1\ng1,b,2\ng2,a,3\ng2,b,4\ng2,c,5\n"
    data = load(("ties.csv", ties), ("people.csv", people))
    assert summary(data) == [("g2", 2, "x"), ("g1", 1, "y")]
    assert [node_values(graph, "age") for graph in data] == [{"a": 3, "b": 4, "c": 5}, {"a": 1, "b": 2}]


def test_a_label_that_changes_within_a_graph_is_no_class():
    data = read("graph,source,target,label\n1,a,b,x\n1,b,c,y\n")
    assert data.labels is None
    assert data[0].edge_attributes["label"].tolist() == ["x", "y"]


@pytest.mark.parametrize(
    "table", ["Id,age\nd,4\na,1\nb,2\n", "person,age\nd,4\na,1\nb,2\n", "id,name,age\n1,d,4\n2,a,1\n3,b,2\n"]
)
def test_a_node_table_adds_attributes_and_isolated_nodes(table):
    data = load(("people.csv", table), ("ties.csv", PATH))
    assert (data.name, list(data[0].nodes)) == ("ties", ["a", "b", "c", "d"])
    np.testing.assert_array_equal(data[0].node_attributes["age"], [1, 2, np.nan, 4])
    assert "node:age (1 of 4). One is at 'c'." in notes(data)
    assert "left without its attributes: 1. The first is 'c'." in notes(data)


def test_each_edge_list_gets_its_own_node_table():
    files = {"g1_edges.csv": PAIR, "g2_edges.csv": PAIR}
    files |= {"g1_nodes.csv": "id,v\na,1\nb,2\n", "g2_nodes.csv": "id,v\na,3\nb,4\n"}
    assert [graph.node_attributes["v"].tolist() for graph in load(*files.items())] == [[1, 2], [3, 4]]


def test_a_node_table_names_the_rows_of_a_bare_matrix():
    [graph] = load(("m.csv", "0,1,0\n1,0,1\n0,1,0\n"), ("regions.csv", "name,x,y\nA,1.5,2\nB,2,3\nC,4,5\n"))
    assert edges(graph) == {("A", "B"), ("B", "C")}


@pytest.mark.parametrize(
    ("table", "message"),
    [("id,age\nq,1\nr,2\n", "no value in column 'id'"), ("id,age\na,1\na,2\n", "line 3: the node 'a'")],
)
def test_a_node_table_that_does_not_fit_is_refused(table, message):
    with pytest.raises(InputError, match=f"^nodes.csv.*{message}"):
        load(("edges.csv", PATH), ("nodes.csv", table))


def test_open_files_and_missing_paths(tmp_path):
    (tmp_path / "ties.csv").write_text(PATH)
    for mode in ("r", "rb"):
        with open(tmp_path / "ties.csv", mode) as file:
            assert load(file).name == "ties"
    with pytest.raises(InputError, match=r"absent\.csv: "):
        load(tmp_path / "absent.csv")


def test_accents_match_however_they_are_composed():
    data = load(("Zoe\u0308.csv", PATH), ("b.csv", PAIR), ("labels.csv", "file,label\nZoë,1\nb,0\n"))
    assert data.labels.tolist() == [1, 0]
    [graph] = load(("e.csv", "from,to\nZoë,b\n"), ("n.csv", "id,age\nZoe\u0308,3\nb,4\n"))
    assert node_values(graph, "age") == {"Zoë": 3, "b": 4}


def test_every_graph_has_a_count_if_one_has_merged_edges():
    data = load(("a.csv", PAIR + "b,a\n"), ("b.csv", PATH))
    assert [graph.edge_attributes["count"].tolist() for graph in data] == [[2], [1, 1]]


@pytest.mark.parametrize(
    ("written", "labels"),
    [
        (["EU", "NA", "nan"], ["EU", "NA"]),
        (["0", "NA", "1"], [0, 1]),
        (["0", "#DIV/0!", "-"], [0]),
        (["-1.000e+00", "1.00", "2"], [-1, 1, 2]),
        (["007", "7", ""], ["007", "7"]),
    ],
)
def test_na_is_a_class_among_names_and_missing_among_numbers(written, labels):
    data = read("graph,label,from,to\n" + "".join(f"{i},{label},a,b\n" for i, label in enumerate(written)))
    assert data.labels.tolist() == labels
    assert ("'NA' is kept as a class" in notes(data)) == ("NA" in labels)
    assert ("without a class label" in notes(data)) == (len(labels) < len(written))


def test_node_tables_may_have_a_folder_of_their_own():
    files = {"edges/g1.csv": PAIR, "edges/g2.csv": PAIR}
    files |= {"nodes/g1.csv": "id,v\na,1\nb,2\n", "nodes/g2.csv": "id,v\na,3\nb,4\n"}
    data = read(zipped(files), "set.zip")
    assert [graph.node_attributes["v"].tolist() for graph in data] == [[1, 2], [3, 4]]


def test_an_attribute_that_is_replaced_is_named():
    data = load(("ties.csv", PAIR), ("old.csv", "id,age\na,1\nb,2\n"), ("new.csv", "id,age\na,3\nb,4\n"))
    assert node_values(data[0], "age") == {"a": 3, "b": 4}
    assert "replaced by those of the node table: 1. The first is 'age'" in notes(data)


def test_ids_written_as_floats_match_in_both_tables():
    [graph] = load(("edges.csv", "from,to\n1.0,2.0\n"), ("nodes.csv", "id,age\n1.0,5\n2.0,6\n"))
    assert node_values(graph, "age") == {"1": 5, "2": 6}


def test_rows_without_a_graph_leave_the_others_aligned():
    data = read("cloud,name,x,y,heat\n,a,0.5,1,1\nc1,b,,2,2\nc1,c,1.5,3,3\nc2,d,2.5,4,4\n")
    assert [(node_values(cloud, "x"), node_values(cloud, "heat")) for cloud in data] == [
        ({"c": 1.5}, {"c": 3}),
        ({"d": 2.5}, {"d": 4}),
    ]


def test_a_node_table_needs_a_column_of_ids():
    options = {"nodes.csv": {"roles": {"id": "ignore", "age": "attribute"}}}
    with pytest.raises(InputError, match=r"^nodes\.csv.*role id"):
        load(("edges.csv", PAIR), ("nodes.csv", "id,age\na,1\n"), per_file=options)


def test_the_notes_on_many_node_tables_add_up():
    files = {
        f"g{i}_{part}.csv": text
        for i in range(3)
        for part, text in [("edges", PAIR), ("nodes", "id,v\na,1\nb,2\nc,3\n")]
    }
    assert load(*files.items()).notes == [
        "Nodes that only the node table names, kept as isolated nodes: 3. The first is 'c'."
    ]
