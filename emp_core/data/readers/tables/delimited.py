"""Delimited text: edge lists and point clouds here, and the way to the other kinds of table."""

from collections.abc import Iterator

import numpy as np

from emp_core.data.building import simple_graph
from emp_core.data.dataset import check_size
from emp_core.data.readers.formats.named_graphs import tidy, with_weight
from emp_core.data.readers.matrices import read_matrix_table, read_pixel_table
from emp_core.data.readers.numbers import is_missing
from emp_core.data.readers.options import KINDS
from emp_core.data.readers.points import point_cloud
from emp_core.data.readers.reading import Batch, Reading, quote
from emp_core.data.readers.source import Source
from emp_core.data.readers.tables.headers import UNSURE
from emp_core.data.readers.tables.kinds import WHOLE_FLOAT, assign_roles, guess_kind
from emp_core.data.readers.tables.layout import SEPARATORS, split_rows
from emp_core.data.readers.tables.table import Table, make_table
from emp_core.errors import InputError


def read_table(source: Source, reading: Reading) -> Batch:
    return graphs_of(open_table(source, reading))


def open_table(source: Source, reading: Reading) -> Table:
    """The table, with its kind in `reading.kind`."""
    reading.format, reading.kinds = "table", tuple(KINDS)
    is_smiles = source.suffix in (".smi", ".smiles")
    rows = split_rows(_with_whole_names(source.text(reading)) if is_smiles else source.text(reading), reading)
    table = make_table(rows, reading)
    reading.kind, table.is_certain = guess_kind(table, ".edges" if source.is_konect else source.suffix)
    table.is_two_sided = source.is_konect and b"bip" in source.content[:8]
    if reading.kind not in ("edges", None):  # there, a header taken as data is rejected by line
        reading.notes[:] = [note for note in reading.notes if not note.endswith(UNSURE)]
    return table


def _with_whole_names(text: str) -> str:
    """In a .smi file whose lines differ in their number of words, all that follows a molecule is its name."""
    lines = text.split("\n")
    if "\t" in text or len({len(line.split()) for line in lines} - {0}) <= 1:
        return text
    return "\n".join(line if line.startswith("#") else "\t".join(line.split(None, 1)) for line in lines)


def graphs_of(table: Table) -> Batch:
    reading = table.reading
    if reading.kind in ("matrix", "image"):
        reading.roles = {}
        return (read_matrix_table if reading.kind == "matrix" else read_pixel_table)(table)
    if reading.kind is None:
        raise InputError(
            f"line {table.lines[0]}: {quote(table.separator.join(table.cells[0]))} does not start an edge "
            "list, a matrix, points or SMILES. An edge list needs two columns, split by commas, semicolons, "
            "tabs or spaces."
        )
    reading.roles = assign_roles(table, reading.kind)
    if reading.kind in ("nodes", "labels"):
        raise InputError(
            "this table names no edges and no coordinates. Load it together with its edge list or its "
            "graphs, or give two columns the roles source and target."
        )
    if reading.kind == "smiles":
        from emp_core.data.readers.formats.molecules import read_smiles_table

        return read_smiles_table(table)
    _check_widths(table)
    return _read_edges(table) if reading.kind == "edges" else _read_points(table)


def _check_widths(table: Table) -> None:
    """A row with extra cells has a separator inside a value, and its columns have shifted."""
    widths = len(table.names) - np.argmax(table.cells.astype(bool)[:, ::-1], axis=1)
    if table.header:
        usual = max(i for i, name in enumerate(table.header, 1) if name)
    else:
        usual = int(np.argmax(np.bincount(widths)))
        usual = max(usual, 3) if table.reading.kind == "edges" and table.having("weight") else usual
        usual = widths[0] if table.separator != " " and widths[0] > usual else usual
    extra = [i for i in table.having("attribute", "coordinate") if i >= usual]
    if extra:
        row = np.argmax(widths > usual)
        raise InputError(
            f"line {table.lines[row]}: there are {widths[row]} cells, and {usual} were expected. "
            f"If a value has a {SEPARATORS[table.separator]} in it, put it in double quotes. "
            "Or give the extra columns the role ignore."
            + " A file with a node and its neighbors on each line must end in .adjlist."
            * (not table.header)
        )


