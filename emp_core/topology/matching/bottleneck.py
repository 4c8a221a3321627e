"""Matchings of two barcodes within a limit, on the middle line of a bundle or on all its lines at once.

A bar is *long* if leaving it unmatched costs more than the limit. If one matching covers A's long bars and
another covers B's, then one covers both (Mendelsohn and Dulmage 1958), so the two sides are served apart.
"""

from typing import NamedTuple

import numpy as np
from numba import bool_, int64

from emp_core.jit import inlined, inner_loop
from emp_core.topology.matching.bars import HEIGHT, SAG, Bars
from emp_core.topology.matching.lines import lead

ALONE = -1  # as a partner


class Matching(NamedTuple):
    """For each bar: the partner that it needs, the bar that needs it, and room for a search."""

    partner: np.ndarray
    needed_by: np.ndarray
    reached_from: np.ndarray
    waiting: np.ndarray


def new_matching(n_bars: int) -> Matching:
    return Matching(*np.full((4, n_bars), ALONE))


@inlined
def gap(marks: np.ndarray, upper: int, lower: int, slopes: tuple[float, float]) -> float:
    """How far the end of a bar can lie above another one, on any line of the bundle."""
    return lead(marks[upper], marks[lower], slopes) + marks[lower, SAG]


@inlined
def cost(marks: np.ndarray, ends: np.ndarray, bar: int, other: int) -> float:
    """Of matching two bars, or of leaving one alone, on the middle line."""
    birth, death = marks[ends[bar, 0], HEIGHT], marks[ends[bar, 1], HEIGHT]
    if other == ALONE:
        return (death - birth) / 2
    births = abs(birth - marks[ends[other, 0], HEIGHT])
    if ends[bar, 1] == ends[other, 1]:  # both are endless
        return births
    return max(births, abs(death - marks[ends[other, 1], HEIGHT]))


@inlined
def widest(
    marks: np.ndarray, ends: np.ndarray, bar: int, other: int, slopes: tuple[float, float]
) -> tuple[float, int, int]:
    """A bound on a finite `cost` over the whole bundle, and the upper and the lower end that set it."""
    if other == ALONE:
        return gap(marks, ends[bar, 1], ends[bar, 0], slopes) / 2, ends[bar, 1], ends[bar, 0]
    found = -np.inf, ends[bar, 0], ends[other, 0]
    for end in range(1 if ends[bar, 1] == ends[other, 1] else 2):
        for upper, lower in ((ends[bar, end], ends[other, end]), (ends[other, end], ends[bar, end])):
            width = gap(marks, upper, lower, slopes)
            if width > found[0]:
                found = width, upper, lower
    return found


class Limit(NamedTuple):
    most: float
    everywhere: bool  # in the bundle, and not just on its middle line
    slopes: tuple[float, float]


@inlined
def _allows(limit: Limit, marks: np.ndarray, ends: np.ndarray, bar: int, other: int) -> bool:
    if cost(marks, ends, bar, other) > limit.most:
        return False
    return not limit.everywhere or widest(marks, ends, bar, other, limit.slopes)[0] <= limit.most


@inlined
def _first_near(marks: np.ndarray, ends: np.ndarray, low: int, high: int, birth: float, most: float) -> int:
    while low < high:
        half = (low + high) // 2
        low, high = (half + 1, high) if birth - marks[ends[half, 0], HEIGHT] > most else (low, half)
    return low


@inner_loop
def _augment(root: int, others: tuple[int, int], bars: Bars, limit: Limit, matching: Matching) -> int:
    """Find a partner for one more bar. Returns 0, or else how many bars in `waiting` have too few."""
    partner, needed_by, reached_from, waiting = matching
    marks, ends, done, count, free = bars.marks, bars.ends, 0, 1, ALONE
    waiting[0] = root
    while done < count and free == ALONE:
        bar, done = waiting[done], done + 1
        birth = marks[ends[bar, 0], HEIGHT]
        for other in range(_first_near(marks, ends, others[0], others[1], birth, limit.most), others[1]):
            if marks[ends[other, 0], HEIGHT] - birth > limit.most:
                break
            if reached_from[other] == ALONE and _allows(limit, marks, ends, bar, other):
                reached_from[other] = bar
                if needed_by[other] == ALONE:
                    free = other
                    break
                waiting[count], count = needed_by[other], count + 1
    if free == ALONE:
        return count
    other = free
    while other != ALONE:
        bar = reached_from[other]
        needed_by[other], partner[bar], other = bar, other, partner[bar]
    for slot in range(count):
        reached_from[partner[waiting[slot]]] = ALONE
    return 0


@inner_loop
def match(bars: Bars, n_first: int, limit: Limit, matching: Matching) -> int:
    """Give every long bar a partner. Returns 0, or else how many bars in `waiting` have too few."""
    n = len(bars.ends)
    for bar in range(n):
        matching.partner[bar] = matching.needed_by[bar] = matching.reached_from[bar] = ALONE
    for bar in range(n):
        if not _allows(limit, bars.marks, bars.ends, bar, int64(ALONE)):
            others = (n_first, n) if bar < n_first else (int64(0), n_first)
            stuck = _augment(bar, others, bars, limit, matching)
            if stuck:
                return stuck
    return 0


@inner_loop
def _fits(bars: Bars, n_first: int, most: float, matching: Matching) -> bool:
    return match(bars, n_first, Limit(most, bool_(False), (0.0, 0.0)), matching) == 0


@inner_loop
def bottleneck(bars: Bars, n_first: int, at_least: float, at_most: float, matching: Matching) -> float:
    """The bottleneck distance on the middle line, or `at_least` if that is more, and its matching."""
    if _fits(bars, n_first, at_least, matching):
        return at_least
    low, high, tried = at_least, at_most, at_most
    while True:
        if _fits(bars, n_first, tried, matching):
            high = 0.0
            for bar in range(len(bars.ends)):
                high = max(high, cost(bars.marks, bars.ends, bar, matching.partner[bar]))
            if not _fits(bars, n_first, np.nextafter(high, 0.0), matching):
                _fits(bars, n_first, high, matching)
                return high
        else:
            low = tried
        tried = (low + high) / 2
