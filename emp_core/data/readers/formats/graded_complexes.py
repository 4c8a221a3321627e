"""A graph that brings its own triangles and grades, from the simplices of a RIVET or scc2020 file."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from emp_core.data.building import simple_graph
from emp_core.data.graph import Cells, Graph
from emp_core.data.readers.reading import Reading, quote
from emp_core.data.simplices import checked_skeleton, triangle_corners
from emp_core.errors import InputError

Line = tuple[int, str]  # its number and its text
Simplex = tuple[int, ...]  # its vertices, ascending
Listing = tuple[Simplex, int, list[list[float]]]  # a simplex, its line's number and its grades

HIGHER = "Simplices above tetrahedra, dropped since they change none of H0, H1 and H2: {:,}."


def finite_numbers(line: Line) -> list[float]:
    try:
        values = [float(cell) for cell in line[1].replace(",", " ").split()]
    except ValueError:
        values = [np.nan]
    if not all(map(np.isfinite, values)):
        raise InputError(f"line {line[0]}: {quote(line[1])} is not a list of finite numbers.")
    return values


def grades_of(line: Line, simplex: Simplex) -> list[list[float]]:
    values = finite_numbers(line)
    if not values or len(values) % 2:
        raise InputError(
            f"line {line[0]}: the simplex {list(simplex)} needs a grade of two numbers, or several."
        )
    return [values[start : start + 2] for start in range(0, len(values), 2)]


def complex_graph(listed: Sequence[Listing], is_reversed: Sequence[bool], reading: Reading) -> Graph:
    """A reversed axis is negated, so that every imported complex grows with both grades."""
    if not listed:
        raise InputError("the bifiltration has no simplices.")
    for axis in compress("xy", is_reversed):
        reading.notes.append(f"The file's {axis} axis runs downward, so grade:{axis} is its negative.")
    each_grade = ((simplex, line, grade) for simplex, line, grades in sorted(listed) for grade in grades)
    simplices, lines, grades = zip(*each_grade, strict=True)
    table = np.array(grades) * np.where(is_reversed, -1, 1) + 0.0  # adding 0 turns -0 into 0
    skeleton = checked_skeleton(simplices, table, lines)
    reading.changes[HIGHER] += sum(map(len, skeleton.faces[4:]))
    names = [str(simplices[row][0]) for row in skeleton.first_rows(0)]
    edges, sides, tetrahedra = skeleton.faces[1:4]
    owners = skeleton.owners[:4]
    cells = Cells(
        triangle_corners(edges, sides),
        tetrahedra,
        table[np.concatenate(skeleton.rows[:4])],
        np.column_stack([np.arange(4).repeat(list(map(len, owners))), np.concatenate(owners)]),
    )
    return replace(simple_graph(names, edges, {}, {}, reading.changes), kind="complex", cells=cells)
