"""MATLAB's .mat files. scipy parses them up to version 7, and h5py parses version 7.3."""

import subprocess
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from scipy.io import loadmat

from emp_core import limits
from emp_core.data.readers.formats.arrays import is_sparse
from emp_core.data.readers.formats.matlab_checks import check_elements
from emp_core.data.readers.formats.npy import npz_variables
from emp_core.data.readers.formats.variables import read_variables
from emp_core.data.readers.input_file import InputFile
from emp_core.data.readers.reading import Batch, Reading, may_be_damaged
from emp_core.data.readers.tables.delimited import read_table
from emp_core.errors import InputError
from emp_core.progress import PulsedBytes

HDF5_SECONDS = 120


def read_matlab(source: InputFile, reading: Reading) -> Batch:
    content = source.content
    if b"\0" not in content[:128]:  # `save -ascii` writes a plain table under the same suffix
        return read_table(source, reading)
    found = _from_hdf5(content) if content[512:516] == b"\x89HDF" else _from_scipy(content)
    variables = dict(pair for name, value in found.items() for pair in _flattened(name, value))
    return read_variables(variables, reading)


def _from_scipy(content: bytes) -> dict[str, Any]:
    if b"\0" not in content[:4]:  # version 4 starts with a small number, and later versions with text
        check_elements(content)
    with may_be_damaged("the MATLAB file"):
        found = loadmat(PulsedBytes(content), simplify_cells=True)
    return {name: value for name, value in found.items() if not name.startswith("__")}


def _from_hdf5(content: bytes) -> dict[str, Any]:
    """In another process, since a damaged file can crash the HDF5 library."""
    if find_spec("h5py") is None:
        raise InputError(
            "MATLAB 7.3 files need h5py (the formats extra): pip install h5py. Or save with -v7."
        )
    command = [sys.executable, "-P", str(Path(__file__).with_name("matlab_hdf5.py")), str(limits.FILE_BYTES)]
    try:
        child = subprocess.run(command, input=content, capture_output=True, timeout=HDF5_SECONDS, check=False)
    except subprocess.TimeoutExpired:
        raise InputError("the MATLAB 7.3 file takes too long to read. Save it with -v7.") from None
    if child.returncode:
        cause = child.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise InputError(f"the MATLAB 7.3 file cannot be read ({cause or 'it is damaged'}).")
    found: dict[str, Any] = {}
    for name, value in npz_variables(child.stdout).items():
        whole, is_part, _ = name.partition("{")  # of a cell array
        value = value if is_sparse(value) else value.squeeze()
        if is_part:
            found.setdefault(whole, []).append(value)
        else:
            found[name] = value
    return found


def _flattened(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    """A struct's fields get dotted names. A cell array gives a vector, or a list of matrices."""
    if isinstance(value, np.ndarray) and value.dtype == object:
        value = value.ravel().tolist()
    if isinstance(value, list) and value and all(isinstance(each, dict) for each in value):
        value = {key: [each.get(key) for each in value] for key in value[0]}
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _flattened(f"{name}.{key}", inner)
    elif not isinstance(value, list):
        yield name, _matrix(value)
    elif value and all(getattr(each, "ndim", 0) > 1 for each in value):
        yield name, [_matrix(each) for each in value]
    else:
        yield name, np.array([_scalar(each) for each in value], object)


def _scalar(value: Any) -> Any:
    value = value.item() if isinstance(value, np.ndarray | np.generic) and value.size == 1 else value
    return value if isinstance(value, str | int | float) else None


def _matrix(value: Any) -> Any:
    """MATLAB keeps even an edge list as floats, so narrow arrays of whole numbers count as integers."""
    if is_sparse(value):
        return value
    array = np.asarray(value)
    if array.dtype.kind == "U":
        return np.char.strip(array)  # the rows of a character matrix are padded with spaces
    is_narrow = array.ndim == 2 and array.shape[1] <= 3 and array.dtype.kind == "f"
    if is_narrow and np.all((array == np.floor(array)) & (np.abs(array) < 2**53)):
        return array.astype(np.int64)
    return array