def _read_edges(table: Table) -> Batch:
    import pandas as pd

    reading, ends = table.reading, table.having("source") + table.having("target")
    if len(ends) < 2:
        raise InputError("an edge list needs a source column and a target column.")
    if not table.is_certain:
        reading.notes.append(
            f"Read as an edge list, from {table.names[ends[0]]} to {table.names[ends[1]]}. "
            "If that is wrong, set the kind or the roles."
        )
    check_size(edges=len(table))
    table = table.without(
        (table.cells[:, ends[0]] == "") | (table.cells[:, ends[1]] == ""), "without a source or a target"
    )
    _restore_whole_ids(table, ends)
    if table.is_two_sided:
        reading.notes.append(
            "The file is bipartite, so its two columns name different nodes: left and right."
        )
        table.cells[:, ends] = np.array(["left ", "right "], object) + table.cells[:, ends]
    table, class_column = with_classes(table)
    attributes = with_weight(attributes_of(table, but=class_column), reading)
    graphs, labels = [], []
    for name, label, rows in groups(table, class_column):
        positions, nodes = pd.factorize(table.cells[rows][:, ends].ravel(), size_hint=1)
        values = {key: column[rows] for key, column in attributes.items()}
        graphs.append(simple_graph(nodes.tolist(), positions, {}, values, reading.changes, name))
        labels.append(label)
    return Batch(graphs, labels)


def _restore_whole_ids(table: Table, ends: list[int]) -> None:
    """pandas and numpy write a whole column of ids as 1.0, 2.0 and so on. The other end may not match."""
    for end in ends:
        column = table.cells[:, end]
        if all(map(WHOLE_FLOAT.fullmatch, column)):
            values = {cell: float(cell) for cell in set(column)}
            if len(set(values.values())) == len(values) and all(map(float.is_integer, values.values())):
                table.reading.notes.append("Ids written like 1.0 were read as whole numbers.")
                column[:] = [f"{values[cell]:.0f}" for cell in column]


def _read_points(table: Table) -> Batch:
    columns = table.having("coordinate")
    if not columns:
        raise InputError("no column holds numbers that could be coordinates.")
    names = tuple(table.names[i] for i in columns) if table.header else None
    if not table.is_certain:
        table.reading.notes.append(
            f"Read as a point cloud with {len(columns)} coordinates. If not, set the kind or the roles."
        )
    coordinates = np.column_stack([table.measurements(i) for i in columns])
    lines = table.lines
    table = table.without(~np.isfinite(coordinates).all(axis=1), "with a missing or infinite coordinate")
    table, class_column = with_classes(table)
    coordinates = coordinates[np.isin(lines, table.lines)]
    attributes = attributes_of(table, but=class_column)
    graphs, labels = [], []
    for name, label, rows in groups(table, class_column):
        ids = table.cells[rows, table.having("id")[0]].tolist() if table.having("id") else None
        if ids is not None and len(set(ids)) < len(ids):
            table.reading.notes.append("The ids repeat, so the points are numbered instead.")
            ids = None
        values = {key: column[rows] for key, column in attributes.items()}
        graphs.append(point_cloud(coordinates[rows], names, values, ids, name))
        labels.append(label)
    return Batch(graphs, labels)


def attributes_of(table: Table, but: int | None = None) -> dict[str, np.ndarray]:
    found = {table.names[i]: table.attribute(i) for i in table.having("attribute")}
    for i in table.having("weight"):
        found["weight"] = table.measurements(i)
    for i in set(table.having("label")) - {but}:
        found["label"] = table.attribute(i)
    return tidy(found, parse=False)


def with_classes(table: Table) -> tuple[Table, int | None]:
    """The rows that belong to a graph, and the label column if it gives each graph one class."""
    if not table.having("graph"):
        return table, None
    [graph] = table.having("graph")
    table = table.without(table.cells[:, graph] == "", "without a graph")
    for column in table.having("label"):
        seen: dict[str, str] = {}
        for line, name, label in zip(table.lines, table.cells[:, graph], table.cells[:, column], strict=True):
            if label and seen.setdefault(name, label) != label:
                table.reading.notes.append(
                    f"Column {quote(table.names[column])} is not a class, since it changes within graph "
                    f"{quote(name)} on line {line}. It is kept as the attribute label."
                )
                return table, None
        return table, column
    return table, None


def groups(table: Table, class_column: int | None) -> Iterator[tuple[str, str | None, np.ndarray | slice]]:
    """Each graph's name, class and rows, in the order of first appearance."""
    import pandas as pd

    if not table.having("graph"):
        yield "", None, slice(None)
        return
    codes, names = pd.factorize(table.cells[:, table.having("graph")[0]])
    check_size(graphs=len(names))
    parts = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
    for name, rows in zip(names, parts, strict=True):
        cells = () if class_column is None else table.cells[rows, class_column]
        yield name, next((class_of(cell) for cell in cells if cell), None), rows


def class_of(cell: str) -> str | None:
    """`None` and `NA` can name a class, but not in the spelling that marks a missing number."""
    return None if is_missing(cell) and cell.lower() not in ("none", "-") else cell
