"""Tables with a molecule in each row."""

import numpy as np

from emp_core.data.dataset import check_size
from emp_core.data.graph import Graph
from emp_core.data.readers.molecules import from_smiles
from emp_core.data.readers.reading import Batch
from emp_core.data.readers.tables.graph_rows import described
from emp_core.data.readers.tables.table import Table
from emp_core.errors import InputError


def read_smiles_table(table: Table) -> Batch:
    check_size(graphs=len(table))
    if not table.having("smiles"):
        raise InputError("a table of molecules needs a column with the role smiles.")
    [column] = table.having("smiles")
    names = table.cells[:, (table.having("id") or [column])[0]]
    graphs = from_smiles(table.cells[:, column].tolist(), names.tolist(), table.reading)
    return labeled_molecules(table, graphs)


def labeled_molecules(table: Table, graphs: list[Graph | None]) -> Batch:
    """One molecule a row, with its class and its other columns. `None` is one that RDKit rejected."""
    is_rejected = np.array([graph is None for graph in graphs], bool)
    if is_rejected.all():
        raise InputError("RDKit could not read any molecule in it.")
    if is_rejected.any():
        table.reading.notes.append(
            f"Molecules that RDKit rejected, dropped: {is_rejected.sum():,} of {len(graphs):,}. "
            f"The first is on line {table.lines[np.argmax(is_rejected)]}."
        )
    kept = [graph for graph in graphs if graph is not None]
    return described(kept, table, np.flatnonzero(~is_rejected))
