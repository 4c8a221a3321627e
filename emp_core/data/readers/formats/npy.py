"""NumPy's .npy: a matrix, points, an image or an edge list, or a stack of them."""

import math
from io import BytesIO
from tokenize import TokenError

import numpy as np
from numpy.lib import format as npy

from emp_core.data.building import simple_graph
from emp_core.data.dataset import check_size
from emp_core.data.graph import Graph
from emp_core.data.readers.images import image_graph
from emp_core.data.readers.input_file import InputFile
from emp_core.data.readers.matrices import is_plain_relation, is_relation, matrix_graph
from emp_core.data.readers.options import KINDS
from emp_core.data.readers.points import point_cloud
from emp_core.data.readers.reading import Batch, Reading
from emp_core.data.readers.size_checks import check_cells, check_pixels
from emp_core.errors import InputError

UNPLACED = "Points with a missing or infinite coordinate, dropped: {:,}."


def read_npy(source: InputFile, reading: Reading) -> Batch:
    array = _array(source.content)
    reading.details.append(f"array of {' × '.join(map(str, array.shape))}")
    reading.kinds = ("matrix", "points", "image", "edges")
    array = array[:, None] if array.ndim == 1 else array
    kind = reading.kind = reading.options.kind or _guess_kind(array)
    if kind not in reading.kinds:
        raise InputError(f"an array can be read as {', '.join(reading.kinds)}, and not as {kind}.")
    is_color = kind == "image" and array.ndim > 2 and array.shape[-1] <= 4
    stack = array[None] if array.ndim == 2 + is_color else array
    if stack.ndim != 3 + is_color:
        raise InputError(f"an array of shape {array.shape} is not of the kind {kind}, nor a stack of them.")
    if reading.options.kind is None:
        each = f", each of {len(stack):,} in a stack" if len(stack) > 1 else ""
        reading.notes.append(f"From its shape, read as: {KINDS[kind].lower()}{each}. If not, set the kind.")
    check_size(graphs=len(stack))
    if kind == "image":
        check_pixels(math.prod(stack.shape[:3]))
        return Batch([image_graph(pixels) for pixels in stack])
    read = {"matrix": _matrix, "points": _points, "edges": _edges}[kind]
    return Batch([read(part, reading) for part in stack])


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
    if dtype.kind not in "biuf":
        raise InputError(f"the array must hold real numbers, and not {dtype}.")
    count = math.prod(shape)
    if min(shape, default=0) <= 0:
        raise InputError(f"the array of shape {shape} has no rows of data.")
    check_cells(count)
    if count * dtype.itemsize > len(content) - stream.tell():
        raise InputError(f"the array is cut off: its shape is {shape}, and there is less data than that.")
    flat = np.frombuffer(content, dtype, count, stream.tell())
    return flat.reshape(shape, order="F" if is_fortran else "C")


def _guess_kind(array: np.ndarray) -> str:
    rows, columns = array.shape[-2:]
    has_pixel_type = array.dtype == np.uint8 and array.max() > 1
    if array.ndim > 3:
        return "image"
    is_matrix = is_relation if rows > 2 else is_plain_relation
    if rows == columns and all(map(is_matrix, array.reshape(-1, rows, columns)[:20])):
        return "image" if has_pixel_type and array.max() == 255 else "matrix"
    if array.ndim == 3 and columns in (1, 3, 4):
        has_pixel_range = 0 <= array.min() <= array.max() <= (1 if array.dtype.kind in "fb" else 2**16)
        return "image" if has_pixel_range or len(array) == rows else "points"
    holds_integers = array.ndim == 2 and array.dtype.kind in "iu"
    if holds_integers and rows == 2 < columns and not has_pixel_type:
        return "edges"
    if holds_integers and columns in (2, 3) and array[:, :2].min() >= 0:
        raise InputError("these whole numbers may be edges or points. Set the kind to say which.")
    is_tall = columns <= 3 or (array.dtype.kind == "f" and rows >= 3 * columns)
    return "points" if is_tall else "image"


def _matrix(matrix: np.ndarray, reading: Reading) -> Graph:
    return matrix_graph(matrix.astype(float), reading)


def _points(points: np.ndarray, reading: Reading) -> Graph:
    is_placed = np.isfinite(points).all(axis=1)
    if not is_placed.any():
        raise InputError("every point has a missing or infinite coordinate.")
    reading.changes[UNPLACED] += int((~is_placed).sum())
    return point_cloud(points[is_placed])


def _edges(rows: np.ndarray, reading: Reading) -> Graph:
    rows = rows.T if len(rows) == 2 < rows.shape[1] else rows
    ends = rows[:, :2]
    if rows.shape[1] not in (2, 3) or not np.all((abs(ends) < np.float64(2**63)) & (ends == np.floor(ends))):
        raise InputError("an edge list has two columns of whole numbers, and may have a third of weights.")
    check_size(edges=len(rows))
    nodes, positions = np.unique(ends.astype(np.int64), return_inverse=True)
    weights = {"weight": rows[:, 2].astype(float)} if rows.shape[1] == 3 else {}
    return simple_graph(nodes.tolist(), positions, {}, weights, reading.changes)
