"""When two computed values count as equal, so that symmetric nodes enter together."""

import numpy as np

from emp_core import progress

RELATIVE = 1e-9
_ROUNDING = 1e-12  # a constant function's range is rounding error alone
_STEPS_A_VALUE = 100


def _tolerances(low: np.ndarray, high: np.ndarray) -> np.ndarray:
    return RELATIVE * (high - low) + _ROUNDING * np.maximum(abs(low), abs(high))


def tolerance(values: np.ndarray) -> float:
    return float(_tolerances(values.min(), values.max())) if len(values) else 0.0


def distinct(ascending: np.ndarray, within: float) -> np.ndarray:
    """The last of each run of close values. No run spans more than `within`."""
    gaps, last, step = np.diff(ascending), np.ones(len(ascending), bool), within
    np.greater(gaps, within, out=last[:-1])
    # Many close values can chain far past the tolerance. Such a run is cut at ever smaller gaps.
    while gaps.sum(where=~last[:-1]) > within:
        ends = np.flatnonzero(last)
        sizes = np.diff(ends, prepend=-1)
        too_wide = ascending[ends] - ascending[ends - sizes + 1] > within
        if not too_wide.any():
            break
        step /= 4
        last[:-1] |= (gaps > step) & np.repeat(too_wide, sizes)[:-1]
    return ascending[last]


def _close_values(values: np.ndarray, within: float) -> np.ndarray:
    """In order, the distinct values that have another one `within` reach."""
    ascending, found = np.sort(values), [values[:0]]
    for first, last in progress.blocks(len(values), _STEPS_A_VALUE):
        block = ascending[first : last + 1]
        gaps = np.diff(block)
        below = np.flatnonzero((gaps > 0) & (gaps <= within))
        found.append(np.column_stack([block[below], block[below + 1]]).ravel())
    close = np.concatenate(found)
    return close[np.diff(close, append=np.inf) > 0]


def merge_ties(values: np.ndarray, within: float) -> np.ndarray:
    """Each value as the last of its run; see `distinct`."""
    close = _close_values(values, within)
    if len(close) == 0:
        return values
    kept = distinct(close, within)
    moved = kept[np.searchsorted(kept, close)]
    return _replaced(values, close[close < moved], moved[close < moved])


def _replaced(values: np.ndarray, old: np.ndarray, new: np.ndarray) -> np.ndarray:
    """`old` ascends. Searching it for every value is slow, so a table of hashes picks out the likely ones."""
    bits = (16 * len(old)).bit_length()
    may_be_old, replaced = np.zeros(2**bits, bool), values.copy()
    may_be_old[_hashes(old, bits)] = True
    for first, last in progress.blocks(len(values), _STEPS_A_VALUE):
        block = replaced[first:last]
        likely = np.flatnonzero(may_be_old[_hashes(block, bits)])
        likely = likely[np.argsort(block[likely])]  # a search in order stays in the processor's cache
        places = np.searchsorted(old[:-1], block[likely])
        is_old = old[places] == block[likely]
        block[likely[is_old]] = new[places[is_old]]
    return replaced


def _hashes(values: np.ndarray, bits: int) -> np.ndarray:
    return ((values + 0.0).view(np.uint64) * np.uint64(0x9E3779B97F4A7C15) >> (64 - bits)).view(np.int64)


def merge_in_each(values: np.ndarray, starts: np.ndarray) -> None:
    """`merge_ties` in place, on each part from one start to the next, with the part's own tolerance."""
    counts = np.diff(starts)
    starts, counts = starts[:-1][counts > 0], counts[counts > 0]
    if len(counts) <= 1:
        values[:] = merge_ties(values, tolerance(values))
        return
    part_of, ends = np.arange(len(counts)).repeat(counts), starts + counts - 1
    order = np.lexsort((values, part_of))
    ascending = values[order]
    within = _tolerances(ascending[starts], ascending[ends])
    is_last = np.diff(ascending, append=np.inf) > within[part_of]
    is_last[ends] = True
    lasts = np.flatnonzero(is_last)
    merged = ascending[lasts].repeat(np.diff(lasts, prepend=-1))
    for part in np.unique(part_of[merged - ascending > within[part_of]]):  # where close values chain too far
        own = slice(starts[part], ends[part] + 1)
        merged[own] = merge_ties(ascending[own], within[part])
    values[order] = merged
