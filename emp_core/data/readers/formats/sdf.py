"""SDF and MOL files. The molecules' data fields make a table, in which the class is found."""

import numpy as np

from emp_core.data.dataset import check_size
from emp_core.data.readers.input_file import InputFile
from emp_core.data.readers.molecules import read_molecule_blocks
from emp_core.data.readers.reading import Batch, Reading
from emp_core.data.readers.size_checks import check_table_shape
from emp_core.data.readers.tables.roles import assign_roles
from emp_core.data.readers.tables.smiles_tables import labeled_molecules
from emp_core.data.readers.tables.table import Table


def read_sdf(source: InputFile, reading: Reading) -> Batch:
    text = source.text(reading).rstrip() + "\n"
    text += "" if text.endswith("$$$$\n") else "\n$$$$\n"
    ends = [number for number, line in enumerate(text.split("\n"), 1) if line.startswith("$$$$")]
    check_size(graphs=len(ends))
    records, fields = read_molecule_blocks(text, reading)
    header = list(dict.fromkeys(name for record in fields for name in record))
    check_table_shape(len(fields), len(header))
    cells = np.array([[record.get(name, "") for name in header] for record in fields], object, ndmin=2)
    lines = np.array([0, *ends])[: len(records)] + 1
    table = Table(source, reading, header, cells, lines, np.full(len(lines), len(header)))
    assign_roles(table, "fields")
    reading.preview = table.cells[:3].tolist()
    return labeled_molecules(table, records)
