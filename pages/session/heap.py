"""Handing freed memory back to the system."""

import ctypes
import platform

_IS_GLIBC = platform.libc_ver()[0] == "glibc"


def trim() -> None:
    """glibc keeps what each thread has freed, unless it is asked. Other allocators have no such call."""
    if _IS_GLIBC:
        ctypes.CDLL(None).malloc_trim(0)
