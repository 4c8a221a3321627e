"""Users' text in Markdown, and errors as calm messages."""

import logging
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import streamlit as st

from emp_core.errors import InputError

_log = logging.getLogger("emp_explorer")
_FOUND_LATE = r"(?i):(?=//|[\w+/-]+:)|@|www(?=\.)|[-<>~](?=[-<>=])"


class Waiting(Exception):
    """Ends a page, or a `calm` block, that has said what it is waiting for."""


def escape(text: object) -> str:
    """`text` as Markdown shows it literally: for messages, captions, labels and radio options."""
    # Links, emoji, icons and arrows are found after escapes are read, so a word joiner breaks them up.
    broken = re.sub(_FOUND_LATE, "\\g<0>\u2060", " ".join(str(text).split()))
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", broken)


def numbered_if_repeated(titles: dict[str, str]) -> Callable[[str], str]:
    """Streamlit tells options apart by their text, and two uploads or models may have one title."""
    unique: dict[str, str] = {}
    for key, title in reversed(titles.items()):
        candidates = (title if copy == 1 else f"{title} ({copy})" for copy in range(1, len(titles) + 1))
        unique[key] = next(candidate for candidate in candidates if candidate not in unique.values())
    return unique.__getitem__


def show_error(error: Exception) -> None:
    if isinstance(error, InputError):
        message = str(error).replace("cliques=False", "switch off “Fill triangles”")
        st.warning(escape(message), icon=":material/info:")
    elif isinstance(error, MemoryError):
        st.warning("There is not enough memory for this. Try a lower resolution or less data.")
    else:
        _log.error("Unexpected error", exc_info=error)
        st.error(
            "Something went wrong in EMP Explorer. Your data and settings are kept, "
            "and the details are in the server's log."
        )


@contextmanager
def calm() -> Iterator[None]:
    """Show an error inside the block as a message, and go on after the block. Every page runs in one."""
    try:
        yield
    except Waiting:
        pass
    except Exception as error:
        show_error(error)
