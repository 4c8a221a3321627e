"""A graph that brings its own triangles and grades, from the simplices of a RIVET or scc2020 file."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from emp_core.data.building import simple_graph
from emp_core.data.graph import Cells, Graph
from emp_core.data.readers.reading import Reading, quote
from emp_core.data.simplices import checked_skeleton
from emp_core.errors import InputError

Line = tuple[int, str]  # its number and its text
Simplex = tuple[int, ...]  # its vertices, ascending

HIGHER = "Simplices above triangles, dropped since they change neither H0 nor H1: {:,}."


def finite_numbers(line: Line) -> list[float]:
    try:
        values = [float(cell) for cell in line[1].replace(",", " ").split()]
    except ValueError:
        values = [np.nan]
    if not all(map(np.isfinite, values)):
        raise InputError(f"line {line[0]}: {quote(line[1])} is not a list of finite numbers.")
    return values


def one_grade(line: Line, simplex: Simplex) -> list[float]:
    values = finite_numbers(line)
    if len(values) > 2 and len(values) % 2 == 0:
        raise InputError(
            f"line {line[0]}: the simplex {list(simplex)} has several grades. "
            "Multi-critical bifiltrations are not supported: each simplex needs exactly one grade."
        )
    if len(values) != 2:
        raise InputError(f"line {line[0]}: the simplex {list(simplex)} needs a grade of two numbers.")
    return values


def complex_graph(
    simplices: Sequence[Simplex],
    grades: Sequence[Sequence[float]],
    lines: Sequence[int],
    is_reversed: Sequence[bool],
    reading: Reading,
) -> Graph:
    """A reversed axis is negated, so that every imported complex grows with both grades."""
    if not simplices:
        raise InputError("the bifiltration has no simplices.")
    for axis in compress("xy", is_reversed):
        reading.notes.append(f"The file's {axis} axis runs downward, so grade:{axis} is its negative.")
    order = sorted(range(len(simplices)), key=simplices.__getitem__)
    listed = [simplices[row] for row in order]
    table = np.array(grades)[order] * np.where(is_reversed, -1, 1) + 0.0  # adding 0 turns -0 into 0
    rows, faces = checked_skeleton(listed, table, [lines[row] for row in order])
    reading.changes[HIGHER] += sum(map(len, rows[3:]))
    edges, sides = faces[1:3]
    triangles = np.sort(edges[sides].reshape(-1, 6), axis=1)[:, ::2]
    graph = simple_graph([str(listed[row][0]) for row in rows[0]], edges, {}, {}, reading.changes)
    return replace(graph, kind="complex", cells=Cells(triangles, table[np.concatenate(rows[:3])]))
