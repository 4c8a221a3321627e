"""The reader of tables, which hands each to the reader of its kind."""

import numpy as np

from emp_core.data.readers.input_file import InputFile
from emp_core.data.readers.reading import Batch, Reading, quote
from emp_core.data.readers.tables.edge_lists import read_edge_list
from emp_core.data.readers.tables.kinds import Guess, guess_kind
from emp_core.data.readers.tables.layout import SEPARATORS
from emp_core.data.readers.tables.matrix_tables import read_matrix_table, read_pixel_table
from emp_core.data.readers.tables.opening import open_table
from emp_core.data.readers.tables.point_tables import read_point_table
from emp_core.data.readers.tables.roles import assign_roles
from emp_core.data.readers.tables.table import Table
from emp_core.errors import InputError
from emp_core.text import count

NEIGHBOR_LISTS = " A file with a node and its neighbors on each line must end in .adjlist."


def read_table(source: InputFile, reading: Reading) -> Batch:
    table = open_table(source, reading)
    return graphs_of(table, guess_kind(table))


def graphs_of(table: Table, guess: Guess) -> Batch:
    reading = table.reading
    if guess.rival:
        raise InputError(
            f"the numbers under {quote(', '.join(table.header))} may be {guess.kind} or {guess.rival}. "
            "Set the kind to say which, or give the columns their roles."
        )
    if guess.kind is None:
        raise InputError(
            f"line {table.lines[0]}: {quote(table.separator.join(table.cells[0]))} does not start an edge "
            "list, a matrix, points or SMILES. An edge list needs two columns, split by commas, semicolons, "
            "tabs or spaces."
        )
    reading.kind = guess.kind
    if guess.kind in ("matrix", "image"):
        reading.roles = {}
        return read_matrix_table(table) if guess.kind == "matrix" else read_pixel_table(table)
    assign_roles(table, guess.kind)
    if guess.kind in ("nodes", "labels"):
        raise InputError(
            "this table names no edges and no coordinates. Load it together with its edge list or its "
            "graphs, or give two columns the roles source and target."
        )
    if guess.kind == "smiles":
        from emp_core.data.readers.tables.smiles_tables import read_smiles_table  # which needs RDKit

        return read_smiles_table(table)
    _check_widths(table)
    batch = read_edge_list(table) if guess.kind == "edges" else read_point_table(table)
    if not guess.is_certain:
        reading.notes.insert(0, _guess_note(table))
    return batch


def _guess_note(table: Table) -> str:
    if table.reading.kind == "points":
        coordinates = count(len(table.having("coordinate")), "coordinate")
        return f"Read as a point cloud with {coordinates}. If not, set the kind or the roles."
    source, target = (table.names[table.having(role)[0]] for role in ("source", "target"))
    return f"Read as an edge list, from {source} to {target}. If that is wrong, set the kind or the roles."


def _check_widths(table: Table) -> None:
    """A row with extra cells has a separator inside a value, and its columns have shifted."""
    widths = len(table.names) - np.argmax(table.cells.astype(bool)[:, ::-1], axis=1)
    if table.header:
        usual = max(i for i, name in enumerate(table.header, 1) if name)
    else:
        with_weight = 3 if table.reading.kind == "edges" and table.having("weight") else 0
        first = widths[0] if table.separator != " " else 0
        usual = max(int(np.argmax(np.bincount(widths))), with_weight, first)
    if any(i >= usual for i in table.having("attribute", "coordinate")):
        row = np.argmax(widths > usual)
        raise InputError(
            f"line {table.lines[row]}: there are {widths[row]} cells, and {usual} were expected. "
            f"If a value has a {SEPARATORS[table.separator]} in it, put it in double quotes. "
            f"Or give the extra columns the role ignore.{'' if table.header else NEIGHBOR_LISTS}"
        )
