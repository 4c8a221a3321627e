"""A bifiltration as text in RIVET's format, which `load` and RIVET both read."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from emp_core.limits import check_limit
from emp_core.progress import report

MOST_SIMPLICES = 5_000_000
_CHUNK = 100_000


def rivet_text(bifiltration: Any, labels: Sequence[str] = ("x", "y"), degree: int | None = None) -> str:
    """One line per simplex of a `Bifiltration`, in its own units. Vertex i is the graph's node i.

    A descending axis is marked as reversed.
    """
    cells = listed_cells(bifiltration, degree)
    parts = ["--datatype bifiltration\n"]
    for axis, label, sign in zip("xy", labels, bifiltration.signs, strict=True):
        parts.append(f"--{axis}label {' '.join(label.split()) or axis}\n")
        if sign < 0:
            parts.append(f"--{axis}reverse\n")
    parts.append("\n")
    for dimension, grades in enumerate(grade_texts(cells, bifiltration.signs)):
        parts += formatted_lines("%d " * (dimension + 1) + "; %s\n", cells.vertices(dimension), grades)
    return "".join(parts)


def listed_cells(bifiltration: Any, degree: int | None) -> Any:
    cells = bifiltration.with_all_cells(degree)
    advice = "Leave the triangles out, or use alpha in place of rips."
    check_limit("simplices for a file", cells.size, MOST_SIMPLICES, advice)
    return cells


def grade_texts(cells: Any, signs: np.ndarray | int = 1) -> Iterator[np.ndarray]:
    """For each dimension, a column of each cell's grades, in the shortest digits that give them back."""
    for dimension, grades in enumerate(cells.grades):
        values, codes = np.unique(grades * signs, return_inverse=True)
        digits = np.array([np.format_float_positional(value + 0.0, trim="-") for value in values], object)
        texts = digits[codes.ravel()[::2]] + " " + digits[codes.ravel()[1::2]]
        if cells.owners is not None and len(texts):
            starts = np.flatnonzero(np.diff(cells.owners[dimension])) + 1
            texts = np.array([" ".join(own) for own in np.split(texts, starts)], object)
        yield texts[:, None]


def formatted_lines(line: str, *tables: np.ndarray) -> Iterator[str]:
    """The template filled in from each row of the tables, many lines at a time."""
    for start in range(0, len(tables[0]), _CHUNK):
        report(start / len(tables[0]), "Writing simplices")
        fields = np.hstack([table[start : start + _CHUNK].astype(object) for table in tables])
        yield line * len(fields) % tuple(fields.flat)
