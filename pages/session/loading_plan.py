"""What makes a visitor's data: files or a sample, how they are read, and how the graphs are prepared."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from emp_core.data import choosing
from emp_core.data.dataset import Dataset
from emp_core.data.loading import attempt, prepare
from emp_core.data.readers.reading import Reading
from emp_core.errors import InputError
from emp_core.export.loadings import Loading, PerFile, sample_data

SIDE_KINDS = ("nodes", "labels")


@dataclass(frozen=True, eq=False)
class LoadingPlan(Loading):
    family: str = ""  # its project's id, the same for all the ways in which one upload was loaded
    follows: str | None = None  # the key of the data that was shown when the files came
    token: str = ""  # of one run
    absorbs: str | None = None  # the project of a table that is now among the files

    # What a run finds. The data as read is kept, so that other steps need no new reading.
    as_read: Dataset | None = None
    records: int | None = None  # in the reading whose positions `groups` and `only` name
    readings: tuple[Reading, ...] = ()
    unread: tuple[str, ...] = ()  # the files with graphs that come after the one that failed
    error: InputError | None = None

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(name for name, _ in self.files)

    @property
    def nbytes(self) -> int:
        """Beyond the data that it gives."""
        size = sum(len(content) for _, content in self.files)
        if self.as_read is not None and self.steps.keys() - {"points"}:
            size += 64 * int(self.as_read.sizes.sum())
        return size

    @property
    def options(self) -> dict[str, Any]:
        """The arguments of `load` that give the same data."""
        if len(self.readings) == 1:
            return self.per_file.get(self.readings[0].file, {}) | self.steps
        return ({"per_file": self.per_file} if self.per_file else {}) | self.steps

    def run(self) -> tuple[LoadingPlan, Dataset | None]:
        """The plan with what was found, and the data unless there is an error."""
        if self.as_read is not None:
            try:
                return self, prepare(self.as_read, **self.steps)
            except InputError as error:
                return replace(self, error=InputError(str(error))), None
        if self.sample_key:
            return replace(self, as_read=sample_data(self.sample_key)).run()
        found = attempt(*self.files, per_file=self.per_file or None)
        read = replace(
            self, as_read=found.data, readings=tuple(found.readings), unread=found.unread, error=found.error
        )
        if found.data is None:
            return read, None
        # Steps that suited an earlier reading may not suit this one.
        records = len(found.data) + len(found.data.left_out)
        misplaced = () if self.records in (None, records) else choosing.STEPS
        steps = {name: step for name, step in self.steps.items() if name not in misplaced}
        others = {name: step for name, step in steps.items() if name != "points"}
        points = {name: step for name, step in steps.items() if name == "points"}
        runs = (replace(read, steps=tried, records=records).run() for tried in (steps, others, points, {}))
        return next(run for run in runs if run[1] is not None)

    def with_options(self, files: list[str], **options: Any) -> PerFile:
        """`per_file`, with these options for these files. `None` leaves an option to the reader again."""
        changed = {file: self.per_file.get(file, {}) | options for file in files}
        return self.per_file | {
            file: {name: value for name, value in given.items() if value is not None}
            for file, given in changed.items()
        }

    def files_in_question(self, file: str) -> list[str]:
        """A file that raised a question, and those not yet read that would raise the same."""
        by_file = {reading.file: reading for reading in self.readings}
        if file not in by_file or len(by_file) + len(self.unread) <= 2:
            return [file]
        columns = list(by_file[file].roles)
        held = [
            name for name, other in by_file.items() if other.kind is None and list(other.roles) == columns
        ]
        return [file, *(name for name in [*held, *self.unread] if Path(name).suffix == Path(file).suffix)]

    def superseded_by(self, table: LoadingPlan) -> list[str]:
        """The files of which a new node or labels table is a correction: by their name or their columns."""
        columns = set(table.readings[0].roles)
        return [
            reading.file
            for reading in self.readings
            if reading.kind in SIDE_KINDS
            and reading.file in self.names
            and (reading.file in table.names or columns & _own_columns(reading))
        ]

    def joined(self, table: LoadingPlan) -> LoadingPlan:
        """With a node or labels table added, in the place of any that it corrects."""
        old = self.superseded_by(table)
        files = tuple(file for file in self.files if file[0] not in old) + table.files
        per_file = {name: options for name, options in self.per_file.items() if name not in old}
        return replace(
            self, files=files, per_file=per_file | table.per_file, as_read=None, absorbs=table.family
        )


def _own_columns(reading: Reading) -> set[str]:
    return {column for column, role in reading.roles.items() if role not in ("id", "graph", "ignore")}
