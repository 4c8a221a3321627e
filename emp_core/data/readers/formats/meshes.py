"""Meshes and scans in OFF and PLY. A mesh is the graph of its edges, or without faces a cloud."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from emp_core.data.building import Changes, simple_graph
from emp_core.data.dataset import check_size
from emp_core.data.graph import Attributes, Graph
from emp_core.data.readers.formats.graded_complexes import Line, finite_numbers
from emp_core.data.readers.input_file import InputFile
from emp_core.data.readers.points import point_cloud
from emp_core.data.readers.reading import Batch, Reading, may_be_damaged, quote
from emp_core.data.readers.size_checks import check_cells
from emp_core.errors import InputError
from emp_core.progress import PulsedBytes, pulsed

OFF_START = re.compile(r"(?:ST)?C?N?(4?)(n?)OFF\s*(.*)")  # ModelNet puts the counts right behind the word
POLYGONS = "Faces with more than three corners, cut into triangles: {:,}."


def read_off(source: InputFile, reading: Reading) -> Batch:
    text = source.text(reading)
    check_size(edges=text.count("\n"))
    stripped = enumerate((line.partition("#")[0].strip() for line in pulsed(text.split("\n"))), 1)
    dimension, n_vertices, n_faces, lines = _off_header([line for line in stripped if line[1]])
    if len(lines) != n_vertices + n_faces:
        raise InputError(
            f"it promises {n_vertices:,} vertices and {n_faces:,} faces, and {len(lines):,} lines follow."
        )
    rows = [finite_numbers(line) for line in pulsed(lines[:n_vertices])]
    for line, row in zip(lines, pulsed(rows), strict=False):
        if len(row) < dimension or len(row) != len(rows[0]):
            raise InputError(f"line {line[0]}: {quote(line[1])} is not a vertex like the others.")
    table = np.array(rows).reshape(n_vertices, -1 if rows else dimension)
    others = {f"attr{i + 1}": values for i, values in enumerate(table[:, dimension:].T)}
    return Batch(
        [
            _mesh(
                table[:, :dimension],
                others,
                [_off_face(line) for line in pulsed(lines[n_vertices:])],
                reading,
            )
        ]
    )


def _off_header(lines: list[Line]) -> tuple[int, int, int, list[Line]]:
    """The dimension, the numbers of vertices and of faces, and the lines that follow."""
    start = OFF_START.fullmatch(lines[0][1]) if lines else None
    if start and start[1]:
        raise InputError("OFF with homogeneous coordinates is not supported.")
    has_dimension = bool(start and start[2])
    words, used = (start[3].split(), 1) if start else ([], 0)
    while len(words) < (3 if has_dimension else 2) and used < len(lines):
        words += lines[used][1].split()
        used += 1
    if not has_dimension:
        words.insert(0, "3")
    if (
        len(words) not in (3, 4)
        or not all(re.fullmatch(r"[0-9]{1,9}", word) for word in words)
        or not int(words[0])
    ):
        raise InputError("an OFF file starts with that word, and the numbers of vertices, faces and edges.")
    return int(words[0]), int(words[1]), int(words[2]), lines[used:]


def _off_face(line: Line) -> list[int]:
    """A color may follow the corners."""
    try:
        count, *words = line[1].split()
        if 0 < int(count) <= len(words):
            return [int(word) for word in words[: int(count)]]
    except ValueError:
        pass
    raise InputError(f"line {line[0]}: {quote(line[1])} is not a face, such as '3 0 1 2'.")


def read_ply(source: InputFile, reading: Reading) -> Batch:
    try:
        from plyfile import PlyData
    except ImportError:
        raise InputError("PLY files need plyfile (the formats extra): pip install plyfile") from None
    header, end, body = source.content.partition(b"end_header")
    _check_ply_counts(header, len(body))
    # plyfile refuses spaces at the end of a line, and comments beyond ASCII.
    header = re.sub(rb"(?m)(?<=^comment)[^\r\n]*|(?<![ \t])[ \t]+(?=\r?$)", b"", header)
    content = header + end + body.lstrip(b" \t")
    with may_be_damaged("the PLY file"):
        elements = {element.name: element.data for element in PlyData.read(PulsedBytes(content), mmap=False)}
    vertices = elements.pop("vertex", np.empty(0))
    names = [name for name in vertices.dtype.names or () if vertices.dtype[name].kind in "iuf"]
    if not {"x", "y"} <= set(names):
        raise InputError("the PLY file has no vertices with x and y.")
    attributes = {name: vertices[name].astype(float) for name in names}
    points = np.column_stack([attributes.pop(axis) for axis in "xyz" if axis in attributes])
    faces = _ply_faces(elements.pop("face", np.empty(0)))
    if "edge" in elements and {"vertex1", "vertex2"} <= set(elements["edge"].dtype.names or ()):
        faces += [list(ends) for ends in elements.pop("edge")[["vertex1", "vertex2"]].tolist()]
    if "tristrips" in elements:
        raise InputError("triangle strips are not supported. Save the mesh with faces.")
    reading.notes += [
        f"The PLY element {quote(name)} is not read." for name in elements if len(elements[name])
    ]
    return Batch([_mesh(points, attributes, faces, reading)])


def _check_ply_counts(header: bytes, size: int) -> None:
    """plyfile makes room for all that the header promises, before it reads any of it."""
    values = 0
    for element in re.split(rb"\belement\s+", header)[1:]:
        if count := re.match(rb"\S+\s+\+?([\d_]{1,30})", element):
            values += int(count[1].replace(b"_", b"") or 0) * max(1, element.count(b"property"))
    check_cells(values)
    if values > size:
        raise InputError("the PLY file is cut off: its header promises more than it holds.")


def _ply_faces(faces: np.ndarray) -> list[list[int]]:
    if not len(faces):
        return []
    for name in ("vertex_indices", "vertex_index"):
        if name in (faces.dtype.names or ()) and faces.dtype[name].hasobject:
            return [corners.tolist() for corners in pulsed(faces[name])]
    raise InputError("the PLY file's faces have no list of vertex_indices.")


def _mesh(points: np.ndarray, attributes: Attributes, faces: Sequence[list[int]], reading: Reading) -> Graph:
    if not len(points) or not np.isfinite(points).all():
        raise InputError("it has no vertices, or one with a missing or infinite coordinate.")
    cloud = point_cloud(points, attributes=attributes)
    if not faces:
        return cloud
    for number, face in enumerate(pulsed(faces), 1):
        if not all(isinstance(corner, int) and 0 <= corner < len(points) for corner in face):
            raise InputError(
                f"face {number:,} has a corner that is not a vertex from 0 to {len(points) - 1:,}."
            )
    check_size(edges=sum(map(len, faces)))
    reading.changes[POLYGONS] += sum(len(face) > 3 for face in faces)
    # Neighboring faces list their common edge twice, which is the format and not a repeat to report.
    ends = np.fromiter((end for face in pulsed(faces) for pair in _edges(face) for end in pair), np.int32)
    edge_index = simple_graph(cloud.nodes, ends, {}, {}, Changes()).edge_index
    lengths = np.linalg.norm(points[edge_index[:, 0]] - points[edge_index[:, 1]], axis=1)
    return replace(
        cloud,
        kind="graph",
        edge_index=edge_index,
        edge_attributes={"length": lengths},
        # By edge length, every square would be a hole until its diagonal came.
        opening_pair=(f"node:{cloud.coordinate_names[-1]}", f"node:{cloud.coordinate_names[0]}"),
    )


def _edges(face: list[int]) -> Iterable[tuple[int, int]]:
    """The sides, and the diagonals from the first corner, so that triangles fill the face."""
    return [*pairwise(face), *((face[0], corner) for corner in face[2:])]
