"""The functions that a visitor can choose for some data: its own, their variants, and those they wrote."""

from functools import partial

from emp_core import cache
from emp_core.errors import InputError
from emp_core.functions.registry import parse
from emp_core.functions.suitable import variants
from emp_core.functions.typed import is_made_to_order
from pages.session import notes, settings
from pages.session.source import Source

_SEARCHED = 12  # the newest of a visitor's functions, which join the pair finder


def _variants(source: Source) -> list[str]:
    return cache.results.remember(("variants", source.key), partial(variants, source.data, source.usable))


def _suits(source: Source, name: str) -> bool:
    """It may have been chosen when the files were read another way."""
    try:
        parse(name, source.data)
    except InputError:
        return False
    return name not in source.usable and (is_made_to_order(name) or name in _variants(source))


def _own(source: Source) -> list[str]:
    """What the visitor has chosen beyond `source.usable`, such as formulas."""
    return [
        name
        for name in notes.get(source, "formulas", list[str]())
        if cache.results.remember(("suits", source.key, name), partial(_suits, source, name))
    ]


def added(source: Source) -> tuple[str, ...]:
    """Those of the visitor's functions that join the pair finder."""
    return tuple(_own(source)[-_SEARCHED:])


def forget_added(source: Source) -> None:
    notes.put(source, "formulas", [])


def offered(source: Source) -> list[str]:
    return list(dict.fromkeys([*source.usable, *_variants(source), *_own(source)]))


def chosen_function(source: Source, setting: str, default: str | None) -> str:
    """The function that a setting names, if the data has it. With no default, it may be empty."""
    try:
        function = parse(settings.get(setting, default or ""), source.data)
    except InputError:
        return default or ""
    if function.base not in source.usable and function.base not in _own(source):
        if not is_made_to_order(function.base) and function.base not in _variants(source):
            return default or ""
        notes.put(source, "formulas", [*notes.get(source, "formulas", []), function.base])
    return function.name


def problem(source: Source, setting: str) -> str:
    """Why the formula or the parameter that a link names is not used, if that is so."""
    name = settings.get(setting, "")
    try:
        if is_made_to_order(name):
            parse(name, source.data)
    except InputError as error:
        return str(error)
    return ""
