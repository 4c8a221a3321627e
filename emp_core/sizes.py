"""How much memory objects keep alive, with what they share counted once."""

from __future__ import annotations

import gc
import sys
from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any, cast
from weakref import WeakValueDictionary

import numpy as np

_WORTH_SHARING = 4096  # bytes; a smaller array or text is counted wherever it is met
_PLAIN = {int, float, bool, tuple, list, dict, set, range, type(None)}
_OF_THE_PROGRAM = (type, ModuleType, CodeType, FrameType, np.ufunc)


@dataclass(frozen=True, eq=False)
class Size:
    """An object's own bytes, and the parts that others may share: large buffers, graphs and collections."""

    own: int
    parts: tuple[Size, ...] = ()
    subject: object = None  # a part keeps its object alive, so that no other can get the same id
    n_attributes: int = 0  # a graph or a collection grows only by gaining one


_parts: WeakValueDictionary[Hashable, Size] = WeakValueDictionary()


def _foreign_buffer(array: np.ndarray) -> tuple[Hashable, int]:
    """The identity and the size of memory that NumPy does not own, such as that of a kernel's result."""
    try:
        whole = np.frombuffer(cast(bytes, array.base), np.uint8)
    except (TypeError, ValueError, BufferError):
        whole = array
    largest = whole if whole.nbytes >= array.nbytes else array
    return (largest.ctypes.data, largest.nbytes), largest.nbytes


class _Walk:
    def __init__(self, root: object) -> None:
        self.root, self.own, self.parts = root, 0, list[Size]()
        seen, level = dict[int, object](), [root]
        while level:
            new = {id(each): each for each in level if id(each) not in seen}
            seen |= new
            plain = [each for each in new.values() if type(each) in _PLAIN]
            self.own += sum(map(sys.getsizeof, plain))
            level = gc.get_referents(*plain)
            for each in plain:
                if type(each) is dict:  # the collector skips keys that are text
                    level += list(each)
            for each in new.values():
                if type(each) not in _PLAIN:
                    level += self._visit(each)

    def _visit(self, value: Any) -> Iterable[object]:
        """Count a value, and return what it refers to."""
        if isinstance(value, str | bytes):
            self._add_buffer(id(value), value, sys.getsizeof(value))
        elif isinstance(value, np.ndarray):
            return self._visit_array(value)
        elif isinstance(value, FunctionType):
            return value.__closure__ or ()
        elif hasattr(type(value), "fingerprint") and value is not self.root:
            self._add_whole(value)
        elif not isinstance(value, _OF_THE_PROGRAM):
            self.own += sys.getsizeof(value)
            is_self_measuring = isinstance(type(value).__sizeof__, FunctionType)  # as a DataFrame is
            return () if is_self_measuring else gc.get_referents(value)
        return ()

    def _visit_array(self, array: np.ndarray) -> Iterable[object]:
        if array.base is None and array.dtype != object:
            self._add_buffer(id(array), array, sys.getsizeof(array))
            return ()
        if array.base is None and array.nbytes >= _WORTH_SHARING and array is not self.root:
            self._add_whole(array)  # thousands of graphs may each hold a slice of it
            return ()
        self.own += sys.getsizeof(array)
        if array.base is None:
            return array.ravel().tolist()
        if isinstance(array.base, np.ndarray):
            return (array.base,)
        identity, nbytes = _foreign_buffer(array)
        self._add_buffer(identity, array, nbytes)
        return ()

    def _add_buffer(self, identity: Hashable, value: object, nbytes: int) -> None:
        if nbytes < _WORTH_SHARING:
            self.own += nbytes
        else:
            self.parts.append(_parts.setdefault(identity, Size(nbytes, (), value)))

    def _add_whole(self, value: object) -> None:
        """A graph, a collection or an array of objects: walked through once, however many refer to it."""
        part, n_attributes = _parts.get(id(value)), len(getattr(value, "__dict__", ()))
        if part is None or part.n_attributes != n_attributes:
            walk = _Walk(value)
            part = _parts[id(value)] = Size(walk.own, tuple(walk.parts), value, n_attributes)
        self.parts.append(part)


def measure(*values: object) -> Size:
    walk = _Walk(values)
    return Size(walk.own, tuple(walk.parts))


class Ledger:
    """The total of some sizes."""

    def __init__(self) -> None:
        self.nbytes, self._users = 0, Counter[Size]()

    def add(self, size: Size) -> None:
        self._users[size] += 1
        if self._users[size] == 1:
            self.nbytes += size.own
            for part in size.parts:
                self.add(part)

    def remove(self, size: Size) -> None:
        self._users[size] -= 1
        if self._users[size] == 0:
            del self._users[size]
            self.nbytes -= size.own
            for part in size.parts:
                self.remove(part)


def total(size: Size) -> int:
    ledger = Ledger()
    ledger.add(size)
    return ledger.nbytes


def bytes_of(*values: object) -> int:
    return total(measure(*values))
