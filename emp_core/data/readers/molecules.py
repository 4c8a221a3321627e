"""Molecules as graphs, through RDKit. Atoms other than hydrogen are the nodes."""

from dataclasses import replace
from typing import Any

import numpy as np

from emp_core.data.building import simple_graph
from emp_core.data.graph import Graph
from emp_core.data.readers.reading import Reading
from emp_core.errors import InputError
from emp_core.progress import report

try:
    from rdkit import Chem, rdBase
    from rdkit.Chem.rdPartialCharges import ComputeGasteigerCharges
except ImportError:
    raise InputError("molecules need RDKit (the chem extra): pip install rdkit") from None

LONGEST_SMILES = 5_000  # RDKit's ring search can take minutes, or overflow the stack, on much longer ones
FRAGMENTS = "Molecules with several fragments, such as salts, kept whole: {:,}."


def from_smiles(cells: list[str], names: list[str], reading: Reading) -> list[Graph | None]:
    """`None` for each that RDKit rejects."""
    graphs = []
    with rdBase.BlockLogs():
        for done, (smiles, name) in enumerate(zip(cells, names, strict=True)):
            _report(done, len(cells))
            # RDKit would cut characters beyond ASCII off the ends, and read what is left.
            is_plain = smiles.isascii() and len(smiles) <= LONGEST_SMILES
            graphs.append(_graph(Chem.MolFromSmiles(smiles), name, reading) if is_plain else None)
    return graphs


def from_sdf(text: str, reading: Reading) -> tuple[list[Graph | None], list[dict[str, str]]]:
    """The molecules, and the data fields of each."""
    graphs, fields = [], []
    with rdBase.BlockLogs():
        supplier = Chem.SDMolSupplier()
        supplier.SetData(text)
        for done in range(count := len(supplier)):
            _report(done, count)
            molecule = supplier[done]
            graphs.append(_graph(molecule, molecule.GetProp("_Name").strip(), reading) if molecule else None)
            names = molecule.GetPropNames() if molecule else []
            fields.append({name: molecule.GetProp(name).strip() for name in names})
    return graphs, fields


def _report(done: int, count: int) -> None:
    if done % 200 == 0:
        report(done / count, "Reading molecules")


def _graph(molecule: Any, name: str, reading: Reading) -> Graph | None:
    if molecule is None or not molecule.GetNumAtoms():
        return None
    ComputeGasteigerCharges(molecule)
    reading.changes[FRAGMENTS] += len(Chem.GetMolFrags(molecule)) > 1
    atoms = [molecule.GetAtomWithIdx(i) for i in range(molecule.GetNumAtoms())]
    bonds = [molecule.GetBondWithIdx(i) for i in range(molecule.GetNumBonds())]
    symbols = [atom.GetSymbol() for atom in atoms]
    node_attributes = {
        "atomic_number": np.array([atom.GetAtomicNum() for atom in atoms], float),
        "mass": np.array([atom.GetMass() for atom in atoms]),
        # Symmetric atoms get the same charge only up to the order of the sums.
        "partial_charge": np.round([atom.GetDoubleProp("_GasteigerCharge") for atom in atoms], 10),
        "label": np.array(symbols, object),
    }
    axes = ("xyz" if molecule.GetConformer().Is3D() else "xy") if molecule.GetNumConformers() else ""
    if axes:
        node_attributes |= dict(zip(axes, molecule.GetConformer().GetPositions().T.copy(), strict=False))
    graph = simple_graph(
        [f"{symbol}{i}" for i, symbol in enumerate(symbols, 1)],
        np.array([(bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()) for bond in bonds]),
        node_attributes,
        {"bond_order": np.array([bond.GetBondTypeAsDouble() for bond in bonds], float)},
        reading.changes,
        name,
    )
    return replace(graph, point_columns=tuple(axes)) if axes else graph
