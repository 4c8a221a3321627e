"""Two barcodes matched along the line on which they differ most."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from emp_core import limits
from emp_core.topology.bifiltration import Bifiltration
from emp_core.topology.matching.distance import Line, farthest_line

_SLACK = 1e-9  # of the line's length, for rounding


class Matched(NamedTuple):
    """Rows of a bar of A and its partner in B, the costliest first. A bar left alone has NaN as its partner.

    Ends are distances from the line's origin, times its smaller step, so the first cost is the distance.
    """

    line: Line
    ends: np.ndarray  # (rows, 2 sides, birth and death)
    costs: np.ndarray
    creators: np.ndarray  # (rows, 2 sides, degree + 1): vertex positions, or -1


def _partners(first: np.ndarray, second: np.ndarray, most: float) -> tuple[np.ndarray, np.ndarray]:
    """Of the matchings that cost no more than `most`, the one with the least total."""
    from scipy.optimize import linear_sum_assignment
    from scipy.spatial.distance import cdist

    advice = "Use a lower resolution."
    limits.check_limit("bytes of costs", 32 * len(first) * len(second), limits.FEATURE_BYTES, advice)
    halves = [np.diff(bars).ravel() / 2 for bars in (first, second)]
    forbidden = 1 + sum(each.sum() for each in halves)
    alone, other_alone = (np.where(each > most, forbidden, each) for each in halves)
    costs = cdist(first, second, "chebyshev")
    savings = np.where(costs > most, 0, np.maximum(alone[:, None] + other_alone - costs, 0))
    rows, columns = linear_sum_assignment(savings, maximize=True)
    is_pair = savings[rows, columns] > 0
    return rows[is_pair], columns[is_pair]


def matched_bars(b: Bifiltration, other: Bifiltration, degree: int, until: ArrayLike) -> Matched:
    line = farthest_line(b, other, degree, until=until)
    weight, last = line.direction.min(), ((b.orient(until) - line.origin) / line.direction).min()
    barcodes = [each.barcode(line.origin * b.signs, line.direction, degree) for each in (b, other)]
    first, second = (weight * np.minimum(each.intervals, last) for each in barcodes)
    slack = _SLACK * np.abs(np.concatenate([first, second])).max(initial=0)
    kept = [np.flatnonzero(bars[:, 1] - bars[:, 0] > slack) for bars in (first, second)]
    rows, columns = _partners(first[kept[0]], second[kept[1]], line.distance + slack)
    pairs = [
        *zip(kept[0][rows], kept[1][columns], strict=True),
        *((bar, -1) for bar in np.delete(kept[0], rows)),
        *((-1, bar) for bar in np.delete(kept[1], columns)),
    ]
    bars, nothing = np.array(pairs, int).reshape(-1, 2), [[np.nan, np.nan]]
    a, partner = np.vstack([first, nothing])[bars[:, 0]], np.vstack([second, nothing])[bars[:, 1]]
    costs = np.where(
        (bars < 0).any(axis=1), np.diff(np.fmax(a, partner)).ravel() / 2, np.abs(a - partner).max(axis=1)
    )
    creators = [
        np.vstack([each.creators, np.full(degree + 1, -1)])[own]
        for each, own in zip(barcodes, bars.T, strict=True)
    ]
    order = np.argsort(-costs, kind="stable")
    return Matched(
        line, np.stack([a, partner], axis=1)[order], costs[order], np.stack(creators, axis=1)[order]
    )
