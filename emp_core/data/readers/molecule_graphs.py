"""RDKit's molecules as graphs of their atoms, many at a time, so that NumPy's work is shared among them."""

from typing import Any, NamedTuple

import numpy as np
from rdkit import Chem
from rdkit.Chem.rdMolDescriptors import _CalcCrippenContribs
from rdkit.Chem.rdPartialCharges import ComputeGasteigerCharges

from emp_core.data.building import Changes, edges_by_graph, simple_graph
from emp_core.data.dataset import offsets
from emp_core.data.graph import Graph, read_only

FRAGMENTS = "Molecules with several fragments, such as salts, kept whole: {:,}."
UNPARAMETRIZED = (
    "Molecules with an atom that Gasteiger's charges do not cover, such as a metal: {:,}. "
    "That atom's partial_charge is its formal charge."
)
GASTEIGER_ELEMENTS = {"H", "Be", "B", "C", "N", "O", "F", "Mg", "Al", "Si", "P", "S", "Cl", "Br", "I"}
SYMBOLS = np.array([Chem.GetPeriodicTable().GetElementSymbol(number) for number in range(119)], object)
HYDROGEN, OXYGEN = 1, 8


class Molecule(NamedTuple):
    rdkit: Any
    name: str
    smiles: str


class MoleculeGraphs:
    def __init__(self, changes: Changes) -> None:
        self.changes = changes
        self.crippen: dict[int, tuple[float, float]] = {}  # by an atom's surroundings

    def graphs(self, molecules: list[Molecule]) -> list[Graph]:
        if not molecules:
            return []
        starts = offsets([molecule.rdkit.GetNumAtoms() for molecule in molecules])
        atoms: list[float] = []
        bonds: list[float] = []
        for molecule, start in zip(molecules, starts.tolist(), strict=False):
            self.changes[FRAGMENTS] += len(Chem.GetMolFrags(molecule.rdkit)) > 1
            _list_atoms(molecule.rdkit, atoms)
            _list_bonds(molecule.rdkit, start, bonds)
        number, hydrogens, formal_charge, is_aromatic, mass, charge = np.reshape(atoms, (-1, 6)).T
        bond_table = np.reshape(bonds, (-1, 3))
        whole = simple_graph(
            range(starts[-1]), bond_table[:, :2], {}, {"bond_order": bond_table[:, 2]}, self.changes
        )
        for index in np.unique(_owners(starts, np.flatnonzero(~np.isfinite(charge)))):
            self.changes[UNPARAMETRIZED] += 1
            charge[starts[index] : starts[index + 1]] = _charges_with_cut_bonds(molecules[index].rdkit)
        surroundings = _surroundings(whole, number, hydrogens, formal_charge, is_aromatic)
        logp, refractivity = self._contributions(molecules, starts, surroundings, number).T
        attributes = {
            "atomic_number": number,
            "mass": mass,
            "partial_charge": np.round(charge, 10),  # symmetric atoms differ by the order of the sums
            "hydrogens": hydrogens,
            "logp": logp,
            "refractivity": refractivity,
            "label": SYMBOLS[number.astype(int)],
        }
        return _split(molecules, starts, whole, {name: read_only(each) for name, each in attributes.items()})

    def _contributions(
        self, molecules: list[Molecule], starts: np.ndarray, surroundings: np.ndarray, number: np.ndarray
    ) -> np.ndarray:
        """(atoms, 2): Crippen's logP and refractivity.

        RDKit matches a hundred patterns to each molecule, which takes longer than all the rest. So it is
        asked only about molecules with an atom in new surroundings.
        """

        def computed(index: int) -> list[tuple[float, float]]:
            return list(_CalcCrippenContribs(molecules[index].rdkit))

        kinds, examples, kind_of = np.unique(surroundings, return_index=True, return_inverse=True)
        for kind, index in zip(kinds.tolist(), _owners(starts, examples).tolist(), strict=True):
            if kind not in self.crippen:
                own = surroundings[starts[index] : starts[index + 1]].tolist()
                self.crippen.update(zip(own, computed(index), strict=True))
        values = np.array([self.crippen[kind] for kind in kinds.tolist()])[kind_of]
        # The patterns for hydrogen atoms reach further than the surroundings do.
        for index in np.unique(_owners(starts, np.flatnonzero(number == HYDROGEN))):
            values[starts[index] : starts[index + 1]] = computed(index)
        return values


def _owners(starts: np.ndarray, atoms: np.ndarray) -> np.ndarray:
    return np.searchsorted(starts, atoms, side="right") - 1


