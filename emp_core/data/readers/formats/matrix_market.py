"""Matrix Market files, which scipy parses."""

import re
from io import BytesIO

import numpy as np
from scipy.io import mminfo, mmread

from emp_core.data.building import simple_graph
from emp_core.data.dataset import check_size
from emp_core.data.readers.formats.named_graphs import check_cells
from emp_core.data.readers.matrices import BIPARTITE, matrix_graph
from emp_core.data.readers.reading import Batch, Reading
from emp_core.data.readers.source import Source
from emp_core.data.readers.tables.delimited import read_table
from emp_core.errors import InputError


def read_matrix_market(source: Source, reading: Reading) -> Batch:
    text = source.text(reading)
    banner = re.match(r"\s*%+ ?MatrixMarket([^\n]*)\n((?:[ \t]*(?:%[^\n]*)?\n)*)", text, re.IGNORECASE)
    if banner is None:  # many an .mtx is a plain edge list
        return read_table(source, reading)
    content = _repaired(text, banner, reading).encode()
    try:
        rows, columns, entries, layout, field, symmetry = mminfo(BytesIO(content))
        check_size(nodes=max(rows, columns), edges=entries if layout == "coordinate" else 0)
        check_cells(entries)
        if field == "complex":
            raise InputError("complex entries cannot be edge weights.")
        matrix = mmread(BytesIO(content))
    except (ValueError, OverflowError, RuntimeError) as error:
        cause = str(error) if isinstance(error, InputError) else f"the Matrix Market file is damaged: {error}"
        raise InputError(cause) from None
    if layout == "array":
        return Batch([matrix_graph(matrix.astype(float), reading)])

    # scipy mirrors a symmetric file's entries, and each is one record.
    kept = (matrix.data != 0) & ((matrix.row >= matrix.col) | (symmetry == "general"))
    ends = np.column_stack([matrix.row, matrix.col])[kept].astype(np.int64)
    nodes = [str(i + 1) for i in range(rows)]
    if rows != columns:
        reading.notes.append(BIPARTITE)
        nodes = [f"row {i + 1}" for i in range(rows)] + [f"column {i + 1}" for i in range(columns)]
        ends[:, 1] += rows
    weights = {} if field == "pattern" else {"weight": matrix.data[kept].astype(float)}
    return Batch([simple_graph(nodes, ends, {}, weights, reading.changes)])


def _repaired(text: str, banner: re.Match[str], reading: Reading) -> str:
    """Network Repository's files can have one % on the banner, and the size line behind another."""
    comments, body = banner[2], text[banner.end() :].rstrip() + "\n"
    size = re.search(r"%[ \t]*(\d+[ \t]+\d+[ \t]+(\d{1,18}))\s*\Z", comments)
    if size and "coordinate" in banner[1].lower() and body.count("\n") == int(size[2]):
        reading.notes.append("The size line was commented out, and was used all the same.")
        comments, body = comments[: size.start()], f"{size[1]}\n{body}"
    # scipy would cut the fractions off "integer" entries, and pass over the weights of a "pattern".
    has_weights = len(body[-200:].splitlines()[-1].split()) == 3 and body.count("\n") > 1
    layout = re.sub("integer|pattern" if has_weights else "integer", "real", banner[1].lower())
    return f"%%MatrixMarket{layout}\n" + "%\n" * comments.count("\n") + body
