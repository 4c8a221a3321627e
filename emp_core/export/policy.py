"""What a server promises its visitors: where their work is kept, how much of it, and for how long."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path

from emp_core import text
from emp_core.errors import InputError
from emp_core.locations import store_folder

MEGABYTE = 10**6
OWN_MEGABYTES = 20_000
CLASS_MEGABYTES, CLASS_DAYS = 500, 30
OWNER_CODE, OWNER_LINK = "EMP_OWNER_CODE", "EMP_OWNER_LINK"  # variables that `emp serve` sets for its server
IDLE_HOURS = 12  # after which a visitor's memory is freed
MEMORY_ENDS = f"the server stops or runs out of memory, or you are away for {IDLE_HOURS} hours"
SHARES = 40  # the whole store holds this many visitors' quotas


def size_text(nbytes: float) -> str:
    """Such as `48 kB` or `1.2 GB`."""
    unit, name = (1e9, "GB") if nbytes >= 1e9 else (1e6, "MB") if nbytes >= 1e6 else (1e3, "kB")
    return f"{nbytes / unit:,.{0 if nbytes >= 10 * unit else 1}f}".removesuffix(".0") + f" {name}"


@dataclass(frozen=True)
class Policy:
    folder: Path
    days: int | None = None  # after the last visit. None keeps work until it is deleted, and 0 keeps nothing.
    quota: int = OWN_MEGABYTES * MEGABYTE  # bytes for each visitor

    @classmethod
    def from_environment(cls) -> Policy:
        def whole(name: str) -> int | None:
            given = os.environ.get(name, "")
            if given and not given.isdecimal():
                raise InputError(f"{name} must be a whole number, not {given!r}.")
            return int(given) if given else None

        megabytes = whole("EMP_QUOTA_MB")
        quota = MEGABYTE * (OWN_MEGABYTES if megabytes is None else megabytes)
        return cls(store_folder(), whole("EMP_KEEP_DAYS"), quota)

    @property
    def promise(self) -> str:
        if self.days == 0:
            return f"Nothing is saved: work lasts until the browser is closed, {MEMORY_ENDS}."
        until = f"for {text.count(self.days, 'day')} after the last visit" if self.days else "until deleted"
        return f"Work is saved {until}, up to {size_text(self.quota)} for each browser."
