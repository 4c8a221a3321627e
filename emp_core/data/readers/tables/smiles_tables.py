"""Tables with a molecule in each row."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from emp_core.data.dataset import LeftOut, check_size
from emp_core.data.graph import Graph
from emp_core.data.readers.molecules import read_smiles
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
    records = read_smiles(table.cells[:, column].tolist(), names.tolist(), table.reading)
    return labeled_molecules(table, records)


def labeled_molecules(table: Table, records: Sequence[Graph | LeftOut]) -> Batch:
    """One molecule a row, with its class and its other columns."""
    is_read = np.array([isinstance(record, Graph) for record in records], bool)
    if not is_read.any():
        raise InputError("RDKit could not read any molecule in it.")
    left_out = [record for record in records if isinstance(record, LeftOut)]
    if left_out:
        table.reading.notes.append(
            f"Molecules that could not be read, dropped: {len(left_out):,} of {len(records):,}. "
            f"The first is on line {table.lines[np.argmin(is_read)]}. {left_out[0].reason}"
        )
    graphs = [record for record in records if isinstance(record, Graph)]
    return replace(described(graphs, table, is_read), left_out=left_out)
