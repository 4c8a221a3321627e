"""Which relations of a presentation follow from the others, and where relations among them begin.

Relations are taken row by row into one echelon form, in which lower ones go first (Lesnick and Wright 2022).
In a dense complex most come after nearly every generator is dead. Knowing from which height each generator
is zero lets those be dropped at once, where reducing them would walk the whole echelon form.
"""

from typing import NamedTuple

import numpy as np
from numba import int64

from emp_core.functions.bits import flip, highest, words_for
from emp_core.jit import inlined, inner_loop, kernel
from emp_core.topology.complexes import NEVER


class _Vector(NamedTuple):
    """A sum of generators that is being reduced."""

    words: np.ndarray
    touched: np.ndarray  # a bit for each word that may not be 0
    packed: np.ndarray  # room for a copy


@inlined
def _add_word(vector: _Vector, word: int, bits: int) -> None:
    vector.words[word] ^= bits
    vector.touched[word >> 6] |= 1 << (word & 63)


@inner_loop
def _add_packed(vector: _Vector, packed: np.ndarray) -> None:
    for slot in range(0, len(packed), 2):
        _add_word(vector, packed[slot], packed[slot + 1])


@inner_loop
def _top(vector: _Vector, at_most: int, zero_from: np.ndarray, height: int) -> int:
    """The highest generator, or -1, after leaving out those above it that are zero at this height."""
    words, touched = vector.words, vector.touched
    for group in range(at_most >> 12, -1, -1):
        while touched[group]:
            word = 64 * group + highest(touched[group])
            while words[word]:
                top = 64 * word + highest(words[word])
                if zero_from[top] > height:
                    return top
                flip(words, top)
            flip(touched, word)
    return -1


@inner_loop
def _pack(vector: _Vector, top: int) -> int:
    """Copy the words that are not 0, each after its position, and return the copy's length."""
    size = 0
    for group in range(top >> 12, -1, -1):
        left = vector.touched[group]
        while left:
            word = 64 * group + highest(left)
            left ^= 1 << (word & 63)
            vector.packed[size], vector.packed[size + 1] = word, vector.words[word]
            size += 2 if vector.words[word] else 0
    return size


@inner_loop
def _zero_height(packed: np.ndarray, pivot: int, height: int, zero_from: np.ndarray) -> int:
    """A pivot is zero once its column is in, and the column's other generators are zero."""
    for slot in range(0, len(packed), 2):
        bits = packed[slot + 1]
        while bits and height < zero_from[pivot]:
            generator = 64 * packed[slot] + highest(bits)
            bits ^= 1 << (generator & 63)
            if generator != pivot:
                height = max(height, zero_from[generator])
    return min(height, zero_from[pivot])


@kernel
def dependence(
    n_generators: int, heights: np.ndarray, starts: np.ndarray, members: np.ndarray, stop: np.ndarray
) -> np.ndarray:
    """For relations in order of row and then height: from which height each depends on those before it.

    That is its own height if it is redundant, a greater one at a relation among relations, or NEVER.
    """
    n_words = words_for(n_generators)
    vector = _Vector(
        np.zeros(n_words, np.int64),
        np.zeros(words_for(n_words), np.int64),
        np.empty(2 * n_words + 2, np.int64),
    )
    columns = [vector.packed[:0]] * n_generators
    column_heights, zero_from = np.full(n_generators, NEVER, np.int32), np.full(n_generators, NEVER, np.int32)
    found, work, stored = heights.copy(), 0, n_generators
    for relation in range(len(heights)):
        for slot in range(starts[relation], starts[relation + 1]):
            _add_word(vector, int64(members[slot] >> 6), 1 << (members[slot] & 63))
        height = int64(heights[relation])
        pivot = _top(vector, int64(members[starts[relation + 1] - 1]), zero_from, height)
        while pivot >= 0:
            column = columns[pivot]
            if column_heights[pivot] > height:  # the lower column takes the pivot, and the other goes on
                columns[pivot] = vector.packed[: _pack(vector, pivot)].copy()
                column_heights[pivot], height = height, int64(column_heights[pivot])
                stored += len(columns[pivot]) - len(column)
            _add_packed(vector, columns[pivot] if height == NEVER else column)
            work += len(column)
            pivot = _top(vector, pivot, zero_from, height)
        found[relation] = height
        if work > 16 * stored:  # so that this takes a small share of the time
            work = 0
            for pivot, column in enumerate(columns):
                zero_from[pivot] = _zero_height(column, pivot, int64(column_heights[pivot]), zero_from)
        if stop[0]:
            break
    return found
