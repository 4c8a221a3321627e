"""Python objects of other libraries, as graphs."""

import copy
import pickle
from fractions import Fraction

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import emp_core as emp
from tests.data.files import edges

KARATE = nx.karate_club_graph()
RNG = np.random.default_rng(0)


def weights(graph):
    return edges(emp.Dataset.from_networkx(graph)[0], "weight")


@pytest.mark.parametrize(
    "convert",
    [
        igraph.Graph.from_networkx,
        nx.to_numpy_array,
        nx.to_scipy_sparse_array,
        nx.to_pandas_adjacency,
        lambda graph: sparse.coo_matrix(nx.to_numpy_array(graph)),
        lambda graph: nx.to_pandas_adjacency(graph).iloc[::-1],
    ],
)
def test_a_graph_is_the_same_in_every_form(convert):
    assert weights(convert(KARATE)) == weights(KARATE)
    assert emp.function_values(convert(KARATE), "degree").tolist() == [degree for _, degree in KARATE.degree]


def test_igraph_keeps_names_directions_and_its_own_attributes():
    graph = igraph.Graph(
        [(0, 1), (2, 1)], directed=True, vertex_attrs={"name": list("abc"), "age": [3, 4, 5]}
    )
    graph["site"] = "north"
    data = emp.Dataset.from_networkx([graph])
    assert (data[0].nodes, list(data[0].node_attributes), data.table["site"][0]) == (
        ["a", "b", "c"],
        ["age"],
        "north",
    )
    assert data[0].edge_records.ends.tolist() == [[0, 1], [2, 1]]


@pytest.mark.parametrize("subjects", [2, 3, 5])
def test_a_stack_of_matrices_has_its_subjects_first_or_last(subjects):
    stack = np.array([np.corrcoef(RNG.normal(size=(5, 20))) for _ in range(subjects)])
    expected = emp.Dataset.from_matrices(list(stack))
    assert expected.sizes.tolist() == [[5, 10]] * subjects
    for given in (stack, np.moveaxis(stack, 0, -1), stack.tolist()):
        assert emp.Dataset.from_matrices(given).fingerprint == expected.fingerprint
        if not isinstance(given, list):
            assert emp.Dataset.from_networkx(given).fingerprint == expected.fingerprint


def test_a_sparse_matrix_adds_its_duplicates_and_is_left_as_it_was():
    matrix = sparse.coo_array(([1.0, 2.0, 0.0], ([0, 0, 1], [1, 1, 2])), shape=(3, 3))
    assert weights(matrix) == {("0", "1"): 3}
    assert matrix.nnz == 3


def test_points_come_as_one_array_a_list_or_a_stack():
    stack = RNG.normal(size=(3, 6, 2))
    for given in (stack, list(stack), stack.tolist()):
        assert np.array_equal([graph.coordinates for graph in emp.Dataset.from_points(given)], stack)
    for given in (stack[0], stack[0].tolist(), pd.DataFrame(stack[0], columns=["a", "b"])):
        [cloud] = emp.Dataset.from_points(given)
        assert (cloud.kind, cloud.coordinates.tolist()) == ("points", stack[0].tolist())
    assert emp.function_values(stack[0], "codensity").shape == (6,)


def test_a_column_of_graphs_is_a_collection():
    frame = pd.DataFrame({"graph": pd.Series([nx.path_graph(3), nx.cycle_graph(4)], dtype=object)})
    for given in (frame, frame["graph"], frame.to_numpy()):
        assert emp.Dataset.from_networkx(given).sizes.tolist() == [[3, 2], [4, 4]]
    with pytest.raises(emp.InputError, match="one column, and this has 2"):
        emp.Dataset.from_networkx(frame.assign(age=[1, 2]))


def test_unreadable_smiles_are_left_out_with_their_labels_and_rows():
    chem = pytest.importorskip("rdkit.Chem")
    texts = ["CCO", "C1CC", None, chem.AddHs(chem.MolFromSmiles("OCC"))]
    data = emp.Dataset.from_smiles(texts, list("abcd"), table={"mass": [1, 2, 3, 4]})
    assert (data.labels.tolist(), data.table["mass"].tolist(), data.positions.tolist()) == (
        ["a", "d"],
        [1, 4],
        [0, 3],
    )
    assert [(record.position, record.name) for record in data.left_out] == [(1, "C1CC"), (2, "")]
    assert [(graph.n_nodes, graph.smiles) for graph in data] == [(3, "CCO")] * 2
    with pytest.raises(emp.InputError, match="Item 1: 'C1CC' is not a molecule"):
        emp.Dataset.from_networkx(texts[:2])


