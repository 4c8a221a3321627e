from itertools import combinations_with_replacement

import numpy as np
import pytest

from emp_core import Dataset, InputError, load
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


def test_crippens_contributions_and_the_hydrogens():
    from rdkit.Chem import Crippen

    ethanol, without_hydrogen = read("smiles\nCCO\nClC(Cl)=O\n")
    assert ethanol.node_attributes["hydrogens"].tolist() == [3, 2, 1]
    molecule = Chem.MolFromSmiles(without_hydrogen.smiles)
    assert without_hydrogen.node_attributes["logp"].sum() == pytest.approx(Crippen.MolLogP(molecule))
    assert without_hydrogen.node_attributes["refractivity"].sum() == pytest.approx(Crippen.MolMR(molecule))


@pytest.mark.parametrize(
    "smiles", ["OCC[Se]C", "OCC[Pt+2](N)(Cl)Cl", "OCCP(F)(F)(F)F", "OCC*", "Oc1cc[se]c1"]
)
def test_an_atom_without_gasteiger_parameters_spoils_no_other(smiles):
    data = read(f"smiles\n{smiles}\nOCC\n")
    odd, ethanol = (graph.node_attributes["partial_charge"] for graph in data)
    assert np.isfinite(odd).all()
    assert odd[0] == pytest.approx(ethanol[0], abs=0.15)
    assert "do not cover, such as a metal: 1." in notes(data)


def test_every_record_is_a_graph_or_is_left_out_with_a_reason():
    first = ("a.csv", "name,smiles,label\na,NO DATA,0\nb,CCO,1\nc,CC,\n")
    second = ("b.csv", "name,smiles,label\nd,C(C)(C)(C)(C)C,0\ne,C,0\nf,N,1\n")
    data = load(first, second)
    assert data.positions.tolist() == [1, 4, 5]
    assert [(record.position, record.name, record.graph is None) for record in data.left_out] == [
        (0, "a", True),
        (2, "c", False),
        (3, "d", True),
    ]
    assert "valence" in data.left_out[2].reason


def test_an_sdfs_fields_are_columns():
    block = Chem.MolToMolBlock(Chem.MolFromSmiles("OCC"))
    records = [
        f"{name}{block}> <logS>\n{value}\n\n> <batch>\n{name}\n\n$$$$\n"
        for name, value in zip("abc", (-1.5, 0.5, 2.25), strict=True)
    ]
    records[1] = records[1].replace(" O ", " Qq")
    data = read("".join(records), "a.sdf")
    assert (data.table["logS"].tolist(), data.table["batch"].tolist()) == ([-1.5, 2.25], ["a", "c"])
    assert ([record.name for record in data.left_out], data[0].smiles) == (["b"], "CCO")


def test_a_tables_only_molecule_keeps_its_name():
    assert read("name,smiles\nethanol,CCO\n")[0].name == "ethanol"


def test_molecules_read_together_have_the_values_that_rdkit_gives_each():
    from rdkit.Chem.rdMolDescriptors import _CalcCrippenContribs

    groups = [
        "C",
        "O",
        "[O-]",
        "N",
        "[NH3+]",
        "Cl",
        "S",
        "C=C",
        "C#N",
        "c1ccccc1",
        "c1ccco1",
        "n1cccc1",
        "O[2H]",
        "[H]",
    ]
    cores = [
        "O=C({}){}",
        "C=C({}){}",
        "O=[N+]({}){}",
        "O=S({}){}",
        "O=c2[nH]c({})ccc2{}",
        "N({}){}",
        "P({}){}",
    ]
    texts = [core.format(*pair) for core in cores for pair in combinations_with_replacement(groups, 2)]
    data = Dataset.from_smiles(texts)
    assert len(data) > 500
    for graph in data:
        found = zip(graph.node_attributes["logp"], graph.node_attributes["refractivity"], strict=True)
        assert list(found) == _CalcCrippenContribs(Chem.MolFromSmiles(graph.smiles)), graph.smiles
