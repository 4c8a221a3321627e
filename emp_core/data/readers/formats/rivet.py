"""RIVET's input files, old and new: bifiltrations, point clouds and metric spaces."""

import math
import re
from dataclasses import replace
from itertools import combinations, compress

import numpy as np

from emp_core.data.building import simple_graph
from emp_core.data.dataset import check_size
from emp_core.data.graph import Cells, Graph
from emp_core.data.readers.input_file import InputFile
from emp_core.data.readers.matrices import is_symmetric
from emp_core.data.readers.points import point_cloud
from emp_core.data.readers.reading import Batch, Reading, quote
from emp_core.errors import InputError

Line = tuple[int, str]
Simplex = tuple[int, ...]

FLAG = re.compile(r"--[a-z]|-[A-Za-z]\b")
OLD_TYPES = ("bifiltration", "points", "metric", "firep")
HIGHER = "Simplices above triangles, dropped since they change neither H0 nor H1: {:,}."
DESCENDING = "The file sweeps its function downward: use node:function:desc."
LARGEST_DISTANCE = "The file's largest distance, {}, is not applied. Thresholds set the range of scales."


def read_rivet(source: InputFile, reading: Reading) -> Batch:
    text = source.text(reading)
    check_size(edges=text.count("\n"))
    lines: list[Line] = []
    flags: dict[str, str] = {}
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if FLAG.match(line):
            flag, *words = line.split()
            flags[flag] = " ".join(words)
        elif line and not line.startswith("#"):
            lines.append((number, line))
    if not lines:
        raise InputError("there are no simplices and no points in it.")
    is_old = lines[0][1].lower() in OLD_TYPES
    return Batch([_read_old(lines, reading) if is_old else _read_flagged(lines, flags, reading)])


def _read_flagged(lines: list[Line], flags: dict[str, str], reading: Reading) -> Graph:
    """The format of RIVET 1.1."""
    unnamed = "bifiltration" if ";" in lines[-1][1] else "points"
    datatype = (flags.get("--datatype") or flags.get("--type") or unnamed).lower()
    _accept(datatype, reading)
    if datatype == "bifiltration":
        return _complex(lines, [f"--{axis}reverse" in flags for axis in "xy"], reading)
    has_function = datatype.endswith("_fn") or flags.get("--function") == ""
    rows = lines[1:] if has_function else lines
    graph = point_cloud(_rectangle(rows)) if datatype.startswith("points") else _metric(rows, reading)
    if "--maxdist" in flags:
        reading.notes.append(LARGEST_DISTANCE.format(flags["--maxdist"]))
    if not has_function:
        return graph
    return _with_function(graph, _numbers(lines[0]), "--xreverse" in flags, reading)


def _read_old(lines: list[Line], reading: Reading) -> Graph:
    """The format of RIVET 1.0, whose first lines are settings in a fixed order. [-] reverses an axis."""
    datatype, *settings = (line.lower() for _, line in lines[:5])
    _accept(datatype, reading)
    if datatype == "bifiltration":
        return _complex(lines[3:], [label.startswith("[-]") for label in settings[:2]], reading)
    if datatype == "metric":
        graph = _metric(lines[5:], reading)
        label, _, _, largest = settings
        function = np.array(_numbers(lines[2]))
    else:
        rows = _rectangle(lines[4:])
        dimension, largest, label, _ = settings
        coordinates, function = rows if label == "no function" else rows[:, :-1], rows[:, -1]
        if not coordinates.size or _numbers(lines[1]) != [coordinates.shape[1]]:
            raise InputError(
                f"line {lines[4][0]}: expected {dimension} coordinates, and then any function's value."
            )
        graph = point_cloud(coordinates)
    reading.notes.append(LARGEST_DISTANCE.format(largest))
    if label == "no function":
        return graph
    return _with_function(graph, function, label.startswith("[-]"), reading)


def _accept(datatype: str, reading: Reading) -> None:
    reading.details.append(datatype)
    if datatype not in ("bifiltration", "points", "points_fn", "metric", "metric_fn"):
        raise InputError(
            f"RIVET's {quote(datatype)} is not supported. Give a bifiltration, points or a metric."
        )


def _numbers(line: Line) -> list[float]:
    try:
        values = [float(cell) for cell in line[1].replace(",", " ").split()]
    except ValueError:
        values = [np.nan]
    if not all(map(np.isfinite, values)):
        raise InputError(f"line {line[0]}: {quote(line[1])} is not a list of finite numbers.")
    return values


def _name(simplex: Simplex) -> str:
    return f"[{' '.join(map(str, simplex))}]"


