"""One visitor's work: their projects on disk, and in memory whatever could not, or may not, be saved."""

from __future__ import annotations

import os
import secrets
import threading
import time
from collections import Counter
from collections.abc import Iterable

from emp_core.export.parts import Part, as_json
from emp_core.export.policy import SHARES, Policy, size_text
from emp_core.export.projects import Project
from emp_core.export.store import Shelf, StoreError, shelves

_SETTLED = 2.0  # seconds after which a file's time stamp tells every change, on any file system


def _stamp(file: os.stat_result) -> tuple[int, ...]:
    """Another server's change may fall in the same clock tick, so a fresh file's stamp keeps moving."""
    return file.st_mtime_ns, file.st_size, int(4 * min(time.time() - file.st_mtime, _SETTLED))


def _in_order(*layers: Iterable[Part]) -> dict[tuple[str, str], Part]:
    """A part that replaces another comes last, as on the disk."""
    parts: dict[tuple[str, str], Part] = {}
    for part in (part for layer in layers for part in layer):
        parts.pop(part.key, None)
        parts[part.key] = part
    return parts


class Work:
    """With no shelf, nothing goes to the disk. Any thread may call it."""

    def __init__(self, policy: Policy, shelf: Shelf | None = None) -> None:
        self.policy, self.shelf = policy, shelf
        self.unsaved: dict[str, tuple[Part, ...]] = {}  # by project
        self.problems: dict[str, str] = {}  # why they are unsaved
        self.unreadable: dict[str, str] = {}  # files that cannot be opened, with the reason
        self._listed: dict[str, tuple[object, Project]] = {}
        self._changes = Counter[str]()
        self._writing = threading.RLock()

    def projects(self) -> dict[str, Project]:
        """By id, the one whose data is newest last. Contents that are on the disk stay there."""
        unsaved = dict(self.unsaved)  # first, so that a part that is just being saved is in one of the two
        changes = dict(self._changes)
        files, listed, unreadable = self.shelf.files() if self.shelf else {}, {}, {}
        for name in files.keys() | unsaved.keys():
            file, waiting = files.get(name), unsaved.get(name, ())
            state = (file and _stamp(file), changes.get(name), waiting)
            if (known := self._listed.get(name)) and known[0] == state:
                listed[name] = known
                continue
            try:
                saved = self.shelf.parts(name) if self.shelf and file else []
            except StoreError as error:
                saved, unreadable[name] = [], str(error)
            if ("about", "") in (parts := _in_order(saved, waiting)):
                listed[name] = (state, Project(parts.values()))
        self._listed, self.unreadable = listed, unreadable
        found = [(name, project) for name, (_, project) in listed.items()]
        return dict(sorted(found, key=lambda each: (each[1].reading or each[1].about).saved))

    def content(self, name: str, part: Part) -> bytes:
        return self.shelf.content(name, part) if self.shelf and part.content is None else part.content or b""

    def whole(self, name: str) -> Project:
        """With the contents of all that is in use."""
        if (project := self.projects().get(name)) is None:
            raise StoreError(self.unreadable.get(name, "It has been deleted."))
        parts = project.in_use().parts.values()
        return Project(
            each._replace(content=self.content(name, each) if each.nbytes else b"") for each in parts
        )

    def nbytes(self, name: str) -> int:
        file = self.shelf.files().get(name) if self.shelf else None
        return (file.st_size if file else 0) + sum(part.nbytes for part in self.unsaved.get(name, ()))

    @property
    def unsaved_bytes(self) -> int:
        return sum(part.nbytes for parts in list(self.unsaved.values()) for part in parts)

    def put(self, name: str, parts: Iterable[Part], title: str | None = None) -> None:
        """Add parts to a project. Only with a title is a missing one made. A failure is in `problems`."""
        with self._writing:
            project, now = self.projects().get(name), time.time()
            if project is None and title is None and name not in self.unreadable:
                return
            new = [part._replace(saved=part.saved or now) for part in parts]
            if project is not None:
                new = [part for part in new if part.kind != "file" or part.key not in project.parts]
            elif title is not None:
                new.insert(0, Part("about", "", {"title": title, "days": self.policy.days}, saved=now))
            self.unsaved[name] = tuple(_in_order(self.unsaved.get(name, ()), new).values())
            self._save(name)

    def adopt(self, project: Project) -> str:
        """Make a copy of a project one's own, as the newest. It gets a new id, which is returned."""
        name, parts = secrets.token_hex(8), [part for part in project.parts.values() if part.kind != "about"]
        if project.reading:
            parts.append(project.reading._replace(saved=0.0))
        self.put(name, parts, project.title)
        self.amend(name, project.about.key, renamed=True)
        return name

    def amend(self, name: str, key: tuple[str, str], **details: object) -> None:
        """Change some details of a part, such as its title."""
        with self._writing:
            project = self.projects().get(name)
            if project and (part := project.parts.get(key)):
                self.put(
                    name, [part._replace(details=part.details | details, content=self.content(name, part))]
                )

    def remove(self, name: str, key: tuple[str, str]) -> None:
        with self._writing:
            if self.shelf and name in self.shelf.files():
                self.shelf.change(name, remove=[key])
                self._changes[name] += 1
            self.unsaved[name] = tuple(part for part in self.unsaved.get(name, ()) if part.key != key)
            self.save_again()

    def delete(self, name: str) -> None:
        with self._writing:
            if self.shelf:
                self.shelf.delete(name)
            self.unsaved[name] = ()
            self.save_again()

    def save_again(self) -> None:
        with self._writing:
            for name in list(self.unsaved):
                self._save(name)

    def _save(self, name: str) -> None:
        parts = self.unsaved[name]
        if parts and self.shelf is None:
            return
        try:
            if parts and self.shelf:
                self._check_room(self.shelf, parts)
                if any(part.kind == "about" for part in parts):
                    self.shelf.create(name)
                self.shelf.change(name, parts)
                self._changes[name] += 1
        except StoreError as error:
            self.problems[name] = str(error)
        else:
            del self.unsaved[name]
            self.problems.pop(name, None)

    def _check_room(self, shelf: Shelf, parts: tuple[Part, ...]) -> None:
        needed, quota = sum(part.nbytes + len(as_json(part.details)) for part in parts), self.policy.quota
        if (used := shelf.nbytes) + needed > quota:
            raise StoreError(
                f"It needs {size_text(needed)}, and you use {size_text(used)} of your {size_text(quota)}."
            )
        adds_content = any(part.nbytes for part in parts)
        if (
            adds_content
            and sum(each.nbytes for each in shelves(self.policy.folder)) + needed > SHARES * quota
        ):
            raise StoreError(f"All visitors together have filled the server's {size_text(SHARES * quota)}.")
