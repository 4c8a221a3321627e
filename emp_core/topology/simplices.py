"""A checked complex from a list of simplices and their grades."""

from collections.abc import Hashable, Iterable
from typing import Any

from emp_core.data.simplices import checked_skeleton
from emp_core.errors import InputError, as_numbers
from emp_core.topology.complexes import Complex


def complex_of(simplices: Iterable[Iterable[Hashable]], grades: Any) -> tuple[Complex, list[Hashable]]:
    """The complex and its vertices' names. Simplices above tetrahedra are checked, and then left out."""
    try:
        listed = [tuple(simplex) for simplex in simplices]
        hash(tuple(listed))
    except TypeError:
        raise InputError("simplices must be lists of vertices, as in [[0], [1], [0, 1]].") from None
    table = as_numbers("grades", grades, (len(listed), 2))
    skeleton = checked_skeleton(listed, table)
    owners = tuple(skeleton.owners[:4]) if skeleton.has_several_grades else None
    cells = Complex(
        tuple(table[each] for each in skeleton.rows[:4]), tuple(skeleton.faces[:4]), False, owners
    )
    return cells, [listed[row][0] for row in skeleton.first_rows(0)]
