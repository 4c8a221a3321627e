"""Matrix Market files, which scipy parses."""

import re
from io import BytesIO

import numpy as np
from scipy.io import mminfo, mmread
from scipy.sparse import coo_array

from emp_core.data.building import simple_graph
from emp_core.data.dataset import check_size
from emp_core.data.readers.input_file import InputFile
from emp_core.data.readers.matrices import bipartite_graph, matrix_graph
from emp_core.data.readers.reading import Batch, Reading
from emp_core.data.readers.size_checks import check_cells
from emp_core.data.readers.tables.delimited import read_table
from emp_core.errors import InputError

BANNER_AND_COMMENTS = re.compile(r"\s*%+ ?MatrixMarket([^\n]*)\n((?:[ \t]*(?:%[^\n]*)?\n)*)", re.IGNORECASE)


def read_matrix_market(source: InputFile, reading: Reading) -> Batch:
    banner = BANNER_AND_COMMENTS.match(source.text(reading))
    if banner is None:  # many an .mtx is a plain edge list
        return read_table(source, reading)
    content = _repaired(banner, reading).encode()
    try:
        rows, columns, entries, layout, field, symmetry = mminfo(BytesIO(content))
        check_size(nodes=max(rows, columns), edges=entries if layout == "coordinate" else 0)
        check_cells(entries)
        if field == "complex":
            raise InputError("complex entries cannot be edge weights.")
        matrix = mmread(BytesIO(content))
    except InputError:
        raise
    except (ValueError, OverflowError, RuntimeError) as error:
        raise InputError(f"the Matrix Market file is damaged: {error}") from None
    if layout == "array" and rows == columns:
        return Batch([matrix_graph(matrix.astype(float), reading)])

    matrix = coo_array(matrix)
    # scipy mirrors a symmetric file's entries, and each is one record.
    kept = (matrix.data != 0) & ((matrix.row >= matrix.col) | (symmetry == "general"))
    ends = np.column_stack([matrix.row, matrix.col])[kept]
    weights = {} if field == "pattern" else {"weight": matrix.data[kept].astype(float)}
    if rows == columns:
        return Batch([simple_graph(_numbered("", rows), ends, {}, weights, reading.changes)])
    sides = _numbered("row ", rows), _numbered("column ", columns)
    return Batch([bipartite_graph(*sides, ends, weights, reading)])


def _numbered(prefix: str, count: int) -> list[str]:
    return [f"{prefix}{i + 1}" for i in range(count)]


def _repaired(banner: re.Match[str], reading: Reading) -> str:
    """The file without the faults that scipy would refuse or misread."""
    text, comments = banner.string, banner[2]
    # scipy ends a number at the first character that it does not know: 1,5 and Fortran's 1D+02 would be 1.
    if (comma := text.find(",", banner.end())) >= 0:
        line = text.count("\n", 0, comma) + 1
        raise InputError(f"line {line}: Matrix Market has no commas. Use spaces and decimal points.")
    body = text[banner.end() :].rstrip().lower().replace("d", "e") + "\n"
    # Network Repository's files can have one % on the banner, and the size line behind another.
    size = re.search(r"%[ \t]*(\d+[ \t]+\d+[ \t]+(\d{1,18}))\s*\Z", comments)
    if size and "coordinate" in banner[1].lower() and body.count("\n") == int(size[2]):
        reading.notes.append("The size line was commented out, and was used all the same.")
        comments, body = comments[: size.start()], f"{size[1]}\n{body}"
    # scipy would cut the fractions off "integer" entries, and pass over the weights of a "pattern".
    has_weights = len(body[-200:].splitlines()[-1].split()) == 3 and body.count("\n") > 1
    layout = re.sub("integer|pattern" if has_weights else "integer", "real", banner[1].lower())
    return f"%%MatrixMarket{layout}\n" + "%\n" * comments.count("\n") + body
