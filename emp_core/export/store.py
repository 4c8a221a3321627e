"""Projects on disk: a folder for each visitor, and in it an SQLite file for each project.

SQLite makes each change whole or not at all, also between servers. With a file to each project, damage stays
in one, and one can be deleted from a disk that is too full for any change.
"""

import errno
import hashlib
import json
import os
import secrets
import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from emp_core.errors import InputError
from emp_core.export.parts import Part, as_json

VERSION = 1
DAY = 86_400
_OWNER = "0" * 32  # the shelf of all browsers that came with the link of `emp serve`
_SUFFIX = ".sqlite3"
_PATIENCE = 30  # seconds of waiting for another writer
_TABLE = """CREATE TABLE parts (
    kind TEXT NOT NULL, name TEXT NOT NULL, saved REAL NOT NULL, details TEXT NOT NULL, content BLOB NOT NULL,
    UNIQUE (kind, name))"""


class StoreError(InputError):
    """Why something could not be saved or read."""


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        is_full = error.errno in (errno.ENOSPC, errno.EDQUOT)
        raise StoreError("The disk is full." if is_full else f"The disk says: {error.strerror}.") from None
    except (sqlite3.Error, json.JSONDecodeError) as error:
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
        reasons = {
            sqlite3.SQLITE_FULL: "The disk is full.",
            sqlite3.SQLITE_IOERR: "The disk is full, or it failed.",
            sqlite3.SQLITE_BUSY: "Another program is holding the project's file.",
            sqlite3.SQLITE_CORRUPT: "The project's file is damaged.",
            sqlite3.SQLITE_NOTADB: "The project's file is damaged.",
        }
        raise StoreError(reasons.get(code, f"The project's file cannot be used: {error}.")) from None


class Shelf:
    """One visitor's projects, by id."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @classmethod
    def of(cls, store: Path, token: str) -> "Shelf":
        """The token itself is never written down, so a copy of the store opens no visitor's work."""
        name = hashlib.sha256(token.encode()).hexdigest()[:32]
        return cls(store / (_OWNER if os.path.exists(store / _OWNER / f"{name}.browser") else name))

    @classmethod
    def of_owner(cls, store: Path) -> "Shelf":
        return cls(store / _OWNER)

    def join_owner(self) -> None:
        """From now on this shelf's token leads to the owner's, and its projects move there."""
        owner = Shelf.of_owner(self.folder.parent)
        if owner.folder == self.folder:
            return
        with _explained():
            owner._make_folder()
            for project in self.files():
                # Work on a sample has the same id on both. The second becomes a copy of the sample.
                name = secrets.token_hex(8) if project in owner.files() else project
                with suppress(StoreError):
                    self.parts(project)  # undoes an unfinished write, whose journal would stay behind
                self.path(project).rename(owner.path(name))
            (owner.folder / f"{self.folder.name}.browser").touch(0o600)

    def path(self, project: str) -> Path:
        return self.folder / f"{project}{_SUFFIX}"

    def files(self) -> dict[str, os.stat_result]:
        found = {}
        with suppress(OSError), os.scandir(self.folder) as entries:
            for entry in entries:
                if entry.name.endswith(_SUFFIX):
                    with suppress(FileNotFoundError):  # another server has just deleted it
                        found[entry.name.removesuffix(_SUFFIX)] = entry.stat()
        return found

    @property
    def nbytes(self) -> int:
        return sum(each.st_size for each in self.files().values())

    @contextmanager
    def _opened(self, project: str) -> Iterator[sqlite3.Connection]:
        """It never makes the file, so that a late result cannot bring a deleted project back."""
        address = f"{self.path(project).absolute().as_uri()}?mode=rw"
        with (
            _explained(),
            closing(sqlite3.connect(address, timeout=_PATIENCE, isolation_level=None, uri=True)) as database,
        ):
            if _version(database) > VERSION:
                raise StoreError("A newer EMP Explorer saved this project. Upgrade emp-explorer to open it.")
            yield database

    def parts(self, project: str) -> list[Part]:
        """Without their contents. There are none if the first write never ended."""
        query = "SELECT kind, name, details, saved, length(content) FROM parts ORDER BY rowid"
        with self._opened(project) as database:
            rows = database.execute(query) if _version(database) else ()
            return [Part(kind, name, json.loads(text), None, at, size) for kind, name, text, at, size in rows]

    def content(self, project: str, part: Part) -> bytes:
        with self._opened(project) as database:
            row = database.execute(
                "SELECT content FROM parts WHERE kind = ? AND name = ?", part.key
            ).fetchone()
        if row is None:
            raise StoreError("It has been deleted.")
        return row[0]

    def _make_folder(self) -> None:
        self.folder.parent.mkdir(0o700, parents=True, exist_ok=True)
        self.folder.mkdir(0o700, exist_ok=True)
        (self.folder / "visited").touch(0o600)

    def create(self, project: str) -> None:
        """An empty file that only this user can reach. SQLite gives its journal the same permissions."""
        with _explained():
            self._make_folder()
            with suppress(FileExistsError):
                self.path(project).touch(0o600, exist_ok=False)

    def change(self, project: str, put: Iterable[Part] = (), remove: Iterable[tuple[str, str]] = ()) -> None:
        """All of it, or on any failure nothing. What is removed or replaced is overwritten with zeros."""
        with self._opened(project) as database:
            database.executescript("PRAGMA secure_delete = ON; PRAGMA synchronous = EXTRA")
            if not _version(database):
                database.execute("PRAGMA auto_vacuum = FULL")
            database.execute("BEGIN IMMEDIATE")
            if not _version(database):
                database.execute(_TABLE)
                database.execute(f"PRAGMA user_version = {VERSION}")
            database.executemany("DELETE FROM parts WHERE kind = ? AND name = ?", remove)
            rows = ((*part.key, part.saved, as_json(part.details), part.content) for part in put)
            database.executemany("INSERT OR REPLACE INTO parts VALUES (?, ?, ?, ?, ?)", rows)
            database.execute("COMMIT")

    def delete(self, project: str) -> None:
        path = self.path(project)
        with _explained():
            path.unlink(missing_ok=True)
            path.with_name(f"{path.name}-journal").unlink(missing_ok=True)

    def note_visit(self) -> None:
        with suppress(OSError):  # a visitor who has saved nothing leaves no trace
            os.utime(self.folder / "visited")

    def expire(self) -> None:
        """Delete each project whose own `days` have passed since the last visit, whoever set them."""
        try:
            idle = (time.time() - (self.folder / "visited").stat().st_mtime) / DAY
        except OSError:
            return
        if idle < 1:
            return
        for project in self.files():
            with suppress(StoreError):
                about = [part.details for part in self.parts(project) if part.kind == "about"]
                if not about or idle > (about[0].get("days") or idle):
                    self.delete(project)
        if not self.files():
            with suppress(OSError):
                (self.folder / "visited").unlink()
                self.folder.rmdir()


def _version(database: sqlite3.Connection) -> int:
    return database.execute("PRAGMA user_version").fetchone()[0]


def shelves(store: Path) -> list[Shelf]:
    return [Shelf(folder) for folder in sorted(store.glob("[0-9a-f]" * 32))]
