"""RIVET's input files, old and new: bifiltrations, point clouds and metric spaces."""

import math
import re
from dataclasses import replace

import numpy as np

from emp_core.data.building import simple_graph
from emp_core.data.dataset import check_size
from emp_core.data.graph import Graph
from emp_core.data.readers.formats.graded_complexes import (
    Line,
    Listing,
    complex_graph,
    finite_numbers,
    grades_of,
)
from emp_core.data.readers.input_file import InputFile
from emp_core.data.readers.points import point_cloud
from emp_core.data.readers.reading import Batch, Reading, quote
from emp_core.errors import InputError

FLAG = re.compile(r"--[a-z]|-[A-Za-z]\b")
OLD_TYPES = ("bifiltration", "points", "metric", "firep")
MOST_RIPS_POINTS = 1_000  # a larger cloud opens on alpha, which is quicker
DESCENDING = "The file sweeps its function downward, as node:function:desc does."
LARGEST_DISTANCE = "The file's largest distance, {}, is not applied. Thresholds set the range of scales."
BUILT_IN = "RIVET's own function {} is not computed. codensity is the nearest to it."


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
        return complex_graph(
            list(map(_simplex, lines)), [f"--{axis}reverse" in flags for axis in "xy"], reading
        )
    has_function = datatype.endswith("_fn") or flags.get("--function") in ("", "user")
    rows = lines[1:] if has_function else lines
    graph = point_cloud(_rectangle(rows)) if datatype.startswith("points") else _metric(rows, reading)
    if "--maxdist" in flags:
        reading.notes.append(LARGEST_DISTANCE.format(flags["--maxdist"]))
    if flags.get("--function", "") not in ("", "user"):
        reading.notes.append(BUILT_IN.format(quote(flags["--function"])))
    if not has_function:
        return graph
    return _with_function(graph, finite_numbers(lines[0]), "--xreverse" in flags, reading)


def _read_old(lines: list[Line], reading: Reading) -> Graph:
    """The format of RIVET 1.0, whose first lines are settings in a fixed order. [-] reverses an axis."""
    datatype, *settings = (line.lower() for _, line in lines[:5])
    _accept(datatype, reading)
    if datatype == "bifiltration":
        return complex_graph(
            list(map(_simplex, lines[3:])), [label.startswith("[-]") for label in settings[:2]], reading
        )
    if datatype == "metric":
        graph = _metric(lines[5:], reading)
        label, _, _, largest = settings
        function = np.array(finite_numbers(lines[2]))
    else:
        rows = _rectangle(lines[4:])
        dimension, largest, label, _ = settings
        coordinates, function = rows if label == "no function" else rows[:, :-1], rows[:, -1]
        if not coordinates.size or finite_numbers(lines[1]) != [coordinates.shape[1]]:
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


def _simplex(line: Line) -> Listing:
    number, text = line
    words = text.split()
    vertices, grades = text.split(";", 1) if ";" in text else (" ".join(words[:-2]), " ".join(words[-2:]))
    if not re.fullmatch(r"\s*(\d{1,18}\b[\s,]*)+", vertices, re.ASCII):
        raise InputError(f"line {number}: {quote(text)} is not a simplex, such as '0 1 ; 0.5 2'.")
    simplex = tuple(sorted(map(int, vertices.replace(",", " ").split())))
    return simplex, number, grades_of((number, grades.strip()), simplex)


def _rectangle(lines: list[Line]) -> np.ndarray:
    rows = [finite_numbers(line) for line in lines]
    if not rows or not rows[0]:
        raise InputError("there are no rows of data.")
    for (number, _), row in zip(lines, rows, strict=True):
        if len(row) != len(rows[0]):
            raise InputError(
                f"line {number}: there are {len(row)} numbers, and {len(rows[0])} were expected."
            )
    return np.array(rows)


def _metric(lines: list[Line], reading: Reading) -> Graph:
    """Every pair is an edge, even at distance 0."""
    rows = [finite_numbers(line) for line in lines]
    for (number, _), row in zip(lines, rows, strict=True):
        if min(row, default=0) < 0:
            raise InputError(
                f"line {number}: a distance cannot be negative. "
                "If this line is a function, the file needs --datatype metric_fn."
            )
    check_size(edges=sum(map(len, rows)) // 2)
    distances = np.array(_above_diagonal(rows))
    size = math.isqrt(2 * len(distances)) + 1
    if not len(distances) or math.comb(size, 2) != len(distances):
        raise InputError(
            "the distances fill neither a symmetric matrix with 0 on its diagonal, nor the triangle above it."
        )
    ends = np.column_stack(np.triu_indices(size, 1))
    graph = simple_graph(range(size), ends, {}, {"weight": distances}, reading.changes)
    return replace(graph, weight_kind="distances")


def _above_diagonal(rows: list[list[float]]) -> list[float]:
    """The entries above the diagonal, row by row, or none if the rows have no known shape."""
    size, lengths = len(rows), [len(row) for row in rows]
    if size == 1:
        return rows[0]
    if size and lengths == [size] * size:
        matrix = np.array(rows)
        is_metric = np.allclose(matrix, matrix.T, rtol=1e-12, atol=0) and not matrix.diagonal().any()
        return matrix[np.triu_indices(size, 1)].tolist() if is_metric else []
    if lengths != list(range(size, 0, -1)):
        return []
    # Points that are each at distance 0 from the next would all coincide, so those zeros are the diagonal.
    has_diagonal = not any(row[0] for row in rows) and any(map(any, rows))
    return [value for row in rows for value in row[int(has_diagonal) :]]


def _with_function(
    graph: Graph, function: list[float] | np.ndarray, is_reversed: bool, reading: Reading
) -> Graph:
    """The file asks for its function against distance, so the graph opens on that pair."""
    if len(function) != graph.n_nodes:
        raise InputError(f"there are {len(function):,} function values for {graph.n_nodes:,} points.")
    if is_reversed:
        reading.notes.append(DESCENDING)
    if graph.kind != "points":
        scale = "edge:weight"
    else:
        scale = "alpha" if graph.n_nodes > MOST_RIPS_POINTS and len(graph.coordinate_names) <= 3 else "rips"
    return replace(
        graph,
        node_attributes={**graph.node_attributes, "function": np.array(function)},
        opening_pair=("node:function:desc" if is_reversed else "node:function", scale),
    )
