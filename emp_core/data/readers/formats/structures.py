"""Protein structures in PDB and mmCIF, which gemmi parses. Each model is a cloud of its atoms."""

import re
from typing import Any

import numpy as np

from emp_core.data.dataset import check_size
from emp_core.data.graph import Graph
from emp_core.data.readers.input_file import InputFile
from emp_core.data.readers.points import point_cloud
from emp_core.data.readers.reading import Batch, Reading, may_be_damaged, quote
from emp_core.errors import InputError
from emp_core.progress import pulsed

try:
    import gemmi
except ImportError:
    raise InputError("PDB and mmCIF files need gemmi (the formats extra): pip install gemmi") from None

ATOM_LINE = re.compile(r"(?m)^[^A-Z\n]*(ATOM  |HETATM).*")
COORDINATE = re.compile(r" *[-+]?(\d+\.?\d*|\.\d+) *")
ALTERNATIVES = "Atoms of alternative conformations, dropped: {:,}."
WATERS = "Atoms of water, kept as points: {:,}."


def read_pdb(source: InputFile, reading: Reading) -> Batch:
    text = source.text(reading)
    check_size(nodes=text.count("\n"))
    atom_lines = list(pulsed(ATOM_LINE.finditer(text)))
    for line in pulsed(atom_lines):  # gemmi would take a damaged coordinate for 0
        if not all(COORDINATE.fullmatch(line[0][start : start + 8]) for start in (30, 38, 46)):
            number = text.count("\n", 0, line.start()) + 1
            raise InputError(f"line {number}: {quote(line[0])} has no coordinates in columns 31 to 54.")
    return _models(text, gemmi.CoorFormat.Pdb, reading, len(atom_lines))


def read_mmcif(source: InputFile, reading: Reading) -> Batch:
    text = source.text(reading)
    check_size(nodes=text.count("\n"))
    return _models(text, gemmi.CoorFormat.Mmcif, reading)


def _models(text: str, layout: gemmi.CoorFormat, reading: Reading, atom_lines: int = 0) -> Batch:
    with may_be_damaged("the structure", RuntimeError, ValueError, IndexError):
        structure = gemmi.read_structure_string(text, format=layout)
        listed = sum(model.count_atom_sites() for model in structure)
        structure.remove_alternative_conformations()
        graphs = [_cloud(model, reading) for model in structure if model.count_atom_sites()]
    if listed < atom_lines:
        raise InputError(
            f"only {listed:,} of its {atom_lines:,} atoms come before an END. "
            "Put each structure in a file of its own, or between MODEL and ENDMDL."
        )
    if not graphs:
        raise InputError("there are no atoms with Cartesian coordinates in it. A crystal's CIF is not read.")
    reading.changes[ALTERNATIVES] += listed - sum(graph.n_nodes for graph in graphs)
    return Batch(graphs)


def _cloud(model: Any, reading: Reading) -> Graph:
    sites = [(chain, residue, atom) for chain in model for residue in chain for atom in residue]
    reading.changes[WATERS] += sum(residue.is_water() for _, residue, _ in pulsed(sites))
    points = np.array([atom.pos.tolist() for _, _, atom in pulsed(sites)])
    if not np.isfinite(points).all():
        raise InputError("one atom has a missing coordinate.")
    measured = {
        "b_factor": [
            round(atom.b_iso, 4) for _, _, atom in pulsed(sites)
        ],  # gemmi keeps it in single precision
        "atomic_number": [atom.element.atomic_number for _, _, atom in pulsed(sites)],
        "residue_number": [residue.seqid.num for _, residue, _ in pulsed(sites)],
    }
    named = {
        "label": [atom.element.name for _, _, atom in pulsed(sites)],
        "atom": [atom.name for _, _, atom in pulsed(sites)],
        "residue": [residue.name for _, residue, _ in pulsed(sites)],
        "chain": [chain.name or None for chain, _, _ in pulsed(sites)],
    }
    if len(set(measured["b_factor"])) == 1:  # a placeholder, as gemmi gives where the file has none
        del measured["b_factor"]
    attributes = {name: np.array(values, float) for name, values in measured.items()}
    attributes |= {name: np.array(values, object) for name, values in named.items()}
    ids = [
        f"{chain.name} {residue.name}{residue.seqid} {atom.name}".strip()
        for chain, residue, atom in pulsed(sites)
    ]
    are_distinct = len(set(ids)) == len(ids)
    return point_cloud(
        points, attributes=attributes, ids=ids if are_distinct else None, name=f"model {model.num}"
    )
