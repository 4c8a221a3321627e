"""Small values that belong to some data and last with it, such as its formulas. They are kept as JSON."""

from typing import Any, TypeVar

from emp_core.export.parts import Part, plain
from pages.session import places, visitor
from pages.session.source import Source

Value = TypeVar("Value")


def get(source: Source, name: str, default: Value) -> Value:
    """A note may come with a stranger's project, and only its outermost type is checked here."""
    project = visitor.current().work.projects().get(places.project_of(source.key))
    return project.note(name, default) if project else default


def put(source: Source, name: str, value: Any) -> None:
    value = plain(value)
    if value != get(source, name, type(value)()):
        places.saver(source)(Part("note", name, {"value": value}))
