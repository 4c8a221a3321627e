"""Splitting a module until every block is shown to be indecomposable, or the time is up.

Summands with one generator are peeled off. A block that is left is split by a random map of itself, or else
its maps are shown to form a local algebra. Chance decides only how long that takes.
"""

from __future__ import annotations

import heapq
import time
from functools import cache
from itertools import count
from typing import Protocol

import numpy as np

from emp_core import limits, parallel, progress
from emp_core.errors import InputError, as_numbers
from emp_core.topology.complexes import Complex
from emp_core.topology.modules import Module, block_of, split
from emp_core.topology.presentation import Presentation
from emp_core.topology.summands.bases import Rebased
from emp_core.topology.summands.endomorphisms import endomorphisms
from emp_core.topology.summands.locality import is_local, top_products
from emp_core.topology.summands.peeling import peel
from emp_core.topology.summands.regions import THICKNESS, far_corner, measures
from emp_core.topology.summands.search import search
from emp_core.topology.summands.summand import Basis, Summand

SECONDS = 10.0
MOST_GENERATORS = 10_000  # in a block that is searched
_MOST_TOPS = 100  # the dimension up to which an algebra is tested for being local
_TRIES = 16  # random maps before that test


class Oriented(Protocol):
    """What is needed of a Bifiltration."""

    cells: Complex
    signs: np.ndarray
    tolerances: np.ndarray


class _OutOfTime(Exception):
    pass


def _parts(module: Module, index: int, size: int) -> Rebased | None:
    """A block as a direct sum, or None if it is proved to be indecomposable."""
    limits.check_limit("generators in a block", size, MOST_GENERATORS, "")
    for seed in count():
        progress.report(0)
        dimension, parts = parallel.stoppable(search, module, index, seed, _TRIES, size=size**2)
        if parts is not None or dimension == 1:
            return parts
        if seed == 0 and dimension <= _MOST_TOPS:
            maps = parallel.stoppable(endomorphisms, block_of(module, index), size=size**2)
            if is_local(top_products(maps)):
                break
    return None


@cache
def _load_search() -> None:
    """Before the clock starts, or the first search would spend its time on compiling."""
    level = np.zeros((1, 2), np.int32)
    free = Presentation(level, level[:0], np.zeros(1, np.int64), level[0, :0])
    _parts(split(free, level[:0], np.zeros(1), np.zeros(1), 0), 0, 1)


def decompose(
    source: Oriented, module: Module, seconds: float = SECONDS, corner: np.ndarray | None = None
) -> list[Summand]:
    """The summands of a module of `source`, those with the largest region below `corner` first.

    The search goes from the smallest block to the largest, and ends after `seconds`.
    """
    if as_numbers("seconds", seconds, (), finite=False) < 0:
        raise InputError(f"The time allowed cannot be negative, and {seconds} is.")
    if not len(module.generators):
        return []
    corner = far_corner(source.cells.grades) if corner is None else corner
    found: list[tuple[list[float], Summand]] = []
    waiting: list[tuple[int, int, Basis, int]] = []
    tickets, listener = count(), progress.current()

    def keep(basis: Basis, blocks: np.ndarray, is_proved: bool) -> None:
        rows = measures(basis.rebased.module, blocks, corner, is_proved).tolist()
        for index, row in zip(blocks.tolist(), rows, strict=True):
            area, is_interval = row[0], is_proved and row[THICKNESS] == 1
            summand = Summand(is_proved, is_interval, area, basis, index, source.signs, source.tolerances)
            found.append(([-area, *row[1:]], summand))

    def sort_out(basis: Basis) -> None:
        starts = basis.rebased.module.generator_starts
        sizes = starts[1:] - starts[:-1]
        keep(basis, (sizes == 1).nonzero()[0], True)
        for index in (sizes > 1).nonzero()[0].tolist():
            heapq.heappush(waiting, (int(sizes[index]), next(tickets), basis, index))

    def heed(fraction: float, text: str) -> None:
        spent = time.monotonic() - start
        if spent >= seconds:
            raise _OutOfTime
        listener(spent / seconds, "Splitting the module")

    sort_out(Basis(parallel.stoppable(peel, module, size=len(module.members))))
    if waiting:
        _load_search()
    start = time.monotonic()
    while waiting:
        size, _, basis, index = heapq.heappop(waiting)
        blocks = basis.rebased.module
        try:
            with progress.watch(heed):
                parts = _parts(blocks, index, size)
        except (_OutOfTime, InputError):
            keep(basis, np.array([index]), False)
            continue
        if parts is None:
            keep(basis, np.array([index]), True)
        else:
            sort_out(Basis(parts, basis, int(blocks.generator_starts[index])))
    return [summand for _, summand in sorted(found, key=lambda each: each[0])]
