import gzip

import numpy as np
import pytest

from emp_core import InputError
from tests.data.files import TU, edges, read, zipped

OGB = {
    "raw/edge": "0,1\n1,2\n0,1\n1,2\n2,0\n",
    "raw/num-node-list": "3\n3\n",
    "raw/num-edge-list": "2\n3\n",
    "raw/graph-label": "0\n1\n",
    "raw/node-feat": "5,0\n5,1\n7,0\n5,0\n5,1\n5,2\n",
}


def folder(parts):
    return read(
        zipped({f"toy/{name}.csv.gz": gzip.compress(text.encode()) for name, text in parts.items() if text}),
        "a.zip",
    )


def test_an_ogb_folder_is_a_collection():
    data = folder(OGB)
    assert (data.name, data.notes, data.labels.tolist()) == ("toy", [], [0, 1])
    assert [edges(graph) for graph in data] == [
        {("0", "1"), ("1", "2")},
        {("0", "1"), ("1", "2"), ("0", "2")},
    ]
    assert (data[0].node_attributes["attr1"].tolist(), data[0].coordinate_names) == ([5, 5, 7], ())


def test_its_tasks_smiles_and_split_are_columns():
    more = {
        "raw/graph-label": "0,\n1,1\n",
        "mapping/mol": "toxic,sweet,smiles,mol_id\n0,,CCO,\n1,1,C1CC1,\n",
        "split/scaffold/train": "1\n",
        "split/scaffold/test": "0\n",
    }
    data = folder(OGB | more)
    expected = {"smiles": ["CCO", "C1CC1"], "toxic": [0, 1], "sweet": [np.nan, 1], "split": ["test", "train"]}
    np.testing.assert_equal(data.table.to_dict("list"), expected)
    assert data[1].smiles == "C1CC1"


@pytest.mark.parametrize(
    ("part", "text", "message"),
    [
        ("edge", "0,1\n1,3\n0,1\n1,2\n2,0\n", "line 2: the graph has no such node"),
        ("num-edge-list", "2\n4\n", "5 rows for 6 edges"),
        ("num-edge-list", "", "no num-edge-list.csv.gz"),
        ("num-node-list", "3\n2000000000\n", "Too many nodes"),
        ("graph-label", "0\n", "1 rows for 2 graphs"),
    ],
)
def test_a_damaged_ogb_folder_is_refused(part, text, message):
    with pytest.raises(InputError, match=message):
        folder(OGB | {f"raw/{part}": text})


def test_tus_graph_attributes_are_columns():
    data = read(zipped(TU | {"TOY/TOY_graph_attributes.txt": "0.5, 3\n1.5, 4\n"}), "a.zip")
    assert data.table.to_dict("list") == {"attr1": [0.5, 1.5], "attr2": [3, 4], "label": [1, -1]}
