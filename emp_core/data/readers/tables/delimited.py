"""The reader of tables, which hands each to the reader of its kind."""

from emp_core.data.readers.input_file import InputFile
from emp_core.data.readers.reading import Ambiguous, Batch, Reading, kind_choices, quote
from emp_core.data.readers.tables.doubts import check_rows
from emp_core.data.readers.tables.edge_lists import read_edge_list, read_neighbor_table
from emp_core.data.readers.tables.kinds import Guess, guess_kind
from emp_core.data.readers.tables.matrix_tables import read_matrix_table, read_pixel_table
from emp_core.data.readers.tables.opening import open_table
from emp_core.data.readers.tables.point_tables import read_point_table, read_series_table
from emp_core.data.readers.tables.roles import assign_roles
from emp_core.data.readers.tables.table import Table
from emp_core.errors import InputError
from emp_core.text import count

WITHOUT_ROLES = {"matrix": read_matrix_table, "image": read_pixel_table, "neighbors": read_neighbor_table}
WITH_ROLES = {
    "edges": read_edge_list,
    "points": read_point_table,
    "series": read_series_table,
    "row_series": read_series_table,
}


def read_table(source: InputFile, reading: Reading) -> Batch:
    table = open_table(source, reading)
    return graphs_of(table, guess_kind(table))


def graphs_of(table: Table, guess: Guess) -> Batch:
    reading = table.reading
    if guess.kind and guess.rival:
        raise Ambiguous(
            f"the numbers under {quote(', '.join(table.header))} may be {guess.kind} or {guess.rival}",
            kind_choices(guess.kind, guess.rival),
        )
    if guess.kind is None:
        raise InputError(
            f"line {table.lines[0]}: {quote(table.separator.join(table.cells[0]))} does not start an edge "
            "list, a matrix, points or SMILES. An edge list needs two columns, split by commas, semicolons, "
            "tabs or spaces."
        )
    if guess.kind == "volume":
        raise InputError("a table is no volume. Save it as a 3-D array, or a TIFF of several pages.")
    reading.kind = guess.kind
    if guess.kind in WITHOUT_ROLES:
        reading.roles = {}
        return WITHOUT_ROLES[guess.kind](table)
    assign_roles(table, guess.kind)
    if guess.kind in ("nodes", "labels"):
        raise InputError(
            "this table names no edges and no coordinates. Load it together with its edge list or its "
            "graphs, or set the kind, or give two columns the roles source and target."
        )
    if guess.kind == "smiles":
        from emp_core.data.readers.tables.smiles_tables import read_smiles_table  # which needs RDKit

        return read_smiles_table(table)
    check_rows(table)
    batch = WITH_ROLES[guess.kind](table)
    if not guess.is_certain:
        reading.notes.insert(0, _guess_note(table))
    return batch


def _guess_note(table: Table) -> str:
    if table.reading.kind == "points":
        size = len(table.having("coordinate"))
        other = "If they are time series, or anything else," if size > 3 else "If not,"
        return f"Read as a point cloud with {count(size, 'coordinate')}. {other} set the kind or the roles."
    if table.reading.kind == "series":
        return "From its name, read as time series, one in each column. If not, set the kind."
    source, target = (table.names[table.having(role)[0]] for role in ("source", "target"))
    when = "".join(f", with times in {table.names[i]}" for i in table.having("time"))
    return (
        f"Read as an edge list, from {source} to {target}{when}. If that is wrong, set the kind or the roles."
    )
