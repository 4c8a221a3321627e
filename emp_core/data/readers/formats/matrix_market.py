"""Matrix Market files, which scipy parses."""

import re
from functools import partial
from io import BytesIO

from scipy.io import mminfo, mmread
from scipy.sparse import coo_array

from emp_core import parallel
from emp_core.data.dataset import check_size
from emp_core.data.readers.input_file import InputFile
from emp_core.data.readers.matrices import matrix_graph
from emp_core.data.readers.reading import Batch, Reading, may_be_damaged
from emp_core.data.readers.size_checks import check_cells
from emp_core.data.readers.sparse import numbered, sparse_graph
from emp_core.data.readers.tables.delimited import read_table
from emp_core.errors import InputError

BANNER_AND_COMMENTS = re.compile(r"\s*%+ ?MatrixMarket([^\n]*)\n((?:[ \t]*(?:%[^\n]*)?\n)*)", re.IGNORECASE)


def read_matrix_market(source: InputFile, reading: Reading) -> Batch:
    banner = BANNER_AND_COMMENTS.match(source.text(reading))
    if banner is None:  # many an .mtx is a plain edge list
        return read_table(source, reading)
    content = _repaired(banner, reading).encode()
    with may_be_damaged("the Matrix Market file", ValueError, OverflowError, RuntimeError):
        rows, columns, entries, layout, field, symmetry = mminfo(BytesIO(content))
        check_size(nodes=max(rows, columns), edges=entries if layout == "coordinate" else 0)
        check_cells(entries)
        if field == "complex":
            raise InputError("complex entries cannot be edge weights.")
        if layout == "coordinate":  # take the entries as they are listed, without scipy's mirror images
            content = content.replace(symmetry.encode(), b"general", 1)
        matrix = parallel.aside(partial(mmread, BytesIO(content)), entries)
    if layout == "array" and rows == columns:
        return Batch([matrix_graph(matrix.astype(float), reading)])
    is_triangle, has_weights = symmetry != "general", field != "pattern"
    graph = sparse_graph(
        coo_array(matrix), reading, numbered(rows), is_triangle=is_triangle, has_weights=has_weights
    )
    return Batch([graph])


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
