"""Molecules as graphs, through RDKit. Atoms other than hydrogen are the nodes."""

from dataclasses import replace
from typing import Any

import numpy as np

from emp_core.data.building import simple_graph
from emp_core.data.dataset import LeftOut
from emp_core.data.graph import Graph
from emp_core.data.readers.reading import Reading
from emp_core.errors import InputError
from emp_core.progress import report

try:
    from rdkit import Chem, rdBase
    from rdkit.Chem.rdMolDescriptors import _CalcCrippenContribs
    from rdkit.Chem.rdPartialCharges import ComputeGasteigerCharges
except ImportError:
    raise InputError("molecules need RDKit (the chem extra): pip install rdkit") from None

LONGEST_SMILES = 5_000  # RDKit's ring search can take minutes, or overflow the stack, on much longer ones
FRAGMENTS = "Molecules with several fragments, such as salts, kept whole: {:,}."
UNPARAMETRIZED = (
    "Molecules with an atom that Gasteiger's charges do not cover, such as a metal: {:,}. "
    "That atom's partial_charge is its formal charge."
)
GASTEIGER_ELEMENTS = {"H", "Be", "B", "C", "N", "O", "F", "Mg", "Al", "Si", "P", "S", "Cl", "Br", "I"}

_WHOLE_TEXT: Any = Chem.SmilesParserParams()
_WHOLE_TEXT.parseName = False  # or else NO DATA would be the molecule NO, with the name DATA


def read_smiles(texts: list[str], names: list[str], reading: Reading) -> list[Graph | LeftOut]:
    """One graph for each text, or the reason why there is none."""
    records: list[Graph | LeftOut] = []
    for position, (text, name) in enumerate(zip(texts, names, strict=True)):
        _report(position, len(texts))
        try:
            records.append(smiles_graph(text, name, reading))
        except InputError as error:
            records.append(LeftOut(position, name, str(error)))
    return records


def smiles_graph(text: str, name: str, reading: Reading) -> Graph:
    text = text.strip()
    if not text:
        raise InputError("The SMILES is missing.")
    if len(text) > LONGEST_SMILES:
        raise InputError(f"The SMILES is longer than the limit of {LONGEST_SMILES:,} characters.")
    with rdBase.BlockLogs():
        # RDKit would cut characters beyond ASCII off the ends, and read what is left.
        molecule = Chem.MolFromSmiles(text, _WHOLE_TEXT) if text.isascii() else None
        if molecule is None:
            raise InputError(_fault(text))
    return molecule_graph(molecule, name, reading, text)


def _fault(text: str) -> str:
    unchecked = Chem.MolFromSmiles(text, sanitize=False) if text.isascii() else None
    problems = [] if unchecked is None else Chem.DetectChemistryProblems(unchecked)
    return f"RDKit rejects it: {problems[0].Message().strip()}." if problems else "It is not valid SMILES."


def read_molecule_blocks(text: str, reading: Reading) -> tuple[list[Graph | LeftOut], list[dict[str, str]]]:
    """The molecules of an SDF file, and the data fields of each."""
    records: list[Graph | LeftOut] = []
    fields = []
    with rdBase.BlockLogs():
        supplier = Chem.SDMolSupplier()
        supplier.SetData(text)
        for position in range(count := len(supplier)):
            _report(position, count)
            molecule = supplier[position]
            if molecule is not None and molecule.GetNumAtoms():
                fields.append({name: molecule.GetProp(name).strip() for name in molecule.GetPropNames()})
                records.append(molecule_graph(molecule, molecule.GetProp("_Name").strip(), reading))
            else:
                title = supplier.GetItemText(position).partition("\n")[0].strip()
                reason = "RDKit rejects it." if molecule is None else "The molecule has no atoms."
                fields.append({})
                records.append(LeftOut(position, title, reason))
    return records, fields


def _report(done: int, count: int) -> None:
    if done % 200 == 0:
        report(done / count, "Reading molecules")


def molecule_graph(molecule: Any, name: str, reading: Reading, smiles: str | None = None) -> Graph:
    if not molecule.GetNumAtoms():
        raise InputError("The molecule has no atoms.")
    reading.changes[FRAGMENTS] += len(Chem.GetMolFrags(molecule)) > 1
    atoms = [molecule.GetAtomWithIdx(i) for i in range(molecule.GetNumAtoms())]
    bonds = [molecule.GetBondWithIdx(i) for i in range(molecule.GetNumBonds())]
    symbols = [atom.GetSymbol() for atom in atoms]
    logp, refractivity = np.array(_CalcCrippenContribs(molecule)).T.copy()
    node_attributes = {
        "atomic_number": np.array([atom.GetAtomicNum() for atom in atoms], float),
        "mass": np.array([atom.GetMass() for atom in atoms]),
        "partial_charge": _partial_charges(molecule, atoms, reading),
        "hydrogens": np.array([atom.GetTotalNumHs(True) for atom in atoms], float),
        "logp": logp,
        "refractivity": refractivity,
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
    return replace(graph, point_columns=tuple(axes), smiles=smiles or Chem.MolToSmiles(molecule))


def _partial_charges(molecule: Any, atoms: list[Any], reading: Reading) -> np.ndarray:
    charges = _gasteiger(molecule, atoms)
    if not np.isfinite(charges).all():
        reading.changes[UNPARAMETRIZED] += 1
        # One atom without parameters spoils all that it is bonded to, so its bonds carry no charge.
        cut = Chem.RWMol(molecule)
        for atom in filter(_lacks_parameters, atoms):
            for neighbor in atom.GetNeighbors():
                cut.RemoveBond(atom.GetIdx(), neighbor.GetIdx())
        cut.UpdatePropertyCache(strict=False)
        charges = _gasteiger(cut, list(cut.GetAtoms()))
        is_known = np.isfinite(charges) & ~np.array([_lacks_parameters(atom) for atom in atoms])
        charges = np.where(is_known, charges, [atom.GetFormalCharge() for atom in atoms])
    return np.round(charges, 10)  # symmetric atoms get the same charge only up to the order of the sums


def _gasteiger(molecule: Any, atoms: list[Any]) -> np.ndarray:
    ComputeGasteigerCharges(molecule)
    return np.array([atom.GetDoubleProp("_GasteigerCharge") for atom in atoms])


def _lacks_parameters(atom: Any) -> bool:
    is_hypervalent = atom.GetHybridization() in (Chem.HybridizationType.SP3D, Chem.HybridizationType.SP3D2)
    return atom.GetSymbol() not in GASTEIGER_ELEMENTS or (is_hypervalent and atom.GetSymbol() != "S")
