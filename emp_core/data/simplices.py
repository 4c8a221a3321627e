"""The one check that a list of simplices with grades is a bifiltration."""

from collections.abc import Hashable, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from emp_core.errors import InputError


class Skeleton(NamedTuple):
    """A complex by dimension, from 0 up to at least 2."""

    rows: list[np.ndarray]  # each cell's position in the list of simplices
    faces: list[np.ndarray]  # each cell's faces, as ascending positions among the cells one dimension lower


def checked_skeleton(
    simplices: Sequence[Sequence[Hashable]], grades: np.ndarray, lines: Sequence[int] | None = None
) -> Skeleton:
    """Refuse a simplex of any dimension that is repeated, lacks a face or enters before one.

    `grades` has a row for each simplex. With `lines`, a refusal names the simplex's line in its file.
    """

    def refusal(row: int, fault: str) -> InputError:
        start = "The" if lines is None else f"line {lines[row]}: the"
        return InputError(f"{start} simplex {list(simplices[row])} {fault}.")

    rows: list[list[int]] = [[], [], []]
    faces: list[list[list[int]]] = [[], [], []]
    position: dict[frozenset[Hashable], int] = {}
    for row in sorted(range(len(simplices)), key=lambda row: len(simplices[row])):
        simplex = simplices[row]
        vertices, dimension = frozenset(simplex), len(simplex) - 1
        if dimension < 0 or len(vertices) < len(simplex):
            raise refusal(row, "is empty or repeats a vertex")
        if vertices in position:
            raise refusal(row, "is listed twice. Each simplex has exactly one grade")
        own = []
        for face in combinations(simplex, dimension) if dimension else ():
            if (place := position.get(frozenset(face))) is None:
                raise refusal(row, f"lacks its face {list(face)}")
            own.append(place)
        if dimension == len(rows):
            rows.append([])
            faces.append([])
        position[vertices] = len(rows[dimension])
        rows[dimension].append(row)
        faces[dimension].append(sorted(own))

    skeleton = Skeleton([np.array(each, np.intp) for each in rows], [np.empty((0, 0), np.int32)])
    for dimension in range(1, len(rows)):
        skeleton.faces.append(np.array(faces[dimension], np.int32).reshape(-1, dimension + 1))
        cell_rows, face_rows = skeleton.rows[dimension], skeleton.rows[dimension - 1][skeleton.faces[-1]]
        for cell, corner, _ in np.argwhere(grades[face_rows] > grades[cell_rows, None])[:1]:
            later = simplices[face_rows[cell, corner]]
            raise refusal(cell_rows[cell], f"enters before its face {list(later)}")
    return skeleton
