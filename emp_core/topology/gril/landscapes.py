"""GRIL and generalized ranks of a presented module. Both add up over its blocks."""

import numpy as np
from numba import bool_, int64

from emp_core import limits
from emp_core.errors import InputError
from emp_core.jit import inlined, inner_loop, kernel
from emp_core.progress import blocks
from emp_core.topology.gril.sweep import (
    Scratch,
    component_widths,
    cycle_widths,
    new_scratch,
    ran_out,
    sort_events,
)
from emp_core.topology.gril.worms import boundary_time, corner_time, is_stepped, regions
from emp_core.topology.modules import Module, block_of
from emp_core.topology.presentation import Presentation

_SAME_WIDTH = 1e-12


@inlined
def _sweep(block: Presentation, degree: int, scratch: Scratch) -> int:
    sort_events(scratch.times, scratch.order)
    if degree == 0:
        return component_widths(block.members, scratch)
    return cycle_widths(block.starts, block.members, scratch)


@inlined
def _short_worm_widths(
    block: Presentation, degree: int, px: float, py: float, ell: int, stepped: bool, scratch: Scratch
) -> int:
    generators, relations, times = block.generators, block.relations, scratch.times
    n, n_relations = len(generators), len(relations)
    meets_a = meets_b = False
    for generator in range(n):
        x, y = generators[generator, 0] - px, generators[generator, 1] - py
        a, b = corner_time(x, y, ell), corner_time(y, x, ell)
        times[n_relations + generator], times[n_relations + n + generator] = a, b
        meets_a, meets_b = meets_a | (a < 0), meets_b | (b < 0)
    if not (meets_a and meets_b):
        return 0
    for relation in range(n_relations):
        times[relation] = boundary_time(
            relations[relation, 0] - px, relations[relation, 1] - py, ell, stepped
        )
    return _sweep(block, degree, scratch)


@inner_loop
def _block_rank(
    block: Presentation,
    degree: int,
    px: float,
    py: float,
    width: float,
    ell: int,
    stepped: bool,
    scratch: Scratch,
) -> int:
    """The rank over one worm: a sweep in which everything that is in a region is there from the start."""
    generators, relations, times = block.generators, block.relations, scratch.times
    n, n_relations = len(generators), len(relations)
    for generator in range(n):
        a, b, _, _ = regions(
            generators[generator, 0] - px, generators[generator, 1] - py, width, ell, stepped
        )
        times[n_relations + generator], times[n_relations + n + generator] = -1.0 * a, -1.0 * b
    for relation in range(n_relations):
        _, _, lower, upper = regions(
            relations[relation, 0] - px, relations[relation, 1] - py, width, ell, stepped
        )
        times[relation] = -1.0 if lower else 0.0 if upper else 1.0
    return _sweep(block, degree, scratch)


@inlined
def _keep_largest(largest: np.ndarray, value: float) -> None:
    slot = len(largest) - 1
    if value > largest[slot]:
        while slot > 0 and largest[slot - 1] < value:
            largest[slot] = largest[slot - 1]
            slot -= 1
        largest[slot] = value


@inner_loop
def _block_landscapes(
    block: Presentation,
    degree: int,
    centers: np.ndarray,
    ell: int,
    stepped: bool,
    scratch: Scratch,
    out: np.ndarray,
) -> None:
    for center in range(len(centers)):
        px, py = centers[center, 0], centers[center, 1]
        for i in range(_short_worm_widths(block, degree, px, py, ell, stepped, scratch)):
            _keep_largest(out[center], scratch.widths[i])


@inner_loop
def _free_landscapes(grade: np.ndarray, centers: np.ndarray, ell: int, out: np.ndarray) -> None:
    """A generator without relations spans every worm that lies above it."""
    for center in range(len(centers)):
        _keep_largest(out[center], min(centers[center, 0] - grade[0], centers[center, 1] - grade[1]) / ell)


@kernel
def _critical_widths(
    block: Presentation, px: float, py: float, ell: int, low: float, high: float
) -> np.ndarray:
    """The widths from `low` to `high` at which a grade crosses a side of a band's four regions, ascending."""
    widths, count = np.empty(5 * (len(block.generators) + len(block.relations)) + 2), 2
    widths[0], widths[1] = low, high
    for grades in (block.generators, block.relations):
        for cell in range(len(grades)):
            x, y = grades[cell, 0] - px, grades[cell, 1] - py
            for width in (abs(x) / ell, abs(y) / ell, x / (ell - 2), y / (ell - 2), abs(x + y) / 2):
                widths[count] = width
                count += low < width < high
    return np.sort(widths[:count])