def test_pytorch_geometric_lists_each_edge_in_both_directions():
    geometric = pytest.importorskip("torch_geometric.data")
    import torch

    path = geometric.Data(
        x=torch.tensor([[1.0, 2], [3, 4], [5, 6]], requires_grad=True),
        pos=torch.zeros(3, 2),
        edge_index=torch.tensor([[0, 1, 1, 2], [1, 0, 2, 1]]),
        edge_attr=torch.tensor([[0.5], [0.5], [2], [2]]),
        y=torch.tensor([1]),
    )
    arrow = path.clone().update(
        {"edge_index": torch.tensor([[2], [0]]), "edge_attr": torch.ones(1, 1), "y": torch.tensor([0])}
    )
    for given in ([path, arrow], geometric.Batch.from_data_list([path, arrow])):
        data = emp.Dataset.from_networkx(given)
        assert data.labels.tolist() == [1, 0]
        assert edges(data[0], "weight") == {("0", "1"): 0.5, ("1", "2"): 2}
        assert list(data[0].edge_attributes) == ["weight"]
        assert data[0].node_attributes["x2"].tolist() == [2, 4, 6]
        assert data[0].coordinate_names == ("pos1", "pos2")
        assert [graph.edge_records.is_directed for graph in data] == [False, True]
    lone = geometric.Data(num_nodes=1, edge_index=torch.empty(2, 0).long(), edge_attr=torch.empty(0, 2))
    assert list(emp.Dataset.from_networkx(lone)[0].edge_attributes) == ["attr1", "attr2"]
    with pytest.raises(emp.InputError, match="to_homogeneous"):
        emp.Dataset.from_networkx(geometric.HeteroData())
    tasks = emp.Dataset.from_networkx(geometric.Data(pos=torch.rand(4, 3), y=torch.tensor([[1.0, 0]])))
    assert (tasks[0].kind, tasks.labels, tasks.table.to_dict("records")) == (
        "points",
        None,
        [{"y1": 1, "y2": 0}],
    )


@pytest.mark.parametrize(
    ("make", "given", "message"),
    [
        (emp.Dataset.from_networkx, [Fraction(1)], "not fractions.Fraction"),
        (emp.Dataset.from_matrices, [igraph.Graph(2)], "this igraph.Graph is not"),
        (emp.Dataset.from_matrices, np.ones((2, 3)), "must be square"),
        (emp.Dataset.from_matrices, [np.eye(2), np.eye(2) * 1j], "Item 1: .* real numbers"),
        (emp.Dataset.from_points, [[[1, 2], [3]]], "real numbers"),
        (emp.Dataset.from_points, np.ones((2, 2, 2, 2)), "rows and columns"),
        (emp.load, KARATE, "not networkx.Graph"),
    ],
)
def test_a_refusal_names_the_real_type(make, given, message):
    with pytest.raises(emp.InputError, match=message):
        make(given)


@pytest.mark.parametrize(
    "duplicate", [lambda graph: graph, copy.deepcopy, lambda graph: pickle.loads(pickle.dumps(graph))]
)
def test_a_graph_never_changes(duplicate):
    ends, ages = np.array([[0, 1]], np.int32), np.array([1.0, 2.0])
    graph = duplicate(emp.Graph(range(2), ends, {"age": ages}))
    ages[0] = 9
    assert graph.node_attributes["age"].tolist() == [1, 2]
    for array in (graph.node_attributes["age"], graph.edge_index):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0
    with pytest.raises(TypeError):
        graph.node_attributes["age"] = ages


def test_an_attribute_that_is_constant_within_each_graph_is_a_column():
    graphs = [nx.path_graph(3) for _ in range(2)]
    for label, graph in enumerate(graphs):
        nx.set_node_attributes(graph, label, "copy")
        nx.set_node_attributes(graph, {0: label}, "root")
        nx.set_edge_attributes(graph, "ab"[label], "site")
        nx.set_edge_attributes(graph, 1, "weight")
    data = emp.Dataset.from_networkx(graphs)
    assert list(data.constant_attributes) == ["node:copy", "edge:site"]
    assert data.table.to_dict("list") == {"copy": [0, 1], "site": ["a", "b"]}
