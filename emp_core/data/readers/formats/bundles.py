"""Collections that are spread over several files with fixed names: TU's and OGB's."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from emp_core.data.readers.formats import ogb, tu
from emp_core.data.readers.formats.stacked_graphs import Parts
from emp_core.data.readers.input_file import InputFile
from emp_core.data.readers.reading import Batch, Reading, some
from emp_core.errors import InputError


@dataclass(frozen=True)
class Bundle:
    title: str
    name: str
    parts: Parts
    read: Callable[[str, Parts, Reading], Batch]

    @property
    def details(self) -> list[str]:
        return [part.replace("_", " ").replace("-", " ") for part in self.parts if part != "a"]


def find_bundle(sources: Sequence[InputFile]) -> Bundle | None:
    found = [
        Bundle(title, name, parts, layout.read_collection)
        for title, layout in (("TU collection", tu), ("OGB collection", ogb))
        for name, parts in layout.find_collections(sources).items()
    ]
    if len(found) > 1:
        raise InputError(
            f"There are several {found[0].title}s: {some([each.name for each in found])}. Load one at a time."
        )
    return found[0] if found else None
