"""Reading molecules with RDKit: from SMILES, from SDF, and from its own objects."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from emp_core.data.dataset import LeftOut
from emp_core.data.graph import Graph
from emp_core.data.readers.reading import Reading
from emp_core.errors import InputError
from emp_core.progress import report

try:
    from rdkit import Chem, rdBase

    from emp_core.data.readers.molecule_graphs import Molecule, MoleculeGraphs
except ImportError:
    raise InputError("molecules need RDKit (the chem extra): pip install rdkit") from None

LONGEST_SMILES = 5_000  # RDKit's ring search can take minutes, or overflow the stack, on much longer ones
BATCH_ATOMS = 10_000
HYDROGEN_ATOM = re.compile(r"\[\d*(H[^a-z]|#1\D)")

_SYNTAX_ONLY: Any = Chem.SmilesParserParams()
_SYNTAX_ONLY.parseName = False  # or else NO DATA would be the molecule NO, with the name DATA
# RDKit would also work out the stereochemistry, which takes a third of the time and changes no graph.
_SYNTAX_ONLY.sanitize = _SYNTAX_ONLY.removeHs = False


def read_smiles(items: Sequence[Any], names: Sequence[str], reading: Reading) -> list[Graph | LeftOut]:
    """For each SMILES or RDKit molecule its graph, or the reason why there is none."""

    def parsed() -> Iterator[Molecule | LeftOut]:
        for position, (item, name) in enumerate(zip(items, names, strict=True)):
            try:
                yield _from_text(item.strip(), name) if isinstance(item, str) else _copied(item, name)
            except InputError as error:
                yield LeftOut(position, name, str(error))

    return _graphs(parsed(), len(items), reading)


def _from_text(text: str, name: str) -> Molecule:
    if not text:
        raise InputError("The SMILES is missing.")
    if len(text) > LONGEST_SMILES:
        raise InputError(f"The SMILES is longer than the limit of {LONGEST_SMILES:,} characters.")
    # RDKit would cut characters beyond ASCII off the ends, and read what is left.
    molecule = Chem.MolFromSmiles(text, _SYNTAX_ONLY) if text.isascii() else None
    if molecule is None:
        raise InputError("It is not valid SMILES.")
    return Molecule(_checked(molecule, HYDROGEN_ATOM.search(text) is not None), name, text)


def _copied(given: Any, name: str) -> Molecule:
    molecule = _checked(Chem.Mol(given), has_hydrogens=True)
    return Molecule(molecule, name, Chem.MolToSmiles(molecule))


def _checked(molecule: Any, has_hydrogens: bool) -> Any:
    """With its valences and rings worked out, and its hydrogens left implicit."""
    if not molecule.GetNumAtoms():
        raise InputError("The molecule has no atoms.")
    try:
        if has_hydrogens:
            return Chem.RemoveHs(molecule)
        Chem.SanitizeMol(molecule)
    except (ValueError, RuntimeError) as error:
        raise InputError(f"RDKit rejects it: {' '.join(str(error).split())}.") from None
    return molecule


def read_molecule_blocks(text: str, reading: Reading) -> tuple[list[Graph | LeftOut], list[dict[str, str]]]:
    """The molecules of an SDF file, and the data fields of each."""
    supplier = Chem.SDMolSupplier()
    supplier.SetData(text)
    fields = []

    def parsed() -> Iterator[Molecule | LeftOut]:
        for position in range(len(supplier)):
            molecule = supplier[position]
            if molecule is not None and molecule.GetNumAtoms():
                fields.append({name: molecule.GetProp(name).strip() for name in molecule.GetPropNames()})
                yield Molecule(molecule, molecule.GetProp("_Name").strip(), Chem.MolToSmiles(molecule))
            else:
                fields.append({})
                title = supplier.GetItemText(position).partition("\n")[0].strip()
                yield LeftOut(
                    position, title, "RDKit rejects it." if molecule is None else "It has no atoms."
                )

    return _graphs(parsed(), len(supplier), reading), fields


def _graphs(records: Iterable[Molecule | LeftOut], count: int, reading: Reading) -> list[Graph | LeftOut]:
    """In batches, since an RDKit molecule takes far more memory than its graph."""
    builder = MoleculeGraphs(reading.changes)
    found: list[Graph | LeftOut] = []
    with rdBase.BlockLogs():
        for batch in _batches(records):
            report(len(found) / count, "Reading molecules")
            graphs = iter(builder.graphs([record for record in batch if isinstance(record, Molecule)]))
            found += [next(graphs) if isinstance(record, Molecule) else record for record in batch]
    return found


def _batches(records: Iterable[Molecule | LeftOut]) -> Iterator[list[Molecule | LeftOut]]:
    batch, atoms = [], 0
    for record in records:
        batch.append(record)
        atoms += record.rdkit.GetNumAtoms() if isinstance(record, Molecule) else 1
        if atoms >= BATCH_ATOMS:
            yield batch
            batch, atoms = [], 0
    if batch:
        yield batch
