"""Writing Python source. Users' text enters it only through `repr`."""

import inspect
import math
import os
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from emp_core.data.steps import check_repeatable
from emp_core.errors import InputError
from emp_core.lessons.examples import read_key

_WIDTH = 100
_ALWAYS_SHOWN = ("functions", "summary", "degrees", "resolution", "n_estimators")  # what people tune


class Code(str):
    """Source, as opposed to a string that source should hold."""


class Origin(NamedTuple):
    """Where data comes from: `load(*files, **options)`, or else the key of a sample or a lesson."""

    files: Sequence[Any]
    sample: str | None
    options: Mapping[str, Any]


class Script:
    """Statements, and the names that they need from each module. They start by defining `data`."""

    def __init__(self, origin: Origin) -> None:
        self.imports: dict[str, set[str]] = {}
        self.lines: list[str] = []
        self.lines.append(f"data = {self._loading(*origin)}")

    def _loading(self, files: Sequence[Any], sample: str | None, options: Mapping[str, Any]) -> str:
        check_repeatable(options)
        given = {
            name: each
            for name, each in options.items()
            if name.isidentifier() and each is not None and (not isinstance(each, dict) or each)
        }
        if sample is not None:
            data = self._sample(sample)
            return self.call(self.use("emp_core.data.loading", "prepare"), [data], given) if given else data
        if not files:
            raise InputError("A script has to load the data: give the names of its files.")
        return self.call("emp.load", map(os.fspath, files), given)

    def _sample(self, key: str) -> Code:
        if named := read_key(key):
            number, controls = named
            self.lines.append(f"lesson = {self.call('emp.lesson', [number], controls)}")
            return Code("lesson.data")
        return Code(f"{self.use('emp_core.data.samples', 'samples')}()[{key!r}].load()")

    def use(self, module: str, name: str) -> str:
        self.imports.setdefault(module, set()).add(name)
        return name

    def call(self, function: str, args: Iterable[Any], keywords: Mapping[str, Any], indent: int = 0) -> Code:
        items = [self.expression(each, indent + 4) for each in args]
        items += [f"{name}={self.expression(each, indent + 4)}" for name, each in keywords.items()]
        return Code(_bracketed(f"{function}(", items, ")", indent))

    def expression(self, value: Any, indent: int = 0) -> str:
        """Source that builds `value`: an estimator, a container or a plain value."""
        if isinstance(value, Code):
            return value
        if isinstance(value, np.ndarray | np.generic):
            value = value.tolist()
        inner = indent + 4
        if hasattr(value, "get_params") and not isinstance(value, type):
            return self.call(self._class_name(type(value)), *_arguments(value), indent)
        if isinstance(value, list | range):
            return _bracketed("[", [self.expression(each, inner) for each in value], "]", indent)
        if isinstance(value, tuple):
            items = [self.expression(each, indent) for each in value]
            return f"({items[0]},)" if len(items) == 1 else f"({', '.join(items)})"
        if isinstance(value, Mapping):
            items = [f"{self.expression(key)}: {self.expression(each, inner)}" for key, each in value.items()]
            return _bracketed("{", items, "}", indent)
        if isinstance(value, float) and not math.isfinite(value):
            return f"float('{value}')"
        if value is None or isinstance(value, str | int | float):
            return repr(value)
        raise InputError(f"A script cannot spell out {value!r}. Use the result's `pipeline` instead.")

    def _class_name(self, kind: type) -> str:
        if kind.__module__.startswith("emp_core.features"):
            return f"emp.{kind.__name__}"
        return self.use(kind.__module__.partition("._")[0], kind.__name__)

    def text(self, title: str) -> str:
        imports = [f"from {home} import {', '.join(sorted(names))}" for home, names in self.imports.items()]
        own = sorted(line for line in imports if line.startswith("from emp_core"))
        others = sorted(set(imports) - set(own))
        blocks = [[f'"""{title}"""'], others, ["import emp_core as emp", *own], self.lines]
        return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


def _arguments(estimator: Any) -> tuple[list[Any], dict[str, Any]]:
    """The required parameters, and by name those that are not at their default."""
    given, required, changed = estimator.get_params(deep=False), [], {}
    for name, parameter in inspect.signature(type(estimator)).parameters.items():
        if parameter.default is parameter.empty:
            required.append(given[name])
        elif name in _ALWAYS_SHOWN or repr(given[name]) != repr(parameter.default):
            changed[name] = given[name]
    return required, changed


def _bracketed(opening: str, items: list[str], closing: str, indent: int) -> str:
    joined = ", ".join(items)
    if len(items) == 1 and joined.startswith("["):
        return opening + joined.replace("\n    ", "\n") + closing
    if "\n" not in joined and indent + len(opening + joined) < _WIDTH:
        return opening + joined + closing
    margin = "\n" + " " * indent
    if all(item.isdigit() for item in items):  # such as the positions of a subset
        items = [line.rstrip(",") for line in textwrap.wrap(joined, _WIDTH - indent - 4)]
    return opening + "".join(f"{margin}    {item}," for item in items) + margin + closing
