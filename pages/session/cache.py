"""The results that pages have computed, bounded by their size. The least recently used go first."""

import threading
from collections.abc import Hashable
from typing import Any

from cachetools import LRUCache

BYTES = 400 * 2**20
LEAST_BYTES = 2**18  # what an entry of unknown size counts for
MISSING: Any = object()


def _size(value: Any) -> int:
    if isinstance(value, tuple):
        size = sum(map(_size, value))
    else:
        size = len(value) if isinstance(value, str | bytes) else getattr(value, "nbytes", 0)
    return min(max(size, LEAST_BYTES), BYTES // 2)


_results: LRUCache[Hashable, Any] = LRUCache(BYTES, _size)
_lock = threading.Lock()


def get(key: Hashable) -> Any:
    with _lock:
        return _results.get(key, MISSING)


def put(key: Hashable, value: Any) -> Any:
    with _lock:
        _results[key] = value
    return value
