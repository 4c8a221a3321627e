"""Every column that describes whole graphs reaches `Dataset.table`."""

import numpy as np
import pytest

from emp_core import load
from tests.data.files import notes, npy, read

PATH = "source,target\na,b\nb,c\n"


@pytest.fixture
def rdkit():
    pytest.importorskip("rdkit")


def test_a_molecule_table_keeps_every_column_with_its_type(rdkit):
    data = read("id;smiles;logS;site\n007;CCO;-0,5;Oslo\n8;C1CC;1;Riga\n9;CCN;;\n")
    assert data.labels is None
    assert {name: data.columns[name].tolist() for name in ("id", "smiles", "site")} == {
        "id": ["007", "9"],
        "smiles": ["CCO", "CCN"],
        "site": ["Oslo", None],
    }
    np.testing.assert_array_equal(data.columns["logS"], [-0.5, np.nan])
    assert [(record.position, record.name) for record in data.left_out] == [(1, "8")]


def test_a_gap_in_one_task_costs_the_others_no_row(rdkit):
    rows = [f"{'C' * (i + 1)},{i % 2 if i else ''},{i % 2 if i % 3 else ''}\n" for i in range(20)]
    table = read("smiles,first,second\n" + "".join(rows)).table
    assert table.count().to_dict() == {"smiles": 20, "first": 19, "second": 13}


def test_a_rounded_measurement_is_no_class(rdkit):
    data = read("smiles,activity\n" + "".join(f"{'C' * i},{i}\n" for i in range(1, 41)))
    assert data.labels is None
    assert data.columns["activity"].tolist() == list(range(1, 41))


def test_labels_that_are_measurements_are_numbers(rdkit):
    data = read("smiles;label\n" + "".join(f"{'C' * i};{i},5\n" for i in range(1, 13)))
    assert data.labels.tolist() == [i + 0.5 for i in range(1, 13)]


def test_a_subjects_row_goes_to_each_of_their_scans():
    subjects = "participant_id,age,diagnosis\ns1,31.5,ill\ns2,,well\ns10,60,ill\n"
    scans = [(f"{name}.csv", PATH) for name in ("s1_a", "s1_b", "s10_a", "s2_a")]
    data = load(*scans, ("people.csv", subjects))
    assert (data.label_column, data.labels.tolist()) == ("diagnosis", ["ill", "ill", "ill", "well"])
    assert data.columns["participant_id"].tolist() == ["s1", "s1", "s10", "s2"]
    np.testing.assert_array_equal(data.columns["age"], [31.5, 31.5, 60, np.nan])


def test_a_subject_table_needs_no_class():
    scans = [(f"{name}.csv", PATH) for name in "pqr"]
    data = load(*scans, ("subjects.csv", "file,age,score\nq,30.5,1.5\np,40,2.5\n"))
    assert data.labels is None
    np.testing.assert_array_equal(data.columns["age"], [40, 30.5, np.nan])
    assert "Graphs that no row names: 1" in notes(data)


def test_the_rows_of_a_subject_table_follow_a_stack():
    stack = npy(np.stack([1 - np.eye(4)] * 3))
    data = load(("scans.npy", stack), ("subjects.csv", "id,age,score\nann,30,1.5\nbo,40,2\ncy,50,3\n"))
    assert data.columns["id"].tolist() == ["ann", "bo", "cy"]


def test_what_is_constant_within_each_graph_of_a_long_table_is_a_column():
    data = read("graph,age,from,to,hours\ng1,30,a,b,1\ng1,30,b,c,2\ng2,40,a,b,1\n")
    assert data.table.to_dict("list") == {"age": [30, 40], "graph": ["g1", "g2"]}
    assert data.attribute_names("edge") == ["hours"]
