"""Classes that relations kill one by one, with every cell's class kept as a sum of living ones.

A relation whose sums do not cancel kills the youngest class left over, which from then on stands for the
sum of the others. Sums that mention a dead class are rewritten only when they are next needed, as paths
are in union-find. A class is named by the cell that bore it, and a sum is the words of a bit set that are
not 0, each with its position, so that short sums and long ones are both cheap.
"""

from typing import NamedTuple

import numpy as np
from numba import int64

from emp_core.functions.bits import flip, has, highest, words_for
from emp_core.jit import inlined, inner_loop, kernel, uncounted

NONE = -1  # no class died
FULL = -2  # the pool of sums ran out
USED, DEATHS, IDLE, TOUCHED = 0, 1, 2, 3  # what `Classes.counts` counts
_DEATHS_AN_IDLE_RELATION = 8


class Classes(NamedTuple):
    """A cell that is not `living` has the class pool[start : start + length]."""

    living: np.ndarray
    start: np.ndarray
    length: np.ndarray
    checked: np.ndarray  # the number of deaths when the sum was last known to be up to date
    total: np.ndarray  # the sum being added up,
    touched: np.ndarray  # the positions of its words so far,
    is_touched: np.ndarray  # and the same as a flag for each word
    may_have: np.ndarray  # a bit for each word of it that may not be 0
    stack: np.ndarray
    cursor: np.ndarray
    pool: np.ndarray
    counts: np.ndarray


@kernel
def new_classes(n_cells: int, pool_size: int) -> Classes:
    cells, words = np.empty((5, n_cells), np.int32), np.zeros((5, words_for(n_cells) + 1), np.int64)
    return Classes(
        living=words[0],
        start=cells[0],
        length=cells[1],
        checked=cells[2],
        total=words[1],
        touched=words[2],
        is_touched=words[3],
        may_have=words[4],
        stack=cells[3],
        cursor=cells[4],
        pool=np.empty((pool_size, 2), np.int64),
        counts=np.zeros(4, np.int64),
    )


@inlined
def restart(classes: Classes, n_cells: int, living: bool) -> None:
    """Forget all relations. Every cell has a class of its own, or else the class zero."""
    for word in range(words_for(n_cells)):
        classes.living[word] = -1 if living else 0
    for cell in range(n_cells):
        classes.length[cell] = 0
    classes.counts[USED] = classes.counts[DEATHS] = classes.counts[IDLE] = 0


@inlined
def _add_word(classes: Classes, word: int, bits: int) -> None:
    classes.total[word] ^= bits
    if not classes.is_touched[word]:
        classes.touched[classes.counts[TOUCHED]], classes.is_touched[word] = word, 1
        classes.counts[TOUCHED] += 1
        flip(classes.may_have, word)


@inlined
def _add_sum(classes: Classes, cell: int) -> None:
    for slot in range(classes.start[cell], classes.start[cell] + classes.length[cell]):
        _add_word(classes, classes.pool[slot, 0], classes.pool[slot, 1])


@inlined
def _finish_total(classes: Classes) -> int:
    """Keep in `touched` the words that are not 0, and count them."""
    kept = 0
    for i in range(classes.counts[TOUCHED]):
        word = classes.touched[kept] = classes.touched[i]
        kept += classes.total[word] != 0
        classes.is_touched[word] = classes.may_have[word >> 6] = 0
    classes.counts[TOUCHED] = 0
    return kept


@inlined
def _store_total(classes: Classes, cell: int, n_words: int) -> bool:
    """Make the finished total the cell's sum, if the pool has room."""
    if n_words > classes.length[cell]:
        if classes.counts[USED] + n_words > len(classes.pool):
            return False
        classes.start[cell] = classes.counts[USED]
        classes.counts[USED] += n_words
    slot = classes.start[cell]
    for word in classes.touched[:n_words]:
        classes.pool[slot, 0], classes.pool[slot, 1] = word, classes.total[word]
        slot += 1
        classes.total[word] = 0
    classes.length[cell], classes.checked[cell] = n_words, classes.counts[DEATHS]
    return True


@inlined
def _may_be_stale(classes: Classes, cell: int) -> bool:
    return classes.length[cell] > 0 and classes.checked[cell] != classes.counts[DEATHS]


