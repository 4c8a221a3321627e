"""What a worm sees: the subcomplexes of its four regions, and the classes that survive across it.

The simplex that stops a worm from growing is `Bifiltration.gril_gradient(...).stoppers`.
"""

from collections.abc import Iterator
from functools import reduce
from operator import xor
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from emp_core.data.simplices import positions_among
from emp_core.functions.adjacency import label_components
from emp_core.jit import kernel
from emp_core.topology.bifiltration import Bifiltration, Subcomplex
from emp_core.topology.complexes import Complex
from emp_core.topology.cycles import Class, Holes, add_if_independent
from emp_core.topology.gril.worms import check_worm, is_stepped, regions


class Regions(NamedTuple):
    """Below the worm's upper left end (A), its lower right end (B), its lower boundary and its upper one."""

    a: Subcomplex
    b: Subcomplex
    lower: Subcomplex
    upper: Subcomplex


class Survivor(NamedTuple):
    """One class as it looks in A and in B: vertex positions in H0, rows of `edges` in H1, corners in H2."""

    in_a: np.ndarray
    in_b: np.ndarray


@kernel
def _memberships(grades: np.ndarray, width: float, ell: int, stepped: bool) -> np.ndarray:
    inside = np.empty((4, len(grades)), np.bool_)
    for cell in range(len(grades)):
        for region, is_in in enumerate(regions(grades[cell, 0], grades[cell, 1], width, ell, stepped)):
            inside[region, cell] = is_in
    return inside


def _masks(cells: Complex, center: np.ndarray, width: float, ell: int, worm: str) -> list[list[np.ndarray]]:
    """For each region, which vertices, edges and triangles it holds."""
    check_worm(ell, worm)
    stepped = is_stepped(ell, worm)
    inside = [_memberships(grades - center, float(width), int(ell), stepped) for grades in cells.grades]
    return [cells.holds([each[region] for each in inside]) for region in range(4)]


def worm_regions(
    bifiltration: Bifiltration,
    center: ArrayLike,
    width: float,
    ell: int = 2,
    worm: str = "band",
    triangles: bool = True,
) -> Regions:
    """The four subcomplexes that decide the rank over a worm. `triangles=False` skips listing those."""
    cells = bifiltration.with_all_triangles() if triangles else bifiltration.cells
    corners = bifiltration.triangles if triangles else np.empty((0, 3), int)
    return Regions(
        *(
            Subcomplex(np.flatnonzero(vertices), np.flatnonzero(edges), corners[filled[: len(corners)]])
            for vertices, edges, filled in _masks(cells, bifiltration.orient(center), width, ell, worm)
        )
    )


def _surviving_components(edges: np.ndarray, masks: list[list[np.ndarray]]) -> list[Survivor]:
    in_a, in_b = masks[0][0], masks[1][0]
    lower, upper = (label_components(len(in_a), edges[mask[1]]) for mask in masks[2:])
    spanning = np.flatnonzero(np.isin(lower, np.intersect1d(lower[in_a], lower[in_b])))
    members = (
        lower == lower[vertex] for vertex in spanning[np.unique(upper[spanning], return_index=True)[1]]
    )
    return [Survivor(np.flatnonzero(each & in_a), np.flatnonzero(each & in_b)) for each in members]


def _spanning(
    in_lower: list[Class],
    in_upper: list[Class],
    n_from_a: int,
    lower: dict[int, Class],
    upper: dict[int, Class],
) -> Iterator[tuple[list[int], list[int]]]:
    """Of A's cycles and then B's, the sums that are one class in the lower region, and new in the upper."""
    for index, value in enumerate(in_lower):
        # Negative members record which cycles were added up, so a sum whose class cancels names them.
        left = add_if_independent(lower, value | {index - len(in_lower)})
        if max(left) < 0:
            chosen = sorted(member + len(in_lower) for member in left)
            from_a = [i for i in chosen if i < n_from_a]
            if index >= n_from_a and add_if_independent(
                upper, reduce(xor, (in_upper[i] for i in from_a), Class())
            ):
                yield from_a, chosen[len(from_a) :]


def _surviving_cycles(cells: Complex, masks: list[list[np.ndarray]]) -> list[Survivor]:
    a, b, lower, upper = (Holes.within(cells, mask) for mask in masks)
    cycles = [end.rows_of(cycle) for end in (a, b) for cycle in end.short_basis()]

    def classes_in(holes: Holes) -> list[Class]:
        position = np.zeros(len(cells.edges), int)
        position[holes.rows] = np.arange(len(holes.rows))
        return [holes.class_of(position[cycle]) for cycle in cycles]

    def total(chosen: list[int]) -> np.ndarray:
        rows, counts = np.unique(np.concatenate([cycles[i] for i in chosen]), return_counts=True)
        return rows[counts % 2 == 1]

    found = _spanning(classes_in(lower), classes_in(upper), len(a.living), {}, {})
    return [Survivor(total(from_a), total(from_b)) for from_a, from_b in found]


def _surviving_generators(
    bifiltration: Bifiltration, center: np.ndarray, width: float, degree: int, ell: int, worm: str
) -> list[Survivor]:
    """The same from a presentation, where there is no one small complex to search for short cycles."""
    module, chains = bifiltration.traced_module(degree)
    given = float(width), int(ell), is_stepped(ell, worm)
    generators, relations = (
        _memberships(each - center, *given) for each in (module.generators, module.relations)
    )
    firsts = module.generator_starts[:-1].repeat(np.diff(module.relation_starts))
    ends = np.concatenate([np.flatnonzero(generators[region]) for region in (0, 1)]).tolist()
    echelons: list[dict[int, Class]] = [{}, {}]
    for echelon, present in zip(echelons, relations[2:], strict=True):
        for relation in np.flatnonzero(present):
            members = module.members[module.starts[relation] : module.starts[relation + 1]]
            add_if_independent(echelon, Class((members + firsts[relation]).tolist()))

    def total(chosen: list[int]) -> np.ndarray:
        cells = np.sort(np.concatenate([chains[ends[i]] for i in chosen]), axis=1)
        cells, counts = np.unique(cells, axis=0, return_counts=True)
        cells = cells[counts % 2 == 1]
        return cells if degree == 2 else np.sort(positions_among(bifiltration.edges, cells))

    classes = [Class([generator]) for generator in ends]
    found = _spanning(classes, classes, int(generators[0].sum()), *echelons)
    return [Survivor(total(from_a), total(from_b)) for from_a, from_b in found]


def survivors(
    bifiltration: Bifiltration,
    center: ArrayLike,
    width: float,
    degree: int = 1,
    ell: int = 2,
    worm: str = "band",
) -> list[Survivor]:
    """Independent classes that live across the whole worm. Their number is the generalized rank."""
    cells, point = bifiltration.cells, bifiltration.orient(center)
    if degree == 0:
        return _surviving_components(cells.edges, _masks(cells, point, width, ell, worm))
    if degree == 2 or bifiltration.has_several_grades:
        check_worm(ell, worm)
        return _surviving_generators(bifiltration, point, width, degree, ell, worm)
    cells = bifiltration.reduced()
    return _surviving_cycles(cells, _masks(cells, point, width, ell, worm))
