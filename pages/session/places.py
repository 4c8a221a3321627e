"""Where data is in a visitor's work: the key of their own data names a project and one of its readings."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from emp_core.data.dataset import Dataset
from emp_core.errors import InputError
from emp_core.export.keeping import Work
from emp_core.export.loadings import Files, Loading
from emp_core.export.parts import Part, name_for
from emp_core.export.policy import size_text
from pages.session import visitor
from pages.session.loading_plan import LoadingPlan
from pages.session.source import Source

OWN = "own-"
_SAMPLE = "sample-"  # a project that holds what was done with a sample


class Place(NamedTuple):
    project: str
    reading: str


def of(key: str) -> Place:
    if key.startswith(OWN):
        project, _, reading = key.removeprefix(OWN).partition("-")
        return Place(project, reading)
    return Place(_SAMPLE + name_for(key), _sample_reading(key).name)


def project_of(key: str) -> str:
    return of(key).project


def is_sample(project: str) -> bool:
    return project.startswith(_SAMPLE)


def key_of(project: str, reading: str) -> str:
    """Results are cached under it for all visitors, so a project's id is random, and never from a file."""
    if is_sample(project):
        return visitor.current().work.projects()[project].parts["reading", reading].details["sample"]
    return f"{OWN}{project}-{reading}"


def latest(key: str) -> str | None:
    """The key of the same upload as it is read now."""
    project = visitor.current().work.projects().get(project_of(key))
    return key_of(project_of(key), project.reading.name) if project and project.reading else None


def _sample_reading(key: str) -> Part:
    return Loading(sample_key=key).to_parts()[-1]


def saver(source: Source) -> Callable[[Part], None]:
    """What adds a part to the data's project, from any thread. A sample's begins with its first part."""
    work, project = visitor.current().work, project_of(source.key)

    def save(part: Part) -> None:
        if is_sample(project) and project not in work.projects():
            work.put(project, [_sample_reading(source.key), part], source.title)
        else:
            work.put(project, [part])

    return save


def stored_plan(work: Work, key: str) -> LoadingPlan | None:
    place = of(key)
    project = work.projects().get(place.project) if key.startswith(OWN) else None
    if project is None or (reading := project.parts.get(("reading", place.reading))) is None:
        return None
    loading = Loading.of(reading, project.parts, partial(work.content, place.project))
    return LoadingPlan(**vars(loading), family=place.project, token=place.reading)


def read_stored(work: Work, key: str) -> tuple[LoadingPlan, Dataset]:
    """On a job's thread. Unlike a new reading, it may leave out no step: runs rest on these graphs."""
    plan = stored_plan(work, key)
    if plan is None:
        raise InputError("This data has been deleted.")
    read, data = replace(plan, steps={}).run()
    if data is not None and plan.steps:
        read, data = replace(read, steps=plan.steps).run()
    if data is None:
        advice = "Choose other data in the sidebar. The Data page can then download or delete this."
        raise InputError(f"This saved data cannot be read here. {read.error} {advice}")
    return read, data


def check_memory(work: Work, files: Files) -> None:
    """What is not on the disk has nowhere else to be, so more is refused, and nothing is pushed out."""
    if work.unsaved_bytes and work.unsaved_bytes + sum(len(each) for _, each in files) > visitor.SHARE // 2:
        raise InputError(
            f"You have {size_text(work.unsaved_bytes)} of work in memory only, and no room for more. "
            "Delete some of it under Your work, on the Data page."
        )
