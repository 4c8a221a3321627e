"""What an array of numbers holds: a matrix, points, an image, an edge list or time series, or a stack."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from emp_core.data.building import simple_graph
from emp_core.data.dataset import check_size
from emp_core.data.graph import Graph
from emp_core.data.readers.images import coarser_volume, image_graph, opaque, scaled_down, volume_graph
from emp_core.data.readers.matrices import is_plain_relation, is_relation, matrix_graph, series_graph
from emp_core.data.readers.options import KINDS
from emp_core.data.readers.points import point_cloud
from emp_core.data.readers.reading import Ambiguous, Reading, kind_choices
from emp_core.data.readers.size_checks import check_pixels, check_voxels
from emp_core.data.readers.tables.file_names import says_series
from emp_core.errors import InputError
from emp_core.progress import report

ARRAY_KINDS = ("matrix", "points", "image", "volume", "edges", "series", "row_series")
UNPLACED = "Points with a missing or infinite coordinate, dropped: {:,}."
SAMPLED_MATRICES = 20


def array_graphs(arrays: Sequence[Any], reading: Reading) -> list[Graph]:
    """The graphs in these dense or sparse arrays, which are all of one kind."""
    reading.kinds = ARRAY_KINDS
    kind = reading.kind = reading.options.kind or _kind_in_file(arrays[0], reading.file)
    if kind not in ARRAY_KINDS:
        raise InputError(f"an array can be read as {', '.join(ARRAY_KINDS)}, and not as {kind}.")
    check_size(graphs=sum(len(_stack(array, kind)) for array in arrays))
    parts = [part for array in arrays for part in _stack(array, kind)]
    if reading.options.kind is None:
        each = f", each of {len(parts):,} in a stack" if len(parts) > 1 else ""
        may_be_volume = kind == "image" and parts[0].ndim < arrays[0].ndim == 3
        other = ", such as volume for a 3-D image" if may_be_volume else ""
        clue = "name" if kind == "series" else "shape"
        reading.notes.append(
            f"From its {clue}, read as: {KINDS[kind].lower()}{each}. If not, set the kind{other}."
        )
    if kind == "image":
        reading.settings.add("pixels")
        parts = [scaled_down(part, reading) for part in parts]
        check_pixels(sum(math.prod(part.shape[:2]) for part in parts))
    if kind == "volume":
        reading.settings.add("pixels")
        parts = [coarser_volume(part, reading) for part in parts]
        check_voxels(sum(part.size for part in parts))
    read = {
        "matrix": any_matrix,
        "points": placed_points,
        "edges": _edges,
        "image": _image,
        "volume": _volume,
    }
    graphs, nodes, edges = [], 0, 0
    for done, part in enumerate(parts):
        report(done / len(parts), "Reading arrays")
        graphs.append(read.get(kind, _series)(part, reading))
        nodes, edges = nodes + graphs[-1].n_nodes, edges + graphs[-1].n_edges
        check_size(nodes=nodes, edges=edges)
    return graphs


def is_sparse(array: Any) -> bool:
    return hasattr(array, "tocoo")


def _stack(array: Any, kind: str) -> Sequence[Any]:
    if is_sparse(array):
        if kind != "matrix":
            raise InputError(f"a sparse array can only be read as a matrix, and not as {kind}.")
        return [array]
    array = array[:, None] if array.ndim == 1 else array
    is_color = kind == "image" and array.ndim > 2 and array.shape[-1] <= 4
    dimensions = 3 if is_color or kind == "volume" else 2
    if array.ndim not in (dimensions, dimensions + 1):
        raise InputError(f"an array of shape {array.shape} is not of the kind {kind}, nor a stack of them.")
    if array.ndim == dimensions:
        return [array]
    return subjects_first(array) if kind == "matrix" else array


def subjects_first(stack: np.ndarray) -> Any:
    """A stack of square matrices, whose subjects may be on its first or its last axis."""
    first, middle, last = stack.shape
    moved = np.moveaxis(stack, -1, 0)
    if first == middle == last:
        return moved if _symmetric_count(moved) > _symmetric_count(stack) else stack
    return moved if first == middle else stack


def _symmetric_count(stack: np.ndarray) -> int:
    return sum(np.allclose(matrix, matrix.T, equal_nan=True) for matrix in stack[:SAMPLED_MATRICES])


def _kind_in_file(array: Any, name: str) -> str:
    kind = guess_kind(array)
    may_be_series = kind in ("points", "image") and array.ndim == 2 and array.dtype.kind == "f"
    return "series" if may_be_series and array.shape[1] > 3 and says_series(name) else kind


def guess_kind(array: Any) -> str:
    if is_sparse(array):
        return "matrix"
    if array.ndim > 3:
        return "volume" if array.ndim == 4 and array.shape[-1] > 4 else "image"  # which has up to 4 channels
    array = array[:, None] if array.ndim == 1 else array
    has_pixel_type = array.dtype == np.uint8 and array.max() > 1
    if _holds_relations(subjects_first(array) if array.ndim == 3 else array[None]):
        return "image" if has_pixel_type and array.max() == 255 else "matrix"
    rows, columns = array.shape[-2:]
    if array.ndim == 3 and columns in (1, 3, 4):
        has_pixel_range = 0 <= array.min() <= array.max() <= (1 if array.dtype.kind in "fb" else 2**16)
        return "image" if has_pixel_range or len(array) == rows else "points"
    if array.ndim == 3 and len(array) == rows != columns:
        doubt = (
            f"this array of shape {array.shape} may be {columns:,} matrices, or {rows:,} of something else"
        )
        raise Ambiguous(doubt, kind_choices("matrix", "points", "image", "volume"))
    holds_integers = array.ndim == 2 and array.dtype.kind in "iu"
    if holds_integers and rows == 2 < columns and not has_pixel_type:
        return "edges"
    if holds_integers and columns in (2, 3) and array[:, :2].min() >= 0:
        raise Ambiguous("these whole numbers may be edges or points", kind_choices("edges", "points"))
    is_tall = columns <= 3 or (array.dtype.kind == "f" and rows >= 3 * columns)
    return "points" if is_tall else "image"


def _holds_relations(stack: np.ndarray) -> bool:
    _, rows, columns = stack.shape
    is_matrix = is_relation if rows > 2 else is_plain_relation
    return rows == columns and all(map(is_matrix, stack[:SAMPLED_MATRICES]))


def any_matrix(matrix: Any, reading: Reading) -> Graph:
    if not is_sparse(matrix):
        return matrix_graph(matrix.astype(float), reading)
    from emp_core.data.readers.sparse import sparse_graph

    return sparse_graph(matrix, reading)


def placed_points(points: np.ndarray, reading: Reading) -> Graph:
    is_placed = np.isfinite(points).all(axis=1)
    if not is_placed.any():
        raise InputError("every point has a missing or infinite coordinate.")
    reading.changes[UNPLACED] += int((~is_placed).sum())
    return point_cloud(points[is_placed])


def _image(pixels: np.ndarray, reading: Reading) -> Graph:
    return image_graph(opaque(pixels, reading))


def _volume(voxels: np.ndarray, reading: Reading) -> Graph:
    return volume_graph(voxels)


def _series(values: np.ndarray, reading: Reading) -> Graph:
    return series_graph(values.astype(float), reading)


def _edges(rows: np.ndarray, reading: Reading) -> Graph:
    rows = rows.T if len(rows) == 2 < rows.shape[1] else rows
    ends = rows[:, :2]
    if rows.shape[1] not in (2, 3) or not np.all((abs(ends) < np.float64(2**63)) & (ends == np.floor(ends))):
        raise InputError("an edge list has two columns of whole numbers, and may have a third of weights.")
    check_size(edges=len(rows))
    nodes, positions = np.unique(ends.astype(np.int64), return_inverse=True)
    weights = {"weight": rows[:, 2].astype(float)} if rows.shape[1] == 3 else {}
    return simple_graph(nodes.tolist(), positions, {}, weights, reading.changes, is_directed=True)
