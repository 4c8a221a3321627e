"""From paths, folders, uploads and archives to plain files in memory. Nothing is written to disk."""

import bz2
import gzip
import lzma
import os
import re
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

from emp_core import limits
from emp_core.data.readers.input_file import InputFile
from emp_core.data.readers.reading import may_be_damaged
from emp_core.data.readers.size_checks import check_file_size
from emp_core.data.type_names import type_name
from emp_core.errors import InputError
from emp_core.progress import PulsedBytes, pulse, pulsed

COMPRESSIONS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    rb"BZh[1-9]1AY": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
ZIPPED_FORMATS = (".npz", ".pt", ".pth", ".docx", ".ods", ".xlsb", ".numbers", ".cys", ".gephi")
DEEPEST_ARCHIVE = 3
SYSTEM_FILE = re.compile(r"(^|/)(\.[^./]|__MACOSX/|~\$|thumbs\.db$|desktop\.ini$)|~$", re.IGNORECASE)
DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError)


class Unpacker:
    """Finds the files of one `load`, and keeps their total size within the limits."""

    def __init__(self) -> None:
        self.bytes = 0
        self.files = 0

    def open(self, given: Any) -> Iterator[InputFile]:
        if isinstance(given, str | os.PathLike):
            yield from self._open_path(Path(given).expanduser())
            return
        name, content = _named_bytes(given)
        self._reserve(name, len(content))
        yield from self._unpack(InputFile(name, PurePosixPath(name), content), 0)

    def _open_path(self, path: Path) -> Iterator[InputFile]:
        try:
            is_folder = path.is_dir()
            found = _files_under(path) if is_folder else {path.name: path}
            for name, file in found.items():
                self._reserve(name, file.stat().st_size)
            for name, file in found.items():
                with file.open("rb") as stream:  # a pipe or a device reports no size
                    content = stream.read(file.stat().st_size if file.is_file() else limits.FILE_BYTES + 1)
                check_file_size(name, len(content))
                yield from self._unpack(InputFile(name, PurePosixPath(name), content, is_folder), 0)
        except OSError as error:
            raise InputError(f"{error.filename or path}: {error.strerror}.") from None

    def _reserve(self, name: str, size: int) -> None:
        self.bytes += size
        self.files += 1
        check_file_size(name, size)
        advice = f"{name} goes past it. Use a sample of the data."
        limits.check_limit(
            "megabytes when unpacked", self.bytes / 2**20, limits.UNPACKED_BYTES / 2**20, advice
        )
        limits.check_limit("files", self.files, limits.GRAPHS, advice)

    def _unpack(self, source: InputFile, depth: int) -> Iterator[InputFile]:
        pulse()
        with may_be_damaged(f"{source.name}: the archive", *DAMAGE, NotImplementedError):
            inner = self._members(source)
        if inner is None:
            yield source
        elif depth == DEEPEST_ARCHIVE:
            raise InputError(f"{source.name}: archives are nested too deeply. Unpack it first.")
        else:
            for member in inner:
                yield from self._unpack(member, depth + 1)

    def _members(self, source: InputFile) -> list[InputFile] | None:
        """The files inside an archive, or `None` if it is a plain file."""
        for magic, opener in COMPRESSIONS.items():
            if re.match(magic, source.content):
                return [self._decompress(source, opener)]
        if source.content[257:262] == b"ustar":
            return self._untar(source)
        is_zip = source.content.startswith((b"PK\x03\x04", b"PK\x05\x06")) or source.suffix == ".zip"
        return self._unzip(source) if is_zip and source.suffix not in ZIPPED_FORMATS else None

    def _decompress(self, source: InputFile, opener: Callable[..., Any]) -> InputFile:
        with opener(PulsedBytes(source.content)) as stream:
            content = stream.read(limits.FILE_BYTES + 1)
        self._reserve(source.name, len(content))
        path = source.path.with_suffix("") if source.suffix in (".gz", ".bz2", ".xz") else source.path
        return replace(source, path=path, content=content)

    def _untar(self, source: InputFile) -> list[InputFile]:
        with tarfile.open(fileobj=PulsedBytes(source.content), mode="r:") as archive:
            entries = [e for e in archive if e.isfile() and self._admit(source, e.name, e.size)]
            # tarfile takes a damaged or missing header for the end, which is really a block of zeros.
            if not source.content.startswith(bytes(tarfile.BLOCKSIZE), archive.offset):
                raise tarfile.ReadError("its end is missing")
            streams = [(entry.name, archive.extractfile(entry)) for entry in entries]
            return _bundle(source, [(name, stream.read()) for name, stream in streams if stream])

    def _unzip(self, source: InputFile) -> list[InputFile]:
        with zipfile.ZipFile(PulsedBytes(source.content)) as archive:
            entries = [e for e in pulsed(archive.infolist()) if self._admit(source, e.filename, e.file_size)]
            for entry in entries:
                if entry.flag_bits & 1:
                    raise InputError(f"{source.name}: the zip has a password. Unpack it first.")
                # zipfile bounds its output for these two methods only.
                if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise InputError(f"{source.name}: the zip's compression is unusual. Unpack it first.")
            if "xl/workbook.xml" in archive.namelist():
                from emp_core.data.readers.workbooks import sheets

                return sheets(source)
            return _bundle(source, [(_entry_name(e), archive.open(e).read(e.file_size + 1)) for e in entries])

    def _admit(self, archive: InputFile, name: str, size: int) -> bool:
        name = name.replace("\\", "/")
        if name.startswith("/") or ".." in name.split("/") or re.match(r"[A-Za-z]:/", name):
            raise InputError(f"{archive.name}: the path {name!r} points outside the archive. Pack it again.")
        if name.endswith("/") or not PurePosixPath(name).name or SYSTEM_FILE.search(name):
            return False
        self._reserve(f"{archive.name}/{name}", size)
        return True


