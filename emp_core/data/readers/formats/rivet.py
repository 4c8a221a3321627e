"""RIVET's input files, old and new: bifiltrations, point clouds and metric spaces."""

import re
from dataclasses import replace
from itertools import combinations

import numpy as np

from emp_core.data.building import simple_graph
from emp_core.data.dataset import check_size
from emp_core.data.graph import Cells, Graph
from emp_core.data.readers.matrices import matrix_graph
from emp_core.data.readers.points import point_cloud
from emp_core.data.readers.reading import Batch, Reading, quote
from emp_core.data.readers.source import Source
from emp_core.errors import InputError

Line = tuple[int, str]
Simplex = tuple[int, ...]

HIGHER = "Simplices above triangles, dropped since they change neither H0 nor H1: {:,}."


def read_rivet(source: Source, reading: Reading) -> Batch:
    text = source.text(reading)
    check_size(edges=text.count("\n"))
    lines = [
        (i, line.strip()) for i, line in enumerate(text.split("\n"), 1) if line.strip()[:1] not in ("", "#")
    ]
    flags = {
        line.split()[0]: line.split()[1:] for _, line in lines if line.startswith("-") and line[1:2] in "-xyH"
    }
    lines = [entry for entry in lines if entry[1].split()[0] not in flags]
    is_old = bool(lines) and lines[0][1].lower() in ("bifiltration", "points", "metric", "firep")
    named = flags.get("--datatype") or flags.get("--type") or []
    guessed = "bifiltration" if lines and ";" in lines[-1][1] else "points"
    datatype = (lines[0][1] if is_old else named[0] if named else guessed).lower()
    reading.details.append(datatype)
    if datatype == "bifiltration":
        signs = _signs(flags, lines[1:3] if is_old else [], reading)
        return Batch([_complex(lines[3:] if is_old else lines, signs, reading)])
    if datatype not in ("points", "points_fn", "metric", "metric_fn"):
        raise InputError(
            f"RIVET's {quote(datatype)} is not supported. Give a bifiltration, points or a metric."
        )
    if "--xreverse" in flags:
        reading.notes.append("The file sweeps its function downward: use node:function:desc.")
    if is_old:
        return Batch([_old_points(lines) if datatype == "points" else _old_metric(lines, reading)])
    has_function = datatype.endswith("_fn") or ("--function" in flags and not flags["--function"])
    function = _numbers(lines[0]) if has_function and lines else None
    rows = lines[1:] if has_function else lines
    graph = point_cloud(_rectangle(rows)) if datatype.startswith("points") else _metric(rows, reading)
    return Batch([_with_function(graph, function)])


def _signs(flags: dict[str, list[str]], old_labels: list[Line], reading: Reading) -> tuple[int, int]:
    """A reversed axis is negated, so that every imported complex grows with both grades."""
    marked = [axis for axis, (_, label) in zip("xy", old_labels, strict=False) if label.startswith("[-]")]
    reversed_axes = [axis for axis in "xy" if f"--{axis}reverse" in flags or axis in marked]
    for axis in reversed_axes:
        reading.notes.append(f"The file's {axis} axis runs downward, so grade:{axis} is its negative.")
    return (-1 if "x" in reversed_axes else 1), (-1 if "y" in reversed_axes else 1)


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


def _simplex(line: Line, signs: tuple[int, int]) -> tuple[Simplex, tuple[float, float]]:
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


def _complex(lines: list[Line], signs: tuple[int, int], reading: Reading) -> Graph:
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
    """A whole distance matrix, or the entries above its diagonal."""
    values = np.array([value for line in lines for value in _numbers(line)])
    size = len(lines)
    if size > 1 and len(values) == size * size:
        return matrix_graph(values.reshape(size, size), reading)
    size = round((1 + np.sqrt(1 + 8 * len(values))) / 2)
    if not len(values) or size * (size - 1) // 2 != len(values):
        raise InputError(f"{len(values):,} distances fill neither a square matrix nor a triangle.")
    check_size(edges=len(values))
    matrix = np.zeros((size, size))
    matrix[np.triu_indices(size, 1)] = values
    return matrix_graph(matrix, reading)


def _with_function(graph: Graph, function: list[float] | np.ndarray | None) -> Graph:
    if function is None:
        return graph
    if len(function) != graph.n_nodes:
        raise InputError(f"there are {len(function):,} function values for {graph.n_nodes:,} points.")
    return replace(graph, node_attributes={**graph.node_attributes, "function": np.array(function)})


def _old_points(lines: list[Line]) -> Graph:
    """After the type come the dimension, the largest distance, the function's name and the points."""
    rows = _rectangle(lines[4:])
    if lines[3][1].lower() == "no function":
        return point_cloud(rows)
    if _numbers(lines[1]) != [rows.shape[1] - 1] or rows.shape[1] < 2:
        raise InputError(f"line {lines[4][0]}: expected {lines[1][1]} coordinates and a function value.")
    return _with_function(point_cloud(rows[:, :-1]), rows[:, -1])


def _old_metric(lines: list[Line], reading: Reading) -> Graph:
    """After the type come the function's name and values, the distance's name and limit, and the rows."""
    graph = _metric(lines[5:], reading)
    return graph if lines[1][1].lower() == "no function" else _with_function(graph, _numbers(lines[2]))
