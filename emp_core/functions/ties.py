"""When two computed values count as equal, so that symmetric nodes enter together."""

import numpy as np

RELATIVE = 1e-9
_ROUNDING = 1e-12  # a constant function's range is rounding error alone


def _tolerances(low: np.ndarray, high: np.ndarray) -> np.ndarray:
    return RELATIVE * (high - low) + _ROUNDING * np.maximum(abs(low), abs(high))


_MANY = 100_000
_HASH_BITS = 22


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


def merge_ties(values: np.ndarray, within: float) -> np.ndarray:
    ascending = np.sort(values)
    kept = distinct(ascending, within)
    if len(kept) == len(values):
        return values
    if len(values) < _MANY or len(kept) < 0.9 * len(values):
        return kept[np.searchsorted(kept, values)]
    # Searching for millions of values is slow. Few move, and a table of their hashes picks those out.
    may_move, merged = np.zeros(2**_HASH_BITS, bool), values.copy()
    may_move[_hashes(ascending[:-1][np.diff(ascending) <= within])] = True
    moving = np.flatnonzero(may_move[_hashes(values)])
    merged[moving] = kept[np.searchsorted(kept, values[moving])]
    return merged


def _hashes(values: np.ndarray) -> np.ndarray:
    return ((values + 0.0).view(np.uint64) * np.uint64(0x9E3779B97F4A7C15) >> (64 - _HASH_BITS)).view(
        np.int64
    )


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
