"""How every numba kernel is compiled: cached on disk, and free of the GIL so that threads run at once.

Kernels write constants that they pass on as `int64(1)`: a bare literal would compile a second copy.
They import other kernels by name, as in `from emp_core.topology.columns import add`, so that a change to
those renews the cache.
"""

import hashlib
import re
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


@cache
def _kernel_sources(module: str) -> bytes:
    """A digest of a file of kernels, and of every file whose kernels it can call."""
    file = Path(__file__).parents[1].joinpath(*module.split(".")).with_suffix(".py")
    source = file.read_text("utf-8") if file.is_file() else ""
    if module == __name__:
        return hashlib.sha256(source.encode()).digest()
    if f"from {__name__} import" not in source:
        return b""
    imported = re.findall(r"^from (emp_core[\w.]*) import", source, re.MULTILINE)
    return hashlib.sha256(b"".join([source.encode(), *map(_kernel_sources, imported)])).digest()


def _compiled(function: Function, **options: bool) -> Function:
    njit = partial(numba.njit, nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)
    # numba watches only a kernel's own file, and would keep old code from the kernels that it calls. It
    # names a cache file after the function, so other sources get another file.
    function.__qualname__ += f"_{_kernel_sources(function.__module__ or '').hex()[:8]}"
    try:
        return njit(cache=True)(function)
    except RuntimeError:  # no folder can be written, as in a read-only container
        return njit(function)


def kernel(function: Function) -> Function:
    return _compiled(function)


def uncounted(function: Function) -> Function:
    """A kernel that neither allocates nor returns arrays, compiled without reference counting.

    Counting references costs an atomic operation per array and call, which is more than the work
    itself on a graph of twenty nodes.
    """
    return _compiled(function, _nrt=False)


def inner_loop(function: Function) -> Function:
    """The same for other kernels alone. Python must not call it: its entry, which is slow to compile, is
    left out. A test holds the code to that.
    """
    return _compiled(function, _nrt=False, no_cpython_wrapper=True)


def inlined(function: Function) -> Function:
    """An inner loop so small that a call would cost more than its body."""
    return _compiled(function, _nrt=False, no_cpython_wrapper=True, forceinline=True)
