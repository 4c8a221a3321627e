"""One block of a module under worms: its widths for ell <= 2, and its rank over any one worm."""

import numpy as np
from numba import int64

from emp_core.jit import inlined, inner_loop, kernel
from emp_core.topology.classes import FULL
from emp_core.topology.gril.sweep import (
    BYTES_A_ROOM,
    Scratch,
    component_widths,
    cycle_widths,
    new_scratch,
    sort_events,
)
from emp_core.topology.gril.worms import boundary_time, corner_time, regions
from emp_core.topology.modules import Module, block_of, syzygies_of
from emp_core.topology.presentation import Presentation


@inlined
def _sweep(block: Presentation, degree: int, floor: float, scratch: Scratch) -> int:
    if degree == 0:
        return component_widths(block.members, scratch)
    return cycle_widths(block.starts, block.members, floor, scratch)


@inlined
def _short_worm_times(
    block: Presentation, px: float, py: float, ell: int, stepped: bool, scratch: Scratch
) -> float:
    """Set the events' times, and return a width that no class exceeds."""
    generators, relations, times = block.generators, block.relations, scratch.times
    n, n_relations = len(generators), len(relations)
    first_a = first_b = 0.0
    for generator in range(n):
        x, y = generators[generator, 0] - px, generators[generator, 1] - py
        a, b = corner_time(x, y, ell), corner_time(y, x, ell)
        times[n_relations + generator], times[n_relations + n + generator] = a, b
        first_a, first_b = min(first_a, a), min(first_b, b)
    if max(first_a, first_b) == 0:
        return 0.0
    for relation in range(n_relations):
        times[relation] = boundary_time(
            relations[relation, 0] - px, relations[relation, 1] - py, ell, stepped
        )
    return -max(first_a, first_b)


@inner_loop
def block_rank(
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
    sort_events(scratch)
    return _sweep(block, degree, 0.0, scratch)


@inlined
def keep_largest(largest: np.ndarray, value: float) -> None:
    slot = len(largest) - 1
    if value > largest[slot]:
        while slot > 0 and largest[slot - 1] < value:
            largest[slot] = largest[slot - 1]
            slot -= 1
        largest[slot] = value


@inner_loop
def _dimension(block: Presentation, syzygies: np.ndarray, px: float, py: float) -> int:
    total = 0
    for grades, sign in ((block.generators, 1), (block.relations, -1), (syzygies, 1)):
        for cell in range(len(grades)):
            total += sign * ((grades[cell, 0] <= px) & (grades[cell, 1] <= py))
    return total


@inner_loop
def _block_landscapes(
    block: Presentation,
    syzygies: np.ndarray,
    degree: int,
    centers: np.ndarray,
    ell: int,
    stepped: bool,
    scratch: Scratch,
    out: np.ndarray,
) -> int:
    """Returns how many centers it did before the scratch space ran out."""
    for center in range(len(centers)):
        px, py, largest = centers[center, 0], centers[center, 1], out[center]
        longest = _short_worm_times(block, px, py, ell, stepped, scratch)
        if longest <= largest[-1] or (degree > 0 and _dimension(block, syzygies, px, py) == 0):
            continue
        sort_events(scratch)
        count = _sweep(block, degree, largest[-1], scratch)
        if count == FULL:
            return center
        for width in scratch.widths[:count]:
            keep_largest(largest, width)
        if scratch.stop[0]:
            break
    return len(centers)


@inner_loop
def free_landscapes(grade: np.ndarray, centers: np.ndarray, ell: int, out: np.ndarray) -> None:
    """A generator without relations spans every worm that lies above it."""
    for center in range(len(centers)):
        keep_largest(out[center], min(centers[center, 0] - grade[0], centers[center, 1] - grade[1]) / ell)


@kernel
def scratch_for(block: Presentation, degree: int, attempt: int, most_bytes: int, stop: np.ndarray) -> Scratch:
    room = min((2 * len(block.generators) + len(block.members)) << 2 * attempt, most_bytes // BYTES_A_ROOM)
    return new_scratch(len(block.generators), len(block.relations), degree, room if degree else 0, stop)


@inlined
def is_largest(scratch: Scratch, most_bytes: int) -> bool:
    return len(scratch.upper.pool) == most_bytes // BYTES_A_ROOM


@kernel
def add_block(
    module: Module,
    index: int,
    centers: np.ndarray,
    ell: int,
    stepped: bool,
    most_bytes: int,
    stop: np.ndarray,
    out: np.ndarray,
) -> bool:
    """For ell <= 2, merge one block's widths into `out`. Returns whether the memory was enough."""
    block, syzygies, done, attempt = block_of(module, index), syzygies_of(module, index), 0, int64(0)
    while True:
        scratch = scratch_for(block, module.degree, attempt, most_bytes, stop)
        done += _block_landscapes(
            block, syzygies, module.degree, centers[done:], ell, stepped, scratch, out[done:]
        )
        if done == len(centers) or is_largest(scratch, most_bytes):
            return done == len(centers)
        attempt += 1