@kernel
def _long_worm_width(
    block: Presentation,
    degree: int,
    px: float,
    py: float,
    ell: int,
    rank: int,
    bound: float,
    scratch: Scratch,
) -> float:
    """Bisect over the critical widths, given the `bound` that is the value for ell = 2.

    A band with ell > 2 holds the ell = 2 band of its width, and lies in the one ell / 2 times as wide.
    """
    widths = _critical_widths(block, px, py, ell, bound * 2 / ell, bound)
    low, high = 0, len(widths) - 1
    while low < high:
        middle = gap = (low + high) // 2
        while gap < high and widths[gap + 1] - widths[gap] <= _SAME_WIDTH * bound:
            gap += 1  # between widths that differ by rounding alone, regions may disagree
        probe = (widths[gap] + widths[min(gap + 1, high)]) / 2
        if gap < high and _block_rank(block, degree, px, py, probe, ell, bool_(False), scratch) >= rank:
            low = gap + 1
        else:
            high = middle
    return widths[low]


@kernel
def short_worm_landscapes(
    module: Module, centers: np.ndarray, ell: int, stepped: bool, most_bytes: int, out: np.ndarray
) -> bool:
    """For ell <= 2, into an `out` of zeros. Returns whether the memory was enough."""
    for index in range(len(module.generators)):
        first, last = module.generator_starts[index], module.generator_starts[index + 1]
        if module.relation_starts[index] < module.relation_starts[index + 1]:
            block = block_of(module, index)
            scratch = new_scratch(last - first, len(block.relations), module.degree, most_bytes)
            _block_landscapes(block, module.degree, centers, ell, stepped, scratch, out)
            if ran_out(scratch):
                return False
        elif first < last:
            _free_landscapes(module.generators[first], centers, ell, out)
    return True


@kernel
def _long_worm_landscapes(
    module: Module, centers: np.ndarray, ell: int, most_bytes: int, out: np.ndarray
) -> bool:
    """The same for ell > 2. It is a kernel of its own so that it is compiled only when it is needed."""
    for index in range(len(module.generators)):
        block = block_of(module, index)
        if len(block.relations):
            scratch = new_scratch(len(block.generators), len(block.relations), module.degree, most_bytes)
            bounds = np.zeros(out.shape)
            _block_landscapes(block, module.degree, centers, int64(2), bool_(False), scratch, bounds)
            for place in range(out.size):
                center, k = divmod(place, out.shape[1])
                px, py, bound = centers[center, 0], centers[center, 1], bounds[center, k]
                if bound > out[center, -1]:
                    _keep_largest(
                        out[center],
                        _long_worm_width(block, module.degree, px, py, ell, k + 1, bound, scratch),
                    )
            if ran_out(scratch):
                return False
        elif len(block.generators):
            _free_landscapes(block.generators[0], centers, ell, out)
    return True


@kernel
def _rank(
    module: Module, px: float, py: float, width: float, ell: int, stepped: bool, most_bytes: int
) -> int:
    """Returns -1 if the memory was not enough."""
    total = 0
    for index in range(len(module.generators)):
        block = block_of(module, index)
        scratch = new_scratch(len(block.generators), len(block.relations), module.degree, most_bytes)
        total += _block_rank(block, module.degree, px, py, width, ell, stepped, scratch)
        if ran_out(scratch):
            return -1
    return total


def _check_memory(was_enough: bool) -> None:
    if not was_enough:
        raise InputError(
            "Triangles tie so many cycles together that GRIL would need more than "
            f"{limits.GRIL_BYTES >> 20} MB. Leave the triangles out (cliques=False), or lower the resolution."
        )


def landscapes(module: Module, centers: np.ndarray, ranks: int, ell: int, worm: str) -> np.ndarray:
    """(centers, ranks): the largest widths at which the generalized rank is at least 1, 2 and so on."""
    out, stepped = np.zeros((len(centers), ranks)), is_stepped(ell, worm)
    steps = 30 * (len(module.generators) + len(module.relations)) * (1 if ell <= 2 else 10 * ranks)
    for first, last in blocks(len(centers), steps):
        some, values = centers[first:last], out[first:last]
        if ell <= 2:
            _check_memory(short_worm_landscapes(module, some, int(ell), stepped, limits.GRIL_BYTES, values))
        else:
            _check_memory(_long_worm_landscapes(module, some, int(ell), limits.GRIL_BYTES, values))
    return out


def generalized_rank(module: Module, center: np.ndarray, width: float, ell: int, worm: str) -> int:
    rank = _rank(
        module, center[0], center[1], float(width), int(ell), is_stepped(ell, worm), limits.GRIL_BYTES
    )
    _check_memory(rank >= 0)
    return rank
