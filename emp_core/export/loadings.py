"""How a project's data is made: files or a sample, reading options, and steps of preparation."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from emp_core.data.dataset import Dataset
from emp_core.data.loading import load, prepare
from emp_core.data.preparing import Preparation
from emp_core.errors import InputError
from emp_core.export.parts import Part, name_for, plain
from emp_core.learn import rereading
from emp_core.learn.plain import require

Files = tuple[tuple[str, bytes], ...]
PerFile = dict[str, dict[str, Any]]


def sample_data(key: str) -> Dataset:
    from emp_core.data.samples import samples
    from emp_core.lessons import examples

    if named := examples.read_key(key):
        return examples.lesson(named[0], **named[1]).data
    if key not in samples():
        advice = "Fetch it under Samples on the Data page." if key.startswith("tu:") else ""
        raise InputError(f"The sample {key[:60]!r} is not on this computer. {advice}".strip())
    return samples()[key].load()


@dataclass(frozen=True, eq=False)
class Loading:
    files: Files = ()
    per_file: PerFile = field(default_factory=dict)
    steps: dict[str, Any] = field(default_factory=dict)  # the options of `prepare`
    sample_key: str | None = None

    def load(self) -> Dataset:
        data = sample_data(self.sample_key) if self.sample_key else load(*self.files, per_file=self.per_file)
        return prepare(data, **self.steps)

    def to_parts(self) -> list[Part]:
        """A part for each file, and last the reading, which names them."""
        files = [
            Part("file", name_for(name, content), {"name": name}, content) for name, content in self.files
        ]
        details = {
            "files": [part.name for part in files],
            "sample": self.sample_key,
            "options": {name: rereading.to_plain(each) for name, each in self.per_file.items()},
            "steps": self.steps,
        }
        return [*files, Part("reading", name_for(details), plain(details))]

    @staticmethod
    def of(
        reading: Part, parts: Mapping[tuple[str, str], Part], content: Callable[[Part], bytes]
    ) -> "Loading":
        """The inverse of `to_parts`. `content` fetches a part's."""
        details = reading.details
        files = [parts["file", name] for name in details["files"]]
        sample, steps = details["sample"], dict(details["steps"])
        require(isinstance(sample, str) != bool(files), "It has neither files nor a sample, or both.")
        require(len(files) == len(set(details["files"])), "It names a file twice.")
        unknown = steps.keys() - {each.name for each in fields(Preparation)}
        require(not unknown, f"This release has no step {', '.join(sorted(unknown))[:60]!r}.")
        return Loading(
            tuple((str(part.details["name"]), content(part)) for part in files),
            {name: rereading.from_plain(each) for name, each in details["options"].items()},
            steps,
            sample,
        )
