"""Data that can be chosen in the sidebar."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from emp_core import sizes
from emp_core.data.dataset import Dataset
from emp_core.data.samples import Sample
from emp_core.export.script import Origin
from emp_core.lessons.examples import LessonData


@dataclass(frozen=True, eq=False)
class Source:
    """A dataset and where it came from. `key` names it in URLs, caches and job keys."""

    key: str
    title: str
    data: Dataset
    usable: tuple[str, ...]  # the names of its functions
    functions: tuple[str, str]  # the pair that it opens with
    sample: Sample | None = None
    cliques: bool = True  # whether it opens with its triangles filled
    files: tuple[str, ...] = ()  # an upload's file names, and the options that `load` was given
    options: dict[str, Any] = field(default_factory=dict)
    file_bytes: int = 0  # of the upload, which is kept so that it can be read again
    sample_key: str | None = None  # of the sample that it is, or that was given other coordinates to make it
    lesson: LessonData | None = None  # if it is a lesson's example

    @cached_property
    def nbytes(self) -> int:
        return sizes.bytes_of(self.data) + self.file_bytes

    @property
    def is_loadable(self) -> bool:
        """Whether it came from files or a sample, and so can be loaded again."""
        return bool(self.files or self.sample_key)

    @property
    def origin(self) -> Origin:
        return Origin(self.files, self.sample_key, self.options)
