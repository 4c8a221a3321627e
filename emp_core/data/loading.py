"""`load`: from files, folders and uploads to a Dataset."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from emp_core.data.dataset import Dataset
from emp_core.data.graph import is_numeric
from emp_core.data.readers import registry
from emp_core.data.readers.collection import Collection
from emp_core.data.readers.formats import tu
from emp_core.data.readers.input_file import InputFile
from emp_core.data.readers.options import Options
from emp_core.data.readers.reading import Reading, blaming, quote, some
from emp_core.data.readers.tables.opening import open_table
from emp_core.data.readers.tables.side_tables import SideTables
from emp_core.data.readers.unpacking import Unpacker
from emp_core.errors import InputError
from emp_core.progress import report

PAPERWORK = re.compile(r"(read_?me|licen[cs]e|citation|changelog|requirements)\b", re.IGNORECASE)
REMARKS = re.compile(r"(about|description|info|notes?)\.(txt|tsv)", re.IGNORECASE)


@dataclass(frozen=True)
class Attempt:
    """The data or the error, and how far each file was read."""

    data: Dataset | None
    error: InputError | None
    readings: list[Reading]


def load(
    *sources: Any,
    kind: str | None = None,
    roles: Mapping[str | int, str] | None = None,
    header: bool | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    points: Sequence[str] | None = None,
    per_file: Mapping[str, Mapping[str, Any]] | None = None,
) -> Dataset:
    """Read graphs, molecules, point clouds, images or complexes. docs/formats.md shows each format.

    A source is the path of a file or a folder, an open file, or a `(name, bytes)` pair. What is left
    at `None` is worked out from the file, and `Dataset.notes` says what was assumed.

    kind: what a table or an array holds: edges, matrix, points, smiles, image, nodes or labels.
    roles: a role for some columns, by name or by number from 1, such as `{"who": "source"}`.
    header: whether a table's first row names its columns.
    decimal: a table's decimal mark, "." or ",".
    encoding: the encoding of text, such as "cp1250".
    points: the node attributes that are the coordinates for codensity, rips and alpha.
    per_file: any of the first five for single files, such as `{"people.csv": {"kind": "nodes"}}`.
    """
    options = Options(kind, roles or {}, header, decimal, encoding)
    return _Loader(options, per_file or {}).load(sources, points)


def attempt(
    *sources: Any,
    points: Sequence[str] | None = None,
    per_file: Mapping[str, Mapping[str, Any]] | None = None,
    **options: Any,
) -> Attempt:
    """`load`, with a record of how each file was read, and with the error returned and not raised."""
    loader = None
    try:
        loader = _Loader(_override(Options(), options), per_file or {})
        return Attempt(loader.load(sources, points), None, loader.readings)
    except InputError as error:
        return Attempt(None, error, loader.readings if loader else [])


class _Loader:
    def __init__(self, options: Options, per_file: Mapping[str, Mapping[str, Any]]) -> None:
        self.options = options
        self.per_file = {name: _override(options, given) for name, given in per_file.items()}
        self.readings: list[Reading] = []
        self.collection = Collection()
        self.skipped: list[str] = []

    def load(self, given: Sequence[Any], points: Sequence[str] | None) -> Dataset:
        given = [part for entry in given for part in (entry if isinstance(entry, list) else [entry])]
        if not given:
            raise InputError("Give at least one file to load.")
        unpacker = Unpacker()
        sources = [source for entry in given for source in unpacker.open(entry)]
        known = {name for source in sources for name in (source.name, source.path.name)}
        if unknown := [name for name in self.per_file if name not in known]:
            raise InputError(f"per_file names {quote(unknown[0])}, which is not among the files.")
        if collections := tu.find_collections(sources):
            name = self._read_tu(collections, sources)
        else:
            self._read_files([source for source in sources if self._is_data(source)])
            name = self._name(given)
        self._check_roles(name)
        notes = [f"Files that were not read: {some(self.skipped)}."] if self.skipped else []
        data = self.collection.dataset(name, self.readings, notes)
        return data if points is None else with_points(data, points)

    def _name(self, given: list[Any]) -> str:
        """After the one thing that was given, or else after the first file with graphs."""
        files = list(dict.fromkeys(member.source.name for member in self.collection.members))
        if not files:
            left_out = f" Not in a supported format: {some(self.skipped)}." if self.skipped else ""
            raise InputError(f"{_file_name(given[0])}: there is no graph in it.{left_out}")
        first = _file_name(given[0] if len(given) == 1 else files[0])
        more = f" and {len(files) - 1:,} more" if len(given) > 1 and len(files) > 1 else ""
        return re.sub(r"(?<=.)(\.\w{1,8})?(\.(gz|bz2|xz))?$", "", first, count=1) + more

    def _check_roles(self, name: str) -> None:
        matched = {column for reading in self.readings for column in reading.matched_columns}
        asked = [column for options in (self.options, *self.per_file.values()) for column in options.roles]
        if unknown := [column for column in asked if column not in matched]:
            columns = some([column for reading in self.readings for column in reading.roles], 12) or "none"
            raise InputError(f"{name}: there is no column {quote(unknown[0])}. The columns are: {columns}.")

    def _read_tu(self, collections: dict[str, tu.Parts], sources: list[InputFile]) -> str:
        if len(collections) > 1:
            raise InputError(
                f"There are several TU collections: {some(list(collections))}. Load one at a time."
            )
        [(name, parts)] = collections.items()
        used = [source.name for source in parts.values()]
        self.skipped = [s.name for s in sources if s.name not in used and not PAPERWORK.match(s.path.name)]
        details = [part.replace("_", " ") for part in parts if part != "a"]
        reading = Reading(name, format="TU collection", details=details)
        self.readings.append(reading)
        with blaming(name):
            self.collection.add(tu.read_collection(name, parts, reading), next(iter(parts.values())))
        return name

    def _read_files(self, sources: list[InputFile]) -> None:
        side_tables = SideTables(self.collection, sources)
        for done, source in enumerate(sources):
            report(done / len(sources), "Reading files")
            options = self.per_file.get(source.name) or self.per_file.get(source.path.name) or self.options
            reading = Reading(source.name, options)
            self.readings.append(reading)
            with blaming(source.name):
                entry = registry.format_of(source)
                reading.format = entry.title
                if entry is registry.TABLE and len(sources) > 1:
                    side_tables.read_or_hold(open_table(source, reading))
                else:
                    self.collection.add(entry.read(source, reading), source)
        side_tables.settle()

    def _is_data(self, source: InputFile) -> bool:
        """Archives and folders come with other files."""
        if source.bundled and PAPERWORK.match(source.path.name):
            return False
        if source.bundled and (registry.recognize(source) is None or REMARKS.fullmatch(source.path.name)):
            self.skipped.append(source.name)
            return False
        return True


def _override(options: Options, given: Mapping[str, Any]) -> Options:
    names = [field.name for field in fields(Options)]
    if unknown := [name for name in given if name not in names]:
        raise InputError(f"{quote(unknown[0])} is not an option for a file. Those are {', '.join(names)}.")
    return replace(options, **{name: value for name, value in given.items() if value is not None})


def with_points(data: Dataset, names: Sequence[str]) -> Dataset:
    """The same data, with these node attributes as the coordinates for codensity, rips and alpha."""
    names = (names,) if isinstance(names, str) else tuple(names)
    for graph in data:
        usable = [name for name, values in graph.node_attributes.items() if is_numeric(values)]
        if missing := [name for name in names if name not in usable]:
            raise InputError(
                f"{data.name}: {quote(missing[0])} cannot be a coordinate. "
                f"The node attributes that hold numbers are: {some(usable, 10) or 'none'}."
            )
    graphs = [replace(graph, point_columns=names) for graph in data]
    return data.with_graphs(graphs)


def _file_name(given: Any) -> str:
    if isinstance(given, str | os.PathLike):
        return Path(os.path.abspath(given)).name
    return Path(str(given[0] if isinstance(given, tuple) else getattr(given, "name", "data"))).name
