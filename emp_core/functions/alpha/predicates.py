"""On which side of a simplex's facets, and of its circumsphere, a point lies. The answers are exact.

Coordinates are whole numbers below 2**52. Each corner gives a row: its offset from the point, and then that
offset's squared length. Every answer is the sign of a minor of those rows. A set of rows is a bit mask, and
its minor takes as many leading columns. Floats settle nearly all signs, and long integers the rest.
"""

from typing import NamedTuple

import numpy as np

from emp_core.jit import inlined, inner_loop

_ROUNDING = 2.0**-46  # of the sum of a minor's terms' sizes; far more than its few operations can lose
_DIGIT_BITS = 27  # so that sums of products of two digits fit in 64 bits


class Minors(NamedTuple):
    """Scratch space. A long integer is a row of signed digits, the lowest first."""

    rows: np.ndarray
    values: np.ndarray
    sizes: np.ndarray
    long_rows: np.ndarray
    long_values: np.ndarray


def new_minors(dimensions: int) -> Minors:
    corners, digits = dimensions + 1, 2 * dimensions + 6
    return Minors(
        np.zeros((corners, corners)),
        np.ones(2**corners),
        np.ones(2**corners),
        np.zeros((corners, corners, digits), np.int64),
        np.zeros((2**corners, digits), np.int64),
    )


@inlined
def _count_bits(mask: int) -> int:
    count = 0
    while mask:
        count, mask = count + 1, mask & (mask - 1)
    return count


@inner_loop
def measure(minors: Minors, points: np.ndarray, corners: np.ndarray, point: int) -> None:
    """Take the minors of one simplex and one point, for `in_sphere` and `is_beyond`."""
    rows, values, sizes, last = minors.rows, minors.values, minors.sizes, len(corners) - 1
    for row in range(len(corners)):
        square = 0.0
        for axis in range(last):
            rows[row, axis] = points[corners[row], axis] - points[point, axis]
            square += rows[row, axis] * rows[row, axis]
        rows[row, last] = square
    for mask in range(1, len(values)):
        column, value, size = _count_bits(mask) - 1, 0.0, 0.0
        for row in range(len(corners)):
            if mask >> row & 1:
                value = rows[row, column] * values[mask ^ 1 << row] - value
                size += abs(rows[row, column]) * sizes[mask ^ 1 << row]
        values[mask], sizes[mask] = value, size


@inner_loop
def _add_product(total: np.ndarray, a: np.ndarray, b: np.ndarray) -> None:
    """total += a * b, leaving every digit within half of the base, so that the highest one has the sign."""
    for i in range(len(a)):
        if a[i]:
            for j in range(len(b) - i):
                total[i + j] += a[i] * b[j]
    for i in range(len(total) - 1):
        carry = (total[i] + (1 << _DIGIT_BITS - 1)) >> _DIGIT_BITS
        total[i] -= carry << _DIGIT_BITS
        total[i + 1] += carry


@inner_loop
def _exact_sign(minors: Minors, wanted: int) -> int:
    rows, values, last = minors.long_rows, minors.long_values, len(minors.rows) - 1
    for row in range(len(rows)):
        for digit in range(rows.shape[2]):
            rows[row, last, digit] = 0
        for axis in range(last):
            whole = np.int64(minors.rows[row, axis])
            rows[row, axis, 0], rows[row, axis, 1] = whole & (1 << _DIGIT_BITS) - 1, whole >> _DIGIT_BITS
            _add_product(rows[row, last], rows[row, axis], rows[row, axis])
    values[0, 0] = 1
    for mask in range(1, wanted + 1):
        column, keep = _count_bits(mask) - 1, 0
        for row in range(len(rows)):
            if mask >> row & 1:
                for digit in range(values.shape[1]):
                    values[mask, digit] *= -keep
                _add_product(values[mask], rows[row, column], values[mask ^ 1 << row])
                keep = 1
    for digit in range(values.shape[1] - 1, -1, -1):
        if values[wanted, digit]:
            return 1 if values[wanted, digit] > 0 else -1
    return 0


@inlined
def _sign(minors: Minors, mask: int) -> int:
    if abs(minors.values[mask]) > _ROUNDING * minors.sizes[mask]:
        return 1 if minors.values[mask] > 0 else -1
    return _exact_sign(minors, mask)


@inlined
def in_sphere(minors: Minors) -> bool:
    """Whether the point is strictly inside the circumsphere of the positively oriented simplex."""
    return _sign(minors, len(minors.values) - 1) > 0


@inlined
def is_beyond(minors: Minors, corner: int) -> bool:
    """Whether the facet opposite a corner strictly parts the point from that corner."""
    sign = _sign(minors, (len(minors.values) - 1) ^ 1 << corner)
    return sign > 0 if (len(minors.rows) - 1 - corner) % 2 else sign < 0
