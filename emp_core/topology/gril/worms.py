"""The two worm shapes. Coordinates are relative to the worm's center.

The generalized rank over a worm needs four regions: A and B below its two lowest end corners, L below
its lower boundary, and U below its upper boundary. docs/mathematics.md proves the formula.
"""

import numpy as np

from emp_core import limits
from emp_core.errors import InputError, check_choice, check_whole
from emp_core.jit import inlined

WORMS = ("band", "squares")


def check_worm(ell: int, worm: str) -> None:
    check_choice("worm", worm, WORMS)
    check_whole("ell", ell, 1, limits.ELL)
    if worm == "squares" and ell > 2:
        raise InputError("The squares worm needs ell of 1 or 2: longer ones are not nested. Use the band.")


def is_stepped(ell: int, worm: str) -> bool:
    """Whether the boundary is a staircase. With ell = 1 both shapes are the same square."""
    return worm == "squares" and int(ell) == 2


@inlined
def regions(x: float, y: float, width: float, ell: int, stepped: bool) -> tuple[bool, bool, bool, bool]:
    """Whether a grade lies in A, B, L and U."""
    near, far = (ell - 2) * width, ell * width
    low, high = min(x, y), max(x, y)
    if stepped:
        lower, upper = high <= 0 and low <= -width, high <= width or (low <= 0 and high <= far)
    else:
        lower, upper = high <= near and x + y <= -2 * width, high <= far and x + y <= 2 * width
    return x <= -far and y <= near, x <= near and y <= -far, lower, upper


@inlined
def corner_time(x: float, y: float, ell: int) -> float:
    """For ell <= 2: minus the largest width at which a grade is in A, or no less than 0 if there is none."""
    if ell == 1:
        return max(x, y)
    return x / 2 if y <= 0 else y


@inlined
def boundary_time(x: float, y: float, ell: int, stepped: bool) -> float:
    """For ell <= 2: minus the last width at which a grade is in L, or else the first at which it is in U."""
    low, high = min(x, y), max(x, y)
    if ell == 1:
        return high
    if low <= 0 < high:
        return high / 2
    if stepped:
        return low if high <= 0 else high
    return (x + y) / 2


def sides_of(ell: int, worm: str) -> list[tuple[tuple[int, int], list[int]]]:
    """The moving sides of the four regions: each is the line normal . (x, y) = offset * width."""
    if is_stepped(ell, worm):
        return [((1, 0), [-2, -1, 1, 2]), ((0, 1), [-2, -1, 1, 2])]
    offsets = [-ell, ell, ell - 2] if ell > 2 else [-ell, ell]
    upright = [((1, 0), offsets), ((0, 1), offsets)]
    return [*upright, ((1, 1), [-2, 2])] if ell > 1 else upright


def outline(center: tuple[float, float], width: float, ell: int = 2, worm: str = "band") -> np.ndarray:
    """(corners, 2): the worm as a polygon, counterclockwise from the corner above A."""
    check_worm(ell, worm)
    if is_stepped(ell, worm):
        lower = [(-2, 0), (-1, 0), (-1, -1), (0, -1), (0, -2), (2, -2)]
    else:
        lower = [(-ell, ell - 2), (ell - 2, -ell), (ell, -ell)]
    return np.asarray(center, float) + width * np.concatenate([lower, np.negative(lower)])
