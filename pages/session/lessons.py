"""A lesson's example as the explorer's data. Its key holds the whole example, so a link leads to it."""

from emp_core.data.samples import Sample
from emp_core.functions.suitable import available
from emp_core.lessons import examples
from pages.session.source import Source


def titles(key: str) -> dict[str, str]:
    """The title of the example that `key` names, by that key. Empty for any other key."""
    named = examples.read_key(key)
    return {key: examples.title(named[0])} if named else {}


def source(key: str) -> Source:
    named = examples.read_key(key)
    assert named is not None
    number, controls = named
    lesson, title = examples.lesson(number, **controls), examples.title(number)
    listed = ", ".join(f"{name} = {value}" for name, value in controls.items())
    about = f"The example of lesson {number} of the Learn page" + (f", with {listed}." if listed else ".")
    sample = Sample(key, title, about, lesson.functions, lambda: lesson.data)
    usable = tuple(available(lesson.data))
    return Source(
        key,
        title,
        lesson.data,
        usable,
        lesson.functions,
        sample,
        lesson.cliques,
        sample_key=key,
        lesson=lesson,
    )
