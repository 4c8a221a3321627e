"""A checked complex from a list of simplices and their grades."""

from collections.abc import Hashable, Iterable
from itertools import combinations
from typing import Any

import numpy as np

from emp_core.errors import InputError, as_numbers
from emp_core.topology.complexes import NO_FACES, Complex


def complex_of(simplices: Iterable[Iterable[Hashable]], grades: Any) -> tuple[Complex, list[Hashable]]:
    """The complex and its vertices' names. Simplices above triangles are dropped."""
    try:
        listed = [tuple(simplex) for simplex in simplices]
        keys = [frozenset(simplex) for simplex in listed]
    except TypeError:
        raise InputError("simplices must be lists of vertices, as in [[0], [1], [0, 1]].") from None
    table = as_numbers("grades", grades, (len(listed), 2))
    rows: list[list[int]] = [[], [], []]
    faces: list[list[list[int]]] = [[], [], []]
    position: dict[frozenset[Hashable], int] = {}
    for row in sorted(range(len(listed)), key=lambda row: len(listed[row])):
        simplex, dimension = list(listed[row]), len(listed[row]) - 1
        if dimension < 0 or len(keys[row]) <= dimension:
            raise InputError(f"The simplex {simplex} is empty or repeats a vertex.")
        if keys[row] in position:
            raise InputError(f"The simplex {simplex} is listed twice. Each simplex has exactly one grade.")
        if dimension > 2:
            break
        own = []
        for face in combinations(simplex, dimension) if dimension else ():
            if frozenset(face) not in position:
                raise InputError(f"The simplex {simplex} lacks its face {list(face)}.")
            own.append(position[frozenset(face)])
        position[keys[row]] = len(rows[dimension])
        rows[dimension].append(row)
        faces[dimension].append(sorted(own))

    edges, sides = np.array(faces[1], np.int32).reshape(-1, 2), np.array(faces[2], np.int32).reshape(-1, 3)
    vertex_grades, edge_grades, triangle_grades = (table[each] for each in rows)
    for dimension, below in ((1, vertex_grades[edges]), (2, edge_grades[sides])):
        for cell, corner, _ in np.argwhere(below > table[rows[dimension], None])[:1]:
            face = listed[rows[dimension - 1][faces[dimension][cell][corner]]]
            raise InputError(
                f"The simplex {list(listed[rows[dimension][cell]])} enters before its face {list(face)}."
            )
    names = [listed[row][0] for row in rows[0]]
    return Complex((vertex_grades, edge_grades, triangle_grades), (NO_FACES, edges, sides), False), names
