"""The file of a model, a fitted grid or a project: a zip of settings as JSON, and arrays as raw numbers.

docs/experiments.md gives the layout. Nothing in it is ever run, and no size in it is trusted.
"""

import io
import json
import math
import os
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from emp_core import limits
from emp_core.errors import InputError
from emp_core.files import replacing
from emp_core.learn.plain import Arrays, Settings, require

Result = TypeVar("Result")

FORMAT, VERSION = "emp-explorer", 1
KINDS = {"model": "a model", "grid": "a fitted grid", "project": "a project", "run": "a finished run"}
_HEADER, _ARRAYS = "header.json", "arrays.bin"
_TYPES = ("<f8", "<f4", "<f2", "<i8", "<i4", "<i2", "|i1", "<u4", "<u2", "|u1")
_HEADER_BYTES = 2**25
_GROWTH = 100  # how much larger than the file its contents may be, beyond `_HEADER_BYTES`
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError),  # the zip; or JSON that nests too deep
    *(LookupError, TypeError, ValueError, AttributeError, OverflowError),  # settings of the wrong form
)


class _Blamed(InputError):
    """It names the damaged file already."""


def _most_unpacked(packed: int) -> int:
    return min(_HEADER_BYTES + _GROWTH * packed, limits.UNPACKED_BYTES)


def _zipped(members: dict[str, bytes], compression: int) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, compression, compresslevel=3)
    return file.getvalue()


def pack(kind: str, settings: Settings, arrays: Arrays) -> bytes:
    """The same contents always give the same bytes."""
    arrays = {name: each.astype(each.dtype.newbyteorder("<"), copy=False) for name, each in arrays.items()}
    layout = [[name, each.dtype.str, each.shape] for name, each in arrays.items()]
    header = {"format": FORMAT, "version": VERSION, "kind": kind, "settings": settings, "arrays": layout}
    members = {
        _HEADER: json.dumps(header, allow_nan=False, default=np.generic.item).encode(),
        _ARRAYS: b"".join(each.tobytes() for each in arrays.values()),
    }
    size, advice = len(members[_ARRAYS]), "Use fewer trees or fewer graphs."
    limits.check_limit("megabytes in a saved file", size / 2**20, limits.UNPACKED_BYTES / 2**20, advice)
    packed = _zipped(members, zipfile.ZIP_DEFLATED)
    return packed if size <= _most_unpacked(len(packed)) else _zipped(members, zipfile.ZIP_STORED)


def write_file(path: str | os.PathLike[str], content: bytes) -> None:
    with replacing(Path(path).expanduser()) as file:
        file.write(content)


def _member(archive: zipfile.ZipFile, name: str, most: int) -> bytes:
    entry = archive.getinfo(name)
    require(entry.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED), "Its compression is unknown.")
    require(entry.file_size <= most, "It would unpack to far more than such a file holds.")
    with archive.open(entry) as member:
        return member.read(entry.file_size + 1)


def _arrays(layout: Any, content: bytes) -> Arrays:
    arrays, start = {}, 0
    for name, kind, shape in layout:
        is_shape = len(shape) <= 8 and all(type(each) is int and 0 <= each < 2**31 for each in shape)
        require(isinstance(name, str) and kind in _TYPES and is_shape, "An array's type or shape is unknown.")
        arrays[name] = np.frombuffer(content, kind, math.prod(shape), start).reshape(shape).copy()
        start += arrays[name].nbytes
    require(start == len(content), "Its arrays do not have the stated sizes.")
    return arrays


def _named_content(source: Any) -> tuple[str, bytes]:
    if isinstance(source, bytes):
        return "This file", source
    if isinstance(source, tuple) and len(source) == 2 and isinstance(source[1], bytes):
        return str(source[0]), source[1]
    if isinstance(source, io.BufferedIOBase | io.RawIOBase):
        return str(getattr(source, "name", "This file")), source.read(limits.UNPACKED_BYTES + 1) or b""
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"Expected a path, an open binary file or bytes, not {type(source).__name__}.")
    path = Path(source).expanduser()
    try:
        require(not path.exists() or path.is_file(), f"{source} is not a file.")
        require(path.stat().st_size <= limits.UNPACKED_BYTES, f"{source} is larger than any saved file.")
        return str(source), path.read_bytes()
    except OSError as error:
        raise InputError(f"{source}: {error.strerror}.") from None


def _header(name: str, content: bytes, *kinds: str) -> dict[str, Any]:
    wanted = " or ".join(KINDS[kind] for kind in kinds)
    foreign = InputError(f"{name} is not {wanted} saved by EMP Explorer.")
    if not content.startswith(b"PK"):
        raise foreign
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            is_ours = _HEADER in archive.namelist()
            header = json.loads(_member(archive, _HEADER, _HEADER_BYTES)) if is_ours else None
    except _DAMAGE:
        raise InputError(f"{name} is damaged or cut off. Copy it again, or save it anew.") from None
    if not isinstance(header, dict) or header.get("format") != FORMAT:
        raise foreign
    version = header.get("version")
    require(type(version) is int and version > 0, f"{name} is damaged: it states no format version.")
    if header["version"] > VERSION:
        raise InputError(
            f"{name} comes from a newer EMP Explorer: its format is version {version}, and this release "
            f"reads up to version {VERSION}. Upgrade emp-explorer."
        )
    if header.get("kind") not in kinds:
        holds = KINDS.get(str(header.get("kind")), "something else")
        raise InputError(f"{name} holds {holds}, and not {wanted}.")
    return header


def kind_of(source: Any, *kinds: str) -> str:
    """Which of these kinds a file is."""
    return _header(*_named_content(source), *kinds)["kind"]


def unpack(source: Any, kind: str, build: Callable[[Settings, Arrays], Result]) -> Result:
    """`build(settings, arrays)` from a path, an open file, bytes or a `(name, bytes)` pair."""
    name, content = _named_content(source)
    header = _header(name, content, kind)
    with distrusting(name):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            arrays = _arrays(header["arrays"], _member(archive, _ARRAYS, _most_unpacked(len(content))))
        return build(header["settings"], arrays)


@contextmanager
def distrusting(name: str) -> Iterator[None]:
    """Around the use of what a file holds: settings of the wrong form become a message that names it."""
    try:
        yield
    except _Blamed:
        raise
    except InputError as error:
        raise _Blamed(f"{name} is damaged, or needs something that is missing here. {error}") from None
    except _DAMAGE:
        raise _Blamed(f"{name} is damaged. Copy it again, or save it anew.") from None