def _simplex(line: Line, signs: list[int]) -> tuple[Simplex, tuple[float, float]]:
    number, text = line
    words = text.split()
    vertices, grades = text.split(";", 1) if ";" in text else (" ".join(words[:-2]), " ".join(words[-2:]))
    if not re.fullmatch(r"\s*(\d{1,18}\b[\s,]*)+", vertices, re.ASCII):
        raise InputError(f"line {number}: {quote(text)} is not a simplex, such as '0 1 ; 0.5 2'.")
    simplex = tuple(sorted(map(int, vertices.replace(",", " ").split())))
    if len(set(simplex)) < len(simplex):
        raise InputError(f"line {number}: the simplex {_name(simplex)} repeats a vertex.")
    values = _numbers((number, grades.strip()))
    if len(values) > 2 and len(values) % 2 == 0:
        raise _several_grades(number, simplex)
    if len(values) != 2:
        raise InputError(f"line {number}: the simplex {_name(simplex)} needs a grade of two numbers.")
    return simplex, (signs[0] * values[0] + 0.0, signs[1] * values[1] + 0.0)


def _several_grades(number: int, simplex: Simplex) -> InputError:
    return InputError(
        f"line {number}: the simplex {_name(simplex)} has several grades. "
        "Multi-critical bifiltrations are not supported: each simplex needs exactly one grade."
    )


def _complex(lines: list[Line], is_reversed: list[bool], reading: Reading) -> Graph:
    """A reversed axis is negated, so that every imported complex grows with both grades."""
    for axis in compress("xy", is_reversed):
        reading.notes.append(f"The file's {axis} axis runs downward, so grade:{axis} is its negative.")
    signs = [-1 if flag else 1 for flag in is_reversed]
    grades: dict[Simplex, tuple[float, float]] = {}
    numbers = {}
    for line in lines:
        simplex, grade = _simplex(line, signs)
        if len(simplex) > 3:
            reading.changes[HIGHER] += 1
        elif grades.setdefault(simplex, grade) != grade:
            raise _several_grades(line[0], simplex)
        numbers[simplex] = line[0]
    if not grades:
        raise InputError("the bifiltration has no simplices.")
    for simplex, (x, y) in grades.items():
        for face in combinations(simplex, len(simplex) - 1) if len(simplex) > 1 else ():
            if face not in grades:
                raise InputError(
                    f"line {numbers[simplex]}: the face {_name(face)} of {_name(simplex)} is missing."
                )
            if grades[face][0] > x or grades[face][1] > y:
                raise InputError(
                    f"line {numbers[simplex]}: the face {_name(face)} enters later than "
                    f"its coface {_name(simplex)}."
                )
    vertices, edges, triangles = (sorted(s for s in grades if len(s) == size) for size in (1, 2, 3))
    ids = np.array(vertices).ravel()
    edge_index = np.searchsorted(ids, np.array(edges, np.int64).reshape(-1, 2))
    cells = Cells(
        np.searchsorted(ids, np.array(triangles, np.int64).reshape(-1, 3)).astype(np.int32),
        np.array([grades[simplex] for simplex in vertices + edges + triangles]),
    )
    graph = simple_graph([str(i) for i in ids.tolist()], edge_index, {}, {}, reading.changes)
    return replace(graph, kind="complex", cells=cells)


def _rectangle(lines: list[Line]) -> np.ndarray:
    rows = [_numbers(line) for line in lines]
    if not rows or not rows[0]:
        raise InputError("there are no rows of data.")
    for (number, _), row in zip(lines, rows, strict=True):
        if len(row) != len(rows[0]):
            raise InputError(
                f"line {number}: there are {len(row)} numbers, and {len(rows[0])} were expected."
            )
    return np.array(rows)


def _metric(lines: list[Line], reading: Reading) -> Graph:
    """A whole distance matrix, or the entries above its diagonal. Unlike in other matrices, 0 is an edge."""
    distances, size = np.array([value for line in lines for value in _numbers(line)]), len(lines)
    if size > 1 and len(distances) == size * size and is_symmetric(matrix := distances.reshape(size, size)):
        distances = matrix[np.triu_indices(size, 1)]
    size = math.isqrt(2 * len(distances)) + 1
    if not len(distances) or math.comb(size, 2) != len(distances):
        raise InputError(f"{len(distances):,} distances fill neither a symmetric matrix nor a triangle.")
    check_size(edges=len(distances))
    ends = np.column_stack(np.triu_indices(size, 1))
    return simple_graph(range(size), ends, {}, {"weight": distances}, reading.changes)


def _with_function(
    graph: Graph, function: list[float] | np.ndarray, is_reversed: bool, reading: Reading
) -> Graph:
    if len(function) != graph.n_nodes:
        raise InputError(f"there are {len(function):,} function values for {graph.n_nodes:,} points.")
    if is_reversed:
        reading.notes.append(DESCENDING)
    return replace(graph, node_attributes={**graph.node_attributes, "function": np.array(function)})
