"""What a reader gives back: the graphs, and an account of how it read them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from emp_core.data.building import Changes
from emp_core.data.dataset import LeftOut
from emp_core.data.graph import Graph
from emp_core.data.readers.options import KINDS, Options
from emp_core.errors import InputError
from emp_core.progress import Stopped


@dataclass
class Batch:
    """The graphs of one file, and their rows of `Dataset.table`. A label of `None` is a missing one."""

    graphs: list[Graph]
    labels: Sequence[Any] | None = None
    columns: dict[str, np.ndarray] = field(default_factory=dict)  # all but the labels
    label_column: str = "label"
    left_out: Sequence[LeftOut] = ()  # with their positions among this file's records


@dataclass
class Reading:
    """How one file was read. It is filled in as reading goes, so a failed one shows how far it got."""

    file: str
    options: Options = field(default_factory=Options)
    format: str = ""
    details: list[str] = field(default_factory=list)  # such as the separator
    settings: set[str] = field(default_factory=set)  # which options apply, besides kind and roles
    kind: str | None = None
    kinds: tuple[str, ...] = ()  # what else the file could be read as
    variables: tuple[str, ...] = ()  # the arrays to choose from, in a file of several
    header: bool | None = None
    roles: dict[str, str] = field(default_factory=dict)
    preview: list[list[str]] = field(default_factory=list)  # the first rows, in the order of `roles`
    first_lines: list[str] = field(default_factory=list)  # as they are written
    matched_columns: set[str | int] = field(default_factory=set)  # the keys of options.roles that it has
    notes: list[str] = field(default_factory=list)
    changes: Changes = field(default_factory=Changes)
    affected: dict[str, list[str]] = field(default_factory=dict)  # names, by what happened to them

    def describe(self) -> str:
        """One line, such as `edges.csv: Edge list (comma-separated, with a header)`."""
        details = f" ({', '.join(self.details)})" if self.details else ""
        return f"{self.file}: {KINDS[self.kind] if self.kind else self.format or 'not read'}{details}"


class Ambiguous(InputError):
    """A file that can be read in several ways. `choices` has the options of `load` for each, by its title."""

    def __init__(self, doubt: str, choices: Mapping[str, Mapping[str, Any]], file: str = "") -> None:
        super().__init__(doubt, choices, file)
        self.doubt, self.choices, self.file = doubt, choices, file

    def __str__(self) -> str:
        return self.worded(lambda options: ", ".join(f"{name}={value!r}" for name, value in options.items()))

    def worded(self, spell: Callable[[Mapping[str, Any]], str]) -> str:
        """The question, with each reading's options as `spell` writes them."""
        first_option = next(name for options in self.choices.values() for name in options)
        setting = {"kind": "the kind", "decimal": "the decimal mark"}.get(first_option, first_option)
        answers = [f"{title} ({spell(options)})" for title, options in self.choices.items()]
        return f"{self.doubt}. Set {setting} to say which: {'; '.join(answers)}."


def kind_choices(*kinds: str) -> dict[str, dict[str, Any]]:
    return {KINDS[kind]: {"kind": kind} for kind in kinds}


@contextmanager
def blaming(file: str) -> Iterator[None]:
    """Put the file's name in front of an error."""
    try:
        yield
    except InputError as error:
        prefix = f"{file}, " if str(error).startswith("line ") else f"{file}: "
        if isinstance(error, Ambiguous):
            raise Ambiguous(prefix + error.doubt, error.choices, file) from None
        raise InputError(f"{prefix}{error}") from None
    except RecursionError:
        raise InputError(f"{file}: its contents are nested too deeply.") from None


@contextmanager
def may_be_damaged(what: str, *errors: type[Exception]) -> Iterator[None]:
    """Around another library's parser, whose errors mean a damaged file. With none named, all of them do."""
    caught = errors or (Exception,)
    try:
        yield
    except (InputError, Stopped, MemoryError):
        raise
    except caught as error:
        raise InputError(f"{what} is damaged or cut off ({str(error).strip()}).") from None


def some(names: Sequence[str], shown: int = 3) -> str:
    rest = f" and {len(names) - shown:,} more" if len(names) > shown else ""
    return ", ".join(names[:shown]) + rest


def quote(text: object) -> str:
    """Users' text for a message, cut short if it is long."""
    text = str(text)
    return repr(text if len(text) <= 60 else text[:57] + "...")