@inlined
def _rewrite(classes: Classes, cell: int) -> bool:
    """Replace each dead class in a cell's sum by its own sum."""
    for slot in range(classes.start[cell], classes.start[cell] + classes.length[cell]):
        word, bits = classes.pool[slot, 0], classes.pool[slot, 1]
        _add_word(classes, word, bits & classes.living[word])
        dead = bits & ~classes.living[word]
        while dead:
            _add_sum(classes, 64 * word + highest(dead))
            dead ^= 1 << highest(dead)
    return _store_total(classes, cell, _finish_total(classes))


@inner_loop
def _update(classes: Classes, cell: int) -> bool:
    """Rewrite a cell's sum in living classes alone, after doing so for the dead ones that it mentions."""
    stack, cursor, pool = classes.stack, classes.cursor, classes.pool
    depth, stack[0], cursor[0] = 0, cell, -1
    while depth >= 0:
        cell, first = int64(stack[depth]), classes.start[stack[depth]]
        is_stale, waits_for = cursor[depth] >= 0, -1
        for slot in range(first + max(cursor[depth], 0), first + classes.length[cell]):
            dead = pool[slot, 1] & ~classes.living[pool[slot, 0]]
            is_stale |= dead != 0
            while dead and not _may_be_stale(classes, 64 * pool[slot, 0] + highest(dead & -dead)):
                dead &= dead - 1
            if dead:
                cursor[depth], waits_for = slot - first, 64 * pool[slot, 0] + highest(dead & -dead)
                break
        if waits_for >= 0:
            depth += 1
            stack[depth], cursor[depth] = waits_for, -1
            continue
        if is_stale and not _rewrite(classes, cell):
            return False
        classes.checked[cell] = classes.counts[DEATHS]
        depth -= 1
    return True


@inlined
def _youngest(classes: Classes) -> int:
    """The youngest living class of the total, or NONE, after replacing the dead ones that are younger."""
    total, may_have, top = classes.total, classes.may_have, NONE
    for word in classes.touched[: classes.counts[TOUCHED]]:
        top = max(top, word if total[word] else NONE)
    for group in range(top >> 6, -1, -1):
        while may_have[group]:
            word = 64 * group + highest(may_have[group])
            while total[word]:
                cell = 64 * word + highest(total[word])
                flip(total, cell)
                if has(classes.living, cell):
                    return cell
                _add_sum(classes, cell)
            flip(may_have, word)
    return NONE


@inlined
def relate(classes: Classes, cells: np.ndarray) -> int:
    """Make the sum of these cells' classes zero. Returns the cell whose class dies, or NONE.

    After FULL the classes are spoiled, and the caller needs new ones with a larger pool.
    """
    # Sums that are up to date show at once that a relation adds nothing, but they are long. So they are
    # rewritten only where many relations add nothing, which in a flat complex such as an image none does.
    rewrites = _DEATHS_AN_IDLE_RELATION * classes.counts[IDLE] > classes.counts[DEATHS]
    for cell in cells:
        if rewrites and _may_be_stale(classes, cell) and not _update(classes, int64(cell)):
            return FULL
    for cell in cells:
        if has(classes.living, cell) or (classes.length[cell] and not rewrites):
            _add_word(classes, int64(cell >> 6), 1 << (cell & 63))
        else:
            _add_sum(classes, cell)
    youngest = _youngest(classes)
    n_words = _finish_total(classes)
    if youngest == NONE:
        classes.counts[IDLE] += 1
        return NONE
    flip(classes.living, youngest)
    classes.counts[DEATHS] += 1
    if not _store_total(classes, youngest, n_words):
        return FULL
    classes.checked[youngest] -= not rewrites
    return youngest


@uncounted
def write_terms(classes: Classes, cell: int, terms: np.ndarray) -> int:
    """Write the classes in a dead cell's sum, some of which may have died since, and count them."""
    count = 0
    for slot in range(classes.start[cell], classes.start[cell] + classes.length[cell]):
        bits = classes.pool[slot, 1]
        while bits:
            terms[count] = 64 * classes.pool[slot, 0] + highest(bits)
            bits ^= 1 << highest(bits)
            count += 1
    return count
