"""The matching distance between two bifiltrations, or between all of a collection."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from emp_core import limits, parallel, progress
from emp_core.errors import InputError, as_numbers
from emp_core.topology.bifiltration import Bifiltration
from emp_core.topology.matching.bars import Both, new_bars
from emp_core.topology.matching.bottleneck import new_matching
from emp_core.topology.matching.search import DISTANCE, Goal, search
from emp_core.topology.modules import Module
from emp_core.topology.signed import signed_barcode

ROUNDING = 1e-12  # of the range of the grades
_ITEMS_BETWEEN_REPORTS = 200_000
_SECONDS_A_PAIR, _SECONDS_AN_ITEM = 1e-4, 2e-6


class Line(NamedTuple):
    """A line in oriented grades, whose larger step is 1, and the weighted bottleneck distance along it."""

    distance: float
    origin: np.ndarray
    direction: np.ndarray


class _Side(NamedTuple):
    """A presentation whose members count from its first generator, with the block of each grade."""

    generators: np.ndarray
    relations: np.ndarray
    sizes: np.ndarray
    members: np.ndarray
    generator_blocks: np.ndarray
    relation_blocks: np.ndarray
    endless: int  # bars, on any line of positive slope
    module: Module


def _side(module: Module, until: np.ndarray | None) -> _Side:
    generators, relations, sizes = module.generators, module.relations, np.diff(module.starts)
    of_generators, of_relations = (
        np.repeat(np.arange(len(starts) - 1), np.diff(starts))
        for starts in (module.generator_starts, module.relation_starts)
    )
    members = module.members + np.repeat(module.generator_starts[of_relations], sizes)
    if until is None:
        endless = len(generators) - len(relations) + int(np.isfinite(module.syzygies[:, 0]).sum())
        return _Side(generators, relations, sizes, members, of_generators, of_relations, endless, module)
    # Two more relations end each generator: one at the right edge, and one at the top.
    edges = [np.maximum(generators, edge) for edge in ((until[0], -np.inf), (-np.inf, until[1]))]
    each = np.arange(len(generators))
    return _Side(
        generators,
        np.concatenate([relations, *edges]),
        np.concatenate([sizes, np.ones(2 * len(each), int)]),
        np.concatenate([members, each, each]),
        of_generators,
        np.concatenate([of_relations, of_generators, of_generators]),
        0,
        module,
    )


def _as_one(a: _Side, b: _Side, grades: np.ndarray) -> Both:
    n_first, n = len(a.generators), len(a.generators) + len(b.generators)
    blocks = (
        a.generator_blocks,
        b.generator_blocks + n_first,
        a.relation_blocks + n,
        b.relation_blocks + n + n_first,
    )
    (x, y), is_relation = grades.T, np.arange(len(grades)) >= n
    return Both(
        np.array([grades, grades[:, ::-1]]),
        np.array([np.lexsort((y, x, is_relation)), np.lexsort((x, y, is_relation))]),
        np.concatenate(blocks),
        np.concatenate([[0], a.sizes, b.sizes]).cumsum(),
        np.concatenate([a.members, b.members + n_first], dtype=np.int64),
        n_first,
        n,
    )


def _ceiling(a: _Side, b: _Side) -> float:
    """One matrix with two sets of grades gives modules that are no further apart than the grades."""
    if len(a.generators) != len(b.generators) or not (
        np.array_equal(a.sizes, b.sizes) and np.array_equal(a.members, b.members)
    ):
        return np.inf
    return float(np.abs(np.concatenate([a.generators - b.generators, a.relations - b.relations])).max())


def _have_equal_ranks(a: Module, b: Module, rounding: float) -> bool:
    """Then the distance is 0, which the search could only show by visiting every order of the grades."""
    try:
        first, second = (signed_barcode(module, np.ones(2)) for module in (a, b))
    except InputError:  # too many rectangles
        return False
    corners = np.vstack([np.hstack([each.births, each.deaths]) for each in (first, second)])
    values = np.unique(corners)
    starts = values[np.diff(values, prepend=-np.inf) > rounding]
    levels = np.searchsorted(starts, corners, "right")
    is_solid = (levels[:, :2] < levels[:, 2:]).all(axis=1)
    kinds = np.unique(levels[is_solid], axis=0, return_inverse=True)[1].ravel()
    return not np.bincount(kinds, np.append(first.weights, -second.weights)[is_solid]).any()


def _all_lines(width: float, height: float) -> np.ndarray:
    """A queue of the lines that meet the box of the grades. One that misses it is like one at its corner."""
    flat = [(0, 0), (1, -width), (1, height), (0, height)]
    steep = [(0, 0), (1, -height), (1, width), (0, width)]
    return np.array([(4, 0), *flat, (4, 1), *steep], float)


def _farthest(a: _Side, b: _Side, error: float) -> Line:
    grades = np.concatenate([a.generators, b.generators, a.relations, b.relations])
    if not len(grades):
        return Line(0.0, np.zeros(2), np.ones(2))
    corner = grades.min(axis=0)
    if a.endless != b.endless:
        return Line(np.inf, corner, np.ones(2))
    grades -= corner
    both, size = _as_one(a, b, grades), grades.max(axis=0)
    goal = Goal(error, ROUNDING * size.max(), min(size.max(), _ceiling(a, b)))
    room = new_bars(both), (new_matching(both.n_generators), new_matching(both.n_generators))
    best, queue = np.array([-1.0, 0, 0, 0]), _all_lines(*size)
    head, tail, steps = 0, len(queue), 1 + _ITEMS_BETWEEN_REPORTS // len(grades)
    for turn in itertools.count():
        queue, head, tail = search(both, *room, goal, best, queue, head, tail, steps)
        may_be_equal = turn == 0 and best[DISTANCE] <= goal.rounding
        if head == tail or (may_be_equal and _have_equal_ranks(a.module, b.module, goal.rounding)):
            break
        limits.check_limit(
            "bytes of lines to search", queue.nbytes, limits.GRIL_BYTES, "Allow a larger error."
        )
        progress.report(0.0, "Searching the lines")
    distance, steep, slope, offset = best
    axes = slice(None, None, -1 if steep else 1)
    origin, direction = corner + np.array([0, offset])[axes], np.array([1, slope])[axes]
    return Line(float(distance) if distance > goal.rounding else 0.0, origin, direction)


def _sides(bifiltrations: Sequence[Bifiltration], degree: int, until: ArrayLike | None) -> list[_Side]:
    for each in bifiltrations:
        if not isinstance(each, Bifiltration):
            raise InputError(
                f"The matching distance is between bifiltrations, not a {type(each).__name__}. "
                "Make one with emp.bifiltration(graph, first, second)."
            )
        if (each.signs != bifiltrations[0].signs).any():
            raise InputError(
                "An axis runs upward in one bifiltration and downward in another, so they share no lines."
            )
    return [
        _side(each.module(degree), None if until is None else each.orient(until, "until"))
        for each in bifiltrations
    ]


def _checked(error: float) -> float:
    if not 0 <= as_numbers("error", error, ()) < 1:
        raise InputError(f"error is a share of the distance, at least 0 and below 1, not {error!r}.")
    return float(error)


def farthest_line(
    b: Bifiltration, other: Bifiltration, degree: int = 1, error: float = 0.01, until: ArrayLike | None = None
) -> Line:
    """`matching_distance`, with the line on which it is found."""
    error = _checked(error)
    first, second = _sides((b, other), degree, until)
    return _farthest(first, second, error)


def matching_distance(
    b: Bifiltration, other: Bifiltration, degree: int = 1, error: float = 0.01, until: ArrayLike | None = None
) -> float:
    """The supremum, over the lines of positive slope, of the weighted bottleneck distance of the barcodes.

    A line's direction is scaled so that its larger step is 1, and the weight is its smaller step. The result
    is attained on some line, and the supremum is at most `1 + error` times it. With `error=0` it is exact,
    but for rounding.

    It is infinite if the two end with different Betti numbers. `until=(x, y)` prevents that, by ending every
    bar where its line reaches x or y.
    """
    return farthest_line(b, other, degree, error, until).distance


def _distances(sides: list[_Side], rows: np.ndarray, columns: np.ndarray, error: float) -> list[float]:
    return [
        _farthest(sides[row], sides[column], error).distance
        for row, column in zip(rows, columns, strict=True)
    ]


def matching_distances(
    bifiltrations: Sequence[Bifiltration],
    degree: int = 1,
    error: float = 0.01,
    until: ArrayLike | None = None,
    n_jobs: int | None = None,
) -> np.ndarray:
    """(n, n): `matching_distance` between every two."""
    error, count = _checked(error), len(bifiltrations)
    limits.check_limit("bytes of distances", 32 * count**2, limits.FEATURE_BYTES, "Use fewer graphs.")
    sides = _sides(bifiltrations, degree, until)
    items = np.array([len(side.generators) + len(side.relations) for side in sides])
    rows, columns = np.triu_indices(count, 1)
    chunks = parallel.split(_SECONDS_A_PAIR + _SECONDS_AN_ITEM * (items[rows] + items[columns]), n_jobs)
    tasks = ((sides, rows[chunk], columns[chunk], error) for chunk in chunks)
    distances = np.zeros((count, count))
    found = parallel.run(_distances, tasks, len(chunks), n_jobs, "Measuring matching distances")
    for chunk, values in zip(chunks, found, strict=True):
        distances[rows[chunk], columns[chunk]] = values
    return distances + distances.T
