"""Branch and bound over lines.

A bundle is done with once one matching is good enough on all its lines. Otherwise it is cut just where the
matching on its middle line stops being so. No cut is spent on a plateau, on which the distance is often
attained, and the search ends even with no error allowed.
"""

from typing import NamedTuple

import numpy as np
from numba import bool_, int64

from emp_core.jit import inner_loop, kernel
from emp_core.topology.matching.bars import HEIGHT, SAG, Bars, Both, find_bars, spread_bars
from emp_core.topology.matching.bottleneck import ALONE, Limit, Matching, bottleneck, match, widest
from emp_core.topology.matching.lines import Cut, clip, cut_at_lead, middle, set_mark, slopes_of

DISTANCE, STEEP, SLOPE, OFFSET = range(4)  # the fields of the best line so far


class Goal(NamedTuple):
    error: float  # relative
    rounding: float  # absolute
    ceiling: float  # which the distance is known not to pass


@inner_loop
def _cut(both: Both, steep: int, bundle: np.ndarray, bars: Bars, most: float, bar: int, other: int) -> Cut:
    """Where a bar and its partner on the middle line part too far, or where their pairing can change."""
    marks = bars.marks
    _, upper, lower = widest(marks, bars.ends, bar, other, slopes_of(bundle))
    allowed = 2 * most if other == ALONE else most
    if 2 * marks[lower, SAG] <= allowed - (marks[upper, HEIGHT] - marks[lower, HEIGHT]):
        return cut_at_lead(marks[upper], marks[lower], allowed - marks[lower, SAG], bundle)
    item = bars.most_lifted[both.groups[lower]]
    set_mark(bars.plain, both.grades[steep, item, 0], both.grades[steep, item, 1], bundle)
    return cut_at_lead(marks[item], bars.plain, 0.0, bundle)


@inner_loop
def _worst(stuck: np.ndarray, partner: np.ndarray, bars: Bars, slopes: tuple[float, float]) -> int:
    worst, most = stuck[0], -np.inf
    for bar in stuck:
        width = widest(bars.marks, bars.ends, bar, partner[bar], slopes)[0]
        if width > most:
            worst, most = bar, width
    return worst


@kernel
def _with_room(queue: np.ndarray, head: int, tail: int, more: int) -> np.ndarray:
    moved = np.empty((2 * (tail - head + more), 2))
    for row in range(tail - head):
        moved[row, 0], moved[row, 1] = queue[head + row, 0], queue[head + row, 1]
    return moved


@kernel
def search(
    both: Both,
    bars: Bars,
    matchings: tuple[Matching, Matching],
    goal: Goal,
    best: np.ndarray,
    queue: np.ndarray,
    head: int,
    tail: int,
    steps: int,
) -> tuple[np.ndarray, int, int]:
    """Look at so many bundles of the queue, raise `best`, and return the queue with its new head and tail.

    There a bundle is a row with its number of corners and whether it is steep, and then the corners.
    """
    on_middle, on_all = matchings
    pool = np.empty(4 * both.n_generators + len(both.members) + 1, np.int32)
    at_most = 2 * goal.ceiling + goal.rounding  # rounded heights can lie further apart than their grades
    for _ in range(steps):
        if head == tail:
            break
        corners, steep = int64(queue[head, 0]), int64(queue[head, 1])
        bundle, head = queue[head + 1 : head + 1 + corners], head + 1 + corners
        while not find_bars(both, steep, bundle, bars, pool):
            pool = np.empty(2 * len(pool), np.int32)
        distance = bottleneck(bars, both.n_first, max(best[DISTANCE], 0.0), at_most, on_middle)
        if distance > best[DISTANCE]:
            best[DISTANCE], best[STEEP] = distance, steep
            best[SLOPE], best[OFFSET] = middle(bundle)
        limit = Limit(distance * (1 + goal.error) + goal.rounding, bool_(True), slopes_of(bundle))
        if limit.most >= goal.ceiling:
            return queue, tail, tail
        spread_bars(both, steep, bundle, bars)
        stuck = match(bars, both.n_first, limit, on_all)
        if not stuck:
            continue
        bar = _worst(on_all.waiting[:stuck], on_middle.partner, bars, limit.slopes)
        most = limit.most - goal.rounding / 2  # so that rounding does not ask for the same cut again
        cut = _cut(both, steep, bundle, bars, most, bar, on_middle.partner[bar])
        room = 4 * corners + 2
        if tail + room > len(queue):
            queue, head, tail = _with_room(queue, head, tail, room), 0, tail - head
        for side in (1.0, -1.0):
            kept = clip(bundle, cut, side, queue[tail + 1 :])
            if kept:
                queue[tail, 0], queue[tail, 1] = kept, steep
                tail += kept + 1
    return queue, head, tail