def _natural_order(name: str) -> list[Any]:
    """A sort key that puts g2 before g10."""
    parts = re.split(r"([0-9]{1,18})", name.lower())
    return [int(part) if i % 2 else part for i, part in enumerate(parts)]


def _entry_name(entry: zipfile.ZipInfo) -> str:
    """macOS writes names in UTF-8 without saying so, and zipfile then takes them for code page 437."""
    try:
        return unicodedata.normalize("NFC", entry.filename.encode("cp437").decode())
    except UnicodeError:
        return entry.filename


def _bundle(archive: InputFile, members: list[tuple[str, bytes]]) -> list[InputFile]:
    paths = [(PurePosixPath(name.replace("\\", "/")), content) for name, content in members]
    paths.sort(key=lambda member: _natural_order(str(member[0])))
    return [
        InputFile(f"{archive.name}/{path}", archive.path.parent / path, data, True) for path, data in paths
    ]


def _files_under(folder: Path) -> dict[str, Path]:
    found = {}
    for file in pulsed(folder.rglob("*")):
        name = file.relative_to(folder).as_posix()
        if not SYSTEM_FILE.search(name) and file.is_file():
            found[name] = file
            limits.check_limit("files", len(found), limits.GRAPHS, f"Choose a smaller folder than {folder}.")
    return {name: found[name] for name in sorted(found, key=_natural_order)}


def _named_bytes(given: Any) -> tuple[str, bytes]:
    if isinstance(given, tuple) and len(given) == 2:
        name, content = given
    else:
        name, content = os.path.basename(str(getattr(given, "name", "data"))), given
    if hasattr(content, "getvalue"):
        content = content.getvalue()
    elif hasattr(content, "read"):
        content = content.read(limits.FILE_BYTES + 1)
    if not isinstance(content, str | bytes | bytearray):
        raise InputError(
            f"Expected a path, a file or a (name, bytes) pair, not {type_name(given)}. "
            "For Python objects, use Dataset.from_networkx, from_matrices, from_points or from_smiles."
        )
    name = str(name) if PurePosixPath(str(name)).name else "data"
    return name, content.encode() if isinstance(content, str) else bytes(content)
