import pytest

from emp_core import InputError
from tests.data.files import notes, read

Chem = pytest.importorskip("rdkit.Chem")


def test_a_rejected_molecule_takes_its_label_with_it():
    data = read("num,name,toxic,SMILES\n1,ethanol,0,CCO\n2,odd,1,C1CC\n3,blank,0,\n4,phenol,1,Oc1ccccc1\n")
    assert [graph.name for graph in data] == ["ethanol", "phenol"]
    assert data.labels.tolist() == [0, 1]
    assert "dropped: 2 of 4. The first is on line 3" in notes(data)


def test_the_functions_of_a_molecule():
    [acid] = read("CC(=O)O acetic acid\n\n# a comment\n", "acid.smi")
    assert acid.node_attributes["atomic_number"].tolist() == [6, 6, 8, 8]
    assert acid.node_attributes["mass"] == pytest.approx([12.011, 12.011, 15.999, 15.999])
    assert (acid.node_attributes["partial_charge"] < 0).tolist() == [False, False, True, True]
    assert acid.edge_attributes["bond_order"].tolist() == [1, 2, 1]


def test_a_sparse_column_is_no_class_and_signs_are():
    assert read("smiles,note\nC,a\nCC,b\nCCC,\nCCCC,\n").labels is None
    assert read("smiles,y\nC,-1\nCC,1.0\n").labels.tolist() == [-1, 1]


def test_several_possible_classes_are_left_to_the_user():
    text = "smiles,a,b\nC,0,1\nCC,1,0\n"
    assert read(text).labels is None
    assert read(text, roles={"b": "label"}).labels.tolist() == [1, 0]


def test_sdf_fields_give_the_classes():
    blocks = [Chem.MolToMolBlock(Chem.MolFromSmiles(smiles)) for smiles in ("CCO", "CCN", "c1ccccc1")]
    blocks[1] = blocks[1].replace(" N ", " Qq")
    text = "".join(
        f"{block}> <Activity>\n{label}\n\n$$$$\n" for block, label in zip(blocks, "abc", strict=True)
    )
    data = read(text, "set.sdf")
    assert (data.sizes.tolist(), data.labels.tolist()) == ([[3, 2], [6, 6]], ["a", "c"])
    assert data[0].point_columns == ("x", "y")
    assert read(blocks[0], "one.mol").sizes.tolist() == [[3, 2]]


def test_a_smiles_is_not_read_up_to_a_stray_character():
    assert read("smiles\nCCO\nCCØ\n").sizes.tolist() == [[3, 2]]


def test_a_table_whose_molecules_are_ignored_is_refused():
    with pytest.raises(InputError, match="role smiles"):
        read("smiles\nCCO\n", roles={"smiles": "ignore"})
