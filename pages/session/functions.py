"""The functions that a visitor can choose for some data: its own, their variants, and those they wrote."""

from functools import partial

from emp_core import cache
from emp_core.errors import InputError
from emp_core.functions.registry import parse
from emp_core.functions.suitable import variants
from emp_core.functions.typed import is_made_to_order
from pages.session import settings, visitor
from pages.session.source import Source

_KEPT = 12  # of one dataset


def _kept(source: Source) -> list[str]:
    return visitor.current().kept.setdefault("functions", {}).setdefault(source.key, [])


def added(source: Source) -> tuple[str, ...]:
    """What the visitor has chosen beyond `source.usable`, such as formulas. These join the pair finder."""
    return tuple(_kept(source))


def forget_added(source: Source) -> None:
    _kept(source).clear()


def offered(source: Source) -> list[str]:
    others = cache.results.remember(("variants", source.key), partial(variants, source.data, source.usable))
    return list(dict.fromkeys([*source.usable, *others, *added(source)]))


def chosen_function(source: Source, setting: str, default: str | None) -> str:
    """The function that a setting names, if the data has it. With no default, it may be empty."""
    try:
        function = parse(settings.get(setting, default or ""), source.data)
    except InputError:
        return default or ""
    if function.base not in (*source.usable, *added(source)):
        if not is_made_to_order(function.base) and function.base not in offered(source):
            return default or ""
        _kept(source)[:] = [*added(source), function.base][-_KEPT:]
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
