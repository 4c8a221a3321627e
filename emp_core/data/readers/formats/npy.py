"""NumPy's .npy and .npz, and the sparse matrices that scipy saves as .npz."""

import math
import zipfile
from io import BytesIO
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.lib import format as npy

from emp_core.data.dataset import check_size
from emp_core.data.readers.formats.arrays import array_graphs
from emp_core.data.readers.formats.variables import read_variables
from emp_core.data.readers.input_file import InputFile
from emp_core.data.readers.reading import Batch, Reading, may_be_damaged, quote
from emp_core.data.readers.size_checks import check_cells, check_file_size
from emp_core.data.readers.unpacking import DAMAGE
from emp_core.errors import InputError
from emp_core.progress import PulsedBytes

SPARSE_LAYOUTS = {"csr": ("indices", "indptr"), "csc": ("indices", "indptr"), "coo": ("row", "col")}


def read_npy(source: InputFile, reading: Reading) -> Batch:
    array = _array(source.content)
    if array.dtype.kind not in "biuf":
        raise InputError(f"the array must hold real numbers, and not {array.dtype}.")
    if not array.ndim or not array.size:
        raise InputError(f"the array of shape {array.shape} has no rows of data.")
    reading.details.append(f"array of {' × '.join(map(str, array.shape))}")
    return Batch(array_graphs([array], reading))


def read_npz(source: InputFile, reading: Reading) -> Batch:
    return read_variables(npz_variables(source.content), reading)


def npz_variables(content: bytes) -> dict[str, Any]:
    arrays: dict[str, Any] = {}
    file = PulsedBytes(content)
    with may_be_damaged("the .npz file", *DAMAGE, RuntimeError), zipfile.ZipFile(file) as archive:
        entries = archive.infolist()
        check_size(graphs=len(entries))
        check_file_size("the data", sum(entry.file_size for entry in entries))
        for entry in entries:
            if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise InputError("its compression is not NumPy's.")
            array = _array(archive.open(entry).read(entry.file_size + 1))
            is_bytes = array.dtype.kind == "S"
            arrays[entry.filename.removesuffix(".npy")] = (
                np.char.decode(array, "latin-1") if is_bytes else array
            )
    check_cells(sum(array.size for array in arrays.values()))
    return _with_sparse_matrices(arrays)


def _with_sparse_matrices(arrays: dict[str, Any]) -> dict[str, Any]:
    """scipy saves a matrix as data, indices, indptr, shape and format. Others put a name before each."""
    variables = {}
    for name in list(arrays):
        prefix = name.removesuffix("shape")
        if name.endswith("shape") and f"{prefix}data" in arrays and name in arrays:
            variables[prefix.rstrip("_.") or "matrix"] = _sparse_matrix(arrays, prefix)
    return variables | arrays


def _sparse_matrix(arrays: dict[str, Any], prefix: str) -> Any:
    """Takes the matrix's parts out of `arrays`."""
    from scipy import sparse

    layout = str(arrays.pop(f"{prefix}format", "csr"))
    arrays.pop(f"{prefix}_is_array", None)
    if layout not in SPARSE_LAYOUTS:
        raise InputError(f"a sparse matrix in the layout {quote(layout)} is not read. Save it as CSR.")
    try:
        data, shape, *index = (
            arrays.pop(prefix + part) for part in ("data", "shape", *SPARSE_LAYOUTS[layout])
        )
        build = getattr(sparse, f"{layout}_array")
        return build((data, tuple(index)) if layout == "coo" else (data, *index), shape=tuple(shape))
    except (KeyError, ValueError, TypeError, OverflowError) as error:
        raise InputError(f"the sparse matrix is damaged ({error}).") from None


def _array(content: bytes) -> np.ndarray:
    """The header comes first, so that objects are never unpickled and a false shape allocates nothing."""
    stream = BytesIO(content)
    try:
        is_first_version = npy.read_magic(stream) == (1, 0)
        read_header = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
        shape, is_fortran, dtype = read_header(stream)
    except (ValueError, SyntaxError, TokenError, TypeError) as error:
        raise InputError(f"this is not a NumPy array, or its header is damaged ({error}).") from None
    if dtype.hasobject:
        raise InputError(
            "the array holds Python objects, which can run code. Save an array of plain numbers."
        )
    if min(shape, default=0) < 0 or not dtype.itemsize or dtype.shape:
        raise InputError("the array's header is damaged.")
    count = math.prod(shape)
    check_cells(max(count, *shape, 0))
    if count * dtype.itemsize > len(content) - stream.tell():
        raise InputError(f"the array is cut off: its shape is {shape}, and there is less data than that.")
    flat = np.frombuffer(content, dtype, count, stream.tell())
    if dtype.kind == "U":
        try:
            flat.tobytes().decode("utf-32-be" if dtype.str[0] == ">" else "utf-32-le")
        except UnicodeError:
            raise InputError("the array's text is damaged.") from None
    return flat.reshape(shape, order="F" if is_fortran else "C")
