"""Sets as arrays of 64-bit words, for kernels."""

from typing import Any

import numpy as np
from numba import boolean
from numba.extending import intrinsic

from emp_core.jit import inlined


@intrinsic
def _leading_zeros(typing_context: Any, word: Any) -> Any:
    def instruction(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctlz(arguments[0], context.get_constant(boolean, False))

    return word(word), instruction


@inlined
def words_for(n_bits: int) -> int:
    return (n_bits + 63) >> 6


@inlined
def has(words: np.ndarray, bit: int) -> bool:
    return (words[bit >> 6] >> (bit & 63)) & 1 == 1


@inlined
def flip(words: np.ndarray, bit: int) -> None:
    words[bit >> 6] ^= 1 << (bit & 63)


@inlined
def highest(word: int) -> int:
    """The position of the highest bit of a word that is not 0."""
    return 63 - _leading_zeros(word)
