"""The one check that a list of simplices with grades is a bifiltration."""

from bisect import bisect_right
from collections.abc import Hashable, Sequence
from itertools import chain, combinations
from typing import NamedTuple

import numpy as np

from emp_core.errors import InputError


class Skeleton(NamedTuple):
    """A complex by dimension, from 0 up to at least 3."""

    rows: list[np.ndarray]  # each grade's position in the list of simplices
    faces: list[np.ndarray]  # each cell's faces, as ascending positions among the cells one dimension lower
    owners: list[np.ndarray]  # each grade's cell

    @property
    def has_several_grades(self) -> bool:
        return any((np.diff(each) == 0).any() for each in self.owners[:4])

    def first_rows(self, dimension: int) -> np.ndarray:
        """One position in the list of simplices for each cell."""
        return self.rows[dimension][np.unique(self.owners[dimension], return_index=True)[1]]


def _staircase(rows: list[int], grades: list[list[float]]) -> list[int]:
    """The rows whose grades lie above no other's, from left to right."""
    steps: list[int] = []
    for row in sorted(rows, key=grades.__getitem__):
        if not steps or grades[row][1] < grades[steps[-1]][1]:
            steps.append(row)
    return steps


def checked_skeleton(
    simplices: Sequence[Sequence[Hashable]], grades: np.ndarray, lines: Sequence[int] | None = None
) -> Skeleton:
    """Refuse a simplex of any dimension that lacks a face or enters before one.

    `grades` has a row for each simplex, and one with several grades is listed once for each. With `lines`, a
    refusal names the simplex's line in its file.
    """

    def refusal(row: int, fault: str) -> InputError:
        start = "The" if lines is None else f"line {lines[row]}: the"
        return InputError(f"{start} simplex {list(simplices[row])} {fault}.")

    listings: dict[frozenset[Hashable], list[int]] = {}
    for row in sorted(range(len(simplices)), key=lambda row: len(simplices[row])):
        vertices = frozenset(simplices[row])
        if not 0 < len(vertices) == len(simplices[row]):
            raise refusal(row, "is empty or repeats a vertex")
        listings.setdefault(vertices, []).append(row)

    n_dimensions, points = max([4, *map(len, listings)]), grades.tolist()
    steps: list[list[list[int]]] = [[] for _ in range(n_dimensions)]
    faces: list[list[list[int]]] = [[] for _ in range(n_dimensions)]
    position: dict[frozenset[Hashable], int] = {}

    def is_in(face_steps: list[int], x: float, y: float) -> bool:
        step = bisect_right(face_steps, x, key=lambda row: points[row][0]) - 1
        return step >= 0 and points[face_steps[step]][1] <= y

    for vertices, rows in listings.items():
        dimension, own_steps, own_faces = len(vertices) - 1, _staircase(rows, points), []
        for face in combinations(simplices[rows[0]], dimension) if dimension else ():
            if (place := position.get(frozenset(face))) is None:
                raise refusal(rows[0], f"lacks its face {list(face)}")
            for row in own_steps:
                if not is_in(steps[dimension - 1][place], *points[row]):
                    raise refusal(row, f"enters before its face {list(face)}")
            own_faces.append(place)
        position[vertices] = len(steps[dimension])
        steps[dimension].append(own_steps)
        faces[dimension].append(sorted(own_faces))

    return Skeleton(
        [np.fromiter(chain.from_iterable(each), np.intp) for each in steps],
        [np.empty((0, 0), np.int32)]
        + [np.array(faces[k], np.int32).reshape(-1, k + 1) for k in range(1, n_dimensions)],
        [np.arange(len(each), dtype=np.int32).repeat(list(map(len, each))) for each in steps],
    )


def triangle_corners(edges: np.ndarray, sides: np.ndarray) -> np.ndarray:
    """(triangles, 3) vertices, ascending, from each triangle's three rows of `edges`."""
    return np.sort(edges[sides].reshape(-1, 6), axis=1)[:, ::2]


def positions_among(simplices: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The row of `simplices` that each row of `wanted` is. Rows are up to three vertices, in any order."""
    shape = (int(simplices.max(initial=0)) + 1,) * simplices.shape[1]
    keys, sought = (
        np.ravel_multi_index(tuple(np.sort(each, axis=1).T), shape) for each in (simplices, wanted)
    )
    order = np.argsort(keys)
    return order[np.searchsorted(keys[order], sought)].astype(np.int32)


def faces_among(lower: np.ndarray, simplices: np.ndarray) -> np.ndarray:
    """For each simplex, the rows of `lower` that are its faces."""
    size = simplices.shape[1]
    faces = simplices[:, list(combinations(range(size), size - 1))]
    return positions_among(lower, faces.reshape(-1, size - 1)).reshape(-1, size)
