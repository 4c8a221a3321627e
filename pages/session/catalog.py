"""The data that a visitor can choose from, their own and the samples, and which of it is chosen."""

from functools import partial

from emp_core.data.samples import DEFAULT_SAMPLE, samples
from emp_core.functions.suitable import available, usual_pair
from pages.session import jobs, lessons, open_data, places, settings, visitor
from pages.session.source import Source

_OF_THE_DATA = (
    "graph",
    "first",
    "second",
    "third",
    "thresholds",
    "cliques",
    "lesson_grid",
    "target",
    "also",
    "split",
    "metric",
    "by",
    "adjust",
    "subjects",
    "beyond_size",
)
REMEMBERED = (*_OF_THE_DATA[1:], "resolution")  # of a visitor's own data


def _own_titles() -> dict[str, str]:
    """Oldest first. Each upload is listed once: as the link has it, or else as it was last read."""
    linked, titles = settings.get("data", ""), {}
    place = places.of(linked)
    for name, project in visitor.current().work.projects().items():
        if project.reading and not places.is_sample(name):
            is_linked = place.project == name and ("reading", place.reading) in project.parts
            titles[linked if is_linked else places.key_of(name, project.reading.name)] = project.title
    return titles


def source_titles() -> dict[str, str]:
    """What this visitor can choose from, by key: their own data, newest first, and then the samples."""
    lesson = lessons.titles(settings.get("data", ""))  # an example is listed while it is chosen
    own = dict(reversed(_own_titles().items()))
    return own | lesson | {key: sample.title for key, sample in samples().items()}


def source_key() -> str:
    titles = source_titles()
    if (
        linked := settings.changed().get("data", "")
    ) in titles:  # of any other, the sidebar tells the visitor
        return linked
    newest = next(iter(titles))
    return newest if newest.startswith(places.OWN) else DEFAULT_SAMPLE


def current_source() -> Source:
    key = source_key()
    if key.startswith(places.OWN):
        return open_data.source(key, _own_titles()[key])
    if lessons.titles(key):
        return jobs.compute("sample", key, partial(lessons.source, key), "Computing the example")
    sample = samples()[key]

    def read() -> Source:
        data = sample.load()
        usable = tuple(available(data))
        pair = sample.functions or usual_pair(data, usable)
        return Source(key, sample.title, data, usable, pair, sample, sample_key=key)

    return jobs.compute("sample", key, read, f"Reading {sample.title}")


def choose_data(key: str) -> None:
    """Choose a sample as it opens, or the visitor's data as they left it: another's settings may ruin it."""
    forget_settings()
    project = visitor.current().work.projects().get(places.project_of(key))
    if project and key.startswith(places.OWN):
        settings.put(**{name: value for name, value in project.settings.items() if name in REMEMBERED})
    settings.put(data=key)


def forget_settings() -> None:
    settings.put(**dict.fromkeys(_OF_THE_DATA))
