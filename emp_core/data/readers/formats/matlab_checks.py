"""The check of a MATLAB 5 file's layout. scipy trusts it, and crashes the process on a damaged one."""

import math
import struct
import zlib

from emp_core import limits
from emp_core.data.readers.size_checks import check_cells, check_file_size
from emp_core.errors import InputError
from emp_core.progress import pulse

HEADER_BYTES = 128
# The types of elements, and then the classes of arrays, as the MAT-file format numbers them.
MATRIX, COMPRESSED, PLAIN_TYPES = 14, 15, {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}
CELL, STRUCT, OBJECT, CHAR, SPARSE, FUNCTION, OPAQUE = 1, 2, 3, 4, 5, 16, 17
# How many plain elements an array starts with, such as its flags, shape and name. Numeric arrays have 4.
PLAIN_ELEMENTS = {CELL: 3, STRUCT: 5, OBJECT: 6, SPARSE: 6, FUNCTION: 3, OPAQUE: 4}
COMPLEX_FLAG = 0x800

Element = tuple[int, memoryview]  # its type and its bytes


def check_elements(content: bytes) -> None:
    """Refuse a file whose elements do not fit together, or that unpacks past the limits."""
    try:
        _Walk("<" if content[126:128] == b"IM" else ">").file(memoryview(content)[HEADER_BYTES:])
    except InputError:
        raise
    except (ValueError, IndexError, ZeroDivisionError, struct.error, zlib.error):
        raise InputError("the MATLAB file is damaged or cut off.") from None


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError


class _Walk:
    def __init__(self, byte_order: str) -> None:
        self.byte_order = byte_order
        self.bytes = self.cells = 0

    def file(self, data: memoryview) -> None:
        for kind, body in self.elements(data):
            pulse()
            if kind == COMPRESSED:
                unpacked = zlib.decompressobj().decompress(body, limits.FILE_BYTES - self.bytes + 1)
                self.bytes += len(unpacked)
                check_file_size("the data", self.bytes)
                [(kind, body)] = self.elements(memoryview(unpacked))
            _require(kind == MATRIX)
            self.array(body)

    def integers(self, data: memoryview) -> tuple[int, ...]:
        return struct.unpack(f"{self.byte_order}{len(data) // 4}I", data)

    def elements(self, data: memoryview) -> list[Element]:
        found, start = [], 0
        while start < len(data):
            kind, size = self.integers(data[start : start + 8])
            if kind >> 16:  # a small element packs its size, its type and its data into 8 bytes
                _require(kind >> 16 <= 4 and kind & 0xFFFF in PLAIN_TYPES)
                found.append((kind & 0xFFFF, data[start + 4 : start + 4 + (kind >> 16)]))
                start += 8
            else:
                _require(start + 8 + size <= len(data))
                found.append((kind, data[start + 8 : start + 8 + size]))
                start += 8 + size + (0 if kind == COMPRESSED else -size % 8)
        return found

    def array(self, data: memoryview) -> None:
        if not data:
            return
        _require(len(data) % 8 == 0)
        parts = self.elements(data)
        flags, _ = self.integers(parts[0][1])
        kind = flags & 0xFF
        holds_arrays = kind in (CELL, STRUCT, OBJECT, FUNCTION, OPAQUE)
        plain = PLAIN_ELEMENTS.get(kind, 4)
        if flags & COMPLEX_FLAG and not holds_arrays and kind != CHAR:
            plain += 1
        _require(len(parts) >= plain and all(part[0] in PLAIN_TYPES for part in parts[:plain]))
        shape = () if kind in (FUNCTION, OPAQUE) else self.integers(parts[1][1])
        _require(len(shape) >= 2 or kind in (FUNCTION, OPAQUE))
        self.cells += 0 if kind == SPARSE else max(math.prod(shape), *shape, 0)
        check_cells(self.cells)
        inner = math.prod(shape) if holds_arrays else 0
        if kind in (STRUCT, OBJECT):
            [name_length] = self.integers(parts[plain - 2][1])
            inner *= len(parts[plain - 1][1]) // name_length
        _require(len(parts) == plain + inner)
        for inner_kind, body in parts[plain:]:
            _require(inner_kind == MATRIX)
            self.array(body)
