"""The visitor's data that is in memory. What is closed to make room is read again when it is chosen."""

from dataclasses import replace
from functools import partial

from emp_core.data.dataset import Dataset
from emp_core.functions.suitable import available, usual_pair
from pages.session import jobs, places, visitor
from pages.session.loading_plan import LoadingPlan
from pages.session.source import Source

MOST = 30  # as long as they fit in `visitor.SHARE`


def source(key: str, title: str) -> Source:
    sources = visitor.current().sources
    if key not in sources:
        read = partial(places.read_stored, visitor.current().work, key)
        keep(key, *jobs.compute("saved data", key, read, f"Reading {title}"))
    if sources[key].title != title:
        sources[key] = replace(sources[key], title=title)
    return sources[key]


def keep(key: str, plan: LoadingPlan, data: Dataset) -> None:
    """In the place of the project's other readings, and of what was opened long ago."""
    own, usable = visitor.current(), tuple(available(data))
    close(plan.family)
    own.plans[key] = plan
    own.sources[key] = Source(
        key,
        data.name,
        data,
        usable,
        usual_pair(data, usable),
        files=plan.names,
        options=plan.options,
        file_bytes=plan.nbytes,
        sample_key=plan.sample_key,
    )
    while len(own.plans) > MOST or (
        len(own.plans) > 1 and sum(each.nbytes for each in own.sources.values()) > visitor.SHARE
    ):
        close(next(iter(own.plans.values())).family)


def close(project: str) -> None:
    own = visitor.current()
    for key in [key for key, plan in own.plans.items() if plan.family == project]:
        own.sources.pop(key, None)
        own.plans.pop(key, None)
