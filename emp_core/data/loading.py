"""`load`: from files, folders and uploads to a Dataset."""

import gc
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from emp_core.data.dataset import Dataset
from emp_core.data.preparing import MissingRule, Preparation
from emp_core.data.readers import registry
from emp_core.data.readers.collection import Collection
from emp_core.data.readers.formats.bundles import Bundle, find_bundle
from emp_core.data.readers.input_file import InputFile
from emp_core.data.readers.matrices import MEANINGS
from emp_core.data.readers.options import Options
from emp_core.data.readers.reading import Reading, blaming, quote, some
from emp_core.data.readers.tables.file_names import LABEL_WORDS, NODE_WORDS, says
from emp_core.data.readers.tables.opening import open_table
from emp_core.data.readers.tables.side_tables import SideTables
from emp_core.data.readers.unpacking import Unpacker
from emp_core.data.steps import with_steps
from emp_core.errors import InputError
from emp_core.progress import report

PAPERWORK = re.compile(r"(read_?me|licen[cs]e|citation|changelog|requirements)\b", re.IGNORECASE)
REMARKS = re.compile(r"(about|description|info|notes?)\.(txt|tsv)", re.IGNORECASE)
_NEVER = 2**31 - 1


@dataclass(frozen=True)
class Attempt:
    """The data or the error, and how far each file was read."""

    data: Dataset | None
    error: InputError | None
    readings: list[Reading]
    unread: tuple[str, ...] = ()  # the files after the one that failed, but for node and labels tables


def load(
    *sources: Any,
    kind: str | None = None,
    roles: Mapping[str | int, str] | None = None,
    header: bool | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    day_first: bool | None = None,
    weights: str | None = None,
    pixels: int | None = None,
    variable: str | None = None,
    per_file: Mapping[str, Mapping[str, Any]] | None = None,
    window: str | float | None = None,
    step: str | float | None = None,
    time: str | None = None,
    start: str | float | None = None,
    merge: str | None = None,
    missing: MissingRule | Mapping[str, MissingRule] | None = None,
    strongest: float | None = None,
    density: float | None = None,
    per_node: int | None = None,
    absolute: bool = False,
    largest_component: bool = False,
    points: Sequence[str] | None = None,
    groups: Mapping[str, Sequence[int]] | None = None,
    only: Sequence[int] | None = None,
) -> Dataset:
    """Read graphs, molecules, point clouds, images or complexes. docs/formats.md shows each format.

    A source is the path of a file or a folder, an open file, or a `(name, bytes)` pair. How to read it is
    worked out from the file unless given, and `Dataset.notes` says what was assumed.

    kind: what a table or an array holds: edges, neighbors, matrix, points, series, row_series, smiles,
        image, volume, nodes or labels. Time series become their correlation matrix.
    roles: a role for some columns, by name or by number from 1, such as `{"who": "source"}`.
    header: whether a table's first row names its columns.
    decimal: a table's decimal mark, "." or ",".
    encoding: the encoding of text, such as "cp1250".
    day_first: whether 03/04/2024 is in April.
    weights: what the edge weights are, "distances" or "similarities".
    pixels: scale each picture or volume down to at most this many.
    variable: the array to read from a .mat or .npz file.
    per_file: any of those for single files, such as `{"people.csv": {"kind": "nodes"}}`.

    The graphs are then prepared, in this order:

    window, step, time, start: cut a graph with timed edges into windows of that length: `Dataset.windows`.
    merge: what repeated edges take of their values: "min", "mean", "sum" or "max".
    missing: "drop" for the node or edge that lacks a value, "drop_graph", or the number to take; or one
        of those by attribute, such as `{"node:age": "drop"}`.
    strongest, density, per_node: keep the strongest edges: a share of them, as many as that share of all
        pairs of nodes, or that many at each node. With `absolute`, a negative weight counts by its size.
    largest_component: keep only that of each graph.
    points: the node attributes that are the coordinates for codensity, rips and alpha.
    groups, only: graphs by their `Dataset.positions`: named groups, such as `{"odd": [3, 7]}`, which
        become the column "drawn group", and the only graphs to keep.
    """
    options = {name: value for name, value in locals().items() if name != "sources"}
    outcome = attempt(*sources, **options)
    if outcome.error:
        raise outcome.error
    assert outcome.data is not None
    return outcome.data


def attempt(
    *sources: Any, per_file: Mapping[str, Mapping[str, Any]] | None = None, **options: Any
) -> Attempt:
    """`load`, with a record of how each file was read, and with the error returned and not raised."""
    loader = _Loader()
    steps = {field.name: options.pop(field.name) for field in fields(Preparation) if field.name in options}
    try:
        Preparation(**steps)  # refuse a wrong option before a long read
        with _no_full_collections():
            data = loader.load(sources, _override(Options(), options), per_file or {})
        data.options, data.rows = _given(options | {"per_file": per_file}), None
        return Attempt(prepare(data, **steps), None, loader.readings)
    except InputError as error:
        error.__context__ = error.__traceback__ = None  # their frames would keep every table alive
        return Attempt(None, error, loader.readings, loader.unread)


