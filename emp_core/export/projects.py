"""A project as one file: the data as it was given, with its settings, formulas, runs and models."""

import json
import os
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import numpy as np

from emp_core import limits, progress
from emp_core.data.dataset import Dataset
from emp_core.errors import InputError
from emp_core.export import archive, runs
from emp_core.export.loadings import Loading
from emp_core.export.parts import Part, of_kind, plain
from emp_core.functions.registry import parse
from emp_core.learn.plain import Arrays, Settings, array, require

LONGEST_TITLE = 120
_MOST_PARTS = limits.GRAPHS + 10_000  # a file for each graph
_LATEST = 2**35  # seconds since 1970 that a date can still be made of


@dataclass(frozen=True)
class SavedRun:
    method: str  # classify, pairs or model
    title: str
    outcome: str
    given: Settings = field(repr=False)
    open: Callable[[], Any] = field(repr=False)  # gives an Evaluation, a PairRanking or a Model


class Project:
    """What the dashboard keeps of one upload. docs/projects.md describes it."""

    def __init__(self, parts: Iterable[Part]) -> None:
        self.parts = {part.key: part for part in parts}
        self._loaded: dict[str, Dataset] = {}

    def __repr__(self) -> str:
        return f"Project({self.title!r}, {len(self.runs)} runs)"

    def of_kind(self, kind: str) -> list[Part]:
        return of_kind(self.parts.values(), kind)

    @property
    def about(self) -> Part:
        return self.parts["about", ""]

    @property
    def title(self) -> str:
        return self.about.details["title"]

    @cached_property
    def reading(self) -> Part | None:
        """The one that was used last. A model that was opened on its own has none."""
        return next(reversed(self.of_kind("reading")), None)

    def note(self, name: str, default: Any) -> Any:
        """It is the default unless it has the default's type."""
        value = self.parts["note", name].details.get("value") if ("note", name) in self.parts else None
        return value if type(value) is type(default) else default

    @property
    def formulas(self) -> list[str]:
        return self.note("formulas", [])

    @property
    def settings(self) -> dict[str, str]:
        """The pair, the grid and the target that were last chosen, as a link holds them."""
        return self.note("settings", {})

    def loading(self, reading: str | None = None) -> Loading:
        part = self.reading if reading is None else self.parts["reading", reading]
        if part is None:
            raise InputError(f"{self.title} holds a model, and no data.")
        return Loading.of(part, self.parts, lambda file: file.content or b"")

    def _data(self, reading: str) -> Dataset:
        if reading not in self._loaded:
            self._loaded = {reading: self.loading(reading).load()}
        return self._loaded[reading]

    @cached_property
    def data(self) -> Dataset:
        """Read from the project's files, with its reading options and steps."""
        self.loading()
        assert self.reading is not None
        return self._data(self.reading.name)

    def _opened(self, run: Part) -> Any:
        return runs.opened(run, run.content or b"", lambda: self._data(run.details["reading"]))

    @property
    def runs(self) -> list[SavedRun]:
        """Oldest first, with the fitted models."""
        names = ("method", "title", "outcome", "given")
        return [
            SavedRun(*(run.details[name] for name in names), open=partial(self._opened, run))  # type: ignore[misc]
            for run in self.of_kind("run")
        ]

    def in_use(self) -> "Project":
        """Without the readings that were only tried, and the files that were since corrected."""
        used = {run.details["reading"] for run in self.of_kind("run")} | {self.reading and self.reading.name}
        files = {
            name for each in self.of_kind("reading") if each.name in used for name in each.details["files"]
        }
        kept = {"reading": used, "file": files}
        return Project(part for part in self.parts.values() if part.name in kept.get(part.kind, [part.name]))

    def to_bytes(self) -> bytes:
        parts = list(self.in_use().parts.values())
        listed = [[part.kind, part.name, part.saved, part.details] for part in parts]
        contents = {str(at): np.frombuffer(part.content or b"", np.uint8) for at, part in enumerate(parts)}
        return archive.pack("project", {"parts": listed}, contents)

    def save(self, path: str | os.PathLike[str]) -> None:
        archive.write_file(path, self.to_bytes())

    def checked(self) -> "Project":
        """Read the data and open every run, as an upload is read. What a run claims is worked out anew."""
        parts, saved = (
            dict(self.parts),
            sorted(self.of_kind("run"), key=lambda run: str(run.details["reading"])),
        )
        with archive.distrusting(f"The project “{self.title}”"):
            for done, run in enumerate(saved):
                with progress.stage(done / (len(saved) + 1), (done + 1) / (len(saved) + 1)):
                    found = runs.found_in(run.details["method"], self._opened(run))
                parts[run.key] = run._replace(details=run.details | found)
            if self.reading is not None:
                with progress.stage(len(saved) / (len(saved) + 1), 1.0):
                    require(len(self.data), "It has no graphs.")
        return Project(parts.values())


def _is_link(value: Any) -> bool:
    return isinstance(value, dict) and all(isinstance(each, str) for each in value.values())


def _part(listed: list[Any], content: np.ndarray) -> Part:
    kind, name, saved, details = listed
    is_named = isinstance(kind, str) and re.fullmatch(r"[\w -]{0,60}", name)
    require(is_named and isinstance(details, dict) and 0 <= saved < _LATEST, "A part is unusable.")
    require(
        kind not in ("reading", "run") or re.fullmatch("[0-9a-f]{16}", name), "A part's name is unusable."
    )
    if kind in ("about", "run"):
        details = details | {"title": "".join(details["title"])[:LONGEST_TITLE]}
    require(kind != "file" or isinstance(details["name"], str), "A file has no name.")
    json.dumps(details, ensure_ascii=False).encode()  # raises on text that no page could show
    if kind == "run":
        are_plain = all(isinstance(details[each], str) for each in ("method", "outcome"))
        require(
            are_plain and isinstance(details["given"], dict) and _is_link(details["link"]),
            "A run is unusable.",
        )

    return Part(kind, name, plain(details), content.tobytes(), float(saved))


def _project(settings: Settings, arrays: Arrays) -> Project:
    require(len(settings["parts"]) <= _MOST_PARTS, "It has too many parts.")
    project = Project(
        _part(listed, array(arrays, str(at), "u", (None,))) for at, listed in enumerate(settings["parts"])
    )
    require(project.title and (project.reading or project.runs), "It holds nothing.")
    readings = [reading.name for reading in project.of_kind("reading")]
    for name in readings:
        project.loading(name)
    for run in project.of_kind("run"):
        stands_alone = (run.details["method"], run.details["reading"]) == ("model", None)
        require(stands_alone or run.details["reading"] in readings, "A run has no data.")
    for formula in project.formulas:
        parse(formula)
    require(_is_link(project.settings), "Its settings are unusable.")
    return project.in_use()


def load_project(source: Any) -> Project:
    """Open a project file: a path, an open file or bytes. It may come from anyone: nothing in it is run."""
    return archive.unpack(source, "project", _project)
