"""Convex sets of lines, and how far apart two grades can enter along any line of such a set.

The line y = slope * x + offset, with a slope from 0 to 1, meets what lies above and right of a grade at the
height max(slope * x + offset, y). Bars measured in heights are already multiplied by the smaller step.
Steeper lines are the same with the axes swapped. A *bundle* of lines is a convex polygon of (slope, offset).
"""

import numpy as np

from emp_core.jit import inlined, inner_loop

# The fields of a mark, which is a grade as a bundle sees it. LOW and HIGH bound slope * x + offset.
X, Y, LOW, HIGH = range(4)

Cut = tuple[float, float, float]  # the weights of the slope and of the offset, and a constant


@inlined
def height(x: float, y: float, slope: float, offset: float) -> float:
    return max(slope * x + offset, y)


@inlined
def middle(bundle: np.ndarray) -> tuple[float, float]:
    slope = offset = 0.0
    for corner in range(len(bundle)):
        slope, offset = slope + bundle[corner, 0], offset + bundle[corner, 1]
    return slope / len(bundle), offset / len(bundle)


@inlined
def slopes_of(bundle: np.ndarray) -> tuple[float, float]:
    least, most = 1.0, 0.0
    for corner in range(len(bundle)):
        least, most = min(least, bundle[corner, 0]), max(most, bundle[corner, 0])
    return least, most


@inlined
def set_mark(mark: np.ndarray, x: float, y: float, bundle: np.ndarray) -> None:
    low, high = np.inf, -np.inf
    for corner in range(len(bundle)):
        reached = bundle[corner, 0] * x + bundle[corner, 1]
        low, high = min(low, reached), max(high, reached)
    mark[X], mark[Y], mark[LOW], mark[HIGH] = x, y, low, high


@inlined
def _leads(mark: np.ndarray, other: np.ndarray, slopes: tuple[float, float]) -> tuple[float, float]:
    """Bounds on `lead` for the lines that meet the mark's upright side, and for those that meet its base."""
    across = mark[X] - other[X]
    upright = min(max(slopes[0] * across, slopes[1] * across), mark[HIGH] - other[Y])
    return upright, mark[Y] - max(other[LOW], other[Y])


@inlined
def lead(mark: np.ndarray, other: np.ndarray, slopes: tuple[float, float]) -> float:
    """On no line of the bundle is the mark's height above the other's by more than this."""
    upright, base = _leads(mark, other, slopes)
    return max(upright, base)


@inner_loop
def cut_at_lead(mark: np.ndarray, other: np.ndarray, allowed: float, bundle: np.ndarray) -> Cut:
    """Parts the bundle's middle, where the mark leads by no more than allowed, from where it leads most."""
    upright, base = _leads(mark, other, slopes_of(bundle))
    if base >= upright:
        return -other[X], -1.0, mark[Y] - allowed
    slope, offset = middle(bundle)
    if slope * other[X] + offset < other[Y]:
        return mark[X], 1.0, -other[Y] - allowed
    return mark[X] - other[X], 0.0, -allowed


@inner_loop
def clip(bundle: np.ndarray, cut: Cut, side: float, out: np.ndarray) -> int:
    """Write the corners of the part where the cut has the sign of `side`, and return their number."""
    count, last = 0, len(bundle) - 1
    before = side * (cut[0] * bundle[last, 0] + cut[1] * bundle[last, 1] + cut[2])
    for corner in range(len(bundle)):
        here = side * (cut[0] * bundle[corner, 0] + cut[1] * bundle[corner, 1] + cut[2])
        if before < 0 < here or here < 0 < before:
            for axis in range(2):
                step = bundle[corner, axis] - bundle[last, axis]
                out[count, axis] = bundle[last, axis] + step * (before / (before - here))
            count += 1
        if here >= 0:
            out[count, 0], out[count, 1] = bundle[corner, 0], bundle[corner, 1]
            count += 1
        before, last = here, corner
    return count