@contextmanager
def _no_full_collections() -> Iterator[None]:
    """Each would walk the millions of records of a large file, in vain, and keep every thread waiting."""
    young, middle, old = gc.get_threshold()
    if old == _NEVER:  # another thread is loading, and will put it back
        yield
        return
    gc.set_threshold(young, middle, _NEVER)
    try:
        yield
    finally:
        gc.set_threshold(young, middle, old)


def prepare(data: Dataset, **steps: Any) -> Dataset:
    """Data from any origin, with the steps of `load` from `window` to `only`."""
    prepared = Preparation(**steps).apply(data.with_graphs(data))
    if steps.get("window") is not None:  # as `windows` spelled them, in plain text and numbers
        steps |= {name: prepared.options.get(name) for name in ("window", "step", "start")}
    prepared.options, prepared.rows = with_steps(data.options, steps, data.rows is not None), data.rows
    return prepared


def with_points(data: Dataset, names: Sequence[str]) -> Dataset:
    """The same data, with these node attributes as the coordinates for codensity, rips and alpha."""
    return prepare(data, points=names)


def _given(options: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


class _Loader:
    def __init__(self) -> None:
        self.options = Options()
        self.per_file: dict[str, Options] = {}
        self.sources: list[InputFile] = []
        self.readings: list[Reading] = []
        self.collection = Collection()
        self.skipped: list[str] = []

    @property
    def unread(self) -> tuple[str, ...]:
        rest = self.sources[len(self.readings) :]
        return tuple(source.name for source in rest if not says(source, NODE_WORDS, LABEL_WORDS))

    def load(
        self, given: Sequence[Any], options: Options, per_file: Mapping[str, Mapping[str, Any]]
    ) -> Dataset:
        self.options = options
        self.per_file = {name: _override(options, own) for name, own in per_file.items()}
        given = [part for entry in given for part in (entry if isinstance(entry, list) else [entry])]
        if not given:
            raise InputError("Give at least one file to load.")
        report(0.0, "Reading files")
        unpacker = Unpacker()
        sources = [source for entry in given for source in unpacker.open(entry)]
        known = {name for source in sources for name in (source.name, source.path.name)}
        if unknown := [name for name in self.per_file if name not in known]:
            raise InputError(f"per_file names {quote(unknown[0])}, which is not among the files.")
        if bundle := find_bundle(sources):
            self._read_bundle(bundle, sources)
            name = bundle.name
        else:
            self.sources = [source for source in sources if self._is_data(source)]
            self._read_files(self.sources)
            name = self._name(given)
        self._check_roles(name)
        notes = [f"Files that were not read: {some(self.skipped)}."] if self.skipped else []
        self._state_weights()
        return self.collection.dataset(name, self.readings, notes)

    def _options_of(self, source: InputFile) -> Options:
        return self.per_file.get(source.name) or self.per_file.get(source.path.name) or self.options

    def _state_weights(self) -> None:
        """The option holds for any format. Without it, one collection's matrices hold one kind of entry."""
        members = self.collection.members
        # Correlations with a diagonal of 0 pass for distances in just those subjects that have none below 0.
        is_mixed = {member.graph.weight_kind for member in members} >= {"distances", "similarities"}
        for member in members:
            if weights := self._options_of(member.source).weights or ("similarities" if is_mixed else None):
                member.graph = replace(member.graph, weight_kind=weights)
        for reading in self.readings if is_mixed else ():
            reading.notes = [
                MEANINGS["similarities"] if note in MEANINGS.values() else note for note in reading.notes
            ]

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

    def _read_bundle(self, bundle: Bundle, sources: list[InputFile]) -> None:
        used = {source.name for source in bundle.parts.values()}
        self.skipped = [s.name for s in sources if s.name not in used and not PAPERWORK.match(s.path.name)]
        reading = Reading(bundle.name, self.options, format=bundle.title, details=bundle.details)
        self.readings.append(reading)
        with blaming(bundle.name):
            batch = bundle.read(bundle.name, bundle.parts, reading)
            self.collection.add(batch, next(iter(bundle.parts.values())))

    def _read_files(self, sources: list[InputFile]) -> None:
        side_tables = SideTables(self.collection, sources)
        for done, source in enumerate(sources):
            report(done / len(sources), "Reading files")
            reading = Reading(source.name, self._options_of(source))
            self.readings.append(reading)
            with blaming(source.name):
                entry = registry.format_of(source)
                reading.format = entry.title
                if entry is registry.TABLE and len(sources) > 1:
                    side_tables.read_or_hold(open_table(source, reading), reading.options is self.options)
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


def _file_name(given: Any) -> str:
    if isinstance(given, str | os.PathLike):
        return Path(os.path.abspath(given)).name
    return Path(str(given[0] if isinstance(given, tuple) else getattr(given, "name", "data"))).name
