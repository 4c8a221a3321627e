"""What a project is made of. The store and the project file hold the same parts, as docs/projects.md says."""

import hashlib
import json
from collections.abc import Iterable
from datetime import datetime
from typing import Any, NamedTuple

import numpy as np

from emp_core.learn.plain import Settings


class Part(NamedTuple):
    """A part takes the place of one of the same kind and name. Lists of parts come oldest first."""

    kind: str  # about, file, reading, run or note
    name: str
    details: Settings
    content: bytes | None = b""  # None where it was left on the disk
    saved: float = 0.0  # seconds since 1970
    size: int = 0  # of a content that was left on the disk

    @property
    def key(self) -> tuple[str, str]:
        return self.kind, self.name

    @property
    def nbytes(self) -> int:
        return self.size if self.content is None else len(self.content)


def as_json(value: Any) -> str:
    return json.dumps(value, allow_nan=False, default=np.generic.item)


def plain(value: Any) -> Any:
    """The value as it comes back from a file, where a tuple is a list."""
    return json.loads(as_json(value))


def name_for(details: Any, content: bytes = b"") -> str:
    """Equal things get equal names, so that they are kept once, and two servers agree on them."""
    digest = hashlib.sha256(json.dumps(plain(details), sort_keys=True).encode())
    digest.update(content)
    return digest.hexdigest()[:16]


def of_kind(parts: Iterable[Part], kind: str) -> list[Part]:
    return [part for part in parts if part.kind == kind]


def time_text(part: Part) -> str:
    return f"{datetime.fromtimestamp(part.saved):%Y-%m-%d %H:%M}"
