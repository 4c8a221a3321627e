"""The classes of a collection's graphs, as text in which an empty one is missing."""

import re
from pathlib import PurePosixPath
from typing import Any

import numpy as np

from emp_core.data.numbers import is_missing, is_number, is_whole_float, numbers
from emp_core.data.readers.reading import quote

MOST_CLASSES = 10  # among numbers
SPLITS = {"train", "training", "test", "testing", "val", "valid", "validation"}
ALSO_NAMES = ("na", "none", "-")
WHOLE = re.compile("0|-?[1-9][0-9]{0,14}")
SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]+[!?]")


def as_written(labels: list[Any], notes: list[str]) -> list[str]:
    """`NA` marks a missing label among numbers, and among names it may be North America."""
    texts = ["" if label is None else str(label) for label in labels]
    missing = {text for text in set(texts) if is_missing(text) or SPREADSHEET_ERROR.fullmatch(text)}
    if not all(map(is_number, set(texts) - missing)):
        for name in sorted(text for text in missing if text.lower() in ALSO_NAMES):
            missing.remove(name)
            notes.append(
                f"The label {quote(name)} is kept as a class. For a missing label, leave the cell empty."
            )
    return ["" if text in missing else text for text in texts]


def from_folders(paths: list[PurePosixPath], notes: list[str]) -> list[str]:
    """The names at the first level at which the folders differ, other than train and test."""
    folders = [[part for part in path.parts[:-1] if part.lower() not in SPLITS] for path in paths]
    for level in range(max(map(len, folders))):
        names = [folder[level] if level < len(folder) else "" for folder in folders]
        classes = set(names) - {""}
        if len(classes) == len(paths) > 2:
            break  # a folder per graph
        if len(classes) > 1:
            notes.append("Each graph's class is the name of its folder.")
            return names
    return [""] * len(paths)


def as_array(labels: list[str]) -> np.ndarray:
    """Whole numbers if every label is plainly one, floats if they are measurements, and else text."""
    if all(WHOLE.fullmatch(text) or is_whole_float(text.removeprefix("-")) for text in set(labels)):
        return np.array([int(float(text)) for text in labels])
    values = numbers(np.array(labels, object))
    if values is not None and len(set(labels)) > MOST_CLASSES and not all(map(str.isalnum, labels)):
        return values
    return np.array(labels, dtype=object if max(map(len, labels)) > 100 else str)