def _list_atoms(molecule: Any, table: list[float]) -> None:
    ComputeGasteigerCharges(molecule)
    for atom in map(molecule.GetAtomWithIdx, range(molecule.GetNumAtoms())):
        table += (
            atom.GetAtomicNum(),
            atom.GetTotalNumHs(True),
            atom.GetFormalCharge(),
            atom.GetIsAromatic(),
            atom.GetMass(),
            atom.GetDoubleProp("_GasteigerCharge"),
        )


def _list_bonds(molecule: Any, start: int, table: list[float]) -> None:
    for bond in map(molecule.GetBondWithIdx, range(molecule.GetNumBonds())):
        table += (start + bond.GetBeginAtomIdx(), start + bond.GetEndAtomIdx(), bond.GetBondTypeAsDouble())


def _surroundings(
    whole: Graph, number: np.ndarray, hydrogens: np.ndarray, charge: np.ndarray, is_aromatic: np.ndarray
) -> np.ndarray:
    """A 64-bit digest of all that Crippen's patterns see of each atom.

    That is the atom, its bonds and its neighbors' elements, and for an oxygen with one neighbor also that
    neighbor's surroundings.
    """
    atom, neighbor = np.concatenate([whole.edge_index, whole.edge_index[:, ::-1]]).T
    element = 2 * number + is_aromatic
    bond = 2 * np.tile(whole.edge_attributes["bond_order"], 2)
    digests = _scrambled(_scrambled(element + 256 * hydrogens) + (charge + 128).astype(np.uint64))
    np.add.at(digests, atom, _scrambled(element[neighbor] + 256 * bond))
    is_end = (number[atom] == OXYGEN) & (np.bincount(atom, minlength=len(number))[atom] == 1)
    digests[atom[is_end]] += _scrambled(digests[neighbor[is_end]])
    return digests


def _scrambled(values: np.ndarray) -> np.ndarray:
    """Whole numbers as 64 bits that look random, so that different sums of them do not coincide."""
    bits = values.astype(np.uint64) + np.uint64(1)
    for _ in range(3):
        bits *= np.uint64(0x9E3779B97F4A7C15)
        bits ^= bits >> np.uint64(32)
    return bits


def _charges_with_cut_bonds(molecule: Any) -> np.ndarray:
    """One atom without Gasteiger's parameters spoils all the others, unless its bonds are cut."""
    atoms = list(molecule.GetAtoms())
    cut = Chem.RWMol(molecule)
    for atom in filter(_lacks_parameters, atoms):
        for neighbor in atom.GetNeighbors():
            cut.RemoveBond(atom.GetIdx(), neighbor.GetIdx())
    cut.UpdatePropertyCache(strict=False)
    ComputeGasteigerCharges(cut)
    charges = np.array([atom.GetDoubleProp("_GasteigerCharge") for atom in cut.GetAtoms()])
    is_known = np.isfinite(charges) & ~np.array([_lacks_parameters(atom) for atom in atoms])
    return np.where(is_known, charges, [atom.GetFormalCharge() for atom in atoms])


def _lacks_parameters(atom: Any) -> bool:
    is_hypervalent = atom.GetHybridization() in (Chem.HybridizationType.SP3D, Chem.HybridizationType.SP3D2)
    return atom.GetSymbol() not in GASTEIGER_ELEMENTS or (is_hypervalent and atom.GetSymbol() != "S")


def _split(
    molecules: list[Molecule], starts: np.ndarray, whole: Graph, attributes: dict[str, np.ndarray]
) -> list[Graph]:
    atom_starts = starts.tolist()
    edge_index, edge_starts = edges_by_graph(whole, starts)
    graphs = []
    for index, molecule in enumerate(molecules):
        atoms, bonds = slice(*atom_starts[index : index + 2]), slice(*edge_starts[index : index + 2])
        own = {name: values[atoms] for name, values in attributes.items()}
        places = _places(molecule.rdkit)
        graphs.append(
            Graph(
                [f"{symbol}{i}" for i, symbol in enumerate(own["label"].tolist(), 1)],
                edge_index[bonds],
                own | places,
                {"bond_order": whole.edge_attributes["bond_order"][bonds]},
                molecule.name,
                point_columns=tuple(places),
                smiles=molecule.smiles,
            )
        )
    return graphs


def _places(molecule: Any) -> dict[str, np.ndarray]:
    if not molecule.GetNumConformers():
        return {}
    conformer = molecule.GetConformer()
    return dict(zip("xyz" if conformer.Is3D() else "xy", conformer.GetPositions().T, strict=False))
