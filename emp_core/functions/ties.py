"""When two computed values count as equal, so that symmetric nodes enter together."""

import numpy as np

RELATIVE = 1e-9
_ROUNDING = 1e-12  # a constant function's range is rounding error alone


def tolerance(values: np.ndarray) -> float:
    if len(values) == 0:
        return 0.0
    low, high = float(values.min()), float(values.max())
    return RELATIVE * (high - low) + _ROUNDING * max(abs(low), abs(high))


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
    kept = distinct(np.sort(values), within)
    return values if len(kept) == len(values) else kept[np.searchsorted(kept, values)]
