"""How every numba kernel is compiled: cached on disk, and free of the GIL so that threads run at once.

Kernels write constants that they pass on as `int64(1)`: a bare literal would compile a second copy.
"""

import hashlib
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


@cache
def _kernel_sources() -> bytes:
    package = Path(__file__).parent
    files = [Path(__file__), *sorted(package.glob("functions/*.py")), *sorted(package.glob("topology/*.py"))]
    sources = (file.read_bytes() for file in files)
    return hashlib.sha256(b"".join(source for source in sources if b"emp_core.jit" in source)).digest()


def _compiled(function: Function, **options: bool) -> Function:
    njit = partial(numba.njit, nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)
    try:
        lazy = njit(cache=True)(function)
    except RuntimeError:  # no folder can be written, as in a read-only container
        return njit(function)
    # numba watches only a kernel's own file, and would keep old code from the kernels that it calls.
    if index := getattr(getattr(lazy, "_cache", None), "_cache_file", None):
        index._source_stamp = (index._source_stamp, _kernel_sources())
    return lazy


def kernel(function: Function) -> Function:
    return _compiled(function)


def inner_loop(function: Function) -> Function:
    """A kernel that neither allocates nor returns arrays, compiled without reference counting.

    Counting references costs an atomic operation per array and call, which is more than the work
    itself on a graph of twenty nodes.
    """
    return _compiled(function, _nrt=False)


def inlined(function: Function) -> Function:
    """An inner loop so small that a call would cost more than its body."""
    return _compiled(function, _nrt=False, forceinline=True)
