"""Fitting's lemma: a module is the direct sum of the kernel and the image of a high power of any map of it.

A matrix here has one row of bits for each generator, which holds that generator's image.
"""

import numpy as np
from numba import int64

from emp_core.functions.bits import flip, highest, words_for
from emp_core.jit import inlined, inner_loop, kernel
from emp_core.topology.echelons import NONE
from emp_core.topology.presentation import Presentation
from emp_core.topology.summands.bases import Rebased, rebased


@inlined
def _add(total: np.ndarray, row: np.ndarray) -> None:
    for word in range(len(row)):
        total[word] ^= row[word]


@kernel
def _members(row: np.ndarray) -> np.ndarray:
    found = [int64(0)] * 0
    for word in range(len(row)):
        bits = row[word]
        while bits:
            found.append(64 * word + highest(bits & -bits))
            bits &= bits - 1
    return np.array(found, np.int32)


@kernel
def _high_power(matrix: np.ndarray, stop: np.ndarray) -> np.ndarray:
    exponent, is_stable = 1, False
    while exponent < len(matrix) and not is_stable:
        square, is_stable = np.zeros_like(matrix), True
        for row in range(0 if stop[0] else len(matrix)):
            for member in _members(matrix[row]):
                _add(square[row], matrix[member])
            for word in range(matrix.shape[1]):
                is_stable &= square[row, word] == matrix[row, word]
        matrix, exponent = square, 2 * exponent
    return matrix


@inner_loop
def _eliminate(row: np.ndarray, rows: np.ndarray, holders: np.ndarray) -> int:
    """Reduce the first half of a row, while the second keeps the record. Returns its pivot, or NONE."""
    for word in range(len(row) // 2 - 1, -1, -1):
        while row[word]:
            pivot = 64 * word + highest(row[word])
            if holders[pivot] == NONE:
                return pivot
            _add(row, rows[holders[pivot]])
    return NONE


@kernel
def _reduced(matrix: np.ndarray, stop: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Reduced rows with their records, the row that holds each pivot, and which rows are independent."""
    n, words = matrix.shape
    rows, holders = np.zeros((n, 2 * words), np.int64), np.full(n, NONE, np.int32)
    is_independent = np.zeros(n, np.int32)
    for row in range(0 if stop[0] else n):
        _add(rows[row], matrix[row])
        flip(rows[row, words:], row)
        pivot = _eliminate(rows[row], rows, holders)
        if pivot != NONE:
            holders[pivot], is_independent[row] = row, 1
    return rows, holders, is_independent


@kernel
def fitting_basis(
    n: int, sources: np.ndarray, images: np.ndarray, values: np.ndarray, bit: int, stop: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """New generators for the map in one bit of `values`, and for each 1 in the image or 0 in the kernel.

    Generators come after all of lower grade, so each new one has the grade of the old one in its place.
    """
    words = words_for(n)
    matrix = np.zeros((n, words), np.int64)
    for unknown in range(len(values)):
        if (values[unknown] >> bit) & 1:
            flip(matrix[sources[unknown]], int64(images[unknown]))
    basis = _high_power(matrix, stop)
    rows, _, sides = _reduced(basis, stop)
    for row in range(n):
        if not sides[row]:
            basis[row, :] = 0
            _add(basis[row], rows[row, words:])
    return basis, sides


@kernel
def halves(block: Presentation, basis: np.ndarray, sides: np.ndarray, stop: np.ndarray) -> Rebased:
    """The block in that basis. Each relation is the sum of one in the image and one in the kernel."""
    words, (rows, holders, _) = basis.shape[1], _reduced(basis, stop)
    columns, at = [block.members] * 0, [int64(0)] * 0
    for relation in range(len(block.relations)):
        row = np.zeros(2 * words, np.int64)
        for member in block.members[block.starts[relation] : block.starts[relation + 1]]:
            flip(row, int64(member))
        _eliminate(row, rows, holders)
        for member in _members(row[words:]):
            if sides[member]:
                flip(row[words:], int64(member))
                flip(row, int64(member))
        for half in (row[:words], row[words:]):
            columns.append(_members(half))
            at.append(relation)
    sums = [_members(basis[generator]) for generator in range(len(basis))]
    return rebased(block, columns, at, sums, stop)
