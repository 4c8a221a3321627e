"""Molecules from SMILES tables and SDF files, through RDKit. Atoms other than hydrogen are the nodes."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from emp_core.data.building import simple_graph
from emp_core.data.dataset import check_size
from emp_core.data.graph import Graph
from emp_core.data.readers.reading import Batch, Reading
from emp_core.data.readers.source import Source
from emp_core.data.readers.tables.delimited import class_of
from emp_core.data.readers.tables.kinds import assign_roles
from emp_core.data.readers.tables.table import Table
from emp_core.errors import InputError
from emp_core.progress import report

try:
    from rdkit import Chem, rdBase
    from rdkit.Chem.rdPartialCharges import ComputeGasteigerCharges
except ImportError:
    raise InputError("molecules need RDKit (the chem extra): pip install rdkit") from None

LONGEST_SMILES = 5_000  # RDKit's ring search can take minutes, or overflow the stack, on much longer ones
FRAGMENTS = "Molecules with several fragments, such as salts, kept whole: {:,}."


def read_smiles_table(table: Table) -> Batch:
    check_size(graphs=len(table))
    cells = table.cells[:, table.having("smiles")[0]]
    with rdBase.BlockLogs():
        molecules = (Chem.MolFromSmiles(cell) if len(cell) <= LONGEST_SMILES else None for cell in cells)
        names = table.cells[:, (table.having("id") or table.having("smiles"))[0]]
        return _batch(table, _graphs(zip(molecules, names, strict=True), len(table), table.reading))


def read_sdf(source: Source, reading: Reading) -> Batch:
    """The molecules' data fields make a table, in which the class is found as in a SMILES table."""
    text = source.text(reading).rstrip() + "\n"
    text += "" if text.endswith("$$$$\n") else "\n$$$$\n"
    ends = [i for i, line in enumerate(text.split("\n"), 1) if line.startswith("$$$$")]
    check_size(graphs=len(ends))
    fields: list[dict[str, str]] = []

    def named(molecule: Any) -> tuple[Any, str]:
        fields.append({} if molecule is None else {k: molecule.GetProp(k) for k in molecule.GetPropNames()})
        return molecule, "" if molecule is None else molecule.GetProp("_Name").strip()

    with rdBase.BlockLogs():
        supplier = Chem.SDMolSupplier()
        supplier.SetData(text)
        graphs = _graphs((named(supplier[i]) for i in range(len(supplier))), len(ends), reading, placed=True)
    header = list(dict.fromkeys(name for record in fields for name in record))
    cells = np.array([[record.get(name, "").strip() for name in header] for record in fields], object)
    lines = np.array([1, *(end + 1 for end in ends)])[: len(graphs)]
    table = Table(
        header,
        header,
        cells.reshape(len(graphs), len(header)),
        lines,
        np.full(len(lines), len(header)),
        "",
        ".",
        reading,
    )
    reading.roles = assign_roles(table, "fields")
    reading.preview = table.cells[:3].tolist()
    return _batch(table, graphs)


def _batch(table: Table, graphs: list[Graph | None]) -> Batch:
    is_rejected = np.array([graph is None for graph in graphs], bool)
    if is_rejected.all():
        raise InputError("RDKit could not read any molecule in it.")
    if is_rejected.any():
        table.reading.notes.append(
            f"Molecules that RDKit rejected, dropped: {is_rejected.sum():,} of {len(graphs):,}. "
            f"The first is on line {table.lines[np.argmax(is_rejected)]}."
        )
    labels = [[class_of(cell) for cell in table.cells[~is_rejected, i]] for i in table.having("label")]
    return Batch([graph for graph in graphs if graph is not None], labels[0] if labels else None)


def _graphs(
    molecules: Iterable[tuple[Any, str]], count: int, reading: Reading, placed: bool = False
) -> list[Graph | None]:
    graphs: list[Graph | None] = []
    for molecule, name in molecules:
        if len(graphs) % 200 == 0:
            report(min(1, len(graphs) / count), "Reading molecules")
        is_usable = molecule is not None and molecule.GetNumAtoms() > 0
        graphs.append(_graph(molecule, name, reading, placed) if is_usable else None)
    return graphs


def _graph(molecule: Any, name: str, reading: Reading, placed: bool) -> Graph:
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
    axes = ("xyz" if molecule.GetConformer().Is3D() else "xy") if placed else ""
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
